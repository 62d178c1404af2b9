"""Figures for a sparse-risk certificate. The curves are for the eye; only the bounds are proved."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from certify.checker.sparse.curves import Curve
from certify.checker.sparse.proof import curves, supremum
from certify.claims.certificate import Certificate
from certify.claims.context import job
from certify.claims.errors import BadInput
from certify.claims.sparse import Experiment, SparseClaim
from certify.io.decimals import enclosure
from certify.prover.choices import step_of
from certify.prover.sparse.search import transition
from certify.reports.typesetting.figures import mathtext

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from certify.api.deciding import Result
    from certify.checker.replay import Theorem

_POINTS = 160
_ROUGH = step_of("cells", accuracy=10, order=12)
_CURVE, _BOUND, _GUIDE = "#0072B2", "#D55E00", "0.45"
_LARGEST = 10**150


def _parts(result: Result | Theorem) -> tuple[SparseClaim, Certificate]:
    if not isinstance(result.claim, SparseClaim) or result.certificate is None:
        raise BadInput("this figure needs a proved sparse-risk certificate")
    return result.claim, result.certificate


def _grid(curve: Curve, stretch: int) -> list[Fraction]:
    """From 0 to well past the point where the estimator stops shrinking, if it ever does."""
    turn = 8 * curve.sigma0 if curve.unbounded else transition(curve)
    end = stretch * turn + 3 * curve.sigma0
    if end > _LARGEST:
        raise BadInput("the estimator shrinks observations that are too large to draw")
    return [end * i / _POINTS for i in range(_POINTS + 1)]


def _psi(curve: Curve, x: Fraction) -> Fraction:
    return x * curve.posterior.at(x).shrunk.bounds().lower


def _risk(curve: Curve, theta: Fraction) -> float:
    """R(θ), which is close to σ₀² + ψ(θ)² where ψ hardly changes over the noise."""
    sigma0 = curve.sigma0
    if theta > 20 * sigma0:
        left, right = _psi(curve, theta - sigma0), _psi(curve, theta + sigma0)
        if 200 * abs(right - left) < sigma0 + left:
            return float(sigma0**2 + (left**2 + right**2) / 2)
    return float(curve.integral(theta, 5).lower)


def _title(setting: Experiment) -> str:
    values = setting.fields()
    return mathtext("global-local, $a = {a}$, $b = {b}$, $τ = {tau}$, {variance}".format(**values))


def draw(axes: Axes, result: Result | Theorem) -> None:
    """The risk of one coordinate against its mean, with the certified supremum and total."""
    claim, certificate = _parts(result)
    setting = claim.setting
    rules = ("witness", "head", "window", "smooth", "tail")
    steps = [s for s in certificate.proof if s.rule in rules and s.text("of") == "risk"]
    with job():
        with curves(setting, _ROUGH) as named:
            grid = _grid(named["risk"], 3)
            if steps and steps[0].number("at") > grid[-1] * Fraction(3, 4):
                grid = _grid(named["risk"], 12)
            risks = [_risk(named["risk"], theta) for theta in grid]
        with curves(setting, certificate.proof[0]) as named:
            worst = supremum(named["risk"], steps) if steps else None
    axes.plot(
        [float(theta) for theta in grid], risks, color=_CURVE, label=r"$R(\theta)$, uncertified"
    )
    if worst is not None:
        lower, upper = enclosure(worst, 5)
        label = rf"$\sup R$, certified: {lower} to {upper}"
        axes.axhspan(float(lower), float(upper), color=_BOUND, alpha=0.25, linewidth=0)
        axes.axhline(float(upper), color=_BOUND, linestyle="--", linewidth=1, label=label)
    axes.axhline(
        float(setting.sigma0**2),
        color=_GUIDE,
        linestyle=":",
        label=r"$\sigma_0^2$, the risk of $X$",
    )
    total = " to ".join(claim.total) if claim.total.ends else "∞"
    heading = f"Worst total for $n$ = {setting.n}, $q$ = {setting.q}, certified: {total}"
    axes.set_xlim(0, float(grid[-1]))
    axes.set_ylim(0, 1.5 * axes.get_ylim()[1])
    axes.set(xlabel="mean θ", ylabel="risk of one coordinate")
    axes.set_title(_title(setting), fontsize="medium")
    axes.legend(title=heading, loc="upper left", alignment="left", frameon=False,
                fontsize="small", title_fontsize="small")  # fmt: skip


def draw_shrinkage(axes: Axes, result: Result | Theorem) -> None:
    """The posterior mean against the observation, with one posterior standard deviation."""
    setting = _parts(result)[0].setting
    with job(), curves(setting, _ROUGH) as named:
        grid = _grid(named["risk"], 2)
        found = [named["risk"].posterior.at(x) for x in grid]
        means = [float((m.x * m.kept).bounds().lower) for m in found]
        spreads = [float(m.variance.bounds().upper) ** 0.5 for m in found if m.variance]
    xs = [float(x) for x in grid]
    axes.plot(xs, means, color=_CURVE, label="posterior mean δ(x), uncertified")
    if spreads:
        low, high = ([m + way * s for m, s in zip(means, spreads, strict=True)] for way in (-1, 1))
        label = "± one posterior standard deviation, uncertified"
        axes.fill_between(xs, low, high, color=_CURVE, alpha=0.18, linewidth=0, label=label)
    axes.plot(xs, xs, color=_GUIDE, linestyle=":", label="no shrinkage")
    axes.set_xlim(0, xs[-1])
    axes.set(xlabel="observation x", ylabel="estimate of θ")
    axes.set_title(_title(setting), fontsize="medium")
    axes.legend(loc="upper left", frameon=False, fontsize="small")
