"""Short names for what a certificate shows."""

from collections.abc import Sequence
from typing import TypeGuard

from certify.api.brackets import Threshold
from certify.checker.replay import Theorem
from certify.claims.claim import Claim
from certify.claims.inequality import Inequality
from certify.claims.language.syntax import show
from certify.claims.normal.construction import ConstructionFamily
from certify.claims.normal.model_claim import ModelClaim, NormalClaim
from certify.claims.normal.model_wording import summary
from certify.claims.normal.prediction import Prediction
from certify.claims.normal.prior_claim import PriorClaim
from certify.claims.normal.priors import Prior
from certify.claims.normal.risk_claims import Domination, MaxRisk
from certify.claims.sparse import SparseClaim
from certify.reports.typesetting.formulas import GREEK

#: The basic kinds, in the order in which a theorem lists them.
ORDER = ("proper", "is-marginal", "admissible", "stein", "minimax")
_OUTCOMES = {
    "stein": ("Stein's condition holds", "Stein's condition fails"),
    "minimax": ("Minimax", "Not minimax"),
    "proper": ("Proper", "Improper"),
    "admissible": ("Admissible", "Not admissible"),
    "is-marginal": ("The marginal of a prior", "Not the marginal of any prior"),
    "dominates": ("Dominates", "Does not dominate"),
    "predictive-stein": ("Predictive condition holds", "Predictive condition fails"),
    "predictive-minimax": ("Minimax predictive density", "Predictive density not minimax"),
    "inequality": ("Inequality holds", "Inequality fails"),
}


def options(claim: Claim) -> dict[str, str]:
    """The keys of a claim about a prior that choose its model, or a rival."""
    return {key: x for key, x in claim.fields().items() if key not in ("kind", "prior", "k")}


def is_basic(claim: Claim) -> TypeGuard[PriorClaim]:
    """Whether the claim is one of the five about a prior, for X ~ N(θ, I) and squared error."""
    return isinstance(claim, PriorClaim) and claim.kind in ORDER and not options(claim)


def about(claim: Claim) -> NormalClaim | None:
    """The claim that holds the prior, the dimensions and the model, if there is one."""
    if isinstance(claim, MaxRisk | Domination | Prediction):
        return claim.about
    return claim if isinstance(claim, NormalClaim) else None


def outcome(theorem: Theorem) -> str:
    return stated_outcome(theorem.claim, theorem.verdict)


def stated_outcome(claim: Claim, verdict: str) -> str:
    """What the verdict would mean, whether or not it has been shown."""
    refuted = verdict == "refuted"
    if isinstance(claim, SparseClaim):
        return f"Worst total risk {claim.total}"
    if isinstance(claim, MaxRisk):
        lower, upper = claim.bounds
        size = lower if lower == upper else f"in [{lower}, {upper}]"
        return f"Largest risk {'infinite' if lower == 'inf' else size}"
    known = _OUTCOMES.get(claim.fields().get("property", claim.kind))
    text = known[refuted] if known else f"{claim.kind.capitalize()} {verdict}"
    partly = refuted and (inner := about(claim)) and not inner.single
    return f"{text} in at least one case" if partly else text


def prior_name(prior: Prior) -> str:
    """The prior as it is typed, in marked text.

    >>> from certify.claims.normal.priors import parse_prior
    >>> prior_name(parse_prior("beta(a=a, b=1/2) where a > 0"))
    'beta($`a`$, $`b` = `1/2`$) with `a > 0`'
    """

    def argument(key: str, value: str) -> str:
        label = f'"{key}"' if len(key) > 1 and key not in GREEK.values() else f"`{key}`"
        return f"${label}$" if key == value else f"${label} = `{value}`$"

    terms = []
    for weight, name, formula, arguments in prior.components:
        inside = [f"`{show(formula)}`"] if formula else []
        inside += [argument(key, show(value)) for key, value in arguments.items()]
        factor = f"`{show(weight, 2)}` " if len(prior.components) > 1 else ""
        terms.append(factor + (f"{name}({', '.join(inside)})" if inside else name))
    ranges = ", ".join(f"`{r}`" for r in prior.ranges)
    return " $+$ ".join(terms) + (f" with {ranges}" if ranges else "")


def settings(claim: NormalClaim) -> str:
    """The model, to follow the prior's name."""
    words = summary(claim.model) if isinstance(claim, ModelClaim) else ""
    return f"; {words}" if words else ""


def subject(claim: Claim) -> str:
    """What the claim is about, in marked text, without the dimensions of a claim about a prior."""
    if isinstance(claim, NormalClaim):
        return prior_name(claim.prior) + settings(claim)
    if isinstance(claim, Domination):
        rival = prior_name(claim.rival.prior)
        return f"{prior_name(claim.about.prior)} against {rival}{settings(claim.about)}"
    if isinstance(claim, Prediction):
        return f"{subject(claim.about)}; future variance {claim.fields()['future-variance']}"
    if isinstance(claim, MaxRisk):
        return subject(claim.about)
    if isinstance(claim, Inequality):
        return f"`{claim.text}` for `{claim.on}`"
    fields = claim.fields()
    if isinstance(claim, SparseClaim):
        text = "global-local, $a = {a}$, $b = {b}$, $τ = {tau}$, {variance}, $n = {n}$, $q = {q}$"
        return (text + ", $σ₀ = {sigma0}$").format(**fields)
    if claim.kind == "construction":
        if isinstance(claim, ConstructionFamily):
            text = "{form} construction, $φ = `{phi}`$, $c₁ = `{c1}`$, $c₂ = `{c2}`$".format(
                **fields
            )
            return text + f" with {', '.join(f'`{r}`' for r in claim.ranges)}" * bool(claim.ranges)
        return "{form} construction, $φ = `{phi}`$, $c₁ = {c1}$, $c₂ = {c2}$".format(**fields)
    return claim.subject


def dimensions(claim: Claim) -> str:
    """In marked text; empty if the claim has no k."""
    if inner := about(claim):
        return f"${inner.k.phrase}$"
    if isinstance(claim, ConstructionFamily):
        return f"${claim.k.phrase}$"
    return f"$k = {claim.fields()['k']}$" if "k" in claim.fields() else ""


def title(claim: Claim) -> str:
    return ", ".join(filter(None, [subject(claim), dimensions(claim)]))


def bracket(found: Threshold) -> str:
    """What both sides of a threshold show together, in marked text."""
    name = f"`{found.parameter}`"
    return (
        f"For {title(found.claim)}, {found.what} holds at ${name} = {found.holds_at}$ and fails "
        f"at ${name} = {found.fails_at}$. Nothing is asserted about other values of {name}: the "
        "verdict may change more than once."
    )


def listed(items: Sequence[str], word: str = "and") -> str:
    """As in "a, b and c"."""
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)
