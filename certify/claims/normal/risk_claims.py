"""Claims about the size of a risk: its supremum, and that it is below a rival's.

Neither is a `NormalClaim`, and each has a kind of its own, so that neither passes for minimaxity.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from certify.claims.certificate import exact_number, require_keys
from certify.claims.errors import BadInput
from certify.claims.normal import model_claim, model_wording, wording
from certify.claims.normal.model_claim import ModelClaim, NormalClaim
from certify.claims.normal.models import DEFAULT, KEYS, NormalModel
from certify.claims.normal.prior_claim import PriorClaim


def model_of(claim: NormalClaim) -> NormalModel:
    return claim.model if isinstance(claim, ModelClaim) else DEFAULT


def reduced(claim: NormalClaim) -> PriorClaim:
    return claim.reduced if isinstance(claim, ModelClaim) else claim


def require_exact(claim: NormalClaim, what: str) -> None:
    """Refuse a model in which the risk is no function of one length, or more than one case."""
    model_of(claim).require_exact_risk(what)
    if not claim.single:
        raise BadInput(f"{what} takes one prior, one k and one df, not a family or a range")


def _about(fields: Mapping[str, str], key: str) -> NormalClaim:
    """The minimaxity of the prior under that key, which stands for the estimator and its model."""
    shared = {name: text for name, text in fields.items() if name in ("k", *KEYS)}
    return model_claim.read({**shared, "kind": "minimax", "prior": fields[key]})


class MaxRisk(NamedTuple):
    about: NormalClaim
    #: The two bounds, as decimals or "inf".
    bounds: tuple[str, str]

    @property
    def kind(self) -> str:
        return "max-risk"

    @property
    def ends(self) -> list[Fraction | None]:
        return [None if x == "inf" else exact_number(x, "a bound on the risk") for x in self.bounds]

    @property
    def subject(self) -> str:
        return self.about.subject

    def fields(self) -> dict[str, str]:
        lower, upper = self.bounds
        return self.about.fields() | {"kind": self.kind, "lower": lower, "upper": upper}

    def statement(self, verdict: str, finding: str) -> str:
        (lower, upper), model = self.bounds, model_of(self.about)
        size = f"lies between `{lower}` and `{upper}`"
        if lower == upper:
            size = "is infinite" if lower == "inf" else f"equals `{lower}`"
        elif upper == "inf":
            size = f"is at least `{lower}`"
        return (
            f"{model_wording.data(model)} {model_wording.estimator(self.about.prior, model)} For "
            f"{model_wording.scope(self.about.prior, self.about.k, model)}, the supremum of the "
            f"risk of `δ` over all `θ` {size}. The minimax risk is "
            f"`{model_wording.minimax_risk(model)}`."
        )


class Domination(NamedTuple):
    """The two differ in nothing but their priors."""

    about: NormalClaim
    rival: NormalClaim

    @property
    def kind(self) -> str:
        return "dominates"

    @property
    def subject(self) -> str:
        return f"{self.about.subject}, against {self.rival.prior}"

    def fields(self) -> dict[str, str]:
        return self.about.fields() | {"kind": self.kind, "rival": str(self.rival.prior)}

    def statement(self, verdict: str, finding: str) -> str:
        prior, model = self.about.prior, model_of(self.about)
        text = "`δ_1` does not dominate `δ_2`"
        if verdict == "proved":
            text = "`δ_1` dominates `δ_2`: its risk is nowhere greater, and less for some `θ`"
        scope = model_wording.scope(prior, self.about.k, model)
        found = model_wording.with_new_names(prior, finding)
        return (
            f"{model_wording.data(model)} {model_wording.estimator(prior, model, 'δ_1')} "
            f"Separately: {model_wording.estimator(self.rival.prior, model, 'δ_2')} "
            f"{wording.scoped(text, verdict, self.about.single, scope, found)}"
        )


def read(fields: Mapping[str, str]) -> MaxRisk | Domination:
    own = ("rival",) if fields["kind"] == "dominates" else ("lower", "upper")
    require_keys(fields, "the claim", ("kind", "prior", "k", *own), KEYS)
    about = _about(fields, "prior")
    if "rival" not in own:
        require_exact(about, "the largest risk")
        return MaxRisk(about, (fields["lower"], fields["upper"]))
    model_of(about).require_exact_risk("domination")
    if (rival := _about(fields, "rival")).prior.ranges:
        raise BadInput("the rival must be one prior or estimator, not a family")
    return Domination(about, rival)
