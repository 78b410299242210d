"""Runs requests under their limits, alone or joined in pairs. It needs POSIX."""

import math
import os
import re
import stat
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple, NoReturn, Self

import upsolve
from upsolve.core.errors import InputError, InternalError, UpsolveError
from upsolve.core.wording import printable
from upsolve.running.runs import Call, Conversation, Request, Run, Said, Sender, Stop
from upsolve.running.system.private import PrivateFolder, remove

if os.name == "posix":
    from upsolve.running.system import launcher

_STDERR_BYTES = 1 << 14
_OWN_VARIABLES = "UPSOLVE_OWN_VARIABLES"  # The command lists here what it has set for itself.
# A confined program gets only these variables, since any other may hold a secret.
_HARMLESS = re.compile(
    r"PATH|HOME|LD_LIBRARY_PATH|(JAVA|RUSTUP|CARGO)_HOME|(GO|DOTNET_|PYENV_)ROOT"
)
_RECORDED_CHUNKS = 2000
_RECORDED_SECONDS = 1.0  # Both sides may take this much CPU time in a run that is recorded whole.
_WARM_RUNS = 300  # A kept interpreter is then replaced, so that the hashes of strings vary.
_PACKAGE = os.path.dirname(upsolve.__file__)
# This loads one module of the folder, and not the rest of upsolve.
_START = """import sys
sys.path[:] = filter(None, sys.path + {libraries!r})
sys.modules["upsolve"] = package = type(sys)("upsolve")
package.__path__ = [{package!r}]
from upsolve.running.system.{module} import serve
serve()"""

_Pipes = tuple[str, str, str | None]  # These take the place of the three standard streams.


def confinement_obstacle() -> str | None:
    """Why a request with a sandbox cannot be run here, or None if it can."""
    from upsolve.running.system import confinement

    return confinement.obstacle()


class _Launcher(NamedTuple):
    """It has a session of its own, since it must outlive a Ctrl-C to clean up after it."""

    pid: int
    orders: int
    replies: int
    wait: Callable[[], object]

    def stop(self) -> None:
        with suppress(BrokenPipeError):
            launcher.send(self.orders, None)  # A forked worker may still hold the pipe open.
        os.close(self.orders)
        while os.read(self.replies, 1 << 16):
            pass
        os.close(self.replies)
        self.wait()


class Runner:
    """Owns a scratch folder. Leaving it kills whatever is running.

    A forked worker may use its parent's runner: each process starts launchers of its own.
    """

    def __enter__(self) -> Self:
        if os.name != "posix":
            raise UpsolveError("running programs needs a POSIX system: Linux, macOS or WSL")
        self.folder = Path(tempfile.mkdtemp(prefix="upsolve-")).resolve()
        # The keys start with the process that owns the value, and with its seat in a joined pair.
        self._launchers: dict[tuple[int, int, Hashable], _Launcher | None] = {}
        self._folders: dict[tuple[int, int], PrivateFolder] = {}
        self._warm_runs: Counter[Hashable] = Counter()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_launchers()
        remove(str(self.folder))

    @cached_property
    def _environment(self) -> dict[str, str]:
        """The user's own, without what upsolve has set for itself."""
        own = [_OWN_VARIABLES, *os.environ.get(_OWN_VARIABLES, "").split()]
        return {name: value for name, value in os.environ.items() if name not in own}

    @cached_property
    def _harmless(self) -> dict[str, str]:
        return {name: text for name, text in self._environment.items() if _HARMLESS.fullmatch(name)}

    def new_folder(self) -> Path:
        """An empty folder, which lasts as long as the runner."""
        return Path(tempfile.mkdtemp(dir=self.folder))

    def run(self, request: Request) -> Run:
        """Raise InputError if the command cannot be executed."""
        with self._watching():
            reply = launcher.receive(self._send(request, 0).replies)
        return self._finish(request, 0, reply)

    def converse(
        self, program: Request, interactor: Request, passing: Collection[int], ends_line: bool
    ) -> Conversation:
        """Join each one's output to the other's input. ``passing`` are the statuses that accept.

        Recording multiplies the cost of an exchange. So a long conversation is begun again with
        nothing in between, and is recorded in full only if it fails soon. ``ends_line`` has all
        of it recorded, and gives the program's last line a line break if it has none.
        """
        join = partial(self._converse, program, interactor, passing, ends_line)
        opening, is_whole = join(math.inf if ends_line else _RECORDED_CHUNKS)
        if is_whole:
            return opening
        talk, _ = join(0)
        if talk.program.ok and talk.interactor.status in passing:
            return talk
        remark = Said(Sender.JUDGE, "This is how another run began. The rest was not recorded.")
        transcript = [*opening.program.transcript, remark]
        is_brief = talk.program.seconds + talk.interactor.seconds < _RECORDED_SECONDS
        if is_brief and not (talk.program.timed_out or talk.interactor.timed_out):
            again, _ = join(math.inf)
            if again.interactor[:2] == talk.interactor[:2] and not again.program.timed_out:
                transcript = [*again.program.transcript]
        return talk._replace(program=talk.program._replace(transcript=transcript))

    def _converse(
        self,
        program: Request,
        interactor: Request,
        passing: Collection[int],
        ends_line: bool,
        chunks: float,
    ) -> tuple[Conversation, bool]:
        from upsolve.running.system.conversation import Host, Side

        def start(request: Request, seat: int, pipes: _Pipes) -> Side:
            started = self._send(request, seat, pipes)
            side = Side(started.pid, started.orders, started.replies, request.limits, *pipes[:2])
            if (reply := launcher.receive(started.replies)) is not launcher.STARTED:
                side.end(reply)
            return side

        with ExitStack() as stack, self._watching():
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir=self.folder))
            host = Host(folder, chunks, ends_line, stack)
            queries, replies = host.queries, host.replies
            debug = host.debug.entrance if host.debug else None
            theirs = start(interactor, 1, (queries.exit, replies.entrance, None))
            ours = start(program, 0, (replies.exit, queries.entrance, debug))
            host.conduct(ours, theirs, passing)
            was_heard = host.was_heard
        try:
            run = self._finish(program, 0, ours.reply, host.stderr)
        finally:
            partner = self._finish(interactor, 1, theirs.reply)
        is_mid_line = bool(host.transcript.mid_line)
        run = run._replace(
            transcript=host.transcript.lines(), read_input=None, is_mid_line=is_mid_line
        )
        if host.is_deadlocked:
            run = run._replace(stop=Stop.DEADLOCK, is_clogged=host.is_clogged)
            partner = partner._replace(stop=Stop.DEADLOCK)
        talk = Conversation(run, partner, was_heard, host.told_the_end, host.spoke_late)
        return talk, not host.is_cut_short

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._stop_launchers()
            self._folders.clear()  # They have not been emptied.
            if isinstance(error, EOFError | BrokenPipeError):
                raise InternalError("the process that watches the program was killed") from None
            raise

    def _stop_launchers(self) -> None:
        for key in [key for key in self._launchers if key[0] == os.getpid()]:
            if started := self._launchers.pop(key):
                started.stop()

    def _send(self, request: Request, seat: int, pipes: _Pipes | None = None) -> _Launcher:
        if (place := (os.getpid(), seat)) not in self._folders:
            self._folders[place] = PrivateFolder(self.folder)
        private, limits, sandbox = self._folders[place], request.limits, request.sandbox
        private.fill(request.input, request.files)
        stdin, stdout, stderr = pipes or (private.stdin, private.stdout, None)
        folder = str(request.folder or private.path)
        environment = {**self._environment, "PWD": folder, **request.environment}
        if sandbox:
            own = {"PWD": folder, "TMPDIR": private.root}
            environment = {**self._harmless, **own, **request.environment}
            outlets = filter(None, pipes[1:] if pipes else ())
            sandbox = sandbox.reading(stdin).writing(private.root, *outlets)
            # A program could otherwise have upsolve solve a puzzle for it.
            sandbox = sandbox._replace(hidden=(*sandbox.hidden, _PACKAGE, str(self.folder)))
        order: launcher.Order = {
            "command": [
                f"{private.path}/{word}" if isinstance(word, PurePath) else word
                for word in request.command
            ],
            "environment": environment,
            "folder": folder,
            "stdin": stdin,
            "stdout": stdout,
            "joined": bool(pipes),
            "stderr": stderr,
            "limits": (limits.seconds, limits.wall_seconds, limits.memory, limits.output),
            "output_file": request.output_file and f"{private.path}/{request.output_file}",
            "sandbox": sandbox and tuple(sandbox),
            "stderr_from_start": request.stderr_from_start,
        }
        chosen = self._launcher(request, seat, environment)
        launcher.send(chosen.orders, order)
        return chosen

    def _launcher(self, request: Request, seat: int, environment: Mapping[str, str]) -> _Launcher:
        def kept(kind: Hashable, start: Callable[[], _Launcher]) -> _Launcher | None:
            if (key := (os.getpid(), seat, kind)) not in self._launchers:
                self._launchers[key] = started = start()
                try:
                    launcher.receive(started.replies)
                except EOFError:
                    self._launchers[key] = None
                    started.stop()
            return self._launchers[key]

        own, chosen = [sys.executable, "-I", "-S"], None
        if request.call:
            chosen = kept(request.call, partial(_fork_launcher, request.call))
        elif request.sandbox:
            chosen = kept("confinement", partial(_spawn_launcher, own, "confinement", None))
        else:
            if request.warm:  # An interpreter that is too old to be kept warm is started afresh.
                python = [str(request.command[0]), "-B"]
                kind = python[0], *request.environment.items()
                self._warm_runs[key := (os.getpid(), seat, kind)] += 1
                if self._warm_runs[key] % _WARM_RUNS == 0 and (old := self._launchers.get(key)):
                    del self._launchers[key]
                    old.stop()
                chosen = kept(kind, partial(_spawn_launcher, python, "scripts", environment))
            chosen = chosen or kept("launcher", partial(_spawn_launcher, own, "launcher", None))
        if not chosen:
            raise InternalError("the process that watches the program did not start")
        return chosen

    def _finish(self, request: Request, seat: int, reply: Any, relayed: bytes = b"") -> Run:
        private = self._folders[os.getpid(), seat]
        read_files, files = private.collect(request.limits.output + 1, request.output_file)
        if reply is None:
            raise UpsolveError("the machine is too busy to judge: the program hardly got to run")
        if isinstance(reply, str):
            name = "the function" if request.call else printable(str(request.command[0]))
            raise InputError(f"cannot run {name}: {reply}")
        stop, status, (seconds, wall_seconds, memory), printed, errors = reply
        errors += relayed
        shown = errors[:_STDERR_BYTES] if request.stderr_from_start else errors[-_STDERR_BYTES:]
        named = request.output_file
        return Run(
            stop=Stop(stop),
            status=status,
            limits=request.limits,
            seconds=seconds,
            wall_seconds=wall_seconds,
            memory=memory,
            output=files.pop(named, b"") if named else private.printed(printed),
            stderr=shown.decode(errors="backslashreplace"),
            long_stderr=errors.decode(errors="backslashreplace"),
            read_input=private.read_input(),
            read_files=read_files,
            files=files,
            was_warm=request.warm,
        )


def _spawn_launcher(
    python: list[str], module: str, environment: Mapping[str, str] | None
) -> _Launcher:
    libraries = [os.path.abspath(path) for path in sys.path if path and module == "confinement"]
    code = _START.format(libraries=libraries, package=_PACKAGE, module=module)
    (its_input, orders), (replies, its_output) = os.pipe(), os.pipe()
    process = subprocess.Popen(
        [*python, "-c", code],
        stdin=its_input,
        stdout=its_output,
        stderr=subprocess.DEVNULL if module == "scripts" else None,
        env=environment,
        start_new_session=True,
    )
    os.close(its_input)
    os.close(its_output)
    return _Launcher(process.pid, orders, replies, process.wait)


def _fork_launcher(call: Call) -> _Launcher:
    """A launcher that is a copy of this process, so that it has the function and all it uses."""
    (its_input, orders), (replies, its_output) = os.pipe(), os.pipe()
    if (pid := os.fork()) == 0:
        _become_launcher(call, its_input, its_output)
    os.close(its_input)
    os.close(its_output)
    return _Launcher(pid, orders, replies, lambda: os.waitpid(pid, 0))


def _become_launcher(call: Call, orders: int, replies: int) -> NoReturn:
    try:
        from upsolve.running.system import scripts

        def prepare(order: "launcher.Order") -> Callable[[], int]:
            scripts.use_environment(order)
            return partial(call, order["command"])

        os.setsid()
        nothing = os.open(os.devnull, os.O_RDWR)
        # What the parent had printed but not flushed must not become the function's output.
        for number, stream in (1, sys.__stdout__), (2, sys.__stderr__):
            os.dup2(nothing, number)
            if stream and not stream.closed:
                stream.flush()
        os.dup2(orders, 0)
        os.dup2(replies, 1)
        # Other processes wait for the parent's pipes to close, so this copy must not hold them.
        for number in map(int, os.listdir("/dev/fd")):
            with suppress(OSError):
                if number > 2 and stat.S_ISFIFO(os.fstat(number).st_mode):
                    os.dup2(nothing, number)
        sys.path[:] = map(os.path.abspath, sys.path)  # The function runs in another folder.
        launcher.serve(prepare)
    finally:
        os._exit(0)
