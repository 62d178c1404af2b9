"""A sum of priors is a finite mixture. If a component is improper, say what may have been meant."""

from collections.abc import Iterator
from contextlib import contextmanager

from certify.claims.context import job
from certify.claims.errors import BadInput


@contextmanager
def advising(prior: object) -> Iterator[None]:
    """Add advice to the checker's refusal of an improper component."""
    try:
        yield
    except BadInput as error:
        from certify.claims.normal.priors import Prior

        if not isinstance(prior, Prior) or "must be proper" not in str(error):
            raise
        from certify.notation.sums import single_formula

        with job():
            formula = single_formula(prior)
        if formula is None:
            raise
        raise BadInput(
            f"{error}. A sum normalises each component; to add the densities as they are "
            f"written, with no constants, give one formula: {formula}"
        ) from None
