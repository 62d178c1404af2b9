"""The averages Dᵢ(s) at a large s, from a polynomial that matches g on a window around s."""

from contextlib import suppress
from fractions import Fraction
from math import isqrt

from certify.checker.marginals.radial_profile import Profile, Y, root_above
from certify.checker.numbers.elementary import exp, log
from certify.checker.numbers.interval import Interval
from certify.checker.numbers.model import Model
from certify.checker.numbers.signs import log2
from certify.checker.numbers.walker import Models, value_at
from certify.claims.context import precision, spend
from certify.claims.errors import Imprecise

#: Each attempt scales the number of terms and the depth of the window, and caps the number of
#: bits that one term is expected to gain.
_ATTEMPTS = ((2, 2, 1000), (3, 3, 2), (5, 5, 2))


def averages(p: Profile, s0: Fraction, s1: Fraction, count: int, bits: int) -> list[Model] | None:
    """Dᵢ on [s0, s1] for i < count, to about `bits` bits; None if no window gives as much."""
    for terms, spread, reach in _ATTEMPTS:
        depth = root_above((bits + 4 * max(0, log2(s1 + 1) - 16)) * spread * 3 // 8)
        low, high = isqrt(int(s0)) - depth, root_above(s1 + p.nu + count) + depth
        low -= (high - low) % 2
        a, b = Fraction(low**2), Fraction(high**2)
        if 2 * low < high or a <= p.lower or p.clip(b) < b:
            return None
        order = terms * (4 + 2 * bits // (3 * min(reach, max(1, log2(b / (b - a))))))
        with precision(bits + 2 * order + log2(b)), suppress(Imprecise):
            least = min(value_at(p.g, Y, s).magnitude for s in (s0, s1)) - bits
            f = Models(Y, a, b, order)(p.g)
            if f.error and f.error.bit_length() + f.e > least:
                continue
            error = Interval(f.error, f.error, f.e) + _escape(f, a, b, s0, s1, p.nu, count)
            if error.magnitude > least + 2:
                continue
            error += p.below(a, s0, least) + p.above(high, s0, s1, count, least)
            if error.magnitude <= least + 8:
                centre, radius = (high**2 + low**2) // 2, (high**2 - low**2) // 2
                z = Model.line((s0 - centre) / radius, (s1 - centre) / radius, order)
                shapes = (p.nu + i for i in range(count))
                return [_mean(f, centre, radius, shape, z) + error.spread for shape in shapes]
    return None


def _escape(
    f: Model, a: Fraction, b: Fraction, s0: Fraction, s1: Fraction, nu: Fraction, count: int
) -> Interval:
    """A bound on the mean of the polynomial's absolute value over y outside [a, b].

    There |z|^n ≤ e^(t·distance) if t·(b - a)/2 ≥ n, and E e^(tY) = (1-t)^(-shape)·e^(st/(1-t)).
    """
    total = Interval(0, 0)
    for side, edge, s, shape in ((-1, a, s0, nu), (1, b, s1, nu + count - 1)):
        best = abs(1 - Interval.of((s + shape) / edge).sqrt()).upper
        t = side * max(best, 2 * len(f.c) / (b - a))
        total += exp(s * t / (1 - t) - t * edge - log(1 - t) * shape)
    return total * Interval(f.norm, f.norm, f.e)


def _mean(f: Model, centre: int, radius: int, shape: Fraction, z: Model) -> Model:
    """The mean of f's polynomial P in (y - centre)/radius: e^L·P, where L = y·∂² + shape·∂."""
    n, twice = len(f.c), int(2 * shape)
    spend(n * n)
    row, unit = f.c, 1
    for j in range(n - 1, 0, -1):  # Horner's rule for P + L·(P + L/2·(P + …)).
        unit, row = unit * 2 * radius**2 * j, [*row, 0, 0]
        row = [
            c * unit
            + (i + 1)
            * (row[i + 1] * ((2 * i + twice) * radius) + row[i + 2] * (2 * centre * (i + 2)))
            for i, c in enumerate(f.c)
        ]
    total = Model.of([0], z.order)
    for c in reversed(row):
        total = total * z + Interval(c, c, f.e)
    return total * Interval.of(unit).inverse()
