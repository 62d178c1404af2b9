"""The posterior at one observation, or as Taylor models over a cell of observations (Lemma 2)."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from certify.checker.arithmetic.backend import arithmetic
from certify.checker.arithmetic.elementary import log
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model, horner
from certify.checker.sparse.kernel import Kernel
from certify.checker.sparse.quadrature import Block, Trapezoid
from certify.claims.context import spend, state
from certify.claims.sparse import GlobalLocal

#: Bits of working precision that are needed beyond those asked of the results.
GUARD_BITS = 56
#: Bits that the integrals need beyond those asked of their quotients on a cell.
SPARE_BITS = 14


class Moments(NamedTuple):
    """Functions of x on one cell. `variance` is None where it is infinite."""

    x: Model
    evidence: Model  # At one x, the integral of the unnormalised prior density of t, times √κ·g.
    shrunk: Model  # E[κ | x]
    kept: Model  # E[1 - κ | x]
    square: Model  # E[κ² | x]
    mixed: Model  # E[(1 - κ)ρ | x]
    variance: Model | None


class Posterior:
    """Aims at a relative error of 2^-bits in each integral. The enclosures hold in any case.

    With `pivot`, the integrals on a cell share a positive factor that keeps them flat.
    """

    def __init__(self, prior: GlobalLocal, bits: int, pivot: bool = False) -> None:
        self.prior, self.kernel, self._bits = prior, Kernel(prior.noise), bits
        self._pivots = pivot and self.kernel.p is None
        self._rule = Trapezoid(prior, self.kernel.degree, bits)

    def at(self, x: Fraction) -> Moments:
        """The moments at one x ≥ 0, as constant models."""
        return self.on(x, x, 1)

    def on(self, lower: Fraction, upper: Fraction, order: int) -> Moments:
        """The moments on 0 ≤ lower ≤ x ≤ upper. A cell that is too wide may raise `Imprecise`."""
        x, degree = Model.line(lower, upper, order), self.kernel.degree
        kk, kc, cc, c_rho = self._integrals(lower, upper, order)
        evidence = kk + kc * 2 + cc
        inverse = evidence.inverse()
        kk, kc, cc, c_rho = (integral * inverse for integral in (kk, kc, cc, c_rho))
        variance = None
        if line := self.kernel.line:
            # Var κ = E κ²·E c² - (E κc)², which does not cancel as κ nears 0 or 1.
            spread = x * x * (kk * cc - kc * kc)
            variance = (kc + cc) * line[0] + x**degree * c_rho * line[1] + spread
        return Moments(x, evidence, kk + kc, kc + cc, kk, c_rho, variance)

    def _integrals(self, lower: Fraction, upper: Fraction, order: int) -> list[Model]:
        """Expand g(ρu)/g(pivot·(u - u₀)) at each node about u₀, the cell's middle, and sum."""
        degree, middle, half = self.kernel.degree, (lower + upper) / 2, (upper - lower) / 2
        reach = upper**degree - middle**degree
        spend(8 * order)
        ratios = [self.kernel.ratio(j) for j in range(order if reach else 0)]
        rows = [[Interval.of(0)] * (len(ratios) + 1) for _ in range(4)]
        for side, terms in self._terms(lower**degree, middle**degree, reach, order).items():
            spend(len(terms) * (30 + 2 * order))
            sizes, *masses = zip(*terms, strict=True)
            for row, sums in zip(rows, arithmetic().power_sums(masses, sizes, ratios), strict=True):
                # With those after it, the last term adds up to at most twice itself.
                sums[-1] = 2 * sums[-1].spread if reach else sums[-1]
                for j, total in enumerate(sums):
                    row[j] += total if side**j > 0 else -total
        # -(u - u₀)/reach, which lies in [-1, 1].
        shape = [half] if degree == 1 else [2 * middle * half, half * half]
        offset = Model.of([0, *(-part / (reach or 1) for part in shape)], order)
        return [horner(row, offset) * self._rule.factor for row in rows]

    def _terms(
        self, least: Fraction, middle: Fraction, reach: Fraction, order: int
    ) -> dict[int, list[list[Interval]]]:
        """For each block, |L| and its four masses at u₀; grouped by the sign of L."""
        kernel, u, radius = self.kernel, Interval.of(middle), Interval.of(reach)
        limit, zero = Interval.of(1 / (2 * kernel.largest_ratio(order))), Interval.of(0)
        blocks = list(_Walk(kernel, self._rule, self._bits, u, Interval.of(least)))
        pivot = max(blocks, key=_rough_mass)[0].rho.bottom if self._pivots else zero
        cell, groups = Interval.hull(least, middle + reach), defaultdict(list)
        for block, g in blocks:
            gap = block.rho - pivot
            size = abs(gap) * radius * kernel.rate(block.rho * u)
            is_short = (limit - size).nonnegative
            if not (is_short and (gap.nonnegative or gap.nonpositive)):
                g, size = kernel.value(gap * cell + pivot * u), zero
                g = g if is_short else g.join(0)
            groups[1 if gap.nonnegative else -1].append([size, *(w * g for w in block.weights)])
        return groups


def _rough_mass(pair: tuple[Block, Interval]) -> int:
    block, g = pair
    return max(block.sizes[:3]) + g.magnitude


class _Walk:
    """Blocks that hold every node of the rule once, for a cell with u at its middle.

    The walk goes both ways from the node where g begins to fall. It lumps nodes that are alike
    or light. Where it does so affects only the width of the result.
    """

    def __init__(
        self, kernel: Kernel, rule: Trapezoid, bits: int, u: Interval, least: Interval
    ) -> None:
        self._kernel, self._rule, self._bits, self._u, self._least = kernel, rule, bits, u, least
        self._heaviest: list[int] = []  # The exponent of the largest part of each sum so far.
        self._weigh(rule.below(0) or rule.node(0), kernel.value(u))

    def _weigh(self, block: Block, g: Interval) -> None:
        height = g.magnitude
        parts = [size + height for size in block.sizes]
        self._heaviest = list(map(max, parts, self._heaviest or parts))

    def _settled(self, block: Block) -> bool:
        spend(30)
        kernel, rho = self._kernel, block.rho
        w = rho.bottom * self._least
        change = (rho.top - rho.bottom) * self._u * kernel.rate(w)
        doubt, height = (
            -state.bits if change.is_zero else change.magnitude,
            kernel.value(w).magnitude,
        )
        for weight, size, heaviest in zip(block.weights, block.sizes, self._heaviest, strict=True):
            error = min(0, max(doubt, -weight.accuracy))
            if error + min(0, size + height - heaviest) > -self._bits:
                return False
        return True

    def _block(self, j: int, way: int) -> tuple[Block, int]:
        """The block that starts at node j, and its length, which is 0 if it has no end."""
        rule = self._rule
        if j % 4 == 0:
            rest = rule.above(j) if way > 0 else rule.below(j)
            if rest and self._settled(rest):
                return rest, 0
            for length in (256, 64, 16):
                if way < 0 and j % length == 0 and self._settled(rule.span(j, length)):
                    return rule.span(j, length), length
        return rule.node(j), 1

    def __iter__(self) -> Iterator[tuple[Block, Interval]]:
        """Each block, with g(ρu)."""
        kernel = self._kernel
        fall = log(1 + self._u * kernel.rate(Interval.of(0))) * 2 / kernel.degree
        start = int(fall.lower / self._rule.step)
        for j, way in ((start, 1), (start - 1, -1)):
            length = 1
            while length:
                block, length = self._block(j, way)
                g = kernel.value(block.rho * self._u)
                yield block, g
                if length == 1:
                    self._weigh(block, g)
                j += way * length
