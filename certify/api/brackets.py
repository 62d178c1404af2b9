"""The result of `threshold`, and how the best one so far is kept while the search goes on."""

import os
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from time import monotonic
from typing import NamedTuple

from certify.api.deciding import Result
from certify.api.display import typeset
from certify.checker.replay import Theorem
from certify.claims.certificate import Json
from certify.claims.errors import Unproved
from certify.claims.language.syntax import number_text
from certify.claims.normal.model_claim import ModelClaim, NormalClaim
from certify.claims.normal.model_wording import summary
from certify.claims.normal.prediction import Prediction
from certify.claims.normal.wording import NOT_A_DISPROOF
from certify.io.files import default_name
from certify.runtime.child import undisturbed
from certify.runtime.progress import offer

_SUBJECTS = {
    "stein": "Stein's condition",
    "minimax": "minimaxity",
    "proper": "propriety",
    "admissible": "admissibility",
    "is-marginal": "being the marginal of a prior",
    "predictive-stein": "the sufficient condition for a minimax predictive density",
    "predictive-minimax": "minimaxity of the Bayes predictive density",
}


@typeset
class Threshold(NamedTuple):
    """True only if both sides are certified and lie as close as was asked."""

    claim: NormalClaim | Prediction
    #: The parameter's two values, as exact decimals: where the claim holds, and where it fails.
    holds_at: str | None = None
    fails_at: str | None = None
    holds: Result | None = None
    fails: Result | None = None
    #: Why there is no bracket, or only a wider one.
    reason: str = ""

    def __bool__(self) -> bool:
        return not self.reason

    def __repr__(self) -> str:
        return f"<threshold {self.threshold if self else 'undecided'}: {self.claim.subject}>"

    @property
    def what(self) -> str:
        """The property that holds on one side, in words."""
        return _SUBJECTS[self.claim.kind]

    @property
    def about(self) -> NormalClaim:
        return self.claim.about if isinstance(self.claim, Prediction) else self.claim

    @property
    def parameter(self) -> str:
        return self.about.prior.ranges[0].name

    @property
    def theorems(self) -> list[Theorem | None]:
        return [side.theorem for side in (self.holds, self.fails) if side is not None]

    @property
    def threshold(self) -> list[str] | None:
        """["lower", "upper"]."""
        if self.holds_at is None or self.fails_at is None:
            return None
        return sorted([self.holds_at, self.fails_at], key=Decimal)

    @property
    def statement(self) -> str | None:
        if not self.threshold:
            return None
        name, about, caveat = self.parameter, self.about, NOT_A_DISPROOF
        words = summary(about.model) if isinstance(about, ModelClaim) else ""
        if isinstance(self.claim, Prediction):
            words = f"future variance {number_text(self.claim.variance)}"
            caveat = caveat.replace("the estimator", "the predictive density")
        model = f" with {words}" if words else ""
        return (
            f"For {about.prior._replace(ranges=())} and {about.k.phrase}{model}, "
            f"{self.what} holds at {name} = {self.holds_at} and fails at "
            f"{name} = {self.fails_at}. Nothing is asserted about other values of {name}: the "
            f"verdict may change more than once. {caveat * (about.kind == 'stein')}"
        ).rstrip()

    def cut_short(self, cause: str) -> "Threshold":
        """What was certified so far, as the result of work that ended for this cause."""
        left = "the bracket is wider than was asked" if self.threshold else "no flip was found yet"
        return self._replace(reason=f"{left}, because {cause}")

    def to_json(self) -> Json:
        sides = {"holds": (self.holds_at, self.holds), "fails": (self.fails_at, self.fails)}
        return {
            "verdict": "bracketed" if self else "undecided",
            "threshold": self.threshold,
            "parameter": self.parameter,
            **{
                key: None if result is None else {"at": at, **result.to_json()}
                for key, (at, result) in sides.items()
            },
            "certificates": [r.path for _, r in sides.values() if r is not None and r.path],
            "statement": self.statement,
            "claim": self.claim.fields(),
            "reason": self.reason or None,
        }


class Keeper:
    """Keeps the best result so far on disk and with the waiting parent, and then the final one.

    The files so far have names of this run's own, so removing them harms no other run.
    """

    def __init__(
        self, claim: NormalClaim | Prediction, folder: str | None, force: bool, watched: bool
    ) -> None:
        self.best = Threshold(claim)
        self._folder, self._force, self._watched = folder, force, watched
        self._prefix = f"so-far-{os.urandom(3).hex()}-"
        self._files: set[str] = set()
        self._due = 0.0

    def _save_so_far(self, side: Result) -> Result:
        if self._folder is None or side.certificate is None:
            return side
        return side.saved(os.path.join(self._folder, self._prefix + default_name(side.certificate)))

    def _replace(self, found: Threshold, save: Callable[[Result], Result]) -> None:
        """Save the new sides before removing the old ones."""
        with undisturbed():
            holds, fails = (None if s is None else save(s) for s in (found.holds, found.fails))
            self.best = found._replace(holds=holds, fails=fails)
            offer(self.best)
            files = {side.path for side in (holds, fails) if side is not None and side.path}
            for path in self._files - files:
                with suppress(OSError):
                    os.unlink(path)
            self._files = files

    def update(self, certified: Callable[[], Threshold]) -> None:
        """Keep a new result, unless that would take more than a fifth of the time."""
        started = monotonic()
        if self._watched and started >= self._due:
            with suppress(Unproved):
                self._replace(certified(), self._save_so_far)
            self._due = monotonic() + 4 * (monotonic() - started)

    def finish(self, found: Threshold) -> Threshold:
        self._replace(found, lambda side: side.saved(self._folder, self._force))
        return self.best

    def withdraw(self) -> None:
        """The search has failed. A bracket stays, but one side alone is of no use."""
        if not self.best.threshold:
            self._replace(Threshold(self.best.claim), self._save_so_far)
