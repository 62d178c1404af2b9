"""`risk`: enclosures of the risk at given values of ‖θ‖, or of its supremum."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from math import ceil, log2
from typing import NamedTuple, SupportsInt, Unpack

from certify.api.comparisons import as_estimator, predictive
from certify.api.deciding import Result, settle
from certify.api.display import typeset
from certify.api.model_options import ModelOptions
from certify.api.proving import normal_claim
from certify.api.sums import advising
from certify.checker.arithmetic.elementary import log
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.proof import case_of
from certify.checker.normal.risk.growth import infinite
from certify.checker.replay import Theorem
from certify.claims.certificate import FilePath, Json
from certify.claims.claim import Claim
from certify.claims.context import BUDGET, precision
from certify.claims.errors import BadInput, Unproved
from certify.claims.language.syntax import excerpt
from certify.claims.normal import model_wording
from certify.claims.normal.model_claim import ModelClaim, NormalClaim, is_scale_mixture
from certify.claims.normal.models import NOTHING, Kappa
from certify.claims.normal.prediction import Prediction
from certify.claims.normal.risk_claims import MaxRisk, model_of, require_exact
from certify.io.decimals import enclosure, quotients
from certify.io.matrices import read_number
from certify.notation.reading import typed_digits
from certify.prover.arb.jobs import on_arb
from certify.prover.choices import Proof, holds, step_of
from certify.runtime.isolation import limited

DEFAULT_DIGITS, DEFAULT_MAX_DIGITS, MAX_DIGITS = 8, 3, 40
MAX_VALUES, MAX_THETA = 2000, 10**9
#: For prediction, the most that ‖θ‖ may be once the prior is stretched.
MAX_STRETCHED = 200
_GUARD_DIGITS = 2
_INFINITE = ["inf", "inf"]
_NO_UPPER_BOUND = (
    "no upper bound was proved, so the risk may be higher elsewhere. The usual cause is a tail too "
    "light for the rules: Stein's condition fails for all large ‖x‖"
)
#: From values of ‖θ‖ and the bits wanted, to the risks there.
_Rule = Callable[[list[Fraction], int], list[Interval]]


@typeset
class RiskValues(NamedTuple):
    """For each value in `theta`, ["lower", "upper"] in `risk`. An infinite risk is "inf"."""

    claim: NormalClaim | Prediction
    theta: list[str]
    risk: list[list[str]]
    #: What each value of theta is, such as "‖θ‖/σ".
    measure: str
    #: Why an enclosure is wider than was asked.
    reason: str = ""

    @property
    def reached(self) -> bool:
        return not self.reason

    @property
    def what(self) -> str:
        return "Kullback–Leibler risk" if isinstance(self.claim, Prediction) else "risk"

    def to_json(self) -> Json:
        fields = {key: text for key, text in self.claim.fields().items() if key != "kind"}
        rest = {"measure": self.measure, "reached": self.reached, "reason": self.reason or None}
        return {"risk": self.risk, "theta": self.theta, **fields, **rest}


@typeset
class Supremum(NamedTuple):
    """`max` is ["lower", "upper"] for the largest risk, if `result` has a certificate."""

    result: Result
    digits: int

    @property
    def theorem(self) -> Theorem | None:
        return self.result.theorem

    @property
    def max(self) -> list[str] | None:
        claim = self.result.claim
        return list(claim.bounds) if self.result and isinstance(claim, MaxRisk) else None

    @property
    def reached(self) -> bool:
        """Whether the bounds are as close as was asked."""
        if not self.max or "inf" in self.max:
            return self.max == _INFINITE
        lower, upper = map(Fraction, self.max)
        return (upper - lower) * Fraction(10) ** self.digits <= upper

    @property
    def reason(self) -> str:
        if self.reached or not self.max:
            return self.result.reason
        return _NO_UPPER_BOUND if "inf" in self.max else "the bounds are not that close"

    def to_json(self) -> Json:
        rest = {"max": self.max, "reached": self.reached, "reason": self.reason or None}
        return self.result.to_json() | rest


def risk(
    prior: str,
    k: int | str | None = None,
    theta: object = None,
    *,
    max: bool = False,
    digits: SupportsInt | None = None,
    future_variance: object = None,
    output: FilePath | None = None,
    force: bool = False,
    time_limit: float | None = None,
    files: bool = True,
    **model: Unpack[ModelOptions],
) -> RiskValues | Supremum:
    """Enclose the risk at each ‖θ‖ in `theta`; or with `max`, certify bounds on its supremum.

    `theta` is a number, a list, or a text such as "0,1.5,4" or "0:10:0.5". Without `files`, no
    text is a file's name. With `future_variance`, it is the risk of the predictive density.

    >>> risk("james-stein", 8, theta=0, digits=3).risk
    [['1.9999', '2.0001']]
    >>> risk("harmonic", 8, max=True).max
    ['8', '8']
    """
    if max == (theta is not None):
        raise BadInput("give either values of ‖θ‖, as in --theta 0,1.5,4, or --max")
    digits = (DEFAULT_MAX_DIGITS if max else DEFAULT_DIGITS) if digits is None else digits
    count = typed_digits(digits, MAX_DIGITS)
    claim = normal_claim(as_estimator(prior), k, "minimax", files=files, **model)
    if not claim.single:
        raise BadInput("the risk takes one prior, one k and one df, not a family or a range")
    if max or model_of(claim).spread != NOTHING:
        require_exact(claim, "the largest risk" if max else "the risk")
    if max and future_variance is not None:
        raise BadInput("with a future variance, the risk is enclosed only at values of --theta")
    if max:
        search = partial(_largest, claim, count)
        result = settle(MaxRisk(claim, ("0", "inf")), search, time_limit)
        return Supremum(result.saved(output, force), count)
    if output is not None:
        raise BadInput("only --max writes a certificate; for the values, use --json")
    asked = claim if future_variance is None else predictive(claim, future_variance)
    return limited(partial(_values, asked, lengths(theta), count), time_limit)


def lengths(theta: object) -> list[Fraction]:
    """The values of ‖θ‖ that were typed or passed. A text may hold ranges, start:stop:step.

    >>> [str(x) for x in lengths("0:1:0.5, 4")]
    ['0', '1/2', '1', '4']
    """
    if isinstance(theta, str):
        theta = re.split(r"\s*,\s*|\s+", theta.strip(" []()"))
    found: list[Fraction] = []
    for item in theta if isinstance(theta, Iterable) else [theta]:
        parts = re.split(r":|\.\.", item) if isinstance(item, str) else [item]
        start, *rest = (read_number("each value of theta", part) for part in parts)
        stop, step = [*rest, Fraction(1)][:2] if rest else (start, Fraction(1))
        if len(rest) > 2 or step <= 0 or stop < start:
            raise BadInput(f"a range of theta is start:stop:step, rising; got {excerpt(str(item))}")
        count = (stop - start) // step + 1
        if len(found) + count > MAX_VALUES:
            raise BadInput(f"theta is past the limit of {MAX_VALUES} values")
        found += [start + i * step for i in range(count)]
    if not found or not all(0 <= x <= MAX_THETA for x in found):
        raise BadInput(f"theta needs lengths ‖θ‖, each from 0 to {MAX_THETA}")
    return found


def _values(claim: NormalClaim | Prediction, thetas: list[Fraction], digits: int) -> RiskValues:
    about = claim.about if isinstance(claim, Prediction) else claim
    with advising(about.prior), on_arb(8 * BUDGET):
        rule = _predictive(claim) if isinstance(claim, Prediction) else _quadratic(claim, digits)
        if rule is None:
            found, reason = dict.fromkeys(thetas, _INFINITE), ""
        else:
            risks = _sharpened(rule, sorted(set(thetas)), digits)
            found = {x: enclosure(value, digits + _GUARD_DIGITS) for x, value in risks.items()}
            sharp = all(_is_sharp(value, digits) for value in risks.values())
            reason = "" if sharp else "some enclosures are wider than was asked"
    model = model_of(about)
    measure = model_wording.place(model).strip("`").removeprefix("some `θ` with `").split(" =")[0]
    measure += ", worst direction" * (not model.is_spherical)
    names = [_text(x) for x in thetas]
    return RiskValues(claim, names, [found[x] for x in thetas], measure, reason)


def _quadratic(claim: NormalClaim, digits: int) -> _Rule | None:
    """None if the risk is infinite."""
    from certify.prover.normal.risk.units import units_of
    from certify.prover.normal.risk.values import Evaluator

    k, model, plain = claim.k.first, model_of(claim), claim
    if isinstance(claim, ModelClaim):  # r is the same for every κ.
        plain = claim._replace(kappa=Kappa(Fraction(k - model.q), Fraction(1)))
    marginal = marginal_of(*case_of(plain, {"k": Fraction(k)}))
    if isinstance(marginal, Formula) and holds(infinite, marginal, step_of("infinite")):
        return None
    base, unit, kappa = units_of(model, k, digits + 8)

    def risks(thetas: list[Fraction], accuracy: int) -> list[Interval]:
        excesses = list(Evaluator(marginal, accuracy, for_proof=False).at_each(thetas, kappa))
        with precision(accuracy + 64):
            return [base + unit * excess for excess in excesses]

    return risks


def _predictive(claim: Prediction) -> _Rule:
    from certify.checker.normal.comparing.prediction import both_ends
    from certify.prover.normal.comparing.prediction import excess_at

    if not is_scale_mixture(claim.about.prior):
        raise BadInput("with a future variance, the risk needs a scale mixture of normals")
    ends = both_ends(claim, {"k": (k := Fraction(claim.about.k.first))})

    def risks(thetas: list[Fraction], accuracy: int) -> list[Interval]:
        if thetas[-1] ** 2 * (1 + 1 / claim.variance) > MAX_STRETCHED**2:
            raise BadInput(f"‖θ‖·√(1 + 1/ρ) is past the limit of {MAX_STRETCHED}")
        excesses = [excess_at(ends, theta, accuracy + 2)[0] for theta in thetas]
        with precision(accuracy + 64):
            return [log(1 + 1 / claim.variance) * (k / 2) + excess for excess in excesses]

    return risks


def _text(x: Fraction) -> str:
    lower, upper = quotients(x.numerator, x.numerator, x.denominator, 40)
    return lower if lower == upper else str(x)


def _is_sharp(value: Interval, digits: int) -> bool:
    size = value.lower if value.positive else 1
    return (value.upper - value.lower) * Fraction(10) ** digits * 5 <= 4 * size


def _sharpened(rule: _Rule, thetas: list[Fraction], digits: int) -> dict[Fraction, Interval]:
    """The risk at each θ. Those that are too wide are computed again, more accurately."""
    found: dict[Fraction, Interval] = {}
    for extra in (2, 16, 48):
        left = [x for x in thetas if x not in found or not _is_sharp(found[x], digits)]
        if not left:
            break
        try:
            found |= zip(left, rule(left, ceil(digits * log2(10)) + extra), strict=True)
        except Unproved:
            if not found:
                raise
            break
    return found


def _largest(claim: NormalClaim, digits: int) -> tuple[Claim, Proof]:
    from certify.prover.normal.risk.supremum import search

    k = claim.k.first
    prior, problem = case_of(claim, {"k": Fraction(k)})
    lower, upper = search(prior, problem, Fraction(1, 10**digits))
    unit, texts, steps = problem.setting.unit if problem else 1, [], []
    for side, (excess, proof) in enumerate((lower, upper)):
        if excess is None:
            texts.append("inf")
        else:
            value, places = (k + excess) * unit, digits + 5 + len(str(k))
            texts.append(
                quotients(value.numerator, value.numerator, value.denominator, places)[side]
            )
        needed = texts[-1] != "inf" if side else excess is None or Fraction(texts[0]) > k * unit
        steps += [step_of("below" if side else "above", proof=proof)] * needed
    return MaxRisk(claim, (texts[0], texts[1])), ("proved", steps)
