"""Conditions after `where`, turned into one range for each parameter that states the same set."""

from itertools import islice, pairwise, permutations
from typing import NamedTuple

from certify.claims.errors import BadInput
from certify.claims.language.ranges import MAX_PARAMETERS, Bound, Range
from certify.claims.language.syntax import Tree, excerpt, names, replace, show
from certify.notation.formulas import Reader
from certify.notation.linear import solve
from certify.notation.messages import two_ways
from certify.notation.scope import CONSTANTS, DIMENSIONS
from certify.notation.tokens import Token

_FIXED = {"k", "inf", *CONSTANTS}
_MAX_ORDERS = 24
_MAX_CLAUSES = 100
_EXAMPLES = "give each parameter a range such as 0 < a <= 1, b >= 1 or a in [1/2, 1)"


class Clause(NamedTuple):
    sides: list[Tree]
    relations: list[str]
    first: Token
    last: Token


def read_clause(reader: Reader) -> Clause:
    """A chain of inequalities, or `a in [0, 1)` as one."""
    first = reader.peek()
    sides, relations = reader.chain()
    if not relations and reader.take("in", "∈"):
        opening = reader.take("[", "(", "]") or reader.expected("an interval such as [0, 1)")
        lower = reader.sum()
        reader.close(",")
        upper = reader.sum()
        closing = reader.take("]", ")", "[") or reader.expected("']' or ')'")
        sides = [lower, sides[0], upper]
        relations = ["<=" if opening == "[" else "<", "<=" if closing == "]" else "<"]
    return Clause(sides, relations, first, reader.peek(-1))


def read_ranges(reader: Reader, in_prior: set[str]) -> list[Range]:
    """Read on from `where`, in an open scope. `in_prior` holds the words that came before."""
    clauses = _clauses(reader)
    dimension = _dimension_names(reader, clauses, in_prior)
    clauses = [c._replace(sides=[replace(side, dimension) for side in c.sides]) for c in clauses]
    parameters = [name for name in reader.scope.found if name not in dimension]
    if len(parameters) > MAX_PARAMETERS:
        extra = reader.scope.found[parameters[MAX_PARAMETERS]]
        reader.refuse(f"the limit is {MAX_PARAMETERS} parameters", extra)
    errors = []
    for order in islice(permutations(parameters), _MAX_ORDERS):
        try:
            ranges = _in_order(reader, clauses, order)
        except BadInput as error:
            errors.append(error)
        else:
            _require_clear_commas(reader, clauses, ranges)
            return ranges
    raise errors[0]


def _require_clear_commas(reader: Reader, clauses: list[Clause], ranges: list[Range]) -> None:
    """In print, 0 < a, b < 1 gives both ends to both names, unless either has another end."""
    ends = {Tree("name", name): [end.value for end in pair if end] for name, *pair in ranges}
    for left, right in pairwise(clauses):
        relations = left.relations + right.relations
        is_chain = len(relations) == 2 and relations[0][0] == relations[1][0]
        if not is_chain or reader.text[left.last.end : right.first.start].count("and"):
            continue
        (start, a), (b, stop) = left.sides, right.sides
        if ends.get(a) == [start] and ends.get(b) == [stop] and a.text not in names(stop):
            head, tail = f"{show(start)} {relations[0]}", f"{relations[1]} {show(stop)}"
            both = ", ".join(f"{head} {x.text} {tail}" for x in (a, b))
            message = two_ways(both, f"{head} {a.text} and {b.text} {tail}")
            reader.refuse(message, left.first, right.last)


def _clauses(reader: Reader) -> list[Clause]:
    """In `a, b > 0`, both names get the condition."""
    clauses: list[Clause] = []
    waiting: list[Clause] = []
    while not (clauses or waiting) or reader.take(",", "and"):
        if reader.peek(-1).text == ",":
            reader.take("and")
        clause = read_clause(reader)
        if len(clauses) + len(waiting) >= _MAX_CLAUSES:
            reader.refuse(f"the limit is {_MAX_CLAUSES} conditions", clause.first)
        if not clause.relations:
            continues_chain = bool(clauses) and clauses[-1].sides[-1].op == "name"
            if clause.sides[0].op != "name" or continues_chain:
                reader.refuse(f"after `where`, {_EXAMPLES}", clause.first, clause.last)
            waiting.append(clause)
            continue
        subject = Tree("name", clause.first.text)
        if waiting and subject not in clause.sides:
            break
        for other in waiting:
            sides = [other.sides[0] if side == subject else side for side in clause.sides]
            clauses.append(clause._replace(sides=sides))
        clauses.append(clause)
        waiting = []
    if waiting:
        reader.refuse(f"after `where`, {_EXAMPLES}", waiting[0].first)
    return clauses


def _dimension_names(reader: Reader, clauses: list[Clause], in_prior: set[str]) -> dict[str, Tree]:
    """Which of p and d stand for k: those that no clause gives a range."""
    seen: set[str] = set()
    ranged: set[str] = set()
    for clause in clauses:
        used = set().union(*map(names, clause.sides)) - _FIXED
        middle = clause.sides[1:2] if len(clause.sides) == 3 else clause.sides
        bare = [side.text for side in middle if side.op == "name" and side.text in used - seen]
        subjects = used if len(used) == 1 else set(bare[:1]) & in_prior
        for name in subjects & set(DIMENSIONS) & (seen - ranged):
            message = f"{name} is used both as the dimension and as a parameter"
            reader.refuse(message, clause.first, clause.last)
        ranged |= subjects
        seen |= used
    found = [name for name in DIMENSIONS if name in seen - ranged]
    for name in found:
        with reader.blaming(token := reader.scope.found[name]):
            reader.scope.record("k", token.spelling)
    return dict.fromkeys(found, Tree("name", "k"))


def _in_order(reader: Reader, clauses: list[Clause], order: tuple[str, ...]) -> list[Range]:
    """Each inequality bounds the last of its parameters."""
    ranges = {name: Range(name, None, None) for name in order}
    for sides, relations, first, last in clauses:
        for i, relation in enumerate(relations):
            small, large = sides[i : i + 2] if "<" in relation else (sides[i + 1], sides[i])
            used = names(small) | names(large)
            with reader.blaming(first, last):
                if not (present := [name for name in order if name in used]):
                    raise BadInput(f"after `where`, {_EXAMPLES}; -k gives the dimensions")
                name = present[-1]
                ranges[name] = _bounded(ranges[name], small, large, "=" not in relation)
    return list(ranges.values())


def _bounded(known: Range, small: Tree, large: Tree, strict: bool) -> Range:
    x = Tree("name", known.name)
    if (show(small), large) == ("-inf", x) or (small, show(large)) == (x, "inf"):
        return known
    if "inf" in names(small) | names(large):
        raise BadInput("only a parameter's lower end may be -inf, and its upper end inf")
    end, is_upper = solve(small, large, known.name)
    if known.upper if is_upper else known.lower:
        raise BadInput(f"{excerpt(known.name)} has two {'upper' if is_upper else 'lower'} bounds")
    bound = Bound(end, strict)
    return known._replace(upper=bound) if is_upper else known._replace(lower=bound)
