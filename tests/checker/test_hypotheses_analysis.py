"""Each test and comparison in the signs on boxes, the orders and the panels is needed."""

from fractions import Fraction

import mpmath as mp
import pytest
from oracle import encloses, real
from support import assert_rejected

from certify.checker.algebra.germ import Germs
from certify.checker.algebra.monomial import Monomial, largest_first
from certify.checker.analysis import boxes, orders, signs
from certify.checker.analysis.boxes import Side
from certify.checker.analysis.power_kernel import PowerPanel
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.inequality.steep import is_steep
from certify.checker.report import examine
from certify.checker.sparse.posterior import Posterior
from certify.checker.special.functions import require_domain
from certify.checker.special.germs import of_germ
from certify.checker.special.logarithms import log_model
from certify.claims.certificate import Certificate, Step
from certify.claims.context import job
from certify.claims.errors import Imprecise, Unproved
from certify.claims.language import expr
from certify.claims.language.expr import HALF, ONE, ZERO
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import parse
from certify.claims.normal.forms import T
from certify.claims.sparse import read_prior

C, D = expr.symbol("c"), expr.symbol("d")
HIDDEN_ZERO = "(gamma(1/3)*gamma(2/3)-2*pi/sqrt(3))"


@pytest.fixture(autouse=True)
def _in_a_job():
    with job():
        yield


def read(text):
    return meaning(parse(text), {"c": C, "d": D, "x": orders.X}).unchecked


def box(c, d):
    return {x: Side(*map(Fraction, ends.split())) for x, ends in ((C, c), (D, d))}


def test_only_a_finite_end_is_closed():
    assert Side(None, ONE).closed() == (False, True)
    assert Side(ONE, None).closed() == (True, False)


def test_a_product_of_two_lines_is_not_affine():
    assert boxes.is_affine(read("d*(1+c)"), C)
    assert not boxes.is_affine(read("c*(1+c)"), C)


@pytest.mark.parametrize(
    ("text", "c", "d"),
    [
        ("log(c+d)", "1/4 1/2", "1/4 1/2"),
        ("hyp1f1(c, d, 1)", "1 2", "-1/2 -1/4"),
        ("hyp1f1(c, d, 1)", "-2 -1", "1/4 1/2"),
        ("hyp1f1(c, d, -3)", "2 3", "1/2 1"),
        ("hyperu(c, d, 1/4)", "-2 -1", "1 2"),
        ("1 - 4*c + (d-1/2)*sqrt(c+d)", "1 2", "0 1"),
    ],
)
def test_a_false_sign_on_a_box_is_refused(text, c, d):
    assert not boxes.holds(read(text), box(c, d))


@pytest.mark.parametrize(
    ("text", "c", "d"),
    [("c - c^2 + d - d^2", "0 1", "0 1"), ("hyp1f1(c, d, -3)", "1 2", "2 3")],
)
def test_a_true_sign_on_a_box_is_shown(text, c, d):
    assert boxes.holds(read(text), box(c, d))


ORDERS = orders.Orders(lambda f, strict: boxes.holds(f, box("1 2", "0 1/2"), strict))


def test_only_a_falling_exponential_makes_a_pole_integrable():
    assert ORDERS.is_integrable(read("exp(-c/x)/x^2"))
    assert not ORDERS.is_integrable(read("exp(c/x)"))
    assert not ORDERS.is_integrable(read("exp(-d/x)/x^2"))


@pytest.mark.parametrize(
    ("text", "size"),
    [("x^(-c) - 1", (1, (-C, ZERO, ZERO))), ("log(x^c + x^3)", (-1, orders.LOG))],
)
def test_the_order_of_a_formula(text, size):
    assert ORDERS.size(read(text)) == size


@pytest.mark.parametrize(
    "text",
    ["log(x + d)", "log(x^d + x)", "exp(-1/x)", f"{HIDDEN_ZERO} + x", "(1+x)^2 - 1 - 2*x - x^2"],
)
def test_an_order_that_is_not_the_same_throughout_is_refused(text):
    with pytest.raises(Unproved):
        ORDERS.size(read(text))


def power_panel(a, b):
    return PowerPanel(Fraction(9), T, T, a, b, 0, Fraction(3))


def power_integral(a, b, s):
    return mp.quad(lambda t: t**4 * (1 + real(s) * t) ** -9, [real(a), real(b)])


@pytest.mark.parametrize("s", [ZERO, ONE, Fraction(30)])
def test_the_rough_bound_of_a_power_kernel_encloses_its_integral(s):
    a, b = Fraction(1, 4), Fraction(3, 4)
    assert encloses(power_panel(a, b).rough(s, (0,))[0], power_integral(a, b, s))


def test_a_short_panel_has_a_model_of_the_power_kernel():
    panel = power_panel(HALF, b := Fraction(17, 32))
    (value,) = panel.integrals(panel.kernel(ONE), (0,))
    with mp.workdps(30):
        assert encloses(value, power_integral(HALF, b, ONE))
    assert value.accuracy > 30


def test_a_function_is_not_called_analytic_in_its_order():
    with pytest.raises(Unproved, match="order of hyp1f1"):
        signs.critical_values(read("hyp1f1(1, c, 2)"), C)


@pytest.mark.parametrize("pole", [f"({HIDDEN_ZERO} + 1e-99)/x", "sin(1/x)/x"])
def test_a_pole_of_unknown_sign_leaves_a_limit_open(pole):
    with pytest.raises(Unproved, match="could not find a finite limit"):
        signs.limit(read(f"{pole} + 1"), orders.X, ZERO, 1)


def test_a_witness_below_a_half_line_is_refused():
    claim = {"kind": "inequality", "inequality": "x + 1 > 0", "on": "x >= 0"}
    report = examine(Certificate(claim, "refuted", [Step({"rule": "witness", "at": "-2"})], {}))
    assert_rejected(report, "the inequality fails")


@pytest.mark.parametrize(
    ("text", "least", "steep"),
    [
        ("hyp1f1(30, 41, -x)", 20, True),
        ("hyp1f1(30, 41, -x)", 50, False),
        ("hyp1f1(30, 41, -x)", None, False),
        ("hyp1f1(30, 41, -1)", 20, False),
        ("1 + x", 20, False),
        ("hyp1f1(81/2, 30, -x)", 20, False),
    ],
)
def test_only_a_positive_function_with_a_large_parameter_is_steep(text, least, steep):
    assert is_steep(read(text), least) == steep


@pytest.mark.parametrize(("name", "line"), [("hyp1f1", [1, 2]), ("hyperu", [-3, 1])])
def test_riccatis_equation_is_not_used_across_zero(name, line):
    with pytest.raises(Imprecise, match="may be zero"):
        log_model(name, (ONE, 3 * HALF), Model.of(line, 8))


def test_the_gauss_series_is_not_used_near_or_beyond_one():
    with pytest.raises(Imprecise, match="too close to 1"):
        require_domain("gauss", Interval.of(2))
    with pytest.raises(Imprecise, match="not below 1"):
        of_germ("gauss", (HALF, ONE, 3 * HALF), Germs(T, None, 1, Fraction(1, 256), 4)(T))


def test_the_evidence_of_a_sparse_posterior_is_positive():
    prior = read_prior({"a": "1/2", "b": "1/2", "tau": "1/10", "variance": "known(sigma=1)"})
    assert Posterior(prior, 8).at(ONE).evidence.bounds().positive


def test_tricomis_function_is_not_taken_to_be_positive_at_0():
    """U(a, b, 0) is Γ(1 - b)/Γ(a - b + 1), which vanishes at a = b - 1."""
    a = expr.symbol("a")
    for z, positive in ((1, True), (0, False)):
        f = expr.apply("hyperu", a, expr.HALF, Fraction(z))
        assert signs.is_positive_kummer(f, lambda x: True, lambda x: True) is positive


@pytest.mark.parametrize(
    "powers", [(1, Fraction(3, 2), 2), (expr.power(2 * ONE, HALF), 2, expr.PI)]
)
def test_monomials_are_sorted_by_their_size_near_zero(powers):
    logs = (HALF, 1), (HALF, 0), (-HALF, 1)
    wanted = [Monomial(p, q, r) for p in powers for q, r in logs]
    assert largest_first(wanted[::-1]) == wanted
    assert largest_first([wanted[-1], wanted[0]]) == [wanted[0], wanted[-1]]
