"""Time claims in wider models, and exit with 1 if a target is missed.

    python benchmarks/model_speed.py

The reference rows must take a median under 1 s, and every claim under 10 s. Times are CPU seconds
for reading, search and replay, without start-up.
"""

import json
import os
import sys
from functools import partial
from pathlib import Path
from statistics import median

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from campaign import attempt

import certify

ROWS = Path(__file__).parent.parent / "tests/cases/models.json"


def keywords(words):
    """The keywords of `certify.prove` for these options of the command."""
    names = [word.lstrip("-").replace("-", "_") for word in words[::2]]
    return dict(zip(names, words[1::2], strict=True))


def timed(prior, verdict, **options):
    outcome, result, seconds = attempt(partial(certify.prove, prior, **options), 60)
    if outcome != "returned" or result.verdict != verdict:
        sys.exit(f"{prior} is not {verdict}: {result}")
    return seconds


def main():
    rows = json.loads(ROWS.read_text("utf-8"))
    times = [timed(row["args"][1], row["verdict"], **keywords(row["args"][2:])) for row in rows]
    print(f"{len(rows)} reference rows: median {median(times):.2f} s, worst {max(times):.2f} s")
    source = np.random.default_rng(0)
    variances, root = source.uniform(1, 2, 1000), source.normal(size=(50, 400))
    large = {
        "1,000 variances toward their mean": {"covariance": variances, "toward": "mean"},
        "a full 50 by 50 covariance": {"covariance": root @ root.T},
        "k = 100 on 5 degrees of freedom": {"k": 100, "df": 5},
        "k = 1,000 on 10 degrees of freedom": {"k": 1000, "df": 10},
        "k = 10,000 on 10 degrees of freedom": {"k": 10_000, "df": 10},
    }
    worst = max(times)
    for name, options in large.items():
        seconds = timed("half-cauchy", "proved", claim="minimax", **options)
        print(f"{name}: {seconds:.2f} s")
        worst = max(worst, seconds)
    return int(median(times) >= 1 or worst >= 10)


if __name__ == "__main__":
    sys.exit(main())
