"""The shape of each proof that bounds or compares risks, and which end of each enclosure it uses.

Where no real prior isolates a term, the test gives the rule made-up enclosures that do.
"""

from fractions import Fraction
from itertools import pairwise
from types import SimpleNamespace

import mpmath as mp
import pytest
from support import assert_rejected

import certify
from certify.checker.algebra.germ import Germs
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.comparing import domination, prediction
from certify.checker.normal.marginals import shrinker
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.problem import Problem, Setting
from certify.checker.normal.properties.exhibit import require_prior
from certify.checker.normal.risk import (
    bound,
    exact,
    given,
    growth,
    proof,
    supremum,
    tails,
    unbiased,
    witness,
)
from certify.checker.normal.risk.laws import law_of
from certify.checker.normal.unknown_variance import UnknownVariance
from certify.claims.certificate import Certificate, Step
from certify.claims.context import job
from certify.claims.errors import BadInput, Imprecise, Unproved
from certify.claims.language.expr import ONE, ZERO
from certify.claims.normal.forms import S, W
from certify.claims.normal.members import member
from certify.claims.normal.priors import parse_prior

DOMINATES = {"kind": "dominates", "prior": "normal(v=1)", "rival": "normal(v=2)"}
PREDICTIVE = {"kind": "predictive-minimax", "prior": "normal(v=1)", "future-variance": "1"}
CELL = {"rule": "risk-cell", "from": "1", "to": "2", "order": "2"}
TERMS = {"first": "0", "last": "3", "order": "8"}


@pytest.fixture(autouse=True)
def _job():
    with job():
        yield


def marginal(prior, problem=None, k=5):
    return marginal_of(member(parse_prior(prior), k), problem)


def check(claim, steps, verdict="proved"):
    return certify.check(Certificate({"k": "5"} | claim, verdict, list(map(Step, steps)), {}))


def replay(claim, steps, verdict, k="5"):
    where = {"rule": "member", "at": {}} if k == "5" else {"rule": "region", "box": {}}
    return check(claim | {"k": k}, [where | {"k": k, "proof": steps}], verdict)


def at(rule):
    return {"rule": rule, "theta": "1", **TERMS}


def made_up(lower, upper, least, most, pull=None):
    """A cell on which all that is known is that U and r lie between these numbers."""
    model = Model.of([Interval.hull(least, most)], 1)
    return unbiased.Cell(Fraction(lower), Fraction(upper), model, model, pull)


@pytest.mark.parametrize(("claim", "rule"), [(DOMINATES, "risk-at"), (PREDICTIVE, "log-mean")])
def test_a_refutation_ends_with_the_second_of_two_means(claim, rule):
    for steps in ([CELL, at(rule)], [CELL, at(rule), CELL, at(rule), CELL]):
        assert_rejected(replay(claim, steps, "refuted"), f"there are two {rule} steps")


@pytest.mark.parametrize("ends", [((0, 2), (1, 1)), ((1, 1), (0, 2))])
@pytest.mark.parametrize(
    ("claim", "rule", "module"),
    [(DOMINATES, "risk-at", domination), (PREDICTIVE, "log-mean", prediction)],
)
def test_enclosures_that_overlap_refute_nothing(claim, rule, module, ends, monkeypatch):
    found = (Interval.hull(*pair) for pair in ends)
    monkeypatch.setattr(module, rule.replace("-", "_"), lambda *_: next(found))
    assert_rejected(replay(claim, [CELL, at(rule)] * 2, "refuted"), "the risk exceeds")


def test_a_proof_of_domination_ends_with_its_tail():
    assert_rejected(replay(DOMINATES, [CELL, at("risk")], "proved"), "risk and risk-tail")


def test_domination_is_strict_and_its_head_and_tail_meet_its_cells(monkeypatch):
    ends = []
    monkeypatch.setattr(domination, "risk_tail", lambda *a: ends.append(a[2]))
    monkeypatch.setattr(bound, "head_floor", lambda _, end: ends.append(end) or Interval.of(0))
    monkeypatch.setattr(domination, "difference", lambda *_: made_up(1, 2, 0, 0))
    steps = [CELL, {"rule": "risk", **TERMS}, {"rule": "risk-tail"}]
    assert_rejected(replay(DOMINATES, steps, "proved"), "less than the rival's somewhere")
    assert ends == [2, 1]


@pytest.mark.parametrize("claim", [DOMINATES | {"rival": "estimator(0)"}, {"kind": "stein"}])
def test_a_region_of_estimators_has_one_step(claim):
    step = {"rule": "pointwise" if "rival" in claim else "pieces", "size": "k"}
    claim = claim | {"prior": "james-stein"}
    assert replay(claim, [step], "proved", "3..").valid
    assert_rejected(replay(claim, [step, step], "proved", "3.."), "stands alone")


def test_only_an_absolute_value_is_cut_as_one():
    claim = {"kind": "stein", "prior": "estimator(hyp2f1(1/3, 1/3, 1, -w))"}
    report = replay(claim, [{"rule": "pieces", "size": "k"}], "proved", "3..")
    assert_rejected(report, "two formulas")


@pytest.mark.parametrize("order", [1, -1])
def test_one_estimate_of_the_risk_is_one_risk_only_for_tame_estimators(order):
    both = [marginal(f"estimator({phi})", k=6) for phi in ("8/(1-w^2)", "0")]
    with pytest.raises(Unproved, match="is continuous"):
        domination.same(*both[::order], Step({"rule": "same"}))


def test_densities_with_different_holes_are_different():
    own, other = (marginal(f"density(1, lower={r}, upper=3)") for r in (1, 2))
    with pytest.raises(Unproved, match="the same risk"):
        domination.same(own, other, Step({"rule": "same"}))


def test_a_predictive_density_is_refuted_for_a_mixture_only():
    claim = PREDICTIVE | {"prior": "density(exp(-r^2))"}
    assert_rejected(replay(claim, [CELL, at("log-mean")] * 2, "refuted"), "as a scale mixture")


@pytest.mark.parametrize(
    ("cuts", "last"),
    [((1, 2), 20), (range(4, 25), 20), (("1/64", "1/16", "1/4", "1/2", *range(1, 25)), 0)],
)
def test_the_mean_of_the_logarithm_holds_the_truth_however_little_is_covered(cuts, last):
    own = marginal("normal(v=0)")  # Its G is e^(-s), and the mean of s is 5/2 + 1/2.
    cells = [unbiased.cell_on(own, a, b, 12) for a, b in pairwise(map(Fraction, cuts))]
    step = Step(at("log-mean") | {"last": str(last), "order": "12"})
    found = prediction.log_mean(ONE, own, cells, step)
    assert found.lower <= -3 <= found.upper


def test_the_rest_of_the_logarithm_is_bounded_from_the_outer_ends_of_the_cells(monkeypatch):
    ends = {}
    law = SimpleNamespace(tail=lambda s, _, side: ends.update({side: s}) or Interval.of(0))
    monkeypatch.setattr(prediction, "law_of", lambda *_: law)
    prediction.log_mean(ONE, marginal("normal(v=0)"), [made_up(1, 2, 1, 1)], Step(at("log-mean")))
    assert ends == {-1: 1, 1: 2}


def test_an_estimator_needs_a_spherical_model():
    with pytest.raises(Unproved, match="is spherical"):
        marginal("james-stein", Problem(5, Fraction(4)))


@pytest.mark.parametrize("unsure", ["one enclosure", "two numbers"])
def test_limits_that_are_only_close_do_not_join(unsure, monkeypatch):
    third = Fraction(1, 3)
    both = [Interval.of(third)] * 2 if unsure == "one enclosure" else [third, third + third**9999]
    monkeypatch.setattr(shrinker.signs, "limit", lambda *_: both.pop())
    with pytest.raises(Unproved, match="is smooth at w = 1"):
        shrinker._is_joined(W, ONE)


def test_zero_is_the_marginal_of_no_prior():
    with pytest.raises((Unproved, BadInput), match="not zero"):
        require_prior(ZERO, Fraction(5))


def test_the_exact_risk_needs_kappa_equal_to_k():
    own = marginal("normal(v=1)", Problem(5, Fraction(4)))
    with pytest.raises(Unproved, match="length alone"):
        exact.risk_at(own, [made_up(1, 2, 0, 1)], Step(at("risk-at")))


@pytest.mark.parametrize("prior", ["normal(v=1)", "james-stein"])
def test_the_remainder_of_the_exact_risk_has_every_term(prior, monkeypatch):
    """The terms of docs/proofs/risk.md, for r² ≤ 1 + 1/s and cells from 1/2 to 12."""
    monkeypatch.setattr(exact.growth, "envelope", lambda *_: (Interval.of(1), ONE))
    own, rate, start, stop = marginal(prior), Fraction(1, 2), Fraction(1, 2), Fraction(12)
    cells = [made_up(start, 1, 0, 1), made_up(1, stop, 0, 1)]
    found = exact.Remainder(own, cells, Step(at("risk-at")))(rate, Interval.of(Fraction(1, 8)))

    def tail(more, s, side):
        return float(law_of(own.problem, more).tail(s, rate, side).upper)

    far = 2 if prior == "normal(v=1)" else 3 + 2 / 12
    terms = 3 * (1 / 8 + tail(2, start, -1)) + 4 / 5 * (1 / 8 + tail(0, start, -1))
    assert float(found.upper) == pytest.approx(8 * (terms + far * tail(4, stop, 1)))


def test_the_head_of_a_marginal_has_no_kink():
    with pytest.raises((Unproved, Imprecise), match="kink"):
        given.near_zero(marginal("marginal(min(1, 1/s))"), Fraction(2))


def test_the_head_is_free_only_as_far_as_the_origin_rule_holds():
    assert bound.head_ceiling(marginal("normal(v=0)", k=3), Fraction(4), 30).upper >= 4 * 2
    studentised = marginal("normal(v=0)", UnknownVariance(5, None, 10, ZERO, Setting()))
    with pytest.raises(Unproved, match="origin rule"):
        bound.head_ceiling(studentised, Fraction(9), 8)


def test_the_head_stops_at_the_first_cell(monkeypatch):
    ends = []
    monkeypatch.setattr(bound, "head_ceiling", lambda _, end, n: ends.append(end) or Interval.of(0))
    monkeypatch.setattr(bound, "_head_share", lambda _, m, end, n: ends.append(end) or m)
    bound.require_bounded(
        marginal("harmonic"), [made_up(1, 2, -1, -1)], Step({"rule": "risk", **TERMS})
    )
    assert set(ends) == {1}


def require_nonpositive(cells, first, last, problem=None):
    step = Step({"rule": "risk", "first": str(first), "last": str(last), "order": "12"})
    return bound.require_nonpositive(problem or Problem(5), Interval.of(0), cells, step)


def test_a_mean_that_is_negative_makes_the_bound_strict():
    assert require_nonpositive([made_up(1, 2, -1, -1)], 0, 3)
    assert not require_nonpositive([made_up(1, 2, 0, 0)], 0, 3)


def test_the_indices_before_the_first_are_bounded_too():
    cells = [made_up(1, 2, 1, 1), made_up(2, 4, -9, -9)]
    assert require_nonpositive(cells, 0, 5)
    with pytest.raises(Unproved, match="for every j < 3"):
        require_nonpositive(cells, 3, 5)


def test_a_cell_that_ends_positive_leaves_the_later_indices_unbounded():
    cell = made_up(9, 10, 0, 0)._replace(excess=Model.of([-1, 2], 12))
    with pytest.raises(Unproved, match="for every j > 3"):
        require_nonpositive([cell, made_up(10, 11, Fraction(-1, 9), Fraction(-1, 9))], 0, 3)


def test_a_discount_counts_only_as_far_as_it_is_sure():
    def cells(least):
        pull = Model.of([Interval.hull(least, 999)], 1)
        return [made_up(1, 2, 9, 9, pull), made_up(2, 4, -1, -1, Model.of([0], 1))]

    problem = Problem(5, Fraction(3))
    assert require_nonpositive(cells(999), 0, 12, problem)
    with pytest.raises(bound.MayExceed):
        require_nonpositive(cells(0), 0, 12, problem)


MINIMAX = {"kind": "minimax", "prior": "normal(v=1)"}
LARGEST = {"kind": "max-risk", "prior": "normal(v=1)", "lower": "5", "upper": "6"}
RISK = {"rule": "risk", **TERMS}


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([CELL, CELL | {"from": "3", "to": "4"}, at("risk-witness")], "starts where the one"),
        ([CELL | {"rule": "cell"}, at("risk-witness")], "rests on risk-cell steps"),
        ([CELL, at("risk-witness") | {"theta": "-1"}], "is not negative"),
        ([CELL, at("risk-witness") | {"first": "1"}], "first ≤"),
        ([CELL, at("risk-witness")], "both sides of the mean"),
        ([CELL, {"rule": "infinite"}], "stands alone"),
    ],
)
def test_each_hypothesis_of_a_witness(steps, cause):
    assert_rejected(check(MINIMAX, steps, "refuted"), cause)


def test_a_bound_on_the_risk_needs_steins_condition_beyond_its_cells():
    assert_rejected(check(MINIMAX, [CELL, RISK]), "no tail")


@pytest.mark.parametrize("steps", [[], [CELL, RISK]])
def test_a_bound_on_the_largest_risk_needs_a_tail(steps, monkeypatch):
    monkeypatch.setattr(supremum, "require_bounded", lambda *_: None)
    assert_rejected(check(LARGEST, [{"rule": "below", "proof": steps}]), "no tail")


def test_steins_condition_beyond_the_cells_does_not_bound_the_risk_on_them(monkeypatch):
    monkeypatch.setattr(proof, "require_holds_from", lambda *_: None)
    monkeypatch.setattr(unbiased, "read_cells", lambda *_: [made_up(1, 2, 1, 1)])
    assert_rejected(check(MINIMAX, [CELL, RISK]), "dⱼ ≤ 0")


@pytest.mark.parametrize(
    ("tail", "rule"), [([], "require_holds_from"), ([{"rule": "risk-tail"}], "risk_tail")]
)
def test_the_tail_of_the_largest_risk_starts_where_the_cells_end(tail, rule, monkeypatch):
    given_to = []
    monkeypatch.setattr(supremum, "require_bounded", lambda *_: None)
    monkeypatch.setattr(supremum, rule, lambda *arguments: given_to.extend(arguments))
    step = {"rule": "below", "proof": [CELL | {"to": "3"}, RISK, *tail]}
    assert check(LARGEST | {"prior": "estimator(0)"}, [step]).valid
    assert any(isinstance(x, Fraction) and x == 3 for x in given_to)


def test_the_largest_risk_needs_a_valid_model():
    claim = LARGEST | {"covariance": "-1", "upper": "inf", "lower": "-9"}
    assert "not positive definite" in check(claim, []).message


def test_an_excess_is_in_positive_units():
    with pytest.raises(Unproved, match="the risk exceeds"):
        proof.exceeding(Setting(unit=-ONE), Step(at("risk-at")), "k", -ONE)


def test_a_kink_is_not_crossed_by_a_germ():
    with pytest.raises((Unproved, Imprecise), match="kink"):
        given.across(marginal("marginal(min(1, 1/s))"), Fraction(1, 2), Fraction(2))


def test_a_head_on_which_the_estimate_is_positive_is_not_free():
    assert given.near_zero(marginal("estimator(7)"), Fraction(1, 99)).upper >= Fraction(7, 2)


def test_a_bounded_variance_gives_an_unbounded_risk():
    growth.unbounded(marginal("shrinkage(1, lower=1/2)"), Step({"rule": "unbounded"}))
    with pytest.raises(Unproved, match="unbounded"):
        growth.unbounded(marginal("shrinkage(1, upper=1/2)"), Step({"rule": "unbounded"}))


@pytest.mark.parametrize(
    ("prior", "size", "power", "cause"),
    [
        ("estimator(0)", "0", "1", "size > 0"),
        ("estimator(0)", "1", "-1", "0 ≤ power"),
        ("normal(v=1)", "1", "1", "bounds r by itself"),
    ],
)
def test_an_envelope_has_its_keys_in_range(prior, size, power, cause):
    step = Step(at("risk-at") | {"size": size, "power": power, "proof": []})
    with pytest.raises(Unproved, match=cause):
        growth.envelope(marginal(prior), step)


def test_the_envelope_of_a_density_is_rounded_up(monkeypatch):
    own = marginal("density(1, upper=1)")
    monkeypatch.setattr(growth, "log", lambda _: Interval.hull(0, 2))
    assert growth.envelope(own, Step(at("risk-at")))[0].upper >= 25


def test_watsons_lemma_is_for_a_known_variance():
    own = marginal("harmonic", UnknownVariance(5, None, 10, ZERO, Setting()))
    with pytest.raises(Unproved, match="is known"):
        tails._excess(own, Germs(S, None, 1, Fraction(1, 400), 3), Fraction(1, 20))


def test_watsons_lemma_counts_the_powers_beyond_epsilon():
    """The kernel is t up to ε = 1/20 and nothing beyond, so G₀ is less than 1/s²."""
    s = Fraction(120)
    like = Germs(S, None, 1, 1 / s, 9)(S)
    germ = tails._moments(marginal("kernel(t, upper=1/20)"), like, Fraction(1, 20))[0]
    (_, scale), *_ = germ.terms
    value = sum(tails.enclose(c) / s**m.p for m, c in germ.terms) / tails.enclose(scale)
    assert value.lower <= float(mp.gammainc(2, 0, 6)) / 120**2 <= value.upper


def test_a_discount_needs_the_pull_of_a_scale_mixture():
    with pytest.raises(Unproved, match="needs a scale mixture"):
        unbiased.pull_of(made_up(1, 2, 0, 1))


def test_each_share_follows_from_the_one_before():
    cell = made_up(1, 2, 1, 1)
    found = unbiased.shares(cell, Model.of([1], 12), Problem(5), range(3), 12)
    for j, share in enumerate(found):
        truth = mp.gammainc(2.5 + j, 1, 2, regularized=True)
        assert float(share.lower) == pytest.approx(truth, rel=1e-3)


def test_a_witness_with_an_unknown_variance_is_for_a_scale_mixture():
    own = marginal("james-stein", UnknownVariance(5, None, 10, ZERO, Setting()))
    with pytest.raises(Unproved, match="for a scale mixture"):
        witness._outside(own, [made_up("1/9", 99, 0, 1)], ONE)


def test_a_far_witness_looks_at_the_last_index_not_above_half_the_rate():
    """With λ = 1/2 that is j = 0, for which Uⱼ = 1 - 6/5, though U₁ = 1 - 6/7."""
    own = marginal("normal(v=1)", Problem(5, Fraction(4)))
    cell = made_up("1/9", 99, 1, 1, Model.of([6], 1))
    with pytest.raises(Unproved, match="U is positive"):
        witness.far_witness(own, [cell], Step({"rule": "far-witness", "theta": "1"}))


def test_off_the_cells_r_may_be_1_near_0_and_is_at_most_its_last_value_beyond():
    own = marginal("normal(v=99)", Problem(5, Fraction(4)))
    for cell, r in ((made_up(1, 999, 0, 1), 1), (made_up("1e-30", 9, 0, 1), 1 / 100)):
        probability, cost = witness._outside(own, [cell], ONE)
        assert float((cost / probability).lower) == pytest.approx(8 * r)
