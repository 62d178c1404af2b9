"""Certified posterior moments and worst-case risk of global-local priors, as plain functions."""

import gc
import os
import re
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from decimal import Context, Decimal, Inexact
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from certify.api.deciding import Result, settle
from certify.api.display import typeset
from certify.checker.sparse.proof import ratio
from certify.claims.certificate import FilePath, Json
from certify.claims.context import BUDGET, job
from certify.claims.errors import BadInput
from certify.claims.language.syntax import excerpt, number_text
from certify.claims.sparse import (
    Bounds,
    GlobalLocal,
    SparseClaim,
    read_number,
    read_prior,
    read_setting,
)
from certify.io.decimals import quotients
from certify.notation.reading import typed_digits
from certify.prover.arb.jobs import on_arb
from certify.runtime.isolation import limited

if TYPE_CHECKING:
    from certify.io.data.reading import Labels

#: A float stands for the decimal that it prints as.
Number = str | int | float | Fraction | Decimal

DEFAULT_SHAPE, DEFAULT_VARIANCE = "1/2", "known(sigma=1)"
RISK_DIGITS, MAX_RISK_DIGITS = 3, 6
POSTERIOR_DIGITS, MAX_POSTERIOR_DIGITS = 12, 50
MAX_X = 10**100
_BATCH = 100_000
#: A decimal that is surely within MAX_X, and so needs neither the parser nor a comparison.
_DECIMAL = re.compile(r"[-+]?[0-9]{1,50}(\.[0-9]{0,50})?([eE]-[0-9]{1,2})?")


class SparseRisk(Result):
    """The result of `sparse_risk`. Its bounds are decimal text, and None if it is undecided."""

    __slots__ = ()

    @property
    def _proved(self) -> SparseClaim | None:
        return self.claim if self.theorem and isinstance(self.claim, SparseClaim) else None

    @property
    def total(self) -> Bounds | None:
        """The worst total risk."""
        return self._proved.total if self._proved else None

    @property
    def ratio(self) -> Bounds | None:
        """The total over 2σ₀²q·log(n/q). It is also None if q is 0 or n."""
        return ratio(self._proved) if self._proved else None

    @property
    def posterior_variance(self) -> Bounds | None:
        """The worst expected total posterior variance."""
        return self._proved.posterior_variance if self._proved else None

    def to_json(self) -> Json:
        bounds = {key: getattr(self, key) for key in ("total", "ratio", "posterior_variance")}
        return super().to_json() | {key: x and list(x) for key, x in bounds.items()}


@typeset
class PosteriorMoments(NamedTuple):
    """One observation, exactly, and bounds on the posterior mean and variance of its θ."""

    x: str
    mean: Bounds
    variance: Bounds

    def to_json(self) -> Json:
        return {"x": self.x, "mean": list(self.mean), "variance": list(self.variance)}


class Observations(NamedTuple):
    """The numbers of one column, exactly, with the other columns and what was passed over."""

    values: list[Fraction]
    #: The column's name, if it has one.
    name: str
    labels: "Labels"
    notes: list[str]


def sparse_risk(
    *,
    tau: Number,
    n: Number,
    q: Number,
    a: Number = DEFAULT_SHAPE,
    b: Number = DEFAULT_SHAPE,
    variance: str = DEFAULT_VARIANCE,
    sigma0: Number = 1,
    digits: int = RISK_DIGITS,
    output: FilePath | None = None,
    force: bool = False,
    time_limit: float | None = None,
) -> SparseRisk:
    """Certify the worst total risk over n means with at most q nonzero, to about `digits` digits.

    >>> sparse_risk(tau="1/100", n=1000, q=10, digits=2).total.lower[:4]
    '68.9'
    """
    digits = typed_digits(digits, MAX_RISK_DIGITS)
    given = {"a": a, "b": b, "tau": tau, "variance": variance, "n": n, "q": q, "sigma0": sigma0}
    with job():
        setting = read_setting({key: str(value) for key, value in given.items()})
    from certify.prover.sparse.search import search

    unbounded = SparseClaim(setting, Bounds("0", "inf"), Bounds("0", "inf"))
    result = settle(unbounded, partial(search, setting, digits), time_limit)
    return SparseRisk(*result.saved(output, force))


def _observation(x: Number) -> Fraction:
    text = "" if isinstance(x, Fraction) else str(x)
    if _DECIMAL.fullmatch(text):
        return Fraction(*Decimal(text).as_integer_ratio())
    value = x if isinstance(x, Fraction) else read_number("x", text)
    if abs(value) > MAX_X:
        raise BadInput(f"x must be at most 1e100 in size, not {excerpt(number_text(value))}")
    return value


@contextmanager
def _uncollected() -> Iterator[None]:
    """To search millions of new tuples for cycles would take a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_uncollected()
def read_observations(
    data: Any, column: str | int | None = None, header: bool | None = None, all_rows: bool = False
) -> Observations:
    """The column that is named, or the only column of numbers, or a lone row of them."""
    from certify.io.data.reading import Labels, Reading, open_table

    table = open_table(data, header, [] if column is None else [column])
    chosen = table.numeric if column is None else [table.column(column)]
    if len(chosen) != 1 and not (table.is_matrix and len(chosen[0].sample) == 1):
        raise table.unnamed(by_rows=False)
    reading, values = Reading(table, chosen, all_rows), []
    texts = reading.texts()
    while batch := list(islice(texts, _BATCH)):
        with job():
            for place, text in batch:
                try:
                    values.append(_observation(text))
                except BadInput as error:
                    raise BadInput(f"{table.source}, {table.unit} {place}: {error}") from None
    if len(chosen) == 1:
        return Observations(values, chosen[0].name, reading.labels, table.notes)
    labels = Labels([])
    labels.add(len(values), [])
    return Observations(values, "", labels, table.notes)


@cache
def _exact(words: int) -> Context:
    """It divides exactly, or raises, two numbers whose product fits in `words` + 1 words."""
    return Context(prec=32 * (words + 1), traps=[Inexact])


def _plain(x: Fraction) -> str:
    """Exact text that is a decimal wherever one exists, so that a spreadsheet can read it."""
    top, bottom = x.as_integer_ratio()
    try:
        return f"{_exact((top * bottom).bit_length() // 32).divide(top, bottom):g}"
    except Inexact:
        return number_text(x)


def posterior_prior(
    tau: Number,
    a: Number = DEFAULT_SHAPE,
    b: Number = DEFAULT_SHAPE,
    variance: str = DEFAULT_VARIANCE,
) -> GlobalLocal:
    with job():
        return read_prior({"a": str(a), "b": str(b), "tau": str(tau), "variance": variance})


def _batch(prior: GlobalLocal, observations: list[Fraction], digits: int) -> list[PosteriorMoments]:
    from certify.prover.sparse.moments import moments

    with on_arb(2 * BUDGET):
        pairs = moments(prior, observations, digits)
    infinite, shown = Bounds("inf", "inf"), digits + 2
    return [
        PosteriorMoments(
            _plain(x),
            Bounds(*quotients(*mean, shown)),
            infinite if variance is None else Bounds(*quotients(*variance, shown)),
        )
        for x, (mean, variance) in zip(observations, pairs, strict=True)
    ]


@_uncollected()
def enclose(
    prior: GlobalLocal, observations: list[Fraction], digits: int
) -> list[PosteriorMoments]:
    """Many observations go in batches of similar sizes, each within the limits of one job."""
    digits = typed_digits(digits, MAX_POSTERIOR_DIGITS)
    if len(observations) <= _BATCH:
        return _batch(prior, observations, digits)
    order = sorted(range(len(observations)), key=lambda i: abs(float(observations[i])))
    rows: dict[int, PosteriorMoments] = {}
    for start in range(0, len(order), _BATCH):
        places = order[start : start + _BATCH]
        found = _batch(prior, [observations[i] for i in places], digits)
        rows.update(zip(places, found, strict=True))
    return [rows[i] for i in range(len(order))]


@overload
def sparse_posterior(x: Number, **options: Any) -> PosteriorMoments: ...
@overload
def sparse_posterior(
    x: Iterable[Any] | os.PathLike[str], **options: Any
) -> list[PosteriorMoments]: ...
def sparse_posterior(  # type: ignore[misc]
    x: Number | Iterable[Any] | os.PathLike[str],
    *,
    tau: Number,
    a: Number = DEFAULT_SHAPE,
    b: Number = DEFAULT_SHAPE,
    variance: str = DEFAULT_VARIANCE,
    digits: int = POSTERIOR_DIGITS,
    column: str | int | None = None,
    header: bool | None = None,
    all_rows: bool = False,
    time_limit: float | None = None,
) -> PosteriorMoments | list[PosteriorMoments]:
    """Enclose the posterior mean and variance to `digits` digits, at one x or at each of many.

    Many are a sequence, a data frame or the `Path` of a CSV file. `column` says which they are.

    >>> sparse_posterior(20, tau=1e-6, variance="exponential", digits=4).variance
    Bounds(lower='96.9393', upper='96.9394')
    """
    prior = posterior_prior(tau, a, b, variance)
    single = isinstance(x, str) or not isinstance(x, Iterable | os.PathLike)
    if single or getattr(x, "ndim", None) == 0:
        if column is not None:
            raise BadInput("column needs a table; give a file as a pathlib.Path")
        with job():
            observation = _observation(x if isinstance(x, Fraction) else str(x))
        return limited(partial(enclose, prior, [observation], digits), time_limit)[0]
    data = list(x) if isinstance(x, Iterator) else x
    if isinstance(data, Sized) and not len(data):
        return []
    values = read_observations(data, column, header, all_rows).values
    return limited(partial(enclose, prior, values, digits), time_limit)
