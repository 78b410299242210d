"""``--watch``: judges again whenever the program, one of its headers or a test is saved."""

import os
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import click
import watchfiles

from upsolve.cli import streams
from upsolve.core.errors import InternalError, UpsolveError
from upsolve.judging import Options
from upsolve.judging.settings import FILE
from upsolve.problems.tools import TOOL_LIMITS
from upsolve.running.building import is_source
from upsolve.running.languages.project import files_of

_Stamps = dict[Path, tuple[int, int] | None]


def watch(judge: Callable[[], object], files: Callable[[], Collection[Path]]) -> None:
    """Judge now and after each save, until Ctrl-C. ``files`` is asked anew each time."""
    while True:
        before = _stamps(files())
        click.clear()
        try:
            judge()
        except InternalError:
            raise
        except (UpsolveError, OSError) as error:  # The next save may well mend it.
            streams.complain(str(error))
        streams.complain(f"{time.strftime('%H:%M:%S')}, watching for a save; Ctrl-C stops")
        for _ in _events({path.parent for path in before}):
            if _stamps(files()) != before:
                break


def files(
    problem: str | None, words: Sequence[str], options: Options, save: Path | None
) -> set[Path]:
    """The program's own files, its problem's settings, and the tests unless the judge adds some."""
    sources = [Path(word) for word in words if os.path.isfile(word)]
    folder = Path(problem) if problem else sources[0].parent if sources else Path()
    tests = [] if save else [*folder.glob("*.in"), *folder.glob("*.ans"), *folder.glob("tests/*")]
    setup = options.setup(TOOL_LIMITS)
    used = [
        file for path in sources for file in (files_of(path, setup) if is_source(path) else [path])
    ]
    return {path.absolute() for path in (*map(Path, words[:1]), *used, *tests, folder / FILE)}


def _events(folders: Collection[Path]) -> Iterator[object]:
    """Folders are watched, since an editor may save by replacing a file.

    An event also comes each second, for a save that was made while the judge was at work.
    """
    yield None
    yield from watchfiles.watch(
        *filter(Path.is_dir, folders),
        recursive=False,
        watch_filter=None,
        rust_timeout=1000,
        yield_on_timeout=True,
    )


def _stamps(paths: Collection[Path]) -> _Stamps:
    def stamp(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return {path: stamp(path) for path in paths}
