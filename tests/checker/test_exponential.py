"""The rule `exponential`: what it proves, what it must reject, and a comparison with mpmath."""

import random
import re
import runpy
import subprocess
import sys

import mpmath as mp
import pytest
from support import ROOT

import certify
from certify.checker.inequality.exponential import conditions
from certify.claims.certificate import Certificate
from certify.claims.context import job
from certify.claims.inequality import parse_inequality
from certify.prover.choices import step_of
from certify.prover.inequality.exponential import exact_step

LINE = "x=-inf..inf"
ORDERS = (1, 2, 3, 4, 5, 8, 16, 40)


def checked(text, on, order=8, verdict="proved", more=()):
    claim = {"kind": "inequality", "inequality": text, "on": on}
    steps = [step_of("exponential", order=order), *more]
    return certify.check(Certificate(claim, verdict, steps, {}))


def found(text, on):
    with job():
        return exact_step(parse_inequality(text, on))


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("exp(x) >= 1 + x", LINE),
        ("exp(x) > 1 + x", "x > 0"),
        ("exp(x) > 1 + x", "x < 0"),
        ("e^x > 1 + x - 1e-100", LINE),
        ("exp(x) <= 1 + x + x^2", "x <= 1.79"),
        ("exp(-x/3) <= 1 - x/6", "x=0..4.78"),
        ("exp(x) <= (1-x)^-1", "x < 1"),
        ("exp(x) - 1 - x <= x^2/(2*(1-x/3))", "0 <= x < 3"),
        ("x - x^3/3 < tanh(x) < x", "x > 0"),
        ("(2 + cosh(x))/3 > sinh(x)/x > 1", "x > 0"),
        ("(sinh(x/2)/(x/2))^3 > cosh(x/2)", "x > 0"),
        ("x^10 <= 454000*exp(x)", "x >= 0"),
        ("exp(x) > x^3", "x >= 4.54"),
        ("exp(-x)*(1 + x + x^2/2) <= 1/2", "x >= 2.68"),
        ("(x+1)^2 >= x^2 + 2*x + 1", "x=-1..1"),
        ("(3*x - 2)^2 >= 0", LINE),
        ("x^4 - 3*x^2 + 2.26 > 0", LINE),
        ("x*(1-x) >= 0", "x=0..1"),
        ("x*(1-x) > 0", "0 < x < 1"),
        ("(x+1)*(x+2) < 0", "-2 < x < -1"),
        ("x^0 + cosh(0*x) + sinh(0) >= 2", LINE),
        ("k^2 >= k", "k=1..inf"),
    ],
)
def test_true_claims_are_proved_in_one_step(text, on):
    result = certify.inequality(text, on)
    assert (result.verdict, result.search) == ("proved", "exact")
    assert [step.rule for step in result.certificate.proof] == ["exponential"]
    assert checked(text, on, 150).valid


def test_k_stands_in_the_sides_and_in_the_ends():
    assert certify.inequality("(1 + x/k)^k <= exp(x)", "x >= -k", 5).search == "exact"
    assert certify.inequality("x >= 5/2", "x >= k", "5/2").search == "exact"
    assert certify.inequality("x >= 5/2", "x >= k", "12/5").verdict == "refuted"


@pytest.mark.parametrize(("n", "k"), [(2, 6), (2, 5), (10, 14), (47, 50)])
def test_the_expressions_that_the_peers_get(n, k):
    peers = runpy.run_path(str(ROOT / "benchmarks" / "peers.py"))
    assert found(f"{peers['expression'](n, k, 'sollya')} >= 0", "x=1/10..50")
    assert not checked(f"{peers['margin'](n, n + 2, 'x')} >= 0", "x > 0")


@pytest.mark.parametrize(
    ("text", "on"),
    [
        # The remainder, or the polynomial, is negative.
        ("exp(x) <= 1 + x + x^2", "x >= 0"),
        ("exp(x) <= 1 + x + x^2", "x=0..1.8"),
        ("exp(x) <= 1 + x + x^2/2", "x=0..1/100"),
        ("exp(x) >= 1 + x + x^2/2", "x >= -1e-50"),
        ("exp(x) >= 1 + x + x^2*(1/2 + 1e-50)", "x >= 0"),
        ("exp(x) >= x^3", "x >= 4.53"),
        ("exp(x/2) >= x^3/8", "x=0..3.72"),
        ("x^10 <= 453999*exp(x)", "x >= 0"),
        ("exp(x) >= 3", "x=1..2"),
        ("exp(x) <= 1/8", "x=-3..-2"),
        ("x <= 0", "x=2..5/2"),
        ("x^2 - 2*x + 0.9999 >= 0", "x=-3..3"),
        ("(x - 1/3)^2 >= 1e-9", "x >= 0"),
        ("(x - 3)^2 >= 1e-9", "x >= 0"),
        ("(x^2 - 2)^2 >= 1e-200", "x >= 0"),
        ("x >= 0", "x=-1..1"),
        ("x <= 0", "x=-1..1"),
        ("0 <= x <= 1/2", "x=0..1"),
        ("1/2 <= x <= 1", "x=0..1"),
        # The two sides meet.
        ("exp(x) > 1 + x", LINE),
        ("exp(x) > 1 + x", "-1 < x < 1"),
        ("x > 0", "0 <= x < 1"),
        ("x < 0", "-1 < x <= 0"),
        ("x < 1", "0 < x <= 1"),
        ("x > 1", "1 <= x < 2"),
        ("x > -1", "-1 <= x < 0"),
        ("x < -1", "-2 < x <= -1"),
        ("x < x", "0 < x < 1"),
        ("(x - 1)^2 > 0", "x > 0"),
        ("(3*x - 2)^2*exp(x) > 0", "0 < x < 1"),
        # A divisor is not positive.
        ("1/x^2 >= 0", "x=-1..1"),
        ("x^-2 >= 0", "x=0..1"),
        ("1/(x-2) >= 0", "x=0..1"),
        ("x/(-2) >= 0", "x=0..1"),
        ("1/(1/x) >= 0", "x=0..1"),
        ("0*(1/x) >= 0", "x=-1..1"),
        ("(1/x)^0 >= 0", "x=-1..1"),
        ("1/(x-x) >= 0", "x=0..1"),
        ("0/0 >= 0", "x=0..1"),
        ("exp(0/x) >= 0", "x=-1..1"),
        # The formula is outside the class.
        ("exp(x+1) <= exp(x)", "x >= 0"),
        ("exp(x^2) <= exp(x)", "x >= 0"),
        ("exp(x/(1+x)) >= exp(x)", "x >= 0"),
        ("exp(x/exp(x)) >= exp(x)", "x >= 0"),
        ("exp(exp(x)) <= 1", "x >= 0"),
        ("e <= 1", "x >= 0"),
        ("2^x <= 2", "x >= 0"),
        ("pi^x <= exp(x)", "x >= 0"),
        ("x^(1/2) >= x", "x >= 0"),
        ("sin(x) >= x", "x >= 0"),
        ("exp(x, 1) >= 0", "x >= 0"),
        ("y >= 0", "x >= 0"),
        # The language takes a power with the variable in its exponent only of a positive base.
        ("(-1)^((x+1)^2 - x^2 - 2*x) < 0", "x >= 0"),
        ("x^((x+1)^2 - x^2 - 2*x) < 0", "x < 0"),
        ("0^((k+1)^2 - k^2 - 2*k) < 1", "k < 0"),
        # The interval is not one.
        ("x >= 0", "x=2..1"),
        ("x >= 0", "x=1..1"),
        ("x <= 0", "x=0..0"),
        ("x >= 0", "x=1/(1/0)..1"),
        ("x >= 0", "x=x-x..1"),
        ("x <= 1", "x=0..exp(1)"),
    ],
)
def test_false_and_meaningless_claims_are_rejected(text, on):
    assert {checked(text, on, order).status for order in ORDERS} == {"invalid"}
    assert not found(text, on)


def test_the_step_is_a_whole_proof_with_one_key():
    assert checked("x >= 0", "x >= 0").valid
    assert checked("x >= 0", "x >= 0", verdict="refuted").status == "invalid"
    assert checked("x >= 0", "x >= 0", more=[step_of("next")]).status == "invalid"
    assert {checked("x >= 0", "x >= 0", order).status for order in (0, 1001)} == {"malformed"}
    claim = {"kind": "inequality", "inequality": "x >= 0", "on": "x >= 0"}
    steps = [step_of("exponential", order=8, to=1)]
    assert certify.check(Certificate(claim, "proved", steps, {})).status == "malformed"


@pytest.mark.parametrize(
    "text",
    [
        *("1^1001", "x^1000", "1e999^2", "exp(x/1e20)", "cosh(x/3^15)*exp(x/2^15)"),
        # The multiples of 2^61 - 1 all have the hash 0.
        *("exp((2^61-1)*x)", "exp(-2^30*x)^2", "exp(2^20*x) + exp(x/2^20)"),
    ],
)
def test_formulas_past_the_limits_are_left_to_the_general_search(text):
    assert checked(f"{text} >= 0", "x=0..1").status == "invalid"
    assert certify.inequality(f"{text} >= 0", "x=0..1")


def test_a_proof_in_integers_loads_no_enclosures():
    code = (
        "import sys, certify; assert certify.inequality('sinh(x) > x', 'x > 0'); "
        "print([m for m in sys.modules if m == 'flint' or m.endswith(('.interval', '.germ'))])"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "[]\n"


def random_formula(rng, depth):
    if not depth:
        rate = f"{rng.randint(-3, 3)}*x/{rng.randint(1, 3)}"
        calls = [f"{name}({rate})" for name in ("exp", "exp", "sinh", "cosh", "tanh")]
        return rng.choice(["x", "x", f"(x-{rng.randint(1, 4)})", f"{rng.randint(1, 9)}.5", *calls])
    a, b = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    forms = ["({}+{})", "({}-{})", "({}*{})", "({}/(1+{}**2))", "(-{}*(3+{}**2)**-1)", "({}**3+{})"]
    return rng.choice(forms).format(a, b)


def evaluator(text):
    code = compile(re.sub(r"[\d.]+", r"mpf(\g<0>)", text), "formula", "eval")
    return lambda x: mp.mpf(eval(code, vars(mp).copy(), {"x": mp.mpf(x)}))


@pytest.mark.parametrize("seed", range(30))
def test_the_numerator_has_the_sign_of_the_formula(seed):
    text, x = random_formula(random.Random(seed), 3), mp.mpf(11) / 16
    with mp.workdps(60):
        value = evaluator(text)(x)
        for sign in (1, -1):
            claim = parse_inequality(f"{text} > {mp.nstr(value, 50)} - ({sign}e-30)", "x > 0")
            terms = conditions(claim)[0][0].items()
            parts = (mp.exp(r * x) * c * x**j for r, p in terms for j, c in enumerate(p))
            assert mp.sign(mp.fsum(parts)) == sign


def test_bounds_just_above_and_below_the_least_value_found_by_mpmath():
    rng, proved = random.Random(1), 0
    for _ in range(60):
        text, a = random_formula(rng, 2), rng.randint(-6, 4)
        b = a + rng.randint(1, 5)
        with mp.workdps(30):
            least = min(map(evaluator(text), mp.linspace(mp.mpf(a) / 2, mp.mpf(b) / 2, 61)))
            above, below = (mp.nstr(least + d * (1 + abs(least)), 20) for d in (1e-12, -0.01))
        on = f"x={a}/2..{b}/2"
        assert not any(checked(f"{text} >= {above}", on, order) for order in (1, 6, 64))
        proved += checked(f"{text} > {below}", on, 64).valid
    assert proved > 45
