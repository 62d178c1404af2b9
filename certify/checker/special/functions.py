"""A special function of an interval or of a Taylor model. Each result contains the true one."""

from __future__ import annotations

from certify.checker.arithmetic.backend import arithmetic
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.special import gamma, models
from certify.checker.special.expansions import ENTIRE, Parameters
from certify.checker.special.series import below_reach
from certify.checker.special.values import value
from certify.claims.context import precision, state
from certify.claims.errors import BadInput, Imprecise
from certify.claims.language.syntax import roughly

_PUBLIC = {
    "hyp1f1": "hyp1f1",
    "hyperu": "hyperu, whitw or besselk",
    "reducedj": "besselj",
    "reducedy": "bessely",
    "loggamma": "gamma",
    "gauss": "hyp2f1",
    "sine": "sin or cos",
}


def public(name: str) -> str:
    """What a user typed to get this function."""
    if name not in _PUBLIC:
        raise BadInput(f"the parameters of {name} must be constants")
    return _PUBLIC[name]


def require_domain(name: str, x: Interval) -> None:
    """Prove that the function is analytic on x."""
    typed = public(name)
    if name == "gauss" and not below_reach(x):
        raise Imprecise("the argument of hyp2f1 may be too close to 1")
    if name in (*ENTIRE, "gauss") or x.positive:
        return
    if x.negative:
        raise BadInput(f"{typed} needs a positive argument, not {roughly(x.upper)}")
    raise Imprecise(f"the argument of {typed} may not be positive")


def of_interval(name: str, parameters: Parameters, x: Interval) -> Interval:
    """Enclose every value of the function on x."""
    if name == "gamma":
        return gamma.gamma(x)
    if name == "loggamma":
        return value(name, parameters, x)
    require_domain(name, x)
    if (own := arithmetic().special(name, parameters, x)) is not None:
        return own
    with precision(max(state.bits, x.magnitude - x.dyadic()[2]) + 2):  # x is not rounded.
        if x.is_point or name == "sine":
            return value(name, parameters, x)
        if models.is_monotone(name, parameters, x):
            return Interval.hull(value(name, parameters, x.bottom), value(name, parameters, x.top))
        order = 3 if 2 * x.accuracy > state.bits else 12
        line = Model.of([x.middle, abs(x - x.middle).top], order)
        return models.compose(name, parameters, line, x).bounds()


def of_model(name: str, parameters: Parameters, x: Model) -> Model:
    """The function of a model. Success shows that it is analytic over the whole range of x."""
    reach = x.bounds()
    require_domain(name, reach)
    return models.compose(name, parameters, x, reach)
