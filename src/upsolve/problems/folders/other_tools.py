"""What other tools leave in a problem's folder: cph's tests, and the settings of other judges."""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.text import without_mark
from upsolve.core.wording import printable, series, some
from upsolve.problems.folders.contents import Contents, Root, Rules, TestFiles, TestSet
from upsolve.problems.packages.settings import Settings
from upsolve.running.system.runner import Runner

_JUDGE_OF_SETTINGS = {
    "init.yml": "DMOJ",
    "task.yaml": "CMS",
    "config.yaml": "Hydro",
    "config.yml": "SIO2",
    "data.yml": "SYZOJ",
    "problem.conf": "UOJ",
    "problem.cfg": "ejudge",
    "problem.json": "TPS",
    "info.toml": "Library Checker",
    "metadata.json": "atcoder-tools",
    "Settings.cfg": "Themis",
    "testdata.yaml": "a problem package",
}
# cph names its file after the source, and after the MD5 sum of the source's whole path.
_CPH_NAME = re.compile(r"\.(.+)_([0-9a-f]{32})\.prob", re.DOTALL)


def with_judge_settings(contents: Contents, paths: Sequence[str]) -> Contents:
    """Name each file of settings that lies with the tests or above them. Use a tolerance in it."""
    root = contents.root
    inputs = [test.input[0] for each in contents.sets for test in each.tests]
    named = (root.path / path for path in paths if os.path.basename(path) in _JUDGE_OF_SETTINGS)
    found = [path for path in named if any(input.is_relative_to(path.parent) for input in inputs)]
    if not found:
        return contents
    used = "not used"
    if len(found) == 1 and (rules := _rules_with_tolerance(root, found[0])):
        used, contents = "used only for their tolerance", with_rules(contents, rules)
    judges = series(sorted({_JUDGE_OF_SETTINGS[path.name] for path in found}))
    text = (
        f"The settings of {judges} in {some(map(root.show, found), len(found), most=3)} are "
        f"{used}, so give any limits or checker as options."
    )
    note = Note(Topic.PROBLEM, printable(text), Severity.WARNING)
    return replace(contents, notes=[*contents.notes, note])


def with_rules(contents: Contents, rules: Rules) -> Contents:
    sets = [s._replace(tests=[t._replace(rules=rules) for t in s.tests]) for s in contents.sets]
    return replace(contents, sets=sets)


def _rules_with_tolerance(root: Root, path: Path) -> Rules | None:
    """The rules of DMOJ's checkers for real numbers, or of atcoder-tools' decimal judge."""
    if path.name not in ("init.yml", "metadata.json"):
        return None
    try:
        settings = Settings.read(root, path)  # JSON is YAML too.
        if path.name == "metadata.json":
            judge = settings.section("judge")
            kind, error = str(judge.get("error_type")), float(judge.get("diff"))
        else:
            name, arguments = settings.get("checker"), {}
            if isinstance(name, dict):
                name, arguments = name["name"], dict(name.get("args", {}))
            kind = {"floats": "", "floatsabs": "absolute", "floatsrel": "relative"}[name]
            kind = kind or arguments.get("error_mode", "")
            error = 10.0 ** -arguments.get("precision", 6)
    except (ValueError, TypeError, KeyError, OverflowError):  # It says something else.
        return None
    absolute, relative = (None if kind == other else error for other in ("relative", "absolute"))
    comparison = replace(Rules().comparison, absolute=absolute, relative=relative)
    return Rules(comparison=comparison) if 0 < error < 1 else None


def with_cph_tests(contents: Contents, program: Path | None, runner: Runner) -> Contents:
    """Add the tests and limits that the editor extension cph keeps for the program."""
    path = _cph_file(contents.root.path / ".cph", program)
    if path is None:
        return contents
    import msgspec  # Few folders pay for this import.

    class Sample(msgspec.Struct):
        input: str
        output: str

    class Saved(msgspec.Struct, rename="camel"):
        tests: list[Sample]
        time_limit: Annotated[float, msgspec.Meta(ge=0, le=1e9)] | None = None  # in milliseconds
        memory_limit: Annotated[float, msgspec.Meta(ge=0, le=1e7)] | None = None
        interactive: bool = False
        custom_checker_path: str | None = None

    try:
        saved = msgspec.json.decode(without_mark(path.read_bytes()), type=Saved)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise contents.root.error(path, f"this is not a file of cph: {error}") from None
    folder, tests = runner.new_folder(), []
    for number, sample in enumerate(saved.tests, 1):
        if sample.input.strip() or sample.output.strip():  # A new test starts as two empty boxes.
            files = folder / f"{number}.in", folder / f"{number}.ans"
            for file, text in zip(files, (sample.input, sample.output), strict=True):
                file.write_bytes(text.encode() + b"\n" * (not text.endswith("\n")))
            answer = files[1:] if sample.output.strip() else ()
            tests.append(TestFiles(f"cph test {number}", files[:1], answer, Rules()))
    seconds = (saved.time_limit or 0) / 1000 or None
    sets = [TestSet("cph", tests)] * bool(tests) + [*contents.sets]
    notes = [*contents.notes]
    if saved.custom_checker_path:
        text = f"cph's checker {saved.custom_checker_path} is not used. Give one with --checker."
        notes.append(Note(Topic.TOOLS, printable(text), Severity.WARNING))
    return replace(
        contents,
        sets=[each._replace(seconds=seconds) for each in sets],
        memory_mb=saved.memory_limit or None,
        is_interactive=saved.interactive,
        notes=notes,
    )


def _cph_file(folder: Path, program: Path | None) -> Path | None:
    """The program's own file, or that of its namesake in another language or an earlier folder."""
    names = filter(None, map(_CPH_NAME.fullmatch, os.listdir(folder) if folder.is_dir() else ()))
    found = [name for name in names if not program or Path(name[1]).stem == program.stem]
    if not program:
        return folder / found[0][0] if len(found) == 1 else None
    digest = hashlib.md5(os.fsencode(os.path.abspath(program)), usedforsecurity=False).hexdigest()

    def rank(name: re.Match[str]) -> tuple[bool, bool, float]:
        return name[2] == digest, name[1] == program.name, (folder / name[0]).stat().st_mtime

    return folder / max(found, key=rank)[0] if found else None
