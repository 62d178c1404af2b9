"""Whether a constant is positive throughout a family, as a law's shape or scale must be."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from certify.claims.errors import BadInput, Unproved
from certify.claims.language.calculus import expand, together
from certify.claims.language.expr import Expr, factors_of, is_positive, symbol, variables
from certify.claims.language.meaning import meaning
from certify.claims.language.ranges import Bound, Range
from certify.claims.language.syntax import Tree, names, parse
from certify.claims.normal.prior_claim import Dimensions


class Family(NamedTuple):
    ranges: Sequence[Range]
    k: Dimensions

    def is_positive(self, tree: Tree, or_zero: bool = False) -> bool:
        """False if it is not so, and also if that is not plain to see."""
        first, last = (None if n is None else Bound(parse(str(n)), False) for n in self.k)
        needed, relevant = names(tree), list[Range]()
        for span in [*reversed(self.ranges), Range("k", first, last)]:
            if span.name in needed:
                relevant.insert(0, span)
                needed.update(*(names(end.value) for end in (span.lower, span.upper) if end))
        try:
            values = (meaning(tree, case).unchecked for case in _cases(relevant, {}))
            return all((or_zero and x == 0) or _plainly_positive(x) for x in values)
        except (BadInput, Unproved):
            return False


def _cases(ranges: Sequence[Range], known: dict[str, Expr]) -> Iterator[dict[str, Expr]]:
    """Cover the ranges: each parameter is a closed end, or runs through the inside with w > 0."""
    if not ranges:
        yield known
        return
    name, *ends = ranges[0]
    lower, upper = (meaning(end.value, known).unchecked if end else None for end in ends)
    w = symbol(f"_{name}", positive=True)
    if lower is not None and upper is not None:
        values = [(lower + upper * w) / (1 + w)] if lower != upper else []
    elif lower is not None:
        values = [lower + w]
    else:
        values = [symbol(f"_{name}") if upper is None else upper - w]
    values += [meaning(end.value, known).unchecked for end in ends if end and not end.open]
    for value in dict.fromkeys(values):
        yield from _cases(ranges[1:], {**known, name: value})


def _plainly_positive(x: Expr) -> bool:
    if isinstance(x, Fraction) or is_positive(x):
        return is_positive(x)
    if not variables(x):
        from certify.checker.analysis.signs import constant_sign

        return constant_sign(x) > 0
    scale, factors = factors_of(together(x))
    return scale > 0 and all(is_positive(expand(base) or base) for base, _ in factors)
