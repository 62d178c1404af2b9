"""The readers of claims refuse, each for its own cause, what a certificate must not state."""

from fractions import Fraction

import pytest

from certify.claims import sparse
from certify.claims.claim import read_claim
from certify.claims.context import job
from certify.claims.errors import BadInput, Malformed
from certify.claims.inequality import parse_interval
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import MAX_DEPTH, MAX_LENGTH, parse, roughly
from certify.claims.normal import prior_claim, wording
from certify.claims.normal.forms import R
from certify.claims.normal.members import member
from certify.claims.normal.priors import parse_prior, parse_ranges

PLAIN = {"kind": "minimax", "prior": "harmonic", "k": "5"}
PREDICTIVE = PLAIN | {"kind": "predictive-stein", "future-variance": "1"}
LARGEST = PLAIN | {"kind": "max-risk", "lower": "5", "upper": "5"}
DOMINATES = PLAIN | {"kind": "dominates", "rival": "james-stein"}
CONSTRUCTION = {"kind": "construction", "form": "mixture", "phi": "3/s", "k": "3.."}
CONSTRUCTION |= {"c1": "1", "c2": "1", "property": "stein"}
UNEQUAL = {"covariance": "1,2,3,4,5"}


@pytest.fixture(autouse=True)
def _job():
    with job():
        yield


def ones(rows, columns):
    return ";".join([",".join("1" * columns)] * rows)


@pytest.mark.parametrize("fields", [PREDICTIVE, LARGEST, DOMINATES, CONSTRUCTION])
def test_a_key_that_the_claim_would_ignore_is_refused(fields):
    assert read_claim(fields).kind == fields["kind"]
    with pytest.raises(Malformed, match="colour"):
        read_claim(fields | {"colour": "red"})


def test_a_plain_claim_takes_no_model():
    with pytest.raises(Malformed, match="df"):
        prior_claim.read(PLAIN | {"df": "9"})


@pytest.mark.parametrize(
    ("fields", "changes", "cause"),
    [
        (PLAIN, {"k": "100001"}, "k is past the limit"),
        (PLAIN, {"df": "9..1000000001"}, "df is past the limit"),
        (PLAIN, {"covariance": "1,0;0"}, "differ in length"),
        (PLAIN, {"covariance": "1,0,0;0,1,0"}, "not square"),
        (PLAIN, {"toward": "1,2"}, "one row for each coordinate"),
        (PLAIN, {"toward": ones(2, 51)}, "limit of 50 regressors"),
        (PLAIN, {"prior": "james-stein", "kind": "proper"}, "only an estimator"),
        (PLAIN, {"prior": "james-stein", "spread": "1"}, "needs a model with no spread"),
        (PLAIN, {"prior": "james-stein", **UNEQUAL}, "needs a model with no spread"),
        (PREDICTIVE, {"prior": "marginal(1/(1+s))"}, "needs a prior"),
        (PREDICTIVE, {"future-variance": "0"}, "must be positive"),
        (PREDICTIVE, {"future-variance": "-2"}, "must be positive"),
        (LARGEST, UNEQUAL, "not covered in this model"),
        (LARGEST, {"spread": "1"}, "not covered in this model"),
        (LARGEST, {"k": "5..6"}, "one prior, one k"),
        (DOMINATES, {"rival": "half-cauchy", **UNEQUAL}, "not covered in this model"),
        (DOMINATES, {"rival": "hyper-g(a=c) where c > 2"}, "rival must be one prior"),
        (CONSTRUCTION, {"form": "round"}, "unknown form"),
        (CONSTRUCTION, {"property": "nice"}, "unknown claim"),
        (CONSTRUCTION, {"where": "s > 0"}, "is the variable of phi"),
    ],
)
def test_a_claim_outside_its_definition_is_refused(fields, changes, cause):
    with pytest.raises(BadInput, match=cause):
        read_claim(fields | changes)


def test_a_full_matrix_has_a_limit():
    with pytest.raises(BadInput, match="limit of 200 rows"):
        read_claim(PLAIN | {"k": "201", "covariance": ones(201, 201)})


def test_unequal_variances_are_never_reduced_without_a_bound_on_kappa():
    with pytest.raises(TypeError, match="no bound on κ"):
        _ = read_claim(PLAIN | UNEQUAL).reduced


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        ("2*james-stein", "stands alone"),
        ("james-stein + harmonic", "stands alone|only scale mixtures"),
        ("horseshoe", "one scale for each coordinate"),
        ("strawderman(a=1/2, a=1/3)", "given twice"),
        ("beta(a=1)", r"write beta\(a=\.\.\., b="),
        ("beta(a=1, c=1)", "no argument"),
        ("estimator(w) where w > 0", "may not be a parameter"),
        ("shrinkage(t) where t > 0", "may not be a parameter"),
        ("shrinkage(r)", "wrong variable"),
        ("normal(v=-1)", "v.* (negative|0)"),
        ("shrinkage(sqroot(t))", "unknown function"),
    ],
)
def test_a_text_that_is_no_prior_is_refused(prior, cause):
    with pytest.raises(BadInput, match=cause):
        found = parse_prior(prior)
        member(found, 5, {r.name: Fraction(1) for r in found.ranges})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hyp2f1(-9999, 1, 2, 1/2)", "limit of degree"),
        ("polygamma(9999, 1)", "order of polygamma"),
        ("10^999*10^999*10^999", "past the limit of 2000 digits"),
        pytest.param("1" + " " * MAX_LENGTH, "longer than the limit", id="long"),
        pytest.param("-" * (MAX_DEPTH + 1) + "1", "nested deeper", id="deep"),
    ],
)
def test_a_formula_past_a_limit_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        meaning(parse(text), {})


def test_tricomis_function_is_finite_at_zero_only_for_b_below_one():
    assert meaning(parse("hyperu(1/3, 1/2, 0)"), {}).obligations == []
    with pytest.raises(BadInput, match="singular at 0"):
        meaning(parse("hyperu(1/3, 3/2, 0)"), {})


def test_the_parameters_of_a_construction_have_a_limit():
    with pytest.raises(BadInput, match="8 parameters"):
        parse_ranges(", ".join(f"c{n} > 0" for n in range(9)))


@pytest.mark.parametrize("text", ["x", "0 < x < 1 < 2"])
def test_an_interval_has_two_ends(text):
    with pytest.raises(BadInput, match="write the interval as"):
        parse_interval(text)


@pytest.mark.parametrize(
    ("noise", "cause"),
    [
        ("guessed", "unknown variance model"),
        ("inverse-gamma(shape=3)", "write the variance model as"),
        ("known(sigma=1e-900)", "must be at least"),
        ("known(sigma=1e900)", "must be at most"),
    ],
)
def test_a_variance_model_is_known_and_complete(noise, cause):
    with pytest.raises(BadInput, match=cause):
        sparse.read_noise(noise)


def test_the_true_noise_is_near_the_assumed():
    fields = {"a": "1/2", "b": "1/2", "tau": "1/10", "variance": "known(sigma=1/2)"}
    with pytest.raises(BadInput, match="1e6 times the scale"):
        sparse.read_setting(fields | {"n": "9", "q": "1", "sigma0": "1e6"})


def test_a_stretched_density_stays_whole():
    def stretched(text):
        family = read_claim(PREDICTIVE | {"prior": f"density({text})"}).family
        return member(family.prior, 5, {"c": Fraction(4)}).form

    assert stretched("exp(-r)").density == meaning(parse("exp(-r/2)"), {"r": R}).unchecked
    for cut in ("lower=1", "upper=1"):
        with pytest.raises(BadInput, match="truncated"):
            stretched(f"exp(-r), {cut}")


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ({"covariance": "2"}, "= 2·I`"),
        (UNEQUAL, "is diagonal, with the entries `1`, `2`, `3`, `4`, `5`"),
        ({"toward": "1;2;3;4;5"}, "is the column with the entries `1`, `2`, `3`, `4`, `5`"),
        ({"toward": "1,1;1,2;1,3;1,4;1,5"}, "has the rows `(1, 1)`, `(1, 2)`"),
        ({"k": "200", "toward": ";".join(map(str, range(200)))}, "200 by 1 matrix under the key"),
    ],
)
def test_a_statement_gives_each_matrix_in_its_shape(model, words):
    claim = read_claim(PLAIN | model)
    assert words in claim.statement("proved", "")
    assert ("#" in claim.subject) == ("k" in model)


def test_renaming_a_parameter_keeps_each_end_of_each_range():
    text = "beta(a={0}, b=b) where 0 < {0} <= 1, b > {0}"
    renamed = wording.renamed(parse_prior(text.format("c")), {"c": parse("d")})
    assert str(renamed) == text.format("d")


@pytest.mark.parametrize(("x", "text"), [("1/8", "0.125"), ("1e-9", "1e-9"), ("1e12", "1e+12")])
def test_a_number_in_a_message_is_short(x, text):
    assert roughly(Fraction(x)) == text


def test_a_constant_has_one_spelling_unless_that_is_long():
    assert str(parse_prior("normal(v=0.5)")) == "normal(v=1/2)"
    assert str(parse_prior("normal(v=3^99)")) == "normal(v=3^99)"


@pytest.mark.parametrize(
    "change", [{"k": "5..6"}, {"df": "9..10"}, {"prior": "strawderman(a=c) where 0 < c < 1"}]
)
def test_a_refutation_in_a_model_asserts_nothing_of_the_other_cases(change):
    one = PLAIN | {"df": "9"}
    assert "other cases" not in read_claim(one).statement("refuted", "at 1")
    assert "other cases" in read_claim(one | change).statement("refuted", "at 1")
