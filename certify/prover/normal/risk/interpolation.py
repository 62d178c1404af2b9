"""Models of a scale mixture's moments when the variance is unknown, for a heavy tail of w.

On a panel where t = c + h·z, the kernel (1 + tw)^(-e) is (1 + cw)^(-e)·(1 + xz)^(-e), with
x = hw/(1 + cw). The moments of z thus give one polynomial in x, which serves every w. Values are
then cheap, and a cell interpolates them. As t ≤ 1, the n-th derivative of Gⱼ in w is at most
e·(e + 1)···(e + n - 1)·Gⱼ/(1 + w)^n in size, which bounds the error.
"""

from fractions import Fraction

from flint import arb, arb_mat, arb_poly

from certify.checker.algebra.walker import enclose
from certify.checker.analysis.panel import Panel
from certify.checker.analysis.quadrature import Measure
from certify.checker.arithmetic.model import Model
from certify.checker.normal.marginals.studentised import Studentised
from certify.claims.context import precision, remembered, spend
from certify.claims.language.expr import power
from certify.claims.normal.forms import T, cut_point
from certify.prover.arb.interval import Ball, ball_of, finite

#: Up to this m and k, the bound on the derivatives is sharp enough to be of use.
_MAX_SIZE = 40
_MAX_LEAVES, _MAX_ROUNDS = 400, 60
#: It exceeds the Lebesgue constant of up to 500 Chebyshev nodes.
_LEBESGUE = 5
_MOMENTS = range(3)


def is_suited(marginal: Studentised) -> bool:
    return marginal.problem.m <= _MAX_SIZE and marginal.k <= _MAX_SIZE


class _Tree(Measure):
    """The panels of a measure, as quadrature would split them."""

    def roots(self) -> list[Panel]:
        return self._between(self._lower, self._upper)

    def halves(self, panel: Panel) -> list[Panel]:
        return self._split(panel)


class _Leaf:
    """One panel's part in G₀, G₁ and G₂."""

    def __init__(self, tree: _Tree, panel: Panel, exponent: arb) -> None:
        piece, self.tree, self.panel, self._exponent = panel.piece, tree, panel, exponent
        self._centre, self._step = ball_of(piece.centre), ball_of(piece.step)
        self._series: list[arb_poly] = []
        self._first_omitted = arb(1)

    def rough(self, w: arb) -> list[arb]:
        """It holds from this w on. It is infinite if the panel's mass has no bound yet."""
        piece = self.panel.piece
        if piece.mass is None:
            return [arb(0, "inf")] * len(_MOMENTS)
        top = ball_of(piece.mass) * (1 + ball_of(piece.a) * w) ** -self._exponent
        return [arb(0).union(top * ball_of(piece.scale(j))) for j in _MOMENTS]

    def _expand(self) -> None:
        piece, rows, factor = self.panel.piece, [], arb(1)
        for i in range(piece.order):
            moments = piece.integrals(Model.of([0] * i + [1], piece.order), _MOMENTS)
            rows.append([ball_of(x) * factor for x in moments])
            factor *= -(self._exponent + i) / (i + 1)
        self._series = [arb_poly(list(column)) for column in zip(*rows, strict=True)]
        self._first_omitted = abs(factor)

    def sharp(self, w: arb) -> list[arb] | None:
        """By the binomial series, whose rest is below a geometric one. None if it is too slow."""
        n, base = self.panel.piece.order, 1 + self._centre * w
        x = self._step * w / base
        ratio = abs(x) * (self._exponent + n) / (n + 1)
        if not ratio < 0.75 or self.panel.piece.local is None:
            return None
        if not self._series:
            self._expand()
        rest = arb(0, (self._first_omitted * x.abs_upper() ** n * 4).upper())
        front = base**-self._exponent
        return [(series(x) + rest * series[0]) * front for series in self._series]


@remembered(64)
def _nodes(count: int) -> tuple[list[arb], arb_mat]:
    """Chebyshev's nodes, and the matrix that takes values there to coefficients."""
    nodes = [(arb(2 * i + 1) / (2 * count)).cos_pi() for i in range(count)]
    powers = [[arb(1)] for _ in nodes]
    for z, row in zip(nodes, powers, strict=True):
        while len(row) < count:
            row.append(row[-1] * z)
    return nodes, arb_mat(powers).inv()


def _total(rows: list[list[arb]]) -> list[arb]:
    return [sum((row[j] for row in rows), arb(0)) for j in _MOMENTS]


class Interpolation:
    """Serves the cells of one marginal, to at most this accuracy."""

    def __init__(self, marginal: Studentised, accuracy: int) -> None:
        self._marginal, self._m, self._bits = marginal, marginal.problem.m, accuracy + 48
        with precision(self._bits):
            self._exponent, half = ball_of(self._m + 2), Fraction(marginal.k, 2)
            trees = [_Tree(p.density * power(T, half), T, *p.span) for p in marginal.form.parts]
            self._leaves = [_Leaf(x, root, self._exponent) for x in trees for root in x.roots()]
            atoms = [(ball_of(cut_point(a.t)), enclose(a.weight)) for a in marginal.form.atoms]
            self._atoms = [(t, ball_of(weight) * t ** ball_of(half)) for t, weight in atoms]

    def ratio(self, s0: Fraction, s1: Fraction, order: int, accuracy: int) -> Model:
        """r on [s0, s1]."""
        moments = self._models(s0, s1, order, accuracy)
        return self._marginal.problem.shrinkage(Model.line(s0, s1, order), moments)[0]

    def _models(self, s0: Fraction, s1: Fraction, order: int, accuracy: int) -> list[Model]:
        """G₀, G₁ and G₂ on [s0, s1]. If the panels do not get sharp, the marginal's own."""
        with precision(self._bits):
            w0, w1 = ball_of(s0 / self._m), ball_of(s1 / self._m)
            if sorted_out := self._refined(w0, w1, accuracy):
                return self._interpolated(w0, w1, *sorted_out, order, accuracy)
        return self._marginal.models(s0, s1, order)

    def _of_atoms(self, w: arb) -> list[list[arb]]:
        heads = ((t, weight * (1 + t * w) ** -self._exponent) for t, weight in self._atoms)
        return [[head * t**j for j in _MOMENTS] for t, head in heads]

    def _at(self, w: arb, leaves: list[_Leaf]) -> list[arb]:
        spend(10 * len(leaves))
        return _total([*(leaf.sharp(w) or leaf.rough(w) for leaf in leaves), *self._of_atoms(w)])

    def _refined(self, w0: arb, w1: arb, accuracy: int) -> tuple[list[_Leaf], list[arb]] | None:
        """The leaves that matter on the cell, and a bound on all the others."""
        for _ in range(_MAX_ROUNDS):
            spend(20 * len(self._leaves))
            values = {leaf: leaf.sharp(w1) or leaf.rough(w1) for leaf in self._leaves}
            known = [
                [x.lower().max(arb(0)) for x in row] for row in values.values() if _finite(row)
            ]
            allowed = [x / 2 ** (accuracy + 3) for x in _total(known + self._of_atoms(w1))]
            errors = {leaf: [x.rad() for x in row] for leaf, row in values.items()}
            wide = [leaf for leaf in values if not _within(errors[leaf], allowed)]
            if not wide:
                bounds = {leaf: leaf.rough(w0) for leaf in values}
                small = {leaf: row for leaf, row in bounds.items() if _within(row, allowed)}
                return [leaf for leaf in values if leaf not in small], _total([*small.values()])
            if len(values) > _MAX_LEAVES:
                break
            worst = [max(row[j] for row in errors.values()) / 64 for j in _MOMENTS]
            for leaf in wide:
                if not _within(errors[leaf], worst):
                    self._leaves.remove(leaf)
                    halves = leaf.tree.halves(leaf.panel)
                    self._leaves += [_Leaf(leaf.tree, half, self._exponent) for half in halves]
        return None

    def _interpolated(
        self, w0: arb, w1: arb, leaves: list[_Leaf], others: list[arb], order: int, accuracy: int
    ) -> list[Model]:
        middle, radius = (w0 + w1) / 2, (w1 - w0) / 2
        fall = ((1 + w1) / (1 + w0)) ** self._exponent
        count, error = 0, arb(2)
        while count < order and (count % 4 or not error * fall * 2**accuracy < 1):
            error *= (self._exponent + count) * radius / (2 * (count + 1) * (1 + w0))
            count += 1
        with precision(self._bits + 3 * count):
            nodes, inverse = _nodes(count)
        rows, tops = [self._at(middle + radius * z, leaves) for z in nodes], self._at(w0, leaves)
        with precision(self._bits + 3 * count):
            coefficients = inverse * arb_mat([[x.mid() for x in row] for row in rows])
        found = []
        for j in _MOMENTS:
            slack = _LEBESGUE * max(row[j].rad() for row in rows) + error * tops[j].abs_upper()
            model = Model.of([Ball(coefficients[i, j]) for i in range(count)], order)
            found.append(model + Ball(finite(others[j] + arb(0, slack.upper()))))
        return found


def _finite(row: list[arb]) -> bool:
    return all(x.is_finite() for x in row)


def _within(row: list[arb], limits: list[arb]) -> bool:
    return _finite(row) and all(x <= limit for x, limit in zip(row, limits, strict=True))
