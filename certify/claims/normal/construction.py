"""A claim about the function m that a construction builds from φ."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from certify.claims.certificate import require_keys
from certify.claims.errors import BadInput
from certify.claims.language.expr import Symbol
from certify.claims.language.meaning import Reading, meaning, rational
from certify.claims.language.ranges import Range
from certify.claims.language.syntax import Tree, excerpt, names, number_text, parse, replace, show
from certify.claims.normal import wording
from certify.claims.normal.forms import S, U
from certify.claims.normal.prior_claim import Dimensions, PriorClaim, parse_dimensions
from certify.claims.normal.priors import Prior, parse_ranges

#: The letters that a statement uses for itself.
_LETTERS = (*wording.LETTERS, "f", "p", "q", "z", "phi")
#: The variable of φ in each form.
FORMS = {"spherical": U, "mixture": S}
PROPERTIES = ("stein", "is-marginal")
_DEFINITIONS = {
    "spherical": (
        "Let `u = ‖x‖` and let `φ(u)` be `{phi}`. Let `m(x) = (c₁z₁ + c₂z₂)²`, with `c₁ = {c1}` "
        "and `c₂ = {c2}`, where `z₁` and `z₂` are functions of `u` that solve `Δz = φz/2`. If the "
        "indices `p ≤ q` of this equation at `u = 0` are real, `z₂` starts with `u^q`, and `z₁` "
        "starts with `u^p` (times `log(1/u)` if `p = q`) and has no term in `u^q` alone; otherwise "
        "they are any two independent solutions."
    ),
    "mixture": (
        "Let `s = ‖x‖²/2` and let `φ(s)` be `{phi}`. Let `m(x) = (c₁J + c₂)²`, with `c₁ = {c1}` "
        "and `c₂ = {c2}`, where `J(s)` is the integral of `exp(-f(t)/2)` over `t > s`, and `f(t)` "
        "is the integral of `φ` from 1 to `t`."
    ),
}


class Construction(NamedTuple):
    form: str
    phi: Tree
    k: int
    c1: Fraction
    c2: Fraction
    #: What is claimed of m: one of `PROPERTIES`.
    asked: str

    @property
    def kind(self) -> str:
        return "construction"

    @property
    def variable(self) -> Symbol:
        return FORMS[self.form]

    @property
    def subject(self) -> str:
        constants = f"c1 = {number_text(self.c1)}, c2 = {number_text(self.c2)}"
        return f"{self.asked} for {self.form}, phi = {show(self.phi)}, {constants}, k = {self.k}"

    def function(self) -> Reading:
        """φ, as typed."""
        x = self.variable
        return meaning(self.phi, {x.name: x, "k": Fraction(self.k)}, of=x)

    def fields(self) -> dict[str, str]:
        return {
            "kind": self.kind,
            "form": self.form,
            "phi": show(self.phi),
            "k": str(self.k),
            "c1": number_text(self.c1),
            "c2": number_text(self.c2),
            "property": self.asked,
        }

    def conclusion(self, verdict: str, finding: str) -> str:
        return _sentence(self.asked, verdict, True, f"`k = {self.k}`", finding)

    def setting(self) -> str:
        return _definition(self.fields())

    def statement(self, verdict: str, finding: str) -> str:
        return f"{self.setting()} {self.conclusion(verdict, finding)}"


class ConstructionFamily(NamedTuple):
    """The same claim for a range of dimensions or of parameters."""

    form: str
    #: φ, c₁ and c₂, which may use k and the parameters.
    formulas: tuple[Tree, ...]
    ranges: tuple[Range, ...]
    k: Dimensions
    asked: str

    @property
    def kind(self) -> str:
        return "construction"

    @property
    def cases(self) -> PriorClaim:
        """The dimensions and the parameters alone, in the form that regions are cut from."""
        return PriorClaim(self.asked, Prior((), self.ranges), self.k)

    @property
    def subject(self) -> str:
        text = "{property} for {form}, phi = {phi}, c1 = {c1}, c2 = {c2}".format(**self.fields())
        return ", ".join([text, *map(str, self.ranges), self.k.phrase])

    def fields(self) -> dict[str, str]:
        phi, c1, c2 = map(show, self.formulas)
        found = {"kind": self.kind, "form": self.form, "phi": phi, "k": str(self.k)}
        found |= {"c1": c1, "c2": c2, "property": self.asked}
        return found | ({"where": ", ".join(map(str, self.ranges))} if self.ranges else {})

    def member(self, point: Mapping[str, Fraction]) -> Construction:
        """The construction at those values of k and the parameters."""
        values = {name: parse(number_text(x)) for name, x in point.items()}
        phi, *constants = (replace(tree, values) for tree in self.formulas)
        c1, c2 = map(rational, constants)
        return _checked(Construction(self.form, phi, int(point["k"]), c1, c2, self.asked))

    @property
    def new_names(self) -> dict[str, Tree]:
        return wording.new_names(self.cases.prior, _LETTERS)

    def renamed(self) -> "ConstructionFamily":
        """The same family, with no parameter that reads as a letter of the statement."""
        formulas = tuple(replace(tree, self.new_names) for tree in self.formulas)
        ranges = wording.renamed(self.cases.prior, self.new_names).ranges
        return self._replace(formulas=formulas, ranges=ranges)

    def conclusion(self, verdict: str, finding: str) -> str:
        scope = wording.scope(self.k, self.renamed().ranges)
        finding = wording.renamed_in(finding, self.new_names)
        return _sentence(self.asked, verdict, False, scope, finding)

    def setting(self) -> str:
        return _definition(self.renamed().fields())

    def statement(self, verdict: str, finding: str) -> str:
        return f"{self.setting()} {self.conclusion(verdict, finding)}"


def _definition(fields: Mapping[str, str]) -> str:
    """The model, and what m is."""
    return f"{wording.MODEL} {_DEFINITIONS[fields['form']].format(**fields)}"


def _sentence(asked: str, verdict: str, single: bool, scope: str, finding: str) -> str:
    if asked != "stein":
        return wording.sentence(asked, verdict, False, single, scope, finding)
    if verdict == "proved":
        return (
            f"For {scope}, `m > 0` and Stein's condition `Δ√m ≤ 0` holds at every radius "
            "`‖x‖ > 0`, so the estimator `X + ∇log m(X)` is minimax under squared error loss."
        )
    text = "Stein's condition, that `m > 0` and `Δ√m ≤ 0` at every radius `‖x‖ > 0`, fails"
    return f"{wording.scoped(text, verdict, single, scope, finding)} {wording.NOT_A_DISPROOF}"


def _checked(claim: Construction) -> Construction:
    """The claim, if its constants will do and φ can be read."""
    if not (claim.c1 or claim.c2):
        raise BadInput("c1 and c2 are both zero, so m is identically zero")
    x = claim.variable.name
    for name in sorted(names(claim.phi) & set("tvrus") - {x}):
        raise BadInput(f"the {claim.form} form takes phi in {x}, and {name} is the wrong variable")
    claim.function()
    return claim


def read(fields: Mapping[str, str]) -> Construction | ConstructionFamily:
    keys = ("kind", "form", "phi", "k", "c1", "c2", "property")
    require_keys(fields, "the claim", keys, ["where"])
    form, asked = fields["form"], fields["property"]
    for what, value, known in (("form", form, FORMS), ("claim", asked, PROPERTIES)):
        if value not in known:
            raise BadInput(f"unknown {what} {excerpt(value)}; choose from {', '.join(known)}")
    k = parse_dimensions(fields["k"])
    if k.first == k.last and "where" not in fields:
        c1, c2 = (rational(fields[key], {"k": Fraction(k.first)}) for key in ("c1", "c2"))
        return _checked(Construction(form, parse(fields["phi"]), k.first, c1, c2, asked))
    formulas = tuple(parse(fields[key]) for key in ("phi", "c1", "c2"))
    ranges = parse_ranges(fields["where"]) if "where" in fields else ()
    x, used = FORMS[form].name, set().union(*map(names, formulas))
    for name in (bounds.name for bounds in ranges):
        if name == x or name not in used:
            fault = "is the variable of phi" if name == x else "does not occur in phi, c1 or c2"
            raise BadInput(f"the parameter {excerpt(name)} {fault}")
    return ConstructionFamily(form, formulas, ranges, k, asked)
