"""From source files to the command that runs them."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, series
from upsolve.running.languages import cpp
from upsolve.running.languages.compiling import Compiled, Compiler, file_values
from upsolve.running.languages.copies import neighbours_named, text_of
from upsolve.running.languages.table import Language, Values, fill, language_named, language_of
from upsolve.running.languages.toolchain import (
    CompileError,
    Toolchain,
    ToolchainError,
    find_toolchain,
    messages,
    run_compiler,
)
from upsolve.running.runner import Runner
from upsolve.running.setup import Setup

__all__ = ["Build", "CompileError", "ToolchainError", "build", "is_source"]

_MOST_STACK_MB = 512


class Build(NamedTuple):
    command: Sequence[str]
    language: str | None = None  # It is None for a program that was not given as source.
    sources: Sequence[Path] = ()
    notes: Sequence[str] = ()  # These are sentences, such as which standard built it.
    warnings: str = ""  # These are the compiler's.
    environment: Mapping[str, str] = MappingProxyType({})  # The program needs these variables.


def is_source(path: Path) -> bool:
    """Whether the file is in a known language, and is no script for some other interpreter."""
    if not (language := language_of(path)):
        return False
    if language.family or not (os.access(path, os.R_OK | os.X_OK) and path.is_file()):
        return True
    with path.open("rb") as file:
        line = os.fsdecode(file.readline(200))
    return not line.startswith("#!/") or any(
        word in language.commands for word in re.split(r"[/\s]", line)
    )


def build(sources: Sequence[Path], runner: Runner, setup: Setup) -> Build:
    """Build one program from its files, the main one first. Headers and data may be among them.

    Raise CompileError if the sources are at fault, and ToolchainError if this machine is.
    """
    main, *others = (source.absolute() for source in sources)
    language = language_named(setup.language) if setup.language else language_of(main)
    if not language:
        raise InputError(f"the name {printable(main.name)} shows no language")
    kinds = (language, language_of(main) or language)
    files = [main, *(other for other in others if language_of(other) in kinds)]
    try:
        code = text_of(main)
    except OSError as error:
        raise InputError(f"cannot read {printable(str(main))}: {error.strerror}") from None

    tools = find_toolchain(language, runner)
    notes: list[str] = []
    if language.family == "python":
        tools, notes = _check_python(tools, main, runner, setup)
        language = tools.language

    sanitize = setup.sanitize and language.family == "c"
    values = {
        "command": tools.path,
        "flags": [*(cpp.SANITIZER_FLAGS if sanitize else ()), *setup.flags],
        "memory": str(setup.memory_mb),
        "stack": str(min(setup.memory_mb, _MOST_STACK_MB)),
        "main": _named_main(language, code),
    }
    environment = dict(
        zip(language.environment, fill([*language.environment.values()], values), strict=True)
    )
    if setup.flags and "{flags}" in tools.run:
        _check_flags(tools, runner, values, environment)
    compiled = Compiled(runner.new_folder())
    if tools.build:
        compiled = _compile(Compiler(tools, runner, values, environment), files)
    if language.family in ("java", "jvm"):
        from upsolve.running.languages.jvm import entry_point

        values["main"] = entry_point(compiled.output, main)
    return Build(
        command=fill(tools.run, {**values, **file_values(files, compiled.output)}),
        language=language.key,
        sources=sources,
        notes=(*notes, *compiled.notes),
        warnings=compiled.warnings,
        environment=environment | (cpp.SANITIZER_ENVIRONMENT if sanitize else {}),
    )


def _compile(compiler: Compiler, sources: Sequence[Path]) -> Compiled:
    """Compile the sources, adding any of their neighbours whose classes or modules they use."""
    try:
        return compiler.compile(sources)
    except CompileError as error:
        more = neighbours_named(str(error), sources) if compiler.language.copy else []
        if not more:
            raise
        try:
            compiled = _compile(compiler, [*sources, *more])
        except CompileError:
            raise error from None
    note = printable(f"The program was built together with {series(path.name for path in more)}.")
    return compiled._replace(notes=(note, *compiled.notes))


def _check_flags(
    tools: Toolchain, runner: Runner, values: Values, environment: Mapping[str, str]
) -> None:
    """An interpreter that refuses its flags must not look like a program that crashes."""
    if tools.language.minimal is None or "{source}" not in tools.run:
        return
    source = runner.new_folder() / "minimal"
    source.write_text(tools.language.minimal, encoding="utf-8")
    command = fill(tools.run, {**values, **file_values([source], source.parent)})
    if (run := run_compiler(runner, command, environment)).status:
        name, cause = os.path.basename(command[0]), messages(run).partition("\n")[0]
        flags = shlex.join(values["flags"])
        raise ToolchainError(printable(f"{name} cannot run any program with {flags}: {cause}"))


def _check_python(
    tools: Toolchain, source: Path, runner: Runner, setup: Setup
) -> tuple[Toolchain, list[str]]:
    from upsolve.running.languages.python import choose_python, syntax_error

    if (setup.language or tools.language.key).lower() in ("py", ".py", "python", "pypy"):
        return choose_python(tools, source, runner)  # No version was asked for.
    if error := syntax_error(tools, source, runner):
        raise CompileError(error)
    return tools, []


def _named_main(language: Language, code: str) -> str:
    found = re.search(language.main, code) if language.main else None
    return found[1] if found else "Main"
