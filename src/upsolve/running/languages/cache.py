"""The build cache: a bounded folder of files, each written under another name and then renamed.

Nothing is locked. A reader sees a whole entry or none, and a program runs from a private copy, so
removing an entry harms nobody. Any trouble with the folder counts as a miss.
"""

import hashlib
import marshal
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import platformdirs

from upsolve import __version__

MOST_BYTES = 1 << 30
MOST_FILES = 1000
_UNFINISHED = "unfinished-"
_ABANDONED_SECONDS = 600
_DIGEST_BYTES = 32


def folder() -> Path:
    return platformdirs.user_cache_path("upsolve") / "builds"


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii((__version__, parts)).encode()).hexdigest()


def stamp(path: str) -> tuple[int, int, int] | None:
    """What changes whenever a file does. Unlike the time of writing, the last cannot be set."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def is_writable() -> bool:
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(prefix=_UNFINISHED, dir=folder()):
            return True
    except OSError:
        return False


def load(key: str, output: Path) -> Mapping[str, Any] | None:
    """Copy an entry's files into ``output`` and return its facts, unless it is absent or stale."""
    try:
        content = (folder() / key).read_bytes()
    except OSError:
        return None
    digest, body = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
    if hashlib.sha256(body).digest() != digest:
        return None
    facts, stamps, files = marshal.loads(body)
    if any(stamp(path) != old for path, old in stamps.items()):
        return None
    for name, (mode, data) in files.items():
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (output / name).write_bytes(data)
        (output / name).chmod(mode)
    mark_used(key)
    return dict(facts)


def store(
    key: str, output: Path, facts: Mapping[str, Any], dependencies: Iterable[str], started: int
) -> None:
    """Keep what a build left in ``output``, unless a file that it read has changed since then."""
    stamps = {path: stamp(path) for path in dependencies}
    if any(not found or found[-1] >= started for found in stamps.values()):
        return
    with suppress(OSError):
        paths = [path for path in output.rglob("*") if path.is_file() and not path.is_symlink()]
        if sum(path.stat().st_size for path in paths) > MOST_BYTES // 8:
            return
        files = {str(p.relative_to(output)): (p.stat().st_mode, p.read_bytes()) for p in paths}
        body = marshal.dumps((dict(facts), stamps, files))
        with _writing(key) as entry:
            entry.write(hashlib.sha256(body).digest() + body)


def store_large(name: str, file: Path) -> None:
    """Keep a file that is too large to copy at each use. It may vanish at any time."""
    with suppress(OSError), file.open("rb") as content, _writing(name) as entry:
        shutil.copyfileobj(content, entry)


def mark_used(name: str) -> None:
    with suppress(OSError):
        os.utime(folder() / name)


@contextmanager
def _writing(name: str) -> Iterator[IO[bytes]]:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, unfinished = tempfile.mkstemp(prefix=_UNFINISHED, dir=folder())
    try:
        with open(descriptor, "wb") as entry:
            yield entry
        os.replace(unfinished, folder() / name)
    finally:
        Path(unfinished).unlink(missing_ok=True)
    _evict()


def _evict() -> None:
    """Remove what has gone unused for longest, and what a killed judge left half written."""
    entries = []
    for entry in os.scandir(folder()):
        with suppress(OSError):  # Another judge may be removing the same files.
            entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.name))
    total = 0
    for count, (used, size, name) in enumerate(sorted(entries, reverse=True), 1):
        total += size
        abandoned = name.startswith(_UNFINISHED) and used < time.time() - _ABANDONED_SECONDS
        if abandoned or total > MOST_BYTES or count > MOST_FILES:
            with suppress(OSError):
                os.unlink(folder() / name)
