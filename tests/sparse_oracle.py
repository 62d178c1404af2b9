"""Global-local posteriors and risks from their definitions, sharing no code with the package."""

import mpmath as mp
import numpy as np


def _noise(noise, number, exp, sqrt):
    """g and s of the manual."""
    sigma, shape, scale = (number(x) for x in (noise.sigma, noise.shape, noise.scale))
    if noise.kind == "known":
        return (lambda y: exp(-y / (2 * sigma**2))), (lambda y: sigma**2)
    if noise.kind == "exponential":
        return (lambda y: exp(-sqrt(y))), (lambda y: 1 + sqrt(y))
    return (
        lambda y: (1 + y / (2 * scale)) ** (-shape - 0.5),
        lambda y: (2 * scale + y) / (2 * shape - 1),
    )


def exact(x):
    return mp.mpf(x.numerator) / x.denominator


def moments(prior, x):
    """The posterior mean and variance, by Gauss quadrature in log t. Needs a, b ≥ 1/2."""
    a, b, tau, x = map(exact, (prior.a, prior.b, prior.tau, x))
    g, s = _noise(prior.noise, exact, mp.exp, mp.sqrt)
    rule = mp.calculus.quadrature.GaussLegendre(mp.mp).get_nodes(-1, 1, 4, mp.mp.prec)
    weights, kappas = [], []
    for middle in range(-80, int(2 * mp.log((1 + abs(x)) / tau)) + 46, 2):
        for z, weight in rule:
            t = mp.exp(middle + z)
            kappa = 1 / (1 + tau**2 * t)
            kappas.append((kappa, tau**2 * t * kappa))
            weights.append(weight * t**b * (1 + t) ** (-a - b) * mp.sqrt(kappa) * g(kappa * x * x))
    total = mp.fsum(weights)
    kept = mp.fdot(weights, [c for _, c in kappas]) / total
    parts = [c * s(kappa * x * x) + (x * (c - kept)) ** 2 for kappa, c in kappas]
    return x * kept, mp.fdot(weights, parts) / total


def float_moments(prior, xs):
    """The same in floating point, for an array of moderate x."""
    a, b, tau = map(float, (prior.a, prior.b, prior.tau))
    g, s = _noise(prior.noise, float, np.exp, np.sqrt)
    v = np.arange(-25 / b, 2 * np.log((1 + np.abs(xs).max()) / tau) + 45, 0.25)
    odds = tau**2 * np.exp(v)
    kappa, c = 1 / (1 + odds), odds / (1 + odds)
    y = kappa * xs[:, None] ** 2
    weights = np.exp(b * v - (a + b) * np.logaddexp(0, v)) * np.sqrt(kappa) * g(y)
    weights /= weights.sum(axis=1, keepdims=True)
    kept = weights @ c
    parts = c * s(y) + (xs[:, None] * (c - kept[:, None])) ** 2
    return xs * kept, (weights * parts).sum(axis=1)


def curves(prior, sigma0, theta, points=12):
    """R(θ) and W(θ), on Gauss panels that meet at x = 0, where V may have a corner."""
    nodes, weights = np.polynomial.legendre.leggauss(points)
    middles = np.arange(-9, 9) + 0.5 + float(-theta / sigma0) % 1
    z = (middles[:, None] + nodes / 2).ravel()
    density = np.tile(weights / 2, 18) * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
    mean, variance = float_moments(prior, float(theta) + float(sigma0) * z)
    return {"risk": density @ (mean - float(theta)) ** 2, "variance": density @ variance}
