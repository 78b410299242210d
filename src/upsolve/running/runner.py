"""Runs a command or a Python function once, under limits. POSIX only; no sandbox."""

import marshal
import os
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn, Self

from upsolve.core.errors import InputError, InternalError, UpsolveError
from upsolve.core.wording import printable

MB = 1 << 20
OUTPUT_LIMIT = 8 * MB

# It runs in a forked process in place of a command. It takes the words, and returns an exit status.
Call = Callable[[list[str]], int]

_LAUNCHER = Path(__file__).with_name("launcher.py")
_STDERR_BYTES = 1 << 14
_OWN_VARIABLES = "UPSOLVE_OWN_VARIABLES"  # The command lists here what it has set for itself.


class Limits(NamedTuple):
    seconds: float  # of CPU
    memory: int  # resident bytes
    output: int = OUTPUT_LIMIT

    @property
    def wall_seconds(self) -> float:
        """This stops a program that sleeps, or waits for something that never comes."""
        return 1.5 * self.seconds + 0.5


class Run(NamedTuple):
    status: int  # the exit code, or minus the signal
    seconds: float
    wall_seconds: float  # running or asleep, but not waiting for a core
    memory: int
    output: bytes  # cut one byte past the limit
    stderr: str  # its end, if it is long
    long_stderr: str = ""  # more of it, to hold the whole trace of a crash
    read_input: bool | None = None  # None if the file system does not record reading


def users_environment() -> dict[str, str]:
    """The environment without the settings that upsolve has made for itself."""
    own = [_OWN_VARIABLES, *os.environ.get(_OWN_VARIABLES, "").split()]
    return {name: value for name, value in os.environ.items() if name not in own}


def write_unread(path: Path, contents: bytes) -> None:
    """Write a file with times long past, so that a later read or write shows in them."""
    path.write_bytes(contents)
    os.utime(path, (0, 0))


def was_read(path: Path) -> bool:
    return path.exists() and path.stat().st_atime > 0


class Runner:
    """Owns a scratch folder. Leaving it kills whatever is running.

    A forked worker may use its parent's runner: each process starts launchers of its own.
    """

    def __enter__(self) -> Self:
        if os.name != "posix":
            raise UpsolveError("running programs needs a POSIX system: Linux, macOS or WSL")
        self._scratch = tempfile.TemporaryDirectory(prefix="upsolve-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name).absolute()
        self._launchers: dict[tuple[int, Call | None], _Launcher] = {}
        write_unread(probe := self.folder / "probe", b".")
        probe.read_bytes()
        self._records_reading = was_read(probe)
        return self

    def __exit__(self, *_: object) -> None:
        for key in [key for key in self._launchers if key[0] == os.getpid()]:
            self._launchers.pop(key).stop()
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
        environment: Mapping[str, str] | None = None,
        folder: Path | None = None,
        outputs: Sequence[Path] | None = None,
        call: Call | None = None,
        stderr_from_start: bool = False,
    ) -> Run:
        """Run a command whose first word is a path, or else pass its words to ``call``.

        ``environment`` adds to the user's own, and ``folder`` replaces the current one. The output
        limit also holds for the files in ``outputs``. A long stderr is cut to one of its ends.
        """
        stdin, stdout = (self.folder / f"{name}-{os.getpid()}" for name in ("stdin", "stdout"))
        write_unread(stdin, input)
        request = {
            "command": list(command),
            "environment": dict(environment or {}),
            "folder": folder and str(folder),
            "stdin": str(stdin),
            "stdout": str(stdout),
            "outputs": None if outputs is None else list(map(str, outputs)),
            "limits": (limits.seconds, limits.wall_seconds, limits.memory, limits.output),
            "stderr_from_start": stderr_from_start,
        }
        reply = self._ask(request, call)
        if reply is None:
            raise UpsolveError("the machine is too busy to judge: the program hardly got to run")
        if isinstance(reply, str):
            name = "the function" if call else printable(command[0])
            raise InputError(f"cannot run {name}: {reply}")
        status, seconds, wall_seconds, memory, errors = reply
        shown = errors[:_STDERR_BYTES] if stderr_from_start else errors[-_STDERR_BYTES:]
        return Run(
            status,
            seconds,
            wall_seconds,
            memory,
            stdout.read_bytes(),
            shown.decode(errors="backslashreplace"),
            errors.decode(errors="backslashreplace"),
            was_read(stdin) if self._records_reading else None,
        )

    def _ask(self, request: dict[str, Any], call: Call | None) -> Any:
        key = os.getpid(), call
        if key not in self._launchers:
            self._launchers[key] = _fork_launcher(call) if call else _spawn_launcher()
        launcher = self._launchers[key]
        try:
            marshal.dump(request, launcher.requests)
            launcher.requests.flush()
            return marshal.load(launcher.replies)
        except BaseException as error:
            self._launchers.pop(key).stop()
            if isinstance(error, EOFError | BrokenPipeError):
                raise InternalError("the process that watches the program was killed") from None
            raise


class _Launcher(NamedTuple):
    """It has a session of its own, since it must outlive a Ctrl-C to clean up after it."""

    requests: IO[bytes]
    replies: IO[bytes]
    wait: Callable[[], object]

    def stop(self) -> None:
        with suppress(BrokenPipeError):
            marshal.dump(None, self.requests)  # A forked worker may still hold the pipe open.
            self.requests.close()
        self.replies.read()
        self.replies.close()
        self.wait()


def _spawn_launcher() -> _Launcher:
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", _LAUNCHER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=users_environment(),
        start_new_session=True,
    )
    assert process.stdin
    assert process.stdout
    return _Launcher(process.stdin, process.stdout, process.wait)


def _fork_launcher(call: Call) -> _Launcher:
    """A launcher that is a copy of this process, so that it has the function and all it uses."""
    (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
    if (pid := os.fork()) == 0:
        _become_launcher(call, its_input, its_output)
    os.close(its_input)
    os.close(its_output)
    return _Launcher(
        os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), lambda: os.waitpid(pid, 0)
    )


def _become_launcher(call: Call, requests: int, replies: int) -> NoReturn:
    try:
        from upsolve.running import launcher

        os.setsid()
        nothing = os.open(os.devnull, os.O_RDWR)
        # What the parent had printed but not flushed must not become the function's output.
        for number, stream in (1, sys.__stdout__), (2, sys.__stderr__):
            os.dup2(nothing, number)
            if stream and not stream.closed:
                stream.flush()
        os.dup2(requests, 0)
        os.dup2(replies, 1)
        # Other processes wait for the parent's pipes to close, so this copy must not hold them.
        for number in map(int, os.listdir("/dev/fd")):
            with suppress(OSError):
                if number > 2 and stat.S_ISFIFO(os.fstat(number).st_mode):
                    os.dup2(nothing, number)
        for name in os.environ.keys() - users_environment().keys():
            del os.environ[name]
        launcher.serve(call)
    finally:
        os._exit(0)
