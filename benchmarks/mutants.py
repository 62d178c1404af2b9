"""The mutants of a source file, and how to put one into a running process. See mutation.py."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple
from zlib import crc32

_REVERSED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_SIGNS = {"positive": "negative", "nonnegative": "nonpositive"}
_SIGNS |= {b: a for a, b in _SIGNS.items()}
_ENDS = {"lower": "upper", "upper": "lower", "top": "bottom", "bottom": "top"}
_ERROR = re.compile(r"error|\.spread|hull\(0,|Interval\(0,|rest != 0|remainder|defect|omitted")
_ROUNDED = re.compile(r"//|>>|isqrt|error")
_SCOPES = (ast.FunctionDef, ast.ClassDef)


class Mutant(NamedTuple):
    file: str
    function: str
    operator: str
    #: The change in words. With the three fields above it names the mutant wherever its line moves.
    change: str
    node: ast.AST
    replacement: str
    #: The probe whose tests can notice the change, then those of its statement, function and file.
    probes: list[str]
    #: Changes when the function does.
    version: int

    @property
    def name(self) -> str:
        return f"{self.file} {self.function} {self.operator}: {self.change}"


def digest(text: str) -> int:
    return crc32(text.encode())


def _called(node: ast.AST) -> str:
    """The name of the function that this node calls, if it is a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", "") or getattr(function, "attr", "")


def _is_requirement(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and bool(re.match(r"_?require(_|$)", _called(node.value)))


def _is_guard(node: ast.AST) -> bool:
    if not isinstance(node, ast.If):
        return False
    return isinstance(node.body[-1], ast.Raise) or ast.unparse(node.body[-1]) == "return False"


def _probe(file: str, function: str, statement: ast.AST) -> str:
    return f"{file} {function} {digest(ast.unparse(statement).splitlines()[0]):x}"


def _statements(node: ast.AST, scope: str = "") -> Iterator[tuple[str, ast.stmt]]:
    """Every statement, with the dotted name of the function or class that holds it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield scope, child
        if not isinstance(child, ast.expr):
            inner = f"{scope}.{child.name}".lstrip(".") if isinstance(child, _SCOPES) else scope
            yield from _statements(child, inner)


def _expressions(node: ast.AST) -> Iterator[ast.AST]:
    """The expressions of one statement, except messages and charges to the work budget."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.JoinedStr) or _called(child) == "spend":
            continue
        if not (
            isinstance(child, ast.Attribute)
            and child.attr in _ENDS
            and _called(node)
            and child is node.func
        ):  # str.lower() is not an end of an interval.
            yield child
        yield from _expressions(child)


def _without_a_part(test: ast.expr, joint: type) -> Iterator[tuple[ast.AST, str, str]]:
    """Each way to leave one part out of a conjunction, or out of a guard's disjunction."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, joint):
        for part in test.values:
            yield part, str(joint is ast.And), f"the part {ast.unparse(part)}"
            yield from _without_a_part(part, joint)
    elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield from _without_a_part(test.operand, ast.Or if joint is ast.And else ast.And)
    elif joint is ast.And and _called(test) == "all" and hasattr(test.args[0], "elt"):
        yield from _without_a_part(test.args[0].elt, joint)
    elif joint is ast.And and isinstance(test, ast.Compare) and len(test.ops) > 1:
        sides = zip([test.left, *test.comparators], test.ops, test.comparators, strict=False)
        links = [ast.unparse(ast.Compare(a, [op], [b])) for a, op, b in sides]
        for link in links:
            yield test, " and ".join(x for x in links if x != link), f"the link {link}"


def _drops(statement: ast.stmt) -> Iterator[tuple[ast.AST, str, str]]:
    if _is_requirement(statement):
        call = statement.value
        if _called(call) == "require":
            yield call, "None", f"require({ast.unparse(call.args[0])})"
            yield from _without_a_part(call.args[0], ast.And)
        else:
            yield call, "None", ast.unparse(call)
    elif _is_guard(statement):
        yield statement.test, "False", f"if {ast.unparse(statement.test)}"
        yield from _without_a_part(statement.test, ast.Or)
    elif isinstance(statement, ast.Return) and statement.value:
        yield from _without_a_part(statement.value, ast.And)


def _is_error_term(term: ast.expr, whole: ast.AST) -> bool:
    text = ast.unparse(term)
    if text == "1" or text.startswith(("len(", "(len(")):
        return bool(_ROUNDED.search(ast.unparse(whole)))
    is_sum = isinstance(term, ast.BinOp) and isinstance(term.op, ast.Add | ast.Sub)
    return not is_sum and bool(_ERROR.search(text))


def _flips(node: ast.AST) -> Iterator[tuple[str, ast.AST, str, str]]:
    """The operator, the node to replace, its replacement and the change in words."""
    show = ast.unparse
    if isinstance(node, ast.Compare):
        for i, op in enumerate(node.ops):
            if type(op) in _REVERSED:
                ops = [*node.ops[:i], _REVERSED[type(op)](), *node.ops[i + 1 :]]
                new = show(ast.Compare(node.left, ops, node.comparators))
                yield "compare", node, new, f"{show(node)} to {new}"
    elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
        for operator, table in (("compare", _SIGNS), ("round", _ENDS)):
            if other := table.get(node.attr):
                yield operator, node, f"({show(node.value)}).{other}", f"{show(node)} to .{other}"
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv | ast.RShift):
        negated = ast.BinOp(ast.UnaryOp(ast.USub(), node.left), node.op, node.right)
        yield "round", node, f"-({show(negated)})", f"{show(node)} the other way"
    elif _called(node) in ("ceil", "floor", "shifted") and isinstance(node.func, ast.Name):
        negated = ast.Call(node.func, [ast.UnaryOp(ast.USub(), node.args[0]), *node.args[1:]], [])
        yield "round", node, f"-{show(negated)}", f"{show(node)} the other way"
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        terms = [(node.right, show(node.left))]
        terms += [(node.left, show(node.right))] if isinstance(node.op, ast.Add) else []
        for term, rest in terms:
            if _is_error_term(term, node):
                yield "round", node, rest, f"{show(node)} without {show(term)}"
    elif isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add):
        is_bound = show(node.target) in ("high", "top")
        if is_bound or _ERROR.search(show(node)):
            yield "round", node.value, "0", f"without {show(node)}"


def mutants(file: str, source: str) -> list[Mutant]:
    """Every mutant of the source, in the order of the text."""
    statements = list(_statements(ast.parse(source)))
    versions: Counter[str] = Counter()
    for function, statement in statements:
        versions[function] += digest(ast.unparse(statement))
    found, seen = [], Counter()
    for function, statement in statements:
        reached = [_probe(file, function, statement), f"{file} {function}", file]
        # A dropped test changes nothing unless it refuses something.
        refused = reached[0]
        if _is_requirement(statement):
            refused = reached[0] + " refused"
        elif _is_guard(statement):
            refused = _probe(file, function, statement.body[0])
        changes = [("drop", *change) for change in _drops(statement)]
        if not isinstance(statement, ast.Raise):
            changes += [x for node in (statement, *_expressions(statement)) for x in _flips(node)]
        for operator, node, replacement, change in changes:
            seen[function, change] += 1
            change += f" (no. {seen[function, change]})" if seen[function, change] > 1 else ""
            probes = [refused if operator == "drop" else reached[0], *reached]
            probes = probes if function else [file] * 4
            found.append(
                Mutant(
                    file,
                    function or "-",
                    operator,
                    change,
                    node,
                    replacement,
                    probes,
                    versions[function],
                )
            )
    return found


def mutated(source: str, mutant: Mutant) -> str:
    """The source with the change made, and every line where it was."""
    node, lines = mutant.node, source.encode().splitlines(keepends=True)
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = b"".join(lines[node.end_lineno - 1 :])[node.end_col_offset :]
    padding = "\n" * (node.end_lineno - node.lineno)
    return f"{before.decode()}({mutant.replacement}{padding}){after.decode()}"


def probed(file: str, source: str, probes: list[str]) -> ast.Module:
    """The source with `__hits__[i] += 1` before each statement of a function.

    The name of probe i is appended to `probes`. A requirement is also counted in a probe that is
    taken back when it returns, which leaves the number of its refusals.
    """

    def count(name: str, like: ast.stmt, sign: str = "+") -> ast.stmt:
        if sign == "+":
            probes.append(name)
        new = ast.parse(f"__hits__[{len(probes) - 1}] {sign}= 1").body[0]
        for node in ast.walk(new):
            ast.copy_location(node, like)
        return new

    tree = ast.parse(source)
    names = {s: _probe(file, function, s) for function, s in _statements(tree) if function}
    for parent in list(ast.walk(tree)):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(parent, field, None)
            if isinstance(block, list) and block and block[0] in names:
                new = []
                for statement in block:
                    new += [count(names[statement], statement), statement]
                    if _is_requirement(statement):
                        new.insert(-1, count(names[statement] + " refused", statement))
                        new.append(count("", statement, "-"))
                setattr(parent, field, new)
    return tree


def _codes(module: CodeType) -> dict[tuple[str, int, int], CodeType]:
    found, seen, pending = {}, Counter(), [module]
    while pending:
        code = pending.pop()
        place = code.co_qualname, code.co_firstlineno
        seen[place] += 1
        found[*place, seen[place]] = code
        pending += [c for c in code.co_consts if isinstance(c, CodeType)]
    return found


def install(functions: list, path: str, source: str, changed: str | ast.Module) -> None:
    """Give the live functions of a file the code of its changed text, wherever they are held."""
    old, new = (
        _codes(compile(text, path, "exec", dont_inherit=True)) for text in (source, changed)
    )
    places = {code: place for place, code in old.items()}
    for function in functions:
        code = new.get(places.get(function.__code__))
        if code and code.co_freevars == function.__code__.co_freevars:
            function.__code__ = code
