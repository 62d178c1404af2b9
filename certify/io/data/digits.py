"""Decimal text to floats and back, for whole arrays, with the results of `float` and "%.12g".

Python takes about 0.3 µs for each long number. Here NumPy works on one place of all the numbers at
a time, and whatever is unusual or close to a tie is left to Python.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from certify.io.data.table import Floats

_Array = NDArray[Any]
#: So many digits fit in 64 bits.
_MOST_DIGITS = 19
#: Five times the last of these fits in 63 bits.
_FIVES = np.array([5**n for n in range(27)], dtype=np.int64)
_TENS = np.array([10**n for n in range(16)], dtype=float)
_ZERO = np.uint8(ord("0"))
_SHOWN = 12
#: It stands for a number that Python is to write.
_LEFT = "?"


def _count(flags: _Array) -> _Array:
    total: _Array = flags.sum(axis=0, dtype=np.uint8)
    return total


def _nearest(wholes: _Array, places: _Array) -> Floats:
    """The floats nearest to whole/10^places, or nan.

    The quotient of the floats whole and 5^places is some guess/2^shift with 53 bits, and is off by
    under four units. So whole·2^shift - guess·5^places is small, and is exact although its terms
    overflow. As 5^places is odd, there are no ties.
    """
    fives = _FIVES[places]
    fractions, exponents = np.frexp(wholes / fives)
    guesses, shifts = (fractions * 2.0**53).astype(np.int64), 53 - exponents
    excess = (wholes << shifts.astype(np.uint64)).view(np.int64) - guesses * fives
    nearest = (guesses + (excess + fives // 2) // fives).astype(float)
    found: Floats = np.ldexp(nearest, -shifts - places)
    # Next to a power of two the unit changes, which matters unless the guess is exact.
    on_edge = (np.abs(fractions - 0.75) > 0.2499999) & (excess != 0)
    found[on_edge | (shifts < 0) | (shifts > 63)] = np.nan
    return found


def _take_exponents(characters: _Array) -> _Array:
    """Erase each ending such as e-05, and give its value."""
    exponents, lengths = np.zeros(characters.shape[1], np.int16), _count(characters != 0)
    is_e = (characters == ord("e")) | (characters == ord("E"))
    for i in np.flatnonzero(is_e[:-3].any(axis=1)).tolist():
        sign, (tens, units) = characters[i + 1], characters[i + 2 : i + 4] - _ZERO
        is_plus, is_minus = sign == ord("+"), sign == ord("-")
        found = is_e[i] & (is_plus | is_minus) & (tens < 10) & (units < 10) & (lengths == i + 4)
        exponents += found * (is_plus.astype(np.int16) - is_minus) * (10 * tens + units)
        characters[i : i + 4] *= ~found
    return exponents


def read(cells: _Array, mark: str | None) -> Floats:
    """Byte strings such as -12.5 or 1.25e+01, with this decimal mark, as floats.

    Any other cell gives nan, as do some of these. No cell may hold a NUL, or 256 bytes.

    >>> read(np.array([b"-12,5", b"7E-01", b"1.5", b"1e3", b""]), ",").tolist()
    [-12.5, 0.7, nan, nan, nan]
    """
    # Row i has the i-th character of each cell, or 0 past its end.
    characters = cells.view(np.uint8).reshape(len(cells), -1).T.copy()
    characters = characters[: max(1, int(characters.any(axis=1).sum()))]
    exponents, values = _take_exponents(characters), characters - _ZERO
    is_digit, is_negative = values < 10, characters[0] == ord("-")
    wholes, decimals = np.zeros(len(cells), np.uint64), np.zeros(len(cells), np.uint8)
    has_mark = np.zeros(len(cells), bool)
    for character, value, digit_here in zip(characters, values, is_digit, strict=True):
        wholes *= digit_here * np.uint8(9) + np.uint8(1)
        wholes += digit_here * value
        decimals += digit_here & has_mark
        if mark:
            has_mark |= character == ord(mark)
    digits, places = _count(is_digit), decimals - exponents
    is_usual = digits + has_mark + is_negative == _count(characters != 0)
    is_usual &= (digits >= 1) & (digits <= _MOST_DIGITS) & (has_mark == (decimals > 0))
    is_usual &= (places >= 0) & (places < len(_FIVES))
    found = _nearest(wholes, places * is_usual)
    found[~is_usual] = np.nan
    found *= 1 - 2.0 * is_negative
    return found


def _rounded(numbers: Floats) -> tuple[_Array, _Array]:
    """12 digits of each size, and how many of them follow the point. Both are 0 if in doubt.

    The product with an exact power of ten is rounded once, which cannot carry it past a tie.
    """
    sizes = np.fmin(np.abs(numbers), _TENS[_SHOWN])
    places = _SHOWN - 1 - np.floor(np.log10(np.clip(sizes, 2e-4, 2e11))).astype(np.int8)
    scaled = sizes * _TENS[places]
    wholes = np.rint(scaled)
    is_sure = (scaled > _TENS[_SHOWN - 1]) & (wholes < _TENS[_SHOWN])
    is_sure &= np.abs(wholes - scaled) < 0.5
    return (wholes * is_sure).astype(np.uint64), places * is_sure


def _character(character: str, where: _Array) -> _Array:
    found: _Array = where * np.uint8(ord(character))
    return found


def lines(table: Floats) -> str:
    """The rows as lines of CSV, to 12 significant digits. A zero has no sign.

    >>> lines(np.array([[-0.0, 2 / 3, 1200], [-1e-9, -0.025, 1]]))
    '0,0.666666666667,1200\\n-1e-09,-0.025,1\\n'
    """
    numbers = table.ravel()
    wholes, places = _rounded(numbers)
    is_left = (wholes == 0) & (numbers != 0)
    ends = np.full(table.shape, ord(","), np.uint8)
    ends[:, -1] = ord("\n")
    # One character of each number, or 0 for none, from the last character to the first.
    slots = [ends.ravel(), _character(_LEFT, is_left)]
    has_begun = np.zeros(len(numbers), bool)
    for place in range(max(_SHOWN, int(places.max()) + 1)):
        is_units = (places == place) & ~is_left
        if (has_point := is_units & has_begun).any():
            slots.append(_character(".", has_point))
        rest = wholes // np.uint64(10)
        digit = (wholes - rest * np.uint64(10)).astype(np.uint8)
        has_begun |= is_units | (digit != 0)
        is_shown = has_begun & ((wholes != 0) | (places >= place))
        slots.append(is_shown * (digit + _ZERO))
        wholes = rest
    slots.append(_character("-", (numbers < 0) & ~is_left))
    text = np.array(slots[::-1]).T.tobytes().translate(None, b"\0").decode()
    if not is_left.any():
        return text
    return text.replace(_LEFT, f"%.{_SHOWN}g") % tuple(numbers[is_left].tolist())
