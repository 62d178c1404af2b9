"""Explanations that prove nothing new: the catalogue, and one prior."""

from certify.claims.context import job
from certify.claims.language.expr import symbol
from certify.claims.normal import wording
from certify.claims.normal.catalogue import FORMS, NAMED
from certify.claims.normal.forms import K
from certify.claims.normal.members import member
from certify.notation.laws import catalogue
from certify.notation.reading import typed_prior


def priors() -> list[dict[str, str]]:
    """The catalogue: each prior's name, how to write it, and its meaning."""
    rows, laws = [], {form: law.replace("`", "") for form, law in wording.LAWS.items()}
    laws["estimator"] = "the estimator is (1 - φ(w)/w)·X, where φ(w) is"
    for name, entry in NAMED.items():
        inside = ", ".join(f"{key}={default}" for key, default in entry.parameters.items())
        law = f"{laws[entry.form]} {entry.formula}" if entry.form in FORMS else "θ ~ N(0, vI)"
        if entry.form == "estimator":
            law = f"estimator({entry.formula}), with n + 2 read as 1 if there is no --df"
        law += f" on t < {entry.upper}" if entry.upper else ""
        usage = f"{name}({inside})" if inside else name
        rows.append({"name": name, "usage": usage, "meaning": f"{entry.about}: {law}"})
    for name in FORMS:
        usage = f"{name}(EXPR in {' or '.join(FORMS[name])})"
        rows.append({"name": name, "usage": usage, "meaning": f"{laws[name]} EXPR"})
    return rows + catalogue()


def describe(prior: str) -> dict[str, str]:
    """A prior's canonical text and its definition in words.

    >>> describe("Strawderman(a=0.25)")["prior"]
    'strawderman(a=1/4)'
    """
    canonical, marked = marked_description(prior)
    return {"prior": canonical, "description": marked.replace("`", "")}


def marked_description(prior: str) -> tuple[str, str]:
    """The canonical text, and the definition with its mathematics between backticks."""
    with job():
        parsed = typed_prior(prior)
        member(parsed, K, {r.name: symbol(f"_{r.name}") for r in parsed.ranges})
        shown = wording.renamed(parsed, wording.new_names(parsed))
        if shown.is_estimator:
            phi = wording.phi_of(shown, has_df=False)
            text = f"Let `δ = (1 - φ(w)/w)·X`, with `w = ‖X‖²` and `φ(w) = {phi}`."
        else:
            text = wording.describe(shown)
    if parsed.ranges:
        text += f" The family has {', '.join(f'`{r}`' for r in shown.ranges)}."
    return str(parsed), text
