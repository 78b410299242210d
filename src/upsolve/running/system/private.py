"""The private folder in which a program runs, and the files that stand for its streams."""

import os
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from upsolve.running.runs import MB

_DEPTH = 3  # A name such as ../../a.in stays inside.
_UNTOUCHED = (0, 1)  # A file gets these times, so that a later read or write shows in them.
_MOST_FILES = 64
_MOST_LEVELS = 20
_MOST_BYTES = 64 * MB  # No further file is returned once this much has been.


def remove(folder: str) -> None:
    """Delete a folder, however deep a program has made it and whatever modes it has set."""
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.isdir(folder) and not os.path.islink(folder):
        for command in ["/bin/chmod", "-R", "u+rwx", folder], ["/bin/rm", "-rf", folder]:
            subprocess.run(command, stderr=subprocess.DEVNULL)


class PrivateFolder:
    """One process uses it for one run at a time, and it is emptied after each."""

    def __init__(self, scratch: Path) -> None:
        self._home = home = tempfile.mkdtemp(dir=scratch)
        self.stdin, self.stdout = f"{home}/stdin", f"{home}/stdout"
        Path(self.stdout).touch()
        Path(self.stdin).touch()
        self._renew()
        self.fill(b".", {})
        Path(self.stdin).read_bytes()
        self._records_reading = os.stat(self.stdin).st_atime > 0

    def _renew(self) -> None:
        self.root = tempfile.mkdtemp(dir=self._home)
        self._levels = [self.root + "/work" * depth for depth in range(_DEPTH + 1)]
        self.path = self._levels[-1]
        os.makedirs(self.path)

    def fill(self, input: bytes, files: Mapping[str, bytes | Path | None]) -> None:
        # Emptying a file before writing it would make ext4 flush it to the disk on every run.
        with open(self.stdin, "r+b") as file:
            file.truncate(file.write(input))
        os.utime(self.stdin, _UNTOUCHED)
        for name, contents in files.items():
            path = Path(os.path.normpath(os.path.join(self.path, name)))
            if not path.is_relative_to(self.root):
                continue
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):  # Names clash.
                (path if contents is None else path.parent).mkdir(parents=True, exist_ok=True)
                if isinstance(contents, Path):
                    shutil.copy(contents, path)
                elif contents is not None:
                    path.write_bytes(contents)
                os.utime(path, _UNTOUCHED)

    def read_input(self) -> bool | None:
        return os.stat(self.stdin).st_atime > 0 if self._records_reading else None

    def printed(self, count: int) -> bytes:
        with open(self.stdout, "rb") as file:
            return file.read(count)

    def collect(self, most: int, wanted: str | None) -> tuple[list[str], dict[str, bytes]]:
        """Empty the folder. Return the files that were read, and the start of those written."""
        if self._is_empty():
            return [], {}
        read: list[str] = []
        written: dict[str, bytes] = {}
        for top, folders, names in os.walk(self.root):  # It follows no link, which could lead out.
            if top.count("/") > self.path.count("/") + _MOST_LEVELS:
                folders.clear()
            for path in sorted(os.path.join(top, name) for name in names):
                name = os.path.relpath(path, self.path)
                with suppress(OSError):
                    status = os.lstat(path)
                    if not stat.S_ISREG(status.st_mode):
                        continue
                    if status.st_mtime == _UNTOUCHED[1]:
                        read += [name] if status.st_atime > 0 else []
                    elif name == wanted or (
                        len(written) < _MOST_FILES and sum(map(len, written.values())) < _MOST_BYTES
                    ):
                        with open(path, "rb") as file:
                            written[name] = file.read(min(most, status.st_size))
        remove(self._levels[1])
        with suppress(OSError):
            os.makedirs(self.path)
        if not self._is_empty():
            remove(self.root)
            self._renew()
        return read, written

    def _is_empty(self) -> bool:
        try:
            listings = [os.listdir(level) for level in self._levels if not os.path.islink(level)]
        except OSError:
            return False
        return listings == [["work"]] * _DEPTH + [[]]
