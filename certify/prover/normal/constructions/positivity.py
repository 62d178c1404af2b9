"""The search for a proof that the spherical construction's solution has a zero, or has none."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil, gcd, lcm

from certify.checker.algebra.walker import enclose
from certify.checker.analysis import analytic
from certify.checker.normal.constructions import positivity as rules
from certify.checker.normal.constructions.spherical import SphericalRoot, State, carried
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import BadInput, Imprecise, Unproved
from certify.claims.language.expr import ONE, ZERO, log2
from certify.claims.normal.forms import U
from certify.prover.choices import Proof, approximately, short, step_of
from certify.runtime.progress import note

#: The most cells at the lowest precision. A cell's cost grows faster than its precision squared.
_MAX_CELLS = 3000
_MAX_DEGREE = 8
_BITS = (64, 128, 256)
_MAX_TERMS, _MAX_BITS = 120, 420


def search(z: SphericalRoot) -> Proof:
    for proof in _at_once():
        if _accepted(z, proof):
            return proof
    trouble = ""
    for bits in _BITS:
        try:
            return _march(z, bits)
        except Imprecise as error:
            trouble = str(error)
        for slope in _rational_slopes(z) if bits == _BITS[0] and not z.c1 else ():
            if _accepted(z, proof := ("proved", [step_of("riccati", slope=slope)])):
                return proof
    raise Unproved(f"could not tell whether m has a zero: {trouble}")


def _at_once() -> Iterator[Proof]:
    yield "proved", [step_of("powers")]
    yield "refuted", [step_of("powers")]
    yield "refuted", [step_of("oscillation", at=ZERO)]
    yield "refuted", [step_of("oscillation", at=None)]
    yield "proved", [step_of("riccati", slope="0")]


def _accepted(z: SphericalRoot, proof: Proof) -> bool:
    with suppress(Unproved, BadInput):
        (rules.require_positive if proof[0] == "proved" else rules.require_zero)(z, proof[1])
        return True
    return False


def _unit(z: SphericalRoot) -> Fraction:
    """The common spacing of the powers of u in φ."""
    powers = [m.p for m, _ in analytic.germ_at(z.potential, U, ZERO, 24).terms]
    exact = [Fraction(2), *(Fraction(p) for p in powers if isinstance(p, int | Fraction))]
    return Fraction(gcd(*(p.numerator for p in exact)), lcm(*(p.denominator for p in exact)))


def _start(z: SphericalRoot, spare: int) -> tuple[Step, State]:
    """A `series` step that leaves about `spare` bits of z₂, or at least one with a sign.

    Near 0, z₂ is far smaller than z₁, and yet it decides the sign in the end.
    """
    unit, best = _unit(z), None
    gap = ceil(2 * enclose(z.nu).upper) if z.c1 else 0
    if (least := ceil((gap + 1) / unit)) > _MAX_TERMS:
        raise Unproved("with c1 ≠ 0 and so large a k, the series at 0 needs too many terms")
    for shift in (1, 2, 3, 4, 6, 10, 16, 24, 40, 64, 128)[0 if gap > 16 else 3 :]:
        bits = spare + gap * (shift + 1)
        for extra in (
            (min(32 + gap // 2, ceil((spare + 2 * gap) / unit / shift)), 0)
            if bits <= _MAX_BITS
            else ()
        ):
            step = step_of("series", to=ONE / 2**shift, unit=unit, order=least + extra, bits=bits)
            with suppress(Unproved), precision(bits):
                state = rules.series(z, step)
                if state.y.negative or state.y.accuracy >= gap * shift + spare // 2:
                    return step, state
                best = (step, state) if state.y.sign else best
                break
    if best is None:
        raise Unproved("could not expand the solution in a series at u = 0")
    return best


def _march(z: SphericalRoot, spare: int) -> Proof:
    """Follow the solution outward until it changes sign or passes above a barrier."""
    first, state = _start(z, spare)
    with precision(bits := first.bits):
        steps, order, stride, tried = [first], bits // 3, ONE / 2, ZERO
        for _ in range(_MAX_CELLS * _BITS[0] ** 2 // bits**2):
            if state.y.negative:
                return "refuted", steps
            if not state.y.positive:
                raise Imprecise(f"its sign is lost near u = {approximately(state.u)}")
            if state.u >= 3 * tried:
                tried = state.u
                if barrier := _barrier(z, state, bits):
                    return "proved", [*steps, barrier]
            note(f"following the solution at u = {approximately(state.u)}")
            columns, stride = _cell(
                z, state.u, min(ONE / 2, stride * 3 / 2), order, bits - spare // 2
            )
            state = carried(state, columns)
            steps.append(step_of("advance", to=state.u, order=order, bits=bits))
    raise Unproved(f"m has no zero up to u = {approximately(state.u)}; the rest is unsettled")


def _cell(
    z: SphericalRoot, a: Fraction, stride: Fraction, order: int, accuracy: int
) -> tuple[list[State], Fraction]:
    """The transfer over a cell that starts at a, and its relative width, at most `stride`."""
    for _ in range(60):
        with suppress(Unproved):
            columns = z.transfer(a, short(a * (1 + stride), 3 - log2(stride)), order)
            if max(columns[0].y.accuracy, columns[1].y.accuracy) >= accuracy:
                return columns, stride
        stride = short(stride / 2, 4)
    raise Imprecise(f"phi varies too fast near u = {approximately(a)}")


def _barrier(z: SphericalRoot, state: State, bits: int) -> Step | None:
    """A constant barrier, or one that falls like 1/(2·log u)."""
    w = (state.slope / state.y).lower
    slopes = [str(ZERO if w > 0 else short(w * Fraction(65, 64), 8))]
    if w > 0:
        slopes.append(f"1/(2*log(u/({state.u}))+{max(2, ceil(1 / w) + 1)})")
    for slope in slopes:
        with suppress(Unproved):
            rules.riccati(z, state, step := step_of("riccati", slope=slope, bits=bits))
            return step
    return None


def _rational_slopes(z: SphericalRoot) -> Iterator[str]:
    """Padé approximants of Dy₂/y₂. One that is exact settles a case with no margin at all."""
    from flint import fmpq, fmpq_mat

    unit, nu = _unit(z), z.nu
    try:
        exact = analytic.series(z.potential, U, unit, 2 * _MAX_DEGREE + 2)[0]
    except Unproved:
        return
    p = [c for c in exact if isinstance(c, Fraction)]
    if len(p) < len(exact) or not isinstance(nu, Fraction):
        return
    w = [nu]
    for n in range(1, len(p)):  # Dw + w² = P
        w.append((p[n] - sum(w[i] * w[n - i] for i in range(1, n))) / (n * unit + 2 * nu))

    def text(coefficients: list[Fraction]) -> str:
        return "+".join(f"({c})*u^({n * unit})" for n, c in enumerate(coefficients) if c) or "0"

    for size in range(1, _MAX_DEGREE + 1):
        rows = [[w[n - j] for j in range(size + 1)] for n in range(size + 1, len(w))]
        matrix = fmpq_mat([[fmpq(c.numerator, c.denominator) for c in row] for row in rows])
        kernel, nullity = matrix.numer_denom()[0].nullspace()
        if nullity:
            below = [Fraction(int(kernel[j, 0])) for j in range(size + 1)]
            below = [c / next(filter(None, below)) for c in below]
            above = [
                sum((below[j] * w[n - j] for j in range(n + 1)), ZERO) for n in range(size + 1)
            ]
            yield f"({text(above)})/({text(below)})"
            return
