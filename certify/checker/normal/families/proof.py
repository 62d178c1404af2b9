"""A claim about a range of dimensions or a family: steps that cover it, or one counterexample."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial

from certify.checker import registry
from certify.checker.analysis import signs
from certify.checker.analysis.boxes import Side, holds
from certify.checker.normal.families.region import Region, coordinate, inside, require_cover
from certify.checker.normal.proof import Point, verify_case
from certify.checker.registry import Found
from certify.claims.certificate import Step, exact_number, require_keys
from certify.claims.errors import BadInput, Malformed, require
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import excerpt, number_text
from certify.claims.normal.prior_claim import MAX_K, Dimensions, PriorClaim, parse_dimensions

#: The rules that are proved for a κ below k, and for an unknown variance unless they say otherwise.
_ANY_MODEL = ("monotone", "envelope", "corners", "sandwich")


def replay_region(region: Region, steps: list[Step]) -> None:
    """Verify that the steps, of which there is at least one, prove the claim in the region."""
    first, kind = steps[0], region.claim.kind
    place = "region-stein" if kind == "minimax" else f"region-{kind}"
    if region.claim.prior.is_estimator:
        place = "region-estimator"
    elif not region.terms.is_plain:
        require(first.rule in _ANY_MODEL, f"the rule {first.rule} holds in this model")
    if place == "region-stein" and first.rule in registry.RULES["bounds"]:
        registry.rule_for("comparison", "tail")(region, steps)
    else:
        require(len(steps) == 1, f"a {first.rule} step stands alone")
        registry.apply(place, first, region)


def verify(
    claim: PriorClaim,
    verdict: str,
    steps: list[Step],
    replay_member: Callable[[Point, list[Step]], Found] | None = None,
    replay_region: Callable[[Region, list[Step]], None] = replay_region,
) -> Found:
    """Verify the claim for every member, of which there is one, or refute it for one.

    A claim that only has the same cases, such as domination, brings its own two ways to replay.
    """
    replay_member = replay_member or partial(verify_case, claim, verdict)
    if verdict == "refuted":
        require([step.rule for step in steps] == ["member"], "the refutation is one member step")
        point = _read_member(claim, steps[0])
        finding, limits = replay_member(point, steps[0].steps("proof"))
        case = name_of(point)
        if claim.within and claim.within.model.q:  # The statement calls this dimension d.
            case = case.replace("k", "d", 1)
        return Found(", ".join(filter(None, [f"for {case}", finding])), limits)
    regions, limits = [], ()
    for step in steps:
        if step.rule == "member":
            require(not claim.prior.ranges, "a member step covers a whole dimension")
            point = _read_member(claim, step)
            regions.append(Region(claim, Dimensions(int(point["k"]), int(point["k"])), {}))
            limits += replay_member(point, step.steps("proof")).limits
            continue
        regions.append(region := _read_region(claim, step))
        if proof := step.steps("proof"):
            replay_region(region, proof)
        else:
            require(region.is_empty, "a region without a proof has no member")
        limits += region.limits
    require_cover(claim, regions)
    return Found("", tuple(dict.fromkeys(limits)))


def name_of(point: Point) -> str:
    return ", ".join(f"{name} = {number_text(value)}" for name, value in point.items())


def contains(claim: PriorClaim, point: Point) -> bool:
    """True only if the point is a member of the family."""
    with suppress(BadInput):
        return claim.k.first <= point["k"] <= (claim.k.last or point["k"]) and all(
            holds((point[name] - signs.constant(meaning(end.value, point))) * side, {}, end.open)
            for name, lower, upper in claim.prior.ranges
            for end, side in ((lower, 1), (upper, -1))
            if end
        )
    return False


def _table(claim: PriorClaim, step: Step, key: str) -> dict[str, object]:
    """A step's object with one entry for each parameter."""
    table = step.data[key]
    if not isinstance(table, dict):
        raise Malformed(f"{key!r} in a {step.rule!r} step must be an object")
    require_keys(table, f"{key!r} in a {step.rule!r} step", [r.name for r in claim.prior.ranges])
    return {r.name: table[r.name] for r in claim.prior.ranges}


def _read_member(claim: PriorClaim, step: Step) -> Point:
    step.keys("k", "at", "proof")
    point = {"k": Fraction(step.integer("k", 3, MAX_K))}
    point |= {name: exact_number(x, name) for name, x in _table(claim, step, "at").items()}
    require(contains(claim, point), f"the case {name_of(point)} belongs to the claim")
    return point


def _read_region(claim: PriorClaim, step: Step) -> Region:
    if step.rule != "region":
        raise Malformed(f"{excerpt(step.rule)} is not a rule for a range or a family")
    step.keys("k", "box", "proof")
    k, sides = step.parsed("k", parse_dimensions), {}
    for bounds, ends in zip(claim.prior.ranges, _table(claim, step, "box").values(), strict=True):
        if not isinstance(ends, list) or len(ends) != 2:
            raise Malformed("each entry of a box must be a list of two ends")
        lower, upper = (
            None if end == infinite else exact_number(end, "an end of a box")
            for end, infinite in zip(ends, ("-inf", "inf"), strict=True)
        )
        whole = coordinate(bounds)[0]
        opens = whole.open_lower and lower == whole.lower, whole.open_upper and upper == whole.upper
        sides[bounds.name] = Side(lower, upper, *opens)
        ordered = lower is None or upper is None or lower < upper
        require(ordered and inside(sides[bounds.name], whole), "a box lies within the family")
    return Region(claim, k, sides)
