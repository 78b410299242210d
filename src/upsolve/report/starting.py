"""A folder in which to solve a puzzle."""

import os
from importlib.resources import files
from pathlib import Path

from upsolve.core.errors import InputError, unknown_name
from upsolve.core.wording import printable
from upsolve.problems.builtin.solutions import solutions
from upsolve.report.documents import sample_files
from upsolve.report.teaching import statement, statement_html

_STARTERS = {"python": "main.py", "cpp": "main.cpp", "java": "main.java"}


def start(
    puzzle: str,
    folder: str | os.PathLike[str],
    *,
    language: str = "python",
    mistake: str | None = None,
) -> dict[Path, bool]:
    """Put a starter program, the sample and the statement in a folder, which is made if need be.

    The language is ``python``, ``cpp`` or ``java``. A file that is there already is left as it is.
    ``mistake`` names a wrong Python solution to debug, which takes the starter's place.
    The result maps each file, the program first, to whether it was written.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [path.name for path in start("showdown", folder, language="cpp")]
    ['main.cpp', 'sample.in', 'sample.ans', 'statement.md', 'statement.html']
    """
    given, answer = sample_files(puzzle)
    if language not in _STARTERS:
        raise unknown_name("starter in", language, _STARTERS)
    starter = files(f"upsolve.{puzzle}.teaching") / "starters" / _STARTERS[language]
    wrong = {Path(k).stem: v for k, v in solutions(puzzle).items() if not k.startswith("accepted/")}
    if mistake is not None and mistake not in wrong:
        raise unknown_name("wrong solution", mistake, wrong)
    texts = {
        **({"main.py": wrong[mistake]} if mistake else {starter.name: starter.read_text("utf-8")}),
        "sample.in": given,
        "sample.ans": answer,
        "statement.md": statement(puzzle),
        "statement.html": statement_html(puzzle),
    }
    home = Path(folder)
    try:
        home.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{printable(str(home))} exists and is not a folder") from None
    return {home / name: _create(home / name, text) for name, text in texts.items()}


def _create(path: Path, text: str) -> bool:
    """Write a file unless its name is taken, and return whether it was written."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    try:
        path.write_bytes(text.encode())
    except BaseException:
        path.unlink()  # The next run would keep half a file.
        raise
    return True
