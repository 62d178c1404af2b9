"""Functions that have one formula above a threshold and another below it, and the sine.

An algebra evaluates such a function, a fork, by putting the formula that holds in its place, where
it can cancel against the rest. Only for `abs` does the lower formula fail above the threshold.
"""

from fractions import Fraction

from certify.claims.language.expr import (
    HALF,
    ONE,
    PI,
    ZERO,
    Expr,
    Sum,
    apply,
    exp,
    factors_of,
    is_nonnegative,
    is_odd,
    power,
    product,
    terms_of,
)

#: Apart from that of `abs`, any would do. At these odd numbers no claim is likely to be sharp.
THRESHOLDS = {"abs": ZERO, "atan": ZERO, "hyp2f1": Fraction(51, 101)}
#: "mirrored" is erf too. It stands for the far left, as erf(z) = -erf(-z).
THRESHOLDS |= dict.fromkeys(("erf", "erfc", "mirrored"), Fraction(201, 101))
#: (2·sin πq)², by q.
_SINES = {ZERO: 0, Fraction(1, 6): 1, Fraction(1, 4): 2, Fraction(1, 3): 3, HALF: 4}
#: π/atan(z), by the value of -z².
_ARCTANGENTS: dict[Expr, int] = {-ONE: 4, Fraction(-3): 3, Fraction(-1, 3): 6}


def piece(name: str, args: tuple[Expr, ...], above: bool) -> Expr:
    """The formula of a fork, on that side of its threshold."""
    z = args[-1]
    if name == "abs":
        return z if above else -z
    if name == "atan":
        return z * gauss(HALF, ONE, 3 * HALF, -z * z)
    if name == "hyp2f1":
        a, b, c = args[:3]
        return power(1 - z, -a) * gauss(a, c - b, c, z / (z - 1)) if above else gauss(a, b, c, z)
    if above:
        erf = 1 - exp(-z * z) * apply("hyperu", HALF, HALF, z * z) * power(PI, -HALF)
    else:
        erf = erf_series(z) if name == "mirrored" else -fork("mirrored", -z)
    return 1 - erf if name == "erfc" else erf


def fork(name: str, *args: Expr) -> Expr:
    """The function, or its formula if a rational argument shows which holds."""
    z = args[-1]
    if isinstance(z, Fraction):
        return piece(name, args, z > THRESHOLDS[name])
    return piece(name, args, True) if name == "atan" and not z.free else apply(name, *args)


def gauss(a: Expr, b: Expr, c: Expr, z: Expr) -> Expr:
    """₂F₁, where none of a, b, c, c - a and c - b is 0, -1, -2, …"""
    if (a, b, c) == (HALF, ONE, 3 * HALF) and z in _ARCTANGENTS:
        return PI * power(-z, -HALF) / _ARCTANGENTS[z]
    return ONE if z == 0 else apply("gauss", a, b, c, z)


def erf_series(z: Expr) -> Expr:
    """erf z, for every z."""
    return 2 * z * power(PI, -HALF) * apply("hyp1f1", HALF, 3 * HALF, -z * z)


def absolute(z: Expr) -> Expr:
    """|z|, with each factor whose sign is evident taken outside."""

    def size(base: Expr) -> Expr:
        content = (base.constant or base.terms[0][1]) if isinstance(base, Sum) else ONE
        base = base * (1 / content)
        return abs(content) * (base if is_nonnegative(base) else fork("abs", base))

    scale, factors = factors_of(z)
    return abs(scale) * product((size(base) if is_odd(p) else base, p) for base, p in factors)


def quarter_turns(z: Expr) -> tuple[int, Expr]:
    """(n, y) with z = y + nπ/2, where y has less than a quarter turn in plain sight."""
    n = dict(terms_of(z)).get(PI, ZERO) * 2 // 1
    return n, z - PI * Fraction(n, 2)


def sine(n: Expr, z: Expr) -> Expr:
    """sin(z + nπ/2), for an integer n."""
    turns, y = quarter_turns(z + n * PI / 2)
    sign, q = -1 if turns % 4 > 1 else 1, y / PI
    if isinstance(q, Fraction) and q in _SINES:
        return sign * power(_SINES[HALF - q if turns % 2 else q], HALF) / 2
    return sign * apply("sine", Fraction(turns % 2), y)
