"""Whole-process times and peak memory of the commands, against their targets.

    python benchmarks/speed.py [targets] [growth] [commands] [python]

Run it with the Python of an installed copy, on an otherwise idle machine.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import certify

COMMAND = str(Path(sys.executable).with_name("certify"))
LIBRARY = Path(__file__).resolve().parent.parent / "certificates"
FLIP = "0.55896451618866802083183643135823289138500435"
BOX = "beta(a=a, b=b) where 1/4 <= a <= 1/2, 1/4 <= b <= 1"
#: Each command, and the seconds that it may take.
TARGETS = [
    (f"prove 'beta(a=1/2, b={FLIP}+1e-30)' -k 6", 2),
    (f"prove 'beta(a=1/2, b={FLIP}-1e-30)' -k 6", 2),
    ("prove half-cauchy -k 10000", 2),
    ("prove 'mixture(log(v)/(sqrt(v)*(v-1)))' -k 8", 10),
    ("prove 'student-t(df=3)' -k 1000", 10),
    ("prove 'mixture((1+v)^(-3/2)+exp(-(v-1000)^2))' -k 6", 10),
    ("prove 'marginal(hyp1f1(3, 4, -s))' -k 5", 2),
    ("prove 'marginal(exp(1+s)*besselk(1, 1+s))' -k 5", 2),
    ("prove 'density(1/(1+r^4))' -k 6", 10),
    ("prove 'radial(r^2*exp(r^2/4)*whitw(-2, 1, r^2/2))' -k 6", 10),
    ("evaluate 'hyperu(1, -473.1, 156)' --digits 20", 2),
    ("prove half-cauchy -k 7..", 1),
    (f"prove '{BOX}' -k 9..", 30),
    ("prove 'student-t(df=m) where 1 <= m <= 2' -k 8", 60),
    ("prove half-cauchy -k 6.. --claim minimax", 3),
    ("prove half-cauchy -k 5 --claim minimax", 3),
    ("threshold 'beta(a=1/2, b=b) where 1/2 <= b <= 1' -k 6 --digits 30", 10),
    ("sparse posterior --tau 1e-6 --x 6", 0.5),
    ("sparse risk --tau 1/100 -n 1000 -q 10", 20),
]
LONG = "+".join(f"({n}+v)^(-3/2)" for n in range(2, 22))
OTHERS = [
    "priors",
    "describe 'student-t(df=3)'",
    f"prove 'mixture({LONG})' -k 8",
    "prove half-cauchy -k 3..102 --each",
    "inequality 'log(1+x) <= x' --on x=0..inf",
    "construct --form spherical --phi '-1/(1+u^2)' -k 5",
    f"check {LIBRARY}/classical/half-cauchy-k7.json",
    f"show {LIBRARY}/classical/cauchy-k6.json",
    f"cite {LIBRARY}/minimax/half-cauchy.json --format latex",
    f"plot {LIBRARY}/minimax/half-cauchy.json -o figure.pdf",
    f"table {LIBRARY}",
    f"bundle {LIBRARY} -o library.zip",
    f"audit {LIBRARY}",
]


def once(words):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 3):
            raise SystemExit(f"exit {process.returncode}: {shlex.join(words)}")
        return time.perf_counter() - start, usage.ru_maxrss / 1024


def measure(command, repeats=3):
    """The median seconds and the peak MB."""
    runs = [once([COMMAND, *shlex.split(command)]) for _ in range(repeats)]
    return statistics.median(t for t, _ in runs), max(size for _, size in runs)


def show(command, limit=None):
    seconds, size = measure(command)
    verdict = "" if limit is None else f"{'met' if seconds < limit else 'MISSED'} {limit:g} s"
    print(
        f"{seconds:7.3f} s {size:5.0f} MB  {verdict:12} {command.replace(str(LIBRARY), 'LIB')[:90]}"
    )


def targets():
    baseline = [sys.executable, "-c", "import flint"]
    pairs = [(once(baseline)[0], measure("prove half-cauchy -k 7", 1)[0]) for _ in range(21)]
    theirs, ours = (statistics.median(column) for column in zip(*pairs, strict=True))
    print(f"half-cauchy, k = 7: {ours:.3f} s, {ours / theirs:.2f} times `import flint` (target 3)")
    for command, limit in TARGETS:
        show(command, limit)


def growth():
    for prior in ("half-cauchy", "half-cauchy(scale=2)", "density((1+r^2)^(-k/3))"):
        for k in (3, 10, 100, 1000, 10000):
            show(f"prove '{prior}' -k {k}")
    for digits in (1, 10, 30, 100):
        for sign in "-+":
            show(f"prove 'beta(a=1/2{sign}1e-{digits}, b=2)' -k 5")
            show(f"prove 'tilted-beta(a=1/2{sign}1e-{digits}, b=2, tau=1)' -k 5")
        show(f"threshold 'beta(a=1/2, b=b) where 1/2 <= b <= 1' -k 6 --digits {digits}")
    for digits in (1, 5, 10, 20):
        show(f"threshold 'half-cauchy(scale=c) where 1 <= c <= 2' -k 6 --digits {digits}")


def commands():
    for command in OTHERS:
        show(command)


def python():
    """Calls in a process that has already loaded the package, each on a prior new to it."""
    for pattern, k in (("beta(a=1/2, b={}/100)", 7), ("student-t(df={}/50)", 7)):
        proving, checking = [], []
        for n in range(50, 71):
            start = time.perf_counter()
            result = certify.prove(pattern.format(n), k)
            middle = time.perf_counter()
            assert certify.check(result.certificate)
            proving.append(middle - start)
            checking.append(time.perf_counter() - middle)
        prove, check = (1000 * statistics.median(times) for times in (proving, checking))
        print(f"prove {prove:7.1f} ms, check {check:7.1f} ms  {pattern.format('n')}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (targets, growth, commands, python)}
    for name in sys.argv[1:] or parts:
        print(f"\n# {name}")
        parts[name]()
