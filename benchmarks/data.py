"""Time `estimate` and `sparse posterior` on long files, and exit with 1 if a target is missed.

    python benchmarks/data.py [WORD]

It runs the commands that hold WORD, at a tenth of their size and then in full. Times are CPU
seconds of the whole command, and memory is the peak of its largest process.
"""

import os
import random
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

MEGABYTES = 400
ESTIMATE = "estimate half-cauchy data.csv --sigma 1"
POSTERIOR = "sparse posterior data.csv --tau 1e-3"
rng = random.Random(0)


class Case(NamedTuple):
    name: str
    command: str
    rows: int
    seconds: float
    header: str
    row: Callable[[int], str]


def vector(spelling: str, separator: str = ",") -> str:
    return separator.join([format(rng.gauss(0, 2), spelling) for _ in range(7)])


def signal(i: int) -> float:
    """One mean in twenty is not zero."""
    return rng.gauss(0 if i % 20 else 8, 1)


CASES = [
    Case("7 columns", f"{ESTIMATE} -o out.csv", 10**6, 5, "", lambda i: vector(".6f")),
    Case(
        "7 columns of 17 digits, labels, printed",
        f"{ESTIMATE} --columns all",
        10**6,
        5,
        "id,a,b,c,d,e,f,g\n",
        lambda i: f"unit {i},{vector('')}",
    ),
    Case(
        "7 columns of 15 digits, quoted labels",
        f"{ESTIMATE} --columns all -o out.csv",
        10**6,
        5,
        '"name","a","b","c","d","e","f","g"\n',
        lambda i: f'"Smith, {i}",{vector(".15g")}',
    ),
    Case(
        "7 columns with semicolons and decimal commas",
        f"{ESTIMATE} --columns all -o out.csv",
        10**6,
        5,
        "Name;a;b;c;d;e;f;g\r\n",
        lambda i: f"Müller {i};{vector('.9f', ';').replace('.', ',')}\r",
    ),
    Case(
        "7 columns as numpy.savetxt writes them",
        f"{ESTIMATE} -o out.csv",
        10**6,
        5,
        "",
        lambda i: vector(".18e", " "),
    ),
    Case("one column", f"{ESTIMATE} -o out.csv", 10**6, 5, "x\n", lambda i: f"{signal(i)}"),
    Case(
        "standard errors, toward the mean",
        "estimate half-cauchy data.csv --se-column se --toward mean -o out.csv",
        10**6,
        5,
        "study,y,se\n",
        lambda i: f"s{i},{signal(i):.6f},{rng.uniform(0.5, 2):.5f}",
    ),
    Case("labels", POSTERIOR, 10**5, 4, "gene,z\n", lambda i: f"g{i},{signal(i)}"),
    Case(
        "exponential",
        f"{POSTERIOR} --variance exponential -o out.csv",
        10**5,
        4,
        "",
        lambda i: f"{signal(i):.6f}",
    ),
]


def measure(command: str, folder: str) -> tuple[int, float, float]:
    """The exit code, CPU seconds and peak megabytes."""
    words = [sys.executable, "-m", "certify", *shlex.split(command)]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(words, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return process.returncode, usage.ru_utime + usage.ru_stime, megabytes


def main() -> int:
    missed = False
    for case in CASES:
        title = f"{case.command.split()[0]}: {case.name}"
        if "".join(sys.argv[1:]) not in title:
            continue
        for rows in (case.rows // 10, case.rows):
            with TemporaryDirectory() as folder:
                with Path(folder, "data.csv").open("w") as file:
                    file.write(case.header)
                    file.writelines(f"{case.row(i)}\n" for i in range(rows))
                code, seconds, megabytes = measure(case.command, folder)
            met = code == 0 and seconds <= case.seconds and megabytes <= MEGABYTES
            missed |= not met
            figures = f"{seconds:6.2f} s {megabytes:4.0f} MB {rows:9,} rows"
            print(f"{'ok' if met else 'MISSED':<6} {figures}  {title}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
