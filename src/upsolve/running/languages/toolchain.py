"""Finding a language's commands on this machine, and running them."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, series
from upsolve.running.languages.table import Language
from upsolve.running.runner import MB, Limits, Run, Runner

COMPILER_LIMITS = Limits(seconds=120, memory=4096 * MB)
_VERSION_LIMITS = Limits(seconds=20, memory=4096 * MB)


class CompileError(Exception):
    """Holds the compiler's messages."""


class ToolchainError(InputError):
    """A compiler or interpreter is missing, broken or was stopped. The source is not to blame."""


class Toolchain(NamedTuple):
    language: Language
    name: str  # This is the first of the language's commands that works.
    path: str
    version: str
    build: Sequence[str]  # These two are templates, whose first words have been looked up.
    run: Sequence[str]


def find_toolchain(language: Language, runner: Runner) -> Toolchain:
    """Raise ToolchainError if the language cannot be used here."""
    try:
        name, path, version = _first_working(language, runner)
    except ToolchainError:
        if language.key != "python" or list(language.commands) != ["python3"]:
            raise
        name, path, version = "python3", sys.executable, ""
    if language.family == "python" and "/shims/" in path and os.path.isfile(version):
        path = version  # A shim of pyenv or asdf is slow, and chooses by the current folder.
    build, run = (_located(language, language.template(step, name)) for step in ("build", "run"))
    return Toolchain(language, name, path, version, build, run)


def is_own_python(path: str) -> bool:
    return os.path.realpath(path) == os.path.realpath(sys.executable)


def _first_working(language: Language, runner: Runner) -> tuple[str, str, str]:
    """The name, path and version of the first of the language's commands that works."""
    if not language.commands:
        return "", "", ""
    broken = ""
    for name, path in _candidates(language.commands):
        if not language.version or (language.key == "python" and is_own_python(path)):
            return name, path, ""
        question = [path, *(word.replace("\n", " ") for word in shlex.split(language.version))]
        try:
            run = runner.run(question, b"", _VERSION_LIMITS, stderr_from_start=True)
            if run.status == 0:
                return name, path, run.output.decode(errors="replace").strip() or run.stderr.strip()
            cause = messages(run).partition("\n")[0] or "it failed with no message"
        except InputError as error:
            cause = str(error)
        broken = broken or printable(f"{path} does not work ({cause})")
    raise _missing(language, language.commands, broken)


def _candidates(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each command on the PATH, and then each installed version behind those that are shims.

    A shim of pyenv, rbenv or asdf fails unless a version that has its command is selected.
    """
    found = [(name, path) for name in names if (path := _which(name))]
    yield from found
    for name, path in found:
        if (shims := Path(path).parent).name == "shims":
            for versions in ("versions/*", "installs/*/*"):
                paths = shims.parent.glob(f"{versions}/bin/{os.path.basename(path)}")
                yield from ((name, each) for each in sorted(map(str, paths), key=_newest_first))


def _newest_first(path: str) -> list[int]:
    return [-int(number) for number in re.findall(r"[0-9]+", path)]


def _located(language: Language, template: list[str]) -> list[str]:
    if not template or "{" in template[0]:
        return template
    if not (path := _which(template[0])):
        raise _missing(language, template[:1])
    return [path, *template[1:]]


def _which(name: str) -> str | None:
    found = shutil.which(os.path.expanduser(name))
    return found and os.path.abspath(found)


def _missing(language: Language, names: Sequence[str], broken: str = "") -> ToolchainError:
    article = "an" if language.name[:1] in "AEIO" else "a"
    need = printable(f"{article} {language.name} program needs {series(names, 'or')}")
    return ToolchainError(
        f"{need}, but {broken}" if broken else f"{need}, which is not on the PATH"
    )


def run_compiler(runner: Runner, command: Sequence[str], environment: Mapping[str, str]) -> Run:
    try:
        return runner.run(
            command, b"", COMPILER_LIMITS, environment=environment, stderr_from_start=True
        )
    except InputError as error:
        raise ToolchainError(str(error)) from None


def messages(run: Run) -> str:
    return (run.stderr + run.output.decode(errors="backslashreplace")).strip()
