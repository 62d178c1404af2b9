"""Each hypothesis of the rules in a wider model is tested: a false claim is rejected."""

import random
from fractions import Fraction
from itertools import product

import mpmath as mp
import numpy as np
import pytest
from model_reference import Model as Reference
from support import assert_rejected, transplanted

import certify
from certify.api.models import typed_model
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.matrices import Spectrum
from certify.checker.normal.risk.laws import law_of
from certify.checker.normal.stein.cell import cell, in_variable
from certify.checker.normal.unknown_variance import UnknownVariance
from certify.claims.certificate import Certificate, Step
from certify.claims.errors import Unproved
from certify.claims.normal.members import member
from certify.claims.normal.priors import parse_prior

UNEQUAL = "7,8,9,10,10,10,10"
FLAT = {"rule": "monotone", "tau": "0"}


def forged(prior, k, steps, verdict="proved", kind="stein", **model):
    keys = {key.replace("_", "-"): str(value) for key, value in model.items()}
    claim = {"kind": kind, "prior": prior, "k": str(k), **keys}
    proof = [step if isinstance(step, Step) else Step(step) for step in steps]
    return certify.check(Certificate(claim, verdict, proof, {}))


def monotone(lo, hi=None):
    return {**FLAT, "lo": str(lo), "hi": str(hi or lo)}


def kappa(value):
    return {"rule": "kappa", "value": str(value)}


def altered(result, rule, **changes):
    """The report on the result's certificate with these keys of its last such step changed."""
    steps = [dict(step.data) for step in result.certificate.proof]
    next(step for step in reversed(steps) if step["rule"] == rule).update(changes)
    return certify.check(result.certificate._replace(proof=list(map(Step, steps))))


@pytest.fixture(scope="module")
def by_cells():
    return certify.prove("half-cauchy", 9, df=20)


@pytest.fixture(scope="module")
def by_risk():
    return certify.prove("half-cauchy", claim="minimax", covariance=UNEQUAL)


# The matrices.


def test_kappa_is_exact_at_a_tie():
    assert forged("harmonic", 6, [kappa(4), monotone(2)], covariance="1,1,1,1,2,2")
    above = forged("harmonic", 6, [kappa(4), monotone(2)], covariance=f"1,1,1,1,2,2.{'0' * 200}1")
    assert_rejected(above, "κ is at least 4")


@pytest.mark.parametrize(
    ("steps", "verdict", "cause"),
    [
        ([monotone(2)], "proved", "starts with kappa"),
        ([], "proved", "starts with kappa"),
        ([kappa(6), monotone(2)], "proved", "κ is at least 6"),
        ([kappa(3), monotone(2)], "proved", "lo ≤ hi"),
        ([kappa(3), {"rule": "witness", "s": "1000"}], "refuted", "κ is at most 3"),
        ([kappa(7), {"rule": "witness", "s": "1000"}], "refuted", "from 1 to k - q"),
        ([kappa(0), monotone(2)], "proved", "from 1 to k - q"),
    ],
)
def test_kappa_must_be_on_the_side_that_the_verdict_needs(steps, verdict, cause):
    assert_rejected(forged("harmonic", 6, steps, verdict, covariance="1,1,1,1,2,2"), cause)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"covariance": "-1"}, "covariance is not positive definite"),
        ({"covariance": "1,1,1,0", "loss": "invariant"}, "covariance is not positive definite"),
        ({"loss": "0"}, "loss is not positive definite"),
        ({"spread": "-1/2"}, "spread is not positive semidefinite"),
        ({"covariance": "1,1,0,0;1,1,0,0;0,0,1,0;0,0,0,1", "loss": "invariant"}, "rank is only 3"),
        ({"toward": "0;0;0;0"}, "deficient rank"),
    ],
)
def test_the_checker_itself_refuses_a_matrix_that_will_not_do(model, cause):
    assert_rejected(forged("harmonic", 4, [monotone(1)], **model), cause)


@pytest.mark.parametrize(
    ("prior", "k", "kind", "model"),
    [
        ("harmonic", 5, "stein", {"covariance": "1,1,1,1"}),
        ("harmonic", "4..", "stein", {"covariance": "1,1,1,2"}),
        ("harmonic", 3, "stein", {"toward": "mean"}),
        ("harmonic", 5, "stein", {"df": 1}),
        ("harmonic", 5, "stein", {"df": 5, "variance_prior": -5}),
        ("harmonic", 5, "stein", {"variance_prior": 1}),
        ("harmonic", 3, "stein", {"loss": "2,1,0;0,2,0;0,0,2"}),
        ("harmonic", 5, "stein", {"sigma": 2}),
        ("harmonic", 5, "admissible", {"df": 5}),
        ("density(r^(-3))", 5, "stein", {"df": 5}),
    ],
)
def test_a_model_that_makes_no_sense_is_malformed(prior, k, kind, model):
    assert forged(prior, k, [monotone("3/2")], kind=kind, **model).status == "malformed"


@pytest.mark.parametrize("seed", range(12))
def test_kappa_agrees_with_numpy(seed, arithmetic):
    source = np.random.default_rng(seed)

    def matrix(rank=9):
        root = source.integers(-3, 4, (6, rank))
        return root @ root.T if source.random() < 0.6 else source.integers(1, 4, 6)

    toward = [None, "mean", np.vander(np.arange(6), 2)][seed % 3]
    options = {"covariance": matrix(), "loss": matrix(), "spread": matrix(2), "toward": toward}
    value, top = Reference(6, **options).spectrum()
    spectrum = Spectrum(typed_model(6, **options)[0], 6)
    below, above = (spectrum.compare(Fraction(value + gap)) for gap in (-1e-9, 1e-9))
    assert (below[0], above[0]) == (1, -1)
    assert float(above[1]) == pytest.approx(top)


def test_a_largest_variance_that_repeats_is_an_eigenvalue_even_with_a_target(arithmetic):
    """Here the pivots of the elimination are exactly zero."""
    spectrum = Spectrum(typed_model(None, covariance=[2, 2, 1, 1, 2], toward="mean")[0], 5)
    exact, tiny = (8 - Fraction(10, 7)) / 2, Fraction(1, 10**300)
    assert [spectrum.compare(exact + x)[0] for x in (-tiny, 0, tiny)] == [1, 0, -1]


# A known variance.


@pytest.mark.parametrize("prior", ["half-cauchy", "student-t(df=1)"])
def test_a_proof_for_equal_variances_does_not_serve_a_smaller_kappa(prior):
    plain, model = certify.prove(prior, 12), {"covariance": ",".join("1" * 8 + "2" * 4)}
    assert plain and certify.prove(prior, **model).verdict == "refuted"
    assert forged(prior, 12, [kappa(8), *plain.certificate.proof], **model).status == "invalid"


def test_a_target_lowers_the_dimension():
    assert_rejected(transplanted(certify.prove("strawderman(a=1/2)", 5), toward="mean"), "lo ≤ hi")
    result = certify.prove("half-cauchy", "7..", toward="mean")
    assert result.verdict == "refuted" and "for d = 6" in result.statement


def test_no_risk_cell_stands_in_a_model_with_a_spread():
    steps = [{"rule": "risk-cell", "from": "1", "to": "2", "order": "0"}, {"rule": "risk"}]
    assert_rejected(forged("half-cauchy", 7, steps, kind="minimax", spread=1), "no spread")


def test_the_risk_is_not_bounded_with_a_spread(by_risk):
    assert by_risk and "exact risk" in by_risk.statement
    steps = [kappa("6.3"), *by_risk.certificate.proof[1:]]
    spread = forged("half-cauchy", 7, steps, kind="minimax", covariance=UNEQUAL, spread="1e-30")
    assert_rejected(spread, "no spread")
    plain = certify.prove("half-cauchy", 6, "minimax")
    assert_rejected(transplanted(plain, spread=1), "no spread")
    assert_rejected(transplanted(certify.prove("half-cauchy", 5, "minimax"), spread=1), "no spread")
    family = certify.prove("beta(a=1/2, b=b) where 1/2 <= b <= 11/20", 6, "minimax")
    assert family and not transplanted(family, spread=1)


def test_a_bound_on_the_risk_does_not_serve_a_smaller_kappa(by_risk):
    model = {"covariance": "4,5,9,10,10,10,10"}
    assert certify.prove("half-cauchy", claim="minimax", **model).verdict == "refuted"
    steps = [kappa("5.8"), *by_risk.certificate.proof[1:]]
    assert forged("half-cauchy", 7, steps, kind="minimax", **model).status == "invalid"


def test_a_risk_that_is_too_large_is_not_moved_to_a_larger_kappa():
    refuted = certify.prove("half-cauchy", claim="minimax", covariance="4,5,9,10,10,10,10")
    steps = [kappa("6.4"), *refuted.certificate.proof[1:]]
    report = forged("half-cauchy", 7, steps, "refuted", "minimax", covariance=UNEQUAL)
    assert_rejected(report, "the risk exceeds")


# An unknown variance.


def test_the_borderline_of_monotone_is_exact():
    assert forged("hyper-g(a=3)", 6, [monotone("7/2")], df=22)
    assert_rejected(forged("hyper-g(a=3)", 6, [monotone("7/2")], df=21), "lo ≤ hi")
    lower = forged("hyper-g(a=3)", 6, [monotone("7/2")], df=22, variance_prior="-1e-20")
    assert_rejected(lower, "lo ≤ hi")


def test_a_kernel_too_steep_for_the_degrees_of_freedom_is_rejected():
    """ψ exceeds m, so the bound on φ would be negative."""
    assert certify.prove("beta(a=20, b=1)", 6, df=3).verdict == "refuted"
    assert_rejected(forged("beta(a=20, b=1)", 6, [monotone(23)], df=3), "lo ≤ hi")


@pytest.mark.parametrize("change", [{"df": 10}, {"variance-prior": -4}])
def test_cells_do_not_serve_another_model(by_cells, change):
    keywords = {"df": 20} | {key.replace("-", "_"): x for key, x in change.items()}
    assert certify.prove("half-cauchy", 9, **keywords).verdict == "refuted"
    assert transplanted(by_cells, **change).status == "invalid"


def test_a_tail_must_have_faded(by_cells):
    assert_rejected(altered(by_cells, "tail", **{"from": "3"}), "the tail closes")
    assert_rejected(altered(by_cells, "tail", **{"from": "0"}), "the tail closes")
    assert_rejected(altered(by_cells, "tail", sigma="1/8"), "the tail closes")


def test_a_limit_of_exactly_kappa_needs_the_fall_of_psi():
    result = certify.prove("tilted-beta(a=1/2, b=1/2, tau=5)", 6, df=22)
    *cells, last = result.certificate.proof
    assert result and "sigma" in last.data
    without = Step({key: x for key, x in last.data.items() if key != "sigma"})
    report = certify.check(result.certificate._replace(proof=[*cells, without]))
    assert_rejected(report, "the tail closes")
    assert_rejected(altered(result, "tail", sigma=last.text("epsilon")), "the tail closes")


@pytest.mark.parametrize("seed", range(20))
def test_the_tails_inequality_is_that_of_the_manual(seed, arithmetic):
    rng = random.Random(seed)
    hi, share, gain = (Fraction(rng.randint(1, 99), n) for n in (20, 2000, 100))
    lo, n, m = hi - Fraction(rng.randint(0, 9), 20), 12, 16
    top = (1 + share) * hi / (m - hi + gain)
    q = (n - 2) * top / 2 + 2 * (1 + top) * (1 + hi - lo + (m + 1) * share)
    for step in (-1, 1):
        problem = UnknownVariance(20, q + Fraction(step, 10**9), n, Fraction(0))
        assert problem.closes(lo, hi, Interval.of(share), Interval.of(gain)) == (step > 0)


def test_the_origin_rule_stops_earlier_and_the_barrier_does_not_apply(by_cells):
    origin, first, *rest = by_cells.certificate.proof
    known = Step({**first.data, "from": "7/2"})  # With a known variance, origin reaches 9/2.
    assert_rejected(forged("half-cauchy", 9, [origin, known, *rest], df=20), "gap")
    assert_rejected(transplanted(certify.prove("half-cauchy", 7), df=1000), "beta family only")


def test_a_witness_must_fail_in_this_model():
    result = certify.prove("hyper-g(a=3)", 6, df=21)
    assert_rejected(transplanted(result, df=22), "the condition fails")


@pytest.mark.parametrize("s", [Fraction(1, 3), Fraction(7), Fraction(5000)])
def test_moments_and_bounds_agree_with_mpmath(s, arithmetic):
    problem = UnknownVariance(7, None, 9, Fraction(-1))
    prior = member(parse_prior("1/4*normal(v=1) + 3/4*beta(a=1/2, b=2)"), 7)
    marginal, gamma = marginal_of(prior, problem), 8

    def shrinkage(w):
        def moment(j):
            slab = mp.hyp2f1(gamma, 4 + j, 6 + j, -w) * mp.beta(4 + j, 2) / mp.beta(0.5, 2)
            return 3 * slab + 2 ** (-3.5 - j) * (1 + w / 2) ** -gamma

        return moment(1) / moment(0)

    def q(point):
        w = mp.mpf(point.numerator) / point.denominator / 7
        return w / 2 * (7 * shrinkage(w) - 4 * mp.diff(shrinkage, w) * (w + 1 / shrinkage(w)))

    end = s * Fraction(9, 8)
    g, at_end = marginal.moments(s, 3), marginal.moments(end, 3)
    r, pull = problem.shrinkage(Interval.of(s), g)
    assert float((pull / (2 * r)).lower) == pytest.approx(float(q(s)), rel=1e-5)
    middle = q((s + end) / 2)
    assert float(problem.bound(end, at_end, s, g).upper) < middle
    assert middle < float(problem.bound(s, g, end, at_end).lower)
    line = type(marginal.models(s, end, 12)[0]).line(s, end, 12)
    r, pull = (f.at(0) for f in problem.shrinkage(line, marginal.models(s, end, 12)))
    assert float((pull / (2 * r)).lower) <= middle <= float((pull / (2 * r)).upper)
    assert (pull / r).accuracy > 8


@pytest.mark.parametrize("order", [1, 2, 3, 6, 20])
@pytest.mark.parametrize(("k", "s"), [(7, Fraction(30)), (200, Fraction(4000))])
def test_models_in_the_reciprocal_hold_the_moments(k, s, order, arithmetic):
    problem, end = UnknownVariance(k, None, 6, Fraction(0)), s * Fraction(5, 4)
    prior = member(parse_prior("1/4*normal(v=1) + 3/4*beta(a=1/2, b=2)"), k)
    step = Step({"rule": "cell", "variable": "1/s"})
    models = in_variable(marginal_of(prior, problem), step).models(s, end, order)
    e = k / 2 + 5
    for z, (j, model) in product((-1, Fraction(1, 3), 1), enumerate(models)):
        point = s + (end - s) * (z + 1) / 2
        with mp.workdps(40):
            w, a = mp.mpmathify(point / problem.m), mp.mpf(k + 1) / 2 + j
            slab = mp.hyp2f1(e, a, a + 2, -w) * mp.beta(a, 2) / mp.beta(0.5, 2)
            moment = (3 * slab + 2 ** (0.5 - a) * (1 + w / 2) ** -e) / 4
            wanted = Fraction(str(moment * mp.mpmathify(point / end) ** e))
        assert model.at(z).lower <= wanted <= model.at(z).upper
        assert order < 20 or model.at(z).accuracy > 16


def test_cells_in_the_reciprocal_are_few_and_are_checked():
    result = certify.prove("half-cauchy", 300, df=30)
    assert result and len(result.certificate.proof) < 40
    assert_rejected(altered(result, "cell", variable="s"), "the variable of a cell")


def test_no_cell_in_the_reciprocal_holds_where_the_condition_fails(arithmetic):
    prior = member(parse_prior("half-cauchy"), 100)
    step = Step({"rule": "cell", "from": "20000", "to": "25000", "order": "20", "variable": "1/s"})
    assert cell(marginal_of(prior, UnknownVariance(100, None, 6, Fraction(0))), step)
    with pytest.raises(Unproved, match="the condition holds"):
        cell(marginal_of(prior, UnknownVariance(100, None, 4, Fraction(0))), step)


@pytest.mark.parametrize("order", [1, 2, 20])
@pytest.mark.parametrize("end", ["1", "25000"])
def test_no_cell_in_the_reciprocal_starts_at_its_pole(end, order, arithmetic):
    """With df = 4 the condition fails before 25000, as the test above shows."""
    prior = member(parse_prior("half-cauchy"), 100)
    step = Step({"rule": "cell", "from": "0", "to": end, "order": str(order), "variable": "1/s"})
    with pytest.raises(Unproved):
        cell(marginal_of(prior, UnknownVariance(100, None, 4, Fraction(0))), step)


@pytest.mark.parametrize("seed", range(8))
def test_chernoffs_bound_holds_for_w(seed, arithmetic):
    from scipy.stats import ncf

    rng = random.Random(seed)
    k, n, rate = rng.randint(3, 20), rng.choice([2, 5, 40]), Fraction(rng.choice([0, 3, 500]))
    problem = UnknownVariance(k, None, n, Fraction(1))
    law = ncf(k, n, max(2 * float(rate), 1e-12), scale=k / n * float(problem.m))
    for side, s in ((-1, law.ppf(1e-4)), (1, law.isf(1e-4))):
        y, bound = law_of(problem).beyond(Fraction(s), rate)
        assert side * (y - 1) > 0 and 1e-4 < bound.lower < 0.02


def test_a_risk_that_is_too_large_is_not_moved_to_a_model_where_it_is_not():
    result = certify.prove("hyper-g(a=3)", 6, "minimax", df=21)
    assert_rejected(transplanted(result, df=22), "the risk exceeds")


def test_a_far_witness_needs_its_wide_shell():
    result = certify.prove("student-t(df=1, scale=1000)", 6, "minimax", df=21)
    *cells, last = result.certificate.proof
    assert last.rule == "far-witness"
    third = len(cells) // 3
    for kept in (cells[third:], cells[: len(cells) // 2]):
        short = certify.check(result.certificate._replace(proof=[*kept, last]))
        assert short.status == "invalid"
    assert_rejected(transplanted(result, df=30), "U is positive")


# Ranges and families.


def df_step(df, k="6", proof=None):
    region = {"rule": "region", "k": k, "box": {}, "proof": proof or [monotone("(k+1)/2")]}
    return {"rule": "df", "range": df, "proof": [region]}


@pytest.mark.parametrize(
    ("df", "steps", "cause"),
    [
        ("21..", [df_step("21..")], "lo ≤ hi"),
        ("21..", [df_step("22..")], "no gap"),
        ("22..", [df_step("22..30"), df_step("32..")], "no gap"),
        ("22..", [df_step("22..1000000000")], "no gap"),
        ("23..", [df_step("22..")], "within the claim's"),
        ("22..30", [df_step("22..")], "within the claim's"),
        ("22..", df_step("22..")["proof"], "rests on df steps"),
        ("22..", [], "rests on df steps"),
    ],
)
def test_df_steps_must_cover_the_range(df, steps, cause):
    assert forged("hyper-g(a=3)", 6, [df_step("22..30"), df_step("31..")], df="22..")
    assert_rejected(forged("hyper-g(a=3)", 6, steps, df=df), cause)


def test_one_value_of_df_does_not_stand_for_a_range():
    one = {"rule": "member", "k": "6", "at": {}, "proof": [monotone("7/2")]}
    steps = [{"rule": "df", "range": "22..23", "proof": [one]}]
    assert_rejected(forged("hyper-g(a=3)", 6, steps, df="22..23"), "one value of df")
    result = certify.prove("hyper-g(a=3)", 6, df="21..")
    assert result.verdict == "refuted"
    assert_rejected(transplanted(result, df="22.."), "within the claim's")


def test_the_rules_for_large_k_are_refused_with_an_unknown_variance():
    result = certify.prove("half-cauchy", "100..")
    assert result and certify.prove("half-cauchy", 100, df=2).verdict == "refuted"
    assert transplanted(result, df=2).status == "invalid"


@pytest.mark.parametrize(
    ("family", "k", "df", "worse"),
    [
        ("beta(a=1/2, b=b) where 1/2 <= b <= 1", 9, 20, 12),
        ("p*normal(v=0) + (1-p)*strawderman(a=1/2) where 0 <= p <= 1/100", 12, 30, 6),
    ],
)
def test_a_comparison_does_not_serve_fewer_degrees_of_freedom(family, k, df, worse):
    result = certify.prove(family, k, df=df)
    assert result and certify.prove(family, k, df=worse).verdict == "refuted"
    assert transplanted(result, df=worse).status == "invalid"


def test_a_comparison_does_not_serve_a_smaller_kappa():
    family, model = "beta(a=1/2, b=b) where 1/5 <= b <= 1", {"covariance": "7,8,9" + ",10" * 7}
    assert certify.prove(family, **model).verdict == "refuted"
    plain = certify.prove(family.replace("1/5", "1/4"), 10).certificate
    report = forged(plain.claim["prior"], 10, [kappa("8.5"), *plain.proof], **model)
    assert report.status == "invalid"
