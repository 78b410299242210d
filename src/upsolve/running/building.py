"""From source files to the command that runs them."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.notes import Note, Topic
from upsolve.core.text import read_text
from upsolve.core.wording import printable, series
from upsolve.running.languages import cpp
from upsolve.running.languages.compiling import Compiled, Compiler
from upsolve.running.languages.copies import neighbours_named
from upsolve.running.languages.project import Project, implementations, is_grader, project_of
from upsolve.running.languages.table import (
    Language,
    Values,
    file_values,
    fill,
    language_named,
    language_of,
)
from upsolve.running.languages.toolchain import (
    CompileError,
    Toolchain,
    ToolchainError,
    Workshop,
    find_toolchain,
    messages,
)
from upsolve.running.mentions import with_helpers
from upsolve.running.runs import Sandbox
from upsolve.running.setup import Setup
from upsolve.running.staging import stage
from upsolve.running.system.runner import Runner

__all__ = ["Build", "CompileError", "ToolchainError", "build", "is_source", "missing_interpreter"]

_MOST_STACK_MB = 512
_UNDEFINED = "undefined reference to|Undefined symbols"
# What to type if the compiler's errors show that a part of the project is missing.
_REMEDIES = {
    r"fatal error: .*(No such file|file not found)|error: package \S+ does not exist": (
        "If that is a library of yours, name the folder that holds it with --include DIR."
    ),
    f"{_UNDEFINED}|no class has a main method": (
        "If that is in another source, such as a grader, add it with --with FILE."
    ),
    r"error\[E0(432|463)\]": (
        "A program that uses a crate must lie in a Cargo project whose Cargo.toml lists it."
    ),
}


class Build(NamedTuple):
    command: Sequence[str]
    sandbox: Sandbox | None  # It lets the program read what was built, and its toolchain.
    language: str | None = None  # It is None for a program that was not given as source.
    sources: Sequence[Path] = ()  # These are the user's own.
    files: Sequence[Path] = ()  # These were built: the sources, or changed copies of them.
    notes: Sequence[Note] = ()
    warnings: str = ""  # These are the compiler's.
    environment: Mapping[str, str] = MappingProxyType({})  # The program needs these variables.
    standard: str = ""  # It was compiled with this option.

    def require_modules(self, errors: str) -> None:
        """Raise ToolchainError if a run has failed for want of something that is not installed."""
        if self.language:
            _require_installed(language_named(self.language), errors)


def is_source(path: Path) -> bool:
    """Whether the file is in a known language, and is no script that another interpreter runs."""
    if not (language := language_of(path)):
        return False
    if language.family or not (os.access(path, os.R_OK | os.X_OK) and path.is_file()):
        return True
    if not (words := _interpreter(path)) or missing_interpreter(path):
        return True
    return any(word in language.commands for word in re.split(r"[/\s]", " ".join(words)))


def _interpreter(script: Path) -> list[str]:
    """The words of a #! line as Linux cuts it: a path, and all the rest as one argument."""
    if not os.access(script, os.R_OK):
        return []
    with script.open("rb") as file:
        line = os.fsdecode(file.readline(256)).removesuffix("\n").replace("\t", " ")
    return line[2:].strip(" ").split(" ", 1) if re.match(r"#! */", line) else []


def missing_interpreter(script: Path) -> str | None:
    """What a script's #! line asks for in vain."""
    words = _interpreter(script)
    if len(words) == 2 and os.path.basename(words[0]) == "env" and words[1][0] not in "-":
        words = words[1].split() if sys.platform == "darwin" else words[1:]
    return printable(words[0]) if words and not shutil.which(words[0].lstrip()) else None


def build(source: Path, runner: Runner, setup: Setup) -> Build:
    """Raise CompileError if the source is at fault, and ToolchainError if this machine is."""
    source = source.absolute()
    language = language_named(setup.language) if setup.language else language_of(source)
    if not language:
        raise InputError(f"the name {printable(source.name)} shows no language")
    tools = find_toolchain(language, runner)
    try:
        project = project_of(source, language, setup)
        if project.grader:
            setup = replace(setup, companions=[project.grader])
        shop = Workshop(runner, setup.sandbox and setup.sandbox.reading(*_lent(source, setup)))
        (main, *others), notes = stage(source, language, setup, shop)
    except OSError as error:
        name = printable(str(error.filename or source))
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    kinds = (language, language_of(source) or language)
    files = [main, *(other for other in others if language_of(other) in kinds)]
    if language.family == "python":  # A grader is the script that starts, and imports the rest.
        files.sort(key=lambda file: not (file in setup.companions and is_grader(file.name)))
    found = [os.path.relpath(project.grader)] if project.grader else []
    found += [f"the library in {os.path.relpath(folder)}/" for folder in project.libraries]
    if found and not setup.sandbox:
        notes.append(printable(f"The program was built with {series(found)}."))
    try:
        built = _build_with_cargo(project, main, shop, setup) if language.key == "rust" else None
        built = built or _build(tools, files, shop, setup, project, notes)
    except CompileError as error:
        errors = str(error).replace(f"{main.parent}/", f"{source.parent}/")
        _require_installed(language, errors)
        if not (setup.strict or setup.sandbox):
            notes += [text for sign, text in _REMEDIES.items() if re.search(sign, errors)]
        told = [Note(Topic.BUILD, note) for note in notes]
        raise CompileError(errors, told, error.long_text) from None
    return built._replace(sources=[source, *setup.companions])


def _lent(source: Path, setup: Setup) -> list[Path]:
    """What a confined build gets from outside the program's folder: libraries, and a grader."""
    outside = [path for path in setup.companions if not path.is_relative_to(source.parent)]
    headers = [h for path in outside for h in with_helpers([path]) if h.parent == path.parent]
    return [*setup.libraries, *headers]


def _build_with_cargo(project: Project, main: Path, shop: Workshop, setup: Setup) -> Build | None:
    """Cargo runs a project's build scripts, so it never builds a program that is not trusted."""
    from upsolve.running.languages import cargo

    if setup.strict or setup.sandbox or not (manifest := cargo.manifest_for(project.files)):
        return None
    if main != project.files[0]:
        raise InputError(
            "the program opens files by absolute paths, which cannot be led into a private folder "
            "in a Cargo project; have it open relative names, or use standard input and output"
        )
    program = cargo.build(main, manifest, setup.flags, shop)
    return Build([str(program)], sandbox=None, language="rust", files=[main])


def _build(
    tools: Toolchain,
    files: Sequence[Path],
    shop: Workshop,
    setup: Setup,
    project: Project,
    notes: list[str],
) -> Build:
    main = files[0]
    if tools.language.family == "python":
        tools = _check_python(tools, files, shop, setup, notes)
    language = tools.language
    shop.admit(tools)
    sanitize = setup.sanitize and language.family == "c"
    heap = max(setup.memory_mb - language.overhead, setup.memory_mb // 2)
    named = re.search(language.main, read_text(main)) if language.main else None
    values = {
        "command": tools.path,
        "flags": [*(cpp.SANITIZER_FLAGS if sanitize else ()), *setup.flags],
        "memory": str(setup.memory_mb),
        "heap": str(heap),
        "stack": str(min(setup.memory_mb, _MOST_STACK_MB)),
        "main": named[1] if named else "Main",
    }
    environment = dict(
        zip(language.environment, fill([*language.environment.values()], values), strict=True)
    )
    elsewhere = [file.parent for file in files if not file.is_relative_to(main.parent)]
    if language.family == "python" and (folders := [*setup.libraries, *elsewhere]):
        environment["PYTHONPATH"] = os.pathsep.join(map(str, folders))
    if setup.flags and "{flags}" in tools.run:
        _check_flags(tools, shop, values, environment)
    compiled = Compiled(shop.new_folder())
    if tools.build:
        compiled = _compile(Compiler(tools, shop, values, environment, setup, project), files)
    if language.family in ("java", "jvm"):
        from upsolve.running.languages.jvm import entry_point

        values["main"] = entry_point(compiled.output, main)
    return Build(
        command=fill(tools.run, {**values, **file_values(files, compiled.output)}),
        sandbox=shop.sandbox and shop.sandbox.reading(shop.folder),
        language=language.key,
        files=files,
        notes=tuple(Note(Topic.BUILD, note) for note in (*notes, *compiled.notes)),
        warnings=compiled.warnings,
        environment=environment | (cpp.SANITIZER_ENVIRONMENT if sanitize else {}),
        standard=compiled.standard,
    )


def _require_installed(language: Language, errors: str) -> None:
    if language.missing and (found := re.search(language.missing, errors)):
        name = printable(next(filter(None, found.groups())))
        cause = (
            f"the program needs {name}, which is not beside it, nor installed for {language.name}"
        )
        remedy = "; if you have it, name its folder with --include DIR"
        raise ToolchainError(cause + remedy * (language.family in ("c", "python")))


def _compile(compiler: Compiler, sources: Sequence[Path]) -> Compiled:
    """Compile the sources, adding any of their neighbours whose classes or functions they use."""
    try:
        return compiler.compile(sources)
    except CompileError as error:
        more = neighbours_named(str(error), sources) if compiler.language.copy else []
        is_lone_c = compiler.language.family == "c" and len(sources) == 1
        if is_lone_c and re.search(_UNDEFINED, str(error)):
            more = implementations(compiler.project)
        if not more:
            raise
        try:
            compiled = _compile(compiler, [*sources, *more])
        except CompileError:
            raise error from None
    note = printable(f"The program was built together with {series(path.name for path in more)}.")
    return compiled._replace(notes=(note, *compiled.notes))


def _check_flags(
    tools: Toolchain, shop: Workshop, values: Values, environment: Mapping[str, str]
) -> None:
    """An interpreter that refuses its flags must not look like a program that crashes."""
    if tools.language.minimal is None or "{source}" not in tools.run:
        return
    source = shop.new_folder() / "minimal"
    source.write_text(tools.language.minimal, encoding="utf-8")
    command = fill(tools.run, {**values, **file_values([source], source.parent)})
    if (run := shop.run(command, environment)).status:
        name, cause = os.path.basename(command[0]), messages(run).partition("\n")[0]
        flags = shlex.join(values["flags"])
        raise ToolchainError(printable(f"{name} cannot run any program with {flags}: {cause}"))


def _check_python(
    tools: Toolchain, files: Sequence[Path], shop: Workshop, setup: Setup, notes: list[str]
) -> Toolchain:
    from upsolve.running.languages.python import choose_python, syntax_error

    unchecked = list(files[: None if setup.include or is_grader(files[0].name) else 1])
    if (setup.language or tools.language.key).lower() in ("py", ".py", "python", "pypy"):
        tools, why = choose_python(tools, unchecked.pop(0), shop)  # No version was asked for.
        notes += why
    for source in unchecked:
        if error := syntax_error(tools, source, shop):
            raise CompileError(error)
    return tools
