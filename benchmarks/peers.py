"""Time certify beside Sollya and CoqInterval, as whole processes, in one run.

    python benchmarks/peers.py [--repeats 5] [--limit 60] [--clock wall|cpu]

Each problem is Stein's condition for kernel(t^n) in dimension k. The peers prove it for s from 1/10
to 50, from the files in benchmarks/peers/. `certify prove` covers every s ≥ 0, and `certify
inequality` gets each peer's own expression and interval. Both times include the replay.
The exit code is 3 if a target is missed.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from math import factorial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

INPUTS = Path(__file__).parent / "peers"
PROBLEMS = [(2, 6), (2, 5), (10, 14)]
HARD = (47, 50)
#: The peer, our column, and how many times faster we aim to be.
TARGETS = [
    ("Sollya", "prove", 3),
    ("CoqInterval", "prove", 20),
    ("Sollya", "Sollya's input", 5),
    ("CoqInterval", "Coq's input", None),
]
_EXPRESSION = {"sollya": r"(?m)^f=(.*);$", "v": r"-> 0 <= (.*)\.\n"}
#: The seconds that a run took, or why it has no time.
Outcome = float | str


def margin(n: int, k: int, x: str) -> str:
    """s^(2n+3)·N in terms of incomplete gamma functions, written as in the file for (10, 14)."""

    def moment(m: int) -> str:
        horner = "1"
        for i in reversed(range(m)):
            horner = f"({factorial(m) // factorial(i)})+{x}*({horner})"
        return f"({factorial(m)}-exp(-{x})*({horner}))"

    g0, g1, g2 = (moment(n + j) for j in range(3))
    return f"({k}*{g0}*{g1}-2*{g2}*{g0}+{g1}^2)"


def source(n: int, k: int, suffix: str) -> str:
    """A peer's input. That for the hard problem is the one for (10, 14), with more bits."""
    if (n, k) != HARD:
        return (INPUTS / f"n{n}_k{k}.{suffix}").read_text()
    x = "x" if suffix == "sollya" else "s"
    text = source(10, 14, suffix).replace(margin(10, 14, x), margin(n, k, x))
    return re.sub(r"prec(=| )\d00", r"prec\g<1>600", text).replace("x^23", f"x^{2 * n + 3}")


def expression(n: int, k: int, suffix: str) -> str:
    return re.findall(_EXPRESSION[suffix], source(n, k, suffix))[0]


def commands(n: int, k: int, folder: Path) -> dict[str, list[str]]:
    for suffix in _EXPRESSION:
        (folder / f"problem.{suffix}").write_text(source(n, k, suffix))
    ours, output = [sys.executable, "-m", "certify"], ["-o", "out.json", "--force"]

    def inequality(suffix: str, x: str) -> list[str]:
        claim = f"{expression(n, k, suffix)} >= 0"
        return [*ours, "inequality", claim, "--on", f"{x}=1/10..50", *output]

    return {
        "Sollya": ["sollya", "problem.sollya"],
        "CoqInterval": ["coqc", "problem.v"],
        "prove": [*ours, "prove", f"kernel(t^{n})", "-k", str(k), *output],
        "Sollya's input": inequality("sollya", "x"),
        "Coq's input": inequality("v", "s"),
    }


def run_once(command: list[str], folder: Path, args: argparse.Namespace) -> Outcome:
    from resource import RUSAGE_CHILDREN, getrusage

    def clock() -> float:
        return time.perf_counter() if args.clock == "wall" else sum(getrusage(RUSAGE_CHILDREN)[:2])

    # An installed package has its bytecode compiled. A checkout gets it here, on the first run.
    env = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
    started = clock()
    try:
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, timeout=args.limit)
    except subprocess.TimeoutExpired:
        return f"> {args.limit:g} s"
    proved = command[0] == "coqc" or done.stdout.startswith(b"PROVED")
    return clock() - started if proved and done.returncode == 0 else "failed"


def measure(runs: list[list[str]], folder: Path, args: argparse.Namespace) -> list[Outcome]:
    """The best time of each command. They take turns, as a shared machine's speed drifts.

    The first run also warms the caches. A slow one is not repeated.
    """
    best = [run_once(c, folder, args) if shutil.which(c[0]) else "missing" for c in runs]
    for _ in range(args.repeats):
        for i, before in enumerate(best):
            if isinstance(before, float) and before <= 10:
                again = run_once(runs[i], folder, args)
                best[i] = again if isinstance(again, str) else min(before, again)
    return best


def summary(rows: list[dict[str, Outcome]]) -> bool:
    """Print the geometric means, and return whether every target is met."""
    met = True
    for peer, ours, target in TARGETS:
        pairs = [(row[peer], row[ours]) for row in rows]
        ratios = [a / b for a, b in pairs if isinstance(a, float) and isinstance(b, float)]
        mean = geometric_mean(ratios) if len(ratios) == len(rows) else None
        reached = target is None or (mean is not None and mean >= target)
        found = "not measured" if mean is None else f"{mean:.1f} times faster"
        goal = f" (target {target}: {'met' if reached else 'MISSED'})" if target else ""
        print(f"certify ({ours}) against {peer}: {found}{goal}")
        met &= reached
    return met


def options(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--limit", type=float, default=60, help="seconds allowed for one run")
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall")
    return parser.parse_args()


def main() -> int:
    args = options("Time certify beside Sollya and CoqInterval.")
    rows: list[dict[str, Outcome]] = []
    with TemporaryDirectory() as name:
        for n, k in (*PROBLEMS, HARD):
            runs = commands(n, k, Path(name))
            if not rows:
                print(f"{args.clock + ' seconds':<14}" + "".join(f"{key:>16}" for key in runs))
            rows.append(dict(zip(runs, measure([*runs.values()], Path(name), args), strict=True)))
            texts = (x if isinstance(x, str) else f"{x:.3f}" for x in rows[-1].values())
            print(f"{f'n={n}, k={k}':<14}" + "".join(f"{text:>16}" for text in texts), flush=True)
    print(f"\nGeometric means over the first {len(PROBLEMS)} problems:")
    return 0 if summary(rows[: len(PROBLEMS)]) else 3


if __name__ == "__main__":
    sys.exit(main())
