"""Writing files so that a failure leaves what was there before."""

import os
import shutil
import tempfile
from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step, with UTF-8 text."""
    target = path.resolve()  # write through a link, as open() would
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".upsolve-") as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(text.encode())
            if target.exists():
                if not target.is_file():
                    raise OSError(0, "it is not a regular file")
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # not the draft's name
