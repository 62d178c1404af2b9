"""The rule `radial-means`: each identity of its proof against mpmath, and false claims."""

from fractions import Fraction

import mpmath as mp
import pytest
from oracle import encloses, formula, real

import certify
from certify.checker.algebra.walker import value_at
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.radial import Radial
from certify.checker.normal.marginals.radial_profile import Y
from certify.checker.normal.stein import radial_means as rule
from certify.checker.normal.stein.cell import margin_at
from certify.checker.normal.stein.proof import apply
from certify.claims.errors import Malformed, Unproved
from certify.claims.normal.members import member
from certify.claims.normal.priors import parse_prior
from certify.prover.choices import step_of

KEYS = {"from_": 0, "power": 0, "inner": 4, "terms": 32}
CASES = [("1/(1+r^4)", 6, "0"), ("(1+r)^(-9)", 8, "5/2"), ("log(2+r)/r^3", 5, "1")]


def radial(prior, k):
    return Radial(member(parse_prior(prior), k).form, k)


def in_y(text):
    g = formula(text)
    return lambda y: g(r=mp.sqrt(2 * y))


def gamma_density(shape, y):
    return y ** (shape - 1) * mp.exp(-y) / mp.gamma(shape)


def true_coefficient(g, k, lam, n):
    def mean(j):
        return mp.quad(lambda y: g(y) * gamma_density(k / 2 + j, y), [0, 1, n, 3 * n, mp.inf])

    c0, c1, c2 = (mean(n - i) for i in range(3))
    return -(k + 2 * lam) * n * (c0 - c1) - 2 * n * (n - 1) * (c0 - 2 * c1 + c2) - lam**2 * c0


@pytest.mark.parametrize(("text", "k", "lam"), CASES)
def test_the_coefficients_are_those_of_the_linear_condition(text, k, lam):
    marginal, lam, s = radial(f"density({text})", k), Fraction(lam), Fraction(3, 2)
    b = rule.coefficients(marginal.profile, lam, marginal.series.whole_means(32))
    g = marginal.absolute(s, 3)
    direct = g[1] * (k + 2 * lam) * s - g[2] * 2 * s * s - g[0] * lam**2
    total = sum(real(x.lower) * real(s) ** n / mp.factorial(n) for n, x in enumerate(b))
    assert mp.almosteq(total * mp.exp(-real(s)), real(direct.lower), 1e-7)
    assert encloses(b[9], true_coefficient(in_y(text), k, real(lam), 9), 1e-10)


@pytest.mark.parametrize(("text", "k", "lam"), CASES)
def test_a_coefficient_is_the_mean_of_the_source(text, k, lam):
    """With n this large, nothing comes from y = 0."""
    p, lam, n, g = radial(f"density({text})", k).profile, Fraction(lam), 12, in_y(text)

    def integrand(y):
        ratio = value_at(rule.source(p, lam), Y, Fraction(float(y))).lower
        return real(ratio) * g(y) * gamma_density(k / 2 + n, y)

    with mp.workdps(12):
        mean = mp.quad(integrand, [0.01, 6, 20, 90], method="gauss-legendre", maxdegree=4)
    assert mp.almosteq(mean, true_coefficient(g, k, real(lam), n), 1e-6)


@pytest.mark.parametrize(("text", "k", "lam"), CASES)
@pytest.mark.parametrize(("a", "n"), [(4, 9), (12, 20), (12, 40)])
def test_the_surplus_is_the_bound_of_the_manual(text, k, lam, a, n):
    marginal, g, nu, x = radial(f"density({text})", k), in_y(text), k / 2, real(Fraction(lam))
    mean = marginal.series.whole_means(a + 1)[a]
    found = rule.surplus(marginal.profile, Fraction(lam), a, n, mean)

    def m(f):
        return lambda y: (y - nu) * f(y) - y * mp.diff(f, y)

    def w(y):
        return m(lambda z: mp.diff(g, z, 2))(y) - mp.diff(g, y, 2)

    big_k, (g0, g1, g2) = k + 2 * x, map(abs, mp.diffs(g, a, 2))
    u = [-m(lambda z: big_k * mp.diff(g, z) + 2 * w(z))(y) - x * x * g(y) for y in (n, n + 1)]
    mass = real(mean.lower) / gamma_density(nu + a, mp.mpf(a))
    cost = big_k * (n * g0 + a * g1) + 2 * n * n * (g0 + g1) + 2 * a * (abs(w(a)) + n * g2)
    cost += mass * (big_k * n + x * x + 2 * n * n * (1 + (nu + n) ** 2 / a**2))
    expected = min(u) * (mp.mpf(n) / a) ** (nu + n - 1) * mp.exp(a - n - 1) - cost
    assert mp.almosteq(real(found.lower), expected, 1e-5)
    assert expected * gamma_density(nu + n, mp.mpf(a)) <= true_coefficient(g, k, x, n)


def test_a_sum_that_is_positive_only_at_its_start_does_not_add_up():
    row = [Interval.of(x) for x in (-1, 2, 0)]
    assert rule.adds_up(row, Fraction(1, 2))
    assert not rule.adds_up(row, Fraction(49, 100))
    assert not rule.adds_up([Interval.of(x) for x in (9, -1, 1)], Fraction(1))
    assert rule.adds_up([Interval.of(x) for x in (9, -1, 1)], Fraction(2))


@pytest.mark.parametrize(
    ("prior", "k", "changes", "fails_at", "complaint"),
    [
        ("density(1/(1+r^6))", 5, {"from_": 9, "power": 3}, 2000, "negative"),
        ("density(1/(1+r^4)+exp(-(r-30)^2)/10^5)", 6, {}, 400, "negative"),
        ("density(1/(1+r^4), upper=50)", 6, {}, 1500, "support"),
        ("density(r^(-3), lower=9)", 6, {}, 20, "support"),
        ("density(max(r^(-3), 1/8000))", 5, {}, 200, "analytic"),
        ("density(r^(-3)*(3+abs(r-20)/(r-20)))", 5, {}, 170, "jump"),
        ("density(r^(-3), lower=9)", 6, {"inner": 42, "terms": 46}, 20, "late"),
        ("density(r^(-3)+10^40*max(0, 2-r))", 6, {"terms": 8}, 60, "late"),
        ("density(r^(-3), lower=9)", 6, {"inner": 42, "terms": 128}, 20, "early"),
        ("density(r^(-3)+10^9*max(0, 2-r))", 6, {"terms": 64}, 20, "early"),
        ("density(r^(-3), lower=9)", 6, {"from_": -1, "inner": 42}, 20, "limits"),
    ],
)
def test_a_false_step_is_rejected(prior, k, changes, fails_at, complaint):
    marginal = radial(prior, k)
    assert margin_at(marginal, Fraction(fails_at)).negative
    with pytest.raises((Unproved, Malformed), match=complaint):
        apply(marginal, step_of("radial-means", **KEYS | changes))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"from_": "-1/9"}, "not negative"),
        ({"power": "-1/9"}, "not negative"),
        ({"inner": 1}, "limits"),
        ({"terms": 7}, "limits"),
        ({"terms": 20_001}, "limits"),
        ({"root": 1}, "unknown key"),
    ],
)
def test_each_key_is_kept_in_its_range(change, complaint):
    marginal = radial("density(r^(-3), lower=1)", 6)
    assert apply(marginal, step_of("radial-means", **KEYS)) == (0, None)
    with pytest.raises((Unproved, Malformed), match=complaint):
        apply(marginal, step_of("radial-means", **KEYS | change))


def test_the_search_starts_beyond_the_last_kink():
    result = certify.prove("density(min(r^(-2), 10*r^(-3)))", 5)
    assert result.verdict == "proved"
    assert result.certificate.proof[-1].number("inner") > 50


def test_the_search_turns_to_cells_where_the_means_cost_too_much(monkeypatch):
    monkeypatch.setattr("certify.prover.normal.stein.radial_means._MAX_INNER", -1)
    result = certify.prove("density(1/(1+r^4))", 6)
    assert result.verdict == "proved"
    assert result.certificate.proof[-1].rule == "radial-tail"


def test_a_logarithm_that_steepens_the_fall_leads_to_a_higher_power():
    step = certify.prove("density(r^(-0.8)/log(3+r)^3.548)", 3).certificate.proof[-1]
    assert step.number("power") > Fraction(2, 5)
    assert step.number("inner") < 1000
