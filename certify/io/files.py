"""Writing files: whole or not at all, and never over different content unless forced."""

import json
import os
import re
import stat
from contextlib import suppress
from functools import partial

from certify.claims.certificate import Certificate, FilePath
from certify.claims.errors import BadInput, Malformed


def _write_draft(draft: str, data: bytes | bytearray, old: os.stat_result | None) -> None:
    """A draft that is to replace a file takes its owner and mode, and is private until then."""
    with open(draft, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as file:
        file.write(data)
    if old:
        if hasattr(os, "chown"):
            with suppress(OSError):  # Only root may give a file away.
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
        with suppress(OSError):  # Some file systems have no modes.
            os.chmod(draft, stat.S_IMODE(old.st_mode))


def _publish(draft: str, target: str) -> bool:
    """Give the draft its name unless that is taken. Of several processes, just one succeeds."""
    try:
        try:
            os.link(draft, target)
        except OSError:  # There may be no hard links here. Reserve the name, then fill it.
            open(target, "xb").close()
            os.replace(draft, target)
    except FileExistsError:
        return False
    return True


def is_same(source: object, path: FilePath) -> bool:
    """Whether an input, which need not be a file, is the file at this path under any name."""
    if not isinstance(source, str | os.PathLike):
        return False
    return os.path.exists(source) and os.path.exists(path) and os.path.samefile(source, path)


def _holds(path: str, data: bytes | bytearray) -> bool:
    with open(path, "rb") as file:
        return file.read(len(data) + 1) == data


def write_file(path: FilePath, data: bytes | bytearray, force: bool = False) -> None:
    """Write a file, or the file that a symbolic link points to. The link stays a link."""
    if os.path.islink(path) and not os.path.exists(path):
        raise BadInput(f"cannot write {path}: it is a symbolic link to nothing")
    if not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise BadInput(f"cannot write {path}: it is not a regular file")
    target = os.path.realpath(path) if os.path.islink(path) else os.fspath(path)
    folder = os.path.dirname(target) or "."
    draft = os.path.join(folder, f".certify-{os.urandom(8).hex()}.tmp")
    try:
        old = os.stat(target) if os.path.exists(target) else None
        if force or old is None:
            with suppress(FileExistsError):  # If it is no folder, the draft's error says so.
                os.makedirs(folder)
            _write_draft(draft, data, old)
        if force:
            os.replace(draft, target)
        elif (old or not _publish(draft, target)) and not _holds(target, data):
            raise BadInput(f"{path} exists and is different; add --force to replace it")
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


def dumps(certificate: Certificate) -> str:
    """The text of a certificate's file, with one step on each line."""
    lines = {key: json.dumps(value) for key, value in certificate.body().items()}
    steps = ",".join(f"\n    {json.dumps(step.data)}" for step in certificate.proof)
    lines |= {"proof": f"[{steps}\n  ]", "producer": json.dumps(certificate.producer)}
    return "{\n" + ",\n".join(f'  "{key}": {text}' for key, text in lines.items()) + "\n}\n"


def default_name(certificate: Certificate) -> str:
    """A file name from the claim and the start of the identifier."""
    claim = certificate.claim
    words = [re.split(r"[(]", claim["prior"])[0], f"k{claim['k']}"] if "prior" in claim else []
    slug = re.sub("[^a-z0-9]+", "-", "-".join([*words, claim["kind"], certificate.verdict]))
    return f"{slug[-80:].strip('-')}-{certificate.identifier[:12]}.json"


def save(certificate: Certificate, path: FilePath, force: bool = False) -> str:
    """Write the certificate to a file, or into a folder under its default name; return the path."""
    target = os.fspath(path)
    if os.path.isdir(target) or not os.path.basename(target):
        target = os.path.normpath(os.path.join(target, default_name(certificate)))
    if os.path.isfile(target) and not force:
        from certify.checker.report import read

        with suppress(Malformed):
            if read(target).identifier == certificate.identifier:
                return target
    write_file(target, dumps(certificate).encode(), force)
    return target
