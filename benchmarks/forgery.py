"""Attach mutated proofs to nearby false claims, and exit with 1 if one is accepted.

    python benchmarks/forgery.py
    python benchmarks/forgery.py --count 0 --least 1000 --rules sandwich large-k

Each pair in forgery_pairs.py has a true claim and a false one. The proof of the first is offered
for the second, and the refutation of the second for the first. The table counts each forgery under
the rule of the first step that was mutated. After the random forgeries come more of each rule that
has had fewer than `--least`.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import count
from typing import NamedTuple
from unittest.mock import patch

from campaign import attempt, options
from forgery_pairs import LARGEST, PAIRS, SPARSE

import certify
from certify.checker.registry import RULES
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
    if kind == "exponential":
        return certify.inequality(*fields).certificate
    if kind == "inequality":  # By covers, even if there is a proof in integers.
        with patch("certify.api.inequalities.exact_step", return_value=None):
            return certify.inequality(*fields).certificate
    if kind == "construction":
        return certify.construct(*fields[:2], 5, *fields[2:]).result.certificate
    model = dict(option.split("=", 1) for option in fields[2:])
    return certify.prove(*fields[:2], kind, **model).certificate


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
    for weight, prior, k, change in LARGEST:
        if weight >= least_weight:
            true = certify.risk(prior, k, max=True, digits=2).result.certificate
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


def rules_of(proof):
    return sorted({steps[i]["rule"] for steps, i in _places(proof)})


def mutate(rng, proof, donors, rule=None):
    """Make one change in place, to a step of that rule or of any, and return its rule."""
    places = list(_places(proof))
    if not places:
        return "(none)"
    rule = rule or rng.choice(rules_of(proof))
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


def trial(seed, pool, seconds=5, rule=None):
    """The rule that was mutated, the outcome, the forged certificate and any traceback."""
    rng = random.Random(seed)
    suited = [t for t in pool if rule in rules_of(t.proof)] if rule else pool
    (target,) = rng.choices(suited, [t.weight for t in suited])
    alike = rng.random() < 0.8
    donors = [t.proof for t in pool if not alike or t.claim["kind"] == target.claim["kind"]]
    proof = _copy(target.proof)
    changes = rng.choice([1, 1, 1, 2, 2, 3, 5])
    rules = [mutate(rng, proof, donors, None if i else rule) for i in range(changes)]
    body = {"format": "certify/1", "claim": target.claim, "verdict": target.verdict, "proof": proof}
    text = json.dumps(body)
    outcome, report, _ = attempt(lambda: certify.check(loads(text)), seconds)
    if outcome == "returned":
        outcome, report = report.status, report.message
    return f"{target.claim['kind']} {rules[0]}", outcome, text, report


def main():
    parser = options(__doc__, 100_000, 5)
    parser.add_argument("--least", type=int, default=300, help="forgeries of each rule, at least")
    parser.add_argument("--rules", nargs="+", help="apply --least to these rules only")
    chosen, pool, counts = parser.parse_args(), targets(), defaultdict(Counter)
    present = sorted({rule for target in pool for rule in rules_of(target.proof)})
    if missing := set(chosen.rules or ()) - set(present):
        parser.error(f"no pair has a proof that uses {', '.join(sorted(missing))}")
    seeds, by_rule = count(chosen.start), Counter()

    def forge(rule=None):
        row, outcome, text, message = trial(seed := next(seeds), pool, chosen.seconds, rule)
        by_rule[row.split()[1]] += 1
        counts[row][outcome] += 1
        counts["~all"][outcome] += 1
        if outcome not in OUTCOMES[:3]:
            print(seed, rule or "", outcome, text[:2000], message, flush=True)

    for _ in range(chosen.count):
        forge()
    for rule in chosen.rules or present:
        while by_rule[rule] < chosen.least:
            forge(rule)
    print("rules that no pair uses:", *sorted(set().union(*RULES.values()) - set(present)))
    print(f"{'claim and rule':<28}", *OUTCOMES)
    for rule, row in sorted(counts.items()):
        print(f"{rule.lstrip('~'):<28}", *(f"{row[x]:{len(x)}}" for x in OUTCOMES))
    return int(any(counts["~all"][outcome] for outcome in OUTCOMES[4:]))


if __name__ == "__main__":
    sys.exit(main())
