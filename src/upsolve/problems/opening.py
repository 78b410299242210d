"""From what a user names as the problem to a ``Problem``. It reads files, and runs nothing."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from upsolve.core.contest import Contest, load_contest
from upsolve.core.errors import InputError
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.puzzle import load_puzzle
from upsolve.core.registry import PUZZLES
from upsolve.core.wording import quote
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.problems.generators import GeneratedTests, Generator
from upsolve.problems.interface import Basis, Problem, RandomTests, Standing, Test
from upsolve.problems.tools import ToolError, Tools
from upsolve.running.system.runner import Runner

ProblemName = str | os.PathLike[str]


def open_problem(
    name: ProblemName | None,
    tools: Tools,
    runner: Runner,
    data: Path | None = None,
    seed: int | None = None,
    program: Path | None = None,
) -> Problem:
    """A puzzle by its name, or else a folder or zip. With no name, ``tools`` are all there is.

    ``data`` is a folder of tests that replace the problem's own, and ``seed`` makes
    secret tests. The name of ``program`` picks its tests in a folder that has several problems'.
    """
    if name is None and (tools.gen is None or not tools.all_references):
        raise InputError("name a problem, or else give both a generator and a reference")
    if name is not None and name not in PUZZLES and not os.path.exists(name):
        raise InputError(
            f"there is no puzzle {quote(os.fspath(name), 200)}, and no such folder or zip; "
            f"choose from {', '.join(PUZZLES)}"
        )
    if isinstance(name, str) and name in PUZZLES:
        return _PuzzleWithTools(load_contest(name), data, seed, tools, runner)
    # These load YAML and more, which judging a puzzle does without.
    from upsolve.problems.folders.problem import FolderProblem
    from upsolve.problems.folders.reading import read_contents

    path = None if name is None else Path(name)
    contents = read_contents(path, data, runner, program)
    name, seed = None if path is None else str(path), None if data else seed
    return FolderProblem(name, contents, tools, runner, seed, program and program.parent)


def started_puzzle(folder: Path) -> str | None:
    """The puzzle for which ``upsolve start`` has made this folder, if it has."""
    if not all(
        (folder / name).is_file() for name in ("statement.md", "statement.html", "sample.in")
    ):
        return None
    with (folder / "statement.md").open("rb") as file:
        heading = file.readline(200).strip().decode(errors="replace")
    return next((name for name in PUZZLES if heading == f"# {load_puzzle(name).title}"), None)


class _PuzzleWithTools(PuzzleProblem):
    """A puzzle needs no tool, but its random tests may come from a generator of the user's."""

    def __init__(
        self,
        contest: Contest[Any],
        data: Path | None,
        seed: int | None,
        tools: Tools,
        runner: Runner,
    ) -> None:
        super().__init__(contest, data, seed)
        self._generator = None if tools.gen is None else Generator(tools.gen, runner, tools)
        self._notes: list[Note] = []
        if tools.interactor is not None or tools.interactive:
            raise InputError(f"{self.name} is not an interactive problem")
        if tools.all_references or (tools.validator, tools.checker, tools.tolerance) != (None,) * 3:
            text = (
                f"{self.name} has its own reference, validator, checker and tolerance, "
                "so those that you gave are not needed, and not used."
            )
            self._notes.append(Note(Topic.TOOLS, text))
        if os.path.isdir(self.name) and started_puzzle(Path(self.name)) != self.name:
            text = (
                f"This is the puzzle {self.name}. For the folder of that name, write ./{self.name}."
            )
            self._notes.append(Note(Topic.PROBLEM, text, Severity.WARNING))

    @property
    def notes(self) -> Sequence[Note]:
        return [*self._notes, *(self._generator.warnings if self._generator else ())]

    def random_tests(self, set: str) -> RandomTests:
        own, generator = super().random_tests(set), self._generator
        if generator is None:
            return own

        def make(input: bytes, name: str) -> Test:
            test = own.restore(input, None, Standing(Basis.GENERATOR))
            try:
                _ = test.input  # The puzzle's reader runs now.
            except InputError as error:
                cause = f"{generator.title} prints a malformed input for {name}: {error}"
                raise ToolError(cause) from None
            test.name = name
            return test

        return GeneratedTests(generator, own, make)
