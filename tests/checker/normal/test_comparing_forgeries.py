"""A rival or a prior must mean in a proof what it means in the statement, and must exist."""

import pytest
from support import HERE, assert_rejected, transplanted

import certify
from certify.checker.report import examine
from certify.claims.certificate import Certificate, Step


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("rival-takes-parameter", "the estimate of the risk is low enough"),
        ("predictive-infinite-marginal", "the marginal diverges"),
    ],
)
def test_a_forgery_is_rejected_for_its_cause(name, cause):
    assert_rejected(examine(HERE / "certificates" / "invalid" / f"{name}.json"), cause)


def test_a_rivals_n_is_the_degrees_of_freedom_even_if_a_parameter_has_that_name():
    family = "estimator(n) where 1/100 <= n <= 1/10"
    assert certify.prove(family, 10, df=2, dominates="estimator(n/2)").verdict == "refuted"


@pytest.mark.parametrize(
    "prior", ["c*strawderman(a=1/2)", "strawderman(a=1/2+0*c)", "shrinkage(t^(-1/2), upper=c/c)"]
)
def test_the_factor_on_the_variance_gives_no_meaning_to_a_name_in_the_prior(prior):
    result = certify.prove("strawderman(a=1/2)", 9, future_variance=1)
    assert transplanted(result).valid
    assert not transplanted(result, prior=prior).valid


def test_a_parameter_called_rho_does_not_read_as_the_future_variance():
    family = "strawderman(a=rho) where 1/2 <= rho <= 3/4"
    statement = certify.prove(family, 9, future_variance=1).theorem.statement
    assert "ρ = 1" in statement
    assert "1/2 <= rho_0 <= 3/4" in statement


PLUS = "estimator(min(w, k))"
UNEQUAL = "1,2,3,4,5"


def truncation(prior, rival="estimator(k)", box=None, k="3..", size="9*k", **model):
    proof = [{"rule": "positive-part", "size": size}]
    step = Step({"rule": "region", "k": k, "box": box or {}, "proof": proof})
    claim = {"kind": "dominates", "prior": prior, "k": "5", "rival": rival, **model}
    return examine(Certificate(claim, "proved", [step], {}))


@pytest.mark.parametrize(
    "model",
    [{}, {"df": "2.."}, {"toward": "mean"}, {"covariance": UNEQUAL, "loss": "invariant"}],
)
def test_a_positive_part_dominates_in_a_spherical_model_and_not_conversely(model):
    assert truncation(PLUS, **model).valid
    assert_rejected(truncation("estimator(k)", PLUS, **model), "only truncates")


@pytest.mark.parametrize("model", [{"spread": "1"}, {"covariance": UNEQUAL}, {"loss": UNEQUAL}])
def test_a_positive_part_is_not_taken_to_another_model(model):
    assert truncation(PLUS, **model).status == "malformed"


def test_a_positive_part_toward_a_subspace_is_proved_in_the_dimension_left():
    assert truncation(PLUS, k="4", toward="mean").valid
    assert_rejected(truncation(PLUS, k="5", toward="mean"), "gap")


def test_no_member_of_a_family_of_positive_parts_may_equal_the_rival():
    family, box = "estimator(a*min(w, k) + (1-a)*k) where 0 {} a <= 1", {"a": ["0", "1"]}
    assert truncation(family.format("<"), box=box).valid
    assert_rejected(truncation(family.format("<="), box=box), "on some stretch")


@pytest.mark.parametrize(
    ("prior", "rival", "size"),
    [
        ("estimator(k - (sqrt(3+2*sqrt(2))-1-sqrt(2))^2)", "estimator(k)", "9*k"),
        ("estimator(w + 1/w^9)", "estimator(w + 2/w^9)", "9*k"),  # Both risks are infinite.
        ("estimator(min(w, k) + max(0, 1/w^9 - 1))", "estimator(k + 2/w^9)", "9*k"),
        (PLUS, "estimator(k)", "k/2"),
        (PLUS, "harmonic", "9*k"),
    ],
)
def test_a_positive_part_needs_two_formulas_that_differ_and_a_finite_risk(prior, rival, size):
    assert truncation(prior, rival, size=size).status == "invalid"
