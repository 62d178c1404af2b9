"""`threshold`: two near values of a parameter, with a claim proved at one and false at the other.

This only chooses which members to examine. Each side is an ordinary certificate.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise
from typing import Unpack

from certify.api.brackets import Keeper, Threshold
from certify.api.comparisons import predictive
from certify.api.deciding import Result, decide
from certify.api.model_options import ModelOptions
from certify.api.proving import normal_claim
from certify.api.sums import advising
from certify.checker.algebra.walker import enclose
from certify.checker.analysis.signs import simplest
from certify.checker.normal.families.region import Region
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.problem import Problem
from certify.checker.normal.proof import case_of
from certify.claims.certificate import FilePath
from certify.claims.context import job, precision
from certify.claims.errors import BadInput, CertifyError, LimitReached, Unproved
from certify.claims.language.expr import ONE, Node
from certify.claims.language.syntax import number_text, parse, replace
from certify.claims.normal.forms import Member
from certify.claims.normal.model_claim import ModelClaim, NormalClaim
from certify.claims.normal.prediction import Prediction
from certify.claims.normal.prior_claim import Dimensions, PriorClaim
from certify.claims.normal.priors import Component, Prior
from certify.notation.reading import typed_digits, typed_prior
from certify.prover.arb.jobs import on_arb
from certify.prover.choices import Proof
from certify.prover.normal.families.flips import crossing
from certify.prover.normal.kappa import Bracket
from certify.prover.normal.risk import flips
from certify.prover.normal.search import find
from certify.runtime.isolation import limited
from certify.runtime.progress import note

MAX_DIGITS = 300
_TEN = Fraction(10)
#: The places of a flip that floats can guess, and the values at which they look for one.
_FLOAT_DIGITS, _FLOAT_POINTS = 10, 5


def threshold(
    family: str,
    k: int | str | None = None,
    digits: int = 10,
    claim: str = "stein",
    *,
    future_variance: object = None,
    output: FilePath | None = None,
    force: bool = False,
    time_limit: float | None = None,
    **model: Unpack[ModelOptions],
) -> Threshold:
    """Bracket a value of the family's one parameter at which the verdict flips.

    The two ends differ by at most one unit in the last of `digits` decimal places, not counting
    leading zeros. `output` is a folder for the two certificates. Work that is cut short leaves
    those of the best bracket so far. `future_variance` and the keywords for a model are those
    of `prove`.

    >>> threshold("beta(a=1/2, b=b) where 1/2 <= b <= 1", k=6, digits=4).threshold
    ['0.5589', '0.559']
    """
    asked = normal_claim(family, k, claim, **model)
    if len(asked.prior.ranges) != 1:
        raise BadInput(
            "give a family with one parameter, as in 'beta(a=1/2, b=b) where 0 < b <= 1'"
        )
    digits = typed_digits(digits, MAX_DIGITS)
    if output is not None and os.path.isfile(output):
        raise BadInput(f"the two certificates need a folder, and {output} is a file")
    folder = None if output is None else os.path.join(output, "")
    whole = asked if future_variance is None else predictive(asked, future_variance)
    keeper = Keeper(whole, folder, force, watched=output is not None or time_limit is not None)
    kept: list[object] = []
    try:
        with advising(asked.prior):
            return limited(partial(_bracket, digits, keeper), time_limit, kept)
    except (Unproved, LimitReached) as error:
        so_far = [found for found in kept if isinstance(found, Threshold)]
        if so_far and isinstance(error, LimitReached):
            return so_far[-1].cut_short(str(error))
        return Threshold(whole, reason=str(error))


def _text(x: Fraction) -> str:
    """A terminating decimal, in full."""
    places = next(n for n in range(x.denominator.bit_length()) if 10**n % x.denominator == 0)
    return f"{Decimal(f'{x * 10**places}e-{places}'):f}"


def _power_of_ten(x: Fraction) -> Fraction:
    """The largest that does not exceed x."""
    guess = _TEN ** (len(str(x.numerator)) - len(str(x.denominator)))
    return guess if guess <= x else guess / 10


def _unit(a: Fraction, b: Fraction, digits: int) -> Fraction:
    """One in the last of so many places, for a value between a and b."""
    scale = min(ONE, 10 * _power_of_ten(min(abs(a), abs(b)))) if a * b > 0 else ONE
    return scale * _TEN**-digits


class _Search:
    """The verdicts found so far, and the closest two values with different verdicts."""

    def __init__(self, digits: int, keeper: Keeper) -> None:
        self.asked, self.claim = keeper.best.claim, keeper.best.about
        self.digits, self.name = digits, keeper.best.parameter
        self.proofs: dict[Fraction, Proof] = {}
        self.undecided: dict[Fraction, str] = {}
        self._keeper = keeper
        self._replayed: dict[Fraction, Result] = {}

    def case(self, x: Fraction) -> NormalClaim | Prediction:
        value = {self.name: parse(number_text(x))}
        components = tuple(
            Component(
                replace(c.weight, value),
                c.name,
                c.formula and replace(c.formula, value),
                {key: replace(tree, value) for key, tree in c.arguments.items()},
            )
            for c in self.claim.prior.components
        )
        prior = typed_prior(str(Prior(components, ())))
        if isinstance(self.asked, Prediction):
            return self.asked._replace(about=self.asked.about._replace(prior=prior))
        return self.claim._replace(prior=prior)

    def marginal_at(self, claim: NormalClaim, x: Fraction) -> Marginal:
        return marginal_of(*self.case_at(claim, x))

    def case_at(self, claim: NormalClaim, x: Fraction) -> tuple[Member, Problem | None]:
        return case_of(claim, {"k": Fraction(claim.k.first), self.name: x})

    def with_kappa(self) -> NormalClaim:
        """The claim, with a κ that is sharp enough for a guess."""
        claim = self.claim
        if not isinstance(claim, ModelClaim) or claim.model.is_spherical:
            return claim
        bracket = Bracket(claim.model, claim.k.first)
        bracket.narrow(self.digits + 4)
        return claim._replace(kappa=bracket.end("proved"))

    def examine(self, x: Fraction) -> bool:
        """Whether the member gets a verdict."""
        if x not in self.proofs and x not in self.undecided:
            note(f"{self.name} = {_text(x)}")
            try:
                with on_arb():
                    self.proofs[x] = find(self.case(x))
            except BadInput as error:
                raise BadInput(f"for {self.name} = {_text(x)}: {error}") from None
            except (Unproved, LimitReached) as error:
                self.undecided[x] = f"{self.name} = {_text(x)} is undecided: {error}"
            else:
                self._keeper.update(self.so_far)
        return x in self.proofs

    def _replay(self, x: Fraction) -> Result:
        """The checker's word on the proof that was found."""
        if x not in self._replayed:
            result = decide(self.case(x), partial(self.proofs.__getitem__, x))
            self._replayed[x] = result._replace(search="arb")
        return self._replayed[x]

    def _prove(self, x: Fraction) -> Result:
        """Just what `prove` gives for the member, which may fall back to integers."""
        if (found := self._replay(x)).theorem:
            return found
        return decide(self.case(x), partial(find, self.case(x)))

    def _certified(self, result_at: Callable[[Fraction], Result]) -> Threshold:
        found = Threshold(self.asked)
        for x in self.sides() if self.flips() else list(self.proofs)[:1]:
            side = result_at(x)
            if side.verdict == "proved":
                found = found._replace(holds_at=_text(x), holds=side)
            elif side.verdict == "refuted":
                found = found._replace(fails_at=_text(x), fails=side)
            else:
                raise Unproved(side.reason)
        return found

    def so_far(self) -> Threshold:
        """The bracket, or before the verdict has flipped the first value that has one."""
        return self._certified(self._replay)

    def final(self) -> Threshold:
        found = self._certified(self._prove)
        if not found.threshold:
            raise Unproved("the two ends of the bracket got the same verdict")
        return found

    def flips(self) -> list[tuple[Fraction, Fraction]]:
        pairs = pairwise(sorted(self.proofs))
        return [(a, b) for a, b in pairs if self.proofs[a][0] != self.proofs[b][0]]

    def sides(self) -> tuple[Fraction, Fraction]:
        """The value that holds, and the one that fails."""
        a, b = self.flips()[0]
        return (a, b) if self.proofs[a][0] == "proved" else (b, a)

    def unit(self) -> Fraction:
        """The width to reach."""
        return _unit(*self.flips()[0], self.digits)

    def follow_floats(self) -> None:
        """Start where floats see the risk reach k, and step ever further until the flip."""
        claim = self.with_kappa()
        places = min(self.digits, _FLOAT_DIGITS)
        with suppress(BadInput, Unproved, LimitReached, ArithmeticError):
            with on_arb():
                points = islice(_scan(claim, self.digits), _FLOAT_POINTS)
                case = partial(self.case_at, claim)
                guess, failing = flips.crossing(case, points, _TEN ** -(places + 1))
            unit = _unit(guess, guess, places)
            x, bounds = guess // unit * unit, sorted(islice(_scan(claim, self.digits), 2))
            for stride in (1, *(8**n for n in range(places + 1))):
                if not (bounds[0] <= x <= bounds[1] and self.examine(x)) or self.flips():
                    return
                x += stride * unit * (failing if self.proofs[x][0] == "proved" else -failing)

    def close_in(self, guess: Fraction) -> None:
        """Examine the decimals on both sides of a guess, as far as they lie in the bracket."""
        unit = self.unit()
        below = (guess + unit / 64) // unit * unit
        for x in (below, below + unit, below - unit):
            a, b = self.flips()[0]
            if a < x < b and not self.examine(x):
                for near in (x - unit / 2, x + unit / 2):
                    if a < near < b:
                        self.examine(near)

    def halve(self) -> None:
        a, b = self.flips()[0]
        unit = max(self.unit(), _power_of_ten((b - a) / 4))
        points = [round((a + (b - a) * n / 8) / unit) * unit for n in (4, 2, 6)]
        if not any(self.examine(x) for x in points if a < x < b):
            raise Unproved(list(self.undecided.values())[-1])

    def refine(self) -> None:
        """Bisect, and now and then try a simple rational or the result of the secant method."""
        turn, tried = 0, set()
        while (width := self.flips()[0][1] - self.flips()[0][0]) > self.unit():
            simple = simplest(*self.flips()[0])
            if simple not in tried and 2000 * width * simple.denominator**2 < 1:
                tried.add(simple)
                self.close_in(simple)
            elif turn in (4, 16, 40) and width > 16 * self.unit():
                self.follow_witness()
            else:
                self.halve()
            turn += 1

    def follow_witness(self) -> None:
        holding, failing = self.sides()
        step = self.proofs[failing][1][-1]
        if step.rule == "witness":
            with suppress(BadInput, Unproved, LimitReached):
                with on_arb():
                    marginal_at = partial(self.marginal_at, self.with_kappa())
                    guess = crossing(marginal_at, failing, holding, step.number("s"), self.unit())
                self.close_in(guess)


def _ends(claim: NormalClaim) -> list[Fraction | None]:
    """The ends of the parameter's range, exact or nearly so."""
    (first, last), q = claim.k, claim.model.q if isinstance(claim, ModelClaim) else 0
    whole = Region.whole(
        PriorClaim(claim.kind, claim.prior, Dimensions(first - q, last and last - q))
    )
    bounds = claim.prior.ranges[0]
    if whole.is_empty:
        raise BadInput(f"the family is empty: no value satisfies {bounds}")
    ends: list[Fraction | None] = []
    for end, side in ((bounds.lower, 1), (bounds.upper, -1)):
        value = whole.value(end.value) if end else None
        if isinstance(value, Node):
            if value.free:
                raise BadInput("with a range of k, the ends of the parameter may not depend on k")
            value = side * enclose(value * side).upper
        ends.append(value)
    return ends


def _scan(claim: NormalClaim, digits: int) -> Iterator[Fraction]:
    """Decimals in the range: near its ends, then inside, then nearer to the ends."""
    bounds = claim.prior.ranges[0]
    with job(), precision(4 * digits + 64):
        lower, upper = _ends(claim)
    start = lower if lower is not None else -1 if upper is None else upper - 4
    stop = upper if upper is not None else 1 if lower is None else lower + 4
    width = Fraction(stop - start)
    if width <= 0:
        raise BadInput(f"the range {bounds} holds only one value")

    def near_ends(places: int) -> Iterator[Fraction]:
        unit = _power_of_ten(min(width, ONE)) / 10**places
        for end, side, bound in ((start, 1, bounds.lower), (stop, -1, bounds.upper)):
            if bound is None:
                yield (end - side * 10 ** (places // 2)) // unit * unit
            else:
                inner = -(-end * side // unit) * unit * side
                yield inner + side * unit * (bound.open and inner == end)

    yield from near_ends(2)
    unit = _power_of_ten(width / 64)
    for n in (8, 4, 12, 2, 6, 10, 14, *range(1, 16, 2)):
        yield (start + width * n / 16) // unit * unit
    for places in sorted({4, 8, min(digits, 40) + 1}):
        yield from near_ends(places)


def _find_flip(search: _Search) -> None:
    if search.asked.kind == "minimax" and search.claim.k.first == search.claim.k.last:
        search.follow_floats()
    for x in _scan(search.claim, search.digits):
        if search.flips() or (search.examine(x) and search.flips()):
            return
    verdicts = [verdict for verdict, _ in search.proofs.values()]
    seen = [f"the claim seems to be {v} at {len(verdicts)} values" for v in verdicts[:1]]
    notes = "; ".join([*seen, *list(search.undecided.values())[:1]])
    raise Unproved(f"no flip of the verdict was found, though there may be one: {notes}")


def _bracket(digits: int, keeper: Keeper) -> Threshold:
    search = _Search(digits, keeper)
    try:
        _find_flip(search)
        try:
            search.refine()
        except Unproved as error:
            return keeper.finish(search.final().cut_short(str(error)))
        return keeper.finish(search.final())
    except CertifyError as error:
        if keeper.best.threshold and not isinstance(error, BadInput):
            return keeper.finish(keeper.best.cut_short(str(error)))
        keeper.withdraw()
        raise
