"""The texts of the rules that show a function of one variable to be nonnegative."""

from certify.claims.certificate import Step
from certify.claims.inequality import Inequality
from certify.claims.language.syntax import parse, show
from certify.reports.proofs.texts import Context, fixed, lemma, say, text_of
from certify.reports.theorems.labels import listed
from certify.reports.typesetting.document import Block
from certify.reports.typesetting.tidying import numeral

RISING = lemma(
    "a differential inequality",
    "If $h(0) ≥ 0$, and $h′ - λh ≥ 0$ on $y ≥ 0$ for some real $λ$, then $h ≥ 0$ on $y ≥ 0$.",
    "This holds because $e^(-λy)h$ does not decrease.",
)


def cover(context: Context, steps: list[Step]) -> str:
    """Why the function that the text has called M is nonnegative."""
    if all(step.rule == "together" for step in steps):
        plain = "The sign of each factor of $M$ is plain from its form, as was found by machine."
        return f"{say(context, 'cover', steps)} {plain}".strip()
    text = say(context, "cover", [step for step in steps if step.rule != "cell"])
    if cells := [step for step in steps if step.rule == "cell"]:
        where = "the rest of the" if any(step.rule == "germ" for step in steps) else "the whole"
        text += f" On {where} interval {say(context, 'cover', cells)}"
    return text.strip()


fixed("cover", "together", "Put $M$ over one denominator, and multiply out the numerator.")
fixed("inequality", "next", "For the next inequality of the chain, define $M$ in the same way.")


@text_of("cover", "cell")
def _cells(context: Context, steps: list[Step]) -> str:
    models = f"{len(steps)} Taylor polynomials with bounded remainders, one for each subinterval"
    if len(steps) == 1:
        models = "a Taylor polynomial with a bounded remainder"
    return f"the sign of $M$ was verified by machine from {models}."


@text_of("cover", "germ")
def _germs(context: Context, steps: list[Step]) -> str:
    places, points = [], []
    for step in steps:
        at, to = show(parse(step.text("at"))), f"${numeral(step.number('to'))}$"
        far = {"inf": f"above {to}", "-inf": f"below {to}"}
        places.append(far.get(at, f"between `{at}` and {to}"))
        points.append(f"${at.replace('inf', '∞')}$" if at in far else f"`{at}`")
    return (
        f"The sign of $M$ {', and '.join(places)} was verified by machine, by expanding at "
        f"{listed(list(dict.fromkeys(points)))} with exact leading terms and a bounded remainder."
    )


@text_of("inequality", "witness")
def _witness(context: Context, steps: list[Step]) -> str:
    return (
        f"The two sides were compared by machine at `{show(parse(steps[0].text('at')))}`, exactly "
        "or by enclosures of their values."
    )


@text_of("inequality", "exponential")
def _exponential(context: Context, steps: list[Step]) -> str:
    order = steps[0].text("order")
    return (
        "Over a common denominator, each divisor and each difference of neighbouring sides has a "
        "numerator that is a sum of polynomials times exponentials. It is enough to show the sign "
        "of each numerator, on each side of 0, as a function of the distance $y$ from 0. Divide it "
        "by its slowest exponential and, if it is negative for large $y$, multiply it by a linear "
        f"factor that is positive on the interval. Call the result $g$, and put $N = {order}$. The "
        f"derivative of $g$ of order $N$ is nonnegative on $y ≥ 0$: apply {RISING} repeatedly, "
        "each time with the least rate that is left, until no coefficient is negative. So $g$ is "
        "at least the sum of the first $N$ terms of its Taylor series at 0, and that polynomial "
        "has the sign required, by Descartes' rule of signs on subintervals. The values at 0 and "
        "the signs of the coefficients were verified by machine, in exact integers."
    )


def argue(context: Context) -> list[Block]:
    claim, steps = context.theorem.claim, context.theorem.certificate.proof
    assert isinstance(claim, Inequality)
    if not context.proved or any(step.rule == "exponential" for step in steps):
        return [say(context, "inequality", steps)]
    which = "first inequality" if len(claim.relations) > 1 else "inequality"
    blocks: list[Block] = [
        "Each side is continuous on the interval, as was verified by machine. Let $M$ be the side "
        f"of the {which} that is claimed to be larger, less the other side."
    ]
    ends = [i for i, step in enumerate(steps) if step.rule == "next"]
    for start, end in zip([-1, *ends], [*ends, len(steps)], strict=True):
        link = say(context, "inequality", [steps[start]]) if start >= 0 else ""
        blocks.append(f"{link} {cover(context, steps[start + 1 : end])}".strip())
    closing = "By continuity this settles the whole interval."
    if any("=" not in relation for relation in claim.relations):
        closing += (
            " For a strict inequality, each point of the interval that these steps leave out was "
            "verified separately."
        )
    return [*blocks, closing]
