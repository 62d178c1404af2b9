"""The averages Dᵢ(s) = Σ Poisson(n; s)·c[n+i], where c[n] is the mean of g under Gamma(ν + n)."""

from fractions import Fraction
from itertools import accumulate
from math import ceil, factorial, isqrt

from certify.checker.marginals.radial_profile import Profile, Y, root_above
from certify.checker.numbers.elementary import exp
from certify.checker.numbers.interval import Interval, shifted
from certify.checker.numbers.model import Model
from certify.checker.numbers.quadrature import Measure
from certify.checker.numbers.walker import enclose
from certify.claims import expr
from certify.claims.context import precision, spend, state
from certify.claims.errors import Imprecise
from certify.claims.expr import ONE

#: The means leave out y > _REACH². `Profile.above` accounts for that part.
_REACH = 1024
MAX_S = 20_000
_GUARD = 16


class Series:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._means: dict[int, list[Interval]] = {}

    def mean(self, n: int) -> Interval:
        """c[n]. The means are computed in blocks, since neighbours share their panels."""
        known, p = self._means.setdefault(state.bits, []), self._profile
        while len(known) <= n:
            shape, count = p.nu + len(known), 20 + isqrt(4 * len(known))
            measure = Measure(p.g, Y, p.lower, p.clip(Fraction(_REACH**2)), shape - 1)
            scale = enclose(expr.gamma(shape)).inverse()
            for j, moment in enumerate(measure.laplace(ONE, count, state.bits - 30)):
                known.append(moment * scale)
                scale /= shape + j
        return known[n]

    def averages(self, s0: Fraction, s1: Fraction, count: int) -> list[Model]:
        """Dᵢ on [s0, s1] for i < count."""
        centre, radius = (s0 + s1) / 2, (s1 - s0) / 2
        if s1 > MAX_S or radius**2 > 9 + 2 * s0 or self._profile.lower >= _REACH**2:
            raise Imprecise("the radius is too large, or the cell too wide, for the series")
        x = radius / centre if radius else radius
        with precision(state.bits + _GUARD):
            root, beyond = self._cut(s0, s1, count)
            rows = self._terms(centre, x, s1 * root**2, count)
            return [_model(row, centre, x) + beyond for row in rows]

    def _cut(self, s0: Fraction, s1: Fraction, count: int) -> tuple[int, Interval]:
        """A root, and an enclosure of the part y ≥ root² of the averages that is negligible."""
        p, n = self._profile, int(s1)
        if p.upper is not None and p.upper <= s1 + 100:
            return root_above(p.upper), Interval(0, 0)
        floor = self.mean(n).magnitude - state.bits + 24
        root = root_above(max(s1 + p.nu + count, p.lower)) + root_above(state.bits * 2 // 3)
        while True:
            root = min(root, _REACH)
            beyond = p.above(root, s0, s1, count, floor)
            if root == _REACH or not beyond.hi or beyond.magnitude < floor + 8:
                return root, beyond
            root += root // 4

    def _terms(
        self, centre: Fraction, x: Fraction, product: Fraction, count: int
    ) -> list[list[Interval]]:
        """Poisson(n; centre)·c[n+i], with a last term that stands for all the later ones.

        On y ≤ root² each term is at most product/((n+1)·(ν+n)) times the one before.
        """
        weights, s, largest = [exp(-centre)], Interval.of(centre), None
        while True:
            n = len(weights) - 1
            spend(8 * count)
            term = weights[n] * self.mean(n)
            if n % 4 == 0 and centre:
                size = term.magnitude + _stretch(n, centre, x)
                largest = term.magnitude if largest is None else max(largest, term.magnitude)
                if size < largest - state.bits + 16 and (n + 1) * (self._profile.nu + n) > product:
                    break
            weights.append(weights[n] * s / (n + 1))
            if not centre:
                break
        rest = Interval.hull(0, 1 / (1 - product / ((n + 1) * (self._profile.nu + n))))
        weights[-1] *= rest if centre else 1
        return [[w * self.mean(n + i) for n, w in enumerate(weights)] for i in range(count)]


def _stretch(n: int, centre: Fraction, x: Fraction) -> int:
    """Poisson(n; s) ≤ 2^this·Poisson(n; centre) on the cell, as the ratio is ≤ e^(x·|n - centre|)."""
    return -(-3 * x.numerator * (abs(n - int(centre)) + 1) // (2 * x.denominator))


def _model(terms: list[Interval], centre: Fraction, x: Fraction) -> Model:
    """Σ terms[n]·(1 + xz)^n·e^(-centre·xz), with the small terms and all radii as the error."""
    spend(6 * len(terms))
    stretches = [_stretch(n, centre, x) for n in range(len(terms))]
    least = max(t.magnitude for t in terms if t.hi) - state.bits
    large = [n for n, t in enumerate(terms) if t.hi and t.magnitude + stretches[n] > least]
    first = large[0] if 4 * x < 1 else 0
    e = least - max(stretches[first:])
    error, mids = first << (least - e), []
    for t, stretch in zip(terms[first:], stretches[first:], strict=True):
        lo, hi = shifted(t.lo, t.e - e), -shifted(-t.hi, t.e - e)
        mids.append((lo + hi) >> 1)
        error += (hi - mids[-1]) << stretch
    spread = ceil(x * len(mids))
    order = 5 * spread + state.bits // 3 if x else 1
    with precision(state.bits + 5 * spread):
        line = Model.of([0, x], order)
        exponent = (line + 1).log() * first - line * centre if first else line * -centre
        return _shifted(mids, e, x, order) * exponent.exp() + Interval(-error, error, e)


def _shifted(c: list[int], e: int, x: Fraction, order: int) -> Model:
    """2^e·Σ c[n]·(1 + xz)^n, by Taylor's theorem."""
    spend(len(c) * order // 8)
    row, coefficients, step, weight = c[::-1], [], Interval.of(x), Interval(1, 1, e)
    while row and len(coefficients) < order:
        row = list(accumulate(row))
        coefficients.append(weight * row.pop())
        weight *= step
    reach = step * len(c)
    rest = (reach**order / factorial(order) * exp(reach) * sum(map(abs, c))).scaled(e)
    return Model.of(coefficients, order) + (rest.spread if row else 0)
