"""The beta family, whose marginal is Kummer's function. No transcendental function is needed."""

from fractions import Fraction

from certify.checker.arithmetic.backend import arithmetic
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import ScaleMixture
from certify.claims.language.expr import ZERO, is_nonnegative
from certify.claims.normal.forms import Mixture


class Kummer(ScaleMixture):
    """f(t) = t^(α-1)·(1-t)^(b-1), where α = k/2 + a and b are positive."""

    def __init__(self, form: Mixture, k: int, a: Fraction, b: Fraction) -> None:
        super().__init__(form, k)
        self.a, self.b, self.alpha = a, b, Fraction(k, 2) + a

    @property
    def falling_shape(self) -> tuple[Fraction, Fraction, Fraction] | None:
        """tau, lo and hi with which `monotone` holds, if ψ = α - (b-1)·t/(1-t) shows it at once."""
        holds = self.b >= 1 and is_nonnegative(self.problem.terms.slack(self.alpha, self.alpha))
        return (ZERO, self.alpha, self.alpha) if holds else None

    def _compute(self, s: Fraction, count: int) -> list[Interval]:
        moments = [Interval.of(1)]
        for r in arithmetic().kummer_ratios(self.alpha, self.b, s, count - 1):
            moments.append(moments[-1] * r)
        return moments
