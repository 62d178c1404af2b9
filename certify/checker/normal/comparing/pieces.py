"""Estimators given by formulas, in a whole region of dimensions and parameters at once.

Each is cut at its kinks, which may move with the member. docs/proofs/risk.md has the argument.
"""

from collections.abc import Iterator

from certify.checker.algebra.walker import unforked
from certify.checker.normal.cases import Span
from certify.checker.normal.families.region import Region
from certify.checker.normal.marginals.shrinker import excess_of
from certify.claims.certificate import Step
from certify.claims.errors import Unproved, require
from certify.claims.language.calculus import linear_slope, substitute, together
from certify.claims.language.expr import ZERO, Expr, Node, power
from certify.claims.normal.forms import Shrinking, W
from certify.claims.normal.members import member
from certify.claims.normal.priors import Prior

WHOLE: Span = (W, ZERO, None)


def formula_of(region: Region, prior: Prior) -> Expr:
    """φ, once it is proved to be defined, and so continuous, for all w > 0 in every member."""
    found = member(prior, region.dimension, {r.name: region.scope[r.name] for r in prior.ranges})
    if not isinstance(found.form, Shrinking):
        raise Unproved("this rule holds for an estimator that is given by its formula")
    region.require_valid(found)
    phi, gaps = found.form.reading(region.terms.df).discharged(lambda c: region.discharge(c, WHOLE))
    require(not gaps, "the formula is defined for every w > 0")
    return phi


def cut(region: Region, formulas: list[Expr], span: Span) -> Iterator[tuple[list[Expr], Span]]:
    """Spans that make up this one, each with formulas that equal these there and have no kink."""
    fork = next((f.fork for f in formulas if isinstance(f, Node) and f.fork), None)
    if fork is None:
        yield formulas, span
        return
    require(fork.name == "abs", "the only functions with two formulas are abs, min and max")
    z, (_, lower, upper) = fork.args[0], span
    parts = [(side, span) for side in (1, -1) if region.holds(z * side, span=span)][:1]
    for line in () if parts else (z, together(z * W), together(z / W)):
        if (slope := linear_slope(line, W)) is not None and (side := region.sign(slope)):
            root = together(-substitute(together(line), {W: ZERO}) * power(slope, -1))
            inside = [root - lower] if upper is None else [root - lower, upper - root]
            if all(region.holds(x, True) for x in inside):
                parts = [(-side, (W, lower, root)), (side, (W, root, upper))]
                break
    require(bool(parts), "each kink lies at a known place in every member")
    for side, part in parts:
        yield from cut(region, [unforked(f, fork, side > 0) for f in formulas], part)


def require_below(region: Region, rival: Expr, step: Step) -> bool:
    """Verify that both φ are bounded, and that U is at most the rival's. True if less somewhere."""
    step.keys("size")
    size, strict = region.choice(step, "size"), False
    for both, span in cut(region, [formula_of(region, region.claim.prior), rival], WHOLE):
        rooms = (size + phi * side for phi in both for side in (1, -1))
        require(all(region.holds(room, span=span) for room in rooms), "|φ| is at most the size")
        gain = together(excess_of(both[1], region.terms) - excess_of(both[0], region.terms))
        require(region.holds(gain, span=span), "the estimate of the risk is low enough")
        strict = strict or region.holds(gain, True, span)
    return strict


def pieces(region: Region, step: Step) -> None:
    """Stein's condition holds between the kinks."""
    require_below(region, ZERO, step)
