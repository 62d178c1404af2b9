"""The search for cells that cover a closed stretch."""

from collections import deque
from contextlib import suppress
from fractions import Fraction

from certify.checker.analysis import signs
from certify.checker.arithmetic.backend import arithmetic
from certify.checker.inequality.cover import (
    compare,
    models_on,
)
from certify.checker.inequality.steep import SteepModels, is_steep
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, job, precision, state
from certify.claims.errors import Imprecise, Unproved
from certify.claims.language.calculus import nodes
from certify.claims.language.expr import Call, log2
from certify.prover.choices import approximately, step_of
from certify.prover.inequality.probing import MAX_BITS, Probe, Touches
from certify.runtime.progress import note

_MAX_ORDER = 240
#: The cells that may be tried, and how many of them once only a witness can help.
_MAX_ATTEMPTS, _HUNT = 4000, 100
#: From a parameter of this size on, cells model the logarithm of a special function.
_STEEP = 12
#: The error of a model on integers is seldom more than this many times its error on Arb.
_SLACK = 32


class Cells:
    def __init__(self, probe: Probe) -> None:
        self._probe, self._attempts = probe, 0
        calls = [y for y in nodes(probe.f) if isinstance(y, Call) and y.free and y.name != "log"]
        self._has_steep_call = any(is_steep(y, _STEEP) for y in calls)
        self._oscillates = any(y.name in ("sine", "reducedj", "reducedy") for y in calls)
        self._bits_per_order = 3 if calls else 2

    def hunt(self, lower: Fraction, upper: Fraction) -> None:
        """Spend a few cells on looking for a witness in the stretch."""
        self._attempts = max(self._attempts, _MAX_ATTEMPTS - _HUNT)
        try:
            with suppress(Unproved):
                self.cover(lower, upper)
        except Touches as found:
            self._probe.refute_by_equality(found.point)

    def hunt_beyond(self, point: Fraction) -> None:
        """If f may oscillate, look for a witness within a period beyond a far point."""
        sign = 1 if point > 0 else -1
        for start in (0, 2, 4, 6) if self._oscillates and log2(point) <= 48 else ():
            with suppress(Unproved, Touches):
                self._cell(*sorted((point + sign * start, point + sign * (start + 2))))

    def cover(self, lower: Fraction, upper: Fraction) -> list[Step]:
        """Halve, widest first, until every cell holds."""
        steps, pending = [], deque([(lower, upper)] if lower < upper else [])
        while pending:
            a, b = pending.popleft()
            note(f"covering {self._probe.x.name} = {approximately(a)} to {approximately(b)}")
            if step := self._cell(a, b):
                steps.append((a, step))
                continue
            point = signs.cut(a, b)
            if self._attempts > _MAX_ATTEMPTS or signs.extra_bits(a, b) > MAX_BITS // 4:
                raise Unproved(f"the margin is too thin to settle near {self._probe.place(point)}")
            pending += [(a, point), (point, b)]
        return [step for _, step in sorted(steps, key=lambda pair: pair[0])]

    def _need_inside(self, point: Fraction) -> int:
        if not (bits := self._probe.need(point)):
            if self._probe.is_inside(point):
                raise Touches(point)
            raise Unproved(f"the margin is too thin to settle near {self._probe.place(point)}")
        return bits

    def _cell(self, a: Fraction, b: Fraction) -> Step | None:
        """One step for [a, b], at whatever precision that takes; None if it is too wide."""
        bits = max(self._need_inside(a), self._need_inside(b)) + signs.extra_bits(a, b)
        if bits > DEFAULT_BITS and 0 < 32 * a < b:
            return None
        if self._attempts >= _MAX_ATTEMPTS - _HUNT and bits > 256:  # Its ends have been probed.
            self._attempts += 4
            return None
        while True:
            self._attempts += 1
            order = min(bits // self._bits_per_order, _MAX_ORDER)
            try:
                with precision(bits):
                    z, keys = self._doubt(a, b, order)
            except Imprecise:
                return None
            if z is None:
                return step_of("cell", from_=a, to=b, order=order, **keys, bits=bits)
            point = (a + b + (b - a) * z) / 2
            self._look_near(point, (b - a) / z.denominator, bits, a, b)
            needed = self._need_inside(point)
            if needed <= bits:
                return None
            if bits >= MAX_BITS // 2:
                raise Unproved(f"the margin is too thin to settle near {self._probe.place(point)}")
            bits = min(max(needed, 2 * bits if z.denominator > 1024 else 0), MAX_BITS // 2)

    def _doubt(
        self, a: Fraction, b: Fraction, order: int
    ) -> tuple[Fraction | None, dict[str, int]]:
        """Where in the cell a model is not seen to be positive, and the keys for that model."""

        if self._has_steep_call and (0 < b <= 4 * a or 4 * b <= a < 0):
            try:
                return self._doubt_of_models(a, b, order, _STEEP), {"steep": _STEEP}
            except Imprecise:
                if 2 * (b - a) > min(abs(a), abs(b)):
                    raise
        elif self._has_steep_call and b - a > 4 * _STEEP and a * b > 0:
            raise Imprecise("the cell is too wide to try")
        return self._doubt_of_models(a, b, order, None), {}

    def _doubt_of_models(
        self, a: Fraction, b: Fraction, order: int, steep: int | None
    ) -> Fraction | None:
        """A cell that only just holds on Arb is tried on integers too, as the replay will be."""
        probe, bits = self._probe, state.bits
        models = models_on(probe.f, SteepModels(probe.x, a, b, order, steep), probe.goal.strict)
        z = next((z for model in models if (z := model.doubt()) is not None), None)
        if z is not None or arithmetic().name != "arb":
            return z
        if all((model - model.sizes()[2] * _SLACK).positive() for model in models):
            return None
        with job(), precision(bits):
            return self._doubt_of_models(a, b, order, steep)

    def _look_near(
        self, point: Fraction, blur: Fraction, bits: int, a: Fraction, b: Fraction
    ) -> None:
        """Try the simple numbers near a doubtful point, as witnesses and as points of equality.

        The halving of the model has placed that point to within about `blur`.
        """
        wide = (b - a) / 2 ** (bits // 16)
        for window in (wide, min(wide, 4 * blur)):
            self._need_inside(signs.simplest(max(a, point - window), min(b, point + window)))
        if bits >= 128 and self._need_inside(point) > bits:
            from certify.prover.inequality.constants import guesses

            for text, guess in guesses(point, bits // 4):
                self._probe.goal.names.setdefault(guess, text)
                if compare(a, guess) < 0 < compare(b, guess) and not self._probe.need(guess):
                    raise Touches(guess)
