"""A small process that starts programs for the judge and watches them. Run it with -I -S.

It exists for three reasons. A child's peak memory starts at its parent's, so the parent must be
small. Limits must be set between fork and exec, which is unsafe in a parent with threads. And when
the judge dies, however it dies, this process sees its input close and kills the program.

Requests and replies are marshalled, on standard input and output: see ``runner.py``. Every import
here adds to the start-up time and to each program's memory figure, so there are few.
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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_POLL_SECONDS = 0.02
_GATHER_SECONDS = 0.001
_CHUNK_BYTES = 1 << 16  # This is a pipe's capacity on Linux.
_KEPT_STDERR_BYTES = 1 << 17
_SPARE_FILE_BYTES = 256 << 20  # A debug log may pass the output limit by this much.
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024
_PR_SET_CHILD_SUBREAPER = 36
_PF_FORKNOEXEC = 0x40


def _set_limit(which: int, value: int) -> None:
    """Set a soft limit, as near to the value as the system allows."""
    ceiling = resource.getrlimit(which)[1]
    unlimited = ceiling == resource.RLIM_INFINITY
    resource.setrlimit(which, (value if unlimited else min(value, ceiling), ceiling))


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


def _start(
    request: dict[str, Any], streams: list[int], call: Callable[[list[str]], int] | None
) -> tuple[int, int]:
    """Start the program in a session of its own. Raise OSError if it cannot be executed.

    Return its process id, and the memory that a function starts with, which is not its own.
    """
    seconds, _, memory, output = request["limits"]
    command, stack = request["command"], _stack_limit(memory)
    report_read, report_write = os.pipe()
    if (pid := os.fork()) == 0:
        status = 127
        try:
            os.setsid()
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
            _set_limit(resource.RLIMIT_STACK, stack)
            _set_limit(resource.RLIMIT_CPU, int(seconds) + 2)  # This serves where /proc is absent.
            _set_limit(resource.RLIMIT_CORE, 0)
            if request["folder"]:
                os.chdir(request["folder"])
            if request["outputs"] is not None:
                _set_limit(resource.RLIMIT_FSIZE, output + _SPARE_FILE_BYTES)
            os.environ.update(request["environment"])
            if call is None:
                for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                    signal.signal(ignored_by_python, signal.SIG_DFL)
                os.execv(command[0], command)
            signal.set_wakeup_fd(-1)
            for handled_here in (signal.SIGCHLD, signal.SIGTERM):
                signal.signal(handled_here, signal.SIG_DFL)
            os.write(report_write, b"%d" % resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
            os.close(report_write)
            status = call(command)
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


def _proc(path: str) -> bytes:
    """A file of /proc. It is empty if the process has just ended, or if there is no /proc."""
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def _stat(path: str) -> list[bytes]:
    """The fields of a process or thread, from its state on: see proc_pid_stat(5)."""
    return _proc(f"{path}/stat").rpartition(b")")[2].split()


def _threads(pid: int) -> list[str]:
    try:
        return [f"{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _children(thread: str) -> list[int]:
    return [int(word) for word in _proc(f"{thread}/children").split()]


def _own_children() -> list[int]:
    return _children(f"self/task/{os.getpid()}")


def _survey(pids: list[int]) -> tuple[float, dict[int, int], bool]:
    """Look at these processes and all their descendants.

    Return their CPU seconds, the resident bytes of each, and whether all their threads are asleep.
    A thread that waits for a core (state R) or for the disk (state D) is not asleep.
    """
    ticks, resident, asleep = 0, {}, True
    pending = [(pid, False) for pid in pids]
    for pid, parent_is_blocked in pending:
        if not (fields := _stat(str(pid))):
            continue
        ticks += sum(map(int, fields[11:15]))
        # Between vfork and exec, a child has its blocked parent's memory and none of its own.
        if not (parent_is_blocked and int(fields[6]) & _PF_FORKNOEXEC):
            resident[pid] = int(fields[21]) * resource.getpagesize()
        alone = fields[17] == b"1"
        for thread in [f"{pid}/task/{pid}"] if alone else _threads(pid):
            state = (fields if alone else _stat(thread))[:1]
            asleep = asleep and state not in ([b"R"], [b"D"])
            pending += [(child, state == [b"D"]) for child in _children(thread)]
    return ticks / os.sysconf("SC_CLK_TCK"), resident, asleep


def _shared_once(pids: dict[int, int]) -> int:
    """The memory of several processes, with each shared page divided among those that share it."""
    shares = (_proc(f"{pid}/smaps_rollup").partition(b"\nPss:")[2].split() for pid in pids)
    return sum(int(words[0]) << 10 for words in shares if words)


def _kill(pid: int) -> None:
    try:  # noqa: SIM105 - contextlib is one of the imports that are avoided.
        os.kill(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


class _Run:
    """One run of a program, with what it has used and printed so far.

    Its output comes through pipes: a program that opened /dev/stdout again would empty a file.
    """

    def __init__(self, request: dict[str, Any], call: Callable[[list[str]], int] | None) -> None:
        self.request = request
        self.status: int | None = None
        self.seconds = self.ended_seconds = self.asleep_seconds = 0.0
        self.memory = self.printed = 0
        self.stderr = b""
        (self.output, stdout), (errors, stderr) = os.pipe(), os.pipe()
        self.pipes = [self.output, errors]
        self.file = open(request["stdout"], "wb")  # noqa: SIM115 - ``close`` closes it.
        streams = [os.open(request["stdin"], os.O_RDONLY), stdout, stderr]
        try:
            self.pid, self.inherited = _start(request, streams, call)
        except OSError:
            self.close()
            raise
        finally:
            for stream in streams:
                os.close(stream)
        self.started = self.polled = time.monotonic()

    def close(self) -> None:
        self.file.close()
        for pipe in self.pipes:
            os.close(pipe)

    @property
    def wall_seconds(self) -> float:
        """The time on the clock, without the time that was spent waiting for a core."""
        return min(time.monotonic() - self.started, self.seconds + self.asleep_seconds)

    def watch(self, wakeup: int) -> bool:
        """Wait until the program ends or passes a limit. Return False if it was starved."""
        patience = 30 * (self.request["limits"][1] + 1)
        while self.status is None:
            ready = select.select([0, wakeup, *self.pipes], [], [], _POLL_SECONDS)[0]
            if 0 in ready:  # The judge has gone.
                sys.exit()
            if 0 < self.drain(ready) < _CHUNK_BYTES // 16:
                # Let the lines of a program that flushes each one gather, to wake up less often.
                select.select([wakeup], [], [], _GATHER_SECONDS)
            if wakeup in ready:
                os.read(wakeup, 4096)
                self.reap(os.WNOHANG)
            elif time.monotonic() - self.polled >= _POLL_SECONDS:
                self.measure()
                if self.is_past_a_limit():
                    break
                if self.polled - self.started > patience:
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
                self.printed += self.file.write(
                    chunk[: self.request["limits"][3] + 1 - self.printed]
                )
            elif self.request["stderr_from_start"]:
                self.stderr = (self.stderr + chunk)[:_KEPT_STDERR_BYTES]
            else:
                self.stderr = (self.stderr + chunk)[-_KEPT_STDERR_BYTES:]
        return count

    def measure(self) -> None:
        previous, self.polled = self.polled, time.monotonic()
        # If this process was itself kept waiting, it does not know what happened meanwhile.
        interval = min(self.polled - previous, 5 * _POLL_SECONDS)
        seconds, resident, asleep = _survey(_own_children() or [self.pid])
        self.seconds = max(self.seconds, seconds + self.ended_seconds)
        if not resident and not _stat("self"):  # With no /proc, go by the load on the machine.
            interval /= max(1, os.getloadavg()[0] / (os.cpu_count() or 1))
        if asleep:
            self.asleep_seconds += interval
        self.memory = max([self.memory, *resident.values()])
        if sum(resident.values()) > self.memory and _shared_once(resident) > self.memory:
            # A process that ends during one reading has its share counted twice, so take another.
            self.memory = max(self.memory, min(_shared_once(resident), _shared_once(resident)))

    def is_past_a_limit(self) -> bool:
        seconds, wall_seconds, memory, output = self.request["limits"]
        try:
            sizes = [os.path.getsize(p) for p in self.request["outputs"] or () if os.path.exists(p)]
        except OSError:
            sizes = []
        return bool(
            self.seconds > seconds
            or self.wall_seconds > wall_seconds
            or self.memory - self.inherited > memory
            or max([self.printed, *sizes]) > output
        )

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
            self.reap(0, self.pid)
        while orphans := _own_children():
            for orphan in orphans:
                _kill(orphan)
            for orphan in orphans:
                self.reap(0, orphan)
        for _ in range(16):  # A program can enlarge a pipe to hold this many chunks.
            if not self.drain(select.select(self.pipes, [], [], 0)[0]):
                break
        self.close()


def _answer(request: dict[str, Any], wakeup: int, call: Callable[[list[str]], int] | None) -> Any:
    """The facts of a run, or why it could not start, or None if it was starved of a core."""
    try:
        run = _Run(request, call)
    except OSError as error:
        return error.strerror or "it cannot be run"
    try:
        if not run.watch(wakeup):
            return None
    finally:
        run.stop()
    return run.status, run.seconds, run.wall_seconds, max(0, run.memory - run.inherited), run.stderr


def serve(call: Callable[[list[str]], int] | None = None) -> None:
    """Answer requests until the judge goes. ``call`` replaces exec, and returns a status."""
    if sys.platform == "linux":  # Adopt orphans, so that none escapes by leaving its session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    wakeup, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with open(0, "rb", closefd=False) as requests, open(1, "wb", closefd=False) as replies:
            while request := marshal.load(requests):
                marshal.dump(_answer(request, wakeup, call), replies)
                replies.flush()
    except (EOFError, BrokenPipeError):
        pass  # The judge has gone.


if __name__ == "__main__":
    serve()
