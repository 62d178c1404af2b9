"""Power series at the end of an interval, and proofs that a function has none there."""

from fractions import Fraction

from certify.checker.algebra.germ import Coefficient, Germ, Germs
from certify.checker.algebra.monomial import Monomial
from certify.checker.algebra.walker import enclose
from certify.checker.analysis import signs
from certify.checker.arithmetic.interval import Interval
from certify.claims.errors import BadInput, Unproved, require
from certify.claims.language.calculus import is_rational_function, substitute
from certify.claims.language.expr import (
    ONE,
    ZERO,
    Expr,
    Symbol,
    exact,
    symbol,
)
from certify.claims.language.meaning import Reading

#: The width of a germ that serves only to show how a function ends.
NARROW = Fraction(1, 2**1024)
_SPARE_TERMS = 8
_REAL = symbol("s")


def germ_at(f: Expr, x: Symbol, point: signs.End, order: int = 12) -> Germ:
    """f just to the right of the point, or near infinity if that is None."""
    return Germs(x, point, 1, NARROW, order)(f)


def final_sign(f: Germ) -> int:
    """The sign of f close enough to its end; 0 only if f is identically zero."""
    return f.like(f.terms[:1]).sign()


def firm_sign(f: Germ) -> int:
    """The final sign of f if f stays away from zero, and otherwise 0."""
    return final_sign(f) if f.terms and f.terms[0][0].growth() >= 0 else 0


def _index(m: Monomial, unit: Fraction) -> int | None:
    """n, if the monomial is x^(n·unit) for a natural number n."""
    if not isinstance(m.p, int | Fraction) or m != Monomial(m.p):
        return None
    n = m.p / unit
    return n.numerator if n >= 0 and n.denominator == 1 else None


def _leading_series(f: Germ, unit: Fraction) -> dict[int, Expr]:
    """The first terms, for as long as they are exact multiples of powers of x^unit."""
    found = {}
    for m, c in f.terms:
        if (n := _index(m, unit)) is None or isinstance(c, Interval):
            break
        found[n] = c
    return found


def series(
    f: Expr, x: Symbol, unit: Fraction, count: int, width: Fraction = NARROW
) -> tuple[list[Expr], Interval]:
    """c and r with f = Σ c[n]·x^(n·unit) + r·x^(count·unit) on 0 < x ≤ width."""
    germ = Germs(x, ZERO, 1, width, count + _SPARE_TERMS)(f)
    known = {n: c for n, c in _leading_series(germ, unit).items() if n < count}
    rest = germ.like(germ.terms[len(known) :]).bounds(Monomial(count * unit))
    return [known.get(n, ZERO) for n in range(count)], rest


def may_be_natural(x: Coefficient) -> bool:
    """False only if x is certainly none of 0, 1, 2, … An exact constant can be one in disguise."""
    lower, upper = (x, x) if isinstance(x, Fraction) else (enclose(x).lower, enclose(x).upper)
    return upper >= 0 and upper // 1 >= lower


def require_no_series(f: Germ, unit: Fraction = ONE) -> None:
    """Prove that f is no power series in x^unit: some term of another kind is really there."""
    rest = f.like(f.terms[len(_leading_series(f, unit)) :])
    require(final_sign(rest) != 0, "the expansion goes on beyond its power series")
    m = rest.terms[0][0]
    foreign = not may_be_natural(exact(m.p) / unit) or m._replace(p=0).growth() != 0
    require(foreign, "the expansion has a term that no power series has")


def continued(f: Expr, x: Symbol, point: Fraction) -> tuple[Expr, Symbol]:
    """f in a variable of either sign, once it is shown to be analytic from the point to past 0."""
    require(point <= 0, "the point is not positive")
    if point == 0:
        return f, x
    extended = substitute(f, {x: _REAL})
    if signs.singular_points(extended, _REAL, point, Fraction(1, 16)):
        raise Unproved("the formula may have a singular point nearer to 0")
    return extended, _REAL


def analytic_value(formula: Reading, x: Symbol, lower: Fraction) -> Expr:
    """The value of a formula that is proved, as typed, to be analytic for all x > lower."""
    f, gaps = formula.discharged(lambda obligation: signs.discharge(obligation, x, lower, None))
    points = signs.singular_points(f, x, lower, None) | gaps
    if points:
        raise BadInput(f"it has a pole or another singular point at {x.name} = {min(points)}")
    return f


def is_algebraic(f: Expr) -> bool:
    """Whether the variables occur only in sums, products and rational powers."""
    return is_rational_function(f, lambda p: isinstance(p, Fraction))
