"""The rules that need only values of the marginal: `origin`, `cell` and `witness`."""

from fractions import Fraction

from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.claims.certificate import MAX_ORDER, Step
from certify.claims.errors import Unproved, require


def margin_at(marginal: Marginal, s: Fraction) -> Interval:
    return marginal.problem.margin(Interval.of(s), marginal.moments(s, 3))


def margin_on(marginal: Marginal, s0: Fraction, s1: Fraction, order: int) -> Model:
    return marginal.problem.margin(Model.line(s0, s1, order), marginal.models(s0, s1, order))


def as_mixture(marginal: Marginal) -> ScaleMixture:
    if not isinstance(marginal, ScaleMixture):
        raise Unproved("this rule holds for scale mixtures only")
    return marginal


def in_variable(marginal: Marginal, step: Step) -> Marginal:
    """The same marginal, with its models in the `variable` that a cell may name."""
    if "variable" not in step.data:
        return marginal
    from certify.checker.normal.marginals.studentised import Reciprocal, Studentised

    require(step.text("variable") == "1/s", "the variable of a cell is 1/s")
    return Reciprocal(marginal) if isinstance(marginal, Studentised) else marginal


def origin(marginal: Marginal, step: Step) -> tuple[Fraction, Fraction]:
    """A scale mixture has Q at most a known multiple of s."""
    step.keys()
    return Fraction(0), as_mixture(marginal).problem.origin


def cell(marginal: Marginal, step: Step) -> tuple[Fraction, Fraction]:
    """N > 0 by a Taylor model or, at order 0, by the monotone ratios of a scale mixture."""
    step.keys("from", "to", "order", optional=["variable"])
    s0, s1, order = step.number("from"), step.number("to"), step.integer("order", 0, MAX_ORDER)
    require(0 <= s0 < s1, "a cell has 0 ≤ from < to")
    modelled = in_variable(marginal, step)
    if order:
        holds = margin_on(modelled, s0, s1, order).positive()
    else:
        left, right = as_mixture(marginal).moments(s0, 3), marginal.moments(s1, 3)
        holds = (marginal.problem.kappa - marginal.problem.bound(s0, left, s1, right)).nonnegative
    require(holds, f"the condition holds for {step.text('from')} ≤ s ≤ {step.text('to')}")
    return s0, s1


def witness(marginal: Marginal, step: Step) -> Fraction:
    """N < 0 at one point, or G′ jumps up there."""
    step.keys("s")
    s = step.number("s")
    fails = s > 0 and (marginal.kinks.get(s) == 1 or margin_at(marginal, s).negative)
    require(fails, f"the condition fails at s = {step.text('s')}")
    return s
