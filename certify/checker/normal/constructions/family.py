"""A construction for a range of dimensions or parameters: the steps for one region of it."""

from contextlib import suppress
from functools import partial

from certify.checker.analysis.orders import CONSTANT, Orders, X, near
from certify.checker.normal.constructions import proof
from certify.checker.normal.families.proof import verify as verify_cover
from certify.checker.normal.families.region import Region
from certify.checker.normal.proof import Point
from certify.checker.registry import Found
from certify.claims.certificate import Step
from certify.claims.errors import BadInput, require
from certify.claims.language.calculus import change_variable, derivative, substitute, together
from certify.claims.language.expr import ZERO, Expr, log, power, variables
from certify.claims.normal.construction import FORMS, ConstructionFamily
from certify.claims.normal.forms import S, U


def verify(claim: ConstructionFamily, verdict: str, steps: list[Step]) -> Found:
    """Verify the claim for every member, of which there is one, or refute it for one."""

    def replay_member(point: Point, inner: list[Step]) -> Found:
        return proof.verify(claim.member(point), verdict, inner)

    return verify_cover(claim.cases, verdict, steps, replay_member, partial(replay_region, claim))


def replay_region(claim: ConstructionFamily, region: Region, steps: list[Step]) -> None:
    """Verify that every member's m exists, is positive and meets Stein's condition."""
    require(
        (claim.asked, steps[0].rule) == ("stein", "sign"), "a sign step starts a proof of stein"
    )
    steps[0].keys()
    span = FORMS[claim.form], ZERO, None
    phi = region.function(claim.formulas[0], span, span[0].name)
    c1, c2 = map(region.value, claim.formulas[1:])
    apart = region.holds(c1 * c1 + c2 * c2, True)
    require(apart and region.holds(c1 * c2), "c₁c₂ ≥ 0, and one of them is not zero")
    if claim.form == "spherical":
        require(len(steps) == 2 and region.holds(-phi, span=span), "φ ≤ 0, and one step follows")
        _require_no_zero(region, phi, c1, steps[1])
        return
    require(len(steps) == 1, "the proof is one step")
    if c1 != 0:
        q, orders = together(S * phi), Orders(region.holds)
        sign, order = orders.size(change_variable((q - 2) * log(S) - 2, {S: 1 / X}))
        converges = sign > 0 and orders.is_later(CONSTANT, order, False)
        require(converges, "the integral that defines m converges")
        require(region.holds(together(region.dimension - q), span=span), "φ ≤ k/s")


def _require_no_zero(region: Region, phi: Expr, c1: Expr, step: Step) -> None:
    """With c₁c₂ ≥ 0, by `powers` or `riccati`. P must near its limit as fast as a power of u."""
    start = power(region.dimension / 2 - 1, 2)
    potential, span = start + together(U * U * phi / 2), (U, ZERO, None)
    if step.rule == "powers":
        step.keys()
        require(U not in variables(potential), "u²φ is constant")
        require(region.holds(potential, c1 != 0), "the indices are real, and differ unless c₁ = 0")
        return
    require(step.rule == "riccati" and c1 == 0, "the step is `powers`, or `riccati` with c₁ = 0")
    step.keys("slope")
    with suppress(BadInput):
        start = substitute(potential, {U: ZERO})
    if (change := together(potential - start)) != 0:
        order = Orders(region.holds).size(near(change, U, ZERO, 1)).order
        require(region.holds(order[0], True), "u²φ nears a limit as fast as a power of u")
    slope = region.curve(step, "slope", span)
    defect = potential - U * derivative(slope, U) - slope * slope
    require(
        any(region.holds(f, span=span) for f in (defect, together(defect))),
        "the slope is a barrier",
    )
