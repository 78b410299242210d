"""``--watch``: judges again whenever the program, one of its headers or a test is saved."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click
import watchfiles

from upsolve.cli import streams
from upsolve.core.errors import InputError, InternalError, UpsolveError
from upsolve.judging import Options
from upsolve.judging.settings import FILE, ROLE_OF_STEM, with_file
from upsolve.problems.folders.pairing import is_input, is_sure_answer, role
from upsolve.problems.folders.searching import is_test_folder
from upsolve.problems.tools import TOOL_LIMITS
from upsolve.running.building import is_source
from upsolve.running.languages.cache import stamp
from upsolve.running.languages.project import files_of


def watch(judge: Callable[[], object], files: Callable[[], Collection[Path]]) -> None:
    """Judge now and after each save, until Ctrl-C. ``files`` is asked anew each time."""

    def stamps() -> dict[Path, object]:
        return {path: stamp(str(path)) for path in files()}

    while True:
        before = stamps()
        click.clear()
        try:
            judge()
        except InternalError:
            raise
        except (UpsolveError, OSError) as error:  # The next save may well mend it.
            streams.complain(str(error))
        streams.complain(f"{time.strftime('%H:%M:%S')}, watching for a save; Ctrl-C stops")
        for _ in _events({path.parent for path in before}):
            if stamps() != before:
                break


def files(
    problem: str | None, words: Sequence[str], options: Options, save: Path | None
) -> set[Path]:
    """The program's own files, the settings and tools, and the tests unless --save adds some."""
    sources = [Path(word) for word in words if os.path.isfile(word)]
    folder = Path(problem) if problem else sources[0].parent if sources else Path()
    beside = [*folder.glob("*")]
    tools = [path for path in beside if path.stem.lower() in ROLE_OF_STEM]
    tests = [] if save else [test for path in beside for test in _tests_at(path)]
    with suppress(InputError):  # The judge reports it.
        options = with_file(options, folder, is_package=False)
    setup = options.setup(TOOL_LIMITS)
    used = [
        file for path in sources for file in (files_of(path, setup) if is_source(path) else [path])
    ]
    return {path.absolute() for path in (Path(words[0]), *used, *tools, *tests, folder / FILE)}


def _tests_at(path: Path) -> Iterable[Path]:
    """An output with no number is left out, since a command may write it on every run."""
    if is_test_folder(name := path.name) or name == ".cph":
        return path.glob("*")
    is_numbered = role(name) and any(map(str.isdigit, name))
    return [path] if is_input(name) or is_sure_answer(name) or is_numbered else []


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
