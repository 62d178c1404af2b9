"""The functions of the language: how each is built, differentiated, and where it is defined."""

from certify.claims.errors import BadInput
from certify.claims.expr import HALF, Call, Expr, apply, exp, gamma, log, power

#: The number of arguments of each function, in mpmath's order.
ARITY = {
    "exp": 1, "log": 1, "sqrt": 1, "gamma": 1,
    "hyp1f1": 3, "hyperu": 3, "whitm": 3, "whitw": 3,
    "besseli": 2, "besselk": 2, "besselj": 2, "bessely": 2,
}  # fmt: skip


def call(name: str, *args: Expr) -> Expr:
    """Apply a function. Whittaker's functions become Kummer's and Tricomi's."""
    z = args[-1]
    if name == "sqrt":
        return power(z, HALF)
    if name in ("exp", "log", "gamma"):
        return {"exp": exp, "log": log, "gamma": gamma}[name](z)
    if name in ("whitm", "whitw"):
        kappa, mu = args[:2]
        inner = call("hyp1f1" if name == "whitm" else "hyperu", mu - kappa + HALF, 1 + 2 * mu, z)
        return exp(-z / 2) * power(z, mu + HALF) * inner
    return apply(name, *args)


def needs_positive_argument(name: str, *args: Expr) -> bool:
    """Whether the last argument must be positive, apart from isolated zeros."""
    return name not in ("exp", "gamma", "hyp1f1")


def slope(f: Call) -> Expr:
    """The derivative of a function with respect to its last argument."""
    *parameters, z = f.args
    if f.name == "log":
        return power(z, -1)
    if f.name in ("hyp1f1", "hyperu"):
        a, b = parameters
        return call(f.name, a + 1, b + 1, z) * (a * power(b, -1) if f.name == "hyp1f1" else -a)
    if f.name.startswith("bessel"):
        higher = call(f.name, parameters[0] + 1, z)
        return parameters[0] * power(z, -1) * f + (higher if f.name == "besseli" else -higher)
    raise BadInput(f"{f.name} of a variable is not supported")
