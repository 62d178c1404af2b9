"""That one estimator dominates another, or does not. docs/proofs/risk.md has the argument."""

from fractions import Fraction
from functools import partial

from certify.checker import registry
from certify.checker.normal.comparing import pieces
from certify.checker.normal.families import proof as families
from certify.checker.normal.families.region import Region
from certify.checker.normal.families.validity import family_form
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.marginals.existence import Existing
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.marginals.shrinker import require_tame
from certify.checker.normal.proof import Point, case_of, limits_of
from certify.checker.normal.proof import verify as verify_minimax
from certify.checker.normal.risk import bound, proof, unbiased
from certify.checker.normal.risk.exact import risk_at
from certify.checker.normal.risk.tails import risk_tail
from certify.checker.normal.risk.unbiased import Cell
from certify.checker.registry import Found
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import require
from certify.claims.language.calculus import derivative, together
from certify.claims.language.expr import ONE
from certify.claims.normal.forms import Mixture, W
from certify.claims.normal.model_claim import is_scale_mixture
from certify.claims.normal.prior_claim import PriorClaim
from certify.claims.normal.priors import Prior
from certify.claims.normal.risk_claims import Domination, reduced

#: The estimator X itself.
UNSHRUNK = "estimator(0)"


def verify(claim: Domination, verdict: str, steps: list[Step]) -> Found:
    about, rival = reduced(proof.valid(claim.about)), reduced(claim.rival)
    if [step.rule for step in steps] == ["improves"]:
        steps[0].keys("proof")
        holds = verdict == "proved" and str(rival.prior) == UNSHRUNK
        require(holds and is_scale_mixture(about.prior), "a scale mixture is compared with X")
        return verify_minimax(claim.about, verdict, steps[0].steps("proof"))._replace(finding="")
    member, region = partial(_member, about, rival, verdict), partial(replay_region, rival.prior)
    finding, limits = families.verify(about, verdict, steps, member, region)
    return Found(finding.partition(", ")[2] if about.single else finding, limits)


def replay_region(rival: Prior, region: Region, steps: list[Step]) -> None:
    require(len(steps) == 1, f"a {steps[0].rule} step stands alone")
    registry.apply("region-dominates", steps[0], region, rival)


def pointwise(region: Region, rival: Prior, step: Step) -> None:
    """U is at most the rival's for every w, and less on some stretch."""
    strict = pieces.require_below(region, pieces.formula_of(region, rival), step)
    require(strict, "the estimate of the risk is less than the rival's on some stretch")


def positive_part(region: Region, rival: Prior, step: Step) -> None:
    """φ is the rival's, or else lies between that and w, so that it reverses x less."""
    step.keys("size")
    size, strict = region.choice(step, "size"), False
    both = [pieces.formula_of(region, prior) for prior in (region.claim.prior, rival)]
    for (phi, other), span in pieces.cut(region, both, pieces.WHOLE):
        gap = together(other - phi)
        rooms = [size - phi, size + phi, *([] if gap == 0 else [gap, together(phi - W)])]
        require(all(region.holds(f, span=span) for f in rooms), "φ only truncates the rival's")
        strict = strict or region.holds(gap, True, span)
    require(strict, "φ is below the rival's on some stretch")


def kubokawa(region: Region, rival: Prior, step: Step) -> None:
    """φ rises from below the constant of James and Stein, and is at least that of `harmonic`."""
    step.keys()
    k, _, n, prior_of_variance = region.terms
    spread = ONE if n is None else n + 2
    level = (k - 2) / spread
    require(together(pieces.formula_of(region, rival) - level) == 0, "the rival is james-stein")
    if isinstance(form := family_form(region), Mixture):
        is_harmonic = form.beta_shapes() == (-ONE, ONE) and not prior_of_variance
        require(is_harmonic, "the prior is harmonic, and the variance prior is 0")
        return
    strict, whole = False, [pieces.formula_of(region, region.claim.prior)]
    for (phi,), span in pieces.cut(region, whole, pieces.WHOLE):
        slope, gap = derivative(phi, W), level - phi
        speed = 2 * W * slope * (ONE if n is None else 1 + W) - spread * gap * (W - phi)
        holds = all(region.holds(f, span=span) for f in (phi, slope, gap, speed))
        require(holds, "φ rises fast enough, from at least 0 to the constant of james-stein")
        strict = strict or region.holds(gap, True, span)
    require(strict, "φ is below that constant on some stretch")


def _member(
    about: PriorClaim, rival: PriorClaim, verdict: str, point: Point, steps: list[Step]
) -> Found:
    """Compare the two at one point. The rival sees only its k."""
    both = Existing(*case_of(about, point)), Existing(*case_of(rival, {"k": point["k"]}))
    finding = _compare(both[0].marginal, both[1].marginal, verdict, steps)
    places = ((i, x) for i, each in enumerate(both, 1) for x in limits_of(each.form, each.gaps))
    return Found(finding, tuple(f"{place} for `δ_{i}`" for i, place in places))


def _compare(own: Marginal, other: Marginal, verdict: str, steps: list[Step]) -> str:
    rules = [step.rule for step in steps]
    if verdict == "proved":
        require(rules[-2:] == ["risk", "risk-tail"], "the proof ends with risk and risk-tail")
        require_dominates(own, other, steps)
        return ""
    if rules == ["same"]:
        same(own, other, steps[0])
        return "the two have the same risk at every θ"
    excess = unbiased.least_gap(steps, "risk-at", [(own, risk_at), (other, risk_at)])
    return proof.exceeding(own.problem.setting, steps[-1], "that of `δ_2`", excess)


def difference(own: Cell, other: Cell) -> Cell:
    """A cell of the difference of the two estimates of risk."""
    order = max(own.excess.order, other.excess.order)
    return own._replace(excess=own.excess.truncated(order) - other.excess.truncated(order))


def require_dominates(own: Marginal, other: Marginal, steps: list[Step]) -> None:
    """The `risk` rule for the difference of the two U."""
    *others, step, tail = steps
    cells = list(map(difference, *(unbiased.read_cells(m, others) for m in (own, other))))
    with precision(tail.bits):
        risk_tail(own, other, cells[-1].upper, tail)
    with precision(step.bits):
        start, order = cells[0].lower, unbiased.read_terms(step)[1]
        ceiling = bound.head_ceiling(own, start, order) + bound.head_floor(other, start)
        strict = bound.require_nonpositive(own.problem, ceiling, cells, step)
    require(strict, "the risk is less than the rival's somewhere")


def same(own: Marginal, other: Marginal, step: Step) -> None:
    """The two are one estimator, or two formulas with one estimate of the risk."""
    step.keys()
    if isinstance(own, Formula) and isinstance(other, Formula):
        equal = together(own.ratio - other.ratio) == 0
        if not equal and (equal := together(own.margin - other.margin) == 0):
            require_tame(own)
            require_tame(other)
    elif isinstance(own, ScaleMixture) and isinstance(other, ScaleMixture):
        shapes = own.form.beta_shapes()
        equal = own.form == other.form or (bool(shapes) and shapes == other.form.beta_shapes())
    else:
        equal = _profile(own) is not None and _profile(own) == _profile(other)
    require(equal, "the two estimators have the same risk")


def _profile(marginal: Marginal) -> tuple[object, Fraction, Fraction | None] | None:
    from certify.checker.normal.marginals.radial import Radial

    if not isinstance(marginal, Radial):
        return None
    return marginal.profile.g, marginal.profile.lower, marginal.profile.upper
