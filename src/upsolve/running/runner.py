"""Runs a command once, under limits, with files for all three streams. POSIX only; no sandbox."""

import marshal
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from upsolve.core.errors import InputError, InternalError, UpsolveError
from upsolve.core.wording import printable

MB = 1 << 20
OUTPUT_LIMIT = 8 * MB

_LAUNCHER = Path(__file__).with_name("launcher.py")
_STDERR_BYTES = 1 << 14


class Limits(NamedTuple):
    seconds: float  # of CPU
    memory: int  # resident bytes
    output: int = OUTPUT_LIMIT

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
    """Owns a scratch folder. Leaving it kills whatever is running.

    A forked worker may use its parent's runner: each process starts a launcher of its own.
    """

    def __enter__(self) -> Self:
        if os.name != "posix":
            raise UpsolveError("running programs needs a POSIX system: Linux, macOS or WSL")
        self._scratch = tempfile.TemporaryDirectory(prefix="upsolve-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name).absolute()
        self._launchers: dict[int, subprocess.Popen[bytes]] = {}
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_launcher()
        self._scratch.cleanup()

    def new_folder(self) -> Path:
        """An empty private folder, which lasts as long as the runner."""
        return Path(tempfile.mkdtemp(dir=self.folder))

    def run(
        self,
        command: Sequence[str],
        input: bytes,
        limits: Limits,
        *,
        stderr_from_start: bool = False,
    ) -> Run:
        """Run a command whose first word is a path. A long stderr is cut to one of its ends."""
        streams = [self.folder / f"{name}-{os.getpid()}" for name in ("stdin", "stdout", "stderr")]
        stdin, stdout, stderr = streams
        stdin.write_bytes(input)
        bounds = (limits.seconds, limits.wall_seconds, limits.memory, limits.output)
        reply = self._ask_launcher((list(command), list(map(str, streams)), bounds))
        if isinstance(reply, str):
            raise InputError(f"cannot run {printable(command[0])}: {reply}")
        with stdout.open("rb") as output, stderr.open("rb") as errors:
            errors.seek(0 if stderr_from_start else max(0, stderr.stat().st_size - _STDERR_BYTES))
            status, seconds, wall_seconds, memory = reply
            return Run(
                status,
                seconds,
                wall_seconds,
                memory,
                output.read(min(stdout.stat().st_size, limits.output + 1)),
                errors.read(_STDERR_BYTES).decode(errors="backslashreplace"),
            )

    def _ask_launcher(self, request: tuple[Any, ...]) -> Any:
        if os.getpid() not in self._launchers:
            self._launchers[os.getpid()] = subprocess.Popen(
                [sys.executable, "-I", "-S", _LAUNCHER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # It must outlive a Ctrl-C, to clean up after it.
            )
        launcher = self._launchers[os.getpid()]
        assert launcher.stdin
        assert launcher.stdout
        try:
            marshal.dump(request, launcher.stdin)
            launcher.stdin.flush()
            return marshal.load(launcher.stdout)
        except (EOFError, BrokenPipeError):
            raise InternalError("the process that watches the program was killed") from None
        except BaseException:
            self._stop_launcher()
            raise

    def _stop_launcher(self) -> None:
        if launcher := self._launchers.pop(os.getpid(), None):
            launcher.communicate()
