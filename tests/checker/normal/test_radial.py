"""Spherical priors: values against mpmath, verdicts, and false claims that must be rejected."""

import random
from fractions import Fraction

import mpmath as mp
import pytest
from oracle import encloses, formula, q_from, real
from support import forged, transplanted

import certify
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals import radial_window
from certify.checker.normal.marginals.base import ScaleMixture
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.marginals.radial import Radial
from certify.checker.normal.marginals.radial_series import Series
from certify.checker.normal.stein.cell import margin_at
from certify.checker.normal.stein.proof import apply
from certify.checker.normal.stein.radial_tail import margin_germ
from certify.claims.context import precision
from certify.claims.errors import Unproved
from certify.claims.normal.members import member
from certify.claims.normal.priors import parse_prior
from certify.prover.choices import step_of

WHITTAKER_W = "radial(r^((k-2)/2)*exp(r^2/4)*whitw(1/2-1-k/4, (k-2)/4, r^2/2))"
WHITTAKER_M = "radial(r^((k-2)/2)*exp(r^2/4)*whitm(-1/4, (k-2)/4, r^2/2))"
TAIL = {"from_": 1000, "root": "3/4", "degree": 10, "decay": 12, "terms": 6}


def radial(prior, k):
    return Radial(member(parse_prior(prior), k).form, k)


def by_definition(text, k, s, lower, upper):
    """G₀, G₁ and G₂ from the noncentral chi densities in dimensions k, k + 2 and k + 4."""
    g, u, found = formula(text), mp.sqrt(2 * real(s)), []
    points = [lower, *(r for r in (1, u - 12, u - 4, u, u + 4, u + 12) if lower < r < upper), upper]
    for i in range(3):
        nu = mp.mpf(k) / 2 + i

        def f(r, nu=nu):
            kernel = mp.hyp0f1(nu, (u * r / 2) ** 2) * mp.exp(-(u * u + r * r) / 2) / mp.gamma(nu)
            return g(r=r) * kernel * r * (r * r / 2) ** (nu - 1)

        scale = max(f(mp.mpf(r)) for r in points[1:] if mp.isfinite(r))
        found.append(scale * mp.quad(lambda r, f=f, c=scale: f(r) / c, sorted(points)))
    return [found[0], found[0] - found[1], found[0] - 2 * found[1] + found[2]]


def value_of(model, z):
    centre = sum(c * z**i for i, c in enumerate(model.c))
    return Interval.hull(centre - model.error, centre + model.error).scaled(model.e)


@pytest.mark.parametrize(
    ("text", "k", "s", "lower", "upper"),
    [
        ("1/(1+r^4)", 6, "0", 0, mp.inf),
        ("1/(1+r^4)", 6, "7/3", 0, mp.inf),
        ("1/(1+r^4)", 6, "400", 0, mp.inf),
        ("1/(1+r^4)", 6, "3000", 0, mp.inf),
        ("log(2+r)/r^2", 3, "1e7", 0, mp.inf),
        ("exp(-r)", 40, "30", 0, mp.inf),
        ("exp(-r)", 5, "20000", 0, mp.inf),
        ("exp(r^2/8)", 4, "5", 0, mp.inf),
        ("(r-1)^2/r^4", 5, "1/10", 0, mp.inf),
        ("1", 5, "900", 0, 3),
        ("1/r", 4, "350", 20, 27),
        ("1/r^2", 5, "2", 9, mp.inf),
    ],
)
def test_moments_match_the_definition(text, k, s, lower, upper):
    prior, s = f"density({text}, lower={lower}, upper={str(upper).lstrip('+')})", Fraction(s)
    with mp.workdps(32):
        expected = by_definition(text, k, s, lower, upper)
        for got, value in zip(radial(prior, k).absolute(s, 3), expected, strict=True):
            assert encloses(got, value, 1e-17)
            assert got.accuracy > 16


@pytest.mark.parametrize(
    ("s0", "s1"), [(0, 3), (40, 60), (300, 340), (2000, 2900), (10**9, 15 * 10**8)]
)
def test_models_hold_the_closed_form(s0, s1):
    """r⁻³ in dimension 5 has the marginal 2^(-3/2)·₁F₁(3/2; 5/2; -s)/Γ(5/2)."""
    models = radial("density(r^(-3))", 5).models(Fraction(s0), Fraction(s1), 20)
    generator = random.Random(s0)
    for z in (-1, 1, *(Fraction(generator.randrange(-99, 100), 100) for _ in range(4))):
        with mp.workdps(40), precision(128):
            s = real(Fraction(s0 + s1 + z * (s1 - s0), 2))
            for j, model in enumerate(models):
                exact = mp.rf(1.5, j) / mp.gamma(2.5 + j) * mp.hyp1f1(1.5 + j, 2.5 + j, -s)
                assert encloses(value_of(model, z), exact / mp.sqrt(8))
                assert value_of(model, z).accuracy > 10


@pytest.mark.parametrize("bits", [32, 40, 96])
def test_the_window_and_the_series_agree(bits):
    profile, s = radial("density((1+r)^(-7)+exp(-r))", 9).profile, Fraction(1500)
    with precision(bits):
        window = radial_window.derivatives(profile, s, s, 3, 1)
    for a, b in zip(window, Series(profile).derivatives(s, s, 3), strict=True):
        assert (a.bounds() - b.bounds()).contains(0)


def test_the_window_counts_mass_that_lies_outside_it():
    """At s = 1000 a heavy core at the origin outweighs the tail around the window."""
    tail, both = (
        radial(f"density(1/(1+r^2){core})", 5).moments(Fraction(1000), 1)[0]
        for core in ("", "+exp(1000)*exp(-500*r^2)")
    )
    with mp.workdps(30):
        extra = mp.exp(1000 - mp.mpf(1000) * 1000 / 1001) / mp.mpf(1001) ** 2.5
        assert encloses(both - tail, extra)
    assert (both - tail).positive


@pytest.mark.parametrize(
    "prior",
    [
        "density(r^(-5/2))",
        "density(3*(pi+2*r^2)^(-7/2))",
        "density(hyperu(3/2, 1/3, 2*r^2))",
        "density(r^3*hyperu(3, 5/2, r^2))",
        "density(exp(-r^2/6))",
        WHITTAKER_W,
    ],
)
def test_a_recognised_mixture_has_the_same_marginal(prior):
    mixture, general = marginal_of(member(parse_prior(prior), 5)), radial(prior, 5)
    assert isinstance(mixture, ScaleMixture)
    for s in (Fraction(1, 2), Fraction(9)):
        a, b = mixture.moments(s, 3), general.moments(s, 3)
        for j in (1, 2):
            gap = a[j] / a[0] - b[j] / b[0]
            assert gap.contains(0)
            assert gap.magnitude < -16


@pytest.mark.parametrize(
    "prior",
    [
        "density(r^(-2), lower=1)",
        "density((1+r^2)^(-2), upper=4)",
        "density(r^2)",
        "density(1+r^2)",
        "density(r^2*(1+r^2)^(-2))",
        "density((1+r)^(-2))",
        "density(exp(r^2/8))",
        "density(exp(-r^2+sqrt((r-1)^2)/(r-1)))",
        "density(hyperu(3/2, 1, r))",
        "density(hyperu(3/2, 1, r^2)^2)",
        "density(r^2*hyperu(3/2, 1, r^2))",
    ],
)
def test_a_near_miss_is_not_read_as_a_mixture(prior):
    assert isinstance(marginal_of(member(parse_prior(prior), 5)), Radial)


@pytest.mark.parametrize(
    ("prior", "k"),
    [
        ("density((1+r^2)^(-2))", 6),
        (WHITTAKER_W, 6),
        (WHITTAKER_W, 5),
        ("density(r^(2-k))", 7),
        ("density((1+r^2/3)^(-(3+k)/2))", 100),
        ("density(1)", 3),
        ("density(1/(r^2*(20+r^2)^2))", 5),
        ("density((1+r)^(-k-1))", 30),
    ],
)
def test_proved(prior, k):
    assert certify.prove(prior, k).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "k", "lower", "upper"),
    [("1", 5, 0, 3), ("1", 4, 1, 2), ("exp(-r)", 5, 0, mp.inf), ("1/(1+r^6)", 5, 0, mp.inf)],
)
def test_refuted_at_a_true_witness(text, k, lower, upper):
    result = certify.prove(f"density({text}, lower={lower}, upper={str(upper).lstrip('+')})", k)
    assert result.verdict == "refuted"
    s = result.certificate.proof[0].number("s")
    g = by_definition(text, k, s, lower, upper)
    assert g[1] * (k - q_from(g, real(s))) < 0


def test_far_beyond_a_bounded_support(monkeypatch):
    monkeypatch.setattr("certify.checker.normal.marginals.radial._FAR", 0)
    marginal, s = radial("density(1, upper=3)", 5), Fraction(2000)
    exact = marginal.absolute(s, 3)
    for rough, value in zip(marginal.moments(s, 3), exact, strict=True):
        assert (rough - value / exact[0]).contains(0)
    assert certify.prove("density(1/(1+r^2), upper=1e5)", 5).verdict == "refuted"


def test_a_proof_does_not_carry_over_to_a_false_claim():
    result = certify.prove("density(1/(1+r^4))", 6)
    assert result.verdict == "proved"
    assert transplanted(result, k=3).status == "invalid"
    assert forged("density(1/(1+r^4))", 6, [step_of("radial-tail", **TAIL)]).status == "invalid"


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        (WHITTAKER_M, "diverges: as r → ∞"),
        ("density(exp(r^2/2-r))", "diverges: as r → ∞"),
        ("density(r^(-k))", "infinite mass at r = 0"),
        ("density(1/(r-1)^2)", "infinite mass at r = 1"),
        ("density(1/(2-r), upper=2)", "infinite mass at r = 2"),
        ("density(1-r)", "negative"),
    ],
)
def test_refused(prior, words):
    with pytest.raises(certify.BadInput, match=words):
        certify.prove(prior, 5)


def test_the_tail_germ_holds_the_margin():
    marginal = radial("density(1/(1+r^4))", 6)
    germ = margin_germ(marginal, step_of("radial-tail", **TAIL))
    for s in map(Fraction, (1000, 5000, 10**6)):
        value = sum(Interval.of(c) * Interval.of(s) ** -m.p for m, c in germ.terms)
        with precision(96):
            assert (value - margin_at(marginal, s)).contains(0)
        assert value.positive


@pytest.mark.parametrize(
    ("prior", "k", "changes", "fails_at"),
    [
        ("density(1/(1+r^8))", 5, {"decay": 14}, 2000),
        ("density(1/(1+r^6))", 5, {"decay": 13}, 2000),  # Q tends to k from above.
        ("density(1/(1+r^4), upper=50)", 6, {}, 1500),
        ("density(1/(1+r^4), lower=50)", 6, {}, 1100),
        ("density(1/(1+r^4)+exp(-(r-50)^2))", 6, {}, 1500),
        ("density(1/(1+r^4)+exp(1000)*exp(-500*r^2))", 6, {}, 1000),
        ("density(1/(1+r^4)+exp(1000)*exp(-500*r^2))", 6, {"root": "-3/4"}, 1000),
        ("density(1/(1+r^4)+exp(1000)*exp(-500*r^2))", 6, {"root": "4"}, 1000),
        ("density(1/(1+r^6))", 5, {"degree": 3, "decay": 6}, 2000),
        ("density(1/(1+r^6))", 5, {"degree": 2, "decay": 40}, 2000),
        ("density(1/(1+r^6))", 5, {"decay": -1}, 2000),
        ("density(1/(1+r^6))", 5, {"from_": -1000, "decay": 13}, 2000),
        ("density(1+r^3)", 5, {"decay": 8}, 2000),
    ],
)
def test_a_false_tail_is_rejected(prior, k, changes, fails_at):
    marginal = radial(prior, k)
    assert margin_at(marginal, Fraction(fails_at)).negative
    with pytest.raises(Unproved):
        apply(marginal, step_of("radial-tail", **TAIL | changes))


@pytest.mark.parametrize(
    ("prior", "step"),
    [
        ("density(1, upper=3)", {"rule": "radial-tail"}),
        ("density(1, lower=3)", {"rule": "radial-tail"}),
        ("density(exp(-r^2/2))", {"rule": "radial-tail"}),
        ("density(1, lower=3)", {"rule": "origin"}),
        ("density(1/(1+r^6))", {"rule": "monotone", "tau": "0", "lo": "3", "hi": "3"}),
    ],
)
def test_a_rule_for_another_form_is_rejected(prior, step):
    assert forged(prior, 5, [step]).status in ("invalid", "malformed")


@pytest.mark.parametrize(
    ("prior", "k"),
    [
        ("density(r^(2-k))", "3.."),
        ("density((1+r^2)^(-2))", "6.."),
        ("density(r^(-p)) where 0 < p <= k-2", "3.."),
    ],
)
def test_a_family_of_scale_mixtures_is_proved_for_all_k(prior, k):
    assert certify.prove(prior, k).verdict == "proved"


@pytest.mark.parametrize(
    "prior",
    [
        "density(r^p) where 1 <= p <= 2",
        "density(r^(-p), upper=9) where 1 <= p <= 2",
        "density(-r^(-p)) where 1 <= p <= 2",
        "density((r^2-1)^(-2*p)) where 1 <= p <= 2",
    ],
)
def test_a_family_that_only_resembles_scale_mixtures_is_rejected(prior):
    result = certify.prove("density(r^(-p)) where 1 <= p <= 2", "6..")
    assert transplanted(result, prior=prior).status == "invalid"
