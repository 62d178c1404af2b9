"""Posterior means and variances of many observations. Neighbours share one Taylor model."""

from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from certify.checker.arithmetic.model import Model
from certify.checker.sparse.cells import is_accurate
from certify.checker.sparse.posterior import GUARD_BITS, SPARE_BITS, Moments, Posterior
from certify.claims.context import precision
from certify.claims.errors import Imprecise
from certify.claims.sparse import GlobalLocal
from certify.prover.arb.interval import Ball
from certify.prover.arb.model import own

#: A numerator and a denominator. At each of a million points, a `Fraction` would cost too much.
_Ratio = tuple[int, int]
_Cell = tuple[Fraction, Fraction]
#: The numerators of a lower and an upper bound, and their denominator.
Span = tuple[int, int, int]
#: The mean, and the variance unless it is infinite.
Pair = tuple[Span, Span | None]
#: Rounding in `_horner` stays this many bits below the accuracy wanted.
_ROUNDING_BITS = 28
_FEWEST_TO_SHARE = 4
#: For more points than this, it pays to halve a model, since fewer of its terms then matter.
_MOST_IN_A_CELL = 400
#: A coefficient within this many units is counted as error.
_NEGLIGIBLE = 256


def _increasing(ratios: Collection[_Ratio]) -> list[_Ratio]:
    """Unequal ratios with denominators below 2^n differ by more than 2^-2n, so the key is exact."""
    shift = 2 * max((bottom for _, bottom in ratios), default=1).bit_length()
    return sorted(ratios, key=lambda ratio: (ratio[0] << shift) // ratio[1])


def _shared(posterior: Posterior, sizes: Sequence[_Ratio], bits: int) -> Moments | None:
    """Accurate models from the first size to the last, if one cell is enough."""
    with suppress(Imprecise):
        if len(sizes) == 1:
            found = posterior.at(Fraction(*sizes[0]))
        else:
            found = posterior.on(Fraction(*sizes[0]), Fraction(*sizes[-1]), 8 + bits // 2)
        if all(is_accurate(model, bits) for model in (found.kept, found.variance) if model):
            return found
    return None


def _horner(model: Model, cell: _Cell, sizes: Sequence[_Ratio], bits: int) -> list[Span]:
    """A positive model on a cell, at each size in that cell.

    This is Horner's rule in fixed point. As |z| ≤ 1, each step loses less than one unit. To round
    z down by less than 2^-w changes the polynomial by less than 2^-w·Σ j·|c[j]|, at most one unit.
    """
    e = min(0, model.bounds().bottom.magnitude - bits - _ROUNDING_BITS)
    ranges = [Ball(c).fixed(e) for c in own(model).p.coeffs()]
    error = model.sizes()[2].fixed(e)[1] + sum(high - low + 1 for low, high in ranges) + 1
    while abs(ranges[-1][0]) <= _NEGLIGIBLE:
        error += abs(ranges.pop()[0])
    w = sum(j * abs(low) for j, (low, _) in enumerate(ranges)).bit_length()
    first, last = cell
    # z·2^w = x·2^w/half - middle·2^w/half = (x·slope - offset)/scale.
    (m, n), (h, g) = (
        ((first + last) / 2).as_integer_ratio(),
        ((last - first) / 2 or 1).as_integer_ratio(),
    )
    slope, offset, scale = n * g << w, m * g << w, n * h
    points = [(top * slope - bottom * offset) // (bottom * scale) for top, bottom in sizes]
    totals = [0] * len(points)
    for c, _ in reversed(ranges):
        totals = [(total * z >> w) + c for total, z in zip(totals, points, strict=True)]
    unit = 1 << -e
    return [(total - error, total + error, unit) for total in totals]


def _values(
    model: Model, cell: _Cell, sizes: Sequence[_Ratio], bits: int, halvings: int = 8
) -> list[Span]:
    if len(sizes) <= _MOST_IN_A_CELL or not halvings:
        return _horner(model, cell, sizes, bits)
    middle = (cell[0] + cell[1]) / 2
    cut = bisect(sizes, middle, key=lambda size: Fraction(*size))
    left = _values(model.half(-1), (cell[0], middle), sizes[:cut], bits, halvings - 1)
    return left + _values(model.half(1), (middle, cell[1]), sizes[cut:], bits, halvings - 1)


def _pairs(found: Moments, sizes: Sequence[_Ratio], bits: int) -> Iterator[Pair]:
    where = (Fraction(*sizes[0]), Fraction(*sizes[-1])), sizes, bits
    kept = _values(found.kept, *where)
    variances = _values(found.variance, *where) if found.variance else [None] * len(sizes)
    for (top, bottom), (low, high, unit), variance in zip(sizes, kept, variances, strict=True):
        yield (low * top, high * top, unit * bottom), variance


def _by_size(prior: GlobalLocal, sizes: list[_Ratio], bits: int, spare: int) -> dict[_Ratio, Pair]:
    """The moments at increasing x ≥ 0. Those that miss the accuracy get more spare bits."""
    if spare > 16 * SPARE_BITS:
        raise Imprecise("the posterior moments could not be enclosed to that many digits")
    result: dict[_Ratio, Pair] = {}
    missed: list[_Ratio] = []
    with precision(bits + spare + GUARD_BITS):
        posterior, pending = Posterior(prior, bits + spare), [sizes] if sizes else []
        while pending:
            group = pending.pop()
            if 1 < len(group) < _FEWEST_TO_SHARE:
                pending += [[x] for x in group]
            elif found := _shared(posterior, group, bits):
                result.update(zip(group, _pairs(found, group, bits), strict=True))
            elif len(group) == 1:
                missed += group
            else:
                pending += [group[: len(group) // 2], group[len(group) // 2 :]]
    return result | _by_size(prior, _increasing(missed), bits, 2 * spare) if missed else result


def moments(prior: GlobalLocal, observations: Sequence[Fraction], digits: int) -> list[Pair]:
    """Enclose the moments at each observation, on Arb, to relative widths below 10^-digits/2."""
    bits = (10**digits).bit_length() + 3
    ratios = [x.as_integer_ratio() for x in observations]
    sizes = _increasing({(abs(top), bottom) for top, bottom in ratios})
    found, pairs = _by_size(prior, sizes, bits, SPARE_BITS), []
    for top, bottom in ratios:
        (low, high, unit), variance = pair = found[abs(top), bottom]
        pairs.append(pair if top >= 0 else ((-high, -low, unit), variance))
    return pairs
