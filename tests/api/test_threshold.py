"""`threshold`: brackets, their certificates, and the cases without one."""

import json
from fractions import Fraction

import mpmath as mp
import pytest
from oracle import q_beta
from support import run

import certify
from certify.api import thresholds

FAMILY = "beta(a=1/2, b=b) where 1/2 <= b <= 1"


def test_thirty_digits_agree_with_mpmath():
    found = certify.threshold(FAMILY, 6, 30)
    lower, upper = found.threshold
    assert Fraction(upper) - Fraction(lower) == Fraction(1, 10**30)
    assert (found.fails_at, found.holds_at) == (lower, upper)

    def q(b, s):
        return q_beta(mp.mpf(1) / 2, b, 6, s)

    with mp.workdps(50):
        equations = [lambda b, s: q(b, s) - 6, lambda b, s: mp.diff(lambda x: q(b, x), s)]
        assert mp.mpf(lower) < mp.findroot(equations, (0.56, 11))[0] < mp.mpf(upper)


@pytest.mark.parametrize(
    ("family", "k", "claim", "holds", "fails"),
    [
        ("beta(a=a, b=1) where a > -k/2", 5, "stein", "0.5", "0.500001"),
        ("kernel(t^(3*n)) where 0 <= n <= k", 7, "stein", "1.333333", "1.333334"),
        ("beta(a=a, b=1) where -1 < a <= 1", 4, "stein", "0", "0.000001"),
        ("beta(a=100*c, b=1) where 0 < c < pi", 5, "stein", "0.005", "0.00500001"),
        ("beta(a=-c, b=1) where -1 <= c <= 2", 5, "stein", "-0.5", "-0.500001"),
        ("beta(a=a, b=1) where -2 <= a <= 1", 7, "admissible", "-1", "-1.000001"),
        ("beta(a=a, b=1) where -1 <= a <= 1", "3..", "proper", "0.000001", "0"),
        ("half-cauchy(scale=c) where 1 <= c <= 2", 6, "stein", "1.1187", "1.118699"),
    ],
)
def test_brackets(family, k, claim, holds, fails):
    found = certify.threshold(family, k, 6, claim)
    assert found
    assert (found.holds_at, found.fails_at) == (holds, fails)
    assert (found.holds.verdict, found.fails.verdict) == ("proved", "refuted")
    assert ("not minimax" in found.statement) == (claim == "stein")


@pytest.mark.parametrize(("error", "most"), [(0, 3), (Fraction(1, 10**5), 16)])
def test_floats_lead_to_a_threshold_of_minimaxity(monkeypatch, error, most):
    """A guess that is off costs more members, and gives the same bracket."""
    examined, find, crossing = [], thresholds.find, thresholds.flips.crossing

    def guess(*given):
        place, side = crossing(*given)
        return place + error, side

    monkeypatch.setattr(thresholds, "find", lambda claim: examined.append(claim) or find(claim))
    monkeypatch.setattr(thresholds.flips, "crossing", guess)
    found = certify.threshold("beta(a=1/2, b=b) where 1/10 <= b <= 1", 6, 7, "minimax")
    assert (found.fails_at, found.holds_at) == ("0.3879435", "0.3879436")
    assert len(examined) <= most


def test_the_command_leaves_a_certificate_for_each_side(tmp_path):
    done = run("threshold", FAMILY, "-k", 6, "--digits", 5, "-o", "out", "--json", cwd=tmp_path)
    data = json.loads(done.stdout)
    assert (done.returncode, data["threshold"]) == (0, ["0.55896", "0.55897"])
    assert "holds at b = 0.55897 and fails at b = 0.55896" in data["statement"]
    for side, verdict in (("holds", "proved"), ("fails", "refuted")):
        prior = f"beta(a=1/2, b={data[side]['at']})"
        assert certify.check(tmp_path / data[side]["certificate"], expect=verdict, prior=prior, k=6)
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_a_time_limit_leaves_the_bracket_so_far(tmp_path):
    family = "half-cauchy(scale=c) where 1 <= c <= 2"
    words = ["threshold", family, "-k", 6, "--digits", 300, "--time-limit", 3, "--json"]
    done = run(*words, cwd=tmp_path)
    data = json.loads(done.stdout)
    assert (done.returncode, data["verdict"]) == (4, "undecided")
    assert "time limit" in data["reason"]
    assert {tmp_path / name for name in data["certificates"]} == set(tmp_path.iterdir())
    assert certify.check(tmp_path / data["fails"]["certificate"], expect="refuted")


def test_verdicts_are_on_disk_before_the_search_ends(tmp_path, monkeypatch):
    def interrupt(search):
        raise KeyboardInterrupt

    monkeypatch.setattr("certify.api.brackets.monotonic", lambda: 0)
    monkeypatch.setattr(thresholds._Search, "refine", interrupt)
    with pytest.raises(KeyboardInterrupt):
        certify.threshold(FAMILY, 6, output=tmp_path)
    verdicts = sorted(certify.check(path).verdict for path in tmp_path.iterdir())
    assert verdicts == ["proved", "refuted"]


def test_no_flip_is_undecided_and_writes_nothing(tmp_path):
    done = run("threshold", "beta(a=1/2, b=b) where 1 <= b <= 2", "-k", 6, cwd=tmp_path)
    assert done.returncode == 4
    assert "No flip of the verdict was found" in done.stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("family", "k", "digits", "cause"),
    [
        ("half-cauchy", 6, 5, "one parameter"),
        ("beta(a=a, b=b) where a > 0, b > 0", 6, 5, "one parameter"),
        (FAMILY, 6, 0, "digits"),
        ("beta(a=1/2, b=b) where 1 <= b <= 0", 6, 5, "empty"),
        ("beta(a=1/2, b=b) where 1 <= b <= 1", 6, 5, "only one value"),
        ("beta(a=1/2, b=b) where 0 <= b <= 1", 6, 5, "for b = 0: the marginal is infinite"),
        ("beta(a=a, b=1) where 0 < a <= k", "6..", 5, "may not depend on k"),
    ],
)
def test_bad_input(family, k, digits, cause):
    with pytest.raises(certify.BadInput, match=cause):
        certify.threshold(family, k, digits)


def test_a_threshold_for_the_predictive_density():
    found = certify.threshold("strawderman(a=a) where 0 <= a < 1", 5, 3, future_variance=1)
    assert (found.fails_at, found.holds_at) == ("0.499", "0.5")
    assert {side.claim.kind for side in (found.holds, found.fails)} == {"predictive-stein"}
    assert found.to_json()["claim"]["future-variance"] == "1"
    assert "predictive density" in found.statement
    assert "future variance 1" in found._repr_markdown_()
