"""The life of a worker process. `process.Worker` is the other end.

A request is (pickled function, seconds). Its answer is any number of ("note", text) and
("offer", result), and then ("value", result) or ("error", exception). Each is one pickle.
"""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, NoReturn

from certify.claims.errors import CertifyError
from certify.runtime.progress import listen

Request = tuple[Callable[[], object], float | None]


def _die_with(lifeline: int) -> None:
    """Have Linux kill this process when the pipe's other end, which the parent holds, is closed.

    No code of ours need run for that, so it works inside a long Arb call. Unlike the parent-death
    signal of prctl, it is not set off by the end of the thread that started this process.
    """
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        with suppress(BlockingIOError):
            os.read(lifeline, 1)
            os._exit(0)  # The parent had gone already.


def _read_ahead(read: Callable[[], Request]) -> Callable[[], Request]:
    """Without a lifeline, a thread sees the requests end as soon as Python lets it run."""
    from queue import SimpleQueue
    from threading import Thread

    waiting: SimpleQueue[Request] = SimpleQueue()

    def watch() -> None:
        try:
            while True:
                waiting.put(read())
        finally:
            os._exit(0)

    Thread(target=watch, daemon=True).start()
    return waiting.get


@contextmanager
def _deadline(seconds: float | None) -> Iterator[None]:
    """End this process if the block lasts longer, whether or not Python gets to run."""
    if seconds is None:
        yield
    elif hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
        signal.setitimer(signal.ITIMER_REAL, 0)
    else:
        import faulthandler

        with open(os.devnull, "w") as nowhere:
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            yield
            faulthandler.cancel_dump_traceback_later()


@contextmanager
def undisturbed() -> Iterator[None]:
    """Hold back the time limit during a short block, such as saving a file and saying so."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def limit_memory(megabytes: int, forked: bool) -> None:
    """Bound this process's address space, beyond what a fork took over from its parent."""
    with suppress(ImportError, ValueError, OSError):  # Not every system has or grants this limit.
        import resource

        limit = megabytes << 20
        if forked:
            with open("/proc/self/statm", "rb") as sizes:
                limit += int(sizes.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def _outcome(function: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps(("value", function()), protocol=5)  # It copies arrays only once.
    except CertifyError as error:
        return pickle.dumps(("error", error))
    except MemoryError:
        pass  # The memory is free again only after this block.
    except Exception as error:
        from traceback import format_exc

        trace = format_exc()
        error.add_note(trace)
        with suppress(Exception):  # Not every exception survives pickling.
            return pickle.dumps(("error", pickle.loads(pickle.dumps(error))))
        return pickle.dumps(("error", RuntimeError(trace)))
    return pickle.dumps(("error", MemoryError()))


def _call_pickled(function: bytes) -> object:
    return pickle.loads(function)()


def serve(
    requests: IO[bytes], replies: IO[bytes], lifeline: int | None, first: Request | None = None
) -> NoReturn:
    """Answer requests until the parent has gone."""

    def read() -> Request:
        try:
            function, seconds = pickle.load(requests)
        except (EOFError, pickle.UnpicklingError):
            os._exit(0)
        return partial(_call_pickled, function), seconds

    def write(message: bytes) -> None:
        try:
            replies.write(message)
            replies.flush()
        except OSError:
            os._exit(0)

    def send(kind: str, value: object) -> None:
        write(pickle.dumps((kind, value)))

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if lifeline is not None:
        _die_with(lifeline)
    take = _read_ahead(read) if lifeline is None else read
    while True:
        function, seconds = first or take()
        first = None
        listen(partial(send, "note"), partial(send, "offer"))
        with _deadline(seconds):
            outcome = _outcome(function)
        write(outcome)


def main(lifeline: int | None) -> NoReturn:
    """Serve on standard input and output. Whatever the work prints goes to standard error."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    serve(sys.stdin.buffer, replies, lifeline)
