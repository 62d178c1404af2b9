"""The rule `exponential`: a chain between quotients of exponential polynomials, in integers."""

from fractions import Fraction
from math import factorial, lcm
from typing import NamedTuple

from certify.checker.arithmetic.polynomial import shifted_by_one
from certify.checker.inequality.quotients import Terms, constant, number, read, times
from certify.claims.certificate import MAX_ORDER, Step
from certify.claims.context import spend
from certify.claims.errors import require
from certify.claims.inequality import Inequality

_MAX_CUTS = 64


class Stretch(NamedTuple):
    """The x = side·y for y from `near` ≥ 0 to `far`, where None is infinite."""

    side: int
    near: Fraction
    far: Fraction | None
    #: Whether each of those ends belongs to it.
    has_near: bool
    has_far: bool


#: f > 0 on the stretch, or f ≥ 0 if the flag is False.
Condition = tuple[Terms, Stretch, bool]


def conditions(claim: Inequality) -> list[Condition]:
    """If these all hold, then each side is defined on the interval, and the claim is true."""
    scope, divisors = {} if claim.k is None else {"k": number(claim.k)}, list[Terms]()
    bounds = claim.on.lower, claim.on.upper
    a, b = (end and constant(end.value, scope, divisors) for end in bounds)
    require(a is None or b is None or a < b, "the lower end is less than the upper end")
    has_a, has_b = (end is not None and not end.open for end in bounds)
    stretches = _positive_part(1, a, b, has_a, has_b)
    stretches += _positive_part(-1, b and -b, a and -a, has_b, has_a)
    sides, signs = [read(side, scope, divisors, claim.on.name) for side in claim.sides], []
    for left, relation, right in zip(sides, claim.relations, sides[1:], strict=False):
        small, large = (left, right) if relation[0] == "<" else (right, left)
        signs.append((large.plus(small.negated()).above, "=" not in relation))
    signs += [(f, True) for f in divisors]
    return [(f, stretch, strict) for f, strict in signs for stretch in stretches]


def _positive_part(
    side: int, a: Fraction | None, b: Fraction | None, has_a: bool, has_b: bool
) -> list[Stretch]:
    """The y ≥ 0 of an interval from a to b, unless it has no y > 0."""
    if b is not None and b <= 0:
        return []
    if a is None or a < 0:
        a, has_a = Fraction(0), True
    return [Stretch(side, a, b, has_a, has_b)]


def holds(f: Terms, on: Stretch, strict: bool, order: int) -> bool:
    """True only if f has its sign on the stretch, as the first `order` Taylor terms show."""
    f = {r * on.side: [c * on.side**j for j, c in enumerate(p)] for r, p in f.items()}
    if f and on.far is not None and f[max(f)][-1] < 0:
        f = times(f, {0: [on.far // 1 + 2, -1]})
    # In z = y/unit, and over the slowest exponential, the rates are natural numbers.
    unit, least = lcm(*(r.denominator for r in f)), min(f, default=0)
    spend(sum(len(p) ** 2 for p in f.values()) // 64, unit.bit_length())
    g = {
        int((r - least) * unit): [c * unit**j * factorial(j) for j, c in enumerate(p)]
        for r, p in f.items()
    }
    taylor, weight = [], factorial(order)
    for n in range(order):
        taylor.append(sum(p[0] for p in g.values()) * weight)
        g, weight = _lowered(g, 0), weight // (n + 1)
    far = on.far and on.far / unit
    return _is_positive(taylor, on._replace(near=on.near / unit, far=far), strict) and _rises(g)


def _lowered(g: dict[int, list[int]], rate: int) -> dict[int, list[int]]:
    """g′ - rate·g. Here each polynomial is given by its derivatives at 0."""
    found = {}
    for r, p in g.items():
        spend(2 + len(p) // 4, abs(p[0]).bit_length() + abs(p[-1]).bit_length())
        row = [(r - rate) * c + d for c, d in zip(p, [*p[1:], 0], strict=True)]
        if row := row[:-1] if r == rate else row:
            found[r] = row
    return found


def _rises(g: dict[int, list[int]]) -> bool:
    """True only if g ≥ 0 on z ≥ 0. That follows from g(0) ≥ 0 and g′ - λ·g ≥ 0, for any λ."""
    while any(min(p) < 0 for p in g.values()):
        if sum(p[0] for p in g.values()) < 0:
            return False
        g = _lowered(g, min(g))
    return True


def _scaled(p: list[int], c: Fraction) -> list[int]:
    """A positive multiple of p(c·t)."""
    spend(len(p), len(p) * (c.numerator.bit_length() + c.denominator.bit_length()))
    return [a * c.numerator**j * c.denominator ** (len(p) - 1 - j) for j, a in enumerate(p)]


def _is_positive(p: list[int], on: Stretch, strict: bool) -> bool:
    """True only if p(y) ≥ 0 on the stretch, and p(y) > 0 there if `strict`."""
    if on.near:
        p = _scaled(shifted_by_one(_scaled(p, on.near)), 1 / on.near)
    if on.far is not None:
        p = shifted_by_one(_scaled(p, on.far - on.near)[::-1])[::-1]
    # Now t > 0 runs over the inside of the stretch, and p[0] and p[-1] have the signs at its ends.
    if strict and (not any(p) or (on.has_near and p[0] <= 0) or (on.has_far and p[-1] <= 0)):
        return False
    pending = [p]
    for _ in range(_MAX_CUTS):
        if not (pending := [q for q in pending if min(q) < 0]):
            return True
        q = pending.pop(0)
        if min(q[0], q[-1], sum(q)) < 0 or (strict and sum(q) == 0):
            return False
        pending += [shifted_by_one(q), shifted_by_one(q[::-1])]  # For t > 1, and for t < 1.
    return False


def exponential(claim: Inequality, step: Step) -> None:
    """The claim is true as typed, with no point at which a side stands for its limit."""
    step.keys("order")
    order = step.integer("order", 1, MAX_ORDER)
    for condition in conditions(claim):
        require(holds(*condition, order), "each divisor and each margin has its sign")
