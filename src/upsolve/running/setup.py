"""The user's choices of how a program is built and run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Setup:
    language: str | None = None
    flags: Sequence[str] = ()  # These go to the compiler, or else to the interpreter.
    sanitize: bool = False
    memory_mb: int = 1024  # A virtual machine is told this as the size of its heap.
    input_file: str | None = None
    output_file: str | None = None
    environment: Mapping[str, str] = field(default_factory=dict)  # It adds to the user's own.
