"""The shapes of the API's requests and replies, from which its OpenAPI description is made."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from certify.claims.claim import PRIOR_KINDS

Verdict = Literal["proved", "refuted"]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    prior: str = Field(examples=["half-cauchy"], max_length=100_000, description="See /api/priors")
    k: StrictInt | str = Field(examples=[7], description='7, "7..12", or "7.." for all k ≥ 7')
    claim: str = Field("stein", description=f"One of {', '.join(PRIOR_KINDS)}")


class Decision(BaseModel):
    verdict: Literal["proved", "refuted", "undecided"]
    statement: str | None = Field(description="Exactly what was shown")
    identifier: str | None = Field(description="The certificate's SHA-256, in hexadecimal")
    claim: dict[str, str] | None = Field(description="The claim, as a certificate stores it")
    certificate: dict[str, Any] | None = Field(description="Already replayed by the checker")
    reason: str | None = Field(description="Why the claim is undecided")


class Checked(BaseModel):
    status: Literal["valid", "invalid", "malformed", "stopped"]
    valid: bool = Field(description="True also of a valid refutation: see the verdict")
    verdict: Verdict | None = Field(description="proved or refuted; null unless valid")
    headline: str = Field(description="The outcome in one line")
    statement: str | None = Field(description="Exactly what was shown")
    identifier: str | None = Field(description="The certificate's SHA-256, in hexadecimal")
    claim: dict[str, str] | None = Field(description="The claim, as a certificate stores it")
    message: str = Field(description="Why the certificate was not accepted")


class Listed(BaseModel):
    name: str
    identifier: str = Field(description="Empty if the file is not a certificate")
    claim: dict[str, str] = Field(description="As the file gives it; fetch it to have it replayed")


class Listing(BaseModel):
    total: int = Field(description="How many files match")
    certificates: list[Listed] = Field(description="The name, identifier and claim of each")


class Refusal(BaseModel):
    error: str
