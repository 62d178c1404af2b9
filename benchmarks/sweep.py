"""Time a sweep of beta priors and its audit on two workers, and exit with 1 if a target is missed.

    python benchmarks/sweep.py [ROWS]

It runs at a tenth of ROWS (default 10,000) and then in full. Memory is the peak of the largest
process, whether that is the command or a worker.
"""

import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

#: Seconds for 10,000 rows.
TARGETS = {"sweep": 180, "resume": 180, "audit": 90}
#: Ten times the rows may take this many times the memory.
GROWTH = 1.25


def write_table(path: Path, rows: int) -> None:
    """Distinct priors with -1 ≤ a ≤ 3, 0 < b ≤ 3 and 3 ≤ k ≤ 42."""
    with path.open("w") as file:
        file.write("prior,k\n")
        for n in random.Random(rows).sample(range(401 * 300 * 40), rows):
            a, b, k = n % 401 - 100, n // 401 % 300 + 1, n // (401 * 300) + 3
            file.write(f'"beta(a={a}/100, b={b}/100)",{k}\n')


def measure(words: list[str], folder: str) -> tuple[int, float, float, float]:
    """The exit code, the seconds on the clock and of CPU, and the peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "certify", *words, "--jobs", "2"]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cpu = usage.ru_utime + usage.ru_stime
    return process.returncode, time.perf_counter() - start, cpu, megabytes


def main() -> int:
    most = int(sys.argv[1]) if sys.argv[1:] else 10_000
    sweep = ["sweep", "table.csv", "-o", "out"]
    commands = {
        "sweep": sweep,
        "resume": sweep,
        "audit": ["audit", "out", "--against", "table.csv"],
    }
    peaks: dict[str, float] = {}
    missed = False
    print(f"{'':8}{'rows':>8}{'clock s':>10}{'CPU s':>10}{'peak MB':>10}")
    for rows in (most // 10, most):
        with TemporaryDirectory() as folder:
            write_table(Path(folder, "table.csv"), rows)
            for name, words in commands.items():
                code, clock, cpu, peak = measure(words, folder)
                faults = [f"exit {code}"] * bool(code)
                faults += ["too slow"] * (clock > TARGETS[name] * max(rows / 10_000, 0.1))
                faults += ["memory grew"] * (peak > GROWTH * peaks.setdefault(name, peak))
                missed |= bool(faults)
                print(f"{name:8}{rows:8}{clock:10.1f}{cpu:10.1f}{peak:10.1f}", *faults, flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
