"""g = c₁J + c₂, where J(s) is the integral of E over t > s, E′ = -φE/2 and E(1) = 1."""

from contextlib import suppress
from fractions import Fraction

from certify.checker.algebra.germ import Germs
from certify.checker.algebra.walker import Models, enclose
from certify.checker.analysis import analytic, signs
from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.constructions.base import Root, convolution
from certify.claims.context import remembered, state
from certify.claims.errors import BadInput, Imprecise, require
from certify.claims.language.calculus import together
from certify.claims.language.expr import ONE, ZERO, Expr, exp, log, log2, power, variables
from certify.claims.normal.construction import Construction
from certify.claims.normal.forms import S

_MAX_HALVINGS = 24


class MixtureRoot(Root):
    """The constructor proves that J is finite, unless c₁ = 0."""

    def __init__(self, claim: Construction) -> None:
        super().__init__(claim)
        #: Q = sφ, which Stein's condition compares with k.
        self.q = together(S * self.phi)
        if not self.c1:
            return
        excess = analytic.germ_at((self.q - 2) * log(S) - 2, S, None)
        if analytic.final_sign(excess) <= 0:
            raise BadInput(
                "the integral that defines m diverges at s = ∞, so this phi gives no marginal: "
                "s*phi must stay above 2 for large s"
            )
        require(analytic.firm_sign(excess) > 0, "the integral that defines m converges")

    def elementary_marginal(self) -> Expr | None:
        if not self.c1:
            return self.c2**2
        if variables(c := together(self.phi)):
            return None
        return power(2 * self.c1 / c * exp(c * (1 - S) / 2) + self.c2, 2)

    def taylor(self, count: int) -> list[Interval]:
        phi = [enclose(c) for c in analytic.series(self.phi, S, ONE, count)[0]]
        width = Fraction(1, 2 ** (state.bits // 2))
        rate = Germs(S, ZERO, 1, width, 12)(self.phi).bounds() / 2
        decay = elementary.exp(-rate * Interval.hull(0, width))
        e = [self._e(width) / decay]
        for n in range(1, count - 1):
            e.append(convolution(phi, e) / (-2 * n))
        head = self.value(width) + e[0] * decay * (width * self.c1)
        return [head, *(c * (-self.c1 / n) for n, c in enumerate(e, 1))][:count]

    def value(self, s: Fraction) -> Interval:
        """g(s), to about half the working precision."""
        end = Fraction(2) ** max(4, log2(s) + 2)
        ratio, total = _stretch(self.phi, s, end, state.bits)
        return self._e(s) * (total + ratio * _tail(self.phi, end, state.bits)) * self.c1 + self.c2

    def _e(self, s: Fraction) -> Interval:
        ratio = _stretch(self.phi, min(s, ONE), max(s, ONE), state.bits)[0]
        return ratio if s > 1 else ratio.inverse()


@remembered(4096)
def _stretch(phi: Expr, a: Fraction, b: Fraction, bits: int) -> tuple[Interval, Interval]:
    """E(b)/E(a), and the integral of E/E(a) from a to b."""
    if a == b:
        return Interval.of(1), Interval.of(0)
    if b <= 2 * a:
        with suppress(Imprecise):
            exponent = Models(S, a, b, bits // 4)(phi * (a - b) / 4).primitive()
            ratio = elementary.exp(exponent.at(1))
            total = exponent.exp().integral() * ((b - a) / 2)
            if min(ratio.accuracy, total.accuracy) >= bits // 2:
                return ratio, total
        require((b - a) * 2**_MAX_HALVINGS > a, "phi can be integrated accurately")
    middle = Fraction(2) ** ((log2(a) + log2(b) + 1) // 2)
    middle = middle if a < middle < b else signs.cut(a, b)
    (p, x), (q, y) = _stretch(phi, a, middle, bits), _stretch(phi, middle, b, bits)
    return p * q, x + p * y


@remembered(256)
def _tail(phi: Expr, a: Fraction, bits: int) -> Interval:
    """J(a)/E(a). Far enough out, E lies between two powers of s, and that settles the rest."""
    ratio, total = Interval.of(1), Interval.of(0)
    for _ in range(bits):
        with suppress(Imprecise):
            germ = Germs(S, None, 1, 1 / a, 6)(2 / (S * phi))
            r = germ.bounds()
            whole = total + ratio * a * r / (1 - r)
            if germ.sign() > 0 and (1 - r).positive and whole.accuracy >= bits // 3:
                return whole
        p, x = _stretch(phi, a, 2 * a, bits)
        ratio, total, a = ratio * p, total + ratio * x, 2 * a
    raise Imprecise("the integral that defines m converges too slowly to enclose")
