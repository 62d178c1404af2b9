"""Claims about the Bayes predictive density under Kullback-Leibler loss.

They have kinds of their own, so that neither passes for a claim about estimation.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from certify.claims.certificate import exact_number, require_keys
from certify.claims.errors import BadInput
from certify.claims.language.ranges import Bound, Range
from certify.claims.language.syntax import names, number_text, parse
from certify.claims.normal import model_wording, prior_claim, wording
from certify.claims.normal.models import DEFAULT
from certify.claims.normal.prior_claim import PriorClaim

PREFIX = "predictive-"
_MINIMAX = "the Bayes predictive density is minimax under Kullback-Leibler loss"
_RISK = "its risk is at most `(k/2)·log(1 + 1/ρ)` for every `θ`"
_CONDITION = "Stein's condition `Δ√m ≤ 0`"


class Prediction(NamedTuple):
    #: The prior, the dimensions, and whether the claim is `stein` or `minimax`.
    about: PriorClaim
    variance: Fraction

    @property
    def kind(self) -> str:
        return PREFIX + self.about.kind

    @property
    def subject(self) -> str:
        return f"{self.about.subject}, future variance {number_text(self.variance)}"

    @property
    def factor(self) -> str:
        """A name for the factor on the prior's variance, which the prior does not use."""
        taken = {r.name for r in self.about.prior.ranges}
        for weight, _, formula, arguments in self.about.prior.components:
            taken.update(*map(names, filter(None, [weight, formula, *arguments.values()])))
        return next(name for n in count() if (name := "c" + "0" * n) not in taken)

    @property
    def family(self) -> PriorClaim:
        """The claim for the laws of √c·θ, for all c from 1 to 1 + 1/ρ."""
        ends = (Bound(parse(number_text(x)), False) for x in (Fraction(1), 1 + 1 / self.variance))
        prior, name = self.about.prior, self.factor
        wider = prior._replace(ranges=(*prior.ranges, Range(name, *ends)), stretch=name)
        return self.about._replace(prior=wider)

    def fields(self) -> dict[str, str]:
        extra = {"kind": self.kind, "future-variance": number_text(self.variance)}
        return self.about.fields() | extra

    def setting(self) -> str:
        described = wording.describe(model_wording.renamed(self.about.prior))
        return (
            f"Let `X ~ N(θ, I)` and `Y ~ N(θ, ρI)` be independent, in dimension `k`, with "
            f"`ρ = {number_text(self.variance)}`. The density of `Y` is predicted from `X`. "
            f"{described}"
        )

    def statement(self, verdict: str, finding: str) -> str:
        about, c = self.about, self.factor
        laws = f"the law of `sqrt({c})·θ` in place of the prior"
        top = number_text(1 + 1 / self.variance)
        text = {
            ("stein", "proved"): f"{_CONDITION} holds at every radius with {laws}, for every "
            f"`{c}` with `1 ≤ {c} ≤ {top}`, so {_MINIMAX}: {_RISK}",
            ("stein", "refuted"): f"{_CONDITION} fails with {laws}, for some `{c}` with "
            f"`1 ≤ {c} ≤ {top}`",
            ("minimax", "proved"): f"{_MINIMAX}: {_RISK}",
            ("minimax", "refuted"): _MINIMAX.replace(" is ", " is not "),
        }[about.kind, verdict]
        scope = model_wording.scope(about.prior, about.k, DEFAULT)
        found = model_wording.with_new_names(about.prior, finding)
        text = f"{self.setting()} {wording.scoped(text, verdict, about.single, scope, found)}"
        caveat = wording.NOT_A_DISPROOF.replace("the estimator", "the predictive density")
        return f"{text} {caveat}" if (about.kind, verdict) == ("stein", "refuted") else text


def read(fields: Mapping[str, str]) -> Prediction:
    require_keys(fields, "the claim", ("kind", "prior", "k", "future-variance"))
    kind = fields["kind"].removeprefix(PREFIX)
    about = prior_claim.read({"kind": kind, "prior": fields["prior"], "k": fields["k"]})
    if not about.prior.is_prior:
        raise BadInput("a predictive density needs a prior, not only a marginal or an estimator")
    if (variance := exact_number(fields["future-variance"], "the future variance")) <= 0:
        raise BadInput("the future variance must be positive")
    return Prediction(about, variance)
