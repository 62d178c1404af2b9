"""Time `certify sparse` against its targets, and exit with 1 if one is missed.

    python benchmarks/sparse.py

Times are CPU seconds of the whole command, which for a risk includes the replay.
"""

import os
import random
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

MEGABYTES = 500
GAMMA = "--variance 'inverse-gamma(shape={}, scale={})'"
#: Each command, and the seconds that it may take.
TARGETS = {
    "posterior --tau 1e-6 --x 20 --variance exponential": 0.5,
    "posterior --tau 1e-30 --x 1e6": 0.5,
    f"posterior --tau 1e-30 --x -1e6 {GAMMA.format(3, 2)}": 0.5,
    "posterior normal.csv --tau 1e-3 --digits 8": 30,
    f"posterior spread.csv --tau 1e-3 --digits 8 {GAMMA.format(3, 2)}": 30,
    "risk --tau 1/100 -n 1000 -q 10": 20,
    "risk --tau 1e-30 -n 1e30 -q 1 --variance exponential": 20,
    f"risk --a 1 --b 3/2 --tau 1e-3 -n 1e4 -q 10 --sigma0 3/2 {GAMMA.format('5/2', '3/2')}": 20,
    f"risk --tau 1e-9 -n 1e10 -q 10 {GAMMA.format(1, 1)}": 20,
    "risk --tau 1e-4 -n 1e6 -q 100 --sigma0 100": 20,
    "risk --a 50 --tau 1e-6 -n 1e9 -q 10": 20,
}


def measure(command: str, folder: str) -> tuple[int, float, float]:
    """The exit code, CPU seconds and peak megabytes."""
    words = [sys.executable, "-m", "certify", "sparse", *shlex.split(command)]
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return process.returncode, usage.ru_utime + usage.ru_stime, megabytes


def main() -> int:
    rng, missed = random.Random(0), False
    samples = {
        "normal.csv": [rng.gauss(8 * (i % 20 == 0), 1) for i in range(10_000)],
        "spread.csv": [10 ** rng.uniform(-8, 8) for _ in range(10_000)],
    }
    with TemporaryDirectory() as folder:
        for name, values in samples.items():
            Path(folder, name).write_text("".join(f"{x}\n" for x in values))
        for command, target in TARGETS.items():
            code, seconds, megabytes = measure(command, folder)
            met = code == 0 and seconds <= target and megabytes <= MEGABYTES
            missed |= not met
            print(f"{'ok' if met else 'MISSED':<6} {seconds:6.2f} s {megabytes:4.0f} MB  {command}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
