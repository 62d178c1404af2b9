"""The peak of a scale mixture's risk, in floats. This only guides searches."""

from contextlib import suppress
from fractions import Fraction
from math import frexp, sqrt
from typing import NamedTuple

from certify.checker.normal.marginals.base import ScaleMixture
from certify.claims.errors import Unproved
from certify.prover.normal.curves import Curves, FineCurves
from certify.prover.normal.risk.surveys import peak_of

#: Nearer to 0 than this, the height that ordinary curves give is worth sharpening.
_SLIGHT = 2.0**-14
#: Floats do not tell a height from 0 if it is so many bits below the rest of the curve.
FLOAT_BITS = 38
#: Beyond this s the curve costs more than it saves.
_FARTHEST = 2000


class Peak(NamedTuple):
    """A ‖θ‖, the excess risk there, and how many bits that is below the excess at 0."""

    place: float
    height: float
    bits: int


def hump_of(curves: Curves, high: Fraction) -> Peak | None:
    """The peak that comes of a failure of the condition below s = `high`, if floats show one."""
    marginal = curves.marginal
    if not (isinstance(marginal, ScaleMixture) and marginal.problem.is_plain and high < _FARTHEST):
        return None
    with suppress(Unproved, ArithmeticError, ValueError):
        place, height = peak_of(curves.excess_risk, curves.k, (end := sqrt(2 * high) + 1) + 1)
        if place < end:
            place, height = sharpened(marginal, place, height)
            bits = frexp(curves.excess_risk(0))[1] - frexp(height)[1]
            return Peak(place, height, max(0, min(bits, FLOAT_BITS)))
    return None


def sharpened(marginal: ScaleMixture, place: float, height: float) -> tuple[float, float]:
    """The ‖θ‖ and the excess risk at a peak near this one, by the vertices of parabolas."""
    if abs(height) > _SLIGHT or not marginal.problem.is_plain:
        return place, height
    curve = FineCurves(marginal).excess_risk
    for step in (1e-2, 1e-3):
        left, middle, right = (curve(abs(place + i * step)) for i in (-1, 0, 1))
        if abs(right - left) < 16 * (bend := 2 * middle - left - right):
            place = abs(place + step * (right - left) / (2 * bend))
    return place, curve(place)
