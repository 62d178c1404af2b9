"""Small tools for making the choices that steps record."""

from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from typing import TypeVar

from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import Unproved
from certify.claims.expr import log2

_M = TypeVar("_M")


def short(x: Fraction, bits: int) -> Fraction:
    """Round down to a decimal that keeps at least `bits` significant bits.

    >>> short(Fraction(22, 7), 8)
    Fraction(157, 50)
    """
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
