"""The search for a proof in integers. Its work is limited by the length of the claim."""

import re
from contextlib import suppress

from certify.checker.inequality.exponential import conditions, holds
from certify.claims.certificate import Step
from certify.claims.context import budget
from certify.claims.errors import LimitReached, Unproved
from certify.claims.inequality import Inequality
from certify.prover.choices import step_of

_OTHER_FUNCTION = r"\b(?!exp\(|sinh\(|cosh\(|tanh\()\w+\("
_ORDERS = (1, 4, 8, 16, 32, 64, 128)
_LEAST_WORK, _WORK_PER_CHARACTER = 3000, 12


def may_be_exact(text: str) -> bool:
    return not re.search(_OTHER_FUNCTION, text)


def exact_step(claim: Inequality) -> Step | None:
    """An `exponential` step. If an order will do for a condition, any higher one will too."""
    if not may_be_exact(text := claim.text):
        return None
    work = _LEAST_WORK + _WORK_PER_CHARACTER * len(text)
    with suppress(Unproved, LimitReached), budget(work):
        pending = conditions(claim)
        for order in _ORDERS:
            while pending and holds(*pending[-1], order):
                pending.pop()
            if not pending:
                return step_of("exponential", order=order)
    return None
