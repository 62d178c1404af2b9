"""The risk of coordinatewise global-local priors. The lemmas are numbered as in docs/sparse.md."""

from certify.checker.sparse.proof import verify

__all__ = ["verify"]
