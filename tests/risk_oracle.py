"""The risk by mpmath from its definition. It needs only r = -G′/G, and no identity of Stein's."""

import mpmath as mp
from oracle import beta_moments, formula


def density(k, rate, s):
    """The density of ‖X‖²/2 in dimension k, where rate = ‖θ‖²/2."""
    nu = mp.mpf(k) / 2
    return s ** (nu - 1) * mp.exp(-s - rate) * mp.hyp0f1(nu, rate * s) / mp.gamma(nu)


def excess_risk(ratio, k, theta):
    """E‖X - r·X - θ‖² - k, using E[θ·X·h(s)] = ‖θ‖²·E[h(s)] in dimension k + 2."""
    rate = mp.mpf(theta) ** 2 / 2

    def integrand(u):
        s = u * u / 2
        r = ratio(s)
        return u * r * (2 * s * (r - 2) * density(k, rate, s) + 4 * rate * density(k + 2, rate, s))

    centre = mp.sqrt(2 * rate + k)
    points = sorted({max(0, centre + d) for d in (-10, -4, -1, 2, 5, 10)})
    return mp.quad(integrand, points, method="gauss-legendre", maxdegree=4)


def beta_ratio(a, b, k):
    def ratio(s):
        g = beta_moments(mp.mpf(a), mp.mpf(b), k, s, 2)
        return g[1] / g[0]

    return ratio


def formula_ratio(text):
    g = formula(text)
    return lambda s: -mp.diff(lambda y: mp.log(g(s=y)), s)


def shell_ratio(k, lower, upper):
    """For θ uniform on lower < ‖θ‖ < upper: m is the probability that X + Z lies in the shell."""

    def ratio(s):
        ends = [mp.mpf(r) ** 2 / 2 for r in (lower, upper)]
        mass = mp.quad(lambda y: density(k, s, y), ends, method="gauss-legendre", maxdegree=3)
        slope = density(k + 2, s, ends[1]) - (density(k + 2, s, ends[0]) if lower else 0)
        return slope / mass

    return ratio
