"""The search for a proof or a refutation of an inequality."""

from contextlib import suppress

from certify.checker.analysis import signs
from certify.checker.inequality.proof import Link, Problem, Unbounded
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, precision
from certify.claims.errors import BadInput, Unproved
from certify.claims.inequality import Inequality
from certify.claims.language.expr import Expr
from certify.claims.language.ranges import Range
from certify.claims.language.syntax import number_text, parse, replace, show
from certify.prover.choices import step_of
from certify.prover.inequality.cover import Goal, Violated, find_cover

_WITNESS_BITS = (DEFAULT_BITS, 256, 1024, 4096)


def posed(claim: Inequality) -> Problem:
    """The problem, less each end at which a side grows like a logarithm, as log(x) does at 0."""
    problem, on = Problem(claim), claim.on
    for point in set(problem.gaps) & set(problem.closed):
        growth = []
        for side in problem.sides:
            try:
                problem.limits(side, point)
            except signs.Infinite as found:
                growth.append(found.slowly)
        if growth and all(growth):
            on = _without(on, problem, point)
    return problem if on == claim.on else Problem(claim._replace(on=on))


def _without(on: Range, problem: Problem, end: Expr) -> Range:
    """The interval with that end left out."""
    lower = on.lower and on.lower._replace(open=on.lower.open or end == problem.lower)
    upper = on.upper and on.upper._replace(open=on.upper.open or end == problem.upper)
    return on._replace(lower=lower, upper=upper)


def search(problem: Problem) -> tuple[str, list[Step]]:
    claim = problem.claim
    try:
        problem.require_continuous()
    except Unbounded as error:
        hint = ""
        if error.point in problem.closed:
            without = _without(claim.on, problem, error.point)
            hint = f"; to leave that end out, give the interval as '{without}'"
        raise BadInput(f"{error}{hint}") from None
    values = {} if claim.k is None else {"k": parse(number_text(claim.k))}
    ends = zip((problem.lower, problem.upper), (claim.on.lower, claim.on.upper), strict=True)
    names = {p: show(replace(end.value, values)) for p, end in ends if p is not None and end}
    steps: list[Step] = []
    failure = None
    for index, link in enumerate(problem.links, 1):
        goal = Goal(problem.x, problem.lower, problem.upper, link.strict, names)
        try:
            for point in [*problem.closed, *problem.gaps] if link.strict else []:
                with suppress(Unproved):
                    if problem.fails_at(link, point):
                        raise Violated(point, 0)
            steps += [step_of("next")] if index > 1 else []
            steps += find_cover(link.margin, goal)
        except Violated as found:
            which = {"link": index} if len(problem.links) > 1 else {}
            bits = _witness_bits(problem, link, found.point, found.bits)
            return "refuted", [step_of("witness", at=goal.text(found.point), **which, bits=bits)]
        except Unproved as error:  # A later link may still be refuted.
            failure = failure or error
    if failure:
        raise failure
    return "proved", steps


def _witness_bits(problem: Problem, link: Link, point: Expr, least: int) -> int:
    for bits in _WITNESS_BITS:
        with precision(max(bits, least)), suppress(Unproved):
            if problem.fails_at(link, point):
                return max(bits, least)
    raise Unproved(f"could not tell whether the two sides are equal at {problem.place(point)}")
