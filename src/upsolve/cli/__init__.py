"""The ``upsolve`` command. Each subcommand is a module here, loaded only when it runs."""

import gc
import io
import os
import sys

__all__ = ["main"]


def main() -> None:
    """Run the command on ``sys.argv``, and exit."""
    # No solver multiplies large matrices, and starting BLAS's threads doubles NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Little here is cyclic, and by default the collector takes a tenth of a contest file's time.
    gc.set_threshold(100_000)
    _mend_streams()
    try:
        from upsolve.cli.group import upsolve

        gc.freeze()  # what is imported lives to the end, so the last collection may skip it
        upsolve(prog_name="upsolve")
    except KeyboardInterrupt:  # during the imports, which are most of a short run
        sys.exit(130)


def _mend_streams() -> None:
    """Stand in for a closed stream, and escape what the output's encoding cannot spell."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 - it lives as long as we do
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
