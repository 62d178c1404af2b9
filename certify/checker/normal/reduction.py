"""From a claim in any model to its `Problem`, by the rules `kappa` and `df`."""

from certify.checker import registry
from certify.checker.analysis.covers import first_gap
from certify.checker.normal.problem import Problem, Setting
from certify.checker.registry import Found
from certify.claims.certificate import Step
from certify.claims.errors import require
from certify.claims.language.expr import ONE
from certify.claims.normal import model_wording
from certify.claims.normal.integers import Integers
from certify.claims.normal.model_claim import ModelClaim
from certify.claims.normal.models import NOTHING, Kappa, Reduction, parse_freedom


def verify(claim: ModelClaim, verdict: str, steps: list[Step]) -> Found:
    """Verify the model and any bound on κ, and then the steps for the problem that these leave."""
    from certify.checker.normal.matrices import require_valid

    require_valid(claim.model)
    remark = ""
    if not claim.model.is_spherical:
        require([step.rule for step in steps[:1]] == ["kappa"], "the proof starts with kappa")
        claim = claim._replace(kappa=kappa(claim, verdict, steps[0]))
        remark = f"`κ {'≥' if verdict == 'proved' else '≤'} {steps[0].text('value')}`"
        steps = steps[1:]
    df = claim.model.df
    finding, limits = (by_df if df and df.first != df.last else _reduced)(claim, verdict, steps)
    return Found("; ".join(filter(None, [finding, remark * (claim.kind == "stein")])), limits)


def _reduced(claim: ModelClaim, verdict: str, steps: list[Step]) -> Found:
    reduced = claim.reduced
    if claim.model.spread != NOTHING and verdict == "proved" and not claim.single:
        reduced = reduced._replace(kind="stein")  # No bound on the risk holds with a spread.
    home = "proof" if claim.single else "families.proof"
    found: Found = registry.load(f"normal.{home}:verify")(reduced, verdict, steps)
    return found


def with_df(claim: ModelClaim, df: Integers) -> ModelClaim:
    return claim._replace(model=claim.model._replace(df=df))


def by_df(claim: ModelClaim, verdict: str, steps: list[Step]) -> Found:
    """`df` steps that cover the range of the degrees of freedom, or one that refutes at one."""
    whole = claim.model.df
    assert whole is not None
    require({step.rule for step in steps} == {"df"}, "a range of df rests on df steps")
    parts = []
    for step in steps:
        step.keys("range", "proof")
        parts.append(df := step.parsed("range", parse_freedom))
        ends_within = whole.last is None or (df.last is not None and df.last <= whole.last)
        require(whole.first <= df.first and ends_within, "a range of df lies within the claim's")
        require(verdict == "proved" or df.first == df.last, "a refutation is for one df")
        found = _reduced(with_df(claim, df), verdict, step.steps("proof"))
    if verdict == "refuted":
        require(len(steps) == 1, "the refutation is one df step")
        return found._replace(finding=f"with `n = {parts[0]}`, {found.finding}")
    extents = [[(df.first, df.last and df.last + 1)] for df in (whole, *parts)]
    require(not first_gap(extents[0], extents[1:]), "the df steps leave no gap")
    return Found()


def kappa(claim: ModelClaim, verdict: str, step: Step) -> Kappa:
    """Verify that the value is at most κ for a proof, or at least κ for a refutation."""
    from certify.checker.normal.matrices import Spectrum

    step.keys("value")
    value, side = step.number("value"), 1 if verdict == "proved" else -1
    require(1 <= value <= claim.k.first - claim.model.q, "the bound on κ is from 1 to k - q")
    sign, unit = Spectrum(claim.model, claim.k.first).compare(value)
    require(sign * side >= 0, f"κ is at {'least' if side > 0 else 'most'} {step.text('value')}")
    return Kappa(value, unit)


def problem_of(within: Reduction, k: int) -> Problem:
    """The problem in which the estimator shrinks in dimension k, for one value of df."""
    model, value = within.model, within.kappa.value if within.kappa else None
    own_unit = model.covariance[0][0] * model.loss[0][0] if model.loss else ONE
    setting = Setting(
        "`w = {}`" if model.df else "`s = {}`",
        model_wording.place(model),
        f"`{model_wording.minimax_risk(model)}`",
        "Stein's condition",
        within.kappa.unit if within.kappa else own_unit,
        model.spread != NOTHING,
    )
    if model.df is None:
        return Problem(k, value, setting)
    from certify.checker.normal.unknown_variance import UnknownVariance

    require(model.df.first == model.df.last, "the step is for one value of df")
    return UnknownVariance(k, value, model.df.first, model.variance_prior, setting)
