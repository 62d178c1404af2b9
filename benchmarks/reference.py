"""Stein's condition and the risk, from the definitions. Nothing here comes from certify.

Each reference has `moments(s, level)`, which is G, -G′ and G″ in mpmath up to a common factor, and
`scan(grid)`, the same on a whole grid, in floats where that is faster. The scan only locates peaks.
"""

import math
import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import mpmath as mp
import numpy as np
from mpmath.calculus.quadrature import GaussLegendre

_NAMES = "exp log sqrt pi gamma hyp1f1 hyperu besseli besselk"
_EXACT = {name: getattr(mp, name) for name in _NAMES.split()} | {"number": mp.mpf}
_EXACT["exp"] = lambda x: mp.exp(x) if x > -1e60 else mp.mpf(0)
_FLOATS = {"exp": np.exp, "log": np.log, "sqrt": np.sqrt, "pi": np.pi, "number": float}


@cache
def _compiled(text):
    source = text.replace("(1-t)", "(v*t)").replace("^", "**")
    source = re.sub(r"(?<![\w.])(\d+\.?\d*(?:e-?\d+)?)", r"number('\1')", source)
    return compile(source, "<formula>", "eval")


def value(text, functions=_EXACT, **variables):
    """A formula of the input language, in mpmath or on arrays of floats."""
    return eval(_compiled(text), functions, variables)


def excess(g, k, s):
    """-N over the size of its terms. Stein's condition fails just where this is positive."""
    terms = k * g[1] / g[0], -2 * s * g[2] / g[0], s * (g[1] / g[0]) ** 2
    return -sum(terms) / sum(map(abs, terms))


@cache
def _gauss(level):
    return GaussLegendre(mp.mp).calc_nodes(3 + level, 100 << level)


def _integrate(f, cuts, level):
    """The integral of a vector function whose first entry is positive and sets the scale.

    Panels are halved until that entry changes little on each, or is negligible there.
    """
    height = cache(lambda x: mp.log(f(x)[0] + mp.mpf(2) ** -(2**200)))
    panels, kept, top = list(pairwise(cuts)), [], -mp.inf
    for depth in range(200):
        rows = [(a, b, *map(height, (a, (a + b) / 2, b))) for a, b in panels]
        top, panels = max([top, *(max(row[2:]) for row in rows)]), []
        for a, b, left, middle, right in rows:
            bend, below = abs(left + right - 2 * middle), top - max(left, middle, right)
            if below > 30 * (1 + level) + (depth < 60) * min(bend, 10 * abs(top)) / 4:
                continue
            if below > 30 * (1 + level) or abs(left - right) + 4 * bend > 8 + below / 2:
                panels += [(a, (a + b) / 2), ((a + b) / 2, b)]
            else:
                kept.append((a, b))
        if not panels:
            break
    nodes = [
        ((a + b + x * (b - a)) / 2, w * (b - a) / 2) for a, b in kept for x, w in _gauss(level)
    ]
    columns = zip(*(f(x) for x, _ in nodes), strict=True)
    return [mp.fdot(column, (w for _, w in nodes)) for column in columns]


def _float_nodes(cuts):
    x, w = _FLOAT_RULE
    a, b = np.array(cuts[:-1], float)[:, None], np.array(cuts[1:], float)[:, None]
    return ((a + b + x * (b - a)) / 2).ravel(), (w * (b - a) / 2).ravel()


_FLOAT_RULE = np.polynomial.legendre.leggauss(12)
_FAR = [1.5**n for n in range(1, 17)]


class Part(NamedTuple):
    """A density on lower < x < upper, with bumps at `marks`. Without one, an atom at `lower`."""

    density: str
    lower: str = "0"
    upper: str = ""
    marks: tuple[float, ...] = ()
    weight: str = ""

    def cuts(self, inner):
        """Panel ends in log x."""
        lower = mp.log(value(self.lower)) if self.lower != "0" else min(inner)
        upper = mp.log(value(self.upper)) if self.upper else max(inner)
        marks = [math.log(x) for x in self.marks]
        return [mp.mpf(x) for x in (lower, *sorted({*inner, *marks}), upper) if lower <= x <= upper]


class Mixture:
    """Gⱼ(s) = ∫ t^(k/2+j)·exp(-st)·h(v) dv, with t = 1/(1+v). A weighted part is normalised."""

    grid = np.concatenate([np.geomspace(1, 1e3, 36), np.geomspace(2e3, 1e9, 14)])
    #: Points beyond the grid at which a proof is compared too.
    far = ()

    def __init__(self, k, parts):
        self.k, self.parts, self._masses = k, parts, {}
        with np.errstate(all="ignore"):
            self._t, self._logs = np.concatenate([self._table(part) for part in parts], axis=1)

    def _table(self, part):
        if not part.density:
            t, weights = 1 / (1 + np.array([value(part.lower, _FLOATS)])), np.ones(1)
        else:
            step = min(1.5, 5 / math.sqrt(self.k))
            inner = [*(-0.7 - x for x in _FAR), *np.arange(-0.7, 25, step), *(25 + x for x in _FAR)]
            y, w = _float_nodes(part.cuts(inner))
            v = np.exp(y)
            t = 1 / (1 + v)
            weights = w * v * value(part.density, _FLOATS, v=v, t=t, k=self.k)
            weights = np.nan_to_num(weights, posinf=0)
        scale = value(part.weight, _FLOATS) / weights.sum() if part.weight else 1
        return t, np.log(weights * scale) + self.k / 2 * np.log(t)

    def scan(self, grid):
        logs = self._logs - grid[:, None] * self._t
        with np.errstate(invalid="ignore"):
            weights = np.exp(np.maximum(logs - logs.max(axis=1)[:, None], -200))
        return [weights @ self._t**j for j in range(3)]

    def _share(self, part, power, s, level):
        def kernel(v):
            t = 1 / (1 + v)
            head = t**power * mp.exp(-s * t)
            if part.density:
                head *= v * value(part.density, v=v, t=t, k=mp.mpf(self.k))
            return head, head * t, head * t * t

        if not part.density:
            return kernel(value(part.lower))
        far, peak = [3**n - 1.1 for n in range(8 + level)], float(mp.log(1 + s / self.k))
        inner = [
            *(-x - 0.23 for x in far),
            *far,
            *(peak + x for x in far),
            *(peak - x for x in far[:3]),
        ]
        return _integrate(lambda y: kernel(mp.exp(y)), sorted(set(part.cuts(inner))), level)

    def moments(self, s, level):
        rows = []
        for part in self.parts:
            if part.weight and (part, level) not in self._masses:
                self._masses[part, level] = self._share(part, 0, mp.mpf(0), level)[0]
            scale = value(part.weight) / self._masses[part, level] if part.weight else 1
            rows.append([scale * x for x in self._share(part, mp.mpf(self.k) / 2, s, level)])
        return [sum(column) for column in zip(*rows, strict=True)]


class Beta(Mixture):
    """Euler's integral gives the moments in closed form."""

    far = (10**15,)

    def __init__(self, k, a, b):
        super().__init__(k, [Part(f"t^(({a})+1)*(1-t)^(({b})-1)")])
        self.shapes = a, b

    def moments(self, s, level):
        a, b = map(value, self.shapes)
        alphas = [mp.mpf(self.k) / 2 + a + j for j in range(3)]
        return [mp.beta(alpha, b) * mp.hyp1f1(alpha, alpha + b, -s) for alpha in alphas]


class Spherical:
    """G(s) = exp(-s)·∫ ₀F₁(k/2; sy)·exp(-y)·λ(r) dr, with y = r²/2 and λ the density of r."""

    grid = np.geomspace(0.05, 250, 40)
    far = (10**4,)

    def __init__(self, k, part):
        self.k, self.part = k, part
        inner = [*(-x for x in _FAR[:12]), *np.log(np.arange(0.4, 42, 1.1))]
        x, w = _float_nodes(part.cuts(inner))
        r, n = np.exp(x), np.arange(400)
        self._factorials = np.array([math.lgamma(j + 1) for j in n])
        rising = np.array([math.lgamma(j + k / 2) for j in n])
        terms = np.exp(n[:, None] * np.log(r * r / 2) - r * r / 2 - rising[:, None])
        with np.errstate(all="ignore"):
            self._c = terms @ np.nan_to_num(w * r * value(part.density, _FLOATS, r=r, k=k))

    def scan(self, grid):
        n, c = np.arange(len(self._c) - 2), self._c
        poisson = np.exp(n * np.log(grid)[:, None] - grid[:, None] - self._factorials[:-2])
        return [poisson @ x for x in (c[:-2], -np.diff(c)[:-1], np.diff(c, 2))]

    def moments(self, s, level):
        nu, u = mp.mpf(self.k) / 2, mp.sqrt(2 * s)

        def kernel(x):
            r = mp.exp(x)
            y = r * r / 2
            head = r * value(self.part.density, r=r, k=2 * nu) * mp.exp(-y - s)
            f0, f1 = mp.hyp0f1(nu, s * y), mp.hyp0f1(nu + 1, s * y) * y / nu
            f2 = (y * f0 - nu * f1) / s
            return head * f0, head * (f0 - f1), head * (f0 - 2 * f1 + f2)

        far = [*(-(3**n) for n in range(6)), 0, 1, *(mp.log(u + d) for d in (0, 3, 30 + self.k))]
        return _integrate(kernel, sorted(set(self.part.cuts(far))), level + 1)


class Given:
    """The marginal is a formula in u or s, and is differentiated numerically."""

    grid = np.concatenate([[1e-8, 1e-4], np.geomspace(0.01, 300, 16), [3e3, 1e5, 1e9]])
    far = (10**15,)

    def __init__(self, k, text):
        self.k, self.text = k, text

    def moments(self, s, level):
        h = s * mp.mpf(10) ** -(15 << level) / (1 + s)
        with mp.workdps((50 << level) + 3 * abs(int(mp.log10(s)))):
            left, middle, right = (
                value(self.text, s=x, u=mp.sqrt(2 * x), k=mp.mpf(self.k)) for x in (s - h, s, s + h)
            )
            return (
                1,
                (left - right) / (2 * h * middle),
                (left + right - 2 * middle) / (h * h * middle),
            )

    def scan(self, grid):
        return np.array([self.moments(mp.mpf(s), 0) for s in grid], float).T


def peaks(reference, zooms=3):
    """The local maxima of the excess on the grid, as (excess, s), highest first."""

    def heights(grid):
        return excess(reference.scan(grid), reference.k, grid)

    grid, found = reference.grid, []
    y = np.nan_to_num(heights(grid), nan=2)  # Only a very light tail underflows.
    padded = np.concatenate([[-3], y, [-3]])
    tops = np.flatnonzero((y >= padded[:-2]) & (y >= padded[2:]))
    for i in sorted(tops, key=lambda i: -y[i])[:3]:
        points, values = grid, y
        for _ in range(zooms if 0 < i < len(grid) - 1 and abs(y[i]) < 0.05 else 0):
            points = np.geomspace(points[max(i - 1, 0)], points[min(i + 1, len(points) - 1)], 9)
            i = (values := heights(points)).argmax()
        found.append((values[i], points[i]))
    return sorted(found, reverse=True)


def sign_at(reference, s, levels=4):
    """1 if the condition fails at the rational s, -1 if it holds, and 0 if too close to tell.

    A thin margin is believed only once two levels of accuracy agree on it.
    """
    before = 0
    for level in range(levels):
        with mp.workdps((25 << level) + 2 * len(str(int(s)))):
            point = mp.mpf(s.numerator) / s.denominator
            found = excess(reference.moments(point, level), reference.k, point)
        if abs(found) > 1e-7 or abs(found - before) < abs(found) / 100:
            return 1 if found > 0 else -1
        before = found
    return 0


def risk_excess(reference, theta):
    """Risk minus k, over the mean size of the terms of its unbiased estimate -2N/G²."""
    k, centre = reference.k, math.sqrt(theta**2 + reference.k)
    u, w = _float_nodes(np.linspace(max(centre - 8, 0), centre + 8, 7))
    s, rate = u * u / 2, mp.mpf(theta) ** 2 / 2
    with mp.workdps(15 + 2 * len(str(int(theta)))):
        law = [mp.hyp0f1(k / 2, rate * x) * mp.exp(-rate - x) * mp.sqrt(x) ** (k - 1) for x in s]
        w = w * np.array([x / max(law) for x in law], float)
    g = reference.scan(s)
    terms = np.array([k * g[1] / g[0], -2 * s * g[2] / g[0], s * (g[1] / g[0]) ** 2])
    return -(terms.sum(axis=0) @ w) / (abs(terms).sum(axis=0) @ w)
