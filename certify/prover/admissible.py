"""The search for admissibility: pick the theorem that applies."""

from contextlib import suppress

from certify.checker.marginals import marginal_of
from certify.checker.rules.admissible import brown_diverges
from certify.checker.rules.proper import has_finite_mass
from certify.claims.certificate import Step
from certify.claims.errors import Unproved
from certify.claims.forms import Given, Member
from certify.prover.search import Proof, find_for_member


def search(prior: Member) -> Proof:
    k, rule = marginal_of(prior).k, "brown"
    with suppress(Unproved):
        rule = "proper-bayes" if has_finite_mass(prior, k) else rule
    if rule == "brown" and not brown_diverges(prior.form, k):
        return "refuted", [Step.of(rule)]
    if not isinstance(prior.form, Given):
        return "proved", [Step.of(rule)]
    try:
        verdict, steps = find_for_member("is-marginal", prior)
    except Unproved as error:
        raise Unproved(
            f"admissibility turns on whether m is the marginal of a prior: {error}"
        ) from None
    return verdict, [Step.of(rule if verdict == "proved" else "not-bayes"), *steps]
