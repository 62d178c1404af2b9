"""The conversions of whole arrays agree with Python's, to the last bit and the last character."""

import random
import re
from decimal import Decimal, localcontext
from itertools import product
from math import nextafter

import numpy as np
import pytest

from certify.io.data import digits


def read_alike(texts, mark="."):
    """Which of the texts were read. Each of those must be Python's float, even in its sign."""
    found = digits.read(np.array([t.replace(".", mark).encode() for t in texts]), mark)
    was_read = ~np.isnan(found)
    wanted = np.array([float(text) for text, flag in zip(texts, was_read, strict=True) if flag])
    assert found[was_read].tobytes() == wanted.tobytes()
    return was_read


@pytest.mark.parametrize("mark", ".,")
def test_decimals_of_every_length_are_rounded_correctly(mark):
    rng, texts = random.Random(0), []
    for _ in range(50_000):
        figures = "".join(rng.choices("0123456789", k=rng.randint(1, 22)))
        at = rng.randint(0, len(figures))
        number = f"{rng.choice(['', '-'])}{figures[:at]}.{figures[at:]}".removesuffix(".")
        texts += [number, f"{number}{rng.choice('eE')}{rng.randint(-30, 10):+03}"]
    assert read_alike(texts, mark).mean() > 0.6


def test_decimals_beside_ties_and_powers_of_two():
    rng, texts = random.Random(1), ["-0", "-0.0", "0", "9007199254740993", "9" * 19, "9" * 20]
    floats = [2.0**n * (1 + step * 2.0**-53) for n in range(-20, 64) for step in range(-6, 7)]
    floats += [rng.uniform(1, 2) * 2.0 ** rng.randint(-30, 60) for _ in range(5000)]
    for x, size in product(floats, (16, 17, 18, 19)):
        with localcontext(prec=size) as context:
            tie = context.divide(context.fma(Decimal(x), 1, Decimal(nextafter(x, 2 * x))), 2)
            texts += [f"{near:f}" for near in (tie.next_minus(), tie, tie.next_plus())]
            texts += [re.sub(r"(e.)(.)$", r"\g<1>0\2", f"{tie:e}")]
    assert read_alike(texts).mean() > 0.5


def test_just_the_usual_spelling_is_read():
    texts = ["".join(cell) for n in range(5) for cell in product("-+.,07e /:", repeat=n)]
    usual = [bool(re.fullmatch(r"-?(\d+|\d*\.\d+)", text)) for text in texts]
    assert read_alike(texts).tolist() == usual
    endings = ["".join(end) for n in range(1, 6) for end in product("-+.0e/:", repeat=n)]
    usual = [bool(re.fullmatch(r"0*(e[-+]00)?", end)) for end in endings]
    assert read_alike([f"1.5{end}" for end in endings]).tolist() == usual


def test_while_the_mark_is_unknown_only_integers_are_read():
    found = digits.read(np.array([b"1.234", b"1,234", b"-1020"]), None)
    assert np.isnan(found[:2]).all() and found[2] == -1020


@pytest.mark.parametrize("width", [1, 7])
def test_lines_are_those_of_python(width):
    rng = np.random.default_rng(width)
    scales = 10.0 ** rng.integers(-7, 15, 14_000)
    ties = (rng.integers(10**11, 10**12, 14_000) + 0.5) / 1e11 * scales
    short = rng.integers(-2000, 2000, 14_000) * scales
    near = np.outer(10.0 ** np.arange(-7, 14), 1 + np.arange(-70, 70) * 1e-13).ravel()
    odd = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, 5e-324, 1.7e308])
    ordinary = rng.normal(size=14_000)
    for numbers in (ordinary, ordinary * scales, ties, np.nextafter(ties, 0), short, near, odd):
        table = numbers.reshape(-1, width)
        wanted = [",".join(f"{x + 0.0:.12g}" for x in row) + "\n" for row in table.tolist()]
        assert digits.lines(table).splitlines(keepends=True) == wanted
