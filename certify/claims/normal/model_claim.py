"""A claim about a scale mixture in a model other than the default, or about `estimator(...)`.

It is no `PriorClaim`, so that code which knows only the default model cannot take it for one.
"""

from collections.abc import Mapping
from typing import NamedTuple

from certify.claims.certificate import require_keys
from certify.claims.errors import BadInput
from certify.claims.normal import model_wording, wording
from certify.claims.normal.members import template
from certify.claims.normal.models import (
    DEFAULT,
    KEYS,
    Kappa,
    NormalModel,
    Reduction,
    canonical,
    read_model,
)
from certify.claims.normal.prior_claim import Dimensions, PriorClaim, parse_dimensions
from certify.claims.normal.priors import Prior, parse_prior

MODEL_KINDS = ("stein", "minimax")
_SCALE_MIXTURES = ("atom", "mixture", "shrinkage", "kernel")


class ModelClaim(NamedTuple):
    kind: str
    prior: Prior
    #: The dimensions of X. Inside the prior, k is less by the number of regressors.
    k: Dimensions
    model: NormalModel
    #: No part of the claim: the checker puts it here once it has verified a `kappa` step.
    kappa: Kappa | None = None

    @property
    def single(self) -> bool:
        """Whether this is one prior in one model."""
        df = self.model.df
        return self.k.first == self.k.last and not self.prior.ranges and not (df and df[0] != df[1])

    @property
    def subject(self) -> str:
        return f"{self.prior}, {self.k.phrase}, {model_wording.summary(self.model)}".rstrip(", ")

    @property
    def reduced(self) -> PriorClaim:
        """The claim as the rules and the search take it, in the dimensions that a target leaves."""
        (first, last), q = self.k, self.model.q
        if self.kappa is None and not self.model.is_spherical:
            raise TypeError("the claim has no bound on κ yet")
        k = Dimensions(first - q, last and last - q)
        return PriorClaim(self.kind, self.prior, k, Reduction(self.model, self.kappa))

    def fields(self) -> dict[str, str]:
        return PriorClaim(self.kind, self.prior, self.k).fields() | self.model.fields()

    def setting(self) -> str:
        """The model, the loss, the prior and the estimator."""
        return f"{model_wording.data(self.model)} {model_wording.estimator(self.prior, self.model)}"

    def statement(self, verdict: str, finding: str) -> str:
        prior, model = self.prior, self.model
        text = model_wording.assertion(self.kind, verdict, model, prior.is_estimator)
        scope = model_wording.scope(prior, self.k, model)
        found = model_wording.with_new_names(prior, finding)
        text = wording.scoped(text, verdict, self.single, scope, found)
        if self.kind == "stein":
            caveat = f" {wording.NOT_A_DISPROOF}" if verdict == "refuted" else ""
            text = f"{model_wording.condition(model, prior.is_estimator)} {text}{caveat}"
        return f"{self.setting()} {text}"


NormalClaim = PriorClaim | ModelClaim


def is_scale_mixture(prior: Prior) -> bool:
    """Whether the prior is given by name, or by the law of v or t."""
    return all(template(component)[0] in _SCALE_MIXTURES for component in prior.components)


def in_model(claim: PriorClaim, model: NormalModel) -> NormalClaim:
    """The claim in this model, if the rules cover that. A prior's default claim is unchanged."""
    model.require_fits(*claim.k)
    model = canonical(model)
    name, where = claim.prior.components[0].name, f"with {' and '.join(model.fields())}"
    if model == DEFAULT and not claim.prior.is_estimator:
        return claim
    if claim.kind not in MODEL_KINDS:
        cause = f"is not covered {where}: it is decided in the default model only"
        cause += ", and other models take"
        if claim.prior.is_estimator:
            cause = f"is about a prior, and {name} gives only an estimator, which takes"
        raise BadInput(f"the claim {claim.kind} {cause} {' and '.join(MODEL_KINDS)}")
    if claim.prior.is_estimator:
        model.require_exact_risk("an estimator given by its formula")
    elif not is_scale_mixture(claim.prior):
        raise BadInput(
            f"{name}(...) is not covered {where}: in a model other than the default, the prior "
            "must be a scale mixture of normals, given by name or by the law of v or t"
        )
    return ModelClaim(claim.kind, claim.prior, claim.k, model)


def read(fields: Mapping[str, str]) -> NormalClaim:
    require_keys(fields, "the claim", ("kind", "prior", "k"), KEYS)
    plain = PriorClaim(fields["kind"], parse_prior(fields["prior"]), parse_dimensions(fields["k"]))
    return in_model(plain, read_model(fields))
