"""The written proof of `stein` and `minimax` for an estimator that is given by its formula."""

from collections.abc import Callable, Iterator

from certify.claims.certificate import Step
from certify.claims.normal.models import parse_freedom
from certify.claims.normal.prior_claim import parse_dimensions
from certify.reports.proofs.texts import (
    Context,
    definition,
    fixed,
    lemma,
    manual,
    say,
    stretches,
    text_of,
)
from certify.reports.theorems.labels import listed
from certify.reports.typesetting.document import Block
from certify.reports.typesetting.tidying import numeral

SHRINKER = definition(
    "shrinker",
    "Write an estimator as $(1 - r)·X$ with $r = φ(w)/w$, where $w = ‖X‖²$, or $‖X‖²/S$ if the "
    "variance is estimated; with a covariance or a target, do so in the coordinates that are "
    "shrunk, whose number then stands for $k$. Let $U$ be the unbiased estimate of its risk less "
    "$k$, which is $$frac[φ² - 2(k-2)φ][w] - 4φ′$$ if the variance is known, and "
    "$$frac[(n+2)φ² - 2(k-2)φ][w] - 4φ′·(1 + φ)$$ if not. Let $s$ be $w/2$, or $w·((k+n)/2 + c₀)$ "
    "if $σ²$ is estimated and has the prior density $(σ²)^(-1-c₀)$, with $c₀ = 0$ by default. Let "
    "$J$ be Poisson with mean $λ = ‖θ‖²/(2σ²)$, so that $‖X‖²/σ²$ is chi-squared on $k + 2J$ "
    "degrees of freedom given $J$.",
)
IDENTITY = lemma(
    "Stein's identity for an estimator",
    f"{SHRINKER}Let $φ$ be continuous and piecewise analytic. Let it be bounded, or let "
    "$r²w^(k/2)$ be integrable at 0, and at infinity $r²e^(-w/4)$ or, if the variance is "
    "estimated, $r²w^(-n/2)$. Then the risk less $k$ is the mean of $U$.",
    manual("risk", "Tame estimators"),
)
DIRECT = lemma(
    "the risk without derivatives",
    f"{SHRINKER}Let $E_d$ be the mean when $‖X‖²/σ²$ has $d + 2J$ degrees of freedom. The risk "
    "less $k$ is $$E_(k+2)[k·(r² - 2r) + 4λr] + E_(k+4)[2λ·(r² - 2r)]$$.",
    manual("risk", "risk-at"),
)
#: The argument for the steps of one case.
One = Callable[[Context, list[Step]], str]


def argue(context: Context) -> list[Block]:
    return [*by_cases(context, context.theorem.certificate.proof, _one, "region-estimator")]


def by_cases(context: Context, steps: list[Step], one: One, place: str) -> Iterator[str]:
    """A paragraph for the one case, or for each `df`, `member` and `region` step."""
    if not steps or steps[0].rule not in ("df", "member", "region"):
        yield one(context, steps)
        return
    for step in steps:
        inner = step.steps("proof")
        if step.rule == "df":
            where = f"Let ${parse_freedom(step.text('range')).phrase_for('n')}$."
            yield " ".join([where, *by_cases(context, inner, one, place)])
            continue
        values = [f"`{name}` = `{x}`" for name, x in step.data.get("at", {}).items()]
        where = listed([f"${parse_dimensions(step.text('k')).phrase}$", *values])
        text = one(context, inner) if step.rule == "member" else say(context, place, inner)
        yield f"{SHRINKER}Take {where}. {text}"


def enclosed(steps: list[Step], what: str) -> str:
    cells = [step for step in steps if step.rule == "risk-cell"]
    return f"{SHRINKER}The {what} enclosed by machine for $s ∈ {stretches(cells)}$."


def one_theta(context: Context, steps: list[Step]) -> str:
    """How a lower bound on the risk was found."""
    last = steps[-1]
    if last.rule in ("infinite", "unbounded", "risk-at"):
        cells = enclosed(steps, "function $r$ was") if steps[1:] else ""
        return f"{cells} {say(context, 'above', [last])}".strip()
    return (
        f"{enclosed(steps, 'functions $r$ and $U$ were')} Stein's identity on that shell, with "
        "Chernoff's bound on the probability of other $s$, gave a lower bound on the risk at "
        f"$λ = {numeral(last.number('theta') ** 2 / 2)}$."
    )


def all_theta(steps: list[Step], what: str) -> str:
    """The `risk` rule, for a function that is not positive beyond the cells."""
    step = next(step for step in steps if step.rule == "risk")
    return (
        f"{enclosed(steps, f'function ${what}$ was')} Its mean given $J$ was bounded by machine "
        f"for ${step.text('first')} ≤ J ≤ {step.text('last')}$, and is not positive for other $J$ "
        "by the monotone likelihood ratio of $s$. The Poisson mixture of these bounds is "
        "$e^(-λ)$ times a polynomial, whose Bernstein coefficients show that it is nowhere "
        "positive."
    )


def _one(context: Context, steps: list[Step]) -> str:
    rules = [step.rule for step in steps]
    if rules == ["witness"]:
        point = numeral(steps[0].number("s"))
        return f"{SHRINKER}An enclosure by machine shows that $U > 0$ at $s = {point}$."
    if not context.proved:
        return f"{one_theta(context, steps)} It exceeds the risk of $X$, so $δ$ is not minimax."
    text = "It was verified by machine that $U ≤ 0$, with both formulas at each kink."
    if "risk" in rules:
        text = f"{all_theta(steps, 'U')} Beyond the cells, $U ≤ 0$ was verified by machine."
    return f"{text} So were the hypotheses of {IDENTITY}, and $δ$ is minimax."


fixed(
    "region-estimator",
    "pieces",
    "It was verified by machine, between the kinks and for all these cases at once, that $φ$ is "
    f"bounded and $U ≤ 0$. So $δ$ is minimax by {IDENTITY}.",
)
for _place in ("above", "not-minimax"):
    fixed(
        _place,
        "infinite",
        f"{SHRINKER}An expansion of $r$, found by machine, shows that $‖r·X‖²$ has an infinite "
        "mean at every $θ$. So has the loss.",
    )

    @text_of(_place, "risk-at")
    def _risk_at(context: Context, steps: list[Step]) -> str:
        step = steps[0]
        return (
            f"The formula of {DIRECT} was evaluated by machine at "
            f"$λ = {numeral(step.number('theta') ** 2 / 2)}$: term by term for "
            f"${step.text('first')} ≤ J ≤ {step.text('last')}$, and by Chernoff's bound for the "
            "other values of $J$ and $s$."
        )
