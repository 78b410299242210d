"""Finding a language's commands on this machine, and running them."""

import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.files import natural_order
from upsolve.core.notes import Note
from upsolve.core.wording import printable, series
from upsolve.running.languages.table import Language
from upsolve.running.runs import MB, Limits, Request, Run, Sandbox
from upsolve.running.system.runner import Runner

COMPILER_LIMITS = Limits(seconds=120, memory=4096 * MB)
_VERSION_LIMITS = Limits(seconds=20, memory=4096 * MB)


class CompileError(Exception):
    """Holds the compiler's messages, and the notes on how the program was being built."""

    def __init__(self, messages: str, notes: Sequence[Note] = (), long_text: str = "") -> None:
        super().__init__(messages)
        self.notes = notes
        self.long_text = long_text or messages  # These are uncut, and in the compiler's order.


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
            run = runner.run(Request(question, _VERSION_LIMITS, folder=Path.cwd()))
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
                yield from ((name, str(path)) for path in sorted(paths, key=natural_order)[::-1])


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


class Workshop:
    """Where one program is built. A confined compiler can write here and nowhere else."""

    def __init__(self, runner: Runner, sandbox: Sandbox | None) -> None:
        self.runner, self.sandbox = runner, sandbox
        self.folder = runner.new_folder()

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def admit(self, tools: Toolchain) -> None:
        """Let the compiler, and then the program, read this toolchain."""
        if self.sandbox:
            words = [tools.path, *tools.build[:1], *tools.run[:1], *map(_which, ("cc", "java"))]
            folders = (installation(word) for word in words if word and os.path.isabs(word))
            self.sandbox = self.sandbox.reading(*dict.fromkeys(p for each in folders for p in each))

    def run(self, command: Sequence[str], environment: Mapping[str, str], *reads: Path) -> Run:
        sandbox = self.sandbox and self.sandbox.writing(self.folder).reading(*reads)
        folder = None if sandbox else Path.cwd()  # The user's flags may hold relative paths.
        request = Request(
            command, COMPILER_LIMITS, b"", environment, folder=folder, sandbox=sandbox
        )
        try:
            return self.runner.run(request._replace(stderr_from_start=True))
        except InputError as error:
            raise ToolchainError(str(error)) from None


def installation(command: str) -> Iterator[Path]:
    """The folders that a command needs. A prefix that holds other things gives only its parts."""
    home = Path.home()
    shared = {Path("/usr"), Path("/usr/local"), home / ".local", home / ".cargo"}
    shared |= {home, *home.parents, Path.cwd(), *Path.cwd().parents}
    for path in Path(command), Path(command).resolve():
        prefix = path.parents[1] if path.parent.name in ("bin", "shims") else path.parent
        parts = ("bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg", path.name)
        yield from (prefix / part for part in parts) if prefix in shared else [prefix]
        if (path.parent / "rustup").exists():
            yield Path(os.environ.get("RUSTUP_HOME") or home / ".rustup")


def listed_dependencies(listing: Path) -> list[str]:
    """The files that the first rule of a Makefile depends on."""
    if not listing.exists():
        return []
    rule = os.fsdecode(listing.read_bytes()).replace("\\\n", " ").partition("\n")[0]
    words = re.findall(r"(?:\\ |\S)+", rule.partition(": ")[2])
    return [os.path.abspath(re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)) for word in words]


def messages(run: Run) -> str:
    return ((run.long_stderr or run.stderr) + run.output.decode(errors="backslashreplace")).strip()
