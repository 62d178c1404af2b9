"""Bounds for all large observations, from the posterior at one of them (Lemma 6)."""

from fractions import Fraction

from certify.checker.arithmetic.elementary import power
from certify.checker.arithmetic.interval import Interval
from certify.checker.sparse.cells import Extent
from certify.checker.sparse.posterior import Moments, Posterior
from certify.claims.errors import require
from certify.claims.language.expr import HALF, ONE


def beyond(
    posterior: Posterior, start: Fraction, at_start: Moments, cut: Fraction, with_variance: bool
) -> Extent:
    """Bounds over x ≥ start > 0. The proof treats κ below and above `cut` apart."""
    require(0 < cut < 1, "the cut of a tail lies between 0 and 1")
    kernel, (a, b, tau, _) = posterior.kernel, posterior.prior
    m, half_degree = a + HALF, Fraction(kernel.degree, 2)
    k, square = at_start.shrunk.bounds().top, at_start.square.bounds().top
    mass_below = 1 - min((k / cut).upper, (square / cut**2).upper)
    require(mass_below > 0, "some posterior mass lies below the cut of a tail")
    h_max = power(1 - cut, -a - 1)
    h_ratio = h_max * power(1 - cut, -max(b - 1, Fraction(0)))
    w = power(cut * start**2, half_degree)
    r, slack = kernel.decay(w)
    middle = h_max * kernel.value(w) * power(tau, 2 * a) / at_start.evidence.bounds()

    def moment(e: Fraction, i: Fraction, first: Interval) -> Interval:
        """Enclose x^(2e)·E[κ^i | x], given that E[κ^i | start] ≤ first."""
        room = max(i - e, r - m - e)
        require(r >= m + e and room > 0, "the likelihood falls fast enough in a tail")
        top = h_ratio * first + middle * power(cut, m + i) / room
        return Interval.hull(0, power(start, 2 * e) * slack * h_ratio * top / mass_below)

    variance = None
    if with_variance and kernel.line:
        variance = moment(ONE, 2 * ONE, square) + Interval.hull(0, kernel.line[0])
        if kernel.line[1]:
            rho = at_start.mixed.bounds().top + (square if kernel.degree == 2 else k)
            variance += moment(half_degree, half_degree, rho) * kernel.line[1]
    return Extent(moment(HALF, ONE, k), Interval.hull(0, k), variance)
