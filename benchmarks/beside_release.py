"""Time whole commands beside release 1.0.0, in one run.

    python benchmarks/beside_release.py [slow] [similar] [manual] [--clock wall|cpu]

`slow` is that release's slowest ordinary commands. `similar` has one neighbour of each, which was
fixed before it was timed and is not used for tuning. `manual` is each command of that release's
manual that needs no file. The release is taken from the git history. The exit code is 3 if a
target is missed.
"""

import argparse
import os
import re
import resource
import shlex
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "e1ce060"
SPARSE = "sparse risk --b 1/2 --variance 'known(sigma=1)'"
SLOW = [
    "prove 'density(1/(1+r^4))' -k 6",
    "prove 'density((1+r)^(-k-1))' -k 30",
    "prove 'beta(a=a, b=b) where 1/4 <= a <= 1/2, 1/4 <= b <= 1' -k 9..",
    "prove 'mixture(log(v)/(sqrt(v)*(v-1)))' -k 9.. --claim minimax",
    "prove 'mixture(1/((1+v)*log(e+v)^(1+c))) where 0 < c <= 1' -k 6.. --claim minimax",
    "threshold 'half-cauchy(scale=c) where 1 <= c <= 5' -k 5 --claim minimax --digits 3",
    "inequality 'x/(201/2+sqrt(x^2+(203/2)^2)) <= besseli(101,x)/besseli(100,x)' --on 'x > 0'",
    "inequality 'sqrt(pi)/2*exp(x^2)-x*hyp1f1(1,3/2,x^2) < 2/(3*x+sqrt(x^2+4))'"
    " --on 'x > -sqrt(2)/2'",
    f"{SPARSE} --a 50 --tau 1/100 -n 1000 -q 10",
]
SIMILAR = [
    "prove 'density(1/(2+r^3)^2)' -k 9",
    "prove 'density((2+r)^(-k-2))' -k 20",
    "prove 'beta(a=a, b=b) where 0 <= a <= 3/4, 1/3 <= b <= 1' -k 10..",
    "prove 'mixture(log(1+1/v)/sqrt(1+v))' -k 10.. --claim minimax",
    "prove 'mixture(1/((2+v)*log(3+v)^(1+c))) where 1/2 <= c <= 2' -k 7.. --claim minimax",
    "threshold 'student-t(df=1, scale=c) where 1/10 <= c <= 3' -k 6 --claim minimax --digits 3",
    "inequality 'besseli(81,x)/besseli(80,x) <= x/(161/2+sqrt(x^2+(161/2)^2))' --on 'x > 0'",
    "inequality 'sqrt(pi)/2*exp(x^2)-x*hyp1f1(1,3/2,x^2) > 1/(x+sqrt(x^2+2))' --on 'x > -1'",
    f"{SPARSE} --a 20 --tau 1/1000 -n 5000 -q 20",
]
_IN_MANUAL = re.compile(
    r"^(?: {4}|\$ )?(?:uv run )?certify "
    r"((?:prove|threshold|inequality|evaluate|construct|describe|sparse risk) .*[^\\])$",
    re.MULTILINE,
)
_TEMPLATE = re.compile(r"\bEXPR\b")
#: A command is repeated until it has had this many seconds, and the turn with the median ratio
#: counts. Best times from different turns would mix fast and slow spells of the machine.
PATIENCE, MOST_RUNS = 2.5, 15
#: For `slow` and `similar`: the least mean ratio, the least ratio, and the most seconds.
MEAN, LEAST, LONGEST = 4, 2, 5
#: For `manual`: the most that a command may take beside 1.0.0, apart from loading Arb.
SLOWER = 1.1
#: With and without flint, this times Arb's load. Our own modules for Arb are not deducted.
_LOAD = "import os, certify.cli, certify.api.deciding{}; os._exit(0)"


class Row(NamedTuple):
    old: float
    new: float
    #: The share of `new` that is put down to loading Arb.
    arb: float
    #: Whether the exit code has changed, other than to a verdict.
    fails: bool

    @property
    def ratio(self):
        return self.old / (self.new - self.arb)


def manual(release):
    pages = [release / "README.md", *sorted(release.glob("docs/*.md"))]
    found = (c for page in pages for c in _IN_MANUAL.findall(page.read_text(encoding="utf-8")))
    commands = (shlex.split(c, comments=True) for c in found if not _TEMPLATE.search(c))
    return list(dict.fromkeys(map(shlex.join, commands)))


def once(source, words, clock):
    """The seconds that Python takes with these arguments, and the finished process."""
    env = {**os.environ, "PYTHONPATH": str(source)}
    with TemporaryDirectory() as folder:
        start = clock()
        done = subprocess.run([sys.executable, *words], cwd=folder, env=env, capture_output=True)
        return clock() - start, done


def in_turns(jobs, clock):
    """For each turn, the time of each (source, words); and their exit codes. Two set the pace."""
    rows = []
    while len(rows) < MOST_RUNS and sum(sum(row[:2]) for row in rows) < PATIENCE:
        times, done = zip(*(once(*job, clock) for job in jobs), strict=True)
        rows.append(times)
    return rows, [x.returncode for x in done]


def loads_arb(words, clock):
    """Python's log of imports shows it for any command, even one that ends in an error."""
    return b" flint\n" in once(ROOT, ["-X", "importtime", *words], clock)[1].stderr


def compare(release, command, in_manual, clock):
    """Time a command. Arb's load is timed in the same turns, as a machine's speed may drift."""
    words = ["-m", "certify", *shlex.split(command)]
    jobs = [(release, words), (ROOT, words)]
    if in_manual and loads_arb(words, clock):
        jobs += [(ROOT, ["-c", _LOAD.format(more)]) for more in ("", ", flint")]
    turns, (before, after, *_) = in_turns(jobs, clock)
    rows = [
        Row(old, new, max(0, loads[1] - loads[0]) if loads else 0, after not in (before, 0, 3))
        for old, new, *loads in turns
    ]
    row = sorted(rows, key=lambda row: row.ratio)[(len(rows) - 1) // 2]
    old, new = row[:2]
    changed = f"(exit {before}, now {after}) " if before != after else ""
    net = f" {row.arb:6.3f} {row.ratio:5.2f}" if in_manual else ""
    verdict = _verdict(row.ratio >= (1 / SLOWER if in_manual else LEAST) and not row.fails)
    print(f"{old:7.3f} {new:7.3f} {old / new:6.2f}{net} {verdict:6} {changed}{command[:100]}")
    return row


def _verdict(met):
    return "met" if met else "MISSED"


def targets(key, rows):
    """Each target of a list: its text, and whether it is met."""
    ratios, longest = [row.ratio for row in rows], max(row.new for row in rows)
    mean, least = geometric_mean(ratios), min(ratios)
    yield "no command has stopped working", not any(row.fails for row in rows)
    if key == "manual":
        text = f"without Arb's load, geometric mean {mean:.2f}, least ratio {least:.2f}"
        yield f"{text} (target {1 / SLOWER:.2f})", least >= 1 / SLOWER
    else:
        yield f"geometric mean {mean:.2f} (target {MEAN})", mean >= MEAN
        yield f"least ratio {least:.2f} (target {LEAST})", least >= LEAST
        yield f"longest {longest:.2f} s (target {LONGEST})", longest <= LONGEST


def judge(release, key, clock):
    """Time one list, and return whether all its targets are met."""
    commands = {"slow": SLOW, "similar": SIMILAR, "manual": manual(release)}[key]
    print(f"\n# {key}: seconds of 1.0.0 and of now, and their ratio")
    if key == "manual":
        print("# then the seconds of loading Arb, if it is loaded, and the ratio without them")
    found = list(targets(key, [compare(release, c, key == "manual", clock) for c in commands]))
    for text, met in found:
        print(f"{text}: {_verdict(met)}")
    return all(met for _, met in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("lists", nargs="*", default=["slow", "similar", "manual"])
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall")
    args = parser.parse_args()

    def clock():
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        return time.perf_counter() if args.clock == "wall" else cpu

    sys.stdout.reconfigure(line_buffering=True)
    print(f"# clock: {args.clock}")
    with TemporaryDirectory() as name:
        release = Path(name)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
        subprocess.run(["tar", "x"], cwd=release, input=archive.stdout, check=True)
        packages = [source / "certify" for source in (release, ROOT)]
        subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], check=True)
        met = [judge(release, key, clock) for key in args.lists]
    return 0 if all(met) else 3


if __name__ == "__main__":
    sys.exit(main())
