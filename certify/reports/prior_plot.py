"""The condition, risk and shrinkage figures for a claim about a prior."""

from fractions import Fraction
from math import inf, isfinite, sqrt
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from certify.checker.algebra.walker import enclose
from certify.checker.normal.proof import case_of
from certify.checker.replay import Theorem
from certify.claims.certificate import Step, exact_number
from certify.claims.errors import BadInput
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import number_text
from certify.claims.normal.priors import Prior
from certify.claims.normal.wording import NOT_A_DISPROOF
from certify.prover.normal.curves import Curves
from certify.reports.frames import Frame
from certify.reports.theorems.labels import outcome, title
from certify.reports.typesetting.figures import mathtext

_CURVE, GUIDE, WITNESS = "#0b3c6f", "#555555", "#c0392b"
#: For each rule, the colour of its stretch, and how the written proof names it.
_SHADES = {
    "origin": ("#d9d9d9", " for small radii"),
    "cell": ("#9ecae1", " by enclosures"),
    "barrier": ("#a1d99b", " by the barrier lemma"),
    "tail": ("#fdd0a2", " by the tail lemma"),
    "radial-means": ("#fdd0a2", " by a power series"),
    "radial-tail": ("#fdd0a2", " by the tail lemma"),
}
_OTHER_SHADE = "#fdd0a2", ""
#: A rule, and the ends of the stretch of s that it covers.
Stretch = tuple[str, float, float]
_POINTS = 400
_LARGEST = 10**100


def draw_prior(figure: Figure, theorem: Theorem, frame: Frame, what: str | None) -> None:
    """By default a claim about risk gets the risk, if that can be drawn, else the condition."""
    claim, (point, steps) = frame.claim, _example(theorem, frame)
    curves, axes = Curves.of(*case_of(claim, point)), figure.add_subplot()
    has_risk = not curves.marginal.problem.setting.has_spread
    what = what or ("risk" if claim.kind == "minimax" and has_risk else "condition")
    if what == "risk" and any(step.rule == "infinite" for step in steps):
        raise BadInput("the risk is infinite at every θ, so it has no curve")
    if what == "condition":
        proved = theorem.verdict == "proved" and claim.kind in ("stein", "minimax")
        _condition(axes, curves, frame, steps, _stretches(frame, curves, steps) if proved else [])
    elif what == "shrinkage":
        _shrinkage(axes, curves, frame)
    elif has_risk:
        _risk(axes, curves, frame, steps)
    else:
        raise BadInput("the risk is not drawn for a model with a spread")
    heading, chosen = title(theorem.claim), list(frame.chosen)
    if not claim.single:
        regressors = claim.within.model.q if claim.within else 0
        shown = point | {"k": point["k"] + regressors}
        chosen += [f"$`{name}` = {number_text(x)}$" for name, x in shown.items()]
    heading += f"; drawn for {', '.join(chosen)}" if chosen else ""
    axes.set_title(mathtext(heading), fontsize="medium")
    note = f"Certified: {outcome(theorem)} (certificate {theorem.certificate.identifier[:12]})."
    note += f" {NOT_A_DISPROOF}" * (NOT_A_DISPROOF in theorem.statement)
    lines = [frame.definition] * (what == "condition") + [fill(note, 105)]
    figure.supxlabel("\n".join(lines), fontsize=7, color=GUIDE)


def _example(theorem: Theorem, frame: Frame) -> tuple[dict[str, Fraction], list[Step]]:
    """The member to draw, and its own steps: the counterexample, or a middle one at the least k."""
    claim, proof, point = frame.claim, frame.proof, {"k": Fraction(frame.claim.k.first)}
    if claim.single and all(step.rule not in ("member", "region") for step in proof):
        return point, proof
    for step in proof:
        if step.rule == "member" and (
            theorem.verdict == "refuted" or step.number("k") == point["k"]
        ):
            values = {name: exact_number(x, name) for name, x in step.data["at"].items()}
            return {"k": step.number("k"), **values}, step.steps("proof")
    return middle_member(claim.prior, claim.k.first), []


def middle_member(prior: Prior, k: int) -> dict[str, Fraction]:
    """k, and values of the parameters well inside their ranges."""
    point = {"k": Fraction(k)}
    for name, *bounds in prior.ranges:
        lower, upper = (b and enclose(meaning(b.value, point).unchecked).lower for b in bounds)
        if lower is not None and upper is not None:
            point[name] = ((lower + upper) / 2).limit_denominator(10**6)
        else:
            middle = lower + 1 if lower is not None else (upper or Fraction(0)) - 1
            point[name] = middle.limit_denominator(10**6)
    return point


def _float(x: Fraction | None) -> float:
    if x is not None and x > _LARGEST:
        raise BadInput("the proof reaches radii too large to draw")
    return inf if x is None else float(x)


def grid_of(axes: Axes, stop: float, usual: float) -> list[float]:
    """Points up to `stop`, on a logarithmic axis if that is far beyond the usual range."""
    if stop <= 8 * usual:
        axes.set_xlim(0, stop)
        return [stop * i / _POINTS for i in range(1, _POINTS + 1)]
    start = usual / 200
    axes.set(xscale="log", xlim=(start, stop))
    return [start * (stop / start) ** (i / _POINTS) for i in range(_POINTS + 1)]


def _stretches(frame: Frame, curves: Curves, steps: list[Step]) -> list[Stretch]:
    """Where Stein's condition is certified. Steps that name no stretch cover all that is left."""
    claim, origin = frame.claim, float(curves.marginal.problem.origin)
    found = [("origin", 0.0, origin)] * any(step.rule == "origin" for step in steps)
    for step in steps if claim.prior.is_prior else []:
        if "from" in step.data and not step.rule.startswith("risk"):
            end = step.end("to") if "to" in step.data else None
            found.append((step.rule, _float(step.number("from")), _float(end)))
    if claim.prior.is_prior and any(end == inf for _, _, end in found):
        return found
    regions = [step for step in frame.proof if step.rule == "region"]
    own = steps or [step for region in regions for step in region.steps("proof")]
    ends = [_float(step.number("to")) for step in own if step.rule == "risk-cell"]
    return [("", max(ends, default=0.0), inf)]


def _shade(axes: Axes, stretches: list[Stretch]) -> None:
    """A band along the axis. It ends in an arrow, since the last stretch has no end."""
    (left, right), named = axes.get_xlim(), set()
    for rule, a, b in stretches:
        color, means = _SHADES.get(rule, _OTHER_SHADE)
        label = "" if rule in named else f"certified{means}"
        named.add(rule)
        style = {"facecolor": color, "edgecolor": "white", "linewidth": 0.8, "label": label}
        axes.axvspan(max(a, left), min(b, right), 0, 0.05, **style)
    if last := [rule for rule, _, end in stretches if end == inf]:
        color = _SHADES.get(last[0], _OTHER_SHADE)[0]
        head = [1, 1, 1.035], [-0.02, 0.07, 0.025]
        axes.fill(*head, color=color, linewidth=0, transform=axes.transAxes, clip_on=False)
        axes.text(1.04, 0.025, r"$\infty$", va="center", transform=axes.transAxes)


def _condition(
    axes: Axes, curves: Curves, frame: Frame, steps: list[Step], stretches: list[Stretch]
) -> None:
    """The axis has the statistic that the theorem names, which is the rules' s over a scale."""
    bound, scale, x = curves.kappa, float(curves.marginal.problem.scale), frame.variable

    def q(point: float) -> float:
        return curves.condition(point * scale)

    usual = (2 * sqrt(curves.k) + 6) ** 2 / 4 / scale
    stretches = [(rule, a / scale, b / scale) for rule, a, b in stretches]
    witnesses = [_float(step.number("s")) / scale for step in steps if step.rule == "witness"]
    stop = max([usual, *(1.25 * a for _, a, _ in stretches), *(2 * s for s in witnesses)])
    grid = grid_of(axes, stop, usual)
    values = [*map(q, grid)]
    axes.plot(grid, values, color=_CURVE, label=f"$Q({x})$, uncertified curve")
    sign = "=" if bound.is_integer() else r"\approx"
    guide(axes, bound, f"${frame.bound} {sign} {bound:g}$")
    _shade(axes, stretches)
    for s in witnesses:
        axes.plot([s], [q(s)], "o", color=WITNESS, label=f"certified witness, ${x}$ = {s:.8g}")
    top = min(3 * bound, max([bound, *filter(isfinite, values)]))
    top = max([top, *filter(isfinite, map(q, witnesses))])
    axes.set(xlabel=f"${x} = {frame.statistic}$", ylabel=f"$Q({x}) = {frame.q}$")
    axes.set_ylim(0, 1.1 * top)
    axes.legend(loc="best", bbox_to_anchor=(0, 0.06, 1, 0.94))


def guide(axes: Axes, level: float, label: str) -> None:
    axes.axhline(level, color=GUIDE, linestyle="--", linewidth=0.9, label=label)


def _risk(axes: Axes, curves: Curves, frame: Frame, steps: list[Step]) -> None:
    """In a wider model, the excess over the minimax risk, in the direction where it is greatest."""
    setting, usual = curves.marginal.problem.setting, 2 * sqrt(curves.k) + 6
    level = 0 if frame.claim.within else curves.k

    def risk(theta: float) -> float:
        return level + float(setting.unit) * curves.excess_risk(theta)

    witnesses = [_float(step.number("theta")) for step in steps if "theta" in step.data]
    grid = grid_of(axes, max([usual, *(1.6 * theta for theta in witnesses)]), usual)[::3]
    grid = [0.0, *grid] if axes.get_xscale() == "linear" else grid
    axes.plot(grid, [*map(risk, grid)], color=_CURVE, label="risk, uncertified curve")
    guide(axes, level, f"minimax risk $k = {level}$" if level else "minimax risk")
    for theta in witnesses:
        label = f"certified above the minimax risk, at {theta:.8g}"
        axes.plot([theta], [risk(theta)], "o", color=WITNESS, label=label)
    if level:
        axes.set(xlabel=r"$\|\theta\|$", ylabel="risk", ylim=(0, 1.08 * axes.get_ylim()[1]))
    else:
        place = setting.place.replace(" = {}", "").removeprefix("some `θ` with ")
        axes.set(xlabel=mathtext(place), ylabel="risk less the minimax risk")
    axes.legend(loc="best")


def _shrinkage(axes: Axes, curves: Curves, frame: Frame) -> None:
    grid = grid_of(axes, curves.extent(), curves.extent())
    values = [curves.shrinkage(u * u / 2) for u in grid]
    xlabel, ylabel = r"$\|x\|$", "factor that multiplies $x$"
    if frame.claim.within:
        grid = [u * u / 2 / float(curves.marginal.problem.scale) for u in grid]
        xlabel, ylabel = f"${frame.variable} = {frame.statistic}$", f"$1 - r({frame.variable})$"
        axes.set_xlim(0, grid[-1])
    axes.plot(grid, values, color=_CURVE, label="shrinkage factor, uncertified curve")
    guide(axes, 1, "no shrinkage")
    low, high = max(-1, min(0, *values)), min(3, max(1, *values))
    axes.set(xlabel=xlabel, ylabel=ylabel, ylim=(low, 1.08 * high))
    axes.legend(loc="best")
