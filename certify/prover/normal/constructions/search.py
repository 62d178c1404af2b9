"""The search for a verdict on a construction."""

from collections.abc import Iterator
from contextlib import suppress

from certify.checker.analysis import signs
from certify.checker.normal.constructions import proof as rules
from certify.checker.normal.constructions.mixture import MixtureRoot
from certify.checker.normal.constructions.spherical import SphericalRoot
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, MAX_BITS, precision
from certify.claims.errors import BadInput, Unproved
from certify.claims.language.expr import size_in_bits
from certify.claims.normal.construction import Construction
from certify.prover.choices import Proof, step_of
from certify.prover.normal.constructions import positivity
from certify.prover.normal.properties import is_marginal

#: How many moments to examine, and at what precision.
_EFFORTS = {SphericalRoot: ((6, 128), (16, 256), (32, 512)), MixtureRoot: ((6, 96), (16, 192))}


def search(claim: Construction) -> Proof:
    root = rules.root_of(claim)
    return _stein(root) if claim.asked == "stein" else _is_marginal(root)


def _stein(root: SphericalRoot | MixtureRoot) -> Proof:
    if isinstance(root, MixtureRoot) and root.c1 * root.c2 < 0:
        return "refuted", [step_of("opposite")]
    sign, doubt = step_of("sign"), None
    try:
        rules.sign(root, sign)
    except signs.Negative as found:
        bits = min(MAX_BITS, 4 * DEFAULT_BITS + 2 * size_in_bits(found.point))
        return "refuted", [step_of("witness", at=found.point, bits=bits)]
    except Unproved as error:
        bound = "0" if isinstance(root, SphericalRoot) else "k/s"
        doubt = Unproved(f"phi must not exceed {bound}, and the search {error}")
    verdict, steps = positivity.search(root) if isinstance(root, SphericalRoot) else ("proved", [])
    if verdict == "refuted":
        return verdict, steps
    if doubt:
        raise doubt
    return verdict, [sign, *steps]


def _is_marginal(root: SphericalRoot | MixtureRoot) -> Proof:
    if (formula := root.elementary_marginal()) is not None:
        return is_marginal.for_formula(formula, root.k)
    for step in _obstacles(root):
        with suppress(Unproved, BadInput), precision(step.bits):
            rules.replay_on(root, "is-marginal", "refuted", [step])
            return "refuted", [step]
    if isinstance(root, SphericalRoot):
        with suppress(Unproved):
            if (proof := positivity.search(root))[0] == "refuted":
                return proof
    raise Unproved(
        "m has no closed form that shows a prior, and no obstacle was found: no singular point, "
        "and no fault in those of its first moments that could be enclosed"
    )


def _obstacles(root: SphericalRoot | MixtureRoot) -> Iterator[Step]:
    for order in is_marginal.GERM_ORDERS:
        for point in is_marginal.suspect_points(
            root.phi if isinstance(root, MixtureRoot) else root.k
        ):
            yield step_of("singular", at=point, order=order)
        yield step_of("algebraic", order=order)
    yield from is_marginal.moment_steps(root.coefficients, root.k, _EFFORTS[type(root)])
