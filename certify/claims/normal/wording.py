"""The words of a statement about a prior. People quote them, so they claim only what is proved."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import count

from certify.claims.errors import BadInput
from certify.claims.language.meaning import rational
from certify.claims.language.syntax import Tree, names, number_text, parse, replace, show
from certify.claims.normal.catalogue import FORMS
from certify.claims.normal.integers import Integers
from certify.claims.normal.members import template
from certify.claims.normal.priors import Component, Prior

MODEL = "Let `X ~ N(θ, I)` in dimension `k`."
NOT_A_DISPROOF = (
    "The condition is sufficient, not necessary: this does not show that the estimator is not "
    "minimax."
)
#: The one ground for admissibility that needs none of Brown's theorems.
PROPER_BAYES = "it is the unique Bayes estimator for a proper prior, and has finite Bayes risk"
#: The letters that a statement uses for itself.
LETTERS = ("m", "r", "s", "t", "u", "v", "x", "theta")
#: For each form, what its formula is.
LAWS = {
    "atom": "`v` equals",
    "mixture": "`v` has density",
    "shrinkage": "`t = 1/(1+v)` has density",
    "kernel": "`t^(k/2)` times the density of `t = 1/(1+v)` is",
    "radial": "`r = ‖θ‖` has density",
    "density": "the density of `θ` at radius `r = ‖θ‖` is",
    "marginal": "`m(x)` is",
    "transform": "`m(x) = u^((1-k)/2)·exp(-u²/2)·F(u)`, where `F(u)` is",
}
#: For each kind: what is asserted, and what its failure is called.
_PROPERTIES = {
    "stein": (
        "Stein's condition `Δ√m ≤ 0` holds at every radius {radii}, so {estimator} is minimax "
        "under squared error loss",
        "Stein's condition `Δ√m ≤ 0` fails",
    ),
    "minimax": (
        "{estimator} is minimax under squared error loss: its risk is at most `k` for every `θ`",
        "{estimator} is not minimax under squared error loss",
    ),
    "proper": ("{mass} is finite{proper}", "{mass} is infinite{improper}"),
    "admissible": (
        "{estimator} is admissible under squared error loss",
        "{estimator} is not admissible under squared error loss",
    ),
    "is-marginal": (
        "`m` is the marginal of a prior, proper or not",
        "`m` is not the marginal of any prior, proper or not",
    ),
}


def sentence(kind: str, verdict: str, is_prior: bool, single: bool, scope: str, found: str) -> str:
    """The conclusion. `found` names the counterexample of a refutation."""
    text = _PROPERTIES[kind][verdict == "refuted"].format(
        estimator=f"the {'(generalized) Bayes ' * is_prior}estimator `X + ∇log m(X)`",
        radii="`‖x‖` in `[0, ∞)`" if is_prior else "`‖x‖ > 0`",
        mass="the prior's total mass" if is_prior else "the integral of `m`",
        proper=", so it is proper" * is_prior,
        improper=", so it is improper" * is_prior,
    )
    text = scoped(text, verdict, single, scope, found)
    if kind == "admissible" and PROPER_BAYES not in found:
        return f"{text} This takes the theorems of Brown (1971) as given."
    return f"{text} {NOT_A_DISPROOF}" if (kind, verdict) == ("stein", "refuted") else text


def scoped(text: str, verdict: str, single: bool, scope: str, found: str) -> str:
    """What holds or fails, with the cases of which that is asserted."""
    if verdict == "proved" or single:
        return f"For {scope}, {text}{f' ({found})' if found else ''}."
    return (
        f"The claim for {scope} is false: in one case {text} ({found}). "
        "Nothing is asserted about the other cases."
    )


def scope(k: Integers, ranges: Iterable[object], df: Integers | None = None) -> str:
    """The cases that a claim is about."""
    parts = [k.every("k"), df.every("n")] if df else [k.every("k")]
    if text := ", ".join(f"`{bounds}`" for bounds in ranges):
        parts.append(f"all parameters with {text}")
    return " and ".join(parts)


def renamed_in(finding: str, new: dict[str, Tree]) -> str:
    """A counterexample reads "for k = 6, m = 1, ..."."""
    for old, name in new.items():
        finding = finding.replace(f", {old} = ", f", {name.text} = ", 1)
    return finding


def new_names(prior: Prior, letters: Collection[str] = LETTERS) -> dict[str, Tree]:
    """An indexed name, such as m_0, for each parameter that would read as one of the letters."""
    taken, found = {*letters, *(r.name.replace("_", "") for r in prior.ranges)}, {}
    for name in (r.name for r in prior.ranges if r.name.replace("_", "") in letters):
        index = next(i for i in count() if f"{name}{i}".replace("_", "") not in taken)
        found[name] = Tree("name", f"{name}_{index}")
    return found


def renamed(prior: Prior, new: dict[str, Tree]) -> Prior:
    """The same family. A formula that uses a parameter never has a variable of that name."""
    components = [
        Component(
            replace(weight, new),
            name,
            formula and replace(formula, new),
            {key: replace(value, new) for key, value in arguments.items()},
        )
        for weight, name, formula, arguments in prior.components
    ]
    ranges = [
        r._replace(
            name=new[r.name].text if r.name in new else r.name,
            lower=r.lower and r.lower._replace(value=replace(r.lower.value, new)),
            upper=r.upper and r.upper._replace(value=replace(r.upper.value, new)),
        )
        for r in prior.ranges
    ]
    return Prior(tuple(components), tuple(ranges))


def describe(prior: Prior) -> str:
    """Spell out a prior or a given marginal, and define m. No parameter may be in `LETTERS`."""
    first, law = prior.components[0], law_of(prior)
    if not prior.is_prior:
        return f"Let `u = ‖x‖` and `s = u²/2`, and suppose that {law}."
    if first.name in ("radial", "density"):
        text = f"Let `θ` have a spherically symmetric prior, under which {law}."
    else:
        text = (
            f"Let `θ | v ~ N(0, vI)`, with one variance `v` shared by all coordinates, where {law}."
        )
    return f"{text} Let `m(x)` be the marginal density of `X`."


def phi_of(prior: Prior, has_df: bool) -> str:
    """The formula of an estimator."""
    first = prior.components[0]
    known = {} if has_df or first.formula else {"n": parse("-1")}
    return show(_folded(replace(template(first)[1], known)))


def law_of(prior: Prior) -> str:
    if len(prior.components) == 1:
        return _law(prior.components[0])
    laws = [f"with weight `{show(c.weight)}`, {_law(c)}" for c in prior.components]
    return f"`v` follows a mixture of laws, each normalised: {'; '.join(laws)}"


def _law(component: Component) -> str:
    kind, formula, ends = template(component)
    values = {} if component.formula else component.arguments

    def text(tree: Tree) -> str:
        return show(_folded(replace(tree, values))).replace("+-", "-").replace("--", "+")

    law = f"{LAWS[kind]} `{text(formula)}`"
    if kind == "atom":
        return law
    if kind in ("marginal", "transform"):
        return f"{law}, up to a positive constant"
    x = FORMS[kind]
    lower = text(ends["lower"]) if "lower" in ends else "0"
    upper = text(ends["upper"]) if "upper" in ends else "inf"
    upper = "1" if x == "t" and upper == "inf" else upper
    span = f"{x} > {lower}" if upper == "inf" else f"{lower} < {x} < {upper}"
    return f"{law} on `{span}`, up to a positive constant"


def _folded(tree: Tree) -> Tree:
    """The same formula, with its arithmetic done and factors equal to 1 left out."""
    if not names(tree):
        with suppress(BadInput):
            text = number_text(rational(tree))
            return parse(text) if len(text) <= max(12, len(show(tree))) else tree
    tree = tree._replace(args=tuple([_folded(arg) for arg in tree.args]))
    left, right = [*(arg.text if arg.op == "number" else "" for arg in tree.args), "", ""][:2]
    if (tree.op, right) == ("^", "0") or (tree.op, tree.text, left) == ("call", "exp", "0"):
        return Tree("number", "1")
    if (right == "1" and tree.op in "*/^") or (tree.op, left) == ("*", "0"):
        return tree.args[0]
    if (tree.op, right) == ("^", "2") and tree.args[0][:2] == ("call", "sqrt"):
        return tree.args[0].args[0]
    return tree.args[1] if (tree.op, left) == ("*", "1") else tree
