"""Each hypothesis and error term of the inequality, sparse and special-function rules is needed.

benchmarks/mutation.py finds the ones that no test depends on.
"""

import random
from fractions import Fraction as F
from types import SimpleNamespace

import mpmath as mp
import pytest
import sparse_oracle

import certify
from certify.checker.algebra.germ import Germs
from certify.checker.analysis import signs
from certify.checker.analysis.smooth import kink, require_joined
from certify.checker.arithmetic.integers import series as fixed_point_series
from certify.checker.arithmetic.integers.interval import Dyadic
from certify.checker.arithmetic.integers.model import DyadicModel
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.sparse import cells, curves, posterior, proof, tail
from certify.checker.sparse.cells import Extent
from certify.checker.sparse.kernel import Kernel
from certify.checker.special import functions as special
from certify.checker.special import gamma, germs, models, series, values
from certify.checker.special.series import Asymptotic, Series
from certify.claims import sparse
from certify.claims.certificate import Certificate
from certify.claims.context import job, precision
from certify.claims.errors import BadInput, Imprecise, Malformed, Unproved
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import parse
from certify.claims.normal.forms import S
from certify.prover.choices import step_of

#: Zero, in a form that the exact algebra does not recognise.
NIL = "(sqrt(3 + 2*sqrt(2)) - sqrt(2) - 1)"


@pytest.fixture(autouse=True)
def _settings():
    with mp.workprec(200), job():
        yield


def read(text):
    return meaning(parse(text), {"s": S}).unchecked


def real(x):
    return mp.mpf(F(x).numerator) / F(x).denominator


def holds(box, x):
    return mp.ldexp(box.lo, box.e) <= x <= mp.ldexp(box.hi, box.e)


def span(a, b):
    return Interval.hull(F(a), F(b))


# Inequalities and given marginals


def forged(text, on, steps, verdict="proved"):
    claim = {"kind": "inequality", "inequality": text, "on": on}
    return certify.check(Certificate(claim, verdict, steps, {}))


def cell(a, b):
    return step_of("cell", from_=a, to=b, order=4)


def germ(at, to):
    return step_of("germ", at=at, to=to, order=4)


def test_an_end_too_close_to_tell_is_not_taken_as_reached():
    steps = [cell(0, "31/32"), germ(1, "31/32")]
    assert forged("x <= 1", "x=0..1", steps)
    assert "too close to zero" in forged("x <= 1", f"x=0..1 + {NIL} + 1e-400", steps).message


def test_a_margin_too_small_to_tell_is_not_taken_as_zero():
    witness = [step_of("witness", at=0)]
    assert forged("x > 0", "x=0..1", witness, "refuted")
    assert forged(f"x + {NIL} + 1e-400 > 0", "x=0..1", witness, "refuted").status == "invalid"


def test_a_germ_at_a_blurred_point_covers_its_whole_stretch():
    at = f"1 + 1e15*{NIL}"
    for edge, true in (("1.03", True), ("1.031250001", False)):
        assert forged(f"x <= {at} + 1/32", f"x={at}..{edge}", [germ(at, edge)]).valid == true


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([cell(0, 0), cell(0, 1)], "from < to"),
        ([cell(0, "1/3"), cell("1/2", 1)], "without a gap"),
        ([cell(0, "1/2"), germ("inf", 0)], "avoids 0"),
    ],
)
def test_a_misshapen_cover_is_rejected(steps, message):
    assert message in forged("x < 2", "x=0..1", steps).message


def test_a_refutation_with_no_witness_or_two_is_rejected():
    witness = step_of("witness", at=0)
    for steps in ([], [witness, witness], [step_of("cell", at=0)]):
        assert "one witness" in forged("x > 0", "x=0..1", steps, "refuted").message


@pytest.mark.parametrize(
    ("text", "on"),
    [
        (f"gamma({NIL})^2 >= 0", "x=0..1"),
        (f"0*gamma({NIL}) + 1 > 0", "x=0..1"),
        (f"hyp1f1(1, {NIL}, x) - hyp1f1(1, {NIL}, x) >= 0", "x=0..1"),
        ("x > 0", f"x=1 + 0*gamma({NIL})..2"),
        ("x > 0", f"x=1..2 + 0*gamma({NIL})"),
    ],
)
def test_a_claim_with_a_pole_in_disguise_is_rejected(text, on):
    assert "must be finite" in forged(text, on, []).message


@pytest.mark.parametrize(
    ("text", "on"),
    [("sqrt(sqrt(2) - x) >= 0", "x=sqrt(2)..2"), ("0/((x+1)^2 - x^2 - 2*x - 1) >= 0", "x=e..3")],
)
def test_a_formula_undefined_next_to_an_irrational_end_is_refused(text, on):
    with pytest.raises(BadInput, match="is not next to"):
        certify.inequality(text, on)


def test_the_domain_is_never_scanned_on_a_reversed_interval():
    assert "far enough apart" in forged("1/(3-x) > 0", "x=sqrt(2)..sqrt(2) + 1e-20", []).message


def test_a_side_that_is_only_shown_bounded_is_not_given_a_limit(monkeypatch):
    assert forged("(x*log(x))^2 >= 0", "x=0..1", [])
    monkeypatch.setattr(signs, "limit", lambda *_: Dyadic(0, 1))
    assert "could not find the limit" in forged("(x*log(x))^2 >= 0", "x=0..1", []).message


@pytest.mark.parametrize(
    "text", ["s/3 + sqrt((s - 1)^2)/1e60", f"{NIL} + (s - 1)^2"], ids=["kink", "zero"]
)
def test_a_marginal_with_a_fault_below_the_precision_is_refused(text):
    with pytest.raises(Unproved, match=r"is smooth at|too close to zero"):
        require_joined(read(text), S, F(1))
        kink(read(text), S, F(1))


def test_enclosures_of_two_limits_do_not_show_them_equal(monkeypatch):
    box = Dyadic(1, 2)
    monkeypatch.setattr(signs, "limit", lambda *_: box)
    with pytest.raises(Unproved, match="is smooth at"):
        require_joined(S, S, F(1))


# Sparse risk

HEAVY = "inverse-gamma(shape=3, scale=2)"
ROUGH = step_of("cells", accuracy=8, order=10)


def setting(**changes):
    fields = {"a": "1/2", "b": "1/2", "tau": "1/2", "variance": "known", "n": "10", "q": "1"}
    return sparse.read_setting({**fields, "sigma0": "1", **changes})


def test_cells_cover_what_is_asked_to_the_accuracy_asked():
    with proof.curves(setting(), step_of("cells", accuracy=12, order=6)) as named:
        grid = named["risk"].cells
        found = list(grid.cover(F(1, 3), F(4, 3), 0))
        assert found[0].lower <= F(1, 3)
        assert found[-1].upper >= F(4, 3)
        for kept in (cell.moments.kept for cell in found):
            assert kept.error * F(2) ** kept.e < kept.bounds().lower / 2**12
        psi = grid.extent(F(-1, 2), F(1, 2)).psi
        assert psi.contains(F(-1, 4))  # ψ is odd, and ψ(1/2) is about 0.4.


def test_halving_stops_when_no_cell_is_accurate(monkeypatch):
    monkeypatch.setattr(cells, "is_accurate", lambda *_: False)
    with proof.curves(setting(), ROUGH) as named, pytest.raises(Imprecise, match="any cell"):
        next(named["risk"].cells.cover(F(0), F(1), 0))


@pytest.mark.parametrize(("theta", "reach"), [(0, 2), (6, 4)])
def test_an_integral_with_a_short_reach_encloses_the_truth(theta, reach):
    truth = sparse_oracle.curves(setting().prior, 1, theta)
    with proof.curves(setting(), ROUGH) as named:
        for name, curve in named.items():
            assert curve.integral(F(theta), reach).contains(F(truth[name]))


@pytest.mark.parametrize("variance", ["known", HEAVY])
@pytest.mark.parametrize("k", [F(1, 100), F(1)])
def test_windows_and_tails_give_the_bounds_of_lemma_5(monkeypatch, variance, k):
    """Here 0 ≤ ψ ≤ 8, V ≤ 100, σ₀ = 1 and Z = 2, so that M = 5 + 2 + 8."""
    extent = Extent(Dyadic(0, 8), span(0, k), Dyadic(0, 100))
    monkeypatch.setattr(cells.Cells, "extent", lambda *_: extent)
    monkeypatch.setattr(curves, "beyond", lambda *_: extent)
    outside, size, third, noise = mp.exp(-2), 15, mp.mpf(32) / 5, 1
    if variance == HEAVY:
        third, noise = min(third, 12 * (real(k) + outside)), mp.mpf(4 + size**2) / 5
    bounds = {
        "risk": 1 + 64 + third + 3 * size**2 * outside,
        "variance": 100 + (noise + size**2 / 4 + 100) * outside,
    }
    with proof.curves(setting(variance=variance), ROUGH) as named:
        for name, curve in named.items():
            for found in (curve.window(F(4), F(5), 2), curve.tail(F(5), 2, F(1, 2))):
                assert 0 <= real(found.upper) - bounds[name] < 1e-9


def test_the_rules_refuse_a_long_smooth_step_and_a_short_reach():
    with proof.curves(setting(), ROUGH) as named:
        with pytest.raises(Unproved, match="shorter than"):
            named["risk"].smooth(F(0), F(3), 2)
        with pytest.raises(Unproved, match="at least 2"):
            named["risk"].integral(F(0), 1)


@pytest.mark.parametrize(
    ("variance", "name", "q"),
    [("inverse-gamma(shape=8/5, scale=1)", "variance", "1"), (HEAVY, "risk", "0")],
)
def test_a_finite_total_is_not_proved_infinite(variance, name, q):
    chosen = setting(variance=variance, q=q)
    with proof.curves(chosen, ROUGH) as named, pytest.raises(Unproved, match="is infinite"):
        proof.worst_total(chosen, named[name], [step_of("infinite", of=name)])


def test_the_kernel_encloses_both_ends_of_a_very_wide_range():
    kernel = Kernel(sparse.read_noise(HEAVY))
    wide = Dyadic(0, 1, 300)
    assert kernel.value(wide).contains(1)
    assert kernel.rate(wide).contains(F(7, 8))
    assert Kernel(sparse.read_noise("known")).decay(span(4, 8))[0] <= 2


def test_weights_not_shown_to_decrease_are_not_summed():
    with precision(16), pytest.raises(Imprecise, match="do not decrease"):
        posterior.Posterior(setting(b="1e-6").prior, 8)


def moments(k, square, mixed=1, evidence=1):
    """Moments that are known only to lie between half of these values and these values."""
    parts = (1, evidence, k, 1, square, mixed)
    known = (SimpleNamespace(bounds=lambda x=x: span(F(x) / 2, x)) for x in parts)
    return posterior.Moments(*known, None)


@pytest.mark.parametrize(("k", "square"), [(F(1, 16), F(1, 16)), (F(1, 8), F(1, 256))])
def test_the_tail_gives_the_bounds_of_lemma_6(k, square):
    """Here a = b = τ = 1/2, p = 7/2, A = 20 and κ₀ = 1/4, so that Y = 100, m = 1 and D(A) ≥ 1."""
    chosen = posterior.Posterior(setting(variance=HEAVY).prior, 8)
    extent = tail.beyond(chosen, F(20), moments(k, square), F(1, 4), True)
    h, slack, g = mp.mpf(0.75) ** -1.5, (1 + mp.mpf(4) / 100) ** 3.5, mp.mpf(26) ** -3.5
    mass = real(1 - min(4 * k, 16 * square))

    def bound(e, i, first):
        rest = g * 0.25 ** (1 + i) / max(i - e, 2.5 - e)
        return 20 ** (2 * e) * slack * h * h / mass * (real(first) + rest)

    variance = bound(1, 2, square) + (4 + bound(1, 1, 1 + square)) / 5
    assert 0 <= real(extent.psi.upper) - bound(0.5, 1, k) < 1e-9
    assert 0 <= real(extent.variance.upper) - variance < 1e-9


@pytest.mark.parametrize(
    ("shape", "k", "square", "cut", "message"),
    [
        ("3", F(3, 8), 1, F(3, 8), "posterior mass"),
        ("3", 1, F(9, 64), F(3, 8), "posterior mass"),
        ("3", F(1, 64), F(1, 64), F(-1, 2), "between 0 and 1"),
        ("3", F(1, 64), F(1, 64), F(2), "between 0 and 1"),
        ("5/4", F(1, 64), F(1, 64), F(1, 2), "falls fast enough"),
        ("3/2", F(1, 64), F(1, 64), F(1, 2), "falls fast enough"),
        ("3/4", F(1, 64), F(1, 64), F(1, 2), "falls fast enough"),
    ],
)
def test_the_tail_refuses_when_a_hypothesis_just_fails(shape, k, square, cut, message):
    prior = setting(variance=f"inverse-gamma(shape={shape}, scale=1)").prior
    with pytest.raises(Unproved, match=message):
        tail.beyond(posterior.Posterior(prior, 8), F(20), moments(k, square), cut, shape != "3/4")


def rule(name, **choices):
    return step_of(name, of="risk", **choices)


ORIGIN, WITNESS = rule("origin", reach=2), rule("witness", at=1, reach=2)
HEAD, TAIL = rule("head", to=9), rule("tail", reach=2, cut="1/2")
CURVE = SimpleNamespace(
    finite=True,
    integral=lambda *_: Dyadic(1, 2),
    head=lambda *_: Dyadic(3, 4),
    tail=lambda *_: Dyadic(5, 6),
)


def test_a_total_takes_the_outer_end_of_each_enclosure():
    total = proof.worst_total(setting(), CURVE, [ORIGIN, WITNESS, HEAD, TAIL])
    assert (total.lower, total.upper) == (9 * 1 + 1, 9 * 2 + 6)


@pytest.mark.parametrize(
    ("q", "steps", "message"),
    [
        ("1", [], "value at 0"),
        ("1", [WITNESS, WITNESS, HEAD, TAIL], "value at 0"),
        ("1", [ORIGIN, HEAD, TAIL], "a witness and a tail"),
        ("1", [ORIGIN, WITNESS, HEAD], "a witness and a tail"),
        ("1", [ORIGIN, rule("witness", at=-1, reach=2), HEAD, TAIL], "not negative"),
        ("1", [ORIGIN, WITNESS, TAIL, TAIL], "in order"),
        ("1", [ORIGIN, WITNESS, HEAD, HEAD, TAIL], "ends after"),
        ("0", [ORIGIN, ORIGIN], "left over"),
    ],
)
def test_steps_out_of_place_are_rejected(q, steps, message):
    with pytest.raises(Unproved, match=message):
        proof.worst_total(setting(q=q), CURVE, steps)


def test_an_infinite_posterior_variance_gets_no_finite_bound():
    chosen = setting(variance="inverse-gamma(shape=1/2, scale=1)", q="0")
    with proof.curves(chosen, ROUGH) as named, pytest.raises(Unproved, match="is finite"):
        proof.worst_total(chosen, named["variance"], [ORIGIN])


def claimed(lower, upper):
    return sparse.SparseClaim(setting(), *[sparse.Bounds(lower, upper)] * 2)


@pytest.mark.parametrize(
    ("found", "lower", "upper"),
    [((2, 4), "3", "5"), ((2, 4), "1", "3"), ((2, 4), "inf", "inf"), (None, "1", "5")],
)
def test_bounds_that_do_not_contain_the_enclosure_are_rejected(monkeypatch, found, lower, upper):
    monkeypatch.setattr(proof, "worst_total", lambda *_: found and Dyadic(*found))
    with pytest.raises(Unproved, match="the total risk is"):
        proof.verify(claimed(lower, upper), "proved", [ROUGH])


@pytest.mark.parametrize(
    ("verdict", "steps", "error"),
    [
        ("refuted", [ROUGH], Unproved),
        ("proved", [], Unproved),
        ("proved", [step_of("head", accuracy=8, order=10)], Unproved),
        ("proved", [step_of("cells", accuracy=8, order=10, of="risk")], Malformed),
        ("proved", [ROUGH, rule("cell")], Malformed),
        ("proved", [ROUGH, rule("infinite", reach=2)], Malformed),
        ("proved", [ROUGH, step_of("infinite", of="bias")], Malformed),
    ],
)
def test_a_misshapen_sparse_proof_is_rejected(monkeypatch, verdict, steps, error):
    monkeypatch.setattr(proof, "worst_total", lambda *_: Dyadic(2, 4))
    assert proof.verify(claimed("1", "5"), "proved", [ROUGH]).finding
    with pytest.raises(error):
        proof.verify(claimed("1", "5"), verdict, steps)


def test_the_ratio_encloses_both_claimed_bounds():
    lower, upper = map(real, proof.ratio(claimed("1", "5")).ends)
    assert lower <= 1 / (2 * mp.log(10)) < 5 / (2 * mp.log(10)) <= upper


@pytest.mark.parametrize(
    "change",
    [
        {"tau": "2"},
        {"a": "1e-7"},
        {"n": "1e101"},
        {"n": "0", "q": "0"},
        {"q": "1/2"},
    ],
    ids=str,
)
def test_a_setting_outside_the_stated_ranges_is_refused(change):
    with pytest.raises(BadInput):
        setting(**change)


@pytest.mark.parametrize("ends", [("5", "inf"), ("inf", "5")])
def test_one_infinite_bound_does_not_claim_infinity(ends):
    with pytest.raises(Malformed):
        str(sparse.Bounds(*ends))


def test_a_sparse_claim_has_no_other_keys():
    with pytest.raises(Malformed):
        sparse.read({**claimed("1", "5").fields(), "k": "5"})


# Convergent series


def partial_sums(upper, lower, x, count):
    """Σ tₙ·xⁿ and Σ hₙ·tₙ·xⁿ, from their definitions."""
    upper, lower, x = [*map(real, upper)], [*map(real, lower)], real(x)
    term, h, plain, weighted = mp.mpf(1), 0, 0, 0
    for n in range(count):
        plain, weighted = plain + term, weighted + term * h
        term *= x * mp.fprod(a + n for a in upper) / mp.fprod(b + n for b in lower)
        h += sum(1 / (a + n) for a in upper) - sum(1 / (b + n) for b in lower)
    return plain, weighted


@pytest.fixture
def coarse(monkeypatch):
    """Sum series in units of 2^-20, and keep the result exactly, so that no rounding hides one."""
    monkeypatch.setattr(fixed_point_series, "state", SimpleNamespace(bits=4))
    with precision(160):
        yield


UNIT = F(1, 2**20)


@pytest.mark.parametrize(
    ("upper", "lower", "x", "length"),
    [
        pytest.param([1], [1], [60 * UNIT], None, id="the tail is all there is"),
        pytest.param([1], [1], [F(1, 2), 1], None, id="a wide argument"),
        pytest.param([1], [1], [50, 51], None, id="a wide sum that is rescaled"),
        pytest.param([1], [1], [-1, 1], 2, id="an argument about zero"),
        pytest.param([1], [1], [-(2**70), 2**70], 3, id="a rescaled error"),
        pytest.param([UNIT**2], [1], [0, 40], None, id="small terms that grow again"),
        pytest.param([UNIT, 50], [1], [F(1, 2)], 150, id="a second upper parameter"),
        pytest.param([1], [F(1, 1000)], [UNIT / 20], None, id="a large weight in the tail"),
        pytest.param([1], [(F(1, 10**4), 2)], [UNIT / 200], None, id="a doubtful weight in it"),
        pytest.param([1], [(F(1, 1000), 2)], [F(1, 2)], None, id="a doubtful weight"),
        pytest.param([1], [(F(1, 1000), 2)], [8], None, id="a doubtful weight that lasts"),
        pytest.param([1], [-1 + 128 * UNIT], [50 * UNIT], None, id="a weight that jumps"),
        pytest.param([1], [F(-21, 2)], [1], None, id="a negative lower parameter"),
    ],
)
def test_a_series_encloses_its_sum(coarse, upper, lower, x, length):
    corners = lower[0] if isinstance(lower[0], tuple) else lower
    b = span(*corners) if len(corners) > 1 else F(corners[0])
    chosen = Series(tuple(map(F, upper)), (b, F(1)), 1, length)
    box = span(x[0], x[-1])
    found = chosen.sums(box)[0], *chosen.sums(box, weighted=True)
    for corner in corners:
        for point in x:
            plain, weighted = partial_sums(upper, [corner, 1], point, length or 200)
            assert all(map(holds, found, (plain, plain, weighted)))


def test_every_rounding_of_a_term_is_enclosed(coarse):
    rng = random.Random(0)
    for _ in range(60):
        a, b = (F(rng.randint(-(2**30), 2**30), 2**28) for _ in range(2))
        found = Series((F(1),), (F(1), F(1)), 1, 2).sums(span(a, b))[0]
        assert found.contains(1 + a)
        assert found.contains(1 + b)


@pytest.mark.parametrize(("upper", "lower"), [("1", NIL), (NIL, "1")])
def test_a_series_refuses_a_parameter_that_may_be_a_pole(upper, lower):
    with pytest.raises(Imprecise, match="may be at a pole"):
        Series.of((read(upper),), (read(lower),)).sums(Dyadic(1, 1), weighted=upper == NIL)


def test_a_series_refuses_a_huge_argument():
    with pytest.raises(Imprecise, match="too large"):
        Series.of((F(-2),), (F(1),)).sums(Dyadic(1, 1, 20000))


def test_the_ends_of_a_constant_enclose_it():
    low, high = series.ends(read("pi"))
    assert real(low) < mp.pi < real(high)
    assert series.ceiling(read(f"{NIL} + 1e-100")) >= 1


# Asymptotic series


@pytest.mark.parametrize(("a", "b"), [("-5/2", "-7/2"), (f"{NIL} - 1", "3")])
def test_a_remainder_is_refused_where_its_integral_is_not_known_to_apply(a, b):
    with pytest.raises(Imprecise, match="too few terms"):
        Asymptotic(read(a), read(b), -1).remainder(1, Interval.of(F(1, 100)))


def test_a_remainder_encloses_the_truth_over_a_range_or_is_refused():
    a, b, w = F(5), F(-21, 2), F(1, 12)
    z = 1 / real(w)
    theta = (z**5 * mp.hyperu(5, real(a - b + 1), z) - 1) / real(-a * b * w)
    assert holds(Asymptotic(a, b, -1).remainder(1, span(0, w)), theta)
    with pytest.raises(Imprecise, match="too far from infinity"):
        Asymptotic(a, b, -1).remainder(1, span(0, 1))


def test_a_remainder_on_the_negative_axis_may_oppose_the_next_term():
    theta = (mp.ei(1) / mp.e - (1 + 1 + 2)) / 6  # The series is Σ n!·wⁿ, at w = 1.
    assert theta < 0
    assert holds(Asymptotic(F(1), F(1), 1).remainder(3, Dyadic(1, 1)), theta)


# Gamma


@pytest.mark.parametrize("n", range(4))
def test_stirlings_series_encloses_the_truth_where_it_is_poor(n):
    truth = mp.psi(n - 1, 1) if n else 0
    assert holds(gamma._far(n, Dyadic(1, 1), Dyadic(0, 0)), truth)


@pytest.mark.parametrize(("low", "high", "e"), [(1, 1000, 0), (1, 2**64 - 1, 5)])
def test_digamma_of_a_wide_interval_encloses_both_ends(low, high, e):
    (found,) = gamma.log_gamma(range(1, 2), Dyadic(low, high, e))
    assert holds(found, mp.psi(0, low << e))
    assert holds(found, mp.psi(0, high << e))


@pytest.mark.parametrize("n", [2, 3])
def test_a_polygamma_germ_at_infinity_encloses_the_truth(n):
    x = Germs(S, None, 1, F(1, 16), 4)(S)
    scaled = germs.of_germ("loggamma", (F(n),), x) * x ** (n - 1)
    assert all(holds(scaled.bounds(), mp.psi(n - 1, s) * s ** (n - 1)) for s in (16, 1000))


def test_a_wide_sine_is_not_summed():
    assert gamma.sin_pi(Dyadic(0, 1, 40)).upper == 1


@pytest.mark.parametrize(
    ("name", "x", "message"),
    [
        ("gamma", Dyadic(-5, -3, -2), "at a pole"),
        ("gamma", Dyadic(1, 1, 5000), "too large"),
        ("loggamma", Dyadic(-3, -3, -1), "may not be positive"),
        ("loggamma", Dyadic(-1, -1, 20), "too negative"),
    ],
)
def test_gamma_refuses_a_pole_and_an_argument_out_of_reach(name, x, message):
    with pytest.raises(Imprecise, match=message):
        special.of_interval(name, (F(0),), x)


# Values, models and germs

TRUTH = {
    "hyp1f1": mp.hyp1f1,
    "hyperu": mp.hyperu,
    "reducedj": lambda n, t: mp.hyp0f1(n + 1, -t) * mp.rgamma(n + 1),
    "reducedy": lambda n, t: mp.bessely(n, 2 * mp.sqrt(t)) / t ** (n / 2),
    "loggamma": lambda _, x: mp.loggamma(x),
}


def truth(name, parameters, x):
    return TRUTH[name](*map(real, (*parameters, x)))


def numbers(text):
    return tuple(map(F, text.split()))


@pytest.mark.parametrize(
    ("name", "parameters", "ends", "monotone"),
    [
        ("hyperu", "1/3 1/2", "1 2", True),
        ("hyperu", "-3/2 -7/3", "1 2", True),
        ("hyperu", "-5/2 1/3", "1/8 2", False),
        ("hyp1f1", "3 1/2", "0 2", True),
        ("hyp1f1", "-5/2 1", "-2 0", True),
        ("hyp1f1", "1 3/2", "-1 1", True),
        ("hyp1f1", "1 -3/2", "0 1/2", False),
        ("hyp1f1", "3 1", "-2 0", False),
        ("hyp1f1", "-5/2 1", "0 3", False),
        ("hyp1f1", "-5/2 1", "-2 2", False),
        ("reducedj", "0", "3 5", False),
    ],
)
def test_only_a_monotone_function_is_bounded_by_its_ends(name, parameters, ends, monotone):
    parameters, (a, b) = numbers(parameters), numbers(ends)
    assert models.is_monotone(name, parameters, span(a, b)) == monotone
    found = special.of_interval(name, parameters, span(a, b))
    assert all(holds(found, truth(name, parameters, a + (b - a) * i / 4)) for i in range(5))


@pytest.mark.parametrize(
    ("name", "parameters", "ends"),
    [
        ("hyp1f1", "1 1", "-1 1"),
        ("hyp1f1", "1 1", "1 9"),
        ("hyp1f1", "1 3", "-30 -1"),
        ("hyp1f1", "15/2 1", "-9 -1"),
        ("hyperu", "1 1/2", "1/64 1"),
        ("hyperu", "1 1/2", "1 2"),
        ("reducedj", "0", "-9 1"),
        ("reducedy", "1/3", "1 2"),
        ("loggamma", "0", "1 5"),
    ],
)
def test_a_model_of_low_order_encloses_the_function(name, parameters, ends):
    parameters, (a, b) = numbers(parameters), numbers(ends)
    model = special.of_model(name, parameters, Model.line(a, b, 2))
    for z, x in ((-1, a), (0, (a + b) / 2), (1, b)):
        middle = sum(c * z**i for i, c in enumerate(model.c))
        box = Dyadic(middle - model.error, middle + model.error, model.e)
        assert holds(box, truth(name, parameters, x))


@pytest.mark.parametrize("size", [1, 9, 40])
def test_a_centre_moved_off_zero_still_has_the_range_within_its_radius(monkeypatch, size):
    seen = []
    monkeypatch.setattr(models, "_solution", lambda *a: seen.append(a[2:4]) or [Dyadic(1, 1)] * 2)
    models.compose("hyp1f1", (F(1), F(2)), DyadicModel([0, size], 0, 0, 2), Dyadic(-size, size))
    ((centre, radius),) = seen
    assert centre.sign
    assert centre.upper - radius.lower <= -size
    assert size <= centre.lower + radius.lower


@pytest.mark.parametrize(
    ("a", "b", "low", "high"),
    [(1, 2, -9, -1), (1, 2, -9, 3), (1, 2, 1, 3), (-5, 2, -9, -1), (-5, 2, -9, 1), (9, 1, -3, 0)],
)
def test_kummers_function_is_bounded_on_either_side_of_zero(a, b, low, high):
    bound = models._kummer_bound(F(a), F(b), Interval.of(low), Interval.of(high))
    assert all(abs(mp.hyp1f1(a, b, x)) <= real(bound.upper) for x in range(low, high + 1))


@pytest.mark.parametrize(
    ("name", "parameters", "ends", "order", "message"),
    [
        ("loggamma", "3", "1/64 1", 2, "too close to a pole"),
        ("reducedy", "1/3", "1/64 1", 2, "too wide"),
        ("hyp1f1", "1 -4001/2", "-1 1", 2, "too wide"),
        ("hyperu", "1 1/2", "-1 3", 2, "may not be positive"),
    ],
)
def test_a_model_is_refused_where_no_bound_applies(name, parameters, ends, order, message):
    with pytest.raises(Imprecise, match=message):
        special.of_model(name, numbers(parameters), Model.line(*numbers(ends), order))


def test_a_function_is_not_evaluated_across_its_singular_point():
    with pytest.raises(Imprecise, match="may not be positive"):
        special.of_interval("hyperu", numbers("1 1/2"), Dyadic(-1, 1))
    with pytest.raises(BadInput, match="needs a positive argument"):
        special.of_interval("hyperu", numbers("1 1/2"), Dyadic(-2, -1))
    with pytest.raises(BadInput, match="must be constants"):
        special.of_interval("besselj", (F(1),), Dyadic(1, 1))


@pytest.mark.parametrize(
    ("name", "parameters", "argument", "message"),
    [
        ("loggamma", "1", "-s", "is not positive"),
        ("hyperu", "1 1", "-1/s", "is not positive"),
        ("loggamma", "1", "1/32 - s", "argument of gamma may not be positive"),
        ("hyp1f1", "-500 1", "1/s", "parameter is too large"),
    ],
)
def test_a_germ_is_refused_where_no_expansion_applies(name, parameters, argument, message):
    x = Germs(S, F(0), 1, F(1, 16), 3)(read(argument))
    with pytest.raises(Imprecise, match=message):
        germs.of_germ(name, numbers(parameters), x)


@pytest.mark.parametrize(
    ("parameters", "x", "message"),
    [("1e7 1/2", 2**20, "both a large parameter"), ("1/2 1e9000", 2**17000, "large")],
    ids=["large", "huge"],
)
def test_a_series_is_not_summed_for_a_huge_argument(parameters, x, message):
    with pytest.raises(Imprecise, match=message):
        values.value("hyp1f1", numbers(parameters), Interval.of(x))


def test_a_bessel_function_is_enclosed_past_the_reach_of_its_series():
    found = values.value("reducedj", (F(0),), Dyadic(1, 1, 44))
    assert found.accuracy > 50
    assert holds(found, mp.besselj(0, 2**23))


def test_tricomis_function_is_not_bounded_next_to_its_singular_point():
    with pytest.raises(Imprecise, match="too close to the singular point"):
        models._lagrange("hyperu", numbers("1 1/2"), 3, Interval.hull(0, 1))
