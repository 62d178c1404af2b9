"""Several estimators in one figure, in one dimension and one model."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from math import isfinite, sqrt
from textwrap import fill
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.proof import Point, case_of
from certify.checker.normal.risk.growth import infinite
from certify.checker.replay import Theorem
from certify.claims.certificate import Step
from certify.claims.claim import Claim
from certify.claims.errors import BadInput
from certify.claims.language.syntax import number_text
from certify.claims.normal.integers import Integers
from certify.claims.normal.model_claim import ModelClaim, NormalClaim, in_model
from certify.claims.normal.prediction import Prediction
from certify.claims.normal.prior_claim import Dimensions, PriorClaim
from certify.claims.normal.priors import parse_prior
from certify.claims.normal.risk_claims import Domination, MaxRisk, model_of
from certify.prover.choices import holds, step_of
from certify.prover.normal.comparing.prediction import excess_curve
from certify.prover.normal.curves import Curves
from certify.prover.normal.kappa import Bracket
from certify.reports.prior_plot import GUIDE, WITNESS, grid_of, guide, middle_member
from certify.reports.theorems.labels import about, outcome, prior_name, settings
from certify.reports.typesetting.figures import mathtext

MAX_CURVES = 12
#: These differ for readers who do not see all colours, and the dashes differ in print.
_COLOURS = ("#0b3c6f", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00")
_DASHES = ("-", "-.", (0, (5, 1.5)), (0, (3, 1, 1, 1, 1, 1)))
#: A certificate's theorem, or a claim that only names an estimator and a model.
Item = Theorem | Claim


class Line(NamedTuple):
    """One estimator to draw."""

    claim: NormalClaim
    #: The values of its parameters.
    point: Point
    #: Each ‖θ‖ at which a certificate encloses its risk.
    marks: Sequence[float] = ()

    @property
    def label(self) -> str:
        values = [f"$`{name}` = {number_text(x)}$" for name, x in self.point.items()]
        name = prior_name(self.claim.prior._replace(ranges=()))
        return mathtext(", ".join([name, *values]), 56)


def _claim(item: Item) -> Claim:
    return item.claim if isinstance(item, Theorem) else item


def _inner(item: Item) -> NormalClaim:
    if (found := about(claim := _claim(item))) is None:
        raise BadInput(f"this certificate has no curve to compare ({claim.kind}: {claim.subject})")
    return found


def _steps(steps: list[Step]) -> list[Step]:
    """Those that belong to one case, from inside any that merely wrap them."""
    wrappers = [step for step in steps if step.rule in ("df", "member", "above")]
    return steps + [inner for step in wrappers for inner in _steps(step.steps("proof"))]


def _counterexample(item: Item) -> Step | None:
    if not isinstance(item, Theorem) or item.verdict != "refuted":
        return None
    return next((s for s in _steps(item.certificate.proof) if s.rule == "member"), None)


def _dimension(items: Sequence[Item], k: int | None) -> int:
    """The one asked for, or else that of a counterexample, or the least that all cover."""
    claims, step = list(map(_inner, items)), _counterexample(items[0])
    if k is None and step and len(items) == 1:
        return int(step.number("k")) + model_of(claims[0]).q
    chosen = k or max(claim.k.first for claim in claims)
    for claim in claims:
        if not claim.k.first <= chosen <= (claim.k.last or chosen):
            raise BadInput(
                f"a figure is for one dimension, and k = {chosen} is not covered by the "
                f"certificate for {claim.subject}; give the prior itself in place of the file"
            )
    return chosen


def _at(claim: NormalClaim, k: int) -> NormalClaim:
    """The claim in one dimension, with its least df, and with a number for κ."""
    claim = claim._replace(k=Dimensions(k, k))
    if not isinstance(claim, ModelClaim):
        return claim
    if df := claim.model.df:
        claim = claim._replace(model=claim.model._replace(df=Integers(df.first, df.first)))
    if claim.model.is_spherical:
        return claim
    (bracket := Bracket(claim.model, k)).narrow(6)
    return claim._replace(kappa=bracket.end("proved"))


def _lines(item: Item, k: int) -> list[Line]:
    own, claim, step = _at(_inner(item), k), _claim(item), _counterexample(item)
    d = k - model_of(own).q
    point = middle_member(own.prior, d)
    is_here = step is None or step.number("k") == d
    if step and is_here:
        point |= {name: Fraction(x) for name, x in step.data["at"].items() if name in point}
    del point["k"]
    steps = _steps(item.certificate.proof) if isinstance(item, Theorem) and is_here else []
    marks = sorted({float(step.number("theta")) for step in steps if "theta" in step.data})
    rivals = [Line(_at(claim.rival, k), {})] if isinstance(claim, Domination) else []
    return [Line(own, point, marks), *rivals]


def draw_overlay(
    figure: Figure, items: Sequence[Item], what: str | None, k: int | None, james_stein: bool
) -> None:
    k, what = _dimension(items, k), what or "risk"
    lines = list({str(line[:2]): line for item in items for line in _lines(item, k)}.values())
    if len(lines) > MAX_CURVES:
        raise BadInput(f"a figure is limited to {MAX_CURVES} curves")
    model, claims = model_of(lines[0].claim), list(map(_claim, items))
    futures = {claim.variance if isinstance(claim, Prediction) else None for claim in claims}
    if len(futures) > 1 or any(model_of(line.claim) != model for line in lines):
        raise BadInput("the curves of one figure must share their model, and any future variance")
    future, axes = futures.pop(), figure.add_subplot()
    reference = parse_prior("james-stein")
    is_drawn = any(line.claim.prior == reference for line in lines)
    if james_stein and model.has_exact_risk and not (is_drawn or future):
        lines.append(Line(in_model(PriorClaim("minimax", reference, Dimensions(k, k)), model), {}))
    if future:
        _predictive(axes, lines, future, what)
    else:
        _estimators(axes, lines, what)
    for claim in claims if what in ("risk", "excess") else ():
        if isinstance(claim, MaxRisk) and (upper := claim.ends[1]) and len(claims) == 1:
            level = float(upper) - _level(lines[0]) * (what == "excess")
            axes.axhline(level, color=WITNESS, linewidth=0.7, label="certified upper bound")
    axes.legend(loc="best")
    future_text = f"; future variance {number_text(future)}" if future else ""
    axes.set_title(mathtext(f"$k = {k}${settings(lines[0].claim)}{future_text}"), fontsize="medium")
    figure.supxlabel(_note(items), fontsize=7, color=GUIDE)


def _note(items: Sequence[Item]) -> str:
    notes = ["The curves are uncertified."]
    for item in (item for item in items if isinstance(item, Theorem)):
        identifier = item.certificate.identifier[:12]
        notes.append(f"{outcome(item)}: {item.claim.subject} (certificate {identifier}).")
    return fill(" ".join(notes).replace("$", r"\$"), 110, max_lines=5)


def _curves(line: Line) -> Curves:
    return Curves.of(*case_of(line.claim, {"k": Fraction(line.claim.k.first), **line.point}))


def _level(line: Line) -> float:
    """The minimax risk, in a spherical model."""
    return line.claim.k.first * float(_curves(line).marginal.problem.setting.unit)


def _draw(
    axes: Axes, lines: list[Line], curves: Sequence[Callable[[float], float]], grid: list[float]
) -> None:
    styles = zip(cycle(_COLOURS), cycle(_DASHES))
    for line, curve, (colour, dashes) in zip(lines, curves, styles, strict=False):
        if str(line.claim.prior) == "james-stein":
            colour, dashes = GUIDE, ":"
        axes.plot(grid, [*map(curve, grid)], color=colour, linestyle=dashes, label=line.label)


def _lengths(axes: Axes, lines: list[Line]) -> list[float]:
    usual = 3 * sqrt(lines[0].claim.k.first) + 6
    stop = max([usual, *(1.6 * theta for line in lines for theta in line.marks)])
    grid = grid_of(axes, stop, usual)[::3]
    return [0.0, *grid] if axes.get_xscale() == "linear" else grid


def _risks(axes: Axes, lines: list[Line], risks: Sequence[Callable[[float], float]]) -> None:
    _draw(axes, lines, risks, _lengths(axes, lines))
    pairs = zip(lines, risks, strict=True)
    if marks := [(theta, risk(theta)) for line, risk in pairs for theta in line.marks]:
        axes.plot(*zip(*marks, strict=True), "o", color=WITNESS, label="certified at this point")


def _magnify(axes: Axes) -> None:
    """Leave out the depths of the curves if that is what it takes to see an excess."""
    low, high = axes.dataLim.intervaly
    if 1e-6 < high < -low / 4:
        axes.set_ylim(-4 * high, 1.4 * high)


def _predictive(axes: Axes, lines: list[Line], variance: Fraction, what: str) -> None:
    if what not in ("risk", "excess"):
        raise BadInput("with a future variance, only the risk is drawn")
    curves = []
    for claim, point, _ in lines:
        assert isinstance(claim, PriorClaim)
        curves.append(
            excess_curve(Prediction(claim, variance), {"k": Fraction(claim.k.first), **point})
        )
    _risks(axes, lines, curves)
    guide(axes, 0, "minimax risk")
    axes.set(xlabel=r"$\|\theta\|$", ylabel="Kullback-Leibler risk less the minimax risk")
    if what == "excess":
        _magnify(axes)


def _risk(curves: Curves, level: float, theta: float) -> float:
    return level + float(curves.marginal.problem.setting.unit) * curves.excess_risk(theta)


def _estimators(axes: Axes, lines: list[Line], what: str) -> None:
    curves, model = list(map(_curves, lines)), model_of(lines[0].claim)
    if what in ("condition", "shrinkage"):
        _by_statistic(axes, lines, curves, what)
        return
    setting = curves[0].marginal.problem.setting
    if setting.has_spread:
        raise BadInput("the risk is not drawn for a model with a spread")
    for line, each in zip(lines, curves, strict=True):
        require_finite(each, line.claim)
    level = _level(lines[0]) if what == "risk" and model.is_spherical else 0
    _risks(axes, lines, [partial(_risk, each, level) for each in curves])
    guide(axes, level, f"minimax risk, {level:g}" if level else "minimax risk")
    place = setting.place.replace(" = {}", "").removeprefix("some `θ` with ")
    axes.set_xlabel(mathtext(place if "`" in place else f"`{place}`"))
    axes.set_ylabel("risk" if level else "risk less the minimax risk")
    if level:
        axes.set_ylim(0, min(1.08 * axes.get_ylim()[1], 4 * level))
    elif what == "excess":
        _magnify(axes)


def require_finite(curves: Curves, claim: NormalClaim) -> None:
    marginal = curves.marginal
    if isinstance(marginal, Formula) and holds(infinite, marginal, step_of("infinite")):
        raise BadInput(f"the risk of {claim.prior} is infinite at every θ, so it has no curve")


def _by_statistic(axes: Axes, lines: list[Line], curves: list[Curves], what: str) -> None:
    """Against the length of x, which is over the estimate of σ if there is one."""
    model, stop = model_of(lines[0].claim), max(each.extent() for each in curves)
    unit = float(curves[0].marginal.problem.scale) / model.df.first if model.df else 1 / 2

    def value(each: Curves, u: float) -> float:
        return (each.condition if what == "condition" else each.shrinkage)(unit * u * u)

    _draw(axes, lines, [partial(value, each) for each in curves], grid_of(axes, stop, stop))
    length = r"\|x\|" if set(model.fields()) <= {"df", "variance-prior"} else "(x^TBx)^{1/2}"
    axes.set_xlabel(f"${length}" + (r"/\sqrt{S/n}$" if model.df else "$"))
    level, (low, high) = curves[0].kappa if what == "condition" else 1, axes.dataLim.intervaly
    guide(axes, level, "Stein's condition holds below" if what == "condition" else "no shrinkage")
    axes.set_ylabel("$Q$" if what == "condition" else "factor that multiplies $x$")
    if isfinite(low) and isfinite(high):
        axes.set_ylim(max(-level / 2, min(0, low)), 1.08 * min(3 * level, max(level, high)))
