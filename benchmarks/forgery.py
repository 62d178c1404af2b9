"""Attach mutated proofs to nearby false claims, and exit with 1 if one is accepted.

    python benchmarks/forgery.py

Each pair in forgery_pairs.py has a true claim and a false one. The proof of the first is offered
for the second, and the refutation of the second for the first. The table counts each forgery under
the rule of the first step that was mutated.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from campaign import attempt, options
from forgery_pairs import PAIRS, SPARSE

import certify
from certify.claims.certificate import loads

OUTCOMES = ("invalid", "malformed", "stopped", "timeout", "refused", "crash", "valid")
_NUMBER = re.compile(r"-?\d+(?:/[1-9]\d*|(?:\.\d+)?(?:e-?\d+)?)")
_COUNTS = ("order", "bits", "terms", "degree", "reach", "accuracy", "first", "last", "link")


class Target(NamedTuple):
    """A claim with the wrong verdict, and the valid proof of that verdict for a close claim."""

    weight: float
    claim: dict
    verdict: str
    proof: list


def _certificate(kind, *fields):
    if kind == "inequality":
        return certify.inequality(*fields).certificate
    if kind == "construction":
        return certify.construct(*fields[:2], 5, *fields[2:]).result.certificate
    return certify.prove(*fields, kind).certificate


def _target(weight, claim, valid):
    return Target(weight, claim, valid.verdict, [step.data for step in valid.proof])


@cache
def targets(least_weight=0):
    found = []
    for weight, *fields in PAIRS:
        if weight >= least_weight:
            sides = [
                [re.sub(r"{(.*?)\|(.*?)}", side, x) for x in fields] for side in (r"\1", r"\2")
            ]
            true, false = (_certificate(*side) for side in sides)
            if [c and c.verdict for c in (true, false)] != ["proved", "refuted"]:
                raise AssertionError(f"not a true claim and a false one: {fields}")
            found += [_target(weight, false.claim, true), _target(weight / 2, true.claim, false)]
    for weight, setting, change in SPARSE:
        if weight >= least_weight:
            true = certify.sparse_risk(**setting, digits=2).certificate
            found.append(_target(weight, true.claim | change, true))
    return found


def _places(steps):
    """Each step, nested or not, as its list and its index."""
    for index, step in enumerate(steps):
        yield steps, index
        yield from _places(step.get("proof", []))


def _slots(value):
    """Each string of a step but its rule, as its container and its key."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, str) and key != "rule":
            yield value, key
        elif key not in ("rule", "proof"):
            yield from _slots(item)


def _other_number(rng, text, whole):
    x, nudge = (
        Fraction(text),
        Fraction(rng.choice([-1, 1]), 10 ** rng.choice([0, 1, 1, 2, 3, 6, 30])),
    )
    if whole:
        return str(int(rng.choice([0, 1, 2, 3, x - 1, x + 1, x // 2, 2 * x, -x, x + 7])))
    far = Fraction(10) ** rng.choice([-900, -30, -3, 3, 30, 900])
    return str(
        rng.choice([x + nudge, x * (1 + nudge), x * (1 + nudge), -x, 0, 1, 2 * x, x / 2, far])
    )


def _change_value(rng, step):
    slots = list(_slots(step))
    if not slots or rng.random() < 0.1:
        step["bits"] = rng.choice(["0", "31", "32", "32", "33", "40", "128", "8193"])
        return
    (holder, key), (other, other_key), draw = rng.choice(slots), rng.choice(slots), rng.random()
    numbers = list(_NUMBER.finditer(text := holder[key]))
    if draw < 0.1:
        holder[key], other[other_key] = other[other_key], text
    elif draw < 0.13 and isinstance(holder, dict):
        del holder[key]
    elif draw < 0.2 or not numbers:
        holder[key] = rng.choice(["inf", "inf", "-inf", "0", "1", "100"])
    else:
        found = rng.choice(numbers)
        number = _other_number(rng, found[0], key in _COUNTS or key == "k")
        holder[key] = text[: found.start()] + number + text[found.end() :]


def _copy(value):
    return json.loads(json.dumps(value))


def mutate(rng, proof, donors):
    """Make one change in place, and return the rule of the step concerned."""
    places = list(_places(proof))
    if not places:
        return "(none)"
    rule = rng.choice(sorted({steps[i]["rule"] for steps, i in places}))
    steps, i = rng.choice([(steps, i) for steps, i in places if steps[i]["rule"] == rule])
    step, j = steps[i], rng.randrange(len(steps))
    move = rng.choice(["value"] * 9 + ["drop", "copy", "swap", "splice", "splice", "absorb"])
    if move == "value":
        _change_value(rng, step)
    elif move == "drop":
        del steps[i]
    elif move == "copy":
        steps.insert(j, _copy(step))
    elif move == "swap":
        steps[i], steps[j] = steps[j], step
    elif move == "splice":
        others, at = rng.choice(list(_places(rng.choice(donors))) or places)
        steps[i : i + rng.randrange(2)] = _copy(others[at : at + rng.choice([1, 1, 100])])
    else:  # Stretch the step over its neighbours, which may hold the place where the claim fails.
        first, last = min(i, j), max(i, j)
        for key, end in (("from", steps[first]), ("to", steps[last])):
            if key in step:
                step[key] = end.get(key, "0" if key == "from" else "inf")
        steps[first : last + 1] = [step]
    return rule


def trial(seed, pool, seconds=5):
    """The rule that was mutated, the outcome, the forged certificate and any traceback."""
    rng = random.Random(seed)
    (target,) = rng.choices(pool, [t.weight for t in pool])
    alike = rng.random() < 0.8
    donors = [t.proof for t in pool if not alike or t.claim["kind"] == target.claim["kind"]]
    proof = _copy(target.proof)
    rules = [mutate(rng, proof, donors) for _ in range(rng.choice([1, 1, 1, 2, 2, 3, 5]))]
    body = {"format": "certify/1", "claim": target.claim, "verdict": target.verdict, "proof": proof}
    text = json.dumps(body)
    outcome, report, _ = attempt(lambda: certify.check(loads(text)), seconds)
    if outcome == "returned":
        outcome, report = report.status, report.message
    return f"{target.claim['kind']} {rules[0]}", outcome, text, report


def main():
    chosen, pool, counts = (
        options(__doc__, 100_000, 5).parse_args(),
        targets(),
        defaultdict(Counter),
    )
    for seed in range(chosen.start, chosen.start + chosen.count):
        rule, outcome, text, message = trial(seed, pool, chosen.seconds)
        counts[rule][outcome] += 1
        counts["~all"][outcome] += 1
        if outcome not in OUTCOMES[:3]:
            print(seed, outcome, text[:2000], message, flush=True)
    print(f"{'claim and rule':<28}", *OUTCOMES)
    for rule, row in sorted(counts.items()):
        print(f"{rule.lstrip('~'):<28}", *(f"{row[x]:{len(x)}}" for x in OUTCOMES))
    return int(any(counts["~all"][outcome] for outcome in OUTCOMES[4:]))


if __name__ == "__main__":
    sys.exit(main())
