"""Enclosures that have no certificate, in marked text."""

from collections.abc import Sequence

from certify.api.risks import RiskValues
from certify.reports.theorems.labels import title
from certify.reports.typesetting.grids import Grid


def bounds(ends: Sequence[str]) -> str:
    lower, upper = ends
    return (f"${lower}$" if lower == upper else f"$[{lower}, {upper}]$").replace("inf", "∞")


def risk_table(found: RiskValues) -> Grid:
    rows = [(f"${x}$", bounds(ends)) for x, ends in zip(found.theta, found.risk, strict=True)]
    note = f"The {found.what} of {title(found.claim)}. These are enclosures, with no certificate."
    return Grid((f"${found.measure}$", "Risk"), rows, note)
