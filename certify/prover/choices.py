"""Small tools for making the choices that steps record."""

from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from typing import TypeVar

from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, precision
from certify.claims.errors import Unproved
from certify.claims.language.syntax import number_text

_M = TypeVar("_M")
#: A verdict and the steps for it. A search that finds neither raises `Unproved`, saying why.
Proof = tuple[str, list[Step]]


def short(x: Fraction, bits: int) -> Fraction:
    """Round down to a decimal that keeps at least `bits` significant bits.

    >>> short(Fraction(22, 7), 8)
    Fraction(157, 50)
    """
    from certify.claims.language.expr import log2  # A proof in integers needs no expressions.

    unit = Fraction(10) ** ((log2(x) - bits) * 30103 // 100000)
    return x // unit * unit


def approximately(x: Fraction) -> str:
    return f"{Context(prec=5).divide(x.numerator, x.denominator):g}"


def holds(rule: Callable[[_M, Step], object], subject: _M, step: Step) -> bool:
    """Whether the checker's rule accepts the step."""
    try:
        with precision(step.bits):
            rule(subject, step)
    except Unproved:
        return False
    return True


def step_of(rule: str, **choices: object) -> Step:
    """Build a step. None is infinity, and default bits and a key's final `_` are dropped.

    >>> step_of("cell", from_=Fraction(7, 2), to=None).data
    {'rule': 'cell', 'from': '7/2', 'to': 'inf'}
    """

    def plain(x: object) -> object:
        if isinstance(x, list | tuple):
            return [plain(item) for item in x]
        if isinstance(x, dict):
            return {key: plain(item) for key, item in x.items()}
        if isinstance(x, Fraction | int):
            text = number_text(x)
            return str(x) if len(text) > 900 or len(text.partition("e")[2]) > 3 else text
        return x.data if isinstance(x, Step) else "inf" if x is None else x

    kept = {k.rstrip("_"): v for k, v in choices.items() if (k, v) != ("bits", DEFAULT_BITS)}
    return Step(plain({"rule": rule, **kept}))
