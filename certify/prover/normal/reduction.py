"""The search in a model other than the default: κ first, then each range of df, then the rest."""

from collections.abc import Callable
from functools import partial

from certify.checker.normal.reduction import with_df
from certify.claims.certificate import Step
from certify.claims.errors import Unproved
from certify.claims.normal.integers import Integers
from certify.claims.normal.model_claim import ModelClaim
from certify.claims.normal.models import MAX_DF, NOTHING
from certify.claims.normal.prior_claim import PriorClaim
from certify.prover.choices import Proof, step_of
from certify.runtime.progress import note

Find = Callable[[PriorClaim], Proof]
#: The most values of df that are proved one at a time.
_MAX_SINGLES = 200


def find_in_model(claim: ModelClaim, find: Find) -> Proof:
    df = claim.model.df
    search = partial(_over_df if df and df.first != df.last else _at_one_df, find=find)
    if claim.model.is_spherical:
        return search(claim)
    from certify.prover.normal.kappa import with_kappa

    return with_kappa(claim, search)


def _at_one_df(claim: ModelClaim, find: Find) -> Proof:
    if claim.model.spread == NOTHING or claim.kind == "stein":
        return find(claim.reduced)
    verdict, steps = find(claim.reduced._replace(kind="stein"))
    if verdict == "refuted":
        raise Unproved("Stein's condition fails, and with a spread the risk itself is not examined")
    return verdict, steps


def _at_once(claim: ModelClaim, df: Integers) -> list[Step]:
    """One `df` step for a whole range, or none."""
    from certify.checker.normal.families.region import Region
    from certify.prover.normal.families.regions import at_once

    if df.first == df.last:
        return []
    whole = Region.whole(with_df(claim, df).reduced)
    if claim.prior.is_estimator:
        from certify.prover.normal.comparing import estimators

        steps = estimators.at_once(whole)
    else:
        steps = [done.step] if (done := at_once(whole)) else []
    return [step_of("df", range=str(df), proof=steps)] if steps else []


def _at(claim: ModelClaim, n: int, find: Find) -> tuple[str, Step]:
    note(f"df = {n}")
    try:
        verdict, steps = _at_one_df(with_df(claim, Integers(n, n)), find)
    except Unproved as error:
        raise Unproved(f"for df = {n}: {error}") from None
    return verdict, step_of("df", range=str(n), proof=steps)


def _over_df(claim: ModelClaim, find: Find) -> Proof:
    """Each small df by itself, until one rule holds for all the rest."""
    assert claim.model.df is not None
    first, last = claim.model.df
    if whole := _at_once(claim, claim.model.df):
        return "proved", whole
    limit = min(first + _MAX_SINGLES, last or MAX_DF)
    is_short = limit == last
    closes = bool(_at_once(claim, Integers(limit - 1, last)))
    if not (is_short or closes):
        return _hunt(claim, first, last, find)
    steps: list[Step] = []
    for n in range(first, limit + 1):
        if closes and (rest := _at_once(claim, Integers(n, last))):
            return "proved", steps + rest
        verdict, step = _at(claim, n, find)
        if verdict == "refuted":
            return verdict, [step]
        steps.append(step)
    return "proved", steps


def _hunt(claim: ModelClaim, first: int, last: int | None, find: Find) -> Proof:
    """A claim tends to fail at an end of its range, if at all."""
    progress = []
    for n in (first, min(last or MAX_DF, max(10**6, 2 * first))):
        try:
            verdict, step = _at(claim, n, find)
        except Unproved as error:
            progress.append(str(error))
            continue
        if verdict == "refuted":
            return verdict, [step]
        progress.append(f"the claim holds for df = {n}")
    raise Unproved(
        "no rule covers all large df at once, but a range of at most "
        f"{_MAX_SINGLES} values may be proved; {progress[0]}"
    )
