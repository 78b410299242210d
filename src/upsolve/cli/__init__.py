"""The ``upsolve`` command. Each subcommand is in ``commands``, and loads only when it runs."""

import atexit
import gc
import os
import sys

from upsolve.cli import streams
from upsolve.cli.exits import no_traceback, own_failures
from upsolve.core.registry import PUZZLES

__all__ = ["main"]


def main() -> None:
    """Run the command on ``sys.argv``, and exit."""
    _tune()
    streams.make_usable()
    atexit.register(gc.freeze)  # Then the last collection has nothing to trace.
    with own_failures(), no_traceback():
        match sys.argv[1:]:
            case ["solve", name, *files] if name in PUZZLES and _is_one_file_at_most(files):
                # With no option to parse, skip click: it costs a tenth of a contest file's time.
                from upsolve.cli.answers import print_answers

                print_answers(name, files[0] if files else "-")
            case _:
                from upsolve.cli.group import upsolve

                upsolve(prog_name="upsolve")


def _is_one_file_at_most(words: list[str]) -> bool:
    return len(words) <= 1 and not any(word.startswith("-") for word in words)


def _tune() -> None:
    """Settings that suit a short process of our own. The library leaves them alone."""
    # No solver multiplies large matrices, and starting BLAS's threads doubles NumPy's import.
    if "OPENBLAS_NUM_THREADS" not in os.environ:  # The runner keeps our own from the program.
        os.environ.update(OPENBLAS_NUM_THREADS="1", UPSOLVE_OWN_VARIABLES="OPENBLAS_NUM_THREADS")
    # Little here is cyclic, yet by default the collector takes several milliseconds.
    gc.set_threshold(100_000)
    # Allocate a large block and free it. From then on glibc keeps smaller blocks for reuse (see
    # mallopt(3)), so that each case need not get fresh pages from the system.
    bytes(4 << 20)
