"""Enclosures of the risk at chosen values of ‖θ‖, by the rule `risk-at`."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil, log

from certify.checker.algebra.walker import enclose
from certify.checker.analysis import signs
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.marginals.shrinker import values_on
from certify.checker.normal.marginals.studentised import Studentised
from certify.checker.normal.risk.exact import Remainder, Risks
from certify.checker.normal.risk.growth import envelope
from certify.checker.normal.risk.laws import law_of
from certify.checker.normal.risk.unbiased import Cell, cell_on
from certify.claims.certificate import MAX_ORDER, Step
from certify.claims.context import precision
from certify.claims.errors import Imprecise, Unproved
from certify.claims.language.expr import ONE, ZERO, exact, log2, power
from certify.claims.normal.forms import S
from certify.prover.choices import approximately, short, step_of
from certify.prover.normal.float_laws import stretch
from certify.prover.normal.risk import steps as risk
from certify.prover.normal.risk.far import on_shell
from certify.prover.normal.risk.interpolation import Interpolation, is_suited
from certify.prover.normal.risk.tables import Table, likely_terms
from certify.runtime.progress import note

#: The largest λ = ‖θ‖²/2 whose Poisson series is summed.
MAX_RATE = 10**6
#: From this λ on, the moments of s may serve instead.
_FAR_RATE = 1500
_WIDEST_GROUP = 64


def _envelope(marginal: Marginal) -> dict[str, object]:
    """The keys by which a `risk-at` step bounds r² for a formula."""
    if not isinstance(marginal, Formula):
        return {}
    from certify.prover.inequality.cover import Goal, Violated, find_cover

    square, p = marginal.ratio * marginal.ratio, ZERO
    terms = signs.read_germ(square, S, ZERO, 1, lambda germ: germ.terms, "the growth of r at 0")
    if terms and (lead := terms[0][0]).growth() > 0:
        p = ceil(-enclose(exact(lead.p)).lower * 16 + Fraction(1, 2) * (lead.q != 0)) / (16 * ONE)
    shape, size = 1 + power(S, -p), ONE / 1000
    for i in range(-40, 41):
        with suppress(Imprecise):
            s = Fraction(3, 2) ** i
            size = max(size, values_on(square / shape, s, s).upper)
    for factor in (2, 64, 10**4, 10**8):
        with suppress(Violated, Unproved):
            c = short(size * factor, 3)
            proof = find_cover(c * shape - square, Goal(S, ZERO, None, False, {}))
            return {"size": c, "power": p, "proof": proof}
    raise Unproved("could not show that φ(w)/w stays bounded for large w")


class _Tapered(risk.Cover):
    """Cells that are less accurate where s is less likely to fall."""

    _SPREADS = Fraction(3)
    #: The bits by which the relative error of a cell may exceed the absolute one.
    _gain = 0

    def aim(self, accuracy: int, low: Fraction, high: Fraction, power: Fraction) -> None:
        """Serve every λ from `low` to `high`, for an r² that may grow like s^(-power) at 0."""
        self._full, self._rates, self._power = accuracy, (low, high), power

    def _prepare(self) -> None:
        problem, (low, high) = self.marginal.problem, self._rates
        inner = law_of(problem, 2, self._power).tail(2 * self.end, low, -1)
        outer = law_of(problem, 4).tail(self.end, high, 1)
        accuracy = max(
            4, self._full - self._gain + min(0, inner.magnitude + 2, outer.magnitude + 2)
        )
        if risk.bits_for(accuracy) != risk.bits_for(self._accuracy):
            self._bits = risk.bits_for(accuracy)
        self._accuracy = accuracy


class _OfRatio(_Tapered):
    """Cells for a scale mixture with an unknown variance. They are judged by r alone, which is all
    that `risk-at` reads: U cancels, and would cost many more bits."""

    def _prepare(self) -> None:
        """As r falls, an error in it counts for less."""
        self._gain = -4 - (self.cells[-1].ratio.at(1).magnitude if self.cells else 0)
        super()._prepare()

    def _cell(self, step: Step) -> Cell:
        cell = super()._cell(step)
        return cell._replace(excess=cell.ratio)

    def _is_noisy(self, sign: int) -> bool:
        """Nothing cancels in r."""
        return False


class _Interpolated(_OfRatio):
    """The same by interpolation. No certificate can hold these."""

    moments: Interpolation

    def _cell(self, step: Step) -> Cell:
        s0, s1, order = step.number("from"), step.number("to"), step.integer("order", 2, MAX_ORDER)
        r = self.moments.ratio(s0, s1, order, self._accuracy + 4)
        return Cell(s0, s1, r, r)

    def _steepness(self) -> None:
        """Interpolation needs no integral to tell it."""


class Evaluator:
    """Encloses one estimator's excess risk, with an error of about 2^(-accuracy)."""

    def __init__(self, marginal: Marginal, accuracy: int, for_proof: bool = True) -> None:
        """Unless it is `for_proof`, it takes short cuts that the checker does not replay."""
        self._for_proof = for_proof
        #: Whether the checker is to sum every term on many cells, which are narrow for the density.
        self._is_costly = for_proof and isinstance(marginal, Studentised)
        self._moments: Interpolation | None = None
        if not for_proof and isinstance(marginal, Studentised) and is_suited(marginal):
            self._moments = Interpolation(marginal, accuracy + 12)
        self._marginal, self._accuracy, self._keys = marginal, accuracy, _envelope(marginal)
        c, self._power = envelope(marginal, step_of("risk-at", **self._keys))
        self._size = max(0, c.magnitude) + 3
        self._cover: _Tapered | None = None
        #: Bits beyond those that should be enough, and the largest λ that the cells must serve.
        self._spare, self._reach = 0, ZERO

    def _depth(self, rate: Fraction) -> int:
        """The bits to which the probability of what is left out must be small."""
        return self._accuracy + self._spare + self._size + log2(self._marginal.k + 6 * rate) + 2

    def _edge(self, rate: Fraction, side: int) -> Fraction:
        marginal, problem = self._marginal, self._marginal.problem
        law = law_of(problem, 4) if side > 0 else law_of(problem, 2, self._power)
        s = (rate + Fraction(law.k, 2)) * stretch(problem)
        step, depth = 1 + min(risk.spread_in(problem, s) / s, ONE) / 2, self._depth(rate)
        fading = side > 0 and isinstance(marginal, ScaleMixture) and not problem.is_plain
        for count in range(4000):
            s = short(s * step**side, 6 - log2(step - 1))
            size = law.tail(s, rate, side).magnitude
            if size < -depth or (fading and count % 4 == 3 and self._fades(s, size + depth)):
                return s
        raise Unproved("the estimator is too close to having an infinite risk")

    def _fades(self, s: Fraction, bits: int) -> bool:
        if bits >= 64:
            return False
        if self._moments:
            return self._moments.ratio(s, s * Fraction(257, 256), 8, 8).bounds().magnitude < -bits
        return self._marginal.ratio_at(s).magnitude < -bits

    def table(self, least: Fraction, most: Fraction) -> tuple[Risks, list[Step]]:
        """What encloses the risk for ‖θ‖ from `least` to `most`, and the steps for the former."""
        if most * most > 2 * MAX_RATE:
            raise Unproved(f"‖θ‖ = {approximately(most)} is too large for the series of the risk")
        for _ in range(3):
            risks, steps = self._table(least, most)
            with precision(steps[-1].bits):
                ends = [risks.excess(x * x / 2) for x in {least, most}]
            if all((x.top - x.bottom).magnitude <= self._allowed(x) for x in ends):
                break
            self._spare, self._cover = self._spare + 8, None
        return risks, steps

    def _allowed(self, excess: Interval) -> int:
        """The magnitude of the error that will do. A large value needs only so many digits."""
        relative = excess.positive and not self._for_proof
        return 2 - self._accuracy + (max(0, excess.magnitude - 3) if relative else 0)

    def _new_cover(self, start: Fraction, accuracy: int) -> _Tapered:
        if not self._moments:
            kind = _OfRatio if isinstance(self._marginal, Studentised) else _Tapered
            return kind(self._marginal, start, accuracy, -accuracy - 12)
        cover = _Interpolated(self._marginal, start, accuracy, -accuracy - 12)
        cover.moments = self._moments
        return cover

    def _table(self, least: Fraction, most: Fraction) -> tuple[Risks, list[Step]]:
        low, high = least * least / 2, most * most / 2
        start, stop = self._edge(low, -1), self._edge(high, 1)
        cover = self._cover
        accuracy = self._accuracy + self._spare + log2(self._marginal.k * ONE)
        if isinstance(self._marginal, Studentised):  # An error in r is multiplied by k + 6λ.
            accuracy += log2(1 + high / self._marginal.k)
        if not (cover and cover.cells[0].lower <= start <= cover.end):
            cover = self._cover = self._new_cover(start, accuracy)
        cover.aim(accuracy, low, max(high, self._reach), self._power)
        cover.extend(stop)
        used = [i for i, cell in enumerate(cover.cells) if cell.upper > start and cell.lower < stop]
        terms = likely_terms(low, high, log(2) * self._depth(high))
        step = step_of(
            "risk-at",
            theta=least,
            first=terms[0],
            last=terms[-1],
            order=risk.order_for(accuracy) + (4 if self._is_costly else 12),
            **self._keys,
            bits=risk.bits_for(accuracy + log2(1 + high)),
        )
        with precision(step.bits):
            sums = Risks if self._for_proof else Table
            risks = sums(self._marginal, [cover.cells[i] for i in used], step)
        return risks, [*(cover.steps[i] for i in used), step]

    def _far(self, theta: Fraction, kappa: Interval) -> Interval | None:
        """The excess risk by the moments of s, if θ is large enough for that to be accurate."""
        marginal, rate = self._marginal, theta * theta / 2
        if not marginal.problem.is_plain or rate < _FAR_RATE:
            return None
        self._spare += self._accuracy + 16  # The probability off the shell enters by its root.
        start, stop = self._edge(rate, -1), self._edge(rate, 1)
        self._spare -= self._accuracy + 16
        for order in (8 + self._accuracy // 2, 16 + self._accuracy):
            with suppress(Unproved), precision(risk.bits_for(self._accuracy + 24)):
                cell = cell_on(marginal, start, stop, order)
                rest = Remainder(marginal, [cell], step_of("risk-at", **self._keys))
                excess = on_shell(cell, marginal.k, kappa, rate) + rest(rate, Interval.of(0))
                if (excess.top - excess.bottom).magnitude <= 2 - self._accuracy:
                    return excess
        return None

    def at_each(self, thetas: list[Fraction], kappa: Interval) -> Iterator[Interval]:
        """The excess risk at each of these increasing values. Neighbours share one table."""
        while thetas:
            note(f"enclosing the risk at ‖θ‖ = {approximately(thetas[0])}")
            # With an unknown variance s is widely spread, so distant θ need the same cells.
            reach = thetas[0] * (1 if self._marginal.problem.terms.df is None else 2) + 8
            group = [theta for theta in thetas if theta <= min(reach, thetas[0] + _WIDEST_GROUP)]
            if len(group) < 20 and (excess := self._far(thetas[0], kappa)) is not None:
                yield excess
                thetas = thetas[1:]
                continue
            self._reach = thetas[-1] ** 2 / 2
            risks, steps = self.table(group[0], group[-1])
            with precision(steps[-1].bits):
                found = [risks.excess(theta * theta / 2, kappa) for theta in group]
            yield from found
            thetas = thetas[len(group) :]


def enclosed(marginal: Marginal, theta: Fraction, accuracy: int) -> tuple[Interval, list[Step]]:
    """The excess risk at one θ, and the steps that show it."""
    risks, steps = Evaluator(marginal, accuracy).table(theta, theta)
    with precision(steps[-1].bits):
        return risks.excess(theta * theta / 2), steps
