"""A small command is mostly the time to import, so it must not load what it does not use."""

import os
import re
import subprocess
import sys

import pytest

NEVER = (
    "flint", "numpy", "mpmath", "rich", "shutil", "inspect", "subprocess", "threading",
    "certify.reports", "certify.checker.report", "certify.checker.special",
    "certify.checker.analysis.signs", "certify.checker.analysis.quadrature",
)  # fmt: skip


def python(*words, cwd, **variables):
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **variables}
    return subprocess.run([sys.executable, *words], cwd=cwd, env=env, capture_output=True)


def loaded(*words, cwd):
    """The modules that Python loads, in any of its processes. `site` may load none."""
    done = python("-S", "-v", *words, cwd=cwd)
    assert done.returncode == 0
    return set(re.findall(r"(?m)^import '([\w.]+)'", done.stderr.decode()))


@pytest.mark.parametrize(
    ("command", "used", "unused"),
    [
        (
            ["prove", "strawderman(a=1/2)", "-k", "6"],
            "certify.checker.normal.marginals.as_typed",
            ("certify.notation.tokens", "certify.checker.inequality"),
        ),
        (
            ["prove", "kernel(t^2)", "-k", "6"],
            "certify.notation.tokens",
            ("certify.checker.normal.families", "certify.claims.normal.models"),
        ),
        (
            ["inequality", "exp(x) >= 1+x", "--on", "x=1/10..50"],
            "certify.checker.inequality.exponential",
            (
                "certify.claims.normal",
                "certify.claims.language.expr",
                "certify.notation.tokens",
                "certify.runtime.process",
            ),
        ),
    ],
    ids=["named", "formula", "inequality"],
)
def test_an_exact_proof_loads_nothing_heavy(command, used, unused, tmp_path):
    modules = loaded("-m", "certify", *command, cwd=tmp_path)
    assert used in modules
    assert not modules & {*NEVER, *unused}


def test_no_trusted_module_spends_work_as_it_is_imported(tmp_path):
    """Otherwise a replay's work would depend on what the process had done before."""
    code = """
import importlib, pkgutil
from certify import checker, claims
from certify.claims.context import job
with job(0):
    for package in (claims, checker):
        for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
            importlib.import_module(module.name)
"""
    done = python("-c", code, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_the_help_has_its_usage_and_fits_the_terminal(flag, tmp_path):
    narrow, wide = (
        python("-m", "certify", "prove", flag, cwd=tmp_path, COLUMNS=columns).stdout.splitlines()
        for columns in ("60", "400")
    )
    assert wide[0].startswith(b"usage: certify prove") and wide[0].endswith(b"PRIOR")
    assert len(narrow) > len(wide)


def test_the_quick_exit_keeps_the_code_and_the_work_left_for_the_end(tmp_path):
    code = """
import atexit, certify.__main__, certify.cli
def main():
    atexit.register(print, "tidied", end="")
    return 3
certify.cli.main = main
raise SystemExit(certify.__main__.run())
"""
    done = python("-c", code, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (3, b"tidied")


@pytest.mark.parametrize("text", ["exp(x) >= 1+x", "exp(x) >= 2+x", "exp(x) >= 1/(x-1)"])
def test_an_answer_given_at_once_is_that_of_the_child(text, tmp_path):
    """A time limit under a second sends every inequality to the child."""
    words = "-m", "certify", "inequality", text, "--on", "x=0..5", "--json", "--time-limit"
    first, second = (python(*words, limit, cwd=tmp_path) for limit in ("600", "0.999"))
    assert first.stdout == second.stdout or b"time limit" in second.stdout
    assert first.returncode == {"1+x": 0, "2+x": 3}.get(text[-3:], 2)
