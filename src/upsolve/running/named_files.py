"""Settles which files a program uses for its input and output, before any answer is checked.

The input is put under each name that the source suggests, and the files' times show which of them
the program read. The first run that ends well and has an output settles the plan for all others.
"""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.notes import Note, Topic
from upsolve.core.wording import printable, series, some
from upsolve.running.mentions import Mentions, is_input, is_log, is_output
from upsolve.running.runs import MB, Limits, Run
from upsolve.running.setup import Setup

_MOST_TRIES = 6
_MOST_TABLE_BYTES = 64 * MB
_BRIEF_SECONDS = 1  # A program that has not read its input by then is taken not to find it.
_ARGUMENTS = ("input.in",), ("input.in", "output.out")

# This is how Python, Java, Node, Ruby, Go, C#, Haskell and others report a missing file.
_MISSING = r"""(?x)(?i:No\ such\ file\ or\ directory)(?::|,\ open)\ ['"](.+)['"]
      | FileNotFoundException:\ (.+)\ \(No\ such | NoSuchFileException:\ (.+)
      | No\ such\ file\ or\ directory\ @\ \w+\ -\ (.+)\ \( | open\ (.+):\ no\ such\ file
      | Could\ not\ find\ (?:file|a\ part\ of\ the\ path)\ ['"](.+)['"]
      | :\ (.+):\ \w+:\ does\ not\ exist | opening\ file\ "(.+)":\ No\ such
      | Cannot\ open\ file\ [`'](.+)'\ in\ mode | Sys_error\("(.+):\ No\ such"""


class Plan(NamedTuple):
    inputs: tuple[str, ...] = ()  # Each of these holds the input, as standard input does.
    tables: Mapping[str, Path] = {}
    folders: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    output: str | None = None

    def files(self, input: bytes) -> dict[str, bytes | Path | None]:
        return {**dict.fromkeys(self.folders), **dict.fromkeys(self.inputs, input), **self.tables}

    def read_input(self, run: Run) -> bool:
        return run.read_input is not False or any(name in self.inputs for name in run.read_files)


Attempt = Callable[[Plan, Limits], Run]


class NamedFiles:
    def __init__(self, mentions: Mentions, setup: Setup, places: Sequence[Path]) -> None:
        """The user's own files are looked for in ``places``."""
        self._mentions, self._setup, self._places = mentions, setup, places
        input = _checked(setup.input_file, "--input-file")
        output = _checked(setup.output_file, "--output-file")
        names = [name for name in mentions.names if name != output]
        strings = [*names, *(text for text in mentions.strings if "." in text)]
        tables = {n: path for n in strings if n != input and (path := self._table(n))}
        inputs = [n for n in names if not (n in tables or is_output(n) or is_log(n))]
        self.plan = Plan(
            inputs=(input,) if input else tuple(inputs if setup.is_solution else ()),
            tables=tables,
            folders=tuple({os.path.dirname(name) for name in (*names, output or "")} - {""}),
            output=output,
        )
        self.is_settled = setup.strict
        self._tables_read: Sequence[str] = ()

    @property
    def notes(self) -> list[Note]:
        plan, actions = self.plan, []
        if plan.inputs and (self.is_settled or len(plan.inputs) == 1):
            given = " (given as its argument)" if plan.arguments else ""
            actions.append(
                f"was given its input in {some(plan.inputs, len(plan.inputs), 3)}{given}"
            )
        if self._tables_read:
            actions.append(f"read a copy of your {series(self._tables_read)}")
        if plan.output:
            actions.append(f"had its output taken from {plan.output}")
        text = f"The program ran in a private folder, where it {' and '.join(actions)}."
        return [Note(Topic.FILES, printable(text))] if actions else []

    def run(self, attempt: Attempt, limits: Limits, has_input: bool) -> Run:
        run = attempt(self.plan, limits)
        if not self._setup.strict:
            run = self._supply_missing(run, attempt, limits)
        if not self.is_settled:
            if self._setup.is_solution:
                run = self._settle_input(run, attempt, limits) if has_input else run
                run = self._settle_output(run, attempt, limits, has_input)
            self._tables_read = [name for name in run.read_files if name in self.plan.tables]
        return (
            run._replace(read_input=True) if run.read_files and self.plan.read_input(run) else run
        )

    def _supply_missing(self, run: Run, attempt: Attempt, limits: Limits) -> Run:
        """Run again with each file that the program says it lacks."""
        for _ in range(_MOST_TRIES):
            plan, name = self.plan, _missing_file(run)
            if not name or os.path.isabs(name) or name in (*plan.inputs, *plan.tables):
                break
            if table := self._table(name):
                self.plan = plan._replace(tables={**plan.tables, name: table})
            elif (folder := os.path.dirname(name)) and folder not in plan.folders:
                self.plan = plan._replace(folders=(*plan.folders, folder))
            elif self._setup.is_solution and not (plan.read_input(run) or self._setup.input_file):
                self.plan = plan._replace(inputs=(*plan.inputs, name))
            else:
                break
            run = attempt(self.plan, limits)
        return run

    def _settle_input(self, run: Run, attempt: Attempt, limits: Limits) -> Run:
        plan, named = self.plan, self._setup.input_file
        others = []
        if run.read_input is False and plan.inputs and not named:
            others.append(plan._replace(inputs=()))  # It may use a file only if there is one.
        if not plan.read_input(run) and not named:
            for name in run.read_files:  # What seemed to be a table may be its input.
                tables = {other: path for other, path in plan.tables.items() if other != name}
                others += [plan._replace(inputs=(name,), tables=tables)] * (name in plan.tables)
            for arguments in _ARGUMENTS if self._mentions.takes_arguments else ():
                others.append(
                    plan._replace(inputs=("input.in", "input.in.in"), arguments=arguments)
                )
        brief = limits._replace(seconds=min(limits.seconds, _BRIEF_SECONDS))
        for other in others:
            tried = attempt(other, brief)
            if other.read_input(tried) and (tried.ok or not (run.ok and plan.read_input(run))):
                self.plan, run = other, attempt(other, limits) if tried.timed_out else tried
                plan = other
                if run.ok:
                    break
        if not plan.read_input(run):
            self._refuse_if_input_was_missing(run)
            return run
        # A name that it did not read may be that of a file which it writes, or only looks for.
        unseen = run.read_input is None
        read = [n for n in plan.inputs if n in run.read_files or (unseen and n not in run.files)]
        tables = {
            name: path for name, path in plan.tables.items() if name in run.read_files or unseen
        }
        self.plan = plan._replace(inputs=plan.inputs if named else tuple(read), tables=tables)
        return run if self.plan == plan or run.timed_out else attempt(self.plan, limits)

    def _settle_output(self, run: Run, attempt: Attempt, limits: Limits, has_input: bool) -> Run:
        if not (run.ok or any(len(text) > limits.output for text in run.files.values())):
            return run
        if not (self.plan.output or run.output.strip()):
            inputs = {os.path.splitext(name)[0] for name in self.plan.inputs}
            written = [
                name
                for name, text in run.files.items()
                if text.strip() and (name.removesuffix(".out") in inputs or not is_log(name))
            ]
            if len(written) > 1:
                names = printable(some(written, len(written)))
                raise InputError(
                    f"the program printed nothing, and wrote {names}; "
                    "name the one that is its output with --output-file"
                )
            if written:
                self.plan = self.plan._replace(output=written[0])
                run = attempt(self.plan, limits)
        self.is_settled = bool(
            has_input and run.ok and run.output.strip() and self.plan.read_input(run)
        )
        return run

    def _refuse_if_input_was_missing(self, run: Run) -> None:
        """A crash is the program's own, unless it says that a file is missing."""
        missing, named = _missing_file(run), self._setup.input_file
        if missing and os.path.isabs(missing) and is_input(missing):
            raise InputError(
                f"the program opens {printable(missing)}, which cannot be led into a private "
                "folder; have it open a relative name, or read standard input"
            )
        if named and (missing or run.ok):
            raise InputError(
                f"the program read neither {printable(named)} nor standard input; "
                "check the name after --input-file"
            )
        if run.ok and self._mentions.opens_unknown:
            raise InputError(
                "the program read no input, and it opens a file whose name could not be found; "
                "give that name with --input-file"
            )

    def _table(self, name: str) -> Path | None:
        """The user's file of this name, if it may be something that the program needs besides."""
        if os.path.isabs(name) or (self._setup.is_solution and (is_input(name) or is_output(name))):
            return None
        paths = (place / name for place in self._places if os.path.isfile(place / name))
        return next((path for path in paths if path.stat().st_size <= _MOST_TABLE_BYTES), None)


def _checked(name: str | None, option: str) -> str | None:
    if name is None:
        return None
    is_outside = os.path.isabs(name) or os.path.normpath(name).startswith("../" * 4)
    if is_outside or "\0" in name or os.path.basename(name) in ("", ".", ".."):
        raise InputError(f"{option} takes the relative name of a file, not '{printable(name)}'")
    return os.path.normpath(name)


def _missing_file(run: Run) -> str | None:
    caught = "" if run.read_input else run.output[:1024].decode(errors="replace")
    if not (text := run.stderr + caught) or not (found := re.search(_MISSING, text)):
        return None
    name = found[found.lastindex or 0].replace("\\\\", "\\").replace("\0", "")[:200]
    inside = re.fullmatch(r"/.*/upsolve-.*?((?:/work)+)/(.+)", name)  # It is in the private folder.
    return os.path.normpath("../" * (3 - inside[1].count("/")) + inside[2] if inside else name)
