"""The rules that compare every member of a region with a few priors L and U.

With `envelope` and `corners`, r₀ is at least that of some L, while r₁ and the share of large t are
at most those of some U. With `sandwich`, each moment lies between those of L and U.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from certify.checker import registry
from certify.checker.analysis.boxes import is_affine
from certify.checker.analysis.smooth import Smooth
from certify.checker.arithmetic.model import Model
from certify.checker.normal.cases import Cases
from certify.checker.normal.families import sandwich as pointwise
from certify.checker.normal.families import validity
from certify.checker.normal.families.region import Region
from certify.checker.normal.families.stand_in import Squeeze, StandIn
from certify.checker.normal.marginals import mixture
from certify.checker.normal.marginals.base import ScaleMixture
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.marginals.mixture import Quadrature
from certify.checker.normal.problem import Problem
from certify.checker.normal.proof import problem_in
from certify.checker.normal.stein import stretches, tail
from certify.checker.normal.stein.cell import as_mixture
from certify.checker.normal.stein.shape import psi, require_shape, steady_psi
from certify.checker.normal.unknown_variance import UnknownVariance
from certify.claims.certificate import Step
from certify.claims.context import precision, remembered
from certify.claims.errors import Unproved, require
from certify.claims.language.calculus import is_rational_function, nodes, substitute
from certify.claims.language.expr import ONE, ZERO, Call, Expr, variables
from certify.claims.normal.forms import Atom, K, Mixture, Part, T, cut_point
from certify.claims.normal.members import member
from certify.claims.normal.priors import parse_prior

_SIDES = {"below": -1, "above": 1}


class Comparison(NamedTuple):
    #: The members as they are compared.
    form: Mixture
    #: What the cells must hold for, and what the tail's inequality must hold for.
    pairs: list[StandIn]
    tails: list[Quadrature]
    #: Functions of t below (-1) and above (1) the members' ψ, as `require_shape` takes them.
    band: tuple[tuple[int, Expr], ...] = ()


def envelope(region: Region, form: Mixture, step: Step) -> Comparison:
    """Priors whose ψ lies below and above that of every member."""
    step.keys("above", optional=["below"])
    alone = {part.lower for part in form.parts} == {0} and not form.atoms
    require(alone, "the prior has no atom, and v is unbounded")
    dimensions = {"below": region.k.first, "above": region.k.last or region.k.first}
    bounds = {key: _bound(step.text(key), k) for key, k in dimensions.items() if key in step.data}
    above = bounds["above"][0]
    end = above.form.parts[0].upper
    form = validity.stretched(form) if end == 1 else form
    parts = [*form.parts, *(found.form.parts[0] for found, _ in bounds.values())]
    require({part[1:] for part in parts} == {(ZERO, end)}, "a bound has the span of the members")
    for part, (key, (_, bound)) in product(form.parts, bounds.items()):
        within = _is_beyond(region, part, bound, dimensions[key], _SIDES[key])
        require(within, f"a bound is {key} every member")
    band = tuple((_SIDES[key], psi(bound.f, found.k)) for key, (found, bound) in bounds.items())
    below = bounds["below"][0] if "below" in bounds else None
    integrals = above if isinstance(above, Quadrature) else Quadrature(above.form, above.k)
    return Comparison(form, [StandIn(below, above)], [integrals], band if below else ())


def _is_beyond(region: Region, part: Part, bound: Smooth, k: int, side: int) -> bool:
    """True only if the bound's ψ, in dimension k, lies on that side of the part's."""
    density, span = region.smooth(part), (T, ZERO, part.upper)
    gaps = [bound.log_slope - density.log_slope + (k - region.dimension) / (2 * T)]
    if not is_rational_function(gaps[0]):
        gaps.insert(0, psi(bound.f, k) - steady_psi(region, density, span))
    return any(region.holds(gap * side, span=span) for gap in gaps)


@remembered(16)
def _bound(text: str, k: int) -> tuple[ScaleMixture, Smooth]:
    """The marginal of one prior, and its one positive, smooth density."""
    prior = parse_prior(text)
    require(not prior.ranges, "a bound is one prior")
    found = as_mixture(marginal_of(member(prior, k)))
    require(not found.form.atoms and len(found.form.parts) == 1, "a bound is one density")
    return found, Cases(k).smooth(found.form.parts[0])


def corners(region: Region, form: Mixture, step: Step) -> Comparison:
    """Every member is an average of the priors at the region's corners."""
    step.keys()
    places = [x for part in form.parts for x in part[1:]] + [atom.t for atom in form.atoms]
    amounts = [part.density for part in form.parts] + [atom.weight for atom in form.atoms]
    axes = {x: side for x, side in region.box.items() if x in variables(*amounts)}
    places += [node for f in amounts for node in nodes(f) if isinstance(node, Call)]
    slopes = (is_affine(f, x) for x in axes for f in amounts)
    affine = not region.varies(*places) and all(slopes)
    require(affine, "only the weights of a finite mixture vary, each affine in each parameter")
    ends = [[end for end in side[:2] if end is not None] for side in axes.values()]
    require(all(len(pair) == 2 for pair in ends), "the region is bounded")
    found = []
    for corner in product(*ends):
        at = dict(zip(axes, corner, strict=True))
        parts = [part._replace(density=substitute(part.density, at)) for part in form.parts]
        atoms = tuple(Atom(substitute(atom.weight, at), atom.t) for atom in form.atoms)
        corner_form = Mixture(tuple(part for part in parts if part.density != 0), atoms)
        found.append(mixture.build(corner_form, region.k.first))
    pairs = [StandIn(*pair) for pair in product(found, found)]
    return Comparison(form, pairs, found, _corner_band(found) if len(form.parts) > 1 else ())


def _corner_band(found: list[Quadrature]) -> tuple[tuple[int, Expr], ...]:
    """ψ of each corner as a whole, if all are smooth next to t = 0. A member's is their average."""
    with suppress(Unproved):
        starts = [tail.first_stretch(corner.form) for corner in found]
        require(all(density != 0 for density, _ in starts), "each corner has a density there")
        cases = Cases(found[0].k)
        shapes = [psi(cases.smooth(Part(f, ZERO, end)).f, found[0].k) for f, end in starts]
        return tuple(product((-1, 1), shapes))
    return ()


def sandwich(region: Region, form: Mixture, step: Step) -> Comparison:
    """Every member lies between two measures, which are found from its formula."""
    step.keys()
    scaled = form
    if len(form.parts) == 1 and not form.atoms:
        scaled = Mixture((form.parts[0]._replace(density=region.profile(form.parts[0])),))
    below, above = pointwise.between(region, scaled)
    return Comparison(form, [Squeeze(below, above)], [pointwise.Worst(below, above)])


def bounds_of(region: Region, step: Step) -> Comparison:
    """Priors that are proved to bound the members. Pairs are tested in the first dimension."""
    single = region.k.first == region.k.last
    require(single or step.rule == "envelope", "the region has one dimension")
    rule: Callable[..., Comparison] = registry.rule_for("bounds", step.rule)
    found = rule(region, validity.mixture_of(region), step)
    problem = problem_in(region.claim, region.k.first)
    if isinstance(problem, UnknownVariance):
        require(single, "with an unknown variance, the region has one dimension")
        return _studentised(found, problem, step.rule)
    for pair in found.pairs:
        pair.k, pair.problem = region.k.first, problem or Problem(region.k.first)
    return found


def _studentised(found: Comparison, problem: UnknownVariance, rule: str) -> Comparison:
    """The same bounds under the kernel of an unknown variance."""
    from certify.checker.normal.families.studentised import RatioBounds, studentised

    if rule == "corners":  # Each of the three ratios is at its worst in some corner.
        ends = [studentised(corner, problem) for corner in found.tails]
        return Comparison(found.form, [RatioBounds(*x) for x in product(ends, ends, ends)], [*ends])
    (pair,) = found.pairs
    below = studentised(pair.below, problem) if pair.below else None
    above = studentised(pair.above, problem)
    if rule == "sandwich" and below:
        worst = pointwise.Worst(below, above)
        return Comparison(found.form, [RatioBounds(below, above, None)], [worst])
    return Comparison(found.form, [RatioBounds(below, above, above)], [above])


def compare(region: Region, steps: list[Step]) -> None:
    """Replay the step that gives the bounds, one `tail`, and a `pair` for each L and each U.

    A bound on the risk may come last. The pair then starts where its cells end.
    """
    with precision(steps[0].bits):
        form, pairs, tails, band = bounds_of(region, steps[0])
    start = ZERO
    if (region.claim.kind, steps[-1].rule, len(pairs)) == ("minimax", "risk", 1):
        same = region.k.first == region.k.last and form == validity.mixture_of(region)
        require(same, "a bound on the risk is for one dimension, and a span that is not stretched")
        start, steps = _require_risk(pairs[0].ceiling(), steps[3:]), steps[:3]
    expected = ["tail", *["pair"] * len(pairs)]
    require([step.rule for step in steps[1:]] == expected, "a tail and every pair follow")
    closing = steps[1]
    optional = ["sigma"] if len(tails) == 1 and steps[0].rule != "sandwich" else []
    closing.keys("from", "epsilon", "tau", "lo", "hi", optional=["rise", *optional])
    with precision(closing.bits):
        require_shape(region, form, closing.number("epsilon"), closing, band)
        room = room_of(region, closing)
        closes = all(tail.outweighs(integrals, room, closing) for integrals in tails)
    require(closes, f"the tail closes from s = {closing.text('from')}")
    for pair, step in zip(pairs, steps[2:], strict=True):
        step.keys("proof")
        cells = step.steps("proof")
        require(all(c.rule in ("origin", "cell") for c in cells), "a pair holds only cells")
        proved = [stretches.apply(pair, cell) for cell in cells]
        stretches.require_cover([*proved, (closing.number("from"), None)], start)


def room_of(region: Region, tail: Step) -> Fraction:
    """The least slack of the tail's bounds in any dimension of the region."""
    lo, hi = (cut_point(region.choice(tail, key)) for key in ("lo", "hi"))
    return cut_point(substitute(region.terms.slack(lo, hi), {K: region.k.first * ONE}))


def _require_risk(ceiling: StandIn, steps: list[Step]) -> Fraction:
    """Bound every member's risk by k, given Stein's condition from the returned s on."""
    from certify.checker.normal.risk.bound import require_bounded
    from certify.checker.normal.risk.unbiased import read_cells

    cells = read_cells(ceiling, steps[:-1])
    plain = (cell for cell, step in zip(cells, steps, strict=False) if not step.number("order"))
    require(all(c.excess.bounds().nonpositive for c in plain), "U ≤ 0 on each cell of order 0")
    for i in (i for i, step in enumerate(steps[:-1]) if not step.number("order")):
        cells[i] = cells[i]._replace(pull=Model.of([0], 1))  # There 2r·Q has no bound from below.
    with precision(steps[-1].bits):
        require_bounded(ceiling, cells, steps[-1])
    return cells[-1].upper
