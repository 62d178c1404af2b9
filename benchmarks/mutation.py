"""Mutation-test the trusted base: every small sabotage must fail a test.

    python benchmarks/mutation.py                           the whole trusted base
    python benchmarks/mutation.py certify/checker/sparse    these files and folders
    python benchmarks/mutation.py FILE --match Model.exp    the mutants with this in their name
    python benchmarks/mutation.py FILE --tests tests/checker/normal    try only these tests
    python benchmarks/mutation.py FILE --list               name the mutants and run nothing

There are three operators:

    drop      leaves out a `require`, a `require_*` call, an `if` that raises or returns False, or
              one part of such a condition or of a returned conjunction
    compare   reverses <, <=, > or >=, or swaps positive with negative, nonnegative with nonpositive
    round     rounds //, >>, ceil, floor or shifted the other way, swaps lower with upper or top
              with bottom, or leaves out an error term

A run works on a copy of the project. Each test is measured once, for its time and the statements it
executes. A mutant is put into a fork of the loaded test session, and meets the tests that reach it,
likeliest and cheapest first, until one fails or `--seconds` are used. A dropped test meets only the
tests in which it refused something. A failure counts only if the test passes without the mutant,
and a hang only at ten times the test's own time. Tests that start a process are left out.

Measurements and outcomes are kept in .mutation_cache/. A second run tries only changed functions,
and survivors against tests they have not met, so it takes them `--seconds` further. A test counts
as new when its own text changes; after changing a helper that it calls, pass `--again`. That
repeats each kill, and tries unlisted survivors afresh on all the tests that reach their function.
A test is measured again when a trusted file that it runs has changed.

A harmless survivor is listed in a file of benchmarks/mutation-survivors/: its name as printed and,
on the next line, indented, the reason. Names in a row share the reason that follows them. The exit
code is 1 if a survivor is not listed.
"""

import argparse
import builtins
import gc
import importlib
import inspect
import json
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from types import FunctionType

import pytest
from _pytest.runner import runtestprotocol
from mutants import Mutant, digest, install, mutants, mutated, probed

ROOT = Path(__file__).resolve().parents[1]
TRUSTED = ["certify/claims", "certify/checker"]
#: These test files work through other processes, which a mutant does not reach.
LEFT_OUT = ("campaigns", "cli", "install", "mutation_sample", "service", "sparse_cli", "sweep")
REJECTING = ("reject", "refus", "false", "forg", "hypothes", "enclos", "contain", "soundness")
SLOWEST_TEST = 6
#: The seconds that it takes to run any test at all.
OVERHEAD = 0.003
MEMORY = 3 << 30


def python_files(paths: list[str]) -> list[str]:
    found = [file for p in map(Path, paths) for file in (p.rglob("*.py") if p.is_dir() else [p])]
    return sorted({file.as_posix() for file in found})


def harmless() -> set[str]:
    """The names of the survivors that are listed with a reason."""
    explained = set()
    for path in (ROOT / "benchmarks" / "mutation-survivors").glob("*.txt"):
        names = []
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith(" ") and line.strip():
                explained.update(names)
                names = []
            elif line.strip() and not line.startswith("#"):
                names.append(line.strip())
    return explained


class Store:
    """A dictionary kept as a log of JSON lines, which several runs can append to at once."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.log = path.open("ab", buffering=0)
        self.data = dict(map(json.loads, path.read_bytes().split(b"\n")[:-1]))

    def put(self, key: str, value) -> None:
        self.data[key] = value
        self.log.write(json.dumps([key, value]).encode() + b"\n")


def forked(work, *arguments) -> list:
    """What a generator yields in a fork of this process, up to its end or its death."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            with open(writer, "w") as out:
                for message in work(*arguments):
                    print(json.dumps(message), file=out, flush=True)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader) as messages:
        received = [json.loads(line) for line in messages]
    os.waitpid(child, 0)
    return received


def passes(item, following, seconds: float) -> bool:
    """Run one test. The process dies if that takes more than `seconds` of CPU time."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.alarm(int(30 + 20 * seconds))
    return all(report.passed for report in runtestprotocol(item, log=False, nextitem=following))


def no_subprocess(event: str, _) -> None:
    if event == "subprocess.Popen":
        pytest.skip("a mutant does not reach another process")


class Campaign:
    """A pytest plugin that takes the place of the test loop."""

    def __init__(self, options: argparse.Namespace, chosen: list[Mutant], sources: dict) -> None:
        self.options, self.chosen, self.sources = options, chosen, sources
        self.versions = {digest(file): digest(source) for file, source in sources.items()}
        self.tests = Store(options.cache / "tests.jsonl")
        self.outcomes = Store(options.cache / "outcomes.jsonl")
        self.killers: dict[str, Counter] = defaultdict(Counter)
        self.killed: set[str] = set()
        self.finished = False

    def pytest_runtestloop(self, session) -> bool:
        text = cache(inspect.getsource)
        self.items = {f"{x.nodeid} {digest(text(x.function)):x}": x for x in session.items}
        self.files = {test.split("::")[0] for test in self.items}
        self.functions = defaultdict(list)
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                self.functions[thing.__code__.co_filename].append(thing)
        gc.freeze()
        self.measure()
        self.sound = cache(lambda test: not self.fails(None, test))
        for mutant in self.chosen:
            if self.is_killed(mutant):
                self.killed.add(mutant.name)
        self.finished = True
        return True

    def install(self, file: str, changed) -> None:
        path = str(Path(file).resolve())
        install(self.functions[path], path, self.sources[file], changed)

    def forget(self) -> None:
        importlib.import_module("certify.claims.context").state.caches.clear()

    def version(self, reached: list[int]) -> int:
        """A number that changes with the text of any file among these probes."""
        return sum(self.versions.get(probe, 0) for probe in reached)

    def measure(self) -> None:
        """Learn the time and the probes of each new or outdated test, and index them by probe."""
        known = self.tests.data
        for test, record in list(known.items()):
            if record and record[2:] != [self.version(record[1])]:
                del known[test]
        while new := [x for x in self.items if x not in known]:
            print(f"measuring {len(new)} tests", file=sys.stderr)
            done = forked(self.survey, new)
            known.update(done)
            if len(done) < len(new):
                self.tests.put(new[len(done)], None)
        self.reaching = defaultdict(list)
        for test in self.items:
            for probe in known[test][1] if known[test] else ():
                self.reaching[probe].append(test)

    def survey(self, tests: list[str]):
        probes: list[str] = []
        for file, source in self.sources.items():
            self.install(file, probed(file, source, probes))
        sys.addaudithook(no_subprocess)
        for test, following in zip(tests, [*tests[1:], None], strict=True):
            self.forget()
            builtins.__hits__ = hits = [0] * len(probes)
            start = time.process_time()
            passed = passes(self.items[test], self.items.get(following), SLOWEST_TEST)
            seconds = time.process_time() - start
            hit = [probe for probe, count in zip(probes, hits, strict=True) if count]
            names = {" ".join(probe.split()[:n]) for probe in hit for n in (1, 2, 4)}
            reached = sorted(map(digest, names))
            record = [round(seconds, 4), reached, self.version(reached)] if passed else None
            self.tests.put(test, record)
            yield test, record

    def trial(self, mutant: Mutant | None, tests: list[str]):
        """Yield each test as it starts, and None if all of them pass."""
        if mutant:
            self.install(mutant.file, mutated(self.sources[mutant.file], mutant))
        self.forget()
        for test, following in zip(tests, [*tests[1:], None], strict=True):
            yield test
            limit = 1 + 10 * self.tests.data[test][0]
            # Without the mutant a test must pass well inside the limit, or a hang proves nothing.
            if not passes(
                self.items[test], self.items.get(following), limit / (1 if mutant else 3)
            ):
                return
        yield None

    def fails(self, mutant: Mutant | None, test: str) -> bool:
        return forked(self.trial, mutant, [test]) == [test]

    def candidates(self, mutant: Mutant, met: set[int]) -> list[str]:
        """The tests that reach the mutant and have not met it, as many as the time allows."""

        def cost(test: str) -> float:
            kills = self.killers[mutant.file][test] + 9 * self.killers[mutant.probes[2]][test]
            rejects = any(word in test for word in REJECTING)
            seconds, reached, _ = self.tests.data[test]
            breadth = len(reached) ** 2  # A test that runs little code looks closely at it.
            return (seconds + OVERHEAD) * breadth / (1 + 3 * rejects + 100 * kills)

        probe, statement, function, file = map(digest, mutant.probes)
        # A statement that no test reached may be newer than the measurements.
        if self.options.again or statement not in self.reaching:
            probe = function if function in self.reaching else file
        tests = [x for x in self.reaching.get(probe, ()) if digest(x) not in met]
        chosen, left = [], self.options.seconds
        for test in sorted(tests, key=cost):
            if left > 0:
                chosen.append(test)
                left -= self.tests.data[test][0] + OVERHEAD
        return chosen

    def is_killed(self, mutant: Mutant) -> bool:
        key = f"{mutant.name} {mutant.version}"
        killer, met = self.outcomes.data.get(key, (None, []))
        # With --tests, an earlier kill by some other file's test stands.
        elsewhere = killer and self.options.tests and killer.split("::")[0] not in self.files
        if killer in self.items and not self.tests.data[killer]:  # It now fails, or is too slow.
            killer = None
        if self.options.again and killer in self.items and not self.fails(mutant, killer):
            killer = None
        if killer not in self.items and not elsewhere:
            if met and mutant.name in self.options.harmless:
                return False
            killer, met = None, set() if self.options.again else set(met)
            while not killer and (tests := self.candidates(mutant, met)):
                started = forked(self.trial, mutant, tests)
                if not started:
                    raise RuntimeError(f"could not install {mutant.name}")
                met.update(digest(test) for test in started if test)
                if started[-1] is None:
                    break
                # The failure must not be the doing of the tests that ran before it.
                alone = len(started) == 1 or self.fails(mutant, started[-1])
                killer = started[-1] if alone and self.sound(started[-1]) else None
            self.outcomes.put(key, (killer, [] if killer else sorted(met)))
        if killer:
            self.killers[mutant.file][killer] += 1
            self.killers[f"{mutant.file} {mutant.function}"][killer] += 1
        elif mutant.name not in self.options.harmless:
            print(f"{mutant.name}\n#   line {mutant.node.lineno}, met {len(met)} tests", flush=True)
        return bool(killer)


def run(options: argparse.Namespace) -> int:
    """Run the campaign in the current folder, which is a copy of the project."""
    sources = {file: Path(file).read_text(encoding="utf-8") for file in python_files(TRUSTED)}
    every = [m for file in python_files(options.paths) for m in mutants(file, sources[file])]
    chosen = [m for m in every if options.match in m.name]
    if options.unlisted:
        chosen = [m for m in chosen if m.name not in options.harmless]
    if options.sample:
        chosen = random.Random(options.seed).sample(chosen, options.sample)
    if options.list:
        print(*(m.name for m in chosen), sep="\n")
        return 0
    sys.path.insert(0, os.getcwd())
    for file in sources:
        importlib.import_module(
            file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        )
    tests = options.tests or [
        str(p) for p in sorted(Path("tests").rglob("test_*.py")) if p.stem[5:] not in LEFT_OUT
    ]
    campaign = Campaign(options, chosen, sources)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    flags = ["-qq", "--tb=no", "--assert=plain", "--capture=sys", "--override-ini=addopts="]
    pytest.main([*flags, f"--basetemp={Path('scratch').resolve()}", *tests], plugins=[campaign])
    if not campaign.finished:
        return 2
    counts: dict[str, Counter] = defaultdict(Counter)
    for m in chosen:
        listed = "harmless" if m.name in options.harmless else "unexplained"
        counts[m.file]["killed" if m.name in campaign.killed else listed] += 1
    counts["total"] = sum(counts.values(), Counter())
    print(f"{'':46}  killed  harmless  unexplained")
    for file, n in counts.items():
        print(f"{file:46}{n['killed']:8}{n['harmless']:10}{n['unexplained']:13}")
    files, alive = {m.file for m in every}, {m.name for m in every} - campaign.killed
    for name in sorted(options.harmless - alive):
        if name.split()[0] in files:
            print(f"listed, but killed or gone: {name}")
    return int(counts["total"]["unexplained"] > 0)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("paths", nargs="*", default=TRUSTED, help="files or folders, from the project's root")
    add("--match", default="", help="only the mutants with this text in their name")
    add("--tests", nargs="+", help="only these test files")
    add("--seconds", type=float, default=1, help="test time for each mutant (default 1)")
    add("--unlisted", action="store_true", help="skip the mutants that are listed as harmless")
    add("--again", action="store_true", help="repeat kills; widen the tests of survivors")
    add("--sample", type=int, help="only this many mutants, drawn with --seed")
    add("--seed", type=int, default=0)
    add("--list", action="store_true", help="name the mutants and stop")
    add("--cache", type=lambda p: Path(p).resolve(), default=ROOT / ".mutation_cache")
    options = parser.parse_args()
    options.harmless = harmless()
    with tempfile.TemporaryDirectory(prefix="mutation-") as folder:
        shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
        os.chdir(folder)
        return run(options)


if __name__ == "__main__":
    sys.exit(main())
