"""Seeded random priors of every kind, each with a reference that knows its marginal.

A shape is a function of a random source, k, and two numbers given as text: `a`, for which t has a
density like t^(a-1) at 0, and a free parameter `p` between 1/20 and 20. Stein's Q tends to
k/2 + a + 2, so a = k/2 - 2 is exactly borderline at infinity.
"""

import random
from fractions import Fraction
from typing import NamedTuple

from reference import Beta, Given, Mixture, Part, Spherical, peaks

SMALL = ["1/4", "1/3", "1/2", "2/3", "1", "1", "3/2", "2", "3"]
SCALES = ["1/10", "1/2", "1", "2", "3", "5", "10", "50"]


def beta(rng, k, a, p):
    if rng.random() < 0.15:
        return f"shrinkage(t^({a}-1)*(1-t)^({p}-1))", Beta(k, a, p)
    return f"beta(a={a}, b={p})", Beta(k, a, p)


def named(rng, k, a, p):
    b, c, sigma = rng.choice(SMALL), rng.choice(SMALL), rng.choice(["-3", "-1/2", "1/2", "9/10"])
    head, df = f"t^({a}+1)*(1-t)^({b}-1)", f"2*({a})"
    rows = [
        (f"strawderman(a=1-({a}))", Part(f"t^({a}+1)")),
        (f"hyper-g(a=2*({a})+2)", Part(f"(1+v)^(-({a})-1)")),
        (f"half-cauchy(scale={p})", Part(f"1/(sqrt(v)*(({p})^2+v))")),
        (f"berger(a=1-({a}), rho=1+{p})", Part(f"t^({a}+1)", p)),
        (f"tilted-beta(a={a}, b={b}, tau={p}-5)", Part(f"{head}*exp((5-{p})*t)")),
        (
            f"tilted-beta(a={a}, b={p}, sigma={sigma}, gamma={c})",
            Part(f"t^({a}+1)*(1-t)^({p}-1)*(1-({sigma})*t)^(-{c})"),
        ),
        (
            f"tilted-beta(a={a}, b={b}, sigma={sigma}, gamma={p}-3, tau={c})",
            Part(f"{head}*(1-({sigma})*t)^(3-{p})*exp(-{c}*t)"),
        ),
        (f"student-t(df={df}, scale={p})", Part(f"v^(-({a})-1)*exp(-({a})*({p})^2/v)")),
    ]
    text, part = rows[-1] if (i := rng.randrange(9)) > 7 else rows[i]
    if text.startswith("student") and Fraction(a) <= 0:
        text, part = rows[2]
    return text, Mixture(k, [part])


def _density(rng, a, p):
    """A density of v that is like v^(-a-1) at infinity, or now and then lighter."""
    b, c, d = rng.choice(SMALL), rng.choice(SCALES), rng.choice(SMALL)
    power, centre, width = f"(1+v)^(-({a})-1)", rng.choice([3, 10, 40, 300]), rng.choice([2, 5, 20])
    shapes = [
        f"v^({p}-1)*({c}+v)^(-({a})-{p})",
        f"v^({b}-1)*({p}+v)^(-({a})-{b})",
        f"v^({b}-1)*(1+{p}*v^({d}))^(-({a}+{b})/({d}))",
        f"{power}*({p}+v)/({c}+v)",
        f"{power}*({p}+v^2)/({c}+v+v^2)",
        f"{power}*log(1+{p}+v)^({d})",
        f"{power}/log(1+{p}+v)^({d})",
        f"({p}+v)^(-({a}))*log(1+{c}/v)",
        f"log(v)/(v-1)*v^({b}-1)*({p}+v)^(1-({a})-{b})",
        f"v^(-({a})-1)*exp(-{p}/v)",
        f"v^(-({a})-1)*exp(-{p}/v)*({c}+v)/(1+v)",
        f"{power}*exp(-{p}/sqrt(v))",
        f"{power}*exp(({p}-4)/({c}+v))",
        f"(1-exp(-v/{p}))/v*({c}+v)^(-({a}))",
        f"{power}+({c}+v)^(-({a})-1-{d})/{p}",
        f"{power}+v^({b}-1)*exp(-{d}*v)/{p}",
        f"{power}/(1+sqrt({c}/(v+{p})))",
        f"{power}*(1+exp(-({width}*(v/{centre}-1))^2)/(4*{p}))",
        f"{power}*(1+1/(4*{p})/(1+({width}*(v/{centre}-1))^2))",
        f"v^({b}-1)*exp(-(v/{p})^({d}))",
        f"exp(-log(v/{c})^2/{p})/v",
    ]
    shape = rng.choice(shapes)
    offsets = (-64, -32, -16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 5, 8, 16, 32, 64)
    bump = [centre * (1 + x / width) for x in offsets if x > -width]
    return Part(shape, marks=tuple(bump) if f"v/{centre}-1" in shape else ())


def mixture(rng, k, a, p):
    b, c, draw = rng.choice(SMALL), rng.choice(SCALES), rng.random()
    if draw < 0.2:
        tilt = rng.choice(
            [
                f"(1-t)^({b}-1)/(1+{p}*t)",
                f"(1-t)^({p}-1)*(1+{c}*t^2)",
                f"(1-t)^({p}-1)*log(1+1/t)",
                f"(1-t)^({b}-1)*exp(-{p}*t^2)",
                f"(1-t)^({b}-1)*exp(-{p}*sqrt(t))",
                f"exp(-{p}*t/(1-t))",
            ]
        )
        text = rng.choice([f"shrinkage(t^({a}-1)*{tilt})", f"kernel(t^(k/2+({a})-1)*{tilt})"])
        return text, Mixture(k, [Part(f"t^({a}+1)*{tilt}")])
    part, ends = _density(rng, a, p), ""
    if draw > 0.88:
        part, ends = part._replace(lower=c), f", lower={c}"
    elif draw > 0.85:
        part, ends = part._replace(upper=f"10*{c}"), f", upper=10*{c}"
    return f"mixture({part.density}{ends})", Mixture(k, [part])


def finite(rng, k, a, p):
    a = a if Fraction(a) >= Fraction(1, 4) else "1/2"
    b, c, v = rng.choice(SMALL), rng.choice(SCALES), rng.choice(["0", "0", "1/2", "1", "4", "30"])
    slabs = [
        (f"beta(a={a}, b={b})", f"t^({a}+1)*(1-t)^({b}-1)"),
        (f"strawderman(a=1-({a}))", f"t^({a}+1)"),
        (f"student-t(df=2*({a}))", f"v^(-({a})-1)*exp(-({a})/v)"),
        (f"mixture(({c}+v)^(-({a})-1))", f"({c}+v)^(-({a})-1)"),
        ("half-cauchy", "1/(sqrt(v)*(1+v))"),
    ]
    others = [("student-t(df=5)", "v^(-7/2)*exp(-5/(2*v))"), ("mixture(exp(-v))", "exp(-v)")]
    slab, other = rng.choice(slabs), rng.choice([(f"normal(v={v})", "")] * 6 + others)
    parts = [Part(slab[1], weight=p), Part(other[1], "0" if other[1] else v, weight="1")]
    return f"{p}*{slab[0]} + {other[0]}", Mixture(k, parts)


def radial(rng, k, a, p):
    c, d, m = rng.choice(SCALES[1:6]), rng.choice(SMALL), f"(k+2*({a}))"
    density = rng.choice(
        [
            f"({p}+r^2)^(-{m}/2)",
            f"({p}+r^4)^(-{m}/4)",
            f"({p}+r)^(-{m})",
            f"r^(-1)*({p}+r^2)^((1-{m})/2)",
            f"({p}+r^2)^(1-{m}/2)/({c}+r^2)",
            f"({c}+r^2)^(-{m}/2)*(1+exp(-r^2)/{p})",
            f"({p}+r^2)^(-{m}/2)*log(2+r^2)",
            f"exp(-r^({d})/{p})",
        ]
    )
    part, ends, draw = Part(f"r^(k-1)*{density}"), "", rng.random()
    if draw < 0.1:
        part, ends = part._replace(lower=d), f", lower={d}"
    elif draw < 0.15:
        part, ends = part._replace(upper=c), f", upper={c}"
    text = rng.choice([f"radial({part.density}{ends})", f"density({density}{ends})"])
    return text, Spherical(k, part)


def marginal(rng, k, a, p):
    c, d, m = rng.choice(SCALES), rng.choice(SMALL), f"(k/2+({a}))"
    formula = rng.choice(
        [
            f"({p}+s)^(-{m})",
            f"({p}+u)^(-2*{m})",
            f"({p}+s^2)^(-{m}/2)",
            f"({c}+s)^(-{m})+exp(-s)/{p}",
            f"({c}+s)^(-{m})*({p}+s)/(1+s)",
            f"({p}+s)^(-{m})*log(2+s)",
            f"(u^(-{m})+(1+u^2)^(-{d})/{p})^2",
            f"((1-exp(-s))/s)^{m}*({p}+s)/(1+s)",
            f"(1+s)^(-{m})*exp(({p}-3)/(1+s))",
            f"hyp1f1({m}, {m}+{p}, -{d}*s)",
            f"exp(-u^({d})/{p})",
        ]
    )
    forms = [f"marginal({formula})"] * 3
    forms += [f"transform(u^((k-1)/2)*exp(u^2/2)*({formula.replace('s', '(u^2/2)')}))"]
    return rng.choice(forms), Given(k, formula)


def minimax(rng, k, a, p):
    return rng.choice([beta, beta, beta, named, finite])(rng, k, a, p)


#: Each kind, and its share of the claims in per cent.
KINDS = {beta: 53, named: 13, mixture: 17, finite: 5, radial: 3, marginal: 7, minimax: 2}


class Claim(NamedTuple):
    kind: str
    #: "random", "bisected" or "borderline".
    placing: str
    prior: str
    k: int
    reference: object


def _decimal(x, digits):
    return f"{x:.{digits}f}".rstrip("0").rstrip(".")


def _bisect(build, holds, fails, digits):
    """Two decimals about 10^-digits apart, on either side of where the condition starts to fail."""

    def failing(x):
        return peaks(build(_decimal(x, digits + 2))[1], 1 + digits // 2)[0][0] > 1e-11

    if (first := failing(holds)) == failing(fails):
        return None
    holds, fails = (fails, holds) if first else (holds, fails)
    while abs(holds - fails) > 10.0**-digits:
        middle = (holds + fails) / 2
        holds, fails = (holds, middle) if failing(middle) else (middle, fails)
    return _decimal(holds, digits + 2), _decimal(fails, digits + 2)


def _setting(rng, shape):
    """A dimension, a, p, and the shape with its other choices fixed."""
    large = [15, 20, 30, 50, 100] if shape in (beta, named, mixture) else []
    k, seed = rng.choice([*range(3, 13), *range(5, 11), *large]), rng.random()
    a = Fraction(rng.randint(max(-4, 3 - 2 * k), max(2 * k - 6, 2)), 4)
    p = rng.choice([*SMALL, "1/10", "3/4", "5", "10"])
    return k, str(a), p, lambda a, p: shape(random.Random(seed), k, a, p)


def straddle(rng, shape):
    """k, and two close priors with references: the condition holds for the first only."""
    while True:
        k, a, p, build = _setting(rng, shape)
        digits = rng.randint(2, 8 if shape is beta else 5)
        if shape is marginal or rng.random() < 0.2:
            digits = min(digits, 3)
        if rng.random() < 0.25:
            vary = lambda x, build=build, p=p: build(x, p)  # noqa: E731
            found = _bisect(vary, 0.75 - k / 2, k / 2 - 1 - rng.random() / 2, digits)
        else:
            vary = lambda x, build=build, a=a: build(a, x)  # noqa: E731
            found = _bisect(vary, 0.05, 20 - rng.random(), digits)
        if found:
            return k, vary(found[0]), vary(found[1])


def claim(seed, kind=None):
    """The claim for a seed. Odd seeds are close to the boundary."""
    rng = random.Random(seed)
    shapes = [shape for shape in KINDS if kind in (None, shape.__name__)]
    (shape,) = rng.choices(shapes, [KINDS[shape] for shape in shapes])
    k, a, p, build = _setting(rng, shape)
    placing = "random" if seed % 2 == 0 else "borderline" if seed % 8 == 1 else "bisected"
    if placing == "bisected":
        k, *pair = straddle(rng, shape)
        prior, reference = rng.choice(pair)
    else:
        prior, reference = build(a if placing == "random" else str(Fraction(k - 4, 2)), p)
    return Claim(shape.__name__, placing, prior, k, reference)
