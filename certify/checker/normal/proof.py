"""A claim about one prior in one dimension: its existence first, and then the steps."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from certify.checker import registry
from certify.checker.normal.marginals.existence import Existing
from certify.checker.normal.problem import Problem
from certify.checker.registry import Found
from certify.claims.certificate import Step
from certify.claims.language.syntax import number_text
from certify.claims.normal.forms import Form, Given, Member
from certify.claims.normal.members import member
from certify.claims.normal.prior_claim import PriorClaim

if TYPE_CHECKING:
    from certify.claims.normal.model_claim import NormalClaim

#: One case of a claim: k, then each parameter.
Point = Mapping[str, Fraction]


def limits_of(form: Form, gaps: Iterable[Fraction]) -> tuple[str, ...]:
    """The gaps of a given marginal, as text. Those of a density have no mass."""
    if not isinstance(form, Given):
        return ()
    return tuple(f"`{form.variable.name}` is `{number_text(point)}`" for point in sorted(gaps))


def problem_in(claim: PriorClaim, k: int) -> Problem | None:
    """The problem in one dimension; None in the default model."""
    if claim.within is None:
        return None
    from certify.checker.normal.reduction import problem_of

    return problem_of(claim.within, k)


def case_of(claim: "NormalClaim", point: Point) -> tuple[Member, Problem | None]:
    """The prior and the problem at one of the claim's k, and at values of any parameters."""
    k = int(point["k"])
    if not isinstance(claim, PriorClaim):
        k, claim = k - claim.model.q, claim.reduced
    return member(claim.prior, k, point), problem_in(claim, k)


def verify(claim: "NormalClaim", verdict: str, steps: list[Step]) -> Found:
    """Verify the verdict for one prior or estimator, or a family of them, in any model."""
    if isinstance(claim, PriorClaim) and claim.single:
        return verify_case(claim, verdict, {"k": Fraction(claim.k.first)}, steps)
    home = "families.proof" if isinstance(claim, PriorClaim) else "reduction"
    found: Found = registry.load(f"normal.{home}:verify")(claim, verdict, steps)
    return found


def verify_case(claim: PriorClaim, verdict: str, point: Point, steps: list[Step]) -> Found:
    """Verify that the prior at the point exists, and that the steps prove the verdict for it."""
    prior = Existing(*case_of(claim, point))
    finding = registry.load(registry.PROPERTIES[claim.kind])(prior, verdict, steps)
    return Found(finding, limits_of(prior.form, prior.gaps))
