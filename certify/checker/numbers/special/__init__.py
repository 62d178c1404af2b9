"""Γ and the five basic functions of `claims.functions`, on intervals, Taylor models and germs.

Each result contains the true one. docs/special-functions.md derives every bound.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from certify.checker.numbers.interval import Interval
from certify.checker.numbers.model import Model
from certify.checker.numbers.special import gamma, models
from certify.checker.numbers.special.expansions import ENTIRE, Parameters
from certify.checker.numbers.special.series import ceiling
from certify.checker.numbers.special.values import value
from certify.claims.context import precision, state
from certify.claims.errors import BadInput, Imprecise
from certify.claims.expr import ZERO

if TYPE_CHECKING:
    from certify.checker.numbers.germ import Germ

_PUBLIC = {
    "hyp1f1": "hyp1f1",
    "hyperu": "hyperu, whitw or besselk",
    "reducedj": "besselj",
    "reducedy": "bessely",
    "loggamma": "gamma",
}


def public(name: str) -> str:
    """What a user typed to get this function."""
    if name not in _PUBLIC:
        raise BadInput(f"the parameters of {name} must be constants")
    return _PUBLIC[name]


def require_domain(name: str, x: Interval) -> None:
    """Prove that the function is analytic on x."""
    typed = public(name)
    if name in ENTIRE or x.positive:
        return
    if x.negative:
        from certify.checker.numbers.decimals import enclosure

        raise BadInput(f"{typed} needs a positive argument, not {enclosure(x, 6)[1]}")
    raise Imprecise(f"the argument of {typed} may not be positive")


def of_interval(name: str, parameters: Parameters, x: Interval) -> Interval:
    """Enclose every value of the function on x."""
    if name == "gamma":
        return gamma.gamma(x)
    if name == "loggamma":
        n = ceiling(parameters[0])
        return gamma.log_gamma(range(n, n + 1), x)[0]
    require_domain(name, x)
    with precision(max(state.bits, x.lo.bit_length(), x.hi.bit_length()) + 2):
        if x.lo == x.hi:
            return value(name, parameters, x)
        if models.is_monotone(name, parameters, x):
            return Interval.hull(value(name, parameters, x.bottom), value(name, parameters, x.top))
        order = 3 if 2 * x.accuracy > state.bits else 12
        line = Model([x.lo + x.hi, x.hi - x.lo], 0, x.e - 1, order)
        return models.compose(name, parameters, line, x).bounds()


def of_model(name: str, parameters: Parameters, x: Model) -> Model:
    """The function of a model. Success shows that it is analytic over the whole range of x."""
    if name == "gamma":
        return of_model("loggamma", (ZERO,), x).exp()
    reach = x.bounds()
    require_domain(name, reach)
    return models.compose(name, parameters, x, reach)


def of_germ(name: str, parameters: Parameters, x: Germ) -> Germ:
    """The function of a germ, with exact coefficients as far as they are known."""
    from certify.checker.numbers.special import germs

    if name == "gamma":
        return of_germ("loggamma", (ZERO,), x).exp()
    public(name)
    return germs.compose(name, parameters, x)
