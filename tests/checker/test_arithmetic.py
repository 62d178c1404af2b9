"""In both arithmetics, intervals, models, germs and integrals contain mpmath's values."""

import random
from fractions import Fraction

import mpmath as mp
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from oracle import encloses, formula, real

from certify.checker.algebra.germ import Germs
from certify.checker.algebra.walker import Models, enclose
from certify.checker.analysis import signs
from certify.checker.analysis.ends import diverges
from certify.checker.analysis.quadrature import Measure
from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.arithmetic.polynomial import convolve, nonnegative_on, unit_bounds
from certify.claims.context import precision
from certify.claims.errors import Imprecise, Unproved
from certify.claims.language.calculus import derivative, together
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import parse
from certify.claims.normal.forms import T
from certify.io.decimals import enclosure

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
fractions = st.builds(
    lambda top, bottom, scale: Fraction(top, bottom) * Fraction(2) ** scale,
    st.integers(-(10**25), 10**25),
    st.integers(1, 10**25),
    st.integers(-200, 200),
)
bit_counts = st.sampled_from([8, 32, 64, 200])


@pytest.fixture(autouse=True)
def _many_digits(arithmetic):
    with mp.workprec(900):
        yield


def expression(text):
    return meaning(parse(text), {"t": T}).unchecked


@seeded
@given(fractions, fractions, fractions, bit_counts)
def test_field_operations_contain_the_exact_result(a, b, c, bits):
    with precision(bits):
        x, y = Interval.hull(a, c), Interval.of(b)
        for end in (a, c):
            assert x.contains(end)
            assert (x + y).contains(end + b)
            assert (y - x).contains(b - end)
            assert (x * y).contains(end * b)
            assert (x**2).contains(end**2)
            assert (x**3).contains(end**3)
            assert abs(x).contains(abs(end))
            if b:
                assert (x / y).contains(end / b)
        root = abs(y).sqrt()
        assert root.lower**2 <= abs(b) <= root.upper**2


@seeded
@given(fractions, bit_counts)
def test_exp_and_log_contain_mpmath(a, bits):
    x = a if abs(a) < 10**9 else 1 / a
    with precision(bits):
        pairs = [(elementary.exp(x), mp.exp(real(x)))]
        if x:
            pairs.append((elementary.log(abs(x)), mp.log(abs(real(x)))))
        for interval, value in pairs:
            assert encloses(interval, value)


@pytest.mark.parametrize("bits", [16, 64, 500])
def test_constants_are_enclosed_tightly(bits):
    with precision(bits):
        for interval, value in [
            (elementary.pi(), mp.pi),
            (elementary.exp(Fraction(1, 2**22)), mp.exp(mp.mpf(2) ** -22)),
            (elementary.log(Fraction(3, 2)), mp.log(1.5)),
            (elementary.power(3, Fraction(-7, 3)), mp.mpf(3) ** (mp.mpf(-7) / 3)),
        ]:
            assert encloses(interval, value)
            assert interval.accuracy > bits - 8


def test_doubtful_operations_raise():
    around_zero = Interval.hull(-1, 1)
    for operation in (around_zero.inverse, around_zero.sqrt, lambda: elementary.log(around_zero)):
        with pytest.raises(Imprecise):
            operation()
    for misuse in (lambda: bool(around_zero), lambda: Interval.of(0.1), lambda: around_zero < 0):
        with pytest.raises(TypeError):
            misuse()
    touching = Interval.hull(0, 1)
    assert (touching.positive, touching.nonnegative, touching.sign) == (False, True, 0)
    assert ((-touching).negative, (-touching).nonpositive) == (False, True)


@seeded
@given(fractions, st.integers(1, 30))
def test_decimal_text_rounds_outward(a, digits):
    lower, upper = map(Fraction, enclosure(a, digits))
    assert lower <= a <= upper
    assert upper - lower <= 3 * abs(a) / 10 ** (digits - 1)


@seeded
@given(*[st.lists(st.integers(-(10**30), 10**30), min_size=1, max_size=9)] * 2)
def test_polynomials(a, b):
    def at(p, z):
        return sum(c * z**i for i, c in enumerate(p))

    low, high = unit_bounds(a)
    for z in (Fraction(0), Fraction(1, 3), Fraction(4, 5), Fraction(1)):
        assert at(convolve(a, b), z) == at(a, z) * at(b, z)
        assert low <= at(a, z) <= high


def test_a_polynomial_that_dips_is_not_nonnegative():
    tiny = Fraction(1, 10**20)
    square = [Fraction(1, 9), Fraction(-2, 3), Fraction(1)]
    assert nonnegative_on([square[0] + tiny, *square[1:]], Fraction(0), Fraction(1))
    assert not nonnegative_on([square[0] - tiny, *square[1:]], Fraction(0), Fraction(1))


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["t", "t", "(1+t)", "(2-t)", "3", "(1/7)", "pi"])
    a, b = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    shapes = ["({}+{})", "({}*{})", "({}/{})", "({}-{})", "exp(-{})", "exp({}/4)", "log(1+{})"]
    shapes += ["sqrt({})", "({})^(-2/3)", "({})^3", "({})^(-2)", "log({})", "({})^({})"]
    return rng.choice(shapes).format(a, b)


def sample_formulas(seed, count):
    """Random formulas that are real on (0, 1), each with its exact expression and its function."""
    rng = random.Random(seed)
    while count:
        text = random_formula(rng, 3)
        function = formula(text)
        try:
            values = [function(t=mp.mpf(t)) for t in (1e-9, 0.01, 0.1, 0.3, 0.6, 0.9)]
            if all(isinstance(y, mp.mpf) and abs(y) < 1e100 for y in values):
                count -= 1
                yield rng, expression(text), lambda t, f=function: f(t=real(t))
        except (ZeroDivisionError, OverflowError, MemoryError):
            continue


def test_models_contain_the_function():
    checked = 0
    for rng, f, value in sample_formulas(1, 250):
        a = Fraction(rng.randint(1, 60), 100)
        b = a + Fraction(rng.randint(1, 30), 100)
        with precision(rng.choice([24, 64])):
            try:
                model = Models(T, a, b, rng.choice([2, 3, 8, 20]))(f)
            except Imprecise:
                continue
            halves = {side: model.half(side) for side in (-1, 1)}
        for z in map(Fraction, ("-1", "-1/3", "0", "1/2", "1")):
            y = value((a + b + (b - a) * z) / 2)
            side = 1 if z > 0 else -1
            for interval in (
                model.at(z),
                model.bounds(),
                halves[side].at(2 * z - side),
            ):
                assert encloses(interval, y, 1e-200) or abs(y) < 1e-200
        checked += 1
    assert checked > 180


def test_a_long_model_that_is_halved_often_grows_short_and_contains_the_function():
    with precision(256):
        model = Model.line(Fraction(0), Fraction(2), 100).exp()
        for _ in range(20):
            model = model.half(-1)
        assert model.sizes()[0] < 40
        assert encloses(model.at(1), mp.exp(mp.mpf(2) ** -19), 1e-200)
        assert model.at(1).accuracy > 230


def test_a_model_is_positive_only_if_it_is():
    z = Model.line(Fraction(-1), Fraction(1), 8) - Fraction(1, 3)
    assert (z * z + Fraction(1, 10**9)).positive()
    assert not (z * z - Fraction(1, 10**9)).positive()
    assert not (z * z).positive()
    assert (z * z).integral().contains(Fraction(8, 9))


def test_germs_contain_the_function():
    checked = 0
    for rng, f, value in sample_formulas(2, 200):
        width = Fraction(1, 2 ** rng.choice([4, 8]))
        try:
            germ = Germs(T, Fraction(0), 1, width, rng.choice([2, 4, 6]))(f)
        except Imprecise:
            continue
        for x in (width, width / 3, width / 1000):
            big_l = -elementary.log(x)
            total = sum((enclose(c) * m.at(big_l) for m, c in germ.terms), Interval.of(0))
            assert encloses(total, value(x), 1e-200) or abs(value(x)) < 1e-200
        checked += 1
    assert checked > 150


def test_simplification_and_derivatives_keep_the_value():
    for _, f, value in sample_formulas(3, 80):
        t, h = Fraction(2, 5), Fraction(1, 10**60)
        with precision(128):
            assert encloses(signs.value_at(together(f), T, t), value(t), 1e-200) or not together(f)
            slope = (value(t + h) - value(t - h)) / (2 * real(h))
            found = signs.value_at(derivative(f, T), T, t)
            assert encloses(found + Interval.hull(-1, 1).scaled(-300), slope, 1e-100)


@pytest.mark.parametrize(
    "text",
    [
        "t^(-1/2)*(1-t)^(-9/10)",
        "log(t)^2*log(1-t)/(t-2)",
        "exp(-1/(1-t))/(1-log(t))^2",
        "log(2*t)/(2*t-1)",
        "((3*t-1)^2)^(-1/4)",
        "1/((1-t)*(1-log(1-t))^3)",
    ],
)
@pytest.mark.parametrize("s", [0, 7, 3000])
def test_integrals_contain_mpmath(text, s):
    measure = Measure(expression(text), T, Fraction(0), Fraction(1), Fraction(5, 2))
    found, f = measure.laplace(Fraction(s), 3, 16), formula(text)
    assert all(x.accuracy > 8 for x in found)
    if "log(1-t))^3" in text:  # The mass at 1 is out of mpmath's reach in t, so use y = -log(1-t).
        with mp.workdps(20):
            points = [0, 1e-4, 1e-3, 0.01, 0.1, 1, 10, mp.inf]
            value = mp.quad(
                lambda y: (-mp.expm1(-y)) ** 2.5 * mp.exp(s * mp.expm1(-y)) / (1 + y) ** 3, points
            )
        assert encloses(found[0], value, 1e-9)
        return
    for j in (0, 2):

        def integrand(t, j=j):
            return f(t=t) * t ** (2.5 + j) * mp.exp(-s * t) * (1 + s) ** (3 + j)

        def near_one(y):  # t = 1 - y^10 takes the singularity away.
            with mp.workprec(3000):
                return integrand(1 - y**10) * 10 * y**9

        with mp.workdps(25):
            value = mp.quad(integrand, [0, 1e-3, 1e-2, 0.1, mp.mpf(1) / 3, 0.5, 0.75])
            value += mp.quad(near_one, [0, mp.mpf(0.25) ** 0.1])
        assert encloses(found[j], value / (1 + s) ** (3 + j), 1e-9)


@pytest.mark.parametrize(
    ("text", "infinite"),
    [
        ("1/t", True),
        ("t^(-999/1000)", False),
        ("1/(t*log(1/t))", True),
        ("1/(t*log(1/t)^(11/10))", False),
        ("1/(t*log(1/t)*log(log(9/t)))", True),
        ("(exp(t)-1-t)/t^3", True),
        ("exp(-1/t)/t^9", False),
        ("exp(1/sqrt(t))", True),
    ],
)
def test_integrability_at_an_end(text, infinite):
    assert diverges(expression(text), T, Fraction(0), 1) == infinite


@pytest.mark.parametrize(
    "text", ["t-1e-40", "(t-1/3)^2-1e-12", "1-2*exp(-1e12*(t-1/7)^2)", "log(t)+t", "1-1e-9/(1-t)"]
)
def test_a_small_negative_stretch_is_not_overlooked(text):
    with pytest.raises(Unproved):
        signs.require_nonnegative(expression(text), T, Fraction(0), Fraction(1))
