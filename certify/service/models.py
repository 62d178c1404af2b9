"""The shapes of the API's requests and replies, from which its OpenAPI description is made."""

from typing import Any, Literal

from pydantic import (
    AliasChoices,
    AliasGenerator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    StrictInt,
)

from certify.claims.claim import PRIOR_KINDS

Verdict = Literal["proved", "refuted"]
_LONGEST = 100_000
_CLAIMS = f"One of {', '.join(PRIOR_KINDS)}; the default is stein"
_FUTURE = "ρ: the task is to predict Y ~ N(θ, ρI) under Kullback–Leibler loss"
_MATRIX = 'a list, a list of rows, or text such as "2,1;1,2"'


def _spellings(name: str) -> AliasChoices:
    """A field has its name in Python, or that on the command line."""
    return AliasChoices(*dict.fromkeys([name, name.replace("_", "-")]))


def _option(description: str) -> Any:
    return Field(None, description=description)


class Setting(BaseModel):
    """The dimension and the model. No field is ever the name of a file."""

    model_config = ConfigDict(extra="forbid", alias_generator=AliasGenerator(None, _spellings))

    k: StrictInt | str | list[StrictInt] | None = Field(
        None, examples=[7], description='7, "7..12", or "7.." for all k ≥ 7; a matrix may give it'
    )
    df: StrictInt | str | None = _option('σ² is estimated on 20, "20..40" or "20.." degrees')
    variance_prior: JsonValue = _option("The c for which σ² has the density (σ²)^(−1−c)")
    covariance: JsonValue = _option(f"Σ: {_MATRIX}")
    loss: JsonValue = _option(f'"identity", "invariant", {_MATRIX}')
    spread: JsonValue = _option(f"The least covariance of the prior: a number, {_MATRIX}")
    toward: JsonValue = _option('"zero", "mean", or a matrix with a column for each regressor')

    def fields(self) -> dict[str, Any]:
        """Those that were given, by the names of their keywords."""
        return self.model_dump(exclude_unset=True, exclude_none=True)


class Prior(Setting):
    prior: str = Field(examples=["half-cauchy"], max_length=_LONGEST, description="See /api/priors")


class Question(Prior):
    claim: str = Field("stein", description=_CLAIMS)
    dominates: str | None = Field(
        None,
        validation_alias=AliasChoices("dominates", "rival"),
        max_length=_LONGEST,
        description="A prior or an estimator: the claim is that the first dominates this one",
    )
    future_variance: JsonValue = _option(_FUTURE)
    each: bool = Field(False, description="One decision for each k, listed in results")


class ThresholdQuestion(Setting):
    family: str = Field(
        validation_alias=AliasChoices("family", "prior"),
        examples=["beta(a=1/2, b=b) where 1/2 <= b <= 1"],
        max_length=_LONGEST,
        description="A prior with one parameter; the field may also be called prior",
    )
    claim: str = Field("stein", description=_CLAIMS)
    digits: int = Field(10, description="How many decimal places; the default is 10")
    future_variance: JsonValue = _option(_FUTURE)


class RiskQuestion(Prior):
    theta: JsonValue = _option('Lengths ‖θ‖: a list, or text such as "0,1.5,4" or "0:10:0.5"')
    max: bool = Field(False, description="In place of theta: certify bounds on the largest risk")
    digits: int | None = _option("The default is 8, or with max 3")
    future_variance: JsonValue = _option(_FUTURE)


class Data(Prior):
    data: str | list[JsonValue] = Field(
        examples=[[4, -8, 2]], description="A vector, a list of rows, or the text of a CSV file"
    )
    sigma: str | float | None = _option("The standard deviation, or with df its estimate")
    se_column: StrictInt | str | None = _option("The column of standard errors")
    column: StrictInt | str | None = _option("The column that holds one vector")
    columns: str | list[StrictInt | str] | None = _option('With a vector in each row; or "all"')
    header: bool | None = _option("Whether the first line of the text names the columns")
    all_rows: bool = Field(False, description="Take no row for a summary of the others")
    certify: bool = Field(False, description="Also decide whether this estimator is minimax")


class Decision(BaseModel):
    verdict: Literal["proved", "refuted", "undecided"]
    statement: str | None = Field(description="Exactly what was shown")
    identifier: str | None = Field(description="The certificate's SHA-256, in hexadecimal")
    claim: dict[str, str] | None = Field(description="The claim, as a certificate stores it")
    certificate: dict[str, Any] | None = Field(description="Already replayed by the checker")
    reason: str | None = Field(description="Why the claim is undecided")


class Decisions(BaseModel):
    verdict: Literal["proved", "refuted", "undecided"] = Field(description="The worst of them")
    results: list[Decision] = Field(description="With each: one decision for each k, in order")
    left: list[int] = Field(description="With each: the k that the time limit did not reach")
    reason: str | None = Field(description="Why some are undecided")


class Side(Decision):
    at: str


class Bracket(BaseModel):
    verdict: Literal["bracketed", "undecided"]
    threshold: list[str] | None = Field(description="The lower and the upper value, as decimals")
    parameter: str | None = Field(description="Its name")
    holds: Side | None = Field(
        description="The decision where the claim holds, with its value in at"
    )
    fails: Side | None = Field(description="The decision where it fails, with its value in at")
    statement: str | None = Field(description="Exactly what was shown")
    reason: str | None = Field(description="Why there is no bracket, or only a wider one")


class Risks(BaseModel):
    theta: list[str] | None = Field(description="With theta: the lengths, exactly")
    risk: list[list[str]] | None = Field(description="A lower and an upper bound at each of them")
    reached: bool | None = Field(description="Whether the bounds are as close as was asked")
    reason: str | None = Field(description="Why they are not")


class LargestRisk(Decision):
    max: list[str] | None = Field(description="With max: bounds on the supremum over all θ")
    reached: bool | None = Field(description="Whether the bounds are as close as was asked")


class Estimates(BaseModel):
    """Some of the keys of `certify estimate --json`. The reply has the others too."""

    model_config = ConfigDict(extra="allow")

    estimates: list[list[float]] = Field(description="In floating point, row by row")
    posterior_sd: list[list[float]] | None = Field(description="Where the variance is known")
    reading: str = Field(description="How the data were cut into vectors")
    minimax: bool | None = Field(description="With certify: what was shown, under the proviso")
    proviso: str = Field(description="What any statement on the risk rests on")
    certificate: dict[str, Any] | None = Field(description="With certify: already replayed")


class Checked(BaseModel):
    status: Literal["valid", "invalid", "unexpected", "malformed", "stopped"]
    valid: bool = Field(description="True also of a valid refutation: see the verdict")
    verdict: Verdict | None = Field(description="proved or refuted; null unless valid")
    headline: str = Field(description="The outcome in one line")
    statement: str | None = Field(description="Exactly what was shown")
    identifier: str | None = Field(description="The certificate's SHA-256, in hexadecimal")
    claim: dict[str, str] | None = Field(description="The claim, as a certificate stores it")
    message: str = Field(description="Why the certificate was not accepted")


class Part(Checked):
    path: str


class Upload(Checked):
    results: list[Part] = Field([], description="For a zip: these keys and the path for each file")


class Listed(BaseModel):
    name: str
    identifier: str = Field(description="Empty if the file is not a certificate")
    claim: dict[str, str] = Field(description="As the file gives it; fetch it to have it replayed")
    stated_verdict: str = Field(description="As the file gives it")


class Listing(BaseModel):
    total: int = Field(description="How many files match")
    certificates: list[Listed] = Field(description="What each file says of itself")


class Refusal(BaseModel):
    error: str
