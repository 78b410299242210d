"""The files of a problem's folder that describe its input: format.txt and the statement."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from upsolve.core.errors import InputError
from upsolve.core.files import write_whole
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.text import decode
from upsolve.core.wording import plural, printable, series
from upsolve.formats.grammar import Grammar, Statement
from upsolve.problems.folders.contents import Contents, Root, Rules, TestFiles, TestSet, entries
from upsolve.problems.tools import Tools

ToolsT = TypeVar("ToolsT", bound=Tools)

_KINDS = ("md", "html", "htm", "tex", "txt")
_STATEMENTS = [f"statement.{kind}" for kind in _KINDS]
_STATEMENTS += [
    f"{folder}/problem{language}.{kind}"
    for folder in ("statement", "problem_statement", "statements/english")
    for language in (".en", "")
    for kind in _KINDS
]
_MOST_BYTES = 8 << 20  # More than any reader accepts, so that it can refuse the file by itself.


class Papers:
    """The readers are loaded only if there is something to read."""

    def __init__(self, root: Root | None, notes: list[Note]) -> None:
        self._root, self._notes = root, notes
        here = {path.name.lower(): path for path in entries(root.path)} if root else {}
        paths = (here.get(name, root.path / name) for name in _STATEMENTS) if root else ()
        self.statement_path = next(filter(Path.is_file, paths), None)
        self.format_path = here.get("format.txt")

    @property
    def path(self) -> Path | None:
        """The file that counts."""
        return self.format_path or self.statement_path

    @property
    def is_bare(self) -> bool:
        """Whether there is a statement that is no package's. A package has rules of its own."""
        path = self.statement_path
        return bool(path and self._root and path.parent == self._root.path)

    @cached_property
    def format(self) -> Grammar | None:
        if self.format_path is None:
            return None
        from upsolve.formats.notation import read_notation

        try:
            return read_notation(_text(self.format_path))
        except InputError as error:
            raise self.error(error.cause, error.line) from None

    def error(self, cause: str, line: int | None = None) -> InputError:
        """A mistake in format.txt."""
        assert self._root
        assert self.format_path
        return self._root.error(self.format_path, cause, line)

    def statement(self, inputs: Sequence[bytes]) -> Statement:
        """All that the statement says, given some legal inputs."""
        if self.statement_path is None:
            return Statement(None)
        from upsolve.formats.statements import read_statement

        return self._read(lambda text, suffix: read_statement(text, suffix, inputs))

    @cached_property
    def outline(self) -> Statement:
        """The statement's samples and limits, which are quick to find."""
        if self.statement_path is None:
            return Statement(None)
        from upsolve.formats.statements import read_outline

        return self._read(read_outline)

    def _read(self, read: Callable[[str, str], Statement]) -> Statement:
        """A statement that is refused says nothing."""
        if (path := self.statement_path) and self._root:
            try:
                return read(_text(path), path.suffix.lower())
            except InputError as error:
                text = f"Warning: {printable(self._root.show(path))} is not used: {error}."
                self._notes.append(Note(Topic.PROBLEM, text, Severity.WARNING))
        return Statement(None)

    def applied(self, contents: Contents, tools: ToolsT, folder: Path) -> tuple[Contents, ToolsT]:
        """A bare folder takes what it lacks from its statement. Samples are put in ``folder``."""
        if not (self.statement_path and self.is_bare):
            return contents, tools
        outline, sets, taken = self.outline, contents.sets, []
        if not sets and outline.samples:
            tests = []
            for number, sample in enumerate(outline.samples, 1):
                paths = folder / f"sample-{number}.in", folder / f"sample-{number}.ans"
                write_whole(paths[0], sample.input)
                write_whole(paths[1], sample.answer)
                tests.append(TestFiles(f"sample {number}", paths[:1], paths[1:], Rules()))
            sets, taken = [TestSet("samples", tests)], [plural(len(tests), "sample")]
        if outline.seconds and not (
            getattr(tools, "time_limit", 0) or any(s.seconds for s in sets)
        ):
            sets = [each._replace(seconds=outline.seconds) for each in sets]
            taken.append(f"a time limit of {outline.seconds:g} s")
        if outline.memory_mb and not (getattr(tools, "memory_limit", 0) or contents.memory_mb):
            contents = replace(contents, memory_mb=outline.memory_mb)
            taken.append(f"a memory limit of {outline.memory_mb:g} MB")
        if outline.tolerance and tools.tolerance is None and tools.checker is None:
            tools = replace(tools, tolerance=outline.tolerance)
            taken.append(f"a tolerance of {outline.tolerance:g}")
        # With an interactor, the mark would have any sample conversations taken for hidden inputs.
        if outline.is_interactive and tools.interactor is None:
            contents = replace(contents, is_interactive=True)
        if taken:
            text = f"{printable(self.statement_path.name)} gives {series(taken)}."
            self._notes.append(Note(Topic.PROBLEM, text))
        return replace(contents, sets=sets), tools


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(_MOST_BYTES)
    if b"\0" in data:
        raise InputError("it is not UTF-8 text; save it as UTF-8")
    return decode(data)
