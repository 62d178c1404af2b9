"""The certificate format, `certify/1`: strict reading, and the identifier."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from os import PathLike
from typing import Any, NamedTuple, NoReturn, TypeVar

from certify.claims.context import DEFAULT_BITS, MAX_BITS
from certify.claims.errors import BadInput, Malformed
from certify.claims.language.syntax import decimal, excerpt

FORMAT = "certify/1"
MAX_BYTES = 8_000_000
MAX_NESTING = 16
MAX_ORDER = 1000
VERDICTS = ("proved", "refuted")
_NUMBER = r"-?[0-9]+(\.[0-9]+)?(e-?[0-9]+)?|-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?"

Json = dict[str, Any]
FilePath = str | PathLike[str]
_T = TypeVar("_T")


def require_keys(
    found: Collection[str], what: str, required: Collection[str], optional: Collection[str] = ()
) -> None:
    for key in found:
        if key not in required and key not in optional:
            raise Malformed(f"{what} has the unknown key {excerpt(key)}")
    for key in required:
        if key not in found:
            raise Malformed(f"{what} lacks the key {key!r}")


class Step:
    """One step of a proof. It holds choices, as strings, and nothing to be believed."""

    def __init__(self, data: object) -> None:
        if not isinstance(data, dict) or not isinstance(data.get("rule"), str):
            raise Malformed("each step of a proof must be an object with a rule")
        self.data: Json = data
        self.rule: str = data["rule"]

    def keys(self, *required: str, optional: Collection[str] = ()) -> None:
        """Refuse the step unless it has just these keys. Any step may also have `bits`."""
        require_keys(
            self.data, f"a {excerpt(self.rule)} step", required, {"rule", "bits", *optional}
        )

    def _bad(self, key: str, wanted: str) -> NoReturn:
        raise Malformed(f"{key!r} in a {excerpt(self.rule)} step must be {wanted}")

    def text(self, key: str) -> str:
        value = self.data.get(key)
        return value if isinstance(value, str) else self._bad(key, "a string")

    def number(self, key: str) -> Fraction:
        return exact_number(self.data.get(key), f"{key!r} in a {excerpt(self.rule)} step")

    def end(self, key: str) -> Fraction | None:
        """A number, or None for "inf"."""
        return None if self.data.get(key) == "inf" else self.number(key)

    def integer(self, key: str, least: int, most: int) -> int:
        value = self.number(key)
        if value.denominator != 1 or not least <= value <= most:
            self._bad(key, f"an integer within the limits {least} to {most}")
        return value.numerator

    def parsed(self, key: str, read: Callable[[str], _T]) -> _T:
        """What `read` makes of a string. If it refuses that, the step is malformed."""
        text = self.text(key)
        try:
            return read(text)
        except BadInput as error:
            raise Malformed(f"{key!r} in a {excerpt(self.rule)} step: {error}") from None

    def steps(self, key: str) -> list["Step"]:
        value = self.data.get(key)
        return [Step(x) for x in value] if isinstance(value, list) else self._bad(key, "a list")

    @property
    def bits(self) -> int:
        """The precision at which to replay the step."""
        return self.integer("bits", 32, MAX_BITS) if "bits" in self.data else DEFAULT_BITS


def exact_number(text: object, what: str) -> Fraction:
    if not isinstance(text, str) or not re.fullmatch(_NUMBER, text):
        raise Malformed(f'{what} must be an exact number in a string, such as "7/2" or "1e-30"')
    try:
        return decimal(text) if "." in text or "e" in text else Fraction(text)
    except (BadInput, ValueError) as error:
        raise Malformed(f"{what}: {error}") from None


class Certificate(NamedTuple):
    claim: dict[str, str]
    verdict: str
    proof: list[Step]
    producer: Json

    def body(self) -> Json:
        """Everything but `producer`."""
        proof = [step.data for step in self.proof]
        return {"format": FORMAT, "claim": self.claim, "verdict": self.verdict, "proof": proof}

    @property
    def identifier(self) -> str:
        """The SHA-256 of the RFC 8785 form, without `producer`.

        With ASCII keys and no JSON numbers, that form is what `json.dumps` gives here.
        """
        from hashlib import sha256

        text = json.dumps(self.body(), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return sha256(text.encode("utf-8", "replace")).hexdigest()


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise Malformed(f"the key {excerpt(key)} occurs twice in one object")
        found[key] = value
    return found


def _not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a JSON value")


def _require_strings(value: object, depth: int = 0) -> None:
    if depth > MAX_NESTING:
        raise Malformed(f"the proof is nested deeper than the limit of {MAX_NESTING} levels")
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            _require_strings(item, depth + 1)
    elif not isinstance(value, str):
        raise Malformed(f"every value must be a string, and {excerpt(json.dumps(value))} is not")


def loads(data: str | bytes) -> Certificate:
    """Read a certificate's envelope. Its claim and steps are examined when it is replayed."""
    if len(data) > MAX_BYTES:
        raise Malformed(f"the file is larger than the limit of {MAX_BYTES} bytes")
    try:
        top = json.loads(data, object_pairs_hook=_unique, parse_constant=_not_json)
    except RecursionError:
        raise Malformed("the JSON is nested too deeply") from None
    except ValueError as error:
        raise Malformed(f"not valid JSON, perhaps truncated: {error}") from None
    if not isinstance(top, dict) or top.get("format") != FORMAT:
        raise Malformed(f'not a certificate that this release reads: "format" must be "{FORMAT}"')
    require_keys(top, "the certificate", ("format", "claim", "verdict", "proof"), ("producer",))
    claim, proof, producer = top["claim"], top["proof"], top.get("producer", {})
    if not (isinstance(claim, dict) and isinstance(proof, list) and isinstance(producer, dict)):
        raise Malformed("the claim and the producer must be objects, and the proof a list")
    if not all(isinstance(value, str) for value in claim.values()):
        raise Malformed("every value in the claim must be a string")
    if top["verdict"] not in VERDICTS:
        raise Malformed('the verdict must be "proved" or "refuted"')
    _require_strings(proof)
    return Certificate(claim, top["verdict"], [Step(step) for step in proof], producer)
