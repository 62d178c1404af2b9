"""Prove or refute that a shrinkage prior is minimax."""

__version__ = "1.0.0"
