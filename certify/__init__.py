"""Prove or refute that a shrinkage prior is minimax.

Each name is loaded on first use, so that the checker can be imported without the prover.
"""

from importlib import import_module
from typing import Any

__version__ = "2.1.0"

_HOMES = {
    "BadInput": "claims.errors",
    "CertifyError": "claims.errors",
    "NotExportable": "exporting.errors",
    "Report": "checker.report",
    "Result": "api.deciding",
    "audit": "batch.auditing",
    "bundle": "reports.bundle",
    "check": "api.checking",
    "cite": "reports.citations",
    "construct": "api.constructions",
    "describe": "api.describing",
    "estimate": "api.estimation",
    "evaluate": "api.evaluation",
    "export": "reports.exports",
    "inequality": "api.inequalities",
    "plot": "reports.plots",
    "priors": "api.describing",
    "prove": "api.proving",
    "prove_each": "api.proving",
    "risk": "api.risks",
    "show": "reports.showing",
    "sparse_posterior": "api.sparse",
    "sparse_risk": "api.sparse",
    "sweep": "batch.sweeping",
    "table": "reports.tables",
    "threshold": "api.thresholds",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    return getattr(import_module(f"certify.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *_HOMES])
