"""Spherical densities whose form shows them to be scale mixtures: g(y) = ∫ e^(-τy)·w(τ) dτ."""

from fractions import Fraction

from certify.checker.marginals.radial_profile import Profile, Y
from certify.claims.calculus import change_variable, derivative
from certify.claims.expr import (
    ONE,
    ZERO,
    Call,
    E,
    Expr,
    exp,
    factors_of,
    is_positive,
    power,
    symbol,
    variables,
)
from certify.claims.forms import Atom, Mixture, Part, T

_TAU = symbol("τ", positive=True)


def as_mixture(p: Profile) -> Mixture | None:
    """A mixture whose density is a positive multiple of g, if the form of g shows one."""
    if p.lower or p.upper is not None:
        return None
    factors = {base: n for base, n in factors_of(p.g)[1] if variables(base, n)}
    if list(factors) == [E]:
        rate = -derivative(factors[E], Y)
        if isinstance(rate, Fraction) and rate > 0 and not variables(factors[E] + rate * Y):
            return Mixture((), (Atom(ONE, rate / (1 + rate)),))
    w = None if variables(*factors.values()) else _inverse_transform(factors)
    if w is None:
        return None
    jacobian = power(T, -p.nu) * power(1 - T, p.nu - 2)
    return Mixture((Part(change_variable(w, {_TAU: T / (1 - T)}) * jacobian, ZERO, ONE),))


def _inverse_transform(factors: dict[Expr, Expr]) -> Expr | None:
    """w, up to a positive factor, for y^(-a), (c + y)^(-a), U(a, b, cy) and y^(b-1)·U(a, b, cy)."""
    outer = factors.pop(Y, ZERO)
    if not factors:
        return power(_TAU, -outer - 1) if is_positive(-outer) else None
    (base, n), *others = factors.items()
    line = base.args[-1] if isinstance(base, Call) and base.name == "hyperu" else base
    slope = derivative(line, Y)
    offset = line - slope * Y
    if others or variables(slope, offset) or not is_positive(slope):
        return None
    if line is base:
        fits = outer == 0 and is_positive(offset) and is_positive(-n)
        return power(_TAU, -n - 1) * exp(-offset / slope * _TAU) if fits else None
    if not isinstance(base, Call) or n != 1 or offset != 0:
        return None
    a, b = base.args[:2]
    if outer == b - 1:
        a, b, outer = a - b + 1, 2 - b, ZERO
    fits = outer == 0 and is_positive(a)
    return power(_TAU, a - 1) * power(1 + _TAU / slope, b - a - 1) if fits else None
