"""Whether the solution of the spherical construction has a zero at some radius u > 0."""

from fractions import Fraction

from certify.checker.algebra.monomial import exact_sign
from certify.checker.algebra.walker import value_at
from certify.checker.analysis import analytic, signs
from certify.checker.normal.constructions.spherical import SphericalRoot, State, carried
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import require
from certify.claims.language.calculus import derivative, together
from certify.claims.language.expr import ZERO, log, variables
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import number_text, parse
from certify.claims.normal.forms import U

#: The rules with which a proof of a zero may start.
REFUTING = ("oscillation", "powers", "series")
MAX_ORDER = 400


def require_positive(z: SphericalRoot, steps: list[Step]) -> None:
    require(bool(steps), "some step shows that m has no zero")
    *path, last = steps
    with precision(last.bits):
        if last.rule == "powers" and not path:
            require(not _powers_vanish(z, last), "c₁z₁ + c₂z₂ has no zero")
            return
        require(last.rule == "riccati", "the last step is `powers` or `riccati`")
        riccati(z, _follow(z, path, True) if path else None, last)


def require_zero(z: SphericalRoot, steps: list[Step]) -> str:
    """Prove that m has a zero, and say where."""
    if steps[0].rule == "series":
        end = _follow(z, steps, False)
        require(end.y.negative, "the solution has changed sign")
        return f"m vanishes at a radius below {number_text(end.u)}"
    require(len(steps) == 1, "the proof is one step")
    with precision(steps[0].bits):
        if steps[0].rule == "oscillation":
            return oscillation(z, steps[0])
        require(_powers_vanish(z, steps[0]), "c₁z₁ + c₂z₂ has a zero")
    return "m vanishes at one radius"


def _powers_vanish(z: SphericalRoot, step: Step) -> bool:
    """For a constant P, y is c₁u^(-ν) + c₂u^ν, or c₂ - c₁·log u if ν = 0."""
    step.keys()
    require(not variables(z.potential), "u²φ is constant")
    return z.c1 * z.c2 < 0 if exact_sign(z.nu) else z.c1 != 0


def oscillation(z: SphericalRoot, step: Step) -> str:
    step.keys("at")
    end = step.end("at")
    require(not end, "the end is 0 or inf")
    test = 4 * z.potential * log(U) * log(U) + 1
    require(
        analytic.firm_sign(analytic.germ_at(test, U, end)) < 0, "every solution oscillates there"
    )
    return f"m vanishes at infinitely many radii, which tend to {'∞' if end is None else 0}"


def series(z: SphericalRoot, step: Step) -> State:
    step.keys("to", "unit", "order")
    unit = step.number("unit")
    require(Fraction(1, 100) <= unit <= 2, "the unit is between 1/100 and 2")
    return z.start(step.number("to"), unit, step.integer("order", 1, MAX_ORDER))


def _follow(z: SphericalRoot, steps: list[Step], positive: bool) -> State:
    """The state after a `series` step and `advance` steps; if asked, with y > 0 all the way."""
    state = None
    for step in steps:
        require(step.rule == ("advance" if state else "series"), "the steps are in order")
        with precision(step.bits):
            if state:
                step.keys("to", "order")
                order = step.integer("order", 2, MAX_ORDER)
                state = carried(state, z.transfer(state.u, step.number("to"), order))
            else:
                state = series(z, step)
        require(not positive or state.y.positive, f"z keeps its sign at u = {state.u}")
    assert state
    return state


def riccati(z: SphericalRoot, state: State | None, step: Step) -> None:
    """Prove y > 0 beyond the state, by a lower barrier for Dy/y; with no state, for all u > 0."""
    step.keys("slope")
    lower = state.u if state else ZERO
    slope = analytic.analytic_value(
        meaning(parse(step.text("slope")), {"u": U}, of=U), U, lower / 2
    )
    if state:
        above = state.slope - value_at(slope, U, lower) * state.y
        require(state.y.positive and above.positive, "the solution starts above the barrier")
    else:
        require(not z.c1, "c₁ = 0")
    defect = z.potential - U * derivative(slope, U) - slope * slope
    signs.require_nonnegative(together(defect), U, lower, None)
