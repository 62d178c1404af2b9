"""The one way in for whatever a user typed or passed.

A catalogue prior with plain numbers, a plain k and a plain inequality are in the claim language
already. The translator is loaded only for other input, and the language of priors only for a prior.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from operator import index
from typing import TYPE_CHECKING, SupportsIndex

from certify.claims.context import job
from certify.claims.errors import BadInput
from certify.claims.language.syntax import MAX_DEPTH, Tree, excerpt, show

if TYPE_CHECKING:
    from certify.claims.inequality import Inequality
    from certify.claims.normal.prior_claim import Dimensions
    from certify.claims.normal.priors import Prior

_PLAIN_PRIOR = r"[a-z-]+(\(([a-z]+=[-0-9./]+(, ?|\)$))+)?"
_PLAIN_END = r"-?(inf|[0-9]+([./][0-9]+)?)"
_PLAIN_INTERVAL = rf"[r-z](={_PLAIN_END}\.\.| ?[<>]=? ?){_PLAIN_END}"
_PLAIN_CALL = r"(exp|log|sqrt|(sin|cos|tan)h?)\((?! *\))"
#: With 0 for its variable. A + after ^ may mark a positive part.
_PLAIN_INEQUALITY = rf"([-+*/() 0-9]|[<>]=?|\.[0-9]|\^(?! *\+)|{_PLAIN_CALL})++"


def typed_prior(prior: object, k: Dimensions | None = None) -> Prior:
    """A law's conditions, such as shape > 0, must hold in the dimensions k, or else in all.

    >>> print(typed_prior("sd(1/(1+τ²))"), typed_prior("beta(1/2, b) where b in (0, 1]"))
    mixture(1/(1+v)*v^(-1/2)) beta(a=1/2, b=b) where 0 < b <= 1
    """
    from certify.claims.normal.prior_claim import Dimensions
    from certify.claims.normal.priors import parse_prior

    if isinstance(prior, str) and re.fullmatch(_PLAIN_PRIOR, prior):
        with suppress(BadInput):
            return parse_prior(prior)
    from certify.notation.objects import prior_text
    from certify.notation.priors import translate

    with job():
        return translate(prior_text(prior), k or Dimensions(3, None))


def typed_dimensions(k: object) -> Dimensions:
    """One dimension, or a range of them.

    >>> print(typed_dimensions(">= 5"), typed_dimensions(range(3, 8)))
    5.. 3..7
    """
    from certify.claims.normal.prior_claim import Dimensions, parse_dimensions

    if isinstance(k, str | int):
        with suppress(BadInput):
            return parse_dimensions(str(k))
    from certify.notation.dimensions import listed_dimensions

    whole, *rest = listed_dimensions(k)
    for first, last in rest:
        if whole.last != first - 1:
            raise BadInput("a list of dimensions needs --each, or prove_each in Python")
        whole = Dimensions(whole.first, last)
    return whole


def each_dimension(k: object) -> list[int]:
    """The dimensions for `--each`, one by one.

    >>> each_dimension("7, 10..12")
    [7, 10, 11, 12]
    """
    from certify.notation.dimensions import MAX_EACH, listed_dimensions

    found: list[int] = []
    for first, last in listed_dimensions(k):
        if last is None or len(found) + last - first >= MAX_EACH:
            raise BadInput(f"--each needs a finite range of at most {MAX_EACH} dimensions")
        found += range(first, last + 1)
    return list(dict.fromkeys(found))


def typed_digits(digits: object, most: int) -> int:
    """An integer of any type, such as NumPy's."""
    if isinstance(digits, bool) or not isinstance(digits, SupportsIndex):
        raise BadInput(f"digits must be an integer from 1 to {most}, not a {type(digits).__name__}")
    if not 1 <= (count := index(digits)) <= most:
        raise BadInput(f"digits must be an integer from 1 to {most}")
    return count


def typed_formula(
    formula: object,
    given: Collection[str] = (),
    *,
    form: str = "",
    variables: str = "",
    advice: str = "",
) -> Tree:
    """A formula in k, in the `variables` of a `form`, and in the names that are `given` values.

    `advice` replaces the message for an unknown name, which stands in it as {name}.

    >>> show(typed_formula("2λ/p", ["λ"]))
    '2*lambda/k'
    """
    from certify.notation.formulas import Reader
    from certify.notation.objects import formula_text
    from certify.notation.scope import Scope

    spellings = _spellings(given)
    scope = Scope(list(spellings), spellings, form=form, variables=variables, advice=advice)
    reader = Reader(formula_text(formula), scope)
    with job():
        tree = reader.sum()
    reader.finish()
    return tree


def typed_name(name: object) -> str:
    """A variable's name in the claim language."""
    return next(iter(_spellings([str(name)])))


def _spellings(names: Iterable[str]) -> dict[str, str]:
    from certify.notation.tokens import Cursor

    found = {}
    for name in names:
        token, *rest = Cursor(name).tokens
        if token.kind != "name" or len(rest) != 1 or token.text == "pi":
            raise BadInput(f"{excerpt(name)} cannot be the name of a variable")
        found[token.text] = token.spelling
    return found


def _is_plain(text: str, on: str) -> bool:
    """Whether the translator would leave an inequality as it is, if the claim language reads it."""
    if not re.fullmatch(_PLAIN_INTERVAL, on) or "**" in text:
        return False
    return bool(re.fullmatch(_PLAIN_INEQUALITY, re.sub(rf"\b{on[0]}\b(?! *\()", "0", text)))


def plain_inequality(text: object, on: object) -> Inequality | None:
    """The inequality, if it needs no translation."""
    from certify.claims.inequality import parse_inequality

    if isinstance(text, str) and isinstance(on, str) and _is_plain(text, on):
        with job(), suppress(BadInput):
            claim = parse_inequality(text, on)
            # A certificate writes x^x^x and --x with brackets, which count as levels of nesting.
            return claim if len(text) <= MAX_DEPTH // 2 else parse_inequality(claim.text, on)
    return None


def typed_inequality(text: object, on: object, k: object = None) -> Inequality:
    if k is None and (claim := plain_inequality(text, on)):
        return claim
    from certify.notation.inequalities import translate
    from certify.notation.objects import formula_text

    with job():
        value = None if k is None else show(typed_formula(k))
        return translate(formula_text(text), formula_text(on), value)
