"""The argument for a claim about a prior: its split over dimensions and parameters."""

from collections.abc import Iterator

from certify.checker.normal.families.region import coordinate
from certify.claims.certificate import Step, exact_number
from certify.claims.language.ranges import Range
from certify.claims.language.syntax import parse, show
from certify.claims.normal.prior_claim import Dimensions, PriorClaim, parse_dimensions
from certify.reports.proofs import kernels, marginals, properties, risk, stein
from certify.reports.proofs.grouping import Row, grouped
from certify.reports.proofs.regions import region
from certify.reports.proofs.texts import Context, say, text_of
from certify.reports.theorems.labels import listed
from certify.reports.theorems.outcomes import Case, Outcome, joined, phrase
from certify.reports.typesetting.document import Block
from certify.reports.typesetting.tidying import numeral


def _stein(context: Context, steps: list[Step]) -> str:
    return stein.condition(context, steps) if context.proved else say(context, "not-stein", steps)


#: For each kind of claim, the argument for one prior in one dimension.
_ARGUMENTS = {
    "stein": _stein,
    "minimax": risk.minimax,
    "proper": properties.proper,
    "admissible": properties.admissible,
    "is-marginal": marginals.is_marginal,
}


def argue(outcome: Outcome, parts: dict[str, str]) -> list[Block]:
    """The proof of one part of a theorem. `parts` has the label of the part for each kind."""
    rows: list[Row] = []
    places: list[tuple[Dimensions, list[str]]] = []
    for k, box, text in _pieces(outcome):
        keys = {"$k$": f"${k.first if k.first == k.last else k.phrase}$"}
        keys |= {f"`{name}`": f"${cell}$" for name, (cell, _) in box.items()}
        places.append((k, [words for _, words in box.values() if words]))
        rows.append(Row(keys, text))

    def opening(indices: list[int]) -> str:
        where = phrase(joined(places[i][0] for i in indices), "or")
        if len(indices) == 1:
            return f"Let {listed([where, *places[indices[0]][1]])}"
        if any(places[i][1] for i in indices):
            return f"Consider {len(indices)} cases in which {where}"
        return f"Let {where}"

    blocks = grouped(rows, opening)
    if outcome.implied:
        blocks.append(_implication(outcome, parts))
    if outcome.kind == "stein" and outcome.holds:
        where = "Where Stein's condition holds," if outcome.fails else "Hence"
        blocks.append(f"{where} $δ$ is minimax by {stein.SUFFICIENT}.")
    return blocks


def _pieces(outcome: Outcome) -> Iterator[tuple[Dimensions, dict[str, tuple[str, str]], str]]:
    """The dimensions, parameters and text of each case that does not follow from another part."""
    implied = joined(case.k for case in outcome.implied)
    for case in outcome.cases:
        context, steps = Context(case.theorem, case), case.theorem.certificate.proof
        if case.claim.single:
            if not case.proved or joined([*implied, case.k]) != implied:
                yield case.k, {}, _ARGUMENTS[outcome.kind](context, steps)
            continue
        for step in sorted(steps, key=lambda step: _dimensions(step).first):
            if not case.proved or joined([*implied, _dimensions(step)]) != implied:
                yield _dimensions(step), _box(case, step), say(context, "family", [step])


def _implication(outcome: Outcome, parts: dict[str, str]) -> str:
    where = phrase(joined(case.k for case in outcome.implied))
    if outcome.kind == "minimax":
        return f"For {where}, $δ$ is minimax by part {parts['stein']}."
    return (
        f"For {where}, part {parts['minimax']} shows that $δ$ is not minimax, so the condition "
        f"fails by {stein.SUFFICIENT}."
    )


def kernel_of(claim: PriorClaim, proof: str) -> str:
    """What f and ψ are for this prior, as far as the proof uses them."""
    if not claim.prior.is_prior or str(stein.KERNEL) not in proof:
        return ""
    text, found = "", kernels.kernel(claim)
    if claim.prior.components[0].name in ("radial", "density"):
        text = (
            "The density of $θ$ is the Laplace transform, in $‖θ‖²/2$, of a nonnegative measure, "
            "so the prior is a scale mixture of normals. "
        )
    if found and found.f:
        text += f"On ${found.lower} < t < {found.upper}$ we have $f(t) ∝ {found.f}$"
        shown = found.psi and str(stein.SHAPE) in proof
        text += f", so that $ψ(t) = {found.psi}$." if shown else "."
    return text.strip()


def _dimensions(step: Step) -> Dimensions:
    if step.rule == "member":
        return Dimensions(int(step.number("k")), int(step.number("k")))
    return parse_dimensions(step.text("k"))


def _box(case: Case, step: Step) -> dict[str, tuple[str, str]]:
    """For each parameter, its values in the step: as a cell, and in words unless they are all."""
    found = {}
    for old, bounds in zip(case.names, case.claim.prior.ranges, strict=True):
        name = bounds.name
        if step.rule == "member":
            point = numeral(exact_number(step.data["at"][old], old))
            found[name] = point, f"$`{name}` = {point}$"
            continue
        ends, whole = step.data["box"][old], coordinate(bounds)[0]
        lower, upper = (_parameter(case.claim, bounds, end) for end in ends)
        numbers = [None if end.endswith("inf") else exact_number(end, old) for end in ends]
        left = "(" if numbers[0] == whole.lower and whole.open_lower else "["
        right = ")" if numbers[1] == whole.upper and whole.open_upper else "]"
        cell = f"{left}{lower}, {upper}{right}"
        found[name] = cell, "" if numbers == [whole.lower, whole.upper] else f"$`{name}` ∈ {cell}$"
    return found


def _parameter(claim: PriorClaim, bounds: Range, place: str) -> str:
    """The parameter's value at a value of its coordinate."""
    if place.endswith("inf"):
        return place.replace("inf", "∞")
    if coordinate(bounds)[1]:
        return numeral(exact_number(place, bounds.name))
    ends = [show(end.value) for end in (bounds.lower, bounds.upper) if end]
    width = f"({ends[1]})-({ends[0]})" if len(ends) == 2 else "1"
    return kernels.gathered(parse(f"({ends[0]})+({place})*({width})"), claim)


@text_of("family", "member")
def _member(context: Context, steps: list[Step]) -> str:
    return _ARGUMENTS[context.about.claim.kind](context, steps[0].steps("proof"))


@text_of("family", "region")
def _region(context: Context, steps: list[Step]) -> str:
    return region(context, steps[0].steps("proof"))
