"""Where each kind of claim, each rule and each special function is checked.

A module is loaded when a proof first needs it, so a referee reads only what a replay loaded.
"""

from importlib import import_module
from typing import Any, NamedTuple

from certify.claims.certificate import Step
from certify.claims.claim import PREDICTIVE_KINDS, PRIOR_KINDS
from certify.claims.context import precision
from certify.claims.errors import Malformed, Unproved
from certify.claims.language.syntax import excerpt


class Found(NamedTuple):
    """What a proof adds to the statement."""

    #: A counterexample, say.
    finding: str = ""
    #: The places where the formula of a given marginal is read as its limit.
    limits: tuple[str, ...] = ()


#: For each kind of claim, `verify(claim, verdict, steps)`, which returns a `Found` or raises.
VERIFIERS = {
    **dict.fromkeys(PRIOR_KINDS, "normal.proof:verify"),
    **dict.fromkeys(PREDICTIVE_KINDS, "normal.comparing.prediction:verify"),
    "max-risk": "normal.risk.supremum:verify",
    "dominates": "normal.comparing.domination:verify",
    "construction": "normal.constructions.proof:verify",
    "inequality": "inequality.verdict:verify",
    "sparse-risk": "sparse.proof:verify",
}

#: For each claim about one prior, `verify(prior, verdict, steps)`, where the prior is `Existing`.
PROPERTIES = {
    "stein": "normal.stein.proof:verify",
    "minimax": "normal.risk.proof:verify",
    "proper": "normal.properties.proper:verify",
    "admissible": "normal.properties.admissible:verify",
    "is-marginal": "normal.properties.is_marginal:verify",
}

_WITNESSES = {
    "risk-witness": "normal.risk.witness:risk_witness",
    "far-witness": "normal.risk.witness:far_witness",
    "risk-at": "normal.risk.exact:risk_at",
    "infinite": "normal.risk.growth:infinite",
}

#: For each place in a proof, the rules that may stand there and the function that checks each.
RULES = {
    "stein": {
        "origin": "normal.stein.cell:origin",
        "cell": "normal.stein.cell:cell",
        "barrier": "normal.stein.barrier:barrier",
        "monotone": "normal.stein.monotone:monotone",
        "tail": "normal.stein.tail:tail",
        "radial-tail": "normal.stein.radial_tail:radial_tail",
        "radial-means": "normal.stein.radial_means:radial_means",
    },
    "model": {"kappa": "normal.reduction:kappa", "df": "normal.reduction:by_df"},
    "not-stein": {"witness": "normal.stein.cell:witness"},
    "given": {"beta": "normal.stein.given:require_holds_from"},
    "minimax": {
        "risk-cell": "normal.risk.unbiased:risk_cell",
        "risk": "normal.risk.bound:require_bounded",
    },
    "not-minimax": _WITNESSES,
    "max-risk": dict.fromkeys(("above", "below"), "normal.risk.supremum:verify"),
    "above": {**_WITNESSES, "unbounded": "normal.risk.growth:unbounded"},
    "below": {"risk-tail": "normal.risk.tails:risk_tail", "looser": "normal.risk.supremum:looser"},
    "dominates": {
        "improves": "normal.comparing.domination:verify",
        "same": "normal.comparing.domination:same",
    },
    "region-dominates": {
        "kubokawa": "normal.comparing.domination:kubokawa",
        "pointwise": "normal.comparing.domination:pointwise",
        "positive-part": "normal.comparing.domination:positive_part",
    },
    "region-estimator": {"pieces": "normal.comparing.pieces:pieces"},
    "not-predictive": {"log-mean": "normal.comparing.prediction:log_mean"},
    "proper": {"mass": "normal.properties.proper:verify"},
    "admissible": dict.fromkeys(
        ("proper-bayes", "brown", "not-bayes"), "normal.properties.admissible:verify"
    ),
    "is-marginal": {
        "prior": "normal.properties.is_marginal:verify",
        "structure": "normal.properties.is_marginal:structure",
    },
    "not-marginal": {
        "inverse": "normal.properties.is_marginal:inverse",
        "singular": "normal.properties.is_marginal:singular",
        "algebraic": "normal.properties.is_marginal:algebraic",
        "growth": "normal.properties.is_marginal:growth",
        "difference": "normal.properties.is_marginal:difference",
        "moments": "normal.properties.is_marginal:formula_moments",
    },
    "family": dict.fromkeys(("member", "region"), "normal.families.proof:verify"),
    "region-stein": {
        "monotone": "normal.families.shape:monotone",
        "direct": "normal.families.shape:direct",
        "large-k": "normal.families.large:large_k",
    },
    "region-proper": {"mass": "normal.families.mass:mass"},
    "region-admissible": {
        "proper-bayes": "normal.families.mass:mass",
        "brown": "normal.families.mass:brown",
    },
    "region-is-marginal": {"prior": "normal.families.mass:prior"},
    "bounds": {
        "envelope": "normal.families.comparison:envelope",
        "corners": "normal.families.comparison:corners",
        "sandwich": "normal.families.comparison:sandwich",
    },
    "comparison": dict.fromkeys(("tail", "pair"), "normal.families.comparison:compare"),
    "cover": {
        "together": "inequality.cover:require_cover",
        "cell": "inequality.cover:cell",
        "germ": "inequality.cover:germ",
    },
    "inequality": {
        **dict.fromkeys(("next", "witness"), "inequality.proof:verify"),
        "exponential": "inequality.exponential:exponential",
    },
    "construction": {
        "sign": "normal.constructions.proof:sign",
        "powers": "normal.constructions.positivity:require_positive",
        "oscillation": "normal.constructions.positivity:oscillation",
        "series": "normal.constructions.positivity:series",
        "advance": "normal.constructions.positivity:require_positive",
        "riccati": "normal.constructions.positivity:riccati",
    },
    "construction-not-stein": {
        "witness": "normal.constructions.proof:witness",
        "opposite": "normal.constructions.proof:opposite",
    },
    "construction-not-marginal": {
        "singular": "normal.constructions.proof:singular",
        "algebraic": "normal.constructions.proof:algebraic",
        "moments": "normal.constructions.proof:moments",
    },
    "sparse-risk": dict.fromkeys(
        ("cells", "infinite", "origin", "witness", "head", "window", "smooth", "tail"),
        "sparse.proof:verify",
    ),
}

#: What the walk over an expression needs beyond exp and log. These in turn evaluate constants.
FUNCTIONS = {
    "interval": "special.functions:of_interval",
    "model": "special.functions:of_model",
    "germ": "special.germs:of_germ",
    "logarithm": "special.logarithms:log_model",
    "amplitude": "special.germs:amplitude",
    "mass": "analysis.quadrature:mass",
}


def load(home: str) -> Any:
    """The function at an entry of one of these tables."""
    module, name = home.split(":")
    return getattr(import_module(f"certify.checker.{module}"), name)


def rule_for(place: str, rule: str) -> Any:
    """The function that checks the rule. Raises unless the rule may stand in that place."""
    if not any(rule in rules for rules in RULES.values()):
        raise Malformed(f"{excerpt(rule)} is not a rule that this release knows")
    if rule not in RULES[place]:
        allowed = ", ".join(RULES[place])
        raise Unproved(f"the step {rule!r} does not show this; the rules here are {allowed}")
    return load(RULES[place][rule])


def apply(place: str, step: Step, *given: object) -> Any:
    """Check the step at its own precision, as `rule(*given, step)`, and return what that gives."""
    with precision(step.bits):
        return rule_for(place, step.rule)(*given, step)
