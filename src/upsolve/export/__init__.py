"""Problem packages for contest systems. A package runs where upsolve is not installed."""

import io
import os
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

__all__ = ["FORMATS", "export"]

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
    ...     sorted(os.listdir(export("showdown", folder)))
    ['LICENSE', 'data', 'input_validators', 'problem.yaml', 'problem_statement', 'submissions']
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
    archive = _zipped(dict(files))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, archive)
    return path


def _zipped(texts: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, text in texts.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # It is a plain file that everyone may read.
            archive.writestr(entry, text, ZIP_DEFLATED)
    return buffer.getvalue()
