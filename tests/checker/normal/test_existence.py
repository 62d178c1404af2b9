"""No rule sees a prior that does not exist, however its zeros, integers and poles are disguised."""

from fractions import Fraction

import pytest
from support import HERE, assert_rejected, forged

import certify
from certify.checker.normal.marginals.as_typed import require_positive_point
from certify.checker.normal.marginals.existence import Existing
from certify.checker.normal.problem import Problem
from certify.checker.report import examine
from certify.claims.context import job
from certify.claims.errors import Unproved
from certify.claims.normal.members import member
from certify.claims.normal.priors import parse_prior

#: Zero, which no enclosure can show.
Z = "(sqrt(3+2*sqrt(2))-1-sqrt(2))"
MASS = [{"rule": "mass"}]


def region(k, box, proof=MASS):
    return [{"rule": "region", "k": str(k), "box": box, "proof": proof}]


@pytest.mark.parametrize(
    ("prior", "k", "kind", "cause"),
    [
        ("shrinkage((1/(1+t)+t/(1+t)-1)^2)", 6, "stein", "identically zero"),
        ("1*harmonic + 0*normal(v=0)", 5, "proper", "must be proper, even with weight 0"),
        ("shrinkage(t^(-1/2)+hyp1f1(t,-1,1)-hyp1f1(t,-1,1))", 5, "stein", "has a pole"),
        ("shrinkage(t^(-1/2)+0*hyp1f1(t,2,1))", 5, "stein", "only the last argument"),
        (f"marginal(({Z}-1e-40)/(1+s))", 5, "stein", "must be positive, but it is negative"),
        ("beta(a=c, b=1) where k <= c <= 4", "5..", "proper", "the family is empty"),
        ("beta(a=c, b=1) where 1 <= c <= 2-9*(k-11/2)^2", "5..6", "proper", "the family is empty"),
    ],
)
def test_a_prior_that_does_not_exist_is_bad_input(prior, k, kind, cause):
    with pytest.raises(certify.BadInput, match=cause):
        certify.prove(prior, k, kind)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("empty-family", "the family is empty"),
        ("hidden-negative-constant", "it is negative"),
        ("variable-parameter-pole", "has a pole"),
        ("zero-density-component", "identically zero"),
        ("zero-density-risk", "identically zero"),
        ("zero-density-stein", "identically zero"),
        ("zero-weight-improper", "even with weight 0"),
        ("zero-weight-proved", "the marginal is infinite"),
    ],
)
def test_what_release_1_0_0_wrongly_accepted_is_rejected_for_its_cause(name, cause):
    assert_rejected(examine(HERE / "certificates" / "invalid" / f"{name}.json"), cause)


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        (f"shrinkage({Z}^2)", "zero, or too close to zero"),
        ("shrinkage((sin(t)^2+cos(t)^2-1)^2)", "zero"),
        ("shrinkage(max(0, t-2))", "zero, or too close to zero"),
        (f"shrinkage({Z}/{Z})", "must be nonzero"),
        (f"shrinkage(1+0*tan(pi/2+{Z}))", "must be finite"),
        (f"shrinkage(1+0*digamma({Z}))", "must be finite"),
        (f"shrinkage(1+0*beta({Z}, 1))", "must be finite"),
        (f"shrinkage(1+0*whitm(1, {Z}-1, t))", "must be finite"),
        (f"shrinkage(1+0*hyp2f1(1, 1, {Z}-2, t))", "must be finite"),
        (f"shrinkage(1+0*hyp2f1(1, 1, 2, 1+{Z}))", "must be positive"),
        (f"shrinkage(1+0*expint(1, {Z}))", "must be positive"),
        (f"shrinkage(1+0*gammainc({Z}, 0))", "must be positive"),
        ("shrinkage(1+0*hyp2f1(1, 1, 2, 2*t))", "must be positive"),
        ("shrinkage(erfc(40)-erfc(39))", "negative"),
        (f"shrinkage(1, lower=1/2, upper=1/2+{Z}^2)", "lower= must be less than upper="),
        (f"student-t(df={Z}^2)", "needs df > 0"),
        (f"{Z}^2*normal(v=1)", "a weight must be positive"),
        (f"{Z}^2*normal(v=0) + {Z}^2*normal(v=1)", "all weights are zero"),
        (f"normal(v=1) + 0*shrinkage({Z}^2)", "zero, or too close to zero"),
        ("normal(v=1) + 0*shrinkage(t-1/2)", "negative"),
    ],
)
def test_the_checker_rejects_a_prior_that_does_not_exist(prior, cause):
    assert_rejected(forged(prior, 5, MASS, kind="proper"), cause)


@pytest.mark.parametrize(
    "prior",
    [
        "shrinkage(c)",
        "shrinkage(c/c)",
        "shrinkage((c^2-2)^2)",
        "shrinkage(max(0, c-1/4))",
        "shrinkage(exp(c*t)-1)",
        "shrinkage(1+0*gamma(c))",
        "shrinkage(1+0*hyp1f1(1, c-3/2, t))",
        "shrinkage(1, upper=c/2)",
        "shrinkage(max(0, t-1/2), upper=(c+2)/4)",
        "c*normal(v=0) + c*normal(v=1)",
        "normal(v=0) + (c-1/2)*normal(v=1)",
        "normal(v=0) + 0*shrinkage(t^(c-1))",
    ],
)
@pytest.mark.parametrize(("kind", "rule"), [("proper", "mass"), ("is-marginal", "prior")])
def test_a_family_is_rejected_if_one_member_does_not_exist(prior, kind, rule):
    steps = region(5, {"c": ["0", "2"]}, [{"rule": rule}])
    report = forged(f"{prior} where 0 <= c <= 2", 5, steps, kind=kind)
    assert report.status == "invalid", report.message


@pytest.mark.parametrize("prior", ["{}*beta(a=1, b=1)", "shrinkage(1+0/{})"])
def test_tricomis_function_is_not_taken_for_positive_at_zero(prior):
    """U(-1/2, 1/2, z) = √z."""

    def report(z):
        family = prior.format(f"hyperu(c+d, 1/2, {z})") + " where -1/4 <= c <= 1, -1/4 <= d <= 1"
        return forged(family, 5, region(5, {key: ["-1/4", "1"] for key in "cd"}), kind="proper")

    assert report(1).status == "valid"
    assert_rejected(report(0), "every member")


def test_the_same_step_proves_a_family_whose_members_exist():
    steps = region(5, {"c": ["0", "2"]})
    assert forged("shrinkage(c+t) where 0 <= c <= 2", 5, steps, kind="proper").status == "valid"


@pytest.mark.parametrize("end", [f"1+{Z}^2", "1+(k-5)*(k-6)*(-1)"])
def test_a_family_that_is_empty_in_disguise_is_rejected(end):
    steps = region("5..6", {"c": ["0", "1"]})
    report = forged(f"beta(a=c, b=1) where 1 < c < {end}", "5..6", steps, kind="proper")
    assert report.status == "invalid", report.message


@pytest.mark.parametrize("jump", ["abs(t-1/2)/(t-1/2)", "sqrt((t-1/2)^2)/(t-1/2)"])
def test_a_jump_is_not_hidden_from_a_rule_that_reads_a_derivative(jump):
    prior = f"shrinkage(t^(-1/2)*(2+{jump}))"
    steps = [{"rule": "monotone", "tau": "0", "lo": "3", "hi": "3"}]
    assert forged("shrinkage(t^(-1/2))", 5, steps).status == "valid"
    assert_rejected(forged(prior, 5, steps), "has a jump")
    assert_rejected(
        forged(f"c*{prior} where 1 <= c <= 2", 5, region(5, {"c": ["1", "2"]}, steps)), "has a jump"
    )


@pytest.mark.parametrize("prior", ["mixture(max(0, (v-4)*(9-v)))", "density(max(0, (r-4)*(9-r)))"])
def test_a_density_that_is_positive_only_between_two_kinks_exists(prior):
    assert forged(prior, 5, MASS, kind="proper").status == "valid"


@pytest.mark.parametrize("k", [5, "5.."])
def test_a_statement_says_where_a_formula_stands_for_its_limit(k):
    statement = certify.prove("marginal((s-1)/(s-1)/(1+s))", k).statement
    assert "up to a positive constant" in statement
    assert "Where s is 1, the formula for m stands for its limit" in statement


def request(prior):
    return member(parse_prior(prior), 5)


def test_a_formula_is_plainly_valid_only_with_a_positive_factor():
    with job():
        assert Existing(request("shrinkage(2*t)")).is_plain
        with pytest.raises(certify.BadInput, match="negative"):
            Existing(request("shrinkage(-2*t)"), searching=True)
        with pytest.raises(certify.BadInput, match="negative"):
            Existing(request("shrinkage(-2*t)"))


@pytest.mark.parametrize("other", ["-(1+t)", "2+t"])
def test_a_normal_form_that_strays_from_its_formula_is_noticed(other):
    (source,), stray = request("shrinkage(1+t)").sources, request(f"shrinkage({other})").form
    with job(), pytest.raises(Unproved, match="the normal form agrees"):
        require_positive_point(source._replace(form=stray), {})


def test_a_formula_that_cannot_be_evaluated_is_not_called_zero():
    assert_rejected(forged(f"shrinkage(abs({Z}))", 5, MASS, kind="proper"), "could not evaluate")


@pytest.mark.parametrize(("prior", "k"), [("marginal(1/(1+s))", 5), ("harmonic", 6)])
def test_another_model_needs_a_scale_mixture_of_its_dimension(prior, k):
    with job(), pytest.raises(Unproved, match="needs a scale mixture"):
        Existing(request(prior), Problem(k, Fraction(4)))


GAPPED = "marginal((s-1)/(s-1)/(1+s))"


def test_the_largest_risk_says_where_a_formula_stands_for_its_limit():
    statement = certify.risk(GAPPED, 5, max=True, digits=2).result.statement
    assert statement.endswith("Where s is 1, the formula for m stands for its limit.")


@pytest.mark.parametrize(
    ("prior", "rival", "k", "places"),
    [
        (GAPPED, "marginal(1/(1+s))", 5, "s is 1 for δ_1"),
        ("marginal(1/(1+s))", GAPPED, "5..", "s is 1 for δ_2"),
        (GAPPED, "marginal((s-2)/(s-2)/(1+s))", 5, "s is 1 for δ_1 or s is 2 for δ_2"),
        (GAPPED, "flat", 5, "s is 1 for δ_1"),
    ],
)
def test_a_domination_says_whose_formula_stands_for_its_limit(prior, rival, k, places):
    statement = certify.prove(prior, k, dominates=rival).statement
    assert statement.endswith(f"Where {places}, the formula for m stands for its limit.")
