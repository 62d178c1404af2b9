"""Enclosures as decimal text, rounded outward."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import cache

from certify.checker.arithmetic.interval import Interval, Real
from certify.claims.context import precision

#: Beyond 2 to this power, a number is scaled by a power of ten before it is written out.
_EXACT_EXPONENT = 16_000


@cache
def _outward(digits: int) -> tuple[Context, Context]:
    ways = ROUND_FLOOR, ROUND_CEILING
    down, up = (Context(digits, way, MIN_EMIN, MAX_EMAX, capitals=1) for way in ways)
    return down, up


def _text(top: int, bottom: Decimal | int, rounding: Context, tens: int = 0) -> str:
    """top/bottom·10^tens, rounded."""
    if not top:
        return "0"
    value = rounding.normalize(rounding.divide(top, bottom))
    if not tens and "E" not in (text := rounding.to_sci_string(value)):
        return text  # The usual case, in half the time.
    exponent = value.adjusted()
    if not tens and -8 < exponent < max(rounding.prec, 16):
        return f"{value:f}"
    return f"{rounding.scaleb(value, -exponent):f}e{exponent + tens}"


def quotients(low: int, high: int, bottom: int, digits: int) -> tuple[str, str]:
    """Text for the interval from low/bottom to high/bottom.

    >>> quotients(-1, 2, 3 * 10**9, 3)
    ('-3.34e-10', '6.67e-10')
    """
    (down, up), divisor = _outward(digits), Decimal(bottom)
    return _text(low, divisor, down), _text(high, divisor, up)


def _dyadic_text(n: int, e: int, rounding: Context) -> str:
    """n·2^e, rounded."""
    size = n.bit_length() + e
    if not n:
        return "0"
    if abs(size) <= _EXACT_EXPONENT:
        return _text(n << max(e, 0), 1 << max(-e, 0), rounding)
    tens = size * 30102999566398119521373889 // 10**26
    with precision(4 * rounding.prec + 2 * tens.bit_length() + 64):
        scaled = Interval.of(n).scaled(e) * Interval.of(10) ** -tens
        end = scaled.lower if rounding.rounding == ROUND_FLOOR else scaled.upper
    return _text(end.numerator, end.denominator, rounding, tens)


def enclosure(value: Real, digits: int) -> list[str]:
    """["lower", "upper"], each with at most `digits` significant digits.

    >>> enclosure(Interval.of(1) / 3, 5), enclosure(-12000, 3)
    (['0.33333', '0.33334'], ['-12000', '-12000'])
    """
    with precision(4 * digits + 64):
        lo, hi, e = (value if isinstance(value, Interval) else Interval.of(value)).dyadic()
    down, up = _outward(digits)
    return [_dyadic_text(lo, e, down), _dyadic_text(hi, e, up)]
