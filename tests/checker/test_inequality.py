"""Inequalities: verdicts, refusals, forged proofs, and a comparison with mpmath."""

import json
import random
import runpy
from fractions import Fraction

import mpmath as mp
import pytest
from support import ROOT, run, transplanted

import certify
from certify.checker.analysis.signs import plainly_positive
from certify.claims.certificate import Certificate
from certify.claims.inequality import parse_interval
from certify.claims.language.expr import apply, symbol
from certify.prover.choices import step_of

LINE = "x=-inf..inf"


@pytest.fixture(autouse=True)
def by_covers(monkeypatch):
    """Proofs in integers have their own tests."""
    monkeypatch.setattr("certify.api.inequalities.exact_step", lambda claim: None)


def appendix(a):
    m, c = f"hyp1f1(1, k/2-{a}+3, s)", f"(k/2-{a}+2)"
    return f"-(k/2+{a}-3)/{c}^2*s*{m}^2 + 2*(2-{a}-s)/{c}*{m} - 2 <= 0"


def forged(text, on, steps, verdict="proved"):
    claim = {"kind": "inequality", "inequality": text, "on": on}
    return certify.check(Certificate(claim, verdict, steps, {}))


def cell(a, b, order=20):
    return step_of("cell", from_=a, to=b, order=order)


def germ(at, to, order=8):
    return step_of("germ", at=at, to=to, order=order)


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("exp(x) >= 1 + x", LINE),
        ("exp(x) > 1 + x", "x > 0"),
        ("exp(x) > 1 + x - 1e-100", LINE),
        ("exp(x) - 3*x >= 3 - 3*log(3) - 1e-100", "x=0..2"),
        ("exp(x) - 3*x >= 3 - 3*log(3)", "x=0..2"),
        ("exp(x - 1234.567) >= x - 1233.567", LINE),
        ("x/(1+x) < log(1+x) < x", "x > 0"),
        ("log(x) <= x/e", "x=0..inf"),
        ("x^x >= exp(-1/e)", "x=0.."),
        ("x^4 - 4*x^2 + 4 >= 0", LINE),
        ("(exp(y) - 1)/y > 0", "y=..inf"),
        ("(x+1)^2 >= x^2 + 2*x + 1", "x=-1..1"),
        ("sqrt(2 - x^2) <= sqrt(2)", "x=-sqrt(2)..sqrt(2)"),
        ("1 <= log(x) <= log(pi)", "x=e..pi"),
        ("exp(x) >= x^100", "x=648..inf"),
        ("exp(-1/x^2) <= x^2", "x=-1..1"),
        ("1/x > 0", "0 < x <= 1"),
        ("k^2 >= k", "k=1..inf"),
        ("-x*log(x) - (1-x)*log(1-x) >= 4*log(2)*x*(1-x)", "x=0..1"),
        ("besselj(0, x)^2 + besselj(1, x)^2 <= 1", "x=-20..20"),
        ("x*(besselj(0, x)^2 + bessely(0, x)^2) < 2/pi", "x=0..20"),
        ("besselk(1, x)^2 < besselk(0, x)*besselk(2, x)", "x > 0"),
        ("hyperu(1, 1, x) < log(1 + 1/x)", "x > 0"),
        ("gamma(x) <= 1", "x=1..2"),
    ],
)
def test_true_inequalities_are_proved(text, on):
    assert certify.inequality(text, on).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "on", "finding"),
    [
        ("exp(x) > 1 + x", LINE, "x = 0, where the two sides are equal"),
        ("exp(x) >= 1 + x + 1e-100", LINE, "x = 0"),
        ("exp(x) >= 1 + x + x^2*(1/2 + 1e-100)", "x=0..inf", "e-"),
        ("(3*x - 1)^2*exp(x) > 0", "x=0..1", "x = 1/3, where"),
        ("log(x) < x/e", "x > 0", "x = e, where"),
        ("x < pi", "x=0..pi", "x = pi, where"),
        ("x > 0", "x=0..1", "x = 0, where"),
        ("x^2/x > 0", "x=0..1", "(as limits)"),
        ("exp(x) >= x^100", "x=647..inf", "x = "),
        ("x <= 1e200", "x=0..inf", "x = 1e2"),
        ("0 <= x <= x^2", "x=0..1", "link 2"),
        ("besselj(0, x) >= 0", "x=0..inf", "x = 5"),
        ("x < x", "0 < x < 1", "are equal"),
        ("1 - exp(-1e12*(x - 0.31234)^2) >= 1e-9", "x=0..1", "x = "),
    ],
)
def test_false_inequalities_get_a_witness(text, on, finding):
    result = certify.inequality(text, on)
    assert result.verdict == "refuted"
    assert finding in result.statement.rpartition(": ")[2]


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("exp(x^2)*erfc(x) > 2/(sqrt(pi)*(x+sqrt(x^2+2)))", "x=0..10"),
        ("e - (1+1/x)^x > e/(2*x+2)", "x=1..1000"),
    ],
)
def test_a_cell_that_only_just_holds_on_arb_does_not_cost_a_second_search(text, on):
    result = certify.inequality(text, on)
    assert (result.verdict, result.search, result.fallback) == ("proved", "arb", None)


def test_a_point_of_contact_with_many_digits_is_found_at_a_low_precision(monkeypatch):
    monkeypatch.setattr("certify.prover.inequality.cells.MAX_BITS", 256)
    assert certify.inequality("exp(x - 1234.567) >= x - 1233.567", LINE)


@pytest.mark.parametrize(("k", "a"), [(5, "1/2"), (8, "1/4")])
def test_the_kummer_inequality_for_strawdermans_prior(k, a):
    result = certify.inequality(appendix(a), "s=0..inf", k)
    assert result.verdict == "proved"
    assert result.statement.startswith(f"Let k = {k}. For every real s with s >= 0,")


def test_the_kummer_inequality_fails_in_too_few_dimensions():
    assert certify.inequality(appendix("1/2"), "s=0..inf", 4).verdict == "refuted"


@pytest.mark.parametrize(("n", "k"), [(2, 6), (2, 5), (10, 14), (47, 50)])
def test_the_expressions_that_the_peers_get(n, k):
    peers = runpy.run_path(str(ROOT / "benchmarks" / "peers.py"))
    text = peers["expression"](n, k, "sollya")
    assert certify.inequality(f"{text} >= 0", "x=1/10..50").verdict == "proved"
    assert n < 10 or text == peers["margin"](n, k, "x")


@pytest.mark.parametrize(
    ("text", "on", "message"),
    [
        ("1/x^2 >= 0", "x=-1..1", "'1/x^2' has a pole at x = 0"),
        ("1/x >= 0", "x=0..1", "give the interval as '0 < x <= 1'"),
        ("1/x <= 1/x + 1", "x=-1..1", "pole at x = 0"),
        ("1/(x^2-2)^2 >= 0", "x=0..2", "near x = 1.41421"),
        ("log(x^2) <= 1", "x=-1..1", "tends to infinity at x = 0"),
        ("sqrt(x)^2 >= x", "x=-1..1", "'x' must be positive, but it is negative at x = -"),
        ("sqrt(2-x^2) >= 0", "x=0..sqrt(3)", "'2-x^2' must be positive"),
        ("sqrt(x^2)/x <= 1", "x=-1..1", "jumps at x = 0"),
        ("hyp1f1(1, x, 1)^2 >= 0", "x=-1..1", "only the last argument may contain x"),
        ("x <= k", "x=0..1", "give it a value"),
        ("x <= y", "x=0..1", "unknown name 'y'"),
        ("x = 1", "x=0..1", "one of <=, <, >= and >"),
        ("x <= 1", "x=1..0", "must be less than"),
        ("x <= 1", "x=inf..0", "only the lower end"),
        ("x <= 1", "0..1", "write the interval as"),
        ("x <= 1", "x=0...5", "write the interval as"),
        ("x <= 1", "x=sqrt(3-pi)..1", "must be positive"),
    ],
)
def test_refusals_name_the_cause(text, on, message):
    with pytest.raises(certify.BadInput) as caught:
        certify.inequality(text, on)
    assert message in str(caught.value)


def test_statements_say_what_happens_where_a_formula_is_undefined():
    assert "with x > 0," in certify.inequality("log(x) <= x - 1", "x=0..inf").statement
    assert (
        "x is 0, each side stands for its limit" in certify.inequality("x/x >= 1", LINE).statement
    )


def test_an_identity_that_cannot_be_shown_is_undecided():
    result = certify.inequality("gamma(x+1) >= x*gamma(x)", "x=1..2")
    assert result.verdict == "undecided"
    assert "cannot be told apart" in result.reason


@pytest.mark.parametrize(
    "on", ["X = -1 .. pi", "x<1", "2>=x>k", "x=..", "1 < x", "k=0..∞", "x < k"]
)
def test_an_interval_reads_back_from_its_own_text(on):
    assert parse_interval(str(parse_interval(on))) == parse_interval(on)


@pytest.mark.parametrize(
    ("text", "on", "steps"),
    [
        ("x >= 0", "x=-1..1", []),
        ("x >= 0", "x=-1..1", [step_of("together")]),
        ("x^2 > 0", "x=-1..1", []),
        ("x > 0", "x=0..1", []),
        ("x^2/x > 0", "x=0..1", []),
        ("exp(-1/x^2) > 0", "x=-1..1", []),
        ("1/x^2 >= 0", "x=-1..1", []),
        ("sqrt(x) >= 0", "x=-1..1", []),
        ("x >= 0", "x=-1..1", [cell(-1, 1)]),
        ("x >= 0", "x=-1..1", [cell("1/2", 1)]),
        ("x >= 0", "x=-inf..1", [cell("1/2", 1)]),
        ("x >= 0", "x=-inf..inf", [germ("inf", 16)]),
        ("x <= 1", "x=0..2", [cell(0, "1/2")]),
        ("x <= 1", "x=0..inf", [cell(0, "1/2")]),
        ("x <= 3.1415", "x=0..pi", [cell(0, "3.141")]),
        ("x^2 >= 1", "x=-3..3", [cell(-3, -2), cell(2, 3)]),
        ("x^2 >= 1", "x=-2..2", [step_of("cell", from_=-2, to=-3, order=8), cell(2, 3)]),
        ("x^2 >= 1", LINE, [germ("-inf", -16), germ("inf", 16)]),
        ("x^2 >= 1", LINE, [germ("-inf", 16), germ("inf", -16)]),
        ("x <= 1/32", "x=0..1/16", [germ(0, "1/16")]),
        ("x >= 32", "x=16..inf", [germ("inf", 16)]),
        ("x^2 > 0", "x=-1/16..1/16", [germ(0, "-1/16"), germ(0, "1/16")]),
        ("0 <= x <= 1/2", "x=0..1", []),
        ("0 <= x <= 1/2", "x=0..1", [step_of("next")]),
        ("x <= 1/2", "x=0..1", [step_of("witness", at=1)]),
    ],
)
def test_forged_proofs_of_false_claims_are_rejected(text, on, steps):
    assert forged(text, on, steps).status == "invalid"


@pytest.mark.parametrize(
    ("text", "on", "at"),
    [
        ("x <= 1", "x=0..1", "1"),
        ("x <= 1", "x=0..1", "2"),
        ("x >= 0", "x=0..1", "-1"),
        ("x < 1", "0 <= x < 1", "1"),
        ("x > 0", "0 < x <= 1", "0"),
        ("x > 0", "0 < x <= 1", "exp(-10000)"),
        ("x + 1e-900 > x", "x=0..4", "pi"),
    ],
)
def test_forged_witnesses_against_true_claims_are_rejected(text, on, at):
    assert forged(text, on, [step_of("witness", at=at)], "refuted").status == "invalid"


def test_a_proof_does_not_carry_over_to_a_nearby_false_claim():
    result = certify.inequality("exp(x) >= 1 + x + x^2/2", "x=0..inf")
    assert transplanted(result)
    assert not transplanted(result, on="x >= -1e-50")
    assert not transplanted(result, inequality="exp(x) > 1 + x + x^2/2")
    assert not transplanted(result, inequality="exp(x) >= 1 + x + x^2*(1/2 + 1e-50)")
    assert not transplanted(result, verdict="refuted")
    assert forged("x <= 2", "x=0..1", [step_of("magic")]).status == "malformed"


def test_functions_that_are_plainly_positive_are_positive():
    x, found = symbol("x", positive=True), 0
    values = [Fraction(n, 2) for n in (-5, -1, 1, 3, 8)]
    for name, side in (("hyp1f1", 1), ("hyp1f1", -1), ("hyperu", 1)):
        for a, b in ((a, b) for a in values for b in values):
            if plainly_positive(apply(name, a, b, side * x)):
                found += 1
                f = getattr(mp, name)
                assert all(f(float(a), float(b), side * z) > 0 for z in (0.01, 0.7, 3, 11, 60))
    assert found > 30


def random_formula(rng, depth):
    """A formula in Python syntax that is analytic for every real x."""
    if not depth:
        return rng.choice(["x", "x", f"(x-{rng.randint(1, 4)})", str(rng.randint(1, 5))])
    a, b = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    forms = ["({}+{})", "({}-{})", "({}*{})", "({}/(1+{}**2))", "log(2+{}**2)", "sqrt(1+{}**2)"]
    return rng.choice([*forms, "({}*exp(-x/2))", "({}*hyp1f1(3/2, 4, x))"]).format(a, b)


@pytest.mark.parametrize("seed", range(25))
def test_bounds_just_above_and_below_the_least_value_found_by_mpmath(seed):
    text = random_formula(random.Random(seed), 3)
    with mp.workdps(50):

        def f(x):
            return mp.mpf(eval(text, {**vars(mp), "x": mp.mpf(x)}))

        low, high = mp.mpf(-2), mp.mpf(5)
        for count in (280, *[8] * 22):
            grid = mp.linspace(low, high, count + 1)
            best = min(range(count + 1), key=lambda i: f(grid[i]))
            low, high = grid[max(best - 1, 0)], grid[min(best + 1, count)]
        least = mp.nstr(f(grid[best]), 45)
    assert certify.inequality(f"{text} >= {least} - 1e-9", "x=-2..5").verdict == "proved"
    assert certify.inequality(f"{text} >= {least} + 1e-9", "x=-2..5").verdict == "refuted"


def test_the_command(tmp_path):
    def inequality(*words):
        return run("inequality", *words, cwd=tmp_path)

    done = inequality("-x <= k", "--on", "x=-1/2..inf", "-k", "1/2", "-o", "a.json", "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "proved")
    assert run("check", "a.json", "--expect", "proved", cwd=tmp_path).returncode == 0
    assert inequality("x^2 >= x", "--on", "x=0..1").returncode == 3
    assert inequality("gamma(x+1) >= x*gamma(x)", "--on", "x=1..2").returncode == 4
    done = inequality("1/(x-1)^2 > 0", "--on", "x=0..2")
    assert done.returncode == 2
    assert "pole at x = 1" in done.stderr
    assert len(list(tmp_path.iterdir())) == 2
