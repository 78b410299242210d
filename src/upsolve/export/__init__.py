"""Problem packages for contest systems. A package runs where upsolve is not installed."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from upsolve.core.contest import load_contest
from upsolve.core.errors import InputError, unknown_name
from upsolve.core.files import require_empty, write_folder, write_whole
from upsolve.core.numerals import as_integer
from upsolve.core.wording import printable
from upsolve.export import formats
from upsolve.export.contents import package_files

__all__ = ["FORMATS", "export", "time_limit_note"]

FORMATS = tuple(formats.FORMATS)


def export(
    puzzle: str,
    folder: str | os.PathLike[str],
    *,
    format: str = "legacy",
    zip: bool = False,
    scoring: bool = False,
    seed: int | None = None,
) -> Path:
    """Write a puzzle's package, and return its path. A failure leaves nothing behind.

    ``verifyproblem`` takes the ``legacy`` format and ``bt`` takes ``2025-09``. They go into a new
    or empty folder, or with ``zip`` into a new zip file, as ``domjudge`` always does. ``scoring``
    gives the small and large sets their points. The tests are public unless there is a ``seed``.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sorted(os.listdir(export("showdown", folder) / "data"))
    ['sample', 'secret']
    """
    contest, path = load_contest(puzzle), Path(folder)
    if format not in FORMATS:
        raise unknown_name("format", format, FORMATS)
    if scoring and format == "domjudge":
        raise InputError("the domjudge format is pass-fail; for points, use legacy or 2025-09")
    files = package_files(
        contest, format, scoring, None if seed is None else as_integer(seed, "the seed")
    )
    if not zip and format != "domjudge":
        require_empty(path)  # This comes before the slow part.
        write_folder(path, dict(files))
        return path
    if path.suffix.lower() not in (".zip", ".kpp"):
        path = path / f"{puzzle}.zip" if path.is_dir() else Path(f"{path}.zip")
    if os.path.lexists(path):
        raise InputError(f"{printable(str(path))} exists already")
    # The specification wants one folder that is named like the zip. DOMjudge looks at the top.
    top = path.stem if re.fullmatch(r"\w[\w .-]*", path.stem) else puzzle
    prefix = "" if format == "domjudge" else f"{top}/"
    archive = _zipped({prefix + name: text for name, text in files})
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, archive)
    return path


def time_limit_note(puzzle: str, format: str) -> str | None:
    """What a package of this format loses of the puzzle's time limits, if anything."""
    limits = [contest_set.seconds for contest_set in load_contest(puzzle).sets]
    if format == "legacy":
        return (
            "The legacy format has no place for a time limit, so Kattis derives a shorter one from "
            f"the accepted solution. upsolve reads the {limits[-1]:g} s in .timelimit."
        )
    if len(set(limits)) > 1:
        return f"The format has one time limit for all sets, so each gets {limits[-1]:g} s."
    return None


def _zipped(texts: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, text in texts.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # It is a plain file that everyone may read.
            archive.writestr(entry, text, ZIP_DEFLATED)
    return buffer.getvalue()
