"""Turns whatever stops a command into at most one line, and an exit status."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from upsolve.cli.streams import complain
from upsolve.core.errors import InternalError, Unproven, UpsolveError
from upsolve.core.wording import printable

REJECTED = 1
BAD_INPUT = 2
UNPROVEN = 3
INTERNAL = 4
INTERRUPTED = 130  # This and the next are what a shell reports for the signal.
CLOSED_PIPE = 141


@contextmanager
def no_traceback() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _drop_output()
        sys.exit(CLOSED_PIPE)
    except InternalError:
        raise
    except UpsolveError as error:
        complain(str(error))
        sys.exit(UNPROVEN if isinstance(error, Unproven) else BAD_INPUT)
    except OSError as error:
        _drop_output()
        place = f"{printable(str(error.filename))}: " if error.filename else ""
        complain(f"{place}{error.strerror or error}")
        sys.exit(BAD_INPUT)
    except MemoryError:
        complain("this machine has too little memory for that case")
        sys.exit(BAD_INPUT)


@contextmanager
def own_failures() -> Iterator[None]:
    """Python exits with 1 after an uncaught exception, which would read as a rejected program."""
    try:
        yield
    except Exception as error:
        import traceback

        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
        complain(f"this is a failure of upsolve, not of your program: {printable(cause)}")
        sys.exit(INTERNAL)


def _drop_output() -> None:
    # Python flushes once more as it exits, and would report the same failure again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
