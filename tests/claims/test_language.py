"""What the simplifier must refuse, and what it must see."""

from fractions import Fraction

import pytest

from certify.claims.errors import BadInput
from certify.claims.language import expr
from certify.claims.language.calculus import expand
from certify.claims.language.meaning import meaning, rational
from certify.claims.language.syntax import parse

X = expr.symbol("x")


def test_a_series_that_meets_its_pole_before_it_ends_is_refused():
    assert rational("hyp1f1(-1, -3, 3)") == 2
    with pytest.raises(BadInput, match="has a pole"):
        meaning(parse("hyp1f1(-3, -1, x)"), {"x": X})


@pytest.mark.parametrize("exponent", [Fraction(-1), X])
def test_a_power_of_zero_needs_a_positive_exponent(exponent):
    with pytest.raises(BadInput, match="division by zero"):
        expr.power(0, exponent)


def test_the_root_of_a_large_square_is_rational():
    assert rational("sqrt(101^2)") == 101


def test_a_square_is_multiplied_out():
    assert expand(expr.power(X + 1, 2)) == X * X + 2 * X + 1


@pytest.mark.parametrize("join", [expr.add, expr.multiply])
def test_the_order_of_terms_and_of_factors_makes_no_other_expression(join):
    y, z = map(expr.symbol, "yz")
    assert join(X, y) is join(y, X)
    assert join(X, y, z) is join(z, y, X)
