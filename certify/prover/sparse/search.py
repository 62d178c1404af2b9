"""The search for a sparse-risk proof: branch and bound over θ with the checker's own rules."""

import heapq
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor, log, sqrt
from typing import NamedTuple

from certify.checker.arithmetic.interval import Interval
from certify.checker.sparse.curves import Curve, outside_weight
from certify.checker.sparse.proof import MAX_REACH, curves, worst_total
from certify.claims.certificate import Step
from certify.claims.errors import LimitReached, Unproved
from certify.claims.sparse import Bounds, Experiment, SparseClaim
from certify.io.decimals import enclosure
from certify.prover.choices import Proof, step_of
from certify.runtime.progress import note

_ZERO, _TWO = Fraction(0), Fraction(2)
#: The transition from shrinking to keeping is looked for up to 2^_FARTHEST·σ₀.
_FARTHEST = 1024
_CUTS = [Fraction(1, 2**j) for j in (1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 18, 20, 23, 26, 30)]


class _Piece(NamedTuple):
    """A range of θ, without end if `upper` is None, and the step that bounds it if there is one."""

    lower: Fraction
    upper: Fraction | None
    bound: Fraction | None
    step: Step | None


def _octave(x: Fraction) -> int:
    """The floor of log₂ x."""
    guess = x.numerator.bit_length() - x.denominator.bit_length()
    return guess - (_TWO**guess > x)


def transition(curve: Curve) -> Fraction:
    """Roughly where E[κ | x] has fallen by half. Both suprema are usually near it."""
    posterior, sigma0 = curve.posterior, curve.sigma0
    half = posterior.at(Fraction(0)).shrunk.bounds().lower / 2

    def before(x: Fraction) -> bool:
        return posterior.at(x * sigma0).shrunk.bounds().lower > half

    low, high = -1, 1
    while before(_TWO**high):
        if high >= _FARTHEST:
            raise LimitReached(f"the estimator still shrinks at x = 2^{_FARTHEST}·sigma0")
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if before(_TWO**middle) else (low, middle)
    x = _TWO**low
    for part in range(1, 5):
        if before(x + _TWO ** (low - part)):
            x += _TWO ** (low - part)
    return x * sigma0


class _Supremum:
    """Splits the piece with the highest bound until that is near a value that is attained."""

    def __init__(self, name: str, curve: Curve, tolerance: Fraction) -> None:
        self._name, self._curve, self._tolerance = name, curve, tolerance
        self._best = transition(curve)
        # A function that nears its supremum very slowly is not followed beyond this.
        self._horizon = self._best / tolerance**4
        self._floor = self.attained = Fraction(0)
        reach = 4
        while self.attained <= 0:
            reach *= 2
            self._floor = self.attained = curve.integral(self._best, reach).lower

    def _reach(self, theta: Fraction) -> int:
        outside = self._curve.ceiling(Interval.of(theta + 8 * self._curve.sigma0))
        bits = (outside / (self._tolerance * self._floor)).magnitude + 3
        return ceil(sqrt(2 * log(2) * max(bits, 8)))

    def _note(self, theta: Fraction, value: Interval) -> None:
        if value.lower > self.attained:
            self._best, self.attained = theta, value.lower

    def _good(self, bound: Fraction) -> bool:
        return bound <= self.attained * (1 + self._tolerance)

    def _head(self) -> Fraction:
        """A round number up to which the bound that needs no posterior is enough, or 0."""
        unit = self._curve.sigma0
        end, top = Fraction(0), _octave(self._best / unit) + 1
        for place in range(top, top - 9, -1):
            if self._good(self._curve.head(end + unit * _TWO**place).upper):
                end += unit * _TWO**place
        return end

    def _finite(self, lower: Fraction, upper: Fraction) -> _Piece:
        curve, reach = self._curve, self._reach(upper)
        value = curve.window(lower, upper, reach)
        self._note(lower, value)
        rule, bound = "window", value.upper
        if not self._good(bound) and upper - lower <= 2 * curve.sigma0:
            for theta in (lower, upper):
                self._note(theta, curve.integral(theta, reach))
            rule, bound = min(
                (rule, bound),
                ("smooth", curve.smooth(lower, upper, reach).upper),
                key=lambda x: x[1],
            )
        return _Piece(lower, upper, bound, step_of(rule, of=self._name, to=upper, reach=reach))

    def _tail(self, lower: Fraction) -> _Piece:
        reach, found = self._reach(lower), []
        for cut in _CUTS:
            with suppress(Unproved):
                found.append((self._curve.tail(lower, reach, cut).upper, cut))
        if not found:
            return _Piece(lower, None, None, None)
        bound, cut = min(found)
        return _Piece(lower, None, bound, step_of("tail", of=self._name, reach=reach, cut=cut))

    def _split(self, piece: _Piece) -> list[_Piece]:
        """Cut at a round multiple of σ₀, so that pieces share their cells. [] if it cannot help."""
        curve, lower, upper = self._curve, piece.lower, piece.upper
        unit = curve.sigma0
        if upper is None:
            if piece.bound is not None and lower > self._horizon:
                return []
            middle = unit * _TWO ** (_octave(lower / unit) + 1) if lower else unit
            return [self._finite(lower, middle), self._tail(middle)]
        if upper - lower < unit * self._tolerance:
            return []
        grain = unit * _TWO ** (_octave((upper - lower) / unit) + 1)
        while (middle := (floor(lower / grain) + 1) * grain) >= upper:
            grain /= 2
        if upper - lower > 16 * unit:
            self._note(middle, curve.window(middle, middle, self._reach(middle)))
        return [self._finite(lower, middle), self._finite(middle, upper)]

    def steps(self) -> list[Step]:
        """A witness, and a cover of [0, ∞)."""
        start = self._head()
        pending: list[tuple[bool, Fraction, _Piece]] = []
        done: list[_Piece] = []
        pieces, stuck = [self._tail(start)], Fraction(0)
        while True:
            for piece in pieces:
                heapq.heappush(pending, (piece.bound is not None, -(piece.bound or _ZERO), piece))
            if not pending:
                break
            piece = heapq.heappop(pending)[2]
            bound = piece.bound
            enough = bound is not None and (self._good(bound) or bound <= stuck)
            pieces = [] if enough else self._split(piece)
            if not pieces:
                done.append(piece)
                stuck = max(stuck, bound or _ZERO)
        head = [step_of("head", of=self._name, to=start)] if start else []
        witness = step_of("witness", of=self._name, at=self._best, reach=self._reach(self._best))
        return [witness, *head, *(piece.step for piece in sorted(done) if piece.step)]


def _origin(name: str, curve: Curve, tolerance: Fraction, negligible: Fraction) -> Step:
    """The value at 0, up to a relative error or to an absolute one that does not matter."""
    reach = 5
    while reach <= MAX_REACH:
        allowed = max(curve.integral(_ZERO, reach).upper * tolerance, negligible)
        rest = curve.ceiling(Interval.of(reach * curve.sigma0)) * outside_weight(reach)
        if 4 * rest.upper <= allowed:
            return step_of("origin", of=name, reach=reach)
        reach += 1 + reach // 8
    raise LimitReached(f"the {name} at 0 depends on observations beyond {MAX_REACH}·sigma0")


def _steps(setting: Experiment, name: str, curve: Curve, tolerance: Fraction) -> list[Step]:
    n, q = setting.n, setting.q
    if curve.unbounded if q else not curve.finite:
        return [step_of("infinite", of=name)]
    steps, negligible = [], _ZERO
    if q:
        supremum = _Supremum(name, curve, tolerance)
        steps = supremum.steps()
        negligible = supremum.attained * tolerance * q / n
    return steps if q == n else [_origin(name, curve, tolerance, negligible), *steps]


def search(setting: Experiment, digits: int) -> tuple[SparseClaim, Proof]:
    """A claim whose bounds aim at a relative width of 10^-digits, and a proof of it.

    The bounds leave a little room, as the replay's enclosures are not quite those of the search.
    """
    bits, tolerance = (10**digits).bit_length() + 4, Fraction(1, 2 * 10**digits)
    proof, bounds = [step_of("cells", accuracy=bits, order=bits + 2, pivot=1)], []
    with curves(setting, proof[0]) as named:
        for name, curve in named.items():
            note(f"bounding the {name}")
            steps = _steps(setting, name, curve, tolerance)
            if (total := worst_total(setting, curve, steps)) is None:
                bounds.append(Bounds("inf", "inf"))
            else:
                room = Interval.of(tolerance / 64).spread + 1
                bounds.append(Bounds(*enclosure(total * room, digits + 2)))
            proof += steps
    return SparseClaim(setting, *bounds), ("proved", proof)
