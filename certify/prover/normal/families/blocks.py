"""Choosing, by the margins of envelopes in floats, how much one comparison should cover."""

from contextlib import suppress
from math import inf

from certify.checker.analysis.signs import cut
from certify.checker.normal.families.region import Region
from certify.claims.errors import BadInput, Unproved
from certify.prover.normal.families.comparisons import by_envelope, plan_for, plans_for
from certify.prover.normal.families.cuts import between, cut_at
from certify.prover.normal.families.envelopes import ENOUGH
from certify.prover.normal.families.ledger import Done
from certify.prover.normal.stein.cells import Fails
from certify.runtime.progress import note

#: A margin with which a comparison will surely close.
_CLEAR = 1 / 32
#: One with which it will also need few cells.
_ROOMY = 1 / 16
#: About what one more dimension in a block costs of the margin, and what a later start adds.
_COST, _GAIN = 1.25, 0.4
#: With more parameters than this, trying a cut along each costs too much.
_MAX_AXES = 3
_MAX_MOVES = 8


def leading_block(region: Region, size: int) -> tuple[Done | None, int]:
    """A step for up to `size` of the first dimensions, and the size to try next."""
    first = region.k.first
    while size:
        note(f"comparing k = {first}..{first + size - 1}")
        block, smaller = between(region, first, first + size - 1), size // 2
        with suppress(BadInput, Unproved, Fails):
            if (plan := plan_for(block)) is None:
                break
            cheapest = plans_for(block)[0]
            if cheapest.is_beta and size + cheapest.margin / _COST > 1 + size / 3:
                plan = cheapest  # Several such blocks cost less than one that needs quadrature.
            spare = plan.margin - ENOUGH - size * _CLEAR
            if spare > 0 and (size > 1 or region.sides or plan.is_beta):
                more = size + int((spare + _GAIN * size) / _COST)
                return Done.of(block, by_envelope(block, plan)), max(2, more)
            smaller = max(smaller, size - 1 - int(min(size, -spare / _COST)))
        size = min(smaller, size - 1)
    return None, 2


def by_beta_priors(region: Region) -> Done | None:
    """An envelope that needs no quadrature costs less than a search for one rule."""
    with suppress(BadInput, Unproved, Fails):
        if (plan := plan_for(region)) and plan.is_beta and plan.margin > _CLEAR:
            return Done.of(region, by_envelope(region, plan))
    return None


def best_cut(region: Region) -> list[Region]:
    """Of the cuts along each axis, the one whose parts seem nearest to having an envelope."""
    with suppress(BadInput, Unproved):
        if 0 < len(region.sides) <= _MAX_AXES:
            cuts = {x: cut_at(region, x, cut(*side[:2])) for x, side in region.sides.items()}
            name = max(cuts, key=lambda x: _promise(cuts[x]))
            return _moved(region, name, cuts[name]) if _promise(cuts[name]) > -inf else []
    return []


def _moved(region: Region, name: str, parts: list[Region]) -> list[Region]:
    """If just one of the two parts is clear, that part grows while it stays so."""
    clear = [_margin(part) > _CLEAR for part in parts]
    for _ in range(_MAX_MOVES if clear[0] != clear[1] else 0):
        hard = parts[clear.index(False)]
        moved = cut_at(region, name, cut(*hard.sides[name][:2]))
        if _margin(hard) > _CLEAR or _margin(moved[clear.index(True)]) <= _ROOMY:
            break
        parts = moved
    return parts


def _margin(region: Region) -> float:
    return plan.margin if (plan := plan_for(region)) else -inf


def _promise(parts: list[Region]) -> float:
    return sum(min(margin, _CLEAR) + (margin > 0) / 4 for margin in map(_margin, parts))
