"""The replay of a sparse-risk proof: from steps to the two totals (Lemma 8)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction

from certify.checker.arithmetic.elementary import log
from certify.checker.arithmetic.interval import Interval
from certify.checker.registry import Found
from certify.checker.sparse.cells import Cells
from certify.checker.sparse.curves import Curve, Risk, Variance
from certify.checker.sparse.posterior import GUARD_BITS, SPARE_BITS, Posterior
from certify.claims.certificate import Step, require_keys
from certify.claims.context import DEFAULT_BITS, precision
from certify.claims.errors import Malformed, require
from certify.claims.language.syntax import excerpt
from certify.claims.sparse import Bounds, Experiment, SparseClaim

MAX_REACH = 1000
_RATIO_DIGITS = 5
#: The keys of each rule, besides "rule" and "of".
_RULES = {
    "infinite": (),
    "origin": ("reach",),
    "witness": ("at", "reach"),
    "head": ("to",),
    "window": ("to", "reach"),
    "smooth": ("to", "reach"),
    "tail": ("reach", "cut"),
}


@contextmanager
def curves(setting: Experiment, step: Step) -> Iterator[dict[str, Curve]]:
    """The two curves, by name, at the precision that a `cells` step chooses."""
    require_keys(step.data, "a 'cells' step", ("rule", "accuracy", "order"), ["pivot"])
    pivot = "pivot" in step.data and bool(step.integer("pivot", 0, 1))
    bits, order = step.integer("accuracy", 4, 64), step.integer("order", 4, 64)
    with precision(bits + SPARE_BITS + GUARD_BITS):
        posterior = Posterior(setting.prior, bits + SPARE_BITS, pivot)
        cells = Cells(posterior, setting.sigma0, order, bits)
        yield {"risk": Risk(cells), "variance": Variance(cells)}


def _reach(step: Step) -> int:
    return step.integer("reach", 2, MAX_REACH)


def supremum(curve: Curve, steps: Sequence[Step]) -> Interval:
    """Enclose the supremum by a witness, and by steps that cover [0, ∞) from left to right."""
    rules = [step.rule for step in steps]
    require(rules[:1] == ["witness"] and rules[-1] == "tail", "a witness and a tail are given")
    witness, *cover, tail = steps
    require(witness.number("at") >= 0, "the witness is not negative")
    attained = curve.integral(witness.number("at"), _reach(witness)).lower
    lower, bounds = Fraction(0), []
    for step in cover:
        require(step.rule in ("head", "window", "smooth"), "the steps come in order")
        upper = step.number("to")
        require(upper > lower, "each step ends after the one before it")
        if step.rule == "head":
            bounds.append(curve.head(upper))
        else:
            rule = curve.window if step.rule == "window" else curve.smooth
            bounds.append(rule(lower, upper, _reach(step)))
        lower = upper
    bounds.append(curve.tail(lower, _reach(tail), tail.number("cut")))
    return Interval.hull(attained, max(bound.upper for bound in bounds))


def worst_total(setting: Experiment, curve: Curve, steps: Sequence[Step]) -> Interval | None:
    """Enclose (n - q)·f(0) + q·sup f for one curve f, or give None if that is infinite."""
    n, q = setting.n, setting.q
    if [step.rule for step in steps] == ["infinite"]:
        require(curve.unbounded if q else not curve.finite, "the total is infinite")
        return None
    require(curve.finite, "the posterior variance is finite")
    total = Interval.of(0)
    if q < n:
        require(bool(steps) and steps[0].rule == "origin", "the value at 0 is given")
        total += curve.integral(Fraction(0), _reach(steps[0])) * (n - q)
        steps = steps[1:]
    require(q > 0 or not steps, "no step is left over")
    return total + supremum(curve, steps) * q if q else total


def ratio(claim: SparseClaim) -> Bounds | None:
    """The claimed total risk over 2σ₀²q·log(n/q), unless that benchmark is 0."""
    (_, n, q, sigma0), ends = claim.setting, claim.total.ends
    if not 0 < q < n:
        return None
    if ends is None:
        return claim.total
    with precision(DEFAULT_BITS + n.bit_length()):
        value = Interval.hull(*ends) / (log(Fraction(n, q)) * (2 * sigma0**2 * q))
    digits = max(_RATIO_DIGITS, min(value.accuracy // 3 + 1, 12))
    return Bounds(
        _text(value.lower, digits, ROUND_FLOOR), _text(value.upper, digits, ROUND_CEILING)
    )


def _text(x: Fraction, digits: int, rounding: str) -> str:
    quotient = Context(prec=digits, rounding=rounding).divide(x.numerator, x.denominator)
    return f"{quotient:g}".replace("+", "")


def verify(claim: SparseClaim, verdict: str, steps: Sequence[Step]) -> Found:
    """Check that the claimed bounds hold, and find the bounds on the ratio."""
    require(verdict == "proved", "the verdict on a sparse risk is 'proved'")
    require(bool(steps) and steps[0].rule == "cells", "the proof starts with a 'cells' step")
    claimed = {"risk": claim.total.ends, "variance": claim.posterior_variance.ends}
    for step in steps[1:]:
        if step.rule not in _RULES:
            raise Malformed(f"unknown rule {excerpt(step.rule)} in the proof of a sparse risk")
        require_keys(step.data, f"a {step.rule!r} step", ("rule", "of", *_RULES[step.rule]))
        if step.text("of") not in claimed:
            raise Malformed(f'\'of\' in a {step.rule!r} step must be "risk" or "variance"')
    with curves(claim.setting, steps[0]) as named:
        for name, ends in claimed.items():
            own = [step for step in steps[1:] if step.text("of") == name]
            found = worst_total(claim.setting, named[name], own)
            if found is None or ends is None:
                require(found is None and ends is None, f"the total {name} is as claimed")
            else:
                require(ends[0] <= found.lower, f"the total {name} is at least its lower bound")
                require(found.upper <= ends[1], f"the total {name} is at most its upper bound")
    return Found(str(ratio(claim) or ""))
