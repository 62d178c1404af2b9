"""The way in for an inequality. A proof in integers loads none of the rules that enclose."""

from certify.checker import registry
from certify.claims.certificate import Step
from certify.claims.errors import require
from certify.claims.inequality import Inequality


def verify(claim: Inequality, verdict: str, steps: list[Step]) -> registry.Found:
    """Replay one `exponential` step, or covers, or a witness. Returns what the statement adds."""
    if all(step.rule != "exponential" for step in steps):
        from certify.checker.inequality import proof

        return proof.verify(claim, verdict, steps)
    require(verdict == "proved" and len(steps) == 1, "an exponential step is a whole proof")
    registry.rule_for("inequality", "exponential")(claim, steps[0])
    return registry.Found()
