"""Inequalities in one variable."""

from functools import partial

from certify.api.deciding import Result, decide, settle
from certify.claims.certificate import FilePath
from certify.claims.context import job
from certify.claims.inequality import Inequality
from certify.notation.reading import plain_inequality, typed_inequality
from certify.prover.choices import Proof
from certify.prover.inequality.exponential import exact_step, may_be_exact


def inequality(
    text: object,
    on: object,
    k: object = None,
    *,
    output: FilePath | None = None,
    force: bool = False,
    time_limit: float | None = None,
) -> Result:
    """Prove or refute an inequality on an interval. A pole or a domain error raises `BadInput`.

    >>> inequality("exp(x) >= 1 + x", on="x=-inf..inf")
    <inequality proved: exp(x) >= 1+x for -inf < x < inf>
    """
    claim = typed_inequality(text, on, k)
    return settle(claim, partial(_search, claim), time_limit).saved(output, force)


def in_integers(text: str, on: str) -> Result | None:
    """The same result, if the text is plain and needs no enclosure. This takes a moment at most."""
    with job():
        claim = plain_inequality(text, on) if may_be_exact(text) else None
        if claim is None or (step := exact_step(claim)) is None:
            return None
    return decide(claim, lambda: ("proved", [step]))


def _search(claim: Inequality) -> tuple[Inequality, Proof]:
    if step := exact_step(claim):
        return claim, ("proved", [step])
    from certify.prover.inequality.search import posed, search

    problem = posed(claim)
    return problem.claim, search(problem)
