"""The claim language keeps its meaning, and the notation serves every way in."""

import operator
import random
from fractions import Fraction
from itertools import pairwise, product

import numpy
import pytest
from support import cases, run

from certify import BadInput, construct, evaluate, inequality
from certify.claims.language.meaning import rational
from certify.claims.language.syntax import Parser, parse
from certify.claims.normal.priors import parse_prior
from certify.notation.inequalities import translate
from certify.notation.reading import (
    each_dimension,
    typed_dimensions,
    typed_formula,
    typed_inequality,
    typed_prior,
)

COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["v", "k", "gamma", "a_0", "pi", "π", "e", "E", "2", ".5", "1E-3", "3."])
    shape = rng.choice(
        ["{}+{}", "{} − {}", "{}*{}", "{}·{}", "{}/{}", "{}^{}", "{}**-{}", "-{}", "+{}", "({})",
         "Exp({})", "log ({})", "gamma({})", "besselk({}, {})"]
    )  # fmt: skip
    return shape.format(*(random_formula(rng, rng.randrange(depth)) for _ in range(2)))


def test_formulas_of_the_claim_language_keep_their_trees():
    rng = random.Random(13)
    for text in (random_formula(rng, 6) for _ in range(1000)):
        if "^+" not in text:  # That may be a positive part.
            assert typed_formula(text, ["v", "gamma", "a_0"]) == parse(text), text


def test_priors_of_the_claim_language_keep_their_text():
    texts = {row["prior"] for row in cases("stein")} | {
        "MIXTURE((1+V)^(-A)) WHERE 2 >= A AND A > 1",
        "mixture(lower=1, v^-2, upper=inf)",
        "gamma(3)*(Half_Cauchy+normal(v=0)/2)",
        "beta*normal(v=v) + beta(a=beta, b=1) where beta > 0, -inf < v < inf",
        "density(r^(2-p)) where p >= 3",
        "mixture((g+v)^(-d)) where g > 0, d > g",
        "tilted-beta(alpha=alpha, b=1, gamma=gamma) where 0 < alpha and gamma < 1",
        "mixture(exp(-v), lower=min, upper=max) where min > 0, max > min+1",
        "beta(a=flat, b=robust) where flat > 0, 0.50 < robust < flat",
    }
    for text in texts:
        assert str(typed_prior(f" {text}")) == str(parse_prior(text))


def holds(condition, values):
    def clause(text):
        sides, relations = Parser(text).chain()
        pairs = pairwise(rational(side, values) for side in sides)
        return all(COMPARE[r](*pair) for r, pair in zip(relations, pairs, strict=True))

    return all(map(clause, condition.split(",")))


@pytest.mark.parametrize(
    "condition",
    [
        "a > 0, 2*a+4 <= k, b > 0",
        "a > 0, b > 0, a+b <= 1",
        "a > 0, b > 0, a < b",
        "0 < b < a <= 1",
        "1 >= 1-a/2 > 0, -b*k < a",
        "k-2*(a-1) >= 3*a, 2*b-a < b+1",
        "-1 <= (a+1)/(-2) < 1, 2-b > 3*(b-a)/k",
    ],
)
def test_solved_conditions_state_the_same_set(condition):
    solved = ",".join(map(str, typed_prior(f"beta(a, b) where {condition}").ranges))
    grid = [Fraction(n, 2) for n in range(-6, 7)]
    for a, b, k in product(grid, grid, (3, 6)):
        values = {"a": a, "b": b, "k": Fraction(k)}
        assert holds(solved, values) == holds(condition, values), (solved, values)


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        (">=5", "5.."), ("k ≥ 5", "5.."), (r"$p \geq 3$", "3.."), ("> 4", "5.."), ("k=7", "7"),
        ("3 <= k < 12", "3..11"), ("5<d", "6.."), ("7–12", "7..12"), ("7..∞", "7.."),
        ("3,4,5", "3..5"), (range(3, 8), "3..7"), (numpy.int64(7), "7"),
        (numpy.arange(5, 9), "5..8"),
    ],
)  # fmt: skip
def test_dimensions(typed, means):
    assert str(typed_dimensions(typed)) == means


@pytest.mark.parametrize(
    "typed",
    ["7,10", ">=2", "<=9", "7 8", "5-", "", "7,", 7.5, True, None, range(5, 5), range(3, 9, 2), []],
)
def test_bad_dimensions(typed):
    with pytest.raises(BadInput):
        typed_dimensions(typed)


def test_each_dimension():
    assert each_dimension("7, 10,20,7") == each_dimension([7, 10, 20]) == [7, 10, 20]
    assert each_dimension(range(5, 12, 3)) == [5, 8, 11]
    for typed in (">=5", "10,005", range(3, 10**9, 2), "3..900,3..900"):
        with pytest.raises(BadInput):
            each_dimension(typed)


@pytest.mark.parametrize(
    ("text", "on", "k", "means"),
    [
        (r"\ln(1+x) \le x", r"x \in [0, \infty)", None, "log(1+x) <= x for x >= 0"),
        ("2λ ≤ 1+λ²", "λ=-∞..2π", None, "2*lambda <= 1+lambda^2 for lambda <= 2*pi"),
        ("x < p", "0 < x ≤ p/2", "2·3", "x < k for 0 < x <= k/2, k = 6"),
        ("p(1-p) <= ¼", "p in [0, 1]", None, "p*(1-p) <= 1/4 for 0 <= p <= 1"),
        ("K >= 0", "K=0..", None, "k >= 0 for k >= 0"),
    ],
)
def test_inequalities(text, on, k, means):
    assert typed_inequality(text, on, k).subject == means


def test_a_plain_inequality_is_read_as_the_translator_reads_it():
    def outcome(read, *given):
        try:
            return read(*given, None)
        except BadInput as error:
            return str(error)

    rng, read = random.Random(0), 0
    operands = ["x", "x", "2", "10", "1.5", ".5", "(x)", "(1-x)", "exp(x)", "log(x)", "tanh(2)"]
    odd = ["t", "x(2)", "exp()", "2x", "1e3", "(", ")", " ", "1 000", "sqrt (x)", "x.5", "007"]
    odd += ["exp(x=1)"]
    signs = [*"+-*/^", "^-", "^+", "**", "**+", "--", " - ", "*+", "<", ""]
    intervals = ["x=0..1", "x=-1/2..inf", "x > 0", "x<=1.5", "x=-inf..0.5", "x=inf..0", "t=0..1"]
    for _ in range(3000):
        parts = [rng.choice(rng.choice([operands] * 9 + [odd])) for _ in range(rng.randint(1, 4))]
        text = "".join(part + rng.choice(signs) for part in parts) + rng.choice(["x", "1", ""])
        text, on = f"{text} {rng.choice(['>=', '<', '=<'])} 1", rng.choice(intervals)
        found = outcome(typed_inequality, text, on)
        assert found == outcome(translate, text, on)
        read += not isinstance(found, str)
    assert read > 300


@pytest.mark.parametrize("text", ["-" * 120 + "x < 1", "x^" * 120 + "x > 0"])
def test_plain_text_that_is_too_deep_once_written_out_is_refused_at_once(text):
    with pytest.raises(BadInput, match="nested deeper"):
        typed_inequality(text, "x > 0")


def test_the_other_commands():
    assert inequality(r"e^{x} \geq 1+x", "x in (-∞, ∞)")
    with pytest.raises(BadInput, match="spelled differently"):
        inequality("X >= 0", "x=0..1")
    assert evaluate(r"2\lambda^2/p", at={"λ": r"\frac12"}, k=numpy.int8(5)).exact == "1/10"
    assert evaluate("Γ(5)", numpy.int64(3)).exact == "24"
    assert construct("mixture", r"\frac{p}{s}", "k=5").result.claim.fields()["phi"] == "k/s"


def test_the_command_line(tmp_path):
    done = run("prove", "sd(1/(1+τ²))", "-k", "7,10", "--each", cwd=tmp_path)
    assert done.stdout.count("PROVED    mixture(1/(1+v)*v^(-1/2))") == 2
    refused = run("describe", "mixture(1/(1+w))")
    assert refused.stderr.endswith("    mixture(1/(1+w))\n                 ^\n")


def test_sympy():
    sympy = pytest.importorskip("sympy")
    v, x, k = sympy.symbols("v x k")
    assert str(typed_prior((1 + v) ** (-k / 2))) == "mixture((v+1)^(-k/2))"
    assert str(typed_prior(sympy.Function("sd")(1 / (1 + x**2)))) == "mixture(1/(v+1)*v^(-1/2))"
    assert inequality(sympy.exp(x) >= 1 + x, x > 0)
    assert evaluate(sympy.hyper([-1], [2], x) * sympy.log(sympy.E), at={x: 1}).exact == "1/2"
    for bad in (sympy.Symbol("e") * v, sympy.I * v, v + sympy.Symbol("v", positive=True), 1 / x):
        with pytest.raises(BadInput):
            typed_prior(bad)


def test_objects_that_are_not_formulas():
    with pytest.raises(BadInput, match="pass the formula as text"):
        typed_prior(lambda v: 1 / (1 + v))
    stats = pytest.importorskip("scipy.stats")
    with pytest.raises(BadInput, match="SciPy distribution"):
        typed_prior(stats.invgamma(0.5))
