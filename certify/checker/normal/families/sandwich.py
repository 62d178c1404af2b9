"""Two measures between which every member of a region lies, for the `sandwich` rule."""

from fractions import Fraction
from typing import Any

from certify.checker.analysis import boxes
from certify.checker.analysis.boxes import Side
from certify.checker.analysis.brackets import Brackets
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.families.region import Region
from certify.checker.normal.marginals.mixture import Quadrature, build, masses
from certify.claims.context import remembered
from certify.claims.errors import BadInput, Unproved, require
from certify.claims.language.expr import ONE, ZERO, Expr, factors_of, power
from certify.claims.normal.forms import Atom, Mixture, Part, T, cut_point

_MASS_BITS = 16


def _numbers(region: Region, f: Expr) -> tuple[Fraction, Fraction]:
    """The least and greatest that an atom or a truncation point may be."""
    low, high = map(cut_point, Brackets({**region.box, T: Side(ZERO, ONE)}, T)(f))
    return low, high


def part_between(region: Region, part: Part) -> tuple[Part, Part]:
    """Nonnegative densities below and above a valid part, each taken as 0 outside its span."""
    starts, ends = _numbers(region, part.lower), _numbers(region, part.upper)
    require(0 <= starts[0] <= starts[1] < ends[0] <= ends[1] <= 1, "the members' spans overlap")
    density, least, most = part.density, ONE, ONE
    for mass in masses(part):
        low, high = part_between(region, Part(*mass.args))
        least, most = least * _mass(low).lower, most * _mass(high).upper
        density *= mass
    span = {T: Side(starts[0], ends[1], True, True)}
    bounds = Brackets({**region.box, **span}, T)(density)
    require(least > 0 and all(boxes.holds(f, span) for f in bounds), "the bounds are not negative")
    below = Part(bounds[0] / most, starts[1], ends[0])
    return below, Part(bounds[1] / least, starts[0], ends[1])


def _mass(part: Part) -> Interval:
    return Bounding(Mixture((part,)), 0).between(ZERO, None, ZERO, 1, _MASS_BITS)[0]


class Bounding(Quadrature):
    """A nonnegative measure with a finite marginal. Neighbouring boxes share their integrals."""

    def __init__(self, form: Mixture, k: int) -> None:
        super().__init__(Mixture((), form.atoms), k)
        self.form, self._parts = form, []
        for part in (part for part in form.parts if part.density != 0):
            scale = abs(factors_of(part.density)[0])
            self._parts.append(
                (scale, finite_marginal(part._replace(density=part.density / scale), k))
            )

    def between(
        self, lower: Fraction, upper: Fraction | None, s: Fraction, count: int, accuracy: int
    ) -> list[Interval]:
        total = super().between(lower, upper, s, count, accuracy)
        for scale, alone in self._parts:
            share = _share(alone, lower, upper, s, count, accuracy)
            total = [a + b * scale for a, b in zip(total, share, strict=True)]
        return total


@remembered(16)
def finite_marginal(part: Part, k: int) -> Quadrature:
    """The marginal of one nonnegative density. Raises `Unproved` if that is infinite or zero."""
    try:
        return build(Mixture((part,)), k)
    except BadInput as error:
        raise Unproved(str(error)) from None


@remembered(512)
def _share(marginal: Quadrature, *query: Any) -> list[Interval]:
    return marginal.between(*query)


def between(region: Region, form: Mixture) -> tuple[Quadrature, Quadrature]:
    """L and U with Lⱼ ≤ Gⱼ ≤ Uⱼ in every member, for j ≤ 2 and every s ≥ 0."""
    k, atoms = region.k.first, []
    parts = [part_between(region, part) for part in form.parts]
    for weight, t in form.atoms:
        light, heavy = Brackets({**region.box, T: Side(ZERO, ONE)}, T)(weight)
        first, last = _numbers(region, t)
        require(first > 0 and boxes.holds(light, {}), "the bounds on an atom are not negative")
        stretch = power(last / first, Fraction(k + 4, 2))
        atoms.append((Atom(light / stretch, last), Atom(heavy * stretch, first)))
    below, above = (
        Bounding(Mixture(tuple(p[i] for p in parts), tuple(a[i] for a in atoms)), k) for i in (0, 1)
    )
    return below, above


class Worst(Quadrature):
    """For the `tail` rule: the integrals of L from t = 0, which gain, and of U beyond."""

    def __init__(self, below: Quadrature, above: Quadrature) -> None:
        super().__init__(Mixture(()), above.k, above.problem)
        self.form, self.below, self.above = above.form, below, above

    def between(
        self, lower: Fraction, upper: Fraction | None, s: Fraction, count: int, accuracy: int
    ) -> list[Interval]:
        require(all(cut_point(t) >= lower for _, t in self.form.atoms), "no atom is in the way")
        return (self.above if lower else self.below).between(lower, upper, s, count, accuracy)
