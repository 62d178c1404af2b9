"""The words of a statement in a model other than the default."""

import re

from certify.claims.language.syntax import number_text
from certify.claims.normal import wording
from certify.claims.normal.models import (
    DEFAULT,
    IDENTITY,
    NOTHING,
    Matrix,
    NormalModel,
    matrix_text,
)
from certify.claims.normal.prior_claim import Dimensions
from certify.claims.normal.priors import Prior

LETTERS = (*wording.LETTERS, "d", "df", "n", "w", "beta", "delta", "kappa", "phi", "rho", "sigma")
#: A matrix whose text is longer than this is named by its digest, in a statement and in a subject.
_SPELLED, _LISTED = 400, 40


def _digest(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()[:12]


def summary(model: NormalModel) -> str:
    """The model in a few words, such as "df = 20, toward mean"."""
    words = []
    for key, text in model.fields().items():
        if model.df and key == "df":
            words.append(model.df.phrase_for("df"))
        elif len(text) > _LISTED:
            words.append(f"{key} #{_digest(text)}")
        else:
            words.append(f"{key} ({text})" if "," in text or ";" in text else f"{key} {text}")
    return ", ".join(words)


def _matrix(symbol: str, key: str, matrix: Matrix) -> str:
    text, rows = matrix_text(matrix), (", ".join(map(number_text, row)) for row in matrix)
    if len(text) > _SPELLED:
        shape = f"{len(matrix)} by {len(matrix[0])} matrix" if matrix[1:] else "diagonal matrix"
        return (
            f"`{symbol}` is the {shape} under the key {key} of the certificate, whose text has a "
            f"SHA-256 that starts with {_digest(text)}"
        )
    if len(matrix) > 1 == len(matrix[0]):
        return f"`{symbol}` is the column with the entries {', '.join(f'`{x}`' for x in rows)}"
    if len(matrix) > 1:
        return f"`{symbol}` has the rows {', '.join(f'`({row})`' for row in rows)}"
    if len(matrix[0]) > 1:
        entries = ", ".join(f"`{x}`" for x in text.split(","))
        return f"`{symbol}` is diagonal, with the entries {entries}"
    factor = f"{text}·" if text.isdigit() else f"({text})·"
    return f"`{symbol} = {factor * (matrix != IDENTITY)}I`"


def _has_matrices(model: NormalModel) -> bool:
    """Whether a statement speaks of Σ and L."""
    return (model.covariance, model.loss) != (IDENTITY, IDENTITY)


def minimax_risk(model: NormalModel) -> str:
    """The risk of X."""
    return "tr(LΣ)" if _has_matrices(model) and model.loss else "k"


def data(model: NormalModel) -> str:
    general, scaled = _has_matrices(model), "/σ²" * bool(model.df)
    text = f"Let `X ~ N(θ, {'σ²' * bool(model.df)}{'Σ' if general else 'I'})` in dimension `k`"
    if general:
        text += f", where {_matrix('Σ', 'covariance', model.covariance)}"
    if model.df:
        text += (
            ". The variance `σ²` is unknown, and `S/σ²` is chi-squared on `n` degrees of freedom, "
            "independently of `X`"
        )
    if not general:
        return f"{text}. The loss is `‖δ - θ‖²{scaled}`."
    loss = _matrix("L", "loss", model.loss) if model.loss else "`L = Σ^(-1)`"
    return f"{text}. The loss is `(δ - θ)^T L(δ - θ){scaled}`, where {loss}."


def renamed(prior: Prior) -> Prior:
    return wording.renamed(prior, wording.new_names(prior, LETTERS))


def with_new_names(prior: Prior, finding: str) -> str:
    return wording.renamed_in(finding, wording.new_names(prior, LETTERS))


def _in_d(text: str, model: NormalModel) -> str:
    """Inside the prior, k is the dimension that the target leaves."""
    return re.sub(r"\bk\b", "d", text) if model.q else text


def _target(model: NormalModel) -> str:
    mean = model.toward == IDENTITY
    target = "`Z` is a column of ones" if mean else _matrix("Z", "toward", model.toward)
    return f"{target}, and `d = k - {model.q}`"


def _prior(prior: Prior, model: NormalModel) -> str:
    sigma, spread = "Σ" if _has_matrices(model) else "I", model.spread != NOTHING
    variance = f"A + v·({sigma} + A)" if spread else f"v{sigma}"
    if model.df:
        variance = f"σ²·({variance})" if spread else f"σ²·{variance}"
    given = ", ".join(["v", *"β" * bool(model.q), *["σ²"] * bool(model.df)])
    law = _in_d(wording.law_of(renamed(prior)), model)
    text = (
        f"Let `θ | {given} ~ N({'Zβ' if model.q else '0'}, {variance})`, with one `v` shared by "
        f"all coordinates, where {law}."
    )
    if spread:
        text += f" Here {_matrix('A', 'spread', model.spread)}."
    if model.q:
        text += f" The prior of `β` is flat, {_target(model)}."
    if model.df:
        exponent = number_text(-1 - model.variance_prior)
        text += f" The prior density of `σ²` is `(σ²)^({exponent})`."
    return text


def _estimator(model: NormalModel) -> str:
    general, spread = _has_matrices(model), model.spread != NOTHING
    sigma = "Σ" * general
    text = "Let `δ` be the (generalized) Bayes estimator under this loss"
    if model.df:
        exponent = number_text(-2 - model.variance_prior)
        text += f", which is the posterior mean of `θ` if `σ²` has the density `(σ²)^({exponent})`"
    if not (general or spread or model.q):
        return f"{text}. It is `(1 - r(w))·X`, with `w = ‖X‖²/S`."
    c = f"{sigma or 'I'}{' + A' * spread}"
    b = _precision(model)
    z, statistic = ("w", "X^T BX/S") if model.df else ("s", "X^T BX/2")
    return (
        f"{text}. It is `X - r({z})·{sigma}BX`, with `{z} = {statistic}`, `B = {b}` and `C = {c}`."
    )


def _precision(model: NormalModel) -> str:
    """B, in terms of C."""
    return "C^(-1) - C^(-1)Z(Z^T C^(-1)Z)^(-1)Z^T C^(-1)" if model.q else "C^(-1)"


def _formula(prior: Prior, model: NormalModel) -> str:
    """An estimator that is given by its formula. It is not called Bayes."""
    phi = _in_d(wording.phi_of(renamed(prior), bool(model.df)), model)
    scaled = "/S" * bool(model.df)
    if not (_has_matrices(model) or model.q):
        return f"Let `δ = (1 - φ(w)/w)·X`, with `w = ‖X‖²{scaled}` and `φ(w) = {phi}`."
    sigma, b = "", "I - Z(Z^T Z)^(-1)Z^T"
    if _has_matrices(model):
        sigma, b = "Σ", _precision(model).replace("C", "Σ")
    target = f" Here {_target(model)}." if model.q else ""
    return (
        f"Let `δ = X - (φ(w)/w)·{sigma}BX`, with `w = X^T BX{scaled}`, `B = {b}` and "
        f"`φ(w) = {phi}`.{target}"
    )


def estimator(prior: Prior, model: NormalModel, name: str = "δ") -> str:
    """The sentences that define the estimator, under this name."""
    if prior.is_estimator:
        text = _formula(prior, model)
    elif model == DEFAULT:
        bayes = ", the (generalized) Bayes estimator" * prior.is_prior
        text = f"{wording.describe(renamed(prior))} Let `δ = X + ∇log m(X)`{bayes}."
    else:
        text = f"{_prior(prior, model)} {_estimator(model)}"
    return text.replace("Let `δ", f"Let `{name}")


def scope(prior: Prior, k: Dimensions, model: NormalModel) -> str:
    """The cases that a claim is about."""
    return wording.scope(k, (_in_d(str(r), model) for r in renamed(prior).ranges), model.df)


def condition(model: NormalModel, is_formula: bool) -> str:
    """What Stein's condition is in this model."""
    if is_formula:
        left, right = ("(n + 2)·φ²", "4wφ′·(1 + φ)") if model.df else ("φ²", "4wφ′")
        condition = _in_d(f"{left} - 2(k - 2)·φ ≤ {right}", model)
        return f"Stein's condition is `{condition}`, wherever `φ′` exists."
    q = "(w/2)·((n - 2)·r - 4r′·(w + 1/r))" if model.df else "s·(r - 2r′/r)"
    if model.is_spherical:
        kappa = "`κ = d`" if model.q else "`κ = k`"
    else:
        m = "ΣLΣB" if _has_matrices(model) else "B"
        kappa = f"`κ` is the trace of `{m}` over its largest eigenvalue"
    return f"Stein's condition is `Q ≤ κ`, where `Q = {q}` and {kappa}."


def assertion(kind: str, verdict: str, model: NormalModel, is_formula: bool) -> str:
    """What holds, or what fails."""
    if verdict != "proved":
        stein = kind == "stein"
        return "Stein's condition fails" if stein else "`δ` is not minimax under this loss"
    every = "`θ` and `σ²`" if model.df else "`θ`"
    risk = f"its risk is at most `{minimax_risk(model)}` for every {every}"
    text = f"`δ` is minimax under this loss: {risk}"
    span = "w > 0" if is_formula else "w ≥ 0" if model.df else "s ≥ 0"
    return f"Stein's condition holds for every `{span}`, so {text}" if kind == "stein" else text


def place(model: NormalModel) -> str:
    """Where a risk was found, in a model without a spread. The size of θ goes in the braces."""
    scaled = "/σ" * bool(model.df)
    if not (_has_matrices(model) or model.q):
        return f"`‖θ‖{scaled} = {{}}`"
    return f"some `θ` with `(θ^T Bθ)^(1/2){scaled} = {{}}`"
