"""Runs a program in a private folder, and learns from each run which files it uses there.

The input is on standard input and under every name that may be the input's. The files' times then
show what the program read and wrote. When a run shows that the guess was wrong, it is run again.
"""

import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, series
from upsolve.running.files.mentions import Mentions, is_input, is_log, is_output
from upsolve.running.runner import Limits, Run, Runner, was_read, write_unread
from upsolve.running.setup import Setup

# It tells how much a text looks like the answer: 0 for not at all, and more for more.
Rating = Callable[[bytes], int]

_MOST_TRIES = 8
_MOST_NAMES = 40
_LARGE_INPUT_BYTES = 1 << 16
_ARGUMENTS = (("input.in",), ("input.in", "output.out"))
_STDOUT = ""
_ERROR = re.compile(r"(?i)error|exception|panic|assert")  # With this, a failure has its own cause.

# This is how Python, Java, Node, Ruby, Go, C#, Haskell and others report a missing file.
_MISSING = re.compile(
    r"""(?i:No\ such\ file\ or\ directory)(?::|,\ open)\ ['"](.+)['"]
      | FileNotFoundException:\ (.+)\ \(No\ such | NoSuchFileException:\ (.+)
      | No\ such\ file\ or\ directory\ @\ \w+\ -\ (.+)\ \( | open\ (.+):\ no\ such\ file
      | Could\ not\ find\ (?:file|a\ part\ of\ the\ path)\ ['"](.+)['"]
      | :\ (.+):\ \w+:\ does\ not\ exist | opening\ file\ "(.+)":\ No\ such
      | Cannot\ open\ file\ [`'](.+)'\ in\ mode | Sys_error\("(.+):\ No\ such""",
    re.VERBOSE,
)


class _Plan(NamedTuple):
    inputs: tuple[str, ...]  # Each of these holds the input.
    tables: tuple[str, ...]  # Each of these is a copy of a file of the user's.
    outputs: tuple[str, ...]  # Only their folders are made.
    arguments: tuple[str, ...] = ()
    by_bare_name: bool = False  # The script is started with no folder before its name.


class _Seen(NamedTuple):
    run: Run
    read: list[str]
    written: list[str]


class PrivateFolder:
    def __init__(
        self, command: Sequence[str], script: Path | None, mentions: Mentions, runner: Runner,
        setup: Setup,
    ) -> None:  # fmt: skip
        """``script`` is a word of the command, to be run from a copy inside the folder."""
        self._command, self._script, self._mentions = command, script, mentions
        self._runner, self._scratch, self._home = runner, runner.new_folder(), Path.cwd()
        self._input_file = _checked(setup.input_file, "--input-file")
        self._output: str | None = _checked(setup.output_file, "--output-file")
        chosen = [name for name in (self._input_file, self._output) if name]
        self._depth = max([mentions.depth, *(name.count("..") for name in chosen)])
        arguments = reversed(_ARGUMENTS) if mentions.writes_unknown else _ARGUMENTS
        self._untried = list(arguments) if mentions.takes_arguments else []
        self._read: list[str] | None = None  # These are the inputs that it has been seen to read.
        self._tables_read: list[str] = []
        self._used_output = self._output or _STDOUT
        self._plan = self._first_plan()

    @property
    def notes(self) -> list[str]:
        plan, actions = self._plan, []
        if read := self._read or ([self._input_file] if self._input_file else []):
            given = " (given as its argument)" if plan.arguments else ""
            actions.append(f"read its input from {series(map(self._shown, read))}{given}")
        if self._tables_read:
            actions.append(f"read a copy of your {series(map(self._shown, self._tables_read))}")
        if self._used_output:
            actions.append(f"wrote its output to {self._shown(self._used_output)}")
        if not actions:
            return []
        notes = [f"It ran in a private folder, where it {' and '.join(actions)}."]
        if self._mentions.moved:
            notes.append("A copy of its source was run, with absolute paths led into that folder.")
        return notes

    def run(
        self,
        input: bytes,
        limits: Limits,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        rate: Rating | None,
    ) -> Run:
        is_solution = bool(input.strip()) and not arguments  # A generator may read nothing.
        try:
            if self._plan.tables and self._read is None and is_solution:
                seen = self._try_with_and_without(input, limits, environment)
            else:
                seen = self._try(input, limits, arguments, environment)
            for _ in range(_MOST_TRIES):
                if (plan := self._revised(seen, is_solution)) == self._plan:
                    break
                self._plan = plan
                seen = self._try(input, limits, arguments, environment)
            read = [name for name in seen.read if name in self._plan.inputs]
            has_read = seen.run.read_input or read
            if has_read and (read or self._read is None):
                self._read = read
            self._tables_read = [name for name in seen.read if name in self._plan.tables]
            run = seen.run._replace(output=self._output_of(seen, limits, rate))
            if run.read_input is False and self._read is None and is_solution:
                self._refuse_if_input_was_missing(run)
            return run._replace(read_input=True) if has_read else run
        finally:
            shutil.rmtree(self._root, ignore_errors=True)

    @property
    def _root(self) -> Path:
        return self._scratch.resolve() / str(os.getpid())

    @property
    def _folder(self) -> Path:
        """It lies deep enough for the program's names with ``..`` to stay inside the root."""
        return self._root.joinpath(*["work"] * self._depth)

    def _first_plan(self) -> _Plan:
        mentions = self._mentions
        inside = [f"{folder}/{name}" for folder in mentions.folders for name in mentions.names]
        names = [*filter(None, [self._output]), *mentions.names, *inside]
        names = [*dict.fromkeys(filter(None, map(self._inside, names)))]
        # One variable may hold the input's name first, and the output's later.
        written = {os.path.normpath(name) for name in mentions.written if not name.endswith(".in")}
        written.add(self._output or "")
        outputs = [name for name in names if name in written or is_output(name) or is_log(name)]
        others = sorted((name for name in names if name not in outputs), key=is_input, reverse=True)
        tables = [name for name in others if self._table(name)]
        inputs = [name for name in others if name not in tables][:_MOST_NAMES]
        inputs = [self._input_file] if self._input_file else inputs
        return _Plan(tuple(inputs), tuple(tables), tuple(outputs[:_MOST_NAMES]))

    def _inside(self, name: str) -> str | None:
        """The name in its shortest form, or None if it leads out of the root."""
        path = Path(os.path.normpath(self._folder / name))
        return os.path.relpath(path, self._folder) if self._root in path.parents else None

    def _shown(self, name: str) -> str:
        is_moved = f"/{name}".startswith(tuple(self._mentions.moved))
        return printable(f"/{name}" if is_moved else name)

    def _table(self, name: str) -> Path | None:
        """The user's file of this name, if it may be something that the program needs besides."""
        places = [self._home, *([self._script.resolve().parent] if self._script else [])]
        if self._mentions.moved:
            places.append(Path("/"))
        found = next((place / name for place in places if os.path.isfile(place / name)), None)
        if not found or name == self._input_file or is_input(name):
            return None
        return None if is_output(name) and not os.access(found, os.X_OK) else found

    def _try(
        self, input: bytes, limits: Limits, arguments: Sequence[str], environment: Mapping[str, str]
    ) -> _Seen:
        plan, folder = self._plan, self._folder
        shutil.rmtree(self._root, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        inputs = plan.inputs
        if len(input) > _LARGE_INPUT_BYTES and self._read:  # Copies are no longer cheap.
            inputs = tuple(name for name in inputs if name in self._read)
        given = {}
        # A guess may be no name at all, or may be both a file and a folder. Folders come first.
        for name in [*plan.outputs, *inputs, *plan.tables]:
            with suppress(OSError):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name in [*inputs, *plan.tables]:
            with suppress(IsADirectoryError, NotADirectoryError, FileNotFoundError):
                if table := name in plan.tables and self._table(name):
                    os.utime(shutil.copy(table, folder / name), (0, 0))
                else:
                    write_unread(folder / name, input)
                given[name] = folder / name
        command = [*self._command, *(arguments or plan.arguments)]
        if self._script:
            copy = _copy_script(self._script, folder)
            command[command.index(str(self._script))] = str(
                copy.name if plan.by_bare_name else copy
            )
        watched = [self._output] if self._output else filter(is_output, plan.outputs)
        outputs = [folder / name for name in watched]
        environment = {**environment, "PWD": str(folder)}
        run = self._runner.run(
            command, input, limits, environment=environment, folder=folder, outputs=outputs
        )
        files = [Path(top, name) for top, _, names in os.walk(self._root) for name in names]
        changed = [p for p in files if not p.is_symlink() and p.is_file() and p.stat().st_mtime > 0]
        read = [name for name, path in given.items() if was_read(path)]
        return _Seen(run, read, sorted(os.path.relpath(path, folder) for path in changed))

    def _try_with_and_without(
        self, input: bytes, limits: Limits, environment: Mapping[str, str]
    ) -> _Seen:
        """A program that only waits for a key has not read its input from standard input."""
        outputs = []
        brief = limits._replace(seconds=min(limits.seconds, 1))
        for text, allowed in (b"\n", brief), (input, limits):
            seen = self._try(text, allowed, (), environment)
            outputs.append(
                [self._contents(seen, name, limits) for name in [_STDOUT, *seen.written]]
            )
        if seen.read and any(outputs[1]) and outputs[0] == outputs[1]:
            return seen._replace(run=seen.run._replace(read_input=False))
        return seen

    def _revised(self, seen: _Seen, is_solution: bool) -> _Plan:
        """The plan, mended where the run has shown it to be wrong."""
        plan, run = self._plan, seen.run
        inputs_read = [name for name in seen.read if name in plan.inputs]
        has_read = run.read_input is not False or bool(inputs_read)
        # A file that it wrote is an output, and must not hold anything to begin with.
        if outputs := [
            name
            for name in plan.inputs + plan.tables
            if (name in seen.written or f"File exists: {name!r}" in run.stderr)
            and name not in seen.read
            and name != self._input_file
        ]:
            return plan._replace(
                inputs=tuple(name for name in plan.inputs if name not in outputs),
                tables=tuple(name for name in plan.tables if name not in outputs),
                outputs=(*plan.outputs, *outputs),
            )
        missing = self._inside(_missing_file(run) or "/")
        if self._script and not missing and _missing_file(run) and not plan.by_bare_name:
            return plan._replace(by_bare_name=True)  # It may cut its own path as on Windows.
        if missing and missing not in plan.inputs + plan.tables:
            if self._table(missing):
                return plan._replace(tables=(*plan.tables, missing))
            if "/" in missing and missing not in plan.outputs:  # It may lack only the folder.
                return plan._replace(outputs=(*plan.outputs, missing))
            if is_solution and not inputs_read and (not has_read or is_input(missing)):
                return plan._replace(inputs=(*plan.inputs, missing))
        if has_read or not is_solution or self._read is not None:
            return plan
        if seen.read and not self._input_file:  # What seemed to be a table is its input.
            tables = tuple(name for name in plan.tables if name != seen.read[-1])
            return plan._replace(inputs=(*plan.inputs, seen.read[-1]), tables=tables)
        if self._untried:
            arguments = self._untried.pop(0)
            names = (arguments[0], f"{arguments[0]}.in")  # It may add the suffix by itself.
            return plan._replace(inputs=(*plan.inputs, *names), arguments=arguments)
        return plan._replace(arguments=())

    def _contents(self, seen: _Seen, name: str, limits: Limits) -> bytes:
        if name == _STDOUT:
            return seen.run.output
        if name not in seen.written:
            return b""
        with (self._folder / name).open("rb") as file:
            return file.read(min(os.fstat(file.fileno()).st_size, limits.output + 1))

    def _output_of(self, seen: _Seen, limits: Limits, rate: Rating | None) -> bytes:
        """What it wrote as its answer, as opposed to a log or its progress."""
        if len(seen.run.output) > limits.output:
            return seen.run.output
        if self._output is not None:
            return self._contents(seen, self._output, limits)
        files = [name for name in seen.written if "__pycache__" not in name and not is_log(name)]
        texts = {name: self._contents(seen, name, limits) for name in [_STDOUT, *files]}
        filled = [name for name, text in texts.items() if text.strip()]
        ended = seen.run.status == 0
        ratings = {name: rate(texts[name]) for name in filled if rate and ended and len(filled) > 1}

        def likelihood(name: str) -> tuple[int, ...]:
            # A program that reads a file usually writes one too.
            return ratings.get(name, 0), name in filled, is_output(name), bool(name and self._read)

        best = max(texts, key=likelihood)
        if best in filled or not self._used_output:
            self._used_output = best
        if ratings.get(best, 0) > 1 and list(ratings.values()).count(ratings[best]) == 1:
            self._output = best  # From now on a log that happens to be right does not count.
        return texts[best]

    def _refuse_if_input_was_missing(self, run: Run) -> None:
        missing, mentions = _missing_file(run), self._mentions
        if missing and not self._inside(missing) and is_input(missing):
            raise InputError(
                f"the program opens {printable(missing)}, which cannot be led into a private "
                "folder; have it open a relative name, or read standard input"
            )
        if self._input_file and (missing or not _ERROR.search(run.stderr)):
            raise InputError(
                f"the program read neither {printable(self._input_file)} nor standard input; "
                "check the name after --input-file"
            )
        # With the names that were found, a crash before any reading is the program's own.
        is_doubtful = mentions.needs_unknown or (mentions.needs_file and run.status == 0)
        if is_doubtful and not _ERROR.search(run.stderr):
            raise InputError(
                "the program read no input, and it opens a file whose name could not be found; "
                "give that name with --input-file"
            )


def _checked(name: str | None, option: str) -> str | None:
    if name is None:
        return None
    if os.path.isabs(name) or "\0" in name or os.path.basename(name) in ("", ".", ".."):
        raise InputError(f"{option} takes the relative name of a file, not '{printable(name)}'")
    return os.path.normpath(name)


def _missing_file(run: Run) -> str | None:
    caught = "" if run.read_input else run.output[:1024].decode(errors="replace")
    found = _MISSING.search(run.stderr) or _MISSING.search(caught)
    return found[found.lastindex or 0].replace("\\\\", "\\") if found else None


def _copy_script(script: Path, folder: Path) -> Path:
    """Put a script where its files are, with links to the modules that it may load."""
    for sibling in script.parent.glob("*"):
        if script.suffix != ".py" and sibling.suffix == script.suffix and sibling != script:
            with suppress(FileExistsError):
                (folder / sibling.name).symlink_to(sibling)
    os.utime(shutil.copy(script, folder), (0, 0))
    return folder / script.name
