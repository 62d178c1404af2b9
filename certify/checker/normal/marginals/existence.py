"""The one way from a prior to the rules. docs/proofs/existence.md has the argument.

The code for each form is loaded only if it is needed.
"""

from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from certify.checker.normal.marginals.as_typed import require_positive_point
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.marginals.kummer import Kummer
from certify.checker.normal.problem import Problem
from certify.claims.errors import BadInput, Unproved
from certify.claims.language.expr import factors_of, is_positive
from certify.claims.normal.forms import (
    Form,
    Given,
    Member,
    Mixture,
    Shrinking,
    Source,
    Spherical,
    T,
)


class Existing:
    """One prior that is proved to exist, or a formula for m that is defined and not zero.

    Its formulas may be undefined at `gaps`. A search, whose proof is replayed anyway, takes the
    last net at one point only. It spares a plainly valid prior even that, and loads no arithmetic.
    """

    def __init__(
        self, prior: Member, problem: Problem | None = None, *, searching: bool = False
    ) -> None:
        if not isinstance(prior.k, Fraction):
            raise TypeError("the dimension must be a number")
        self.form, self.k, self.gaps = prior.form, int(prior.k), set[Fraction]()
        self.is_plain = _is_plainly_valid(prior)
        if not self.is_plain:
            from certify.checker.normal.cases import Cases

            self.gaps = Cases(prior.k).require_valid(prior)
        for source in prior.sources:
            if not (searching and self.is_plain):
                require_positive_point(source, {}, 1 if searching else 3)
            if prior.normalised and isinstance(source.form, Mixture):
                from certify.checker.normal.marginals.mixture import require_proper

                require_proper(source.form.parts[0])
        if isinstance(self.form, Shrinking):
            self.marginal = _marginal(self.form, self.k, problem)
            return
        if not isinstance(self.form, Given):
            self.marginal = _marginal(self.form, self.k)
        if problem:
            self.marginal = posed(self.marginal, problem)

    @cached_property
    def marginal(self) -> Marginal:
        """The marginal, proved finite, positive and smooth."""
        return _marginal(self.form, self.k)


def marginal_of(
    prior: Member, problem: Problem | None = None, *, searching: bool = False
) -> Marginal:
    """Verify that the prior exists and has a finite, positive marginal; return that."""
    return Existing(prior, problem, searching=searching).marginal


def posed(marginal: Marginal, problem: Problem) -> ScaleMixture:
    """A new scale mixture's marginal, for this problem. It is finite in every problem or none."""
    if not isinstance(marginal, ScaleMixture) or marginal.k != problem.k:
        raise Unproved("a model other than the default needs a scale mixture of its dimension")
    if problem.terms.df is None:
        marginal.problem = problem
        return marginal
    from certify.checker.normal.marginals.studentised import Studentised
    from certify.checker.normal.unknown_variance import UnknownVariance

    assert isinstance(problem, UnknownVariance)
    return Studentised(marginal.form, problem)


def _marginal(form: Form, k: int, problem: Problem | None = None) -> Marginal:
    """The marginal of a form that is positive at a point and, if a density, never negative."""
    if isinstance(form, Mixture):
        a, b = form.beta_shapes() or (None, None)
        if isinstance(a, Fraction) and isinstance(b, Fraction):
            if b <= 0 or 2 * a + k <= 0:
                end = "1 (v = 0): b must be positive" if b <= 0 else "0 (v = ∞): a must exceed -k/2"
                raise BadInput(
                    f"the marginal is infinite: t^(a-1)·(1-t)^(b-1) with a = {a} and b = {b} "
                    f"has too much mass at t = {end}"
                )
            return Kummer(form, k, a, b)
        from certify.checker.normal.marginals import mixture

        return mixture.build(form, k)
    if isinstance(form, Shrinking):
        from certify.checker.normal.marginals.shrinker import Shrinker

        return Shrinker(form, problem or Problem(k))
    if isinstance(form, Spherical):
        from certify.checker.normal.marginals.radial_mixture import as_mixture

        if scales := as_mixture(form, Fraction(k)):
            with suppress(BadInput):  # If m is infinite, `Radial` says so in terms of r.
                return _marginal(scales, k)
        from certify.checker.normal.marginals.radial import Radial

        return Radial(form, k)
    from certify.checker.normal.marginals import given

    return given.build(form, k)


def _is_plainly_valid(prior: Member) -> bool:
    """True only if validity shows in the formulas' form, which then are positive throughout."""

    def is_plain(source: Source) -> bool:
        scale, factors = factors_of(source.formula.unchecked)
        values = [base for base, _ in factors] + [c.value for c in source.formula.obligations]
        return scale > 0 and all(is_positive(value) or value == 1 - T for value in values)

    return all(map(is_plain, prior.sources)) and all(
        isinstance(c.value, Fraction) and (c.value > 0 if c.strict else c.value >= 0)
        for c in prior.constraints
    )
