"""`risk`, estimators, domination and prediction, as users ask for them."""

import json
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest
from risk_oracle import excess_risk, formula_ratio, shell_ratio
from support import cases, run

import certify
from certify.checker.normal.risk.exact import Risks
from certify.cli import main
from certify.prover.normal.risk import values


def holds(ends, value, slack=1e-9):
    return float(ends[0]) - slack <= value <= float(ends[1]) + slack


def loss_with_df(phi, k, n, theta, kink):
    """The mean of the loss itself, over w and the Poisson index."""
    rate = mp.mpf(theta) ** 2 / 2

    def given(j):
        a = mp.mpf(k) / 2 + j

        def integrand(w):
            r = phi(w) / w
            loss = (r * r - 2 * r) * (k + n + 2 * j) * w / (1 + w) + 4 * j * r
            return loss * w ** (a - 1) * (1 + w) ** (-a - mp.mpf(n) / 2)

        return mp.quad(integrand, [0, kink, 4, mp.inf]) / mp.beta(a, mp.mpf(n) / 2)

    return k + sum(given(j) * mp.exp(-rate) * rate**j / mp.factorial(j) for j in range(12))


@pytest.mark.parametrize("row", cases("risk"), ids=lambda row: " ".join(row["args"]))
def test_each_reference_case(row, tmp_path, capsys):
    main([*row["args"], "--json", *(["-o", f"{tmp_path}/"] if "verdict" in row else [])])
    found = json.loads(capsys.readouterr().out)
    if "verdict" in row:
        assert found["verdict"] == row["verdict"]
    else:
        assert found["reached"]
        assert holds(found["risk"][0], float(row["risk"]), 5e-8)


@pytest.mark.parametrize(
    ("prior", "k", "ratio"),
    [
        ("marginal((1+s)^(-3))", 5, formula_ratio("(1+s)^(-3)")),
        ("density(1, upper=2)", 4, shell_ratio(4, 0, 2)),
        ("estimator(3*w/(w+1))", 5, lambda s: 3 / (2 * s + 1)),
    ],
)
def test_each_form_agrees_with_the_definition(prior, k, ratio):
    found = certify.risk(prior, k, 1.5, digits=6)
    assert holds(found.risk[0], k + excess_risk(ratio, k, 1.5), 1e-6)


@pytest.mark.parametrize("theta", [0, 3, 40, 70, 3000, 10**7])
def test_james_stein_has_its_closed_form_near_and_far(theta):
    with mp.workdps(30):
        exact = 3 - mp.hyp1f1(1, 1.5, -(mp.mpf(theta) ** 2) / 2)
    found = certify.risk("james-stein", 3, theta, digits=10)
    assert found.reached
    assert holds(found.risk[0], exact, 1e-14)


def test_a_kink_and_an_unknown_variance_agree_with_the_loss():
    found = certify.risk("james-stein-plus", 5, 1, df=10)
    assert holds(found.risk[0], loss_with_df(lambda w: min(w, 0.25), 5, 10, 1, 0.25))


def test_a_linear_estimator_with_two_degrees_of_freedom():
    """Its unbiased estimate of the risk is not unbiased."""
    assert holds(certify.risk("estimator(w/2)", 4, 6, df=2, digits=5).risk[0], 1 + 9)
    assert certify.prove("estimator(w/2)", 4, df=2).verdict == "undecided"
    assert certify.prove("estimator(w/2)", 4, "minimax", df=2).verdict == "refuted"


@pytest.mark.parametrize(
    "prior", ["half-cauchy", "student-t(df=3)", "0.5*normal(v=1) + 0.5*strawderman(a=1/2)"]
)
def test_the_short_cuts_for_values_agree_with_the_rule(prior, monkeypatch):
    quick = certify.risk(prior, 6, theta=[0, 3], df=12)
    monkeypatch.setattr(values, "is_suited", lambda marginal: False)
    monkeypatch.setattr(values, "Table", Risks)
    plain = certify.risk(prior, 6, theta=[0, 3], df=12)
    assert quick.reached and plain.reached
    for ends, other in zip(quick.risk, plain.risk, strict=True):
        assert Fraction(ends[0]) <= Fraction(other[1]) and Fraction(other[0]) <= Fraction(ends[1])


@pytest.mark.parametrize("model", [{}, {"df": 30}])
def test_a_shared_table_agrees_with_the_rule_at_each_value(model, monkeypatch):
    thetas = [0, 7, 14, 21, 35]
    together = certify.risk("james-stein", 60, thetas, digits=6, **model).risk
    monkeypatch.setattr(values, "Table", Risks)
    for theta, (lower, upper) in zip(thetas, together, strict=True):
        [(least, most)] = certify.risk("james-stein", 60, theta, digits=6, **model).risk
        assert float(least) <= float(upper) and float(lower) <= float(most)
        assert float(upper) - float(lower) < 1e-6 * float(upper)


def test_a_heavy_tail_of_w_and_a_large_theta_have_their_closed_form():
    found = certify.risk("normal(v=1)", 6, theta=[2, 60], df=5)
    assert found.reached and holds(found.risk[0], 2.5, 0) and holds(found.risk[1], 901.5, 0)


def test_a_light_tail_gets_a_lower_bound_and_a_reason():
    found = certify.risk("gamma(2,1)", 6, max=True)
    assert 7.9 < float(found.max[0]) < 8 and found.max[1] == "inf"
    assert not found.reached and "no upper bound" in found.reason


def test_a_risk_that_grows_past_every_rule_gets_a_lower_bound():
    found = certify.risk("student-t(df=20)", 6, max=True, df=5)
    assert float(found.max[0]) > 6 and found.max[1] == "inf" and not found.reached


def test_values_keep_their_order_and_may_repeat():
    found = certify.risk("normal(v=1)", 4, np.array([4, 0, 4, 0.5]))
    assert found.theta == ["4", "0", "4", "0.5"]
    assert all(map(holds, found.risk, [5, 1, 5, 1.0625]))


def test_a_spherical_model_scales_the_risk():
    found = certify.risk("james-stein", 8, 0, toward="mean", covariance=4)
    assert holds(found.risk[0], 4 * (1 + 2))


@pytest.mark.parametrize("length", [0, 2, 9])
@pytest.mark.parametrize("full", [False, True])
def test_the_worst_direction_of_a_linear_estimator(length, full):
    """δ = X - ΣBX/2 has a bias and a variance that linear algebra gives."""
    sigma, z = np.diag([1.0, 2, 3, 4, 6]) + full / 2, np.ones((5, 1))
    inverse = np.linalg.inv(sigma)
    b = inverse - inverse @ z @ np.linalg.inv(z.T @ inverse @ z) @ z.T @ inverse
    kept = np.eye(5) - sigma @ b / 2
    bias = max(np.linalg.eigvals(sigma @ sigma @ b).real) * length**2 / 4
    found = certify.risk("normal(v=1)", theta=length, covariance=sigma, toward="mean")
    assert holds(found.risk[0], np.trace(kept @ sigma @ kept.T) + bias)


@pytest.mark.parametrize(
    ("prior", "k", "value"),
    [("estimator(7)", 5, 22 / 3), ("estimator(min(w, sqrt(w)))", 5, 6), ("half-cauchy", 7, 7)],
)
def test_the_largest_risk_is_enclosed(prior, k, value):
    found = certify.risk(prior, k, max=True)
    assert found.reached
    assert holds(found.max, value, 0)


def test_the_command_writes_a_certificate_that_is_not_one_of_minimaxity(tmp_path):
    done = run("risk", "half-cauchy", "-k", 5, "--max", "-o", "m.json", "--json", cwd=tmp_path)
    lower, upper = map(Fraction, json.loads(done.stdout)["max"])
    assert done.returncode == 0
    assert lower < Fraction("5.14676") < upper < lower + Fraction(1, 1000)
    asked = {"prior": "half-cauchy", "k": 5, "claim": "minimax"}
    assert certify.check(tmp_path / "m.json").valid
    assert not certify.check(tmp_path / "m.json", expect="proved", **asked).valid


@pytest.mark.parametrize("prior", ["estimator(1/w)", "estimator(1/(w-1))", "estimator(exp(w))"])
def test_an_infinite_risk_is_reported(prior):
    assert certify.risk(prior, 3, 1).risk == [["inf", "inf"]]
    assert "infinite at every θ" in certify.prove(prior, 3, "minimax").statement


@pytest.mark.parametrize("prior", ["normal(v=1)", "density(1, upper=2)", "estimator(w/9)"])
def test_an_unbounded_risk_is_reported(prior):
    assert certify.risk(prior, 4, max=True).max == ["inf", "inf"]


@pytest.mark.parametrize(
    ("prior", "k", "options", "verdict"),
    [
        ("james-stein", "3..", {}, "proved"),
        ("james-stein-plus", "3..", {"df": "2.."}, "proved"),
        ("james-stein-plus", "4..", {"toward": "mean"}, "proved"),
        ("estimator(c) where 0 <= c <= 2*(k-2)", "3..", {}, "proved"),
        ("estimator(min(w, 3))", "4..", {}, "proved"),
        ("estimator(min(w^2, 3))", 8, {}, "proved"),
        ("estimator(min(w^2, 2/25))", 3, {"df": 8}, "proved"),
        ("estimator(3)", "3..", {}, "refuted"),
        ("estimator(2*(k-2)/(n+1))", 5, {"df": 9}, "refuted"),
    ],
)
def test_an_estimator_is_decided_and_never_called_bayes(prior, k, options, verdict):
    result = certify.prove(prior, k, "minimax", **options)
    assert result.verdict == verdict
    assert "Bayes" not in result.statement + certify.cite(result, proof=True)


@pytest.mark.parametrize(
    ("prior", "rival", "k", "options", "verdict"),
    [
        ("harmonic", "james-stein", "3..", {}, "proved"),
        ("harmonic", "james-stein", "3..", {"df": "2.."}, "proved"),
        ("james-stein-plus", "james-stein", "3..", {}, "proved"),
        ("half-cauchy", "flat", 6, {}, "proved"),
        ("harmonic", "strawderman(a=3)", 8, {}, "proved"),
        ("estimator(min(w, 5))", "estimator(5)", 5, {}, "proved"),
        ("harmonic", "james-stein-plus", 5, {}, "refuted"),
        ("james-stein", "james-stein-plus", "3..", {}, "refuted"),
        ("james-stein", "estimator(k-2)", 5, {}, "refuted"),
        ("estimator(2*(k-2))", "flat", 5, {}, "refuted"),
    ],
)
def test_domination(prior, rival, k, options, verdict):
    result = certify.prove(prior, k, dominates=rival, **options)
    assert (result.verdict, result.claim.kind) == (verdict, "dominates")


def test_a_predictive_density_is_minimax_in_every_dimension_from_five():
    result = certify.prove("strawderman(a=1/2)", "5..", "minimax", future_variance=1)
    assert (result.verdict, result.claim.kind) == ("proved", "predictive-minimax")


def test_the_predictive_excess_of_a_normal_prior_has_its_closed_form():
    result = certify.prove("normal(v=1)", 3, "minimax", future_variance=1)
    theta = result.certificate.proof[0].steps("proof")[-1].number("theta")
    bound = float(result.statement.rpartition("at least ")[2].rstrip(")."))

    def mean_log(u):
        return -1.5 * mp.log(1 + u) - (float(theta) ** 2 + 3 * u) / (2 * (1 + u))

    assert 0.98 < bound / (mean_log(1) - mean_log(0.5)) <= 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: certify.prove("estimator(3*abs(w-2)/(w-2))", 8), "jump at w = 2"),
        (lambda: certify.risk("estimator(3*abs(w-2)/(w-2))", 8, 1), "jump at w = 2"),
        (lambda: certify.prove("estimator(log(w-1))", 8), "must be positive"),
        (lambda: certify.prove("estimator(1/(n+2))", 8), "unknown name"),
        (lambda: certify.prove("2*james-stein", 8), "stands alone"),
        (lambda: certify.prove("james-stein", 8, "admissible"), "only an estimator"),
        (lambda: certify.prove("james-stein", covariance=[1, 2, 3]), "invariant loss"),
        (lambda: certify.prove("james-stein", 5, future_variance=1), "needs a prior"),
        (lambda: certify.prove("harmonic", 5, future_variance=0), "positive"),
        (lambda: certify.prove("harmonic", 5, future_variance=1, df=9), "not covered"),
        (lambda: certify.prove("harmonic", 5, "proper", dominates="flat"), "of its own"),
        (lambda: certify.prove("flat", 5, dominates="normal(v=v) where v > 0"), "not a family"),
        (lambda: certify.risk("harmonic", covariance=[1, 2, 3], max=True), "length of θ"),
        (lambda: certify.risk("harmonic", 5, 1, spread=1), "no spread"),
        (lambda: certify.risk("harmonic", "5..", 1), "one k"),
        (lambda: certify.risk("harmonic", 5), "either"),
        (lambda: certify.risk("harmonic", 5, -1), "from 0"),
        (lambda: certify.risk("harmonic", 5, "0:1e8"), "limit"),
        (lambda: certify.plot(["harmonic"]), "give -k"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(certify.BadInput, match=cause):
        call()


def curves_of(figure):
    return {line.get_label(): line.get_ydata() for line in figure.axes[0].lines}


def test_an_overlay_draws_each_risk_and_james_stein():
    curves = curves_of(certify.plot([certify.prove("harmonic", "3.."), "james-stein-plus"], k=5))
    assert curves["harmonic"][0] == pytest.approx(2, abs=1e-3)
    assert curves["james-stein"][0] == pytest.approx(2, abs=1e-3)
    exact = float(certify.risk("james-stein-plus", 5, 0).risk[0][0])
    assert curves["james-stein-plus"][0] == pytest.approx(exact, abs=5e-3)


def test_a_small_excess_fills_a_good_part_of_its_figure():
    figure = certify.plot("beta(a=1/2, b=0.65)", what="excess", k=5, james_stein=False)
    (low, high), top = figure.axes[0].get_ylim(), max(figure.axes[0].lines[0].get_ydata())
    assert 0 < top < 0.1
    assert top > (high - low) / 8


def test_one_figure_does_not_mix_models_or_leave_a_certificate_s_dimensions():
    plain = certify.prove("harmonic", 5)
    with pytest.raises(certify.BadInput, match="share their model"):
        certify.plot([plain, certify.prove("harmonic", 5, df=9)])
    with pytest.raises(certify.BadInput, match="not covered"):
        certify.plot(plain, k=6)


def test_thresholds_of_an_estimator_and_of_minimaxity():
    assert certify.threshold("estimator(c) where 1 <= c <= 10", 5, 3).threshold == ["6", "6.001"]
    found = certify.threshold("half-cauchy(scale=c) where 1 <= c <= 5", 5, 3, "minimax")
    assert found.threshold == ["1.492", "1.493"]


def test_the_predictive_risk_of_a_normal_prior_is_its_closed_form():
    found = certify.risk("normal(v=3)", 5, "0,4", future_variance=2)
    with mp.workdps(30):
        w, total = mp.mpf(3) / 4, mp.mpf(11) / 4
        at_zero = 2.5 * (mp.log(total / 2) + (2 + w * w) / total - 1)
        for theta, (lower, upper) in zip((0, 4), found.risk, strict=True):
            assert mp.mpf(lower) <= at_zero + ((1 - w) * theta) ** 2 / (2 * total) <= mp.mpf(upper)
    assert found.reached
    assert found.to_json()["future-variance"] == "2"
    assert "Kullback–Leibler" in found._repr_markdown_()


@pytest.mark.parametrize(
    ("prior", "options", "cause"),
    [
        ("half-cauchy", {"max": True}, "only at values"),
        ("half-cauchy", {"theta": 150}, "limit of 200"),
        ("half-cauchy", {"theta": 1, "df": 9}, "not covered with df"),
        ("james-stein", {"theta": 1}, "needs a prior"),
        ("density(1/(1+r^4))", {"theta": 1}, "scale mixture"),
    ],
)
def test_a_predictive_risk_that_is_not_covered_is_refused(prior, options, cause):
    with pytest.raises(certify.BadInput, match=cause):
        certify.risk(prior, 6, future_variance=1, **options)
