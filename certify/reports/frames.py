"""What a figure draws, and calls its axes, in each model."""

from typing import NamedTuple

from certify.checker.normal.reduction import kappa, with_df
from certify.checker.replay import Theorem
from certify.claims.certificate import Step
from certify.claims.normal.integers import Integers
from certify.claims.normal.model_claim import ModelClaim
from certify.claims.normal.models import parse_freedom
from certify.claims.normal.prior_claim import PriorClaim
from certify.reports.theorems.labels import is_basic, options

#: The options whose models have figures.
_DRAWN = {"df", "variance-prior", "covariance", "loss", "spread", "toward"}


class Frame(NamedTuple):
    """A claim as the rules take it, for one value of df, and the words of its figures."""

    claim: PriorClaim
    proof: list[Step]
    #: What was chosen in order to draw it, in marked text.
    chosen: tuple[str, ...] = ()
    variable: str = "s"
    statistic: str = r"\|x\|^2/2"
    q: str = r"s\,(G\,'\!/G - 2G\,''\!/G\,')"
    bound: str = "k"
    definition: str = (
        r"$G(s) = m(x)$ is the marginal density. Where $G\,' < 0$, Stein's condition is $Q \leq k$."
    )


def frame_of(theorem: Theorem) -> Frame | None:
    """None unless the claim is about a prior, in a model that can be drawn."""
    claim, proof = theorem.claim, theorem.certificate.proof
    if is_basic(claim):
        return Frame(claim, proof)
    if not isinstance(claim, ModelClaim) or set(options(claim)) - _DRAWN:
        return None
    model, chosen = claim.model, []
    if not model.is_spherical:
        claim, proof = claim._replace(kappa=kappa(claim, theorem.verdict, proof[0])), proof[1:]
    if proof and proof[0].rule == "df":
        n = parse_freedom(proof[0].text("range")).first
        claim, proof = with_df(claim, Integers(n, n)), proof[0].steps("proof")
        chosen.append(f"$n = {n}$")
    square = r"\|x\|^2" if set(options(claim)) <= {"df", "variance-prior"} else "x^TBx"
    variable, statistic, q = "s", f"{square}/2", r"s\,(r - 2r\,'\!/r)"
    if claim.prior.is_estimator:
        variable, statistic, q = "w", square, r"w\,(r/2 - 2r\,'\!/r)"
    if model.df:
        variable, statistic, q = "w", f"{square}/S", r"(w/2)\,((n-2)\,r - 4r\,'(w + 1/r))"
    definition = (
        rf"The estimator shrinks by $r({variable})$, in the notation of the theorem. "
        r"Stein's condition is $Q \leq \kappa$."
    )
    return Frame(claim.reduced, proof, tuple(chosen), variable, statistic, q, r"\kappa", definition)
