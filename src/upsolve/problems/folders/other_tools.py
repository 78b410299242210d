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
from upsolve.core.wording import printable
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
    """Name each file of settings that lies with the tests or above them. Use DMOJ's tolerance."""
    root, notes = contents.root, [*contents.notes]
    tests = [test.input[0] for each in contents.sets for test in each.tests]
    for path in (root.path / p for p in paths if os.path.basename(p) in _JUDGE_OF_SETTINGS):
        if not any(test.is_relative_to(path.parent) for test in tests):
            continue
        used = "It is not used"
        if path.name == "init.yml" and (rules := _dmoj_rules(root, path)):
            used, contents = "Only its tolerance is used", with_rules(contents, rules)
        text = (
            f"{root.show(path)} looks like the settings of {_JUDGE_OF_SETTINGS[path.name]}. "
            f"{used}, so give any limits or checker that it names as options."
        )
        notes.append(Note(Topic.PROBLEM, printable(text), Severity.WARNING))
    return replace(contents, notes=notes)


def with_rules(contents: Contents, rules: Rules) -> Contents:
    sets = [s._replace(tests=[t._replace(rules=rules) for t in s.tests]) for s in contents.sets]
    return replace(contents, sets=sets)


def _dmoj_rules(root: Root, path: Path) -> Rules | None:
    """The rules of DMOJ's checkers floats, floatsabs and floatsrel."""
    settings = Settings.read(root, path)
    checker, arguments = settings.get("checker"), Settings(root, path, {})
    if isinstance(checker, dict):
        checker, arguments = checker.get("name"), settings.section("checker").section("args")
    digits = arguments.get("precision") or 6
    if checker not in ("floats", "floatsabs", "floatsrel") or digits not in range(1, 100):
        return None
    mode = checker.removeprefix("floats") or str(arguments.get("error_mode"))[:3]
    error = 10.0**-digits
    absolute, relative = None if mode == "rel" else error, None if mode == "abs" else error
    return Rules(comparison=replace(Rules().comparison, absolute=absolute, relative=relative))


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
