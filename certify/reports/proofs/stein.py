"""The texts of the rules for Stein's condition."""

from itertools import count

from certify.claims.certificate import Step
from certify.claims.language.syntax import Tree, parse, replace, show
from certify.reports.proofs import kernels
from certify.reports.proofs.inequalities import cover
from certify.reports.proofs.texts import (
    Context,
    definition,
    fixed,
    lemma,
    manual,
    named,
    say,
    stretches,
    text_of,
    value,
)
from certify.reports.theorems.labels import listed
from certify.reports.typesetting.tidying import tidy

MARGINAL = definition(
    "marginal",
    "Write $m(x) = G(s)$ with $s = ‖x‖²/2$, and put $G₀ = G$, $G₁ = -G′$, $G₂ = G″$ and "
    "$$D(s) = k·G₀G₁ - s·(2G₀G₂ - G₁²),    Q(s) = s·(frac[2G₂][G₁] - frac[G₁][G₀])$$. "
    "Then $2m^(3/2)Δ√m = -D$. So Stein's condition $Δ√m ≤ 0$, where $Δ$ is the Laplacian, says "
    "that $D ≥ 0$ or, where $G₁ > 0$, that $Q ≤ k$.",
)
KERNEL = definition(
    "kernel",
    f"{MARGINAL}For a scale mixture of normals, $θ | v ~ N(0, vI)$, put $t = 1/(1+v)$, and let the "
    "measure $f$ be $t^(k/2)$ times the prior law of $t$. Up to a constant factor, "
    "$$Gⱼ(s) = ∫_((0,1]) tʲe^(-st)·f(dt),    j = 0, 1, 2$$.",
)
SHAPE = definition(
    "shape",
    f"{KERNEL}Where $f$ has a positive density, also written $f$, put $ψ(t) = 1 + t·f′(t)/f(t)$. "
    "For $0 ≤ t₁ ≤ t₂$ and $ψ₋ ≤ ψ₊$, say that $ψ$ has the shape $(t₁, t₂, ψ₋, ψ₊)$ if $f$ is a "
    "positive, continuous, piecewise smooth density on $(0, t₂)$, with $ψ ≤ ψ₊$ there and $ψ ≥ ψ₋$ "
    "on $(0, t₁)$, and $ψ$ does not increase on $(t₁, t₂)$. With $t₁ = 0$, it may instead be "
    "the sum of a function that is at most $ψ₋$ and does not increase, and a part $ψ₀$ with "
    "$0 ≤ ψ₀ ≤ ψ₊ - ψ₋$. Put $Λ = k - (2ψ₊ - ψ₋ + 2)$.",
)
SUFFICIENT = lemma(
    "Stein's condition",
    "Let $k ≥ 3$, and let $m$ be a positive, continuous function of $‖x‖ > 0$. Apart from finitely "
    "many radii, at which its slope may jump down but not up, let it be twice continuously "
    "differentiable with $Δ√m ≤ 0$. Then $X + ∇log m(X)$ has risk at most $k$ for every $θ$, and "
    "so is minimax.",
    manual("inequalities", "Why the estimator is minimax"),
)
ORIGIN = lemma(
    "small radii",
    f"{KERNEL}For a scale mixture, $Q(s) ≤ 2s$.",
    "This holds because $G₁ > 0$ and, as $t ≤ 1$, $G₂ ≤ G₁$.",
)
BARRIER = lemma(
    "barrier",
    f"{KERNEL}Let $f(t) ∝ t^(α-1)(1-t)^(b-1)$ on $(0, 1)$, with $α > 0$ and $b > 0$. Put "
    "$β = α + b - k/2$, $R = G₁/G₀$, $R(∞) = 0$ and "
    "$$P(y) = (k - α + (β - k/2)·y)(2α(1-y) + βy²) - (α - βy)(2-y)²$$. "
    "Let $0 < s₀ < s₁ ≤ ∞$. Then $Q ≤ k$ from $s₀$ to $s₁$ if $P ≥ 0$ on $[R(s₁), R(s₀)]$ and "
    "$Q(s₀) ≤ k$; and also if $s₁$ is finite, $P ≤ 0$ on that interval and $Q(s₁) ≤ k$.",
    manual("rules", "barrier"),
)
MONOTONE = lemma(
    "monotone bound",
    f"{SHAPE}Let $f$ have finite mass, all of it in $(0, t₂)$, and let $ψ$ have the shape "
    "$(t₁, t₂, ψ₋, ψ₊)$. Then $Q(s) ≤ 2ψ₊ - ψ₋ + 2$ for every $s$.",
    "To prove this, let $E$ and $E^*$ be means under the laws proportional to $e^(-st)f$ and "
    "$t·e^(-st)f$. As $t^(1-ψ₊)f$ does not increase, $t·e^(-st)f$ has a finite limit $B ≥ 0$ at "
    "$t₂$; as $f$ is integrable, it tends to 0 along a sequence $t → 0$. Integration by parts "
    "gives $sG₁ = G₀Eψ - B$ and $sG₂ = G₁(1 + E^*ψ) - t₂B$. Since $G₁ ≤ t₂G₀$, it follows that "
    "$Q ≤ 2 + 2E^*ψ - Eψ$. By its shape, $ψ = ψ₁ + ψ₂$ with $ψ₋ ≤ ψ₁ ≤ ψ₊$, where $ψ₂ ≤ 0$ does "
    "not increase. Weighting by $t$ lowers the mean of $ψ₂$, so $2E^*ψ₂ - Eψ₂ ≤ 0$, which gives "
    "the bound.",
)
SLOW = lemma(
    "a slow rise",
    f"{SHAPE}Let $f$ be a positive, smooth density on $(0, t₂)$, of finite mass. Suppose that "
    "for a constant $ψ₀$ we have $ψ₀ - 1 ≤ ψ ≤ k$ and $2tψ′ + (ψ - ψ₀)² ≤ ψ·(k - 2 - ψ)$ there. "
    "Then $Q(s) ≤ k$ for every $s$.",
    manual("families", "monotone"),
)
POLE = lemma(
    "a pole at the end",
    f"{SHAPE}Let $f$ be a positive, continuous, piecewise smooth density on $(0, t₂)$, with "
    "$ψ₋ ≤ ψ ≤ ψ₊ + Bt/(t₂ - t)$, where $0 ≤ B < 1$, $ψ₊ > 0$ and $ψ₋ ≤ ψ₊$. Suppose that $Λ ≥ 0$, "
    "and that $(1-B)Λ ≥ 2B(ψ₊ + 1)$ or $(1-B)Λ² ≥ 2B²(2ψ₊ + 2 + Λ)$. "
    "Then $Q(s) ≤ k$ for every $s$.",
    manual("families", "monotone"),
)
TAIL = lemma(
    "tail",
    f"{SHAPE}Let $ψ$ have the shape $(t₁, t₂, ψ₋, ψ₊)$ with $Λ ≥ 0$. Let $s_* > 0$, "
    "$s_*t₂ ≥ ψ₊ + 2$, and "
    "$$Λ∫_((0,t₂)) t·e^(-s_*t)·f(dt) ≥ 2s_*∫_([t₂,1]) t²e^(-s_*t)·f(dt)$$. "
    "Then $Q(s) ≤ k$ for all $s ≥ s_*$. If $t₁ < t₃ < t₂ - 1/s_*$ and $ψ(t₃) < ψ₋$, the left side "
    "may be increased by $ψ₋ - ψ(t₃)$ times its integral taken over $(t₃, t₂ - 1/s_*)$.",
    manual("rules", "tail"),
)
RADIAL_TAIL = lemma(
    "tail of a spherical prior",
    f"{MARGINAL}Let $θ$ have the density $g(y)$, where $y = ‖θ‖²/2$. Let $2Yᵢ$ be noncentral "
    "chi-squared with $k + 2i$ degrees of freedom and noncentrality $2s$, and $Aᵢ = E·g(Yᵢ)$. "
    "Then $G₀ = A₀$, $G₁ = A₀ - A₁$ and $G₂ = A₀ - 2A₁ + A₂$. Let $0 < ρ < 1$, $ρ²s_* ≥ 16$ and "
    "$γ ≥ 0$, and let $n ≥ 2$ be even. Suppose that on $y ≥ ρ²s_*$ the function $g$ is analytic "
    "and bounded, with $|g^((n))(y)| ≤ Cy^(-γ)$, and put "
    "$B = 2∫_0^1 g·y^(k/2-1) dy + ∫_1^∞ g·y^(-2) dy$. For $s ≥ s_*$ and $i ≤ 2$, $Aᵢ$ differs "
    "from $∑_(j<n) g^((j))(s)·E(Yᵢ - s)ʲ/j!$ by at most $$frac[C·E(Y₂ - s)ⁿ][n!·(ρ²s)^γ] + "
    "e^(-(1-ρ)²s)(Bs² + ∑_(j<n) frac[|g^((j))(s)|·s^(j+1)][j!])$$.",
    manual("spherical", "The rule radial-tail"),
)
RADIAL_MEANS = lemma(
    "series for a spherical prior",
    f"{MARGINAL}Let $θ$ have the density $g(y)$, where $y = ‖θ‖²/2$, and let $cₙ$ be the mean of "
    "$g$ under the gamma law of shape $k/2 + n$. For $λ ≥ 0$ put "
    "$$bₙ = (k + 2λ)·n·(c_(n-1) - cₙ) - 2n(n-1)(cₙ - 2c_(n-1) + c_(n-2)) - λ²cₙ$$. "
    "Then $s·D(s) ≥ G₀(s)·e^(-s)∑_(n≥0) bₙsⁿ/n!$. So Stein's condition holds for all $s ≥ s_*$ if "
    "$bₙ ≥ 0$ for $n ≥ n₀$, and $∑_(j≤n<n₀) bₙs_*^(n-j)/n! ≥ 0$ for each $j < n₀$.",
    manual("spherical", "The rule radial-means"),
)


def condition(context: Context, steps: list[Step], start: str = "0") -> str:
    """Why Stein's condition holds for all s from `start` on."""
    if context.about.claim.prior.is_prior:
        return f"{MARGINAL}{say(context, 'stein', _by_radius(steps))}"
    if steps and steps[0].rule == "beta":
        return f"{say(context, 'given', steps[:1])} {say(context, 'stein', _by_radius(steps[1:]))}"
    margin = (
        f"{MARGINAL}The machine verified that $G$ is positive and continuous, and that $G′$ "
        f"nowhere jumps up. Let $M = D/G²$, as a function of $s > {start}$. We show that $M ≥ 0$."
    )
    return f"{margin} {cover(context, steps)}"


def _by_radius(steps: list[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: step.number("from") if "from" in step.data else 0)


def _renamed(context: Context, formula: str) -> Tree:
    new = {old: Tree("name", name) for old, name in context.about.names.items()}
    return replace(parse(formula), new)


def choice(context: Context, formula: str) -> str:
    """A formula of a step, under the names that the text uses."""
    return kernels.gathered(_renamed(context, formula), context.about.claim)


def constants(context: Context, step: Step, symbols: dict[str, str]) -> list[str]:
    """Each key of the step that has a symbol, as "symbol = value"."""
    return [
        named(symbol, choice(context, step.text(key)))
        for key, symbol in symbols.items()
        if key in step.data
    ]


def tail_constants(context: Context, step: Step) -> str:
    symbols = {"tau": "t₁", "epsilon": "t₂", "sigma": "t₃", "lo": "ψ₋", "hi": "ψ₊"}
    return listed(constants(context, step, symbols) + _rise(context, step))


def _rise(context: Context, step: Step) -> list[str]:
    if "rise" not in step.data:
        return []
    new = {old: Tree("name", name) for old, name in context.about.names.items()}
    variable = next(x for x in ("t" + "0" * n for n in count()) if x not in new)
    formula = replace(parse(step.text("rise")), new | {variable: Tree("name", "t")})
    return [named("ψ₀", f"`{show(tidy(formula))}`")]


fixed("stein", "origin", f"For $s ≤ k/2$ Stein's condition holds by {ORIGIN}.")
fixed(
    "given",
    "beta",
    f"{KERNEL}Here $G(s)$ is a multiple of $₁F₁(α; α + b; -cs)$ with $α, b, c > 0$. By Euler's "
    "integral, $G(s/c)$ is the marginal of the scale mixture with $f(t) = t^(α-1)(1-t)^(b-1)$. A "
    "change of scale in $s$ does not change the sign of $D$, so from here on we take $c = 1$.",
)


@text_of("stein", "cell")
def _cells(context: Context, steps: list[Step]) -> str:
    return (
        f"For $s ∈ {value('S′', stretches(steps))}$ Stein's condition was verified by machine, "
        "from enclosures of $G₀$, $G₁$ and $G₂$ on subintervals."
    )


@text_of("stein", "barrier")
def _barriers(context: Context, steps: list[Step]) -> str:
    found, chosen = kernels.kernel(context.about.claim), ""
    if found and all(found.exponents):
        chosen = f" with {listed(list(map(named, 'αb', found.exponents)))}"
    return (
        f"For $s ∈ {value('S', stretches(steps))}$ the condition follows from {BARRIER}{chosen}: "
        "the sign of $P$, and the condition at one end of each piece, were verified by machine."
    )


@text_of("stein", "monotone")
@text_of("region-stein", "monotone")
def monotone(context: Context, steps: list[Step]) -> str:
    step = steps[0]
    if "tau" not in step.data:
        chosen = constants(context, step, {"lo": "ψ₋", "hi": "ψ₊", "beta": "B", "centre": "ψ₀"})
        fact = POLE if "beta" in step.data else SLOW
        return (
            f"Stein's condition follows from {fact} with {listed(chosen)}. Its hypotheses were "
            "verified by machine, for all these cases at once."
        )
    start, lo, hi = (step.text(key) for key in ("tau", "lo", "hi"))
    found = kernels.kernel(context.about.claim, _renamed(context, start))
    bound = choice(context, f"2*({hi})-({lo})+2")
    slack = choice(context, f"k-(2*({hi})-({lo})+2)")
    chosen = constants(context, step, {"tau": "t₁", "lo": "ψ₋", "hi": "ψ₊"})
    chosen.insert(1, f"$t₂ = {found.upper}$" if found else "$t₂$ the upper end of $t$")
    rise = _rise(context, step)
    reason = _shape(None if rise else found, start == "0")
    return (
        f"{SHAPE}Take {listed(chosen + rise)}. {reason} By {MONOTONE}, "
        f"$Q ≤ 2ψ₊ - ψ₋ + 2 = {value('k - Λ', bound)}$. This is at most $k$, since "
        f"${value('Λ = ', slack)}{'' if slack == '`0`' else ' ≥ 0'}$."
    )


def _shape(found: kernels.Kernel | None, falling: bool) -> str:
    """Why ψ has its shape. It can be checked by hand if ψ is a rational function."""
    if not (found and found.elementary and found.psi and found.slope and found.values[0]):
        return "That $ψ$ has this shape was verified by machine."
    finite = "As $ψ(0) > 0$ and $ψ$ is bounded above, $f$ has finite mass."
    if found.slope == "`0`":
        return f"Being constant, $ψ$ has this shape. {finite}"
    slope, (first, second) = f"We have $ψ′(t) = {found.slope}$", found.values
    if falling:
        return (
            f"{slope}, which is not positive. So $ψ$ does not increase, and $ψ ≤ ψ(0) = {first}$. "
            f"{finite}"
        )
    values = [f"$ψ(0) = {first}$", *(f"$ψ({t}) = {x}$" for t, x in found.turns if x)]
    values += [f"$ψ(t₁) = {second}$"] if second else []
    return (
        f"{slope}, with {listed(values)}. On $(0, t₁)$, $ψ$ lies between its values at the ends "
        "and at the zeros of $ψ′$, so $ψ₋ ≤ ψ ≤ ψ₊$ there. Beyond $t₁$ we have $ψ′ ≤ 0$. "
        f"{finite}"
    )


@text_of("stein", "tail")
def _tail(context: Context, steps: list[Step]) -> str:
    step = min(steps, key=lambda step: step.number("from"))
    return (
        f"For $s ≥ {value('s_*', step.number('from'))}$ the condition follows from {TAIL} with "
        f"{tail_constants(context, step)}: the shape of $ψ$ and the inequality between the "
        "integrals were verified by machine."
    )


@text_of("stein", "radial-tail")
def _radial_tail(context: Context, steps: list[Step]) -> str:
    if not all("from" in step.data for step in steps):
        return "The density of $θ$ is constant, so $G$ is constant and $D = 0$."
    step = min(steps, key=lambda step: step.number("from"))
    chosen = listed(constants(context, step, {"root": "ρ", "degree": "n", "decay": "γ"}))
    return (
        f"For $s ≥ {value('s_*', step.number('from'))}$ we use {RADIAL_TAIL} with {chosen}. Its "
        "hypotheses, and that the resulting expansion of $D$ in $1/s$ is positive there, remainder "
        "included, were verified by machine."
    )


@text_of("stein", "radial-means")
def _radial_means(context: Context, steps: list[Step]) -> str:
    step = min(steps, key=lambda step: step.number("from"))
    chosen = listed(constants(context, step, {"power": "λ", "terms": "n₀"}))
    return (
        f"For $s ≥ {value('s_*', step.number('from'))}$ we use {RADIAL_MEANS} with {chosen}. Its "
        "hypotheses were verified by machine: the sums from enclosures of the $cₙ$, and the signs "
        "of all later $bₙ$ from a differential inequality for $g$ on "
        f"$y > {value('a', step.number('inner'))}$."
    )


@text_of("not-stein", "witness")
def _witness(context: Context, steps: list[Step]) -> str:
    if "jumps up" in context.theorem.statement:
        return (
            f"{MARGINAL}At $s = {value('s₀', steps[0].number('s'))}$ the slope $G′$ jumps up, as "
            "was verified by machine. So $Δ√m$ has a positive mass on that sphere."
        )
    return (
        f"{MARGINAL}At $s = {value('s₀', steps[0].number('s'))}$ we have $D < 0$, as was verified "
        "by machine from enclosures of $G₀$, $G₁$ and $G₂$."
    )
