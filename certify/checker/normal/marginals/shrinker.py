"""An estimator (1 - φ(w)/w)·x that is given by its formula. See docs/proofs/risk.md."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from certify.checker.algebra.walker import Intervals, Models, enclose
from certify.checker.analysis import signs
from certify.checker.analysis.ends import diverges
from certify.checker.analysis.smooth import Rough, jump_at
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.problem import Problem, Terms, Value
from certify.claims.errors import BadInput, require
from certify.claims.language.calculus import derivative, substitute
from certify.claims.language.expr import HALF, ONE, ZERO, Expr, Symbol, exp, power
from certify.claims.language.syntax import roughly
from certify.claims.normal.forms import S, Shrinking, W


def excess_of(phi: Expr, terms: Terms, x: Symbol = W, scale: Fraction = ONE) -> Expr:
    """U, wherever φ is analytic, for a formula in x = scale·w."""
    w, slope, n = x / scale, derivative(phi, x) * scale, terms.df
    square, push = (ONE, slope) if n is None else (n + 2, slope * (1 + phi))
    return phi * (phi * square - 2 * (terms.k - 2)) / w - 4 * push


class _Direct(Problem):
    """The same problem, for the moments 1, r and U. Its statistic is w."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.k, None, problem.setting._replace(point="`w = {}`"))
        self.terms, self.scale = problem.terms, HALF if problem.is_plain else problem.scale

    def margin(self, s: Value, g: Sequence[Value]) -> Value:
        return -g[2]

    def shrinkage(self, s: Value, g: Sequence[Value]) -> tuple[Value, Value]:
        return g[1], g[2] + g[1] * (2 * self.k)


class Shrinker(Formula):
    """φ is proved to be defined and continuous for w > 0, apart from `poles`. It may have kinks."""

    def __init__(self, form: Shrinking, problem: Problem) -> None:
        require(problem.kappa == problem.k, "the model of an estimator is spherical")
        self.k, self.problem, self.G0 = problem.k, _Direct(problem), ONE
        reading, scale = form.reading(problem.terms.df), self.problem.scale
        phi, gaps = reading.discharged(lambda each: signs.discharge(each, W, ZERO, None))
        self.poles = {w * scale for w in gaps if not _is_joined(phi, w)}
        self.removable = {w * scale for w in gaps} - self.poles
        phi = substitute(phi, {W: S / scale})
        self.ratio, self.margin = phi * scale / S, excess_of(phi, problem.terms, S, scale) / -2

    def moments(self, s: Fraction, count: int) -> list[Interval]:
        """At a kink, U is enclosed from both sides."""
        row = [ONE, self.ratio, -2 * self.margin]
        if s in self.removable or s == 0:
            return [enclose(signs.limit(f, S, s, 1)) for f in row]
        return [values_on(f, s, s) for f in row]

    def models(self, s0: Fraction, s1: Fraction, order: int) -> list[Model]:
        return list(map(Models(S, s0, s1, order), [ONE, self.ratio, -2 * self.margin]))


def values_on(f: Expr, s0: Fraction, s1: Fraction) -> Interval:
    """Enclose f on [s0, s1], on whichever side of any kink."""
    values = Intervals({S: Interval.hull(s0, s1)})
    return reduce(Interval.hull, map(values, values.branches(f)))


def _is_joined(phi: Expr, w: Fraction) -> bool:
    """True if φ has a limit at w, and False if it has a pole. A jump is refused."""
    try:
        jump = jump_at(phi, W, w)[1]
    except Rough:
        return False
    if jump:
        raise BadInput(
            f"the estimator has a jump at w = {roughly(w)}, and Stein's identity does not hold "
            "across a jump; a kink, as in min(w, k-2), is allowed"
        )
    return True


def is_divergent(marginal: Formula, far_weight: Expr) -> bool:
    """Whether ∫ r²·s^(k/2) is infinite at 0 or at a pole, or ∫ r²·far_weight at ∞."""
    square = marginal.ratio * marginal.ratio
    near = square * power(S, Fraction(marginal.k, 2))
    sides = [(ZERO, 1), *((pole, side) for pole in marginal.poles for side in (-1, 1))]
    return any(diverges(near, S, *side) for side in sides) or diverges(
        square * far_weight, S, None, 1
    )


def require_tame(marginal: Marginal) -> None:
    """Prove of a formula that the terms at the edges of a shell, in Stein's identity, fade."""
    n = marginal.problem.terms.df
    far = exp(-S / 2) if n is None else power(S, -n / 2)
    tame = isinstance(marginal, Formula) and not (
        marginal.poles or marginal.kinks or is_divergent(marginal, far)
    )
    require(tame, "the estimator is continuous, and grows slowly enough for Stein's identity")
