"""Problem packages for contest systems. A package runs where upsolve is not installed."""

import os
from pathlib import Path

from upsolve.core.contest import load_contest
from upsolve.core.errors import unknown_name
from upsolve.core.files import require_empty, write_folder
from upsolve.export.contents import package_files
from upsolve.export.formats import LAYOUTS

__all__ = ["FORMATS", "export"]

FORMATS = tuple(LAYOUTS)


def export(puzzle: str, folder: str | os.PathLike[str], *, format: str = "legacy") -> None:
    """Write a puzzle's package into a new or empty folder. A failure leaves nothing behind.

    ``verifyproblem`` takes the ``legacy`` format and ``bt`` takes ``2025-09``. Both want the
    folder's name to be small letters and digits only. It takes a few seconds at most.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     export("showdown", folder)
    ...     sorted(os.listdir(folder))
    ['data', 'input_validators', 'problem.yaml', 'problem_statement', 'submissions']
    """
    contest = load_contest(puzzle)
    if format not in LAYOUTS:
        raise unknown_name("format", format, FORMATS)
    require_empty(Path(folder))  # before the slow part
    write_folder(Path(folder), dict(package_files(contest, LAYOUTS[format])))
