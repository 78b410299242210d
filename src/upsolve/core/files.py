"""Files: writing them so that a failure leaves what was there before, and ordering their names."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.wording import printable


def write_whole(path: Path, contents: str | bytes) -> None:
    """Replace a file in one step. Text is written as UTF-8."""
    target = path.resolve()  # write through a link, as open() would
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".upsolve-") as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(contents.encode() if isinstance(contents, str) else contents)
            if target.exists():
                if not target.is_file():
                    raise OSError(0, "it is not a regular file")
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # not the draft's name


def require_empty(folder: Path) -> None:
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{printable(str(folder))} exists and is not an empty folder")


def write_folder(folder: Path, texts: Mapping[str, str | bytes]) -> None:
    """Fill a new or empty folder with files, all or none."""
    require_empty(folder)
    folder = folder.resolve()
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        for name, text in texts.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    except BaseException:
        for entry in {folder / Path(name).parts[0] for name in texts}:
            with suppress(OSError):
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        for made in missing:
            with suppress(OSError):
                made.rmdir()
        raise


def natural_order(path: Path | str) -> str:
    """A sorting key that puts 2.in before 10.in."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(path))
