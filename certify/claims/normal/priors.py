"""The prior language: text to a `Prior`, and a `Prior` to its canonical text."""

from typing import NamedTuple

from certify.claims.errors import BadInput
from certify.claims.language.meaning import rational, suggestion
from certify.claims.language.ranges import MAX_PARAMETERS, Bound, Range
from certify.claims.language.syntax import (
    Parser,
    Tree,
    excerpt,
    join_hyphens,
    names,
    number_text,
    parse,
    show,
)
from certify.claims.normal.catalogue import FORMS, NAMED

MAX_COMPONENTS = 50
_RESERVED = ("k", "pi", "e", "inf")
#: Never part of a finite mixture, even with weight 0: the first component words the statement.
_STAND_ALONE = ("radial", "density", "marginal", "transform")
_ESTIMATORS = ("estimator", *(name for name in NAMED if NAMED[name].form == "estimator"))
_UNIT = Tree("number", "1")


class Component(NamedTuple):
    """weight·name(formula, key=value, ...). A named prior has no formula."""

    weight: Tree
    name: str
    formula: Tree | None
    arguments: dict[str, Tree]

    def __str__(self) -> str:
        items = [f"{key}={show(value)}" for key, value in self.arguments.items()]
        inside = ", ".join([show(self.formula), *items] if self.formula else items)
        return f"{self.name}({inside})" if inside else self.name


class Prior(NamedTuple):
    """A prior, a finite mixture of priors, or a family of them."""

    components: tuple[Component, ...]
    ranges: tuple[Range, ...]
    #: Only inside a proof about prediction: a parameter c, for the law of √c·θ in place of θ's.
    stretch: str = ""

    def __str__(self) -> str:
        text = str(self.components[0])
        if len(self.components) > 1 or self.components[0].weight != _UNIT:
            text = " + ".join(f"{show(c.weight, 2)}*{c}" for c in self.components)
        return f"{text} where {', '.join(map(str, self.ranges))}" if self.ranges else text

    @property
    def is_prior(self) -> bool:
        """False if only a marginal or an estimator is given, which need not come from a prior."""
        return self.components[0].name not in ("marginal", "transform", *_ESTIMATORS)

    @property
    def is_estimator(self) -> bool:
        return self.components[0].name in _ESTIMATORS


def parse_prior(text: str) -> Prior:
    """Read a prior.

    >>> print(parse_prior("Half_Cauchy"), parse_prior("beta(b=0.5, a=x) where 1 >= x > 0"))
    half-cauchy(scale=1) beta(a=x, b=1/2) where 0 < x <= 1
    """
    parser = Parser(join_hyphens(text))
    tree = parser.expression()
    ranges = _ranges(parser) if parser.take("where") else {}
    parser.finish()
    components = _components(tree, _UNIT, set(ranges))
    if len(components) > MAX_COMPONENTS or len(ranges) > MAX_PARAMETERS:
        raise BadInput(
            f"the limits are {MAX_COMPONENTS} components and {MAX_PARAMETERS} parameters"
        )
    if len(components) > 1 and any(c.name in _STAND_ALONE for c in components):
        raise BadInput("a finite mixture may hold only scale mixtures of normals")
    if any(c.name in _ESTIMATORS and (components[1:] or c.weight != _UNIT) for c in components):
        raise BadInput("an estimator stands alone, with no weight: put it all in estimator(...)")
    if unused := sorted(set(ranges) - names(tree)):
        raise BadInput(f"the parameter {excerpt(unused[0])} does not occur in the prior")
    return Prior(tuple(components), tuple(ranges.values()))


def parse_ranges(text: str) -> tuple[Range, ...]:
    """Read what follows `where`."""
    ranges = _ranges(parser := Parser(text))
    parser.finish()
    if len(ranges) > MAX_PARAMETERS:
        raise BadInput(f"the limit is {MAX_PARAMETERS} parameters")
    return tuple(ranges.values())


def _ranges(parser: Parser) -> dict[str, Range]:
    ranges: dict[str, Range] = {}
    while not ranges or parser.take(",", "and"):
        _add_range(*parser.chain(), ranges)
    return ranges


def _add_range(sides: list[Tree], relations: list[str], ranges: dict[str, Range]) -> None:
    bare = [i for i, side in enumerate(sides) if side.op == "name" and side.text not in _RESERVED]
    fresh = [i for i in bare if sides[i].text not in ranges]
    index = 1 if len(sides) == 3 else (fresh or bare or [-1])[0]
    if index not in bare or len(sides) not in (2, 3):
        raise BadInput("after `where`, give each parameter a range such as 0 < a <= 1 or b >= 1")
    name = sides[index].text
    found = ranges.get(name, Range(name, None, None))
    earlier = list(ranges)[: list(ranges).index(name)] if name in ranges else list(ranges)
    for i, relation in enumerate(relations):
        end = sides[i if i < index else i + 1]
        is_lower = (i < index) == relation.startswith("<")
        if show(end) == ("-inf" if is_lower else "inf"):
            continue
        if found.lower if is_lower else found.upper:
            raise BadInput(f"{excerpt(name)} has two {'lower' if is_lower else 'upper'} bounds")
        if names(end) - {"k", "pi", "e", *earlier}:
            raise BadInput(f"the range of {excerpt(name)} may use only k and earlier parameters")
        bound = Bound(_canonical(end), "=" not in relation)
        found = found._replace(lower=bound) if is_lower else found._replace(upper=bound)
    ranges[name] = found


def _canonical(tree: Tree) -> Tree:
    """Write a rational constant in one standard way, so that 0.5 and 1/2 give one claim."""

    def arithmetic(part: Tree) -> bool:
        integer_power = part.op != "^" or show(part.args[1]).lstrip("-").isdigit()
        return part.op not in ("name", "call") and integer_power and all(map(arithmetic, part.args))

    if not arithmetic(tree):
        return tree
    text = number_text(rational(tree))
    return parse(text) if len(text) <= max(40, len(show(tree))) else tree


def _components(tree: Tree, weight: Tree, parameters: set[str]) -> list[Component]:
    def times(op: str, factor: Tree) -> Tree:
        simple = op == "*" and weight == _UNIT
        return _canonical(factor if simple else Tree(op, args=(weight, factor)))

    def is_weight(part: Tree) -> bool:
        known = part.text.replace("_", "-") in {*NAMED, *FORMS, "horseshoe"} - parameters
        return not known and all(map(is_weight, part.args))

    if tree.op == "+":
        return [c for arg in tree.args for c in _components(arg, weight, parameters)]
    if tree.op in ("*", "/") and not is_weight(tree.args[0]) and is_weight(tree.args[1]):
        return _components(tree.args[0], times(tree.op, tree.args[1]), parameters)
    if tree.op == "*" and is_weight(tree.args[0]):
        return _components(tree.args[1], times("*", tree.args[0]), parameters)
    if tree.op not in ("name", "call"):
        raise BadInput(
            f"{excerpt(show(tree))} is not a prior or a sum of weighted priors; a formula "
            "goes inside mixture(...), shrinkage(...) or another form: see `certify priors`"
        )
    return [_component(tree.text.replace("_", "-"), tree.args, weight)]


def _component(name: str, args: tuple[Tree, ...], weight: Tree) -> Component:
    if name == "horseshoe":
        raise BadInput(
            "`horseshoe` usually means one scale for each coordinate, and that prior is not "
            "minimax: see `certify sparse`. For one shared scale, write `half-cauchy`"
        )
    if name not in NAMED and name not in FORMS:
        raise BadInput(f"unknown prior {excerpt(name)}; {suggestion(name, [*NAMED, *FORMS])}")
    plain = [arg for arg in args if arg.op != "="]
    given = {arg.text: _canonical(arg.args[0]) for arg in args if arg.op == "="}
    if len(given) + len(plain) < len(args):
        raise BadInput(f"an argument of {name} is given twice")
    if name in FORMS:
        whole = name in ("marginal", "transform", "estimator")
        keys = {} if whole else {"lower": "", "upper": ""}
        if len(plain) != 1:
            raise BadInput(f"{name} takes one formula in {' or '.join(FORMS[name])}")
    else:
        keys = NAMED[name].parameters
        if name == "tilted-beta" and "alpha" in given and "a" not in given:
            keys = {"alpha" if key == "a" else key: value for key, value in keys.items()}
        missing = [key for key, default in keys.items() if not default and key not in given]
        if plain or (missing and given.keys() <= keys.keys()):
            raise BadInput(f"write {name}({', '.join(key + '=...' for key in keys)})")
        given = {key: parse(default) for key, default in keys.items() if default} | given
    for key in given.keys() - keys.keys():
        hint = suggestion(key, keys) if keys else "it takes none"
        raise BadInput(f"{name} has no argument {excerpt(key)} here; {hint}")
    ordered = {key: given[key] for key in keys if key in given}
    return Component(weight, name, plain[0] if plain else None, ordered)
