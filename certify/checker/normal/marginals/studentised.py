"""A scale mixture's moments when the variance is unknown, by quadrature."""

from fractions import Fraction
from functools import partial
from itertools import pairwise

from certify.checker.algebra.walker import enclose
from certify.checker.analysis.power_kernel import PowerPanel
from certify.checker.analysis.quadrature import Measure
from certify.checker.arithmetic.elementary import power
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model, horner
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.mixture import Quadrature
from certify.checker.normal.unknown_variance import UnknownVariance
from certify.claims.context import precision, spend, state
from certify.claims.normal.forms import Mixture, T, cut_point


class Studentised(Quadrature):
    """A scale mixture whose marginal is known to be finite, under the kernel (1 + tw)^(-γ-1)."""

    problem: UnknownVariance

    def __init__(self, form: Mixture, problem: UnknownVariance) -> None:
        super().__init__(form, problem.k, problem)
        self._powers: dict[int, list[Measure]] = {}
        self._tables: dict[tuple[Fraction, int, int], list[list[Interval]]] = {}

    def _integrals(
        self, span: tuple[Fraction, Fraction | None], s: Fraction, count: int, accuracy: int, i: int
    ) -> list[Interval]:
        """∫ t^j·(1 + tw)^(-γ-1-i) df over lower ≤ t < upper, for j < count."""
        (lower, upper), w, exponent = span, s / self.problem.m, self.problem.m + 2 + i
        half, panel = Fraction(self.k, 2), partial(PowerPanel, exponent)
        if i not in self._powers:
            self._powers[i] = [Measure(p.density, T, *p.span, half, panel) for p in self.form.parts]
        shares = [m.laplace(w, count, accuracy, lower, upper) for m in self._powers[i]]
        for atom in self.form.atoms:
            t = cut_point(atom.t)
            if lower <= t and (upper is None or t < upper):
                with precision(state.bits + int(exponent).bit_length()):
                    head = power(t, half) * power(1 + t * w, -exponent)
                shares.append([enclose(atom.weight) * head * power(t, j) for j in range(count)])
        return [sum((share[j] for share in shares), Interval.of(0)) for j in range(count)]

    def between(
        self, lower: Fraction, upper: Fraction | None, s: Fraction, count: int, accuracy: int
    ) -> list[Interval]:
        return self._integrals((lower, upper), s, count, accuracy, 0)

    def table(self, s: Fraction, order: int) -> list[list[Interval]]:
        """Row i < order holds ∫ t^j·(1 + tw)^(-γ-1-i) df, for j < i + 3.

        Lower powers of the kernel come from the highest, as 1 = (1 + tw)/(1 + tw).
        """
        if (key := (s, order, state.bits)) not in self._tables:
            spend(order * order)
            w, top = Interval.of(s / self.problem.m), order - 1
            rows = [self._integrals((Fraction(0), None), s, order + 2, self.accuracy(), top)]
            while len(rows) < order:
                rows.append([a + w * b for a, b in pairwise(rows[-1])])
            self._known.setdefault((s, state.bits), rows[-1])
            self._tables[key] = rows[::-1]
        return self._tables[key]

    def derivatives(self, s: Fraction, order: int) -> list[list[Interval]]:
        factor, m, found = Interval.of(1), self.problem.m, []
        for i, row in enumerate(self.table(s, order)):
            found.append([x * factor for x in row[-3:]])
            factor *= (m + 2 + i) / m
        return found


class Reciprocal(Marginal):
    """The same moments times s^(γ+1), which change far less if k is much larger than n."""

    def __init__(self, mixture: Studentised) -> None:
        self._mixture, self.k, self.problem = mixture, mixture.k, mixture.problem

    def models(self, s0: Fraction, s1: Fraction, order: int) -> list[Model]:
        """Taylor's theorem in y = s1/s - 1 ≥ 0. Each derivative keeps its sign, and shrinks."""
        spend(20 * order)
        table, weights = self._mixture.table(s1, order), [Interval.of(1)]
        for i in range(1, order):
            weights.append(weights[-1] * (-(self._mixture.problem.m + 1 + i) / i))
        weights[-1] = Interval.hull(0, weights[-1])
        y = Model.line(s0 / s1, Fraction(1), order).inverse() - 1
        columns = ([w * row[j] for w, row in zip(weights, table, strict=True)] for j in range(3))
        return [horner(column, y) for column in columns]
