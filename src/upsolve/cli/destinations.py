"""Checks on a file that is to be written, made before the work that fills it."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, series


def require_destination(path: Path, endings: Sequence[str], sources: Iterable[str]) -> None:
    """The file must have a known ending and a folder, and must not be one of the ``sources``."""
    name = printable(str(path))
    if path.suffix.lower() not in endings:
        raise InputError(f"cannot write {name}: its name must end in {series(endings, 'or')}")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {name}: its folder does not exist")
    require_writable(path.resolve().parent, path)
    for source in sources:
        with suppress(OSError):  # a file that is not there cannot be lost
            if path.samefile(source):
                raise InputError(f"cannot write {name}: that would overwrite the input")


def require_writable(folder: Path, destination: Path) -> None:
    """Files can be made in the folder, or else the folder itself can be made."""
    existing = next(p for p in (folder, *folder.absolute().parents) if os.path.lexists(p))
    try:
        with tempfile.NamedTemporaryFile(dir=existing, prefix=".upsolve-"):
            pass
    except OSError as error:
        raise InputError(f"cannot write {printable(str(destination))}: {error.strerror}") from None
