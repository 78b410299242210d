"""The choices of how a program is built and run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from upsolve.running.runs import Sandbox


@dataclass(frozen=True, kw_only=True)
class Setup:
    language: str | None = None
    flags: Sequence[str] = ()  # These go to the compiler, or else to the interpreter.
    standard: str | None = None  # Only this is tried, as for many changed copies of one program.
    sanitize: bool = False
    memory_mb: int = 1024  # A virtual machine's heap is sized to fit in this.
    input_file: str | None = None
    output_file: str | None = None
    companions: Sequence[Path] = ()  # These are the program's other sources, such as a grader.
    libraries: Sequence[Path] = ()  # Headers, modules and classes are looked for in these folders.
    include: Path | None = None  # It has a folder for each language, of files to add to the source.
    is_solution: bool = True  # Only a solution may use files for its input and output.
    strict: bool = False  # As in a contest, no header is mended and no file's name is looked for.
    folder: Path | None = None  # It runs here, and not in a private folder.
    sandbox: Sandbox | None = None  # It confines the compiler too.
