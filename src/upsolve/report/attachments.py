"""The whole texts that a page offers to save: small ones inside it, and large ones beside it."""

import hashlib
import re
from base64 import b64encode
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from upsolve.core.files import write_whole
from upsolve.report.listings import as_bytes

_LARGEST_INSIDE = 50_000  # bytes
_MOST_INSIDE = 400_000  # Once a page holds this many bytes of them,
_TINY = 1000  # it takes in only those that are hardly longer than a link.
_LONGEST_NAME = 50

# Beside the page, no name may look like a test's, or the next run would take it for one.
_ENDINGS = {"case": ".in", "right": ".ans", "printed": ".printed.txt", "talk": ".talk.txt"}


class Attachment(NamedTuple):
    link: str  # It is empty if the text had to be left out.
    name: str
    size: int  # in bytes
    is_small: bool  # The page has room to show all of it.


class Attachments:
    """Those of one page.

    With no ``page`` to write beside, large texts stay inside as far as there is room, and the
    rest are left out. If ``keeps_inputs`` is set, no input is.
    """

    def __init__(self, page: Path | None = None, keeps_inputs: bool = True) -> None:
        self._folder = page and page.with_name(f"{page.stem}_files")
        self._keeps_inputs = keeps_inputs
        self._inside = 0
        self._written: dict[str, str] = {}

    @property
    def folder(self) -> Path | None:
        """Where files were written, if any were."""
        return self._folder if self._written else None

    def add(self, text: str, owner: str, role: str, may_repeat: bool = False) -> Attachment:
        """``owner`` names the download, and ``role`` is "case", "right", "printed" or "talk".

        A text that the page may offer many times is never put inside it.
        """
        data = as_bytes(text)
        stem = re.sub(r"[\W_]+", "-", owner).strip("-")[:_LONGEST_NAME]
        is_small = len(data) <= (_LARGEST_INSIDE if self._inside < _MOST_INSIDE else _TINY)
        is_small, link = is_small and not may_repeat, ""
        if self._folder and not is_small:
            link = self._write(self._folder, data, stem, role)
        elif is_small or (not may_repeat and self._can_hold(data, role)):
            self._inside += len(data) * (is_small or role != "case")
            link = "data:application/octet-stream;base64," + b64encode(data).decode()
        return Attachment(link, stem + _ENDINGS[role], len(data), is_small)

    def _can_hold(self, data: bytes, role: str) -> bool:
        return (role == "case" and self._keeps_inputs) or self._inside + len(data) < _MOST_INSIDE

    def _write(self, folder: Path, data: bytes, stem: str, role: str) -> str:
        """A name includes a digest of the contents, so no earlier page loses a file."""
        digest = hashlib.sha256(data).hexdigest()
        name = f"{stem}-{role}-{digest[:8]}.txt"
        key = name if role == "printed" else digest  # Each student's output has their name.
        if key not in self._written:
            folder.mkdir(exist_ok=True)
            write_whole(folder / name, data)
            self._written[key] = quote(as_bytes(f"{folder.name}/{name}"))
        return self._written[key]
