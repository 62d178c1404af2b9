"""Prove or refute that a shrinkage prior is minimax.

Each name is loaded on first use, so that the checker can be imported without the prover.
"""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

_HOMES = {
    "BadInput": "claims.errors",
    "CertifyError": "claims.errors",
    "Report": "api",
    "Result": "api",
    "audit": "auditing",
    "bundle": "reports.bundle",
    "check": "api",
    "cite": "reports.citations",
    "construct": "constructions",
    "describe": "describing",
    "estimate": "estimation",
    "evaluate": "evaluation",
    "inequality": "inequalities",
    "plot": "reports.plots",
    "priors": "describing",
    "prove": "api",
    "prove_each": "api",
    "show": "describing",
    "sparse_posterior": "sparse",
    "sparse_risk": "sparse",
    "sweep": "sweeping",
    "table": "reports.tables",
    "threshold": "thresholds",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    return getattr(import_module(f"certify.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *_HOMES])
