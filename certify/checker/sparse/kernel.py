"""The three variance models in one form.

With u = |x|^degree and ρ = κ^(degree/2), integrating out θ and σ² leaves the likelihood
√κ·g(ρu), and the posterior mean of σ² given κ is s₀ + s₁·ρu.
"""

from fractions import Fraction

from certify.checker.arithmetic.elementary import exp, power
from certify.checker.arithmetic.interval import Interval, Real
from certify.claims.language.expr import HALF
from certify.claims.sparse import Noise


class Kernel:
    """g(w) = exp(-w/scale), or (1 + w/scale)^(-p) if there is an exponent p.

    `line` is (s₀, s₁), or None where σ² has no posterior mean.
    """

    def __init__(self, noise: Noise) -> None:
        self.p: Fraction | None = None
        self.line: tuple[Fraction, Fraction] | None = None
        self.degree = 1 if noise.kind == "exponential" else 2
        if noise.kind == "known":
            self.scale, self.line = 2 * noise.sigma**2, (noise.sigma**2, Fraction(0))
        elif noise.kind == "exponential":
            self.scale, self.line = Fraction(1), (Fraction(1), Fraction(1))
        else:
            self.scale, self.p = 2 * noise.scale, noise.shape + HALF
            if noise.shape > HALF:
                self.line = self.scale / (2 * noise.shape - 1), 1 / (2 * noise.shape - 1)
        self._unit = Interval.of(1 / self.scale)

    def _falling(self, w: Interval) -> Interval:
        """1/(1 + w/scale). In a very wide sum, rounding would lose the 1."""
        base = w * self._unit + 1
        return base.inverse() if base.positive else Interval.hull(0, self._falling(w.bottom))

    def value(self, w: Interval) -> Interval:
        """g(w), for w ≥ 0."""
        if self.p is None:
            return exp(-w * self._unit)
        falling = self._falling(w)
        if falling.positive:
            return power(falling, self.p)
        return Interval.hull(0, power(falling.top, self.p))

    def rate(self, w: Interval) -> Interval:
        """-g′(w)/g(w), which does not increase with w."""
        return self._unit if self.p is None else self._unit * self._falling(w) * self.p

    def ratio(self, j: int) -> Fraction:
        """c[j+1]/c[j], where g(w + h) = g(w)·Σ c[j]·(-h·rate(w))^j and c[0] = 1."""
        return Fraction(1, j + 1) if self.p is None else (1 + j / self.p) / (j + 1)

    def largest_ratio(self, j: int) -> Fraction:
        """A bound on every ratio from the j-th on. They are monotone, with limit 0 or 1/p."""
        return self.ratio(j) if self.p is None else max(self.ratio(j), 1 / self.p)

    def decay(self, start: Interval) -> tuple[Fraction, Interval]:
        """(r, C) with g(κμx²) ≤ C·μ^(-r)·g(κx²) for all μ ≥ 1, once ρu ≥ start."""
        if self.p is None:
            return (start * self._unit).lower * self.degree / 2, Interval.of(1)
        return self.p, power(1 + self.scale / start, self.p)

    def variance_ceiling(self, x: Real) -> Interval:
        """A bound on the posterior variance at every observation of size at most x."""
        assert self.line is not None
        size = Interval.of(x)
        return size**self.degree * self.line[1] + self.line[0] + size**2 / 4
