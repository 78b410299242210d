"""Runs a command once, under limits, with files for all three streams. POSIX only; no sandbox."""

import marshal
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from upsolve.core.errors import InputError, UpsolveError
from upsolve.core.wording import printable

MB = 1 << 20

_LAUNCHER = Path(__file__).with_name("launcher.py")
_STDERR_BYTES = 1 << 14


class Limits(NamedTuple):
    seconds: float  # of CPU
    memory: int  # resident bytes
    output: int = 8 * MB

    @property
    def wall_seconds(self) -> float:
        """Looser than the CPU limit, so that a busy machine fails nobody."""
        return 1.5 * self.seconds + 0.5


class Run(NamedTuple):
    status: int  # the exit code, or minus the signal
    seconds: float
    wall_seconds: float
    memory: int
    output: bytes  # cut one byte past the limit
    stderr: str  # its end, if it is long


class Runner:
    """Owns a scratch folder and a launcher process. Leaving it kills whatever is running."""

    def __enter__(self) -> Self:
        if os.name != "posix":
            raise UpsolveError("running programs needs a POSIX system: Linux, macOS or WSL")
        self._scratch = tempfile.TemporaryDirectory(prefix="upsolve-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name).absolute()
        self._streams = [self.folder / name for name in ("stdin", "stdout", "stderr")]
        self._launcher = subprocess.Popen(
            [sys.executable, "-I", "-S", _LAUNCHER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # it must outlive a Ctrl-C, to clean up after it
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.communicate()
        self._scratch.cleanup()

    def run(
        self, command: Sequence[str], input: bytes, limits: Limits, *, head: bool = False
    ) -> Run:
        """Run a command whose first word is a path. ``head`` keeps the start of its stderr."""
        requests, replies = self._launcher.stdin, self._launcher.stdout
        assert requests
        assert replies
        stdin, stdout, stderr = self._streams
        stdin.write_bytes(input)
        bounds = (limits.seconds, limits.wall_seconds, limits.memory, limits.output)
        marshal.dump((list(command), list(map(str, self._streams)), bounds), requests)
        requests.flush()
        try:
            reply = marshal.load(replies)
        except EOFError:
            raise UpsolveError("the process that watches the program was killed") from None
        if isinstance(reply, str):
            raise InputError(f"cannot run {printable(command[0])}: {reply}")
        with stdout.open("rb") as output, stderr.open("rb") as errors:
            errors.seek(0 if head else max(0, stderr.stat().st_size - _STDERR_BYTES))
            status, seconds, wall_seconds, memory = reply
            return Run(
                status,
                seconds,
                wall_seconds,
                memory,
                output.read(min(stdout.stat().st_size, limits.output + 1)),
                errors.read(_STDERR_BYTES).decode(errors="backslashreplace"),
            )
