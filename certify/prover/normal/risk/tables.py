"""The sums of the rule `risk-at` by products of matrices, for values that need no certificate."""

from collections.abc import Iterable
from copy import copy
from fractions import Fraction
from math import ceil, floor, isqrt, log, sqrt
from operator import mul

from flint import arb, arb_mat

from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.risk.exact import Remainder, Risks
from certify.checker.normal.risk.laws import Gamma, law_of
from certify.checker.normal.risk.unbiased import Cell, read_terms
from certify.claims.certificate import Step
from certify.claims.context import remembered, state
from certify.prover.arb.interval import Ball, ball_of, finite
from certify.prover.arb.model import norm, own, padded


def likely_terms(low: Fraction, high: Fraction, depth: float) -> range:
    """For λ from `low` to `high`, the Poisson index is outside with a chance of about e^-depth."""
    last = ceil(high + sqrt(2 * depth * high) + depth / 2) if high else 0
    return range(max(0, floor(low - sqrt(2 * depth * low))), last + 1)


class Table(Risks):
    """The same enclosures as `Risks`, up to rounding and the truncation of models.

    Within a stride of j, each density is the first one times a power of the cell's ramp, and times
    a number that is the same for all cells. So the cells of one stride are added up first.
    """

    def __init__(self, marginal: Marginal, cells: list[Cell], step: Step) -> None:
        self._terms, order = read_terms(step)
        law, later = law_of(marginal.problem), range(self._terms.start + 1, self._terms.stop + 2)
        half, one = Fraction(law.k, 2), Fraction(1)
        growths = [ball_of(law.growth(one, half + j - 1) / law.growth(one, one)) for j in later]
        sums: dict[int, arb_mat] = {}
        for cell in cells:
            shares = _shares(cell, law, later, order)
            sums[shares.ncols()] = sums.get(shares.ncols(), 0 * shares) + shares
        parts = [_unrolled(matrix, growths) for matrix in sums.values()]
        self._r, self._f = map(_column_sums, zip(*parts, strict=True))
        self._k, self._remainder = marginal.k, Remainder(marginal, cells, step)

    def excess(self, rate: Fraction, kappa: Interval | None = None) -> Interval:
        """It sums only the terms that matter at this λ."""
        part, likely = copy(self), likely_terms(rate, rate, log(2) * state.bits)
        skipped = max(0, likely.start - self._terms.start)
        part._terms = self._terms[skipped : likely.stop - self._terms.start]
        part._r, part._f = self._r[skipped:], self._f[skipped:]
        return Risks.excess(part, rate, kappa)


def _column_sums(rows: Iterable[list[arb]]) -> list[Interval]:
    return [Ball(finite(sum(column, arb(0)))) for column in zip(*rows, strict=True)]


def _unrolled(shares: arb_mat, growths: list[arb]) -> list[list[arb]]:
    """The integrals of r and of r² - 2r for each j, from their strides."""
    scales, entries = [arb(1)], shares.entries()
    for i in range(1, len(growths)):
        scales.append(scales[-1] * growths[i] if i % shares.ncols() else arb(1))
    return [list(map(mul, entries[start:], scales)) for start in (0, len(entries) // 2)]


def _shares(cell: Cell, law: Gamma, terms: range, order: int) -> arb_mat:
    """For r and then for r² - 2r, a row of integrals over the cell for each stride of the terms."""
    lower, upper, half = cell.lower, cell.upper, Fraction(law.k, 2)
    ramp, powers = law.ramp(lower, upper, order), [Model.of([1], order)]
    # A density costs about as much as six powers, and a flat ramp allows a long stride.
    longest = min(isqrt(6 * len(terms)), floor(4 / (1 - ramp.at(-1).lower)))
    stride = min(len(terms), max(32, longest // 16 * 16))
    ramp *= law.growth(upper, Fraction(1))
    while len(powers) < stride:
        powers.append(powers[-1] * ramp)
    densities = [law.density(lower, upper, half + j, order) for j in terms[::stride]]
    functions = cell.ratio, cell.ratio * (cell.ratio - 2)
    integrands = _rows([density * f for f in functions for density in densities], order)
    return integrands * _pairing(order) * _rows(powers, order).transpose()


def _rows(models: list[Model], order: int) -> arb_mat:
    """For each model: its coefficients, a bound on its polynomial, and a bound on its error."""
    return arb_mat([[*padded(f.p, order), norm(f.p), f.error.upper()] for f in map(own, models)])


@remembered(16)
def _pairing(order: int) -> arb_mat:
    """Between the rows of two models, this gives the integral of their product over [-1, 1]."""
    pairing = arb_mat(order + 2, order + 2)
    for i in range(order):
        for j in range(i % 2, order, 2):
            pairing[i, j] = arb(2) / (i + j + 1)
    size, error = order, order + 1
    pairing[size, error] = pairing[error, size] = pairing[error, error] = arb(0, 2)
    return pairing
