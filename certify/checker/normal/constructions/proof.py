"""Claims about a constructed m. docs/proofs/constructions.md has the steps and their proofs."""

from fractions import Fraction

from certify.checker import registry
from certify.checker.algebra.walker import enclose, value_at
from certify.checker.analysis import analytic, signs
from certify.checker.normal.constructions import positivity
from certify.checker.normal.constructions.base import Root
from certify.checker.normal.constructions.mixture import MixtureRoot
from certify.checker.normal.constructions.spherical import SphericalRoot
from certify.checker.normal.properties import is_marginal
from certify.checker.registry import Found
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import require
from certify.claims.language.calculus import together
from certify.claims.language.expr import ZERO, Expr, power
from certify.claims.language.syntax import number_text
from certify.claims.normal.construction import Construction, ConstructionFamily
from certify.claims.normal.forms import S, U


def root_of(claim: Construction) -> SphericalRoot | MixtureRoot:
    return SphericalRoot(claim) if claim.form == "spherical" else MixtureRoot(claim)


def verify(claim: Construction | ConstructionFamily, verdict: str, steps: list[Step]) -> Found:
    if isinstance(claim, Construction):
        return Found(replay_on(root_of(claim), claim.asked, verdict, steps))
    found: Found = registry.load("normal.constructions.family:verify")(claim, verdict, steps)
    return found


def replay_on(
    root: SphericalRoot | MixtureRoot, asked: str, verdict: str, steps: list[Step]
) -> str:
    require(bool(steps), "the proof has a step")
    first = steps[0]
    if (asked, verdict) == ("stein", "proved"):
        require(first.rule == "sign", "the proof starts with a sign step")
        with precision(first.bits):
            sign(root, first)
        if isinstance(root, SphericalRoot):
            positivity.require_positive(root, steps[1:])
        else:
            require(len(steps) == 1 and root.c1 * root.c2 >= 0, "c₁c₂ ≥ 0, with no further step")
        return ""
    if isinstance(root, SphericalRoot) and first.rule in positivity.REFUTING:
        require(verdict == "refuted", "a zero of m refutes the claim")
        return positivity.require_zero(root, steps)
    require(len(steps) == 1, "the proof is one step")
    if asked == "is-marginal" and (formula := root.elementary_marginal()) is not None:
        return is_marginal.apply(formula, root.k, verdict, first)
    place = "construction-not-stein" if asked == "stein" else "construction-not-marginal"
    require(verdict == "refuted", "m has a closed form that shows a prior")
    return str(registry.apply(place, first, root))


def margin(root: Root) -> Expr:
    """A function that is nonnegative just where Δ√m ≤ 0. For a mixture it needs c₁c₂ ≥ 0."""
    if isinstance(root, MixtureRoot):
        return together(root.k - root.q) if root.c1 else ZERO
    return -root.phi


def sign(root: Root, step: Step) -> None:
    step.keys()
    signs.require_nonnegative(margin(root), root.x, ZERO, None)


def witness(root: Root, step: Step) -> str:
    step.keys("at")
    point, mixture = step.number("at"), isinstance(root, MixtureRoot)
    require(not mixture or root.c1 * root.c2 >= 0, "c₁c₂ ≥ 0")
    require(point > 0 and value_at(margin(root), root.x, point).negative, "φ is too large there")
    return f"φ > {'k/s' if mixture else 0} at {root.x.name} = {number_text(point)}"


def opposite(root: Root, step: Step) -> str:
    step.keys()
    require(isinstance(root, MixtureRoot) and root.c1 * root.c2 < 0, "c₁c₂ < 0 in the mixture form")
    return "as c₁ and c₂ have opposite signs, m has a zero or Δ√m > 0 somewhere"


def singular(root: Root, step: Step) -> str:
    """m cannot be analytic at a point s ≤ 0, or positive at 0."""
    step.keys("at", "order")
    point, order = step.number("at"), step.integer("order", 2, is_marginal.MAX_TERMS)
    if isinstance(root, SphericalRoot):
        require(point == 0, "the point is 0 in the spherical form")
        if root.c1 or signs.is_proved_positive(power(root.nu_squared - root.h**2, 2)):
            return "m has no finite positive limit at 0"
        analytic.require_no_series(analytic.germ_at(root.potential, U, ZERO, order), Fraction(2))
        return "m is not a smooth function of ‖x‖² at 0"
    phi, s = analytic.continued(root.phi, S, point)
    germ = analytic.germ_at((s - point) * phi, s, point, order)
    large, residue, _ = germ.split()
    natural = 1 - residue if point else -residue / 2  # For a marginal, a natural number.
    if not analytic.final_sign(large) and analytic.may_be_natural(natural):
        analytic.require_no_series(germ)
    return f"a marginal is an entire function of s, and m is singular at s = {number_text(point)}"


def algebraic(root: Root, step: Step) -> str:
    step.keys("order")
    order = step.integer("order", 2, is_marginal.MAX_TERMS)
    require(analytic.is_algebraic(root.phi), "φ is algebraic")
    if isinstance(root, SphericalRoot):
        limit = enclose(signs.limit(root.potential, U, None, 1))
        require((limit - root.k**2 / 4).negative, "m grows more slowly than ‖x‖²")
    else:
        signs.limit(S * root.phi, S, None, 1)
    require(analytic.final_sign(analytic.germ_at(root.phi, root.x, None, order)) != 0, "φ ≠ 0")
    return "a marginal is an entire function of ‖x‖², and by Liouville's theorem m is not"


def moments(root: Root, step: Step) -> str:
    return is_marginal.moments(root.coefficients, root.k, step)
