"""The written proof of a claim in a model other than the default."""

from collections.abc import Iterator

from certify.claims.certificate import Step
from certify.claims.language.syntax import Tree, parse, replace, show
from certify.claims.normal import model_wording
from certify.claims.normal.model_claim import ModelClaim
from certify.claims.normal.models import parse_freedom
from certify.claims.normal.prior_claim import parse_dimensions
from certify.claims.normal.wording import new_names
from certify.reports.proofs.texts import (
    Context,
    definition,
    lemma,
    manual,
    say,
    stretches,
    text_of,
)
from certify.reports.theorems.labels import listed
from certify.reports.typesetting.document import Block
from certify.reports.typesetting.tidying import numeral

MODEL = definition(
    "model",
    "In general $X ~ N(θ, σ²Σ)$, the loss has the matrix $L$, and the prior given $v$ is "
    "$N(Zβ, σ²(A + vC))$ with $C = Σ + A$. What a theorem does not mention has its default: "
    "$σ² = 1$, $Σ = L = I$, $A = 0$, and no $Z$. Let $d$ be $k$ less the rank of $Z$, and put "
    "$$B = C^(-1) - C^(-1)Z(Z^T C^(-1)Z)^(-1)Z^T C^(-1),    M = ΣLΣB$$. "
    "Let $κ$ be the trace of $M$ over its largest eigenvalue. Put $t = 1/(1+v)$, and let the "
    "measure $f$ be $t^(d/2)$ times the prior law of $t$. Where $f$ has a positive density, also "
    "written $f$, put $ψ(t) = 1 + t·f′(t)/f(t)$.",
)
KNOWN = definition(
    "known variance",
    f"{MODEL}If $σ² = 1$, then $δ = X - r·ΣBX$, where $r$ is the mean of $t$ under the law "
    "proportional to $e^(-st)·f(dt)$, with $s = X^T BX/2$. Put $Q = s·(r - 2r′/r)$.",
)
UNKNOWN = definition(
    "unknown variance",
    f"{MODEL}If $σ²$ is unknown and has the density $(σ²)^(-1-c)$, put $m = (d+n)/2 + c$. Then "
    "$δ = X - r·ΣBX$, where $r$ is the mean of $t$ under the law proportional to "
    "$(1 + tw)^(-m-1)·f(dt)$, with $w = X^T BX/S$. Put $s = m·w$ and "
    "$Q = (w/2)·((n-2)·r - 4r′·(w + 1/r))$.",
)
SUFFICIENT = lemma(
    "the condition in a model",
    f"{MODEL}If $Q ≤ κ$ everywhere, and $r$ tends to 0, then $δ$ is minimax.",
    manual("models", "The unbiased estimate of the risk"),
)
RISK = lemma(
    "the risk in a model",
    f"{MODEL}Let $A = 0$, and let $J$ be Poisson with mean $θ^T Bθ/(2σ²)$. Given $J$, let "
    "$X^T BX/σ²$ be chi-squared on $d + 2J$ degrees of freedom. For $1 ≤ κ′ ≤ d$ put "
    "$$R = E[2r·(Q·frac[κ′ + 2J][d + 2J] - κ′)]$$. "
    "If $κ′ ≤ κ$, $r$ tends to 0 and $R ≤ 0$ for every $θ$, then $δ$ is minimax. If $κ′ ≥ κ$ and "
    "$R > 0$ for one $θ$, then it is not.",
    manual("models", "The exact risk"),
)
_SHAPED = (
    "Let $f$ be a positive, continuous, piecewise smooth density on an interval from 0. Let $ψ$ "
    "be the sum of a function that does not increase and one with values in $[0, ψ₊ - ψ₋]$, and "
    "let the first be at most $ψ₋$."
)
MONOTONE = lemma(
    "a bound on Q for a known variance",
    f"{KNOWN}{_SHAPED} Then $Q ≤ 2ψ₊ - ψ₋ + 2$.",
    manual("rules", "monotone"),
)
MONOTONE_WITH_DF = lemma(
    "a bound on Q for an unknown variance",
    f"{UNKNOWN}{_SHAPED} If $ψ₊ < m$, then $$Q ≤ 2 + frac[(n+2)·ψ₊/2 + 2m·(ψ₊ - ψ₋)][m - ψ₊]$$.",
    manual("models", "monotone and tail with df"),
)
#: How each rule shows the condition, where the reader is not given its constants.
_MEANS = {
    "origin": "a linear bound on $Q$ near 0",
    "cell": "enclosures of $Q$ on cells",
    "barrier": "Kummer's differential equation",
    "tail": "the shape of $ψ$ near $t = 0$, for all large $s$",
    "monotone": "bounds on $ψ$",
    "large-k": "bounds on $ψ$ that suffice in all large dimensions",
    "envelope": "a comparison with priors whose $ψ$ lies below and above that of each member",
    "corners": "a comparison with the priors at the corners",
    "sandwich": "a comparison with two measures below and above each member",
}


def _claim(context: Context) -> ModelClaim:
    assert isinstance(context.theorem.claim, ModelClaim)
    return context.theorem.claim


def argue(context: Context) -> list[Block]:
    claim, steps = _claim(context), context.theorem.certificate.proof
    opening = f"{UNKNOWN if claim.model.df else KNOWN}"
    if claim.model.is_spherical:
        opening += "Here $M$ is a multiple of a projection, so $κ = d$."
    else:
        opening, steps = opening + say(context, "model", steps[:1]), steps[1:]
    if steps[0].rule == "df":
        return [opening, *(say(context, "model", [step]) for step in steps)]
    return [opening, *_cases(context, steps)]


@text_of("model", "kappa")
def _kappa(context: Context, steps: list[Step]) -> str:
    relation, bound = "≥" if context.proved else "≤", steps[0].text("value")
    return (
        f"Gaussian elimination by machine shows that $κ {relation} {bound}$, and it is enough to "
        "argue with that number in place of $κ$."
    )


@text_of("model", "df")
def _df(context: Context, steps: list[Step]) -> str:
    df = parse_freedom(steps[0].text("range")).phrase_for("n")
    return " ".join([f"Let ${df}$.", *_cases(context, steps[0].steps("proof"))])


def _cases(context: Context, steps: list[Step]) -> Iterator[str]:
    """A paragraph for one prior, or for each dimension or range of them."""
    if steps[0].rule not in ("member", "region"):
        yield _one(context, steps)
        return
    for k in dict.fromkeys(step.text("k") for step in steps):
        own = [step for step in steps if step.text("k") == k and step.steps("proof")]
        where = f"${parse_dimensions(k).phrase_for('d')}$"
        if not own:
            yield f"The family has no member with {where}."
        elif own[0].rule == "member":
            case = listed([where, *_values(context, own[0])])
            yield f"Take {case}. {_one(context, own[0].steps('proof'))}"
        elif len(own) == 1 and _is_monotone(proof := own[0].steps("proof")):
            yield f"Take {where}. {_one(context, proof)}"
        else:
            yield f"Take {where}. {_boxes([step.steps('proof') for step in own])}"


def _values(context: Context, step: Step) -> list[str]:
    return [f"`{_formula(context, name)}` = `{x}`" for name, x in step.data["at"].items()]


def _formula(context: Context, text: str) -> str:
    """A formula of a step, under the names that the statement uses."""
    names = new_names(_claim(context).prior, model_wording.LETTERS)
    return show(replace(parse(text), {**names, "k": Tree("name", "d")}))


def _is_monotone(steps: list[Step]) -> bool:
    return [step.rule for step in steps] == ["monotone"] and "beta" not in steps[0].data


def means_of(steps: list[Step]) -> str:
    return listed([_MEANS[rule] for rule in dict.fromkeys(s.rule for s in steps) if rule in _MEANS])


def _boxes(proofs: list[list[Step]]) -> str:
    count = "all these cases at once" if len(proofs) == 1 else f"each of {len(proofs)} boxes"
    means = means_of([proof[0] for proof in proofs])
    if any(proof[-1].rule == "risk" for proof in proofs):
        return (
            f"For {count}, it was verified by machine that $Q ≤ κ$ or else that $R ≤ 0$ for every "
            f"$θ$, through {means}. So $δ$ is minimax by {SUFFICIENT} and {RISK}."
        )
    return (
        f"For {count}, it was verified by machine that $Q ≤ κ$ everywhere, through {means}. So "
        f"$δ$ is minimax by {SUFFICIENT}."
    )


def _one(context: Context, steps: list[Step]) -> str:
    last = steps[-1]
    cells = [step for step in steps if step.rule == "risk-cell"]
    if last.rule == "witness":
        return f"An enclosure by machine shows that $Q > κ$ at $s = {numeral(last.number('s'))}$."
    if not context.proved:
        return (
            f"The functions $r$ and $Q$ were enclosed by machine for $s ∈ {stretches(cells)}$. "
            "With Chernoff's bound on the probability of other $s$, this gave $R > 0$ where "
            f"$θ^T Bθ/σ² = {numeral(last.number('theta') ** 2)}$. So $δ$ is not minimax, by {RISK}."
        )
    if cells:
        return (
            f"The functions $r$ and $Q$ were enclosed by machine for $s ∈ {stretches(cells)}$. "
            f"Before that, $Q ≤ κ$ by a linear bound, and after it through {means_of(steps)}. As "
            "$s$ has a monotone likelihood ratio in $J$, finitely many terms then showed that "
            f"$R ≤ 0$ for every $θ$. So $δ$ is minimax by {RISK}."
        )
    if _is_monotone(steps):
        lo, hi = (_formula(context, last.text(key)) for key in ("lo", "hi"))
        return (
            f"Take $ψ₋ = `{lo}`$ and $ψ₊ = `{hi}`$. It was verified by machine that the hypotheses "
            f"of {MONOTONE_WITH_DF if _claim(context).model.df else MONOTONE} hold, and that its "
            f"bound is at most $κ$. So $δ$ is minimax by {SUFFICIENT}."
        )
    return (
        f"It was verified by machine that $Q ≤ κ$ everywhere, through {means_of(steps)}. So $δ$ is "
        f"minimax by {SUFFICIENT}."
    )
