"""For each hypothesis of each rule for scale mixtures: a false claim that only it stops."""

from fractions import Fraction

import pytest
from support import forged, transplanted

import certify
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.risk.unbiased import risk_cell
from certify.checker.normal.stein import proof as stein
from certify.checker.normal.stein.cell import cell
from certify.claims.errors import Unproved
from certify.claims.normal.members import member
from certify.claims.normal.priors import parse_prior
from certify.prover.choices import step_of

ORIGIN = step_of("origin")
BUMP = "mixture((1+v)^(-3/2) + exp(-(v-1000)^2))"
FAR_ATOM = "9/10*normal(v=100) + 1/10*strawderman(a=1/2)"
JUMP = "shrinkage(t^(-1/2)*(1001 + 1000*sqrt((2*t-1)^2)/(2*t-1)))"


def proves(prior, k, rule, **choices):
    """The stretch that one step proves."""
    return stein.apply(marginal_of(member(parse_prior(prior), k)), step_of(rule, **choices))


def shape(tau, lo, hi):
    return {"tau": Fraction(tau), "lo": Fraction(lo), "hi": Fraction(hi)}


# In each row the condition fails somewhere in the stretch that the step would prove.
@pytest.mark.parametrize(
    ("prior", "k", "rule", "choices"),
    [
        ("density(1, upper=3)", 5, "origin", {}),
        ("density(1, upper=3)", 5, "cell", {"from_": 1, "to": 50, "order": 0}),
        ("half-cauchy", 6, "cell", {"from_": 10, "to": "10.001", "order": 0}),
        ("half-cauchy", 6, "cell", {"from_": 3, "to": 9, "order": 0}),
        ("half-cauchy", 6, "cell", {"from_": 8, "to": "8.86", "order": 20}),
        ("half-cauchy", 6, "cell", {"from_": 5, "to": 30, "order": 1}),
        ("half-cauchy", 6, "cell", {"from_": 5, "to": 30, "order": 2}),
        ("half-cauchy", 6, "cell", {"from_": 8, "to": 14, "order": 40}),
        ("half-cauchy", 6, "cell", {"from_": 14, "to": 3, "order": 0}),
        ("half-cauchy", 6, "barrier", {"from_": 3, "to": None}),
        ("half-cauchy", 6, "barrier", {"from_": 3, "to": 20}),
        ("half-cauchy", 6, "barrier", {"from_": 3, "to": 10}),
        ("half-cauchy", 6, "barrier", {"from_": 12, "to": None}),
        ("half-cauchy", 6, "barrier", {"from_": 20, "to": 3}),
        ("beta(a=0.51, b=1)", 5, "barrier", {"from_": 3, "to": None}),
        ("shrinkage(t^(-1/2), lower=1/100)", 5, "barrier", {"from_": 3, "to": None}),
        (FAR_ATOM, 10, "barrier", {"from_": 5, "to": None}),
        ("beta(a=1, b=1)", 5, "monotone", shape(0, 3, 3)),
        ("beta(a=1, b=1)", 5, "monotone", shape(0, "7/2", "7/2")),
        ("beta(a=1, b=1)", 5, "monotone", shape(0, 4, "7/2")),
        ("half-cauchy", 6, "monotone", shape(0, "7/2", "7/2")),
        ("half-cauchy", 6, "monotone", shape("1/100", "7/2", "3.6")),
        ("tilted-beta(a=1/2, b=1, tau=-2)", 6, "monotone", shape(1, "7/2", "3.7")),
        ("tilted-beta(a=-1/2, b=1, tau=-3/2)", 6, "monotone", shape(1, 4, 4)),
        (FAR_ATOM, 10, "monotone", shape(0, "11/2", "11/2")),
        ("shrinkage(t^(-1/2), lower=1/100)", 6, "monotone", shape(0, "7/2", "7/2")),
        ("strawderman(a=1/2) + 99*shrinkage(1, lower=1/2)", 6, "monotone", shape(0, "7/2", "7/2")),
        (JUMP, 6, "monotone", shape(0, "7/2", "7/2")),
        (BUMP, 6, "tail", {"from_": 20, "epsilon": "1/2", **shape("1/2", "3.4", "3.6")}),
        (FAR_ATOM, 10, "tail", {"from_": 100, "epsilon": "1/2", **shape(0, "11/2", "11/2")}),
        (FAR_ATOM, 10, "tail", {"from_": 800, "epsilon": "1/101", **shape(0, "11/2", "11/2")}),
        (FAR_ATOM, 10, "tail", {"from_": "1e-30", "epsilon": "1/101", **shape(0, "11/2", "11/2")}),
        (FAR_ATOM, 10, "tail", {"from_": -800, "epsilon": "-1/101", **shape(0, "11/2", "11/2")}),
        ("half-cauchy", 6, "tail", {"from_": 12, "epsilon": "1/2", **shape(0, "7/2", "7/2")}),
        (
            "normal(v=0) + strawderman(a=1/2)",
            5,
            "tail",
            {"from_": 40, "epsilon": 1, "sigma": "1/8", **shape(0, 3, 3)},
        ),
        (
            "tilted-beta(a=1/2+1e-9, b=1/2, tau=4)",
            5,
            "tail",
            {"from_": 40, "epsilon": "1/2", "sigma": "1/16", **shape(0, 3, 3)},
        ),
    ],
)
def test_a_false_step_is_rejected(prior, k, rule, choices):
    with pytest.raises(Unproved):
        proves(prior, k, rule, **choices)


def test_true_steps_prove_their_stretch():
    assert proves("half-cauchy", 6, "origin") == (0, 3)
    assert proves("half-cauchy", 6, "cell", from_=3, to=4, order=0) == (3, 4)
    assert proves("half-cauchy", 6, "cell", from_=8, to="8.85", order=20) == (8, Fraction("8.85"))
    assert proves("half-cauchy", 6, "barrier", from_=3, to=8) == (3, 8)
    assert proves("half-cauchy", 6, "barrier", from_=14, to=None) == (14, None)
    assert proves("strawderman(a=1/2)", 5, "monotone", **shape(0, 3, 3)) == (0, None)
    far = {"from_": 4000, "epsilon": "1/101", **shape(0, "11/2", "11/2")}
    assert proves(FAR_ATOM, 10, "tail", **far) == (4000, None)


@pytest.mark.parametrize("s", ["8", "14", "0", "-11"])
def test_a_false_witness_is_rejected(s):
    assert forged("half-cauchy", 6, [step_of("witness", s=s)], "refuted").status == "invalid"


def test_an_exact_tie_is_no_witness():
    assert forged("normal(v=1)", 5, [step_of("witness", s=10)], "refuted").status == "invalid"


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([], "no tail"),
        ([ORIGIN], "no tail"),
        ([ORIGIN, step_of("barrier", from_=3, to=8)], "no tail"),
        ([step_of("barrier", from_=14, to=None)], "gap"),
        ([ORIGIN, step_of("barrier", from_=3, to=8), step_of("barrier", from_=14, to=None)], "gap"),
        ([step_of("witness", s=11)], "does not show"),
    ],
)
def test_true_steps_that_do_not_cover_are_rejected(steps, words):
    report = forged("half-cauchy", 6, steps)
    assert report.status == "invalid"
    assert words in report.message


@pytest.mark.parametrize(
    ("prior", "k", "changes"),
    [
        ("half-cauchy", 7, {"k": 6}),
        ("half-cauchy", 7, {"k": "6..7"}),
        ("half-cauchy", 7, {"prior": "beta(a=1/2, b=1/10)"}),
        ("half-cauchy", 7, {"verdict": "refuted"}),
        ("half-cauchy", 7, {"kind": "proper", "prior": "beta(a=-1/2, b=1/2)"}),
        ("half-cauchy", 6, {"verdict": "proved"}),
        ("half-cauchy", 6, {"k": 7}),
        ("half-cauchy", 6, {"kind": "minimax"}),
        ("strawderman(a=1/2)", 5, {"prior": "strawderman(a=1/2-1e-40)"}),
        ("strawderman(a=1/2)", 5, {"prior": "shrinkage(-t^(-1/2))"}),
        ("strawderman(a=1/2)", 5, {"prior": "strawderman(a=4)"}),
        ("student-t(df=1)", 6, {"k": 5}),
        ("student-t(df=1)", 6, {"prior": "mixture(v^(-3/2)*exp(-1/(2*v)), upper=1e9)"}),
        ("student-t(df=1)", 6, {"prior": "student-t(df=1) + 1e-9*normal(v=1e9)"}),
    ],
)
def test_a_proof_does_not_carry_over_to_a_false_claim(prior, k, changes):
    assert transplanted(certify.prove(prior, k), **changes).status in ("invalid", "malformed")


@pytest.mark.parametrize("rule", [cell, risk_cell])
@pytest.mark.parametrize("order", [0, 8])
def test_a_cell_of_any_order_names_no_other_variable(rule, order, arithmetic):
    marginal = marginal_of(member(parse_prior("harmonic"), 5))
    choices = {"from_": 1, "to": "9/8", "order": order}
    assert rule(marginal, step_of("cell", **choices, variable="1/s"))[:2] == (1, Fraction(9, 8))
    with pytest.raises(Unproved, match="the variable of a cell"):
        rule(marginal, step_of("cell", **choices, variable="log(s)"))
