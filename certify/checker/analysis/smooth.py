"""Functions whose derivative tells how they rise and fall.

The formula for a derivative says nothing about a jump or a kink, so a rule that argues from one
takes a `Smooth`, whose exceptional points have each been examined.
"""

from fractions import Fraction
from typing import NamedTuple

from certify.checker.algebra.germ import Coefficient
from certify.checker.algebra.walker import enclose
from certify.checker.analysis import signs
from certify.checker.arithmetic.interval import Interval
from certify.claims.errors import Unproved, require
from certify.claims.language.calculus import derivative, log_derivative
from certify.claims.language.expr import Expr, Symbol
from certify.claims.language.syntax import roughly


class Rough(Unproved):
    """A function certainly has a zero, a pole, a jump or a kink that bends up."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"a function {fault}")
        self.fault = fault


class Smooth(NamedTuple):
    """f is continuous on a span, and analytic but at `joins`, where it stands for its limit."""

    f: Expr
    x: Symbol
    joins: set[Fraction]

    @property
    def log_slope(self) -> Expr:
        """f′/f, which is continuous wherever f is not zero."""
        return log_derivative(self.f, self.x)


def smooth(f: Expr, x: Symbol, lower: Fraction, upper: signs.End, derivatives: int) -> Smooth:
    """Prove that on (lower, upper), f is continuous and has no zero.

    With 1 for `derivatives`, also that f′ is finite and never jumps up. Then a formula for f′/f
    that does not increase between the joins does not increase at all.
    """
    joins = signs.singular_points(f, x, lower, upper) | signs.zeros(f, x, lower, upper)
    for point in sorted(joins):
        require_joined(f, x, point)
        if derivatives and kink(f, x, point) > 0:
            raise Rough(f"has a kink that bends up at {x.name} = {roughly(point)}")
    return Smooth(f, x, joins)


def jump_at(
    f: Expr, x: Symbol, point: Fraction, infinite: str = "a pole"
) -> tuple[Coefficient, int]:
    """The limit of f from the left, and the sign of its jump: 0 only if it has none."""
    where = f"at {x.name} = {roughly(point)}"
    try:
        left, right = (signs.limit(f, x, point, side) for side in (-1, 1))
    except signs.Infinite:
        raise Rough(f"must be smooth, but it has {infinite} {where}") from None
    jump = (enclose(right) - enclose(left)).sign
    is_equal = not isinstance(left, Interval) and left == right
    require(is_equal or jump != 0, f"a function is smooth {where}")
    return left, jump


def require_joined(f: Expr, x: Symbol, point: Fraction) -> None:
    """f has one positive limit at the point."""
    (value, jump), where = jump_at(f, x, point), f"at {x.name} = {roughly(point)}"
    if jump:
        raise Rough(f"must be smooth, but it has a jump {where}")
    if (sign := signs.constant_sign(value)) <= 0:
        raise Rough(f"must be positive, but it is {'negative' if sign else 'zero'} {where}")


def kink(f: Expr, x: Symbol, point: Fraction) -> int:
    """The sign of the jump of f′ at the point; 0 only if it has none."""
    return jump_at(derivative(f, x), x, point, "an infinite derivative")[1]
