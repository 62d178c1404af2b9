"""Exact expressions in a normal form.

A rational number is a plain `Fraction`. Equal nodes are one object, so `==` is cheap. Building
an expression simplifies it by identities that hold wherever the original is defined, apart from
isolated points; `meaning` records what "defined" requires before that is lost.

`==` and the `is_` tests here mean "is literally". True is a proof, and False proves nothing:
√(3+2√2) - 1 - √2 is 0, yet it is not `== 0`. `signs.constant_sign` decides a value, or raises.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from math import factorial, isqrt, prod
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from certify.claims.context import counted, spend, state
from certify.claims.errors import BadInput

ZERO, ONE, HALF = Fraction(0), Fraction(1), Fraction(1, 2)
_MAX_FOLDED_BITS = 1 << 14
_MAX_GAMMA_SHIFT = 1000
_MAX_IRRATIONAL_SHIFT = 30
_FORKS = ("abs", "atan", "erf", "erfc", "mirrored", "hyp2f1")
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


class Node:
    """An expression other than a rational number.

    `positive` and `nonnegative` are signs evident from its form. `free` holds its variables.
    `rank` orders nodes in the same way in every process. `fork` is an innermost call of one of
    the functions in `pieces`, if the node is such a call or has one that contains a variable.
    """

    positive = nonnegative = False
    free: frozenset[Symbol] = frozenset()
    fork: Call | None = None
    parts: tuple[object, ...] = ()

    @cached_property
    def rank(self) -> int:
        return _rank((type(self).__name__, *self.parts))

    def __add__(self, other: Expr | int) -> Expr:
        return add(self, other) if isinstance(other, Node | Fraction | int) else NotImplemented

    def __mul__(self, other: Expr | int) -> Expr:
        return multiply(self, other) if isinstance(other, Node | Fraction | int) else NotImplemented

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Expr:
        return _scaled(self, -ONE)

    def __sub__(self, other: Expr | int) -> Expr:
        return add(self, -other)

    def __rsub__(self, other: Expr | int) -> Expr:
        return add(other, -self)

    def __truediv__(self, other: Expr | int) -> Expr:
        return product([(self, ONE), (exact(other), -ONE)])

    def __rtruediv__(self, other: Expr | int) -> Expr:
        return product([(exact(other), ONE), (self, -ONE)])


Expr = Fraction | Node


class Symbol(Node):
    def __init__(self, name: str, positive: bool) -> None:
        self.name, self.free = name, frozenset([self])
        self.positive = self.nonnegative = positive


class Sum(Node):
    """constant + Σ coefficient·term. No term is itself a sum."""

    def __init__(self, constant: Fraction, terms: tuple[tuple[Node, Fraction], ...]) -> None:
        self.constant, self.terms = constant, terms
        inner = [term for term, _ in terms]
        self.free, self.fork = variables(*inner), _first_fork(inner)
        if constant.numerator >= 0 and all(t.nonnegative and c.numerator > 0 for t, c in terms):
            self.nonnegative = True
            self.positive = constant.numerator > 0 or any(term.positive for term in inner)


class Product(Node):
    """Π base^exponent. A base whose exponent is not an integer is taken to be nonnegative."""

    def __init__(self, factors: tuple[tuple[Expr, Expr], ...]) -> None:
        self.factors = factors
        inner = [part for factor in factors for part in factor]
        self.free, self.fork = variables(*inner), _first_fork(inner)
        self.positive = all(is_positive(base) for base, _ in factors)
        self.nonnegative = all(is_nonnegative(base) or not is_odd(p) for base, p in factors)


class Call(Node):
    """A named function or constant. `mass` binds the variable of its density."""

    def __init__(self, name: str, args: tuple[Expr, ...]) -> None:
        self.name, self.args = name, args
        self.free = frozenset(x for x in variables(*args) if (name, x.name) != ("mass", "t"))
        self.positive = name in ("e", "pi", "mass", "erfc")
        if name in ("log", "erf", "atan"):
            self.positive = is_positive(args[0] - 1 if name == "log" else args[0])
        self.nonnegative = self.positive or name == "abs"
        self.fork = None if name == "mass" else _first_fork(args)
        if name in _FORKS and not variables(*args[:-1]):
            self.fork = self.fork or self


def _first_fork(parts: Iterable[Expr]) -> Call | None:
    for x in parts:
        if isinstance(x, Node) and x.fork and x.free:
            return x.fork
    return None


_N = TypeVar("_N", bound=Node)
_interned: WeakValueDictionary[tuple[object, ...], Node] = WeakValueDictionary()


def _rank(part: object) -> int:
    if isinstance(part, Node):
        return part.rank
    if isinstance(part, tuple):
        return hash(tuple(map(_rank, part)))
    return hash(tuple(part.encode()) if isinstance(part, str) else part)


def _key(x: Expr) -> object:
    """Equal just if the expressions are, and far quicker to hash than a `Fraction`."""
    return x if isinstance(x, Node) else x.as_integer_ratio()


def _make(kind: type[_N], key: Iterable[object], *parts: object) -> _N:
    """The one node with these parts. `key` tells it from every other node of its kind."""
    node = _interned.get(key := (kind, *key))
    if node is None:
        node = _interned[key] = kind(*parts)
        node.parts = parts
        state.nodes.append(node)
    return cast(_N, node)


def exact(x: Expr | int) -> Expr:
    return Fraction(x) if isinstance(x, int) else x


def variables(*exprs: Expr) -> frozenset[Symbol]:
    free = Node.free
    for x in exprs:
        if isinstance(x, Node):
            free = free | x.free if free else x.free
    return free


def is_integer(x: Expr) -> bool:
    return type(x) is Fraction and x.denominator == 1


def is_odd(x: Expr) -> bool:
    return type(x) is Fraction and x.denominator == 1 and x.numerator % 2 == 1


def is_positive(x: Expr) -> bool:
    return x.positive if isinstance(x, Node) else x.numerator > 0


def is_nonnegative(x: Expr) -> bool:
    return x.nonnegative if isinstance(x, Node) else x.numerator >= 0


def symbol(name: str, positive: bool = False) -> Symbol:
    """A variable. One marked positive may only ever stand for positive values."""
    return _make(Symbol, (name, positive), name, positive)


def apply(name: str, *args: Expr) -> Call:
    """A function call, exactly as given."""
    return _make(Call, (name, *map(_key, args)), name, args)


E, PI = apply("e"), apply("pi")


def terms_of(x: Expr) -> list[tuple[Expr, Fraction]]:
    """x as Σ coefficient·term, with 1 as the term of the constant."""
    if isinstance(x, Sum):
        return [(ONE, x.constant), *x.terms] if x.constant else list(x.terms)
    return [(x, ONE)] if isinstance(x, Node) else [(ONE, x)]


def factors_of(x: Expr) -> tuple[Fraction, tuple[tuple[Expr, Expr], ...]]:
    """x as a rational times Π base^exponent."""
    if not isinstance(x, Node):
        return x, ()
    scale = ONE
    if isinstance(x, Sum) and not x.constant and len(x.terms) == 1:
        x, scale = x.terms[0]
    return scale, x.factors if isinstance(x, Product) else ((x, ONE),)


def add(*items: Expr | int) -> Expr:
    total: dict[Node | None, Fraction] = {}
    for item in items:
        for term, c in terms_of(exact(item)):
            key = term if isinstance(term, Node) else None
            total[key] = counted(total[key] + c) if key in total else c
    spend(10 * len(total))
    terms = [(term, c) for term, c in total.items() if term and c]
    if len(terms) > 1:
        terms.sort(key=lambda pair: pair[0].rank)
    return _sum(total.get(None, ZERO), terms)


def _sum(constant: Fraction, terms: list[tuple[Node, Fraction]]) -> Expr:
    if not terms:
        return constant
    if not constant and len(terms) == 1 and terms[0][1] == 1:
        return terms[0][0]
    key = [_key(constant), *[(term, c.as_integer_ratio()) for term, c in terms]]
    return _make(Sum, key, constant, tuple(terms))


def _scaled(x: Expr, c: Fraction) -> Expr:
    if c is ONE or c == 1 or not c:
        return x if c else c
    if isinstance(x, Sum):
        return _sum(
            x.constant and counted(x.constant * c), [(term, counted(d * c)) for term, d in x.terms]
        )
    return _sum(ZERO, [(x, c)]) if isinstance(x, Node) else counted(x * c)


def multiply(*items: Expr | int) -> Expr:
    nodes, scale = [x for x in items if isinstance(x, Node)], ONE
    for x in items:
        if not isinstance(x, Node):
            scale = x if scale is ONE and type(x) is Fraction else scale * x
    return _scaled(nodes[0] if len(nodes) == 1 else product((x, ONE) for x in nodes), scale)


def power(base: Expr | int, exponent: Expr | int) -> Expr:
    return product([(exact(base), exact(exponent))])


def exp(x: Expr) -> Expr:
    return power(E, x)


def product(factors: Iterable[tuple[Expr, Expr]]) -> Expr:
    """Π base^exponent, with equal bases merged and rational factors pulled out."""
    found: dict[object, tuple[Expr, Expr]] = {}
    for base, p in [piece for factor in factors if factor[1] for piece in _split(*factor)]:
        key = _key(base)
        found[key] = base, counted(found[key][1] + p if key in found else p)
    spend(20 * len(found))
    scale, kept = ONE, []
    for base, p in found.values():
        if type(base) is Fraction and type(p) is Fraction:
            whole = p.numerator // p.denominator
            if whole == 1 or (whole and abs(whole) * size_in_bits(base) <= _MAX_FOLDED_BITS):
                folded = base if whole == 1 else base**whole
                scale, p = counted(folded if scale is ONE else scale * folded), p - whole
        if p:
            kept.append((base, p))
    if any(isinstance(base, Product) and is_integer(p) for base, p in kept):
        return _scaled(product(kept), scale)
    if len(kept) == 1 and kept[0][1] == 1:
        return _scaled(kept[0][0], scale)
    if not kept:
        return scale
    if len(kept) > 1:
        kept.sort(key=lambda pair: _rank(pair[0]))
    return _scaled(_make(Product, [(_key(b), _key(p)) for b, p in kept], tuple(kept)), scale)


def log2(x: Fraction) -> int:
    """An integer within 1 of log₂|x|."""
    return x.numerator.bit_length() - x.denominator.bit_length()


def size_in_bits(x: Fraction) -> int:
    return max(abs(x.numerator), x.denominator).bit_length() - 1


def _split(base: Expr, p: Expr) -> list[tuple[Expr, Expr]]:
    """Write base^p as a list of powers of simpler bases."""
    if not isinstance(base, Node):
        top, bottom = base.as_integer_ratio()
        if top == 0 and not is_positive(p):
            raise BadInput("division by zero")
        if top < 0 and not is_integer(p):
            raise BadInput(f"a power of the negative number {base} is not real")
        if top == 0 or is_integer(p) or (bottom == 1 and top in _PRIMES):
            return [(base, p if top else ONE)]
        return [(factor, p * n) for factor, n in _prime_powers(base)]
    if isinstance(base, Sum):
        content = base.constant or base.terms[0][1]
        content = content if is_integer(p) else abs(content)
        if content != 1:
            alone = not base.constant and len(base.terms) == 1 and content == base.terms[0][1]
            rest = base.terms[0][0] if alone else _scaled(base, 1 / content)
            return _split(content, p) + _split(rest, p)
    if isinstance(base, Product) and p is ONE:
        return [piece for factor in base.factors for piece in _split(*factor)]
    if isinstance(base, Product):
        loose = [] if is_integer(p) else _of_unknown_sign(base)
        if len(loose) == 1 and is_odd(loose[0][1]):
            loose = []  # The whole is nonnegative, so its one doubtful base is too.
        pieces = [x for b, q in base.factors if (b, q) not in loose for x in _split(b, q * p)]
        return [*pieces, (product(loose), p)] if loose else pieces
    if base is E:
        logs = [(t, c) for t, c in terms_of(p) if isinstance(t, Call) and t.name == "log"]
        other = add(p, *(-c * t for t, c in logs)) if logs else p
        return [(E, other), *(piece for t, c in logs for piece in _split(t.args[0], c))]
    return [(base, p)]


def _of_unknown_sign(x: Product) -> list[tuple[Expr, Expr]]:
    return [(base, p) for base, p in x.factors if is_integer(p) and not is_nonnegative(base)]


def _prime_powers(x: Fraction) -> list[tuple[Fraction, int]]:
    """Factor the small primes out of a positive rational, and write a square as one."""
    found = []
    for n, sign in ((x.numerator, 1), (x.denominator, -1)):
        for prime in _PRIMES if n.bit_length() <= _MAX_FOLDED_BITS else ():
            count = 0
            while n % prime == 0:
                n, count = n // prime, count + sign
            found.append((prime, count))
        times = sign
        while 1 < n.bit_length() <= _MAX_FOLDED_BITS and isqrt(n) ** 2 == n:
            n, times = isqrt(n), 2 * times
        found.append((n, times))
    return [(Fraction(factor), count) for factor, count in found if count and factor != 1]


def log(x: Expr) -> Expr:
    """The logarithm, with positive factors taken out as separate terms."""
    scale, factors = factors_of(x)
    if not factors and scale <= 0:
        raise BadInput(f"log({scale}) is not real")
    apart = [(base, p) for base, p in factors if is_positive(base)] + [
        (factor, Fraction(n)) for factor, n in _prime_powers(abs(scale))
    ]
    rest = [(base, p) for base, p in factors if not is_positive(base)]
    if len(factors) == len(rest) == 1 and scale == 1:
        return apply("log", x)
    left = [apply("log", product(rest) * (scale / abs(scale)))] if rest or scale < 0 else []
    return add(*left, *(p if base is E else p * apply("log", base) for base, p in apart))


def gamma(x: Expr) -> Expr:
    """Γ(x). A moderate rational argument is reduced to (0, 1), so that ratios cancel."""
    if isinstance(x, Fraction) and x <= 0 and is_integer(x):
        raise BadInput(f"gamma has a pole at {x}")
    if isinstance(x, Sum) and not x.free and 1 <= x.constant <= _MAX_IRRATIONAL_SHIFT:
        return product([(x - 1, ONE), (gamma(x - 1), ONE)])
    if isinstance(x, Node) or abs(x) * (1 + size_in_bits(x % 1) // 8) > _MAX_GAMMA_SHIFT:
        return apply("gamma", x)
    whole, part = divmod(x, 1)
    if not part:
        return Fraction(factorial(whole - 1))
    rising = prod((part + i for i in range(min(whole, 0), max(whole, 0))), start=ONE)
    base = power(PI, HALF) if part == HALF else apply("gamma", part)
    return base * (rising if whole >= 0 else 1 / rising)
