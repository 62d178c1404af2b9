"""A prior as it is typed, translated into the text of the claim language."""

from collections.abc import Collection

from certify.claims.errors import BadInput
from certify.claims.language.ranges import Range
from certify.claims.language.syntax import Tree, excerpt, names, parse, replace, show
from certify.claims.normal.catalogue import FORMS, NAMED
from certify.claims.normal.prior_claim import Dimensions
from certify.claims.normal.priors import Prior, parse_prior
from certify.notation.formulas import BRACKETS, Reader
from certify.notation.hypotheses import Family
from certify.notation.laws import CHANGES, LAWS, change_to_variance, expand_law
from certify.notation.messages import brief, suggestion
from certify.notation.ranges import read_ranges
from certify.notation.scope import ALIASES, DIMENSIONS, Scope
from certify.notation.sums import joined_forms
from certify.notation.tokens import GREEK, Token

_KNOWN = [*NAMED, *LAWS, *FORMS, *CHANGES]
_BY_LETTERS = {
    **{name.replace("-", ""): name for name in [*_KNOWN, "horseshoe"]},
    "invgamma": "inverse-gamma",
}
#: The form that `π(v) ∝ ...` means, by its variable. Papers use other letters in several ways.
_HEADS = {"theta": "density", "v": "mixture", "g": "mixture", "kappa": "shrinkage"}
_CHOICES = (
    "mixture(...) for a density of the variance, sd(...) of the standard deviation, "
    "precision(...) of 1/variance, shrinkage(...) of 1/(1+variance), density(...) of θ, "
    "or radial(...) of ‖θ‖"
)
_HORSESHOE = (
    "`horseshoe` usually means one scale for each coordinate, and that prior is not minimax: see "
    "`certify sparse`. For one shared scale, write `half-cauchy`"
)
_WHERE = ("for", "with")
_MAX_NAME_TOKENS = 5
_MAX_SHAPE_TOKENS = 200


def translate(text: str, k: Dimensions) -> Prior:
    reader = PriorReader(text, k)
    tree = reader.prior()
    ranges = ", ".join(map(str, reader.family.ranges))
    where = f" where {ranges}" if ranges else ""
    with reader.blaming(reader.tokens[0], reader.tokens[-1]):
        if whole := joined_forms(tree):
            raise BadInput(
                "a finite mixture may hold only scale mixtures of normals; to add the formulas "
                f"as they are written, give one: {show(whole)}{where}"
            )
        return parse_prior(show(tree) + where)


def is_prior(text: str, given: Collection[str]) -> bool:
    """Whether a text to evaluate is a prior rather than a formula in the `given` names.

    It is if it names a prior, or if k and a radius are given and it uses neither.
    """
    reader = PriorReader(text, Dimensions(3, None), given)
    has_radius = "k" in given and ("u" in given or "s" in given)
    used = {*given, "u", "s", *DIMENSIONS}.intersection(token.text for token in reader.tokens)
    if has_radius and not used:
        return True
    while reader.peek().kind != "end":
        # beta(1, 2) is both a function and a prior.
        is_function = reader.function_ahead() and reader.peek(3).text != "=" and not has_radius
        if reader.peek().text == "∝" or (reader.at_prior() and not is_function):
            return True
        reader.advance()
    return False


class PriorReader(Reader):
    """Outside a prior's brackets, a name is a prior or else part of a weight."""

    def __init__(self, text: str, k: Dimensions, declared: Collection[str] = ()) -> None:
        self._outer = Scope(declared, has_dimension=False)
        super().__init__(text, self._outer)
        self.family = Family((), k)

    def _scope(self, form: str = "", variables: str = "", is_open: bool = False) -> Scope:
        declared, spellings = self._outer.declared, self._outer.spellings
        return Scope(declared, spellings, form=form, variables=variables, is_open=is_open)

    def prior(self) -> Tree:
        """Read everything. The ranges come first, since they say which names are parameters."""
        if len(self.tokens) > 1 and self.tokens[-2].text == ".":
            del self.tokens[-2]
        self.tokens = [t._replace(text="where") if t.text in _WHERE else t for t in self.tokens]
        words = [token.text for token in self.tokens]
        places: dict[str, Token] = {}
        if "where" in words:
            cut = words.index("where")
            self.index = cut + 1
            with self.within(self._scope(is_open=True)):
                ranges: list[Range] = read_ranges(self, set(words[:cut]))
                places = {span.name: self.scope.found[span.name] for span in ranges}
            self.finish()
            self.family, self._outer.declared = self.family._replace(ranges=ranges), list(places)
            self.index = 0
        tree = self._headed() if self._at_head() else self.sum()
        if self.ahead(2) == [",", "where"]:
            self.advance()
        if self.peek().text != "where":
            self.finish()
        for name in sorted(places.keys() - names(tree)):
            hint = "; -k gives the dimensions" if name in DIMENSIONS else ""
            message = f"the parameter {excerpt(name)} does not occur in the prior{hint}"
            self.refuse(message, places[name])
        return tree

    def _at_head(self) -> bool:
        """Whether something like `π(v) ∝` comes next."""
        return self.ahead(5)[1::2] == ["(", ")"] and self.peek(4).text in ("∝", "=")

    def _headed(self) -> Tree:
        first, variable = self.peek(), self.peek(2)
        form = "marginal" if self.ahead(3) == ["m", "(", "x"] else _HEADS.get(variable.text)
        if not form:
            self.refuse(f"say what {variable.spelling} is: write {_CHOICES}", variable)
        return Tree("call", form, (self._formula(form, first),))

    def _name_ahead(self) -> tuple[str, int]:
        """The prior that comes next, and its length in tokens; or "" and 0."""
        words = self.ahead(_MAX_NAME_TOKENS)
        for count in range(len(words), 0, -1):
            if self.peek(count - 1).kind == "name":
                letters = "".join(word for word in words[:count] if word != "-").replace("_", "")
                name, is_called = _BY_LETTERS.get(letters), self.peek(count).text == "("
                is_parameter = words[0] in self._outer.declared and count == 1
                if name and (is_called or not is_parameter) and self._is_law(name):
                    return name, count
        return "", 0

    def _is_law(self, name: str) -> bool:
        """gamma(3) is a number, and gamma(3, 1) a law."""
        if name != "gamma":
            return True
        depth = 0
        for text in self.ahead(_MAX_SHAPE_TOKENS)[1:]:
            if text in BRACKETS:
                depth += 1
            elif text in BRACKETS.values():
                depth -= 1
            if depth == 1 and text in (",", "="):
                return self.peek().spelling.isascii()
            if depth <= 0:
                break
        return False

    def at_prior(self) -> bool:
        return self.scope is self._outer and bool(self._name_ahead()[0])

    def atom(self) -> Tree:
        first = self.peek()
        if self.scope is not self._outer or first.kind != "name":
            return super().atom()
        name, count = self._name_ahead()
        if (
            name
            and self.peek(count).text == "-"
            and self.touches(count)
            and self.touches(count + 1)
        ):
            self._unknown()
        if not name:
            if not (self.scope.knows(first.text) or self.function_ahead()):
                self._unknown()
            return super().atom()
        self.index += count
        if name in FORMS or name in CHANGES:
            return self._form(name, first)
        return self._law(name, first)

    def _unknown(self) -> None:
        first = self.advance()
        name = first.text
        while self.peek().text == "-" and self.peek(1).kind == "name" and self.touches():
            name += self.advance().text + self.advance().text
        if len(first.text) == 1 or (name in GREEK and self.peek().text != "("):
            self.refuse(
                f"{excerpt(first.spelling)} is not a prior, nor a parameter with a range after "
                f"`where`; a formula goes inside {_CHOICES}",
                first,
            )
        name = name.replace("_", "-")
        self.refuse_since(first, f"unknown prior {excerpt(name)}; {suggestion(name, _KNOWN)}")

    def _values(
        self, name: str, keys: Collection[str], closing: str, by_place: bool
    ) -> dict[str, Tree]:
        """Arguments up to the closing bracket: first those by place, and then those by key."""
        given: dict[str, Tree] = {}
        allowed = [*keys, "alpha"] if name == "tilted-beta" else list(keys)
        while not self.take(closing):
            if (given or not by_place) and not self.take(","):
                self.expected(f"an operator, ',' or '{closing}'")
            first = self.peek()
            if self.peek(1).text == "=":
                key, by_place = first.text, False
                self.index += 2
            elif by_place and len(given) < len(keys):
                key = allowed[len(given)]
                is_alone = self.peek(1).text in (",", closing)
                if is_alone and first.text in allowed and first.text != key:
                    message = f"this is the place of {key}: write {key}=... or {first.text}=..."
                    self.refuse(message, first)
            else:
                self.refuse(_usage(name, keys), first)
            if key not in allowed:
                self.refuse(f"{name} has no argument {excerpt(key)}; {_usage(name, keys)}", first)
            if key in given:
                self.refuse(f"an argument of {name} is given twice", first)
            with self.within(self._scope()):
                given[key] = self.enclosed()
        return given

    def _law(self, name: str, first: Token) -> Tree:
        if name == "horseshoe":
            self.refuse(_HORSESHOE, first)
        keys = LAWS[name].parameters if name in LAWS else NAMED[name].parameters
        given = self._values(name, keys, ")", by_place=True) if self.take("(") else {}
        supplied = {*given, "a"} if "alpha" in given else set(given)
        if any(not default and key not in supplied for key, default in keys.items()):
            self.refuse_since(first, _usage(name, keys))
        if name in LAWS:
            with self.blaming(first, self.peek(-1)):
                return expand_law(name, given, self.family)
        return Tree("call", name.replace("-", "_"), _keywords(given))

    def _form(self, name: str, first: Token) -> Tree:
        if not self.take("("):
            self.refuse(_usage(name, ()), first)
        ends: dict[str, Tree] = {}
        while self.peek().text in ("lower", "upper") and self.peek(1).text == "=":
            key = self.advance().text
            if key in ends:
                self.refuse(f"an argument of {name} is given twice", self.peek(-1))
            self.advance()
            with self.within(self._scope()):
                ends[key] = self.enclosed()
            self.close(",")
        if name in CHANGES:
            x, formula = self._free_formula(name)
        else:
            formula = self._formula(name, first)
        later = self._values(name, ("lower", "upper"), ")", by_place=False)
        if later.keys() & ends.keys():
            self.refuse_since(first, f"an argument of {name} is given twice")
        ends |= later
        if name not in CHANGES:
            return Tree("call", name, (formula, *_keywords(ends)))
        with self.blaming(first, self.peek(-1)):
            return change_to_variance(name, x, formula, ends, self.family)

    def _head(self) -> Token | None:
        """Skip `π(v) ∝`, and return its variable."""
        if not self._at_head():
            self.take("∝")
            return None
        self.index += 5
        return self.peek(-3)

    def _formula(self, form: str, first: Token) -> Tree:
        scope, head = self._scope(form, FORMS[form]), self._head()
        if form == "estimator":  # It may use the degrees of freedom.
            scope.aliases["n"] = "n"
        fitting = {"density": ["theta"], "marginal": ["x", *scope.variables]}
        own = fitting.get(form, [*scope.variables, *ALIASES.get(form, ())])
        if head and head.text not in own:
            message = f"{form} does not take the density of {head.spelling}; write {_CHOICES}"
            self.refuse(message, head)
        if head and scope.knows(head.text):
            with self.blaming(head):
                scope.resolve(head)
        with self.within(scope):
            formula = self.enclosed()
        used = names(formula)
        if not used.intersection(scope.variables):
            for alias in used.intersection(ALIASES.get(form, ())):
                self.refuse_since(first, _support(alias))
            if "k" in used and form == "shrinkage":
                message = "k is the dimension, so the formula has no variable; write t or kappa"
                self.refuse_since(first, message)
        return formula

    def _free_formula(self, form: str) -> tuple[str, Tree]:
        """A formula in any one variable, and that variable."""
        scope, head, first = self._scope(is_open=True), self._head(), self.peek()
        with self.within(scope):
            formula = self.enclosed()
        free = [name for name in scope.found if name not in DIMENSIONS] or list(scope.found)
        if len(free) > 1:
            self.refuse(
                f"{form} takes a formula in one variable, but here are {free[0]} and {free[1]}; "
                "give a parameter its range after `where`",
                scope.found[free[1]],
            )
        if not free and (fixed := sorted(names(formula) - {"pi", "e"})):
            self.refuse_since(first, _support(fixed[0]))
        x = free[0] if free else ""
        if head and free and head.text != x:
            self.refuse(f"the formula is in {x}, not in {head.spelling}", head)
        if len(x) == 2 and x.isalpha() and x not in (*GREEK, "sd") and any(map(scope.knows, x)):
            message = f"this can be read in two ways: write {x[0]}*{x[1]}, or rename the variable"
            self.refuse(message, scope.found[x])
        for name in scope.found.keys() - {x}:
            with self.blaming(scope.found[name]):
                scope.record("k", name)
            formula = replace(formula, {name: parse("k")})
        return x, formula


def _support(name: str) -> str:
    return (
        f"the formula has no variable, since {brief(name)} is a constant here; to truncate a "
        "density, use lower= and upper=, not `where`"
    )


def _keywords(given: dict[str, Tree]) -> tuple[Tree, ...]:
    return tuple(Tree("=", key, (value,)) for key, value in given.items())


def _usage(name: str, keys: Collection[str]) -> str:
    if name in FORMS or name in CHANGES:
        variables = " or ".join(FORMS[name]) if name in FORMS else "any one variable"
        return f"{name} takes one formula in {variables}; a density also lower= and upper="
    return f"write {name}({', '.join(key + '=...' for key in keys)})" if keys else "it takes none"
