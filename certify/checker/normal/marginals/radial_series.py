"""The averages Dᵢ(s) = Σ Poisson(n; s)·c[n+i], where c[n] is the mean of g under Gamma(ν + n)."""

from fractions import Fraction
from itertools import pairwise
from math import ceil, factorial, isqrt

from certify.checker.algebra.walker import enclose
from certify.checker.analysis.quadrature import Measure
from certify.checker.arithmetic.backend import arithmetic
from certify.checker.arithmetic.elementary import exp, power
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.marginals.radial_profile import Profile, Y, root_above
from certify.claims.context import precision, spend, state
from certify.claims.errors import Imprecise
from certify.claims.language.expr import ONE, ZERO, gamma

_MAX_INDEX = 800_000
_GUARD = 16


class Series:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        #: The means leave out y > reach². `Profile.above` accounts for that part.
        self.reach = root_above(profile.lower) + 1024
        self._blocks: dict[tuple[int, int], list[Interval]] = {}

    def mean(self, n: int) -> Interval:
        """c[n]. The means are computed in blocks, since neighbours share their panels."""
        count, p = 32 if n < 128 else 64, self.profile
        key = n - n % count, state.bits
        if key not in self._blocks:
            shape, block = p.nu + key[0], []
            measure = Measure(p.g, Y, p.lower, p.clip(Fraction(self.reach**2)), shape - 1)
            scale = enclose(gamma(shape)).inverse()
            for j, moment in enumerate(measure.laplace(ONE, count, state.bits - 34)):
                block.append(moment * scale)
                scale /= shape + j
            self._blocks[key] = block
        return self._blocks[key][n % count]

    def derivatives(self, s0: Fraction, s1: Fraction, count: int) -> list[Model]:
        """Gⱼ on [s0, s1] for j < count, as differences of the averages."""
        p = self.profile
        if (s1 - s0) ** 2 > 36 + 16 * min(s0, p.clip(s0)):
            raise Imprecise("the cell is too wide for the series")
        if max(s1, ONE) * p.clip(s1) > _MAX_INDEX**2:
            raise Imprecise("the radius is too large for the series of the marginal")
        at_zero = [] if s1 else self.whole_means(count)
        with precision(state.bits + _GUARD):
            row = [Model.of([c], 1) for c in at_zero] or _Sum(self, s0, s1, count).models()
            found = []
            while row:
                found.append(row[0])
                row = [a - b for a, b in pairwise(row)]
        return found

    def whole_means(self, count: int) -> list[Interval]:
        """c[n] for n < count, with no part left out. These are the Dᵢ(0)."""
        with precision(state.bits + _GUARD):
            means = [self.mean(n) for n in range(count)]
            floor = min(c.magnitude for c in means) - state.bits
            beyond = self.profile.above(self.reach, ZERO, ZERO, count, floor)
            return [c + beyond for c in means]


class _Sum:
    """The terms that matter on one cell, where s = centre·(1 + xz) and -1 ≤ z ≤ 1."""

    def __init__(self, series: Series, s0: Fraction, s1: Fraction, count: int) -> None:
        self.mean, self.p, self.reach = series.mean, series.profile, series.reach
        self.s0, self.s1, self.count = s0, s1, count
        self.centre, self.x = (s0 + s1) / 2, (s1 - s0) / (s1 + s0)
        self.whole = int(self.centre)
        self.start = n = isqrt(int(self.centre * self.p.clip(self.centre)))
        with precision(state.bits + 32 + self.whole.bit_length()):
            weight = exp(-self.centre) * power(self.centre, n) / enclose(gamma(n + ONE))
        #: Poisson(n; centre), and the magnitude of the largest term so far.
        self.weights, self.largest = {n: weight}, (weight * self.mean(n)).magnitude

    def stretch(self, n: int) -> int:
        """Poisson(n; s)/Poisson(n; centre) ≤ e^(x·|n - centre|) ≤ 2^this."""
        return -(-3 * self.x.numerator * (abs(n - self.whole) + 1) // (2 * self.x.denominator))

    def walk(self, n: int, side: int, steps: int) -> int:
        """Add at least `steps` weights on one side of n, and go on until a term is negligible."""
        s = Interval.of(self.centre) ** side
        while n + side >= 0:
            spend(12 * self.count)
            weight = self.weights[n] * s
            n, steps = n + side, steps - 1
            self.weights[n] = weight / n if side > 0 else weight * (n + 1)
            size = self.weights[n].magnitude + self.mean(n).magnitude
            self.largest = max(self.largest, size)
            if steps <= 0 and size + self.stretch(n) < self.floor - 8:
                break
        return n

    @property
    def floor(self) -> int:
        """Errors below 2^this are negligible."""
        return self.largest - state.bits + 32

    def last(self) -> tuple[int, Interval]:
        """The last index n, and the part y ≥ root² of the averages.

        On y ≤ root², each later term is at most n/(n+1) times the one before.
        """
        n, steps, p = self.start, 4, self.p
        while True:
            n, steps = self.walk(n, 1, steps), 2 * steps + isqrt(n)
            top = n * (p.nu + n) / self.s1
            if p.upper is not None and p.upper <= top and p.upper <= self.reach**2:
                return n, Interval.of(0)
            root = min(self.reach, isqrt(int(top)))
            if root > root_above(self.s1):
                part = p.above(root, self.s0, self.s1, self.count, self.floor)
                if root == self.reach or part.is_zero or part.magnitude < self.floor + 8:
                    return n, part
            elif root == self.reach:
                raise Imprecise("the radius is too large for the series of the marginal")

    def first(self) -> tuple[int, Interval]:
        """The first index n, and the part y ≤ root² of the averages.

        On y ≥ root², each earlier term is at most n/(n+1) times the one after.
        """
        n, p = self.start, self.p
        steps = 4 if n > 200 and self.s0 else n
        while n := self.walk(n, -1, steps):
            root = root_above((n + 1) * (p.nu + self.count + n) / self.s0)
            if root**2 <= self.s0:
                part = p.below(Fraction(root**2), self.s0, self.floor)
                if part.is_zero or part.magnitude < self.floor + 8:
                    return n, part
            steps = 2 * steps + isqrt(n)
        return 0, Interval.of(0)

    def models(self) -> list[Model]:
        """The averages Dᵢ."""
        (last, above), (first, below) = self.last(), self.first()
        for n in (first, last):  # Such a term stands for itself and all those beyond it.
            self.weights[n] *= Interval.hull(0, n + 1) if n else 1
        indices = range(first, last + 1)
        spread = ceil(self.x * len(indices))
        order = 5 * spread + state.bits // 3 if spread else 1
        rows = [[self.weights[n] * self.mean(n + i) for n in indices] for i in range(self.count)]
        stretches = [self.stretch(n) for n in indices]
        with precision(state.bits + 5 * spread):
            line = Model.of([0, self.x], order)
            slope = line * -self.centre
            factor = ((line + 1).log() * first + slope if first else slope).exp()
            parts = (_shifted(row, stretches, self.x, order) for row in rows)
            return [total * factor + (error + above + below) for total, error in parts]


def _shifted(
    terms: list[Interval], stretches: list[int], x: Fraction, order: int
) -> tuple[Model, Interval]:
    """Σ m[n]·(1 + xz)^n for numbers m near the terms, and ±Σ |term - m|·2^stretch.

    Taylor's theorem bounds what the order leaves out. As no true term is negative, Σ|m| is at most
    Σ m plus twice that error.
    """
    shift, error = arithmetic().taylor_shift(terms, stretches, order)
    step, weight, coefficients = Interval.of(x), Interval.of(1), []
    for c in shift:
        coefficients.append(weight * c)
        weight *= step
    reach = step * len(terms)
    rest = reach**order / factorial(order) * exp(reach) * (shift[0] + 2 * error)
    return Model.of(coefficients, order) + (rest.spread if len(terms) > order else 0), error
