"""Every way in which a request can end without a verdict. Any other exception is a bug."""


class CertifyError(Exception):
    """The base of all refusals. The message names the cause."""


class BadInput(CertifyError):
    """The text, the file or the prior is not acceptable."""


class Malformed(BadInput):
    """A file does not follow the certificate format."""


class Unproved(CertifyError):
    """A hypothesis could not be verified.

    In a replay this makes the certificate invalid. In a search it means "try something else",
    and in the end "undecided".
    """


class Imprecise(Unproved):
    """An enclosure is too wide to go on. A smaller region or more bits may help."""


class Rejected(CertifyError):
    """A certificate was needed for some purpose, and it is not valid."""


class LimitReached(CertifyError):
    """The work stopped at a stated limit of time, memory or operations."""


def require(holds: bool, hypothesis: str) -> None:
    """Raise `Unproved` unless the hypothesis was verified."""
    if not holds:
        raise Unproved(f"could not verify that {hypothesis}")
