"""A small process that starts programs for the judge and watches them.

It exists for three reasons. A child's peak memory starts at its parent's, so the parent must be
small. Limits must be set before exec, which is unsafe in a parent with threads. And when the judge
dies, however it dies, this process sees its input close and kills the program.

Every import here adds to the start-up time and to each program's memory figure, so there are few.
It also runs under the user's own Python when that is kept warm, so it keeps to Python 3.9.
"""

from __future__ import annotations

import ctypes
import marshal
import os
import resource
import select
import signal
import sys
import time

from upsolve.running.system import processes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypedDict

    class Order(TypedDict):
        """A request, in the plain values that marshal can send."""

        command: list[str]
        environment: dict[str, str]
        folder: str
        stdin: str
        stdout: str
        joined: bool  # The two streams are named pipes, and the judge counts its idle time.
        stderr: str | None  # A named pipe takes its standard error.
        limits: tuple[float, float, int, int]  # These are for CPU, wall time, memory and output.
        output_file: str | None
        sandbox: tuple[tuple[str, ...], ...] | None
        stderr_from_start: bool

    # It is called before the fork. What it returns runs in the child, and gives the exit status.
    Prepare = Callable[[Order], Callable[[], int]]

STARTED = True  # This is sent before the reply, if the program is joined to another.

_POLL_SECONDS = 0.02
_GATHER_SECONDS = 0.001
_CHUNK_BYTES = 1 << 16  # This is a pipe's capacity on Linux.
_KEPT_STDERR_BYTES = 1 << 17
_KEPT_MESSAGE_BYTES = 1 << 22  # A compiler's notes on one error can be 35 KB.
_SPARE_FILE_BYTES = 256 << 20  # A debug log may pass the output limit by this much.
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024
_PR_SET_CHILD_SUBREAPER = 36
IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)


def send(descriptor: int, message: Any) -> None:
    data = marshal.dumps(message, 4)
    data = len(data).to_bytes(4, "big") + data
    while data:
        data = data[os.write(descriptor, data) :]


def receive(descriptor: int) -> Any:
    """Raise EOFError if the other side has gone."""
    size, data = int.from_bytes(os.read(descriptor, 4), "big"), b""
    while len(data) < size and (more := os.read(descriptor, size - len(data))):
        data += more
    return marshal.loads(data)


def _set_limit(which: int, value: int) -> None:
    """Set a soft limit for this process and its children, as near to the value as is allowed."""
    ceiling = resource.getrlimit(which)[1]
    unlimited = ceiling == resource.RLIM_INFINITY
    try:  # noqa: SIM105 - contextlib is one of the imports that are avoided.
        resource.setrlimit(which, (value if unlimited else min(value, ceiling), ceiling))
    except (OSError, ValueError):  # On macOS, CPython may not change its stack's limit.
        pass


def _stack_limit(memory: int) -> int:
    """The stack may grow to the memory limit, as on a contest's judge.

    glibc also reserves that much for each thread, unless the stack is unlimited. So where address
    space is short, the stack is unlimited, and the memory limit alone stops it.
    """
    limits = [resource.getrlimit(which)[0] for which in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    room = [limit for limit in limits if limit != resource.RLIM_INFINITY]
    installed = os.sysconf("SC_PHYS_PAGES") * resource.getpagesize()
    if not room and memory <= installed // 2:
        return memory
    if resource.getrlimit(resource.RLIMIT_STACK)[1] == resource.RLIM_INFINITY:
        return resource.RLIM_INFINITY
    return min([memory, installed // 2, *(limit // 32 for limit in room)])


def _start(order: Order, streams: list[int], prepare: Prepare | None) -> tuple[int, int]:
    """Start the program in a process group of its own. Raise OSError if it cannot be executed.

    Return its process id, and the memory that it starts with if that is not its own.
    """
    _, _, memory, output = order["limits"]
    _set_limit(resource.RLIMIT_STACK, _stack_limit(memory))
    _set_limit(resource.RLIMIT_FSIZE, output + _SPARE_FILE_BYTES)
    os.chdir(order["folder"])
    if prepare is None:  # This copies no page table, so it costs a fraction of a fork.
        return os.posix_spawn(
            order["command"][0],
            order["command"],
            order["environment"],
            file_actions=[(os.POSIX_SPAWN_DUP2, stream, n) for n, stream in enumerate(streams)],
            setpgroup=0,
            setsigdef=IGNORED_BY_PYTHON,
        ), 0
    main, executes = prepare(order), order["sandbox"] is not None
    report_read, report_write = os.pipe()
    if (pid := os.fork()) == 0:
        status = 127
        try:
            os.setpgid(0, 0)
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
            if not executes:
                signal.set_wakeup_fd(-1)
                for handled_here in (signal.SIGCHLD, signal.SIGTERM):
                    signal.signal(handled_here, signal.SIG_DFL)
                for stream in streams:
                    os.close(stream)
                os.write(report_write, b"%d" % resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
                os.close(report_write)
            status = main()
        except OSError as error:
            os.write(report_write, b"-%d" % (error.errno or 1))
        finally:
            os._exit(status)
    os.close(report_write)
    report = int(os.read(report_read, 64) or 0)  # A successful exec closes the other end.
    os.close(report_read)
    if report < 0:
        os.waitpid(pid, 0)
        raise OSError(-report, os.strerror(-report))
    return pid, report * _MAXRSS_BYTES


def _open(path: str, to_write: bool) -> int:
    """Open a file or a named pipe, without waiting for the pipe's other end."""
    descriptor = os.open(path, (os.O_WRONLY if to_write else os.O_RDONLY) | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def _kill(pid: int) -> None:
    try:  # noqa: SIM105
        os.kill(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


class _Run:
    """One run of a program, with what it has used and printed so far.

    Its output comes through pipes: a program that opened /dev/stdout again would empty a file.
    """

    def __init__(self, order: Order, prepare: Prepare | None) -> None:
        self.order = order
        self.status: int | None = None
        self.seconds = self.ended_seconds = self.asleep_seconds = 0.0
        self.memory = self.printed = 0
        self.stderr = b""
        self.stopped: str | None = None  # The judge has stopped it, for this reason.
        stdin, self.kept_output = _open(order["stdin"], False), _open(order["stdout"], True)
        (self.output, stdout), (errors, stderr) = os.pipe(), os.pipe()
        self.pipes = [self.output, errors]
        if order["joined"]:  # It then has the only copy, so its partner can see it close.
            stdout, self.kept_output = self.kept_output, stdout
        if order["stderr"]:
            os.close(stderr)
            stderr = _open(order["stderr"], True)
        try:
            self.pid, self.inherited = _start(order, [stdin, stdout, stderr], prepare)
        except OSError:
            self.close()
            raise
        finally:
            for stream in stdin, stdout, stderr:
                os.close(stream)
        self.started = self.polled = time.monotonic()

    def close(self) -> None:
        for descriptor in (self.kept_output, *self.pipes):
            os.close(descriptor)

    @property
    def wall_seconds(self) -> float:
        """The time on the clock, without the time that was spent waiting for a core."""
        return min(time.monotonic() - self.started, self.seconds + self.asleep_seconds)

    def watch(self, wakeup: int) -> bool:
        """Wait until the program ends or passes a limit. Return False if it was starved."""
        patience = 30 * (self.order["limits"][1] + 1)
        while self.status is None:
            ready = select.select([0, wakeup, *self.pipes], [], [], _POLL_SECONDS)[0]
            if 0 in ready:
                self.stopped = receive(0)
                if not self.stopped:  # The judge has gone.
                    sys.exit()
                break
            if 0 < self.drain(ready) < _CHUNK_BYTES // 16:
                # Let the lines of a program that flushes each one gather, to wake up less often.
                select.select([wakeup], [], [], _GATHER_SECONDS)
            if wakeup in ready:
                os.read(wakeup, 4096)
                self.reap(os.WNOHANG)
            if self.status is None and time.monotonic() - self.polled >= _POLL_SECONDS:
                self.measure()
                if self.limit_passed():
                    break
                if self.polled - self.started > patience and not self.order["joined"]:
                    return False
        return True

    def drain(self, ready: list[int]) -> int:
        """Take a chunk from each pipe that is ready, and return the number of bytes."""
        count = 0
        for pipe in [pipe for pipe in self.pipes if pipe in ready]:
            chunk = os.read(pipe, _CHUNK_BYTES)
            count += len(chunk)
            if not chunk:
                self.pipes.remove(pipe)
                os.close(pipe)
            elif pipe == self.output:
                chunk = chunk[: self.order["limits"][3] + 1 - self.printed]
                while chunk:
                    written = os.write(self.kept_output, chunk)
                    self.printed, chunk = self.printed + written, chunk[written:]
            elif self.order["stderr_from_start"]:
                self.stderr += chunk[: _KEPT_MESSAGE_BYTES - len(self.stderr)]
            else:
                self.stderr = (self.stderr + chunk)[-_KEPT_STDERR_BYTES:]
        return count

    def measure(self) -> None:
        previous, self.polled = self.polled, time.monotonic()
        # If this process was itself kept waiting, it does not know what happened meanwhile.
        interval = min(self.polled - previous, 5 * _POLL_SECONDS)
        seconds, resident, asleep = processes.survey(processes.children(os.getpid()) or [self.pid])
        self.seconds = max(self.seconds, seconds + self.ended_seconds)
        if not resident and not processes.read("self/stat"):  # With no /proc, go by the load.
            interval /= max(1, os.getloadavg()[0] / (os.cpu_count() or 1))
        if asleep:
            self.asleep_seconds += interval
        self.memory = max([self.memory, *resident.values()])
        shared = processes.proportional_memory
        if sum(resident.values()) > self.memory and shared(resident) > self.memory:
            # A process that ends during one reading has its share counted twice, so take another.
            self.memory = max(self.memory, min(shared(resident), shared(resident)))

    def limit_passed(self) -> str | None:
        """The one place that decides this, during the run and after it. It names a ``Stop``."""
        seconds, wall_seconds, memory, output = self.order["limits"]
        try:
            written = os.lstat(path).st_size if (path := self.order["output_file"]) else 0
        except OSError:
            written = 0
        if max(self.printed, written) > output or self.status == -signal.SIGXFSZ:
            return "output"
        if self.memory - self.inherited > memory:
            return "memory"
        if self.seconds > seconds:
            return "cpu"
        if self.wall_seconds > wall_seconds and not self.order["joined"]:
            return "wall"
        return self.stopped

    def reap(self, options: int, which: int = -1) -> None:
        """Add the processes that have ended to the account. Orphans end up here too."""
        try:
            while (ended := os.wait4(which, options))[0]:
                pid, status, usage = ended
                self.ended_seconds += usage.ru_utime + usage.ru_stime
                self.seconds = max(self.seconds, self.ended_seconds)
                self.memory = max(self.memory, usage.ru_maxrss * _MAXRSS_BYTES)
                if pid == self.pid:
                    self.status = os.waitstatus_to_exitcode(status)
        except ChildProcessError:
            pass

    def stop(self) -> None:
        """Kill the program and every process that it has started."""
        _kill(-self.pid)
        if self.status is None:
            _kill(self.pid)  # It may have left its group.
            self.reap(0, self.pid)
        while orphans := processes.children(os.getpid()):
            for orphan in orphans:
                _kill(orphan)
            for orphan in orphans:
                self.reap(0, orphan)
        for _ in range(16):  # A program can enlarge a pipe to hold this many chunks.
            if not self.drain(select.select(self.pipes, [], [], 0)[0]):
                break
        self.close()


def _answer(order: Order, wakeup: int, prepare: Prepare | None) -> Any:
    """The facts of a run, or why it could not start, or None if it was starved of a core."""
    try:
        run = _Run(order, prepare)
    except OSError as error:
        return error.strerror or "it cannot be run"
    try:
        if order["joined"]:
            send(1, STARTED)
        if not run.watch(wakeup):
            return None
    finally:
        run.stop()
    stop = run.limit_passed() or ("signalled" if (run.status or 0) < 0 else "exited")
    used = run.seconds, run.wall_seconds, max(0, run.memory - run.inherited)
    return stop, run.status, used, run.printed, run.stderr


def serve(prepare: Prepare | None = None) -> None:
    """Answer orders on standard input and output, until the judge goes."""
    if sys.platform == "linux":  # Adopt orphans, so that none escapes by leaving its session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _set_limit(resource.RLIMIT_CORE, 0)
    wakeup, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        send(1, "ready")
        while order := receive(0):
            if not isinstance(order, str):  # That came too late to stop the last run.
                send(1, _answer(order, wakeup, prepare))
    except (EOFError, BrokenPipeError):
        pass  # The judge has gone.
