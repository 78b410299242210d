"""A small process that starts programs for the judge and watches them. Run it with -I -S.

It exists for three reasons. A child's peak memory starts at its parent's, so the parent must be
small. Limits must be set between fork and exec, which is unsafe in a parent with threads. And when
the judge dies, however it dies, this process sees its input close and kills the program.

Requests and replies are marshalled tuples, on standard input and output: see ``runner.py``.
"""

import marshal
import os
import resource
import select
import signal
import sys
import time

_POLL_SECONDS = 0.02
_KEPT_STDERR_BYTES = 1 << 20
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def _set_limit(which: int, value: int) -> None:
    """Set a soft limit, as near to the value as the system allows."""
    ceiling = resource.getrlimit(which)[1]
    unlimited = ceiling == resource.RLIM_INFINITY
    resource.setrlimit(which, (value if unlimited else min(value, ceiling), ceiling))


def _start(command: list[str], streams: list[int], seconds: float, memory: int) -> int:
    """Start the program in a session of its own. Raise OSError if it cannot be executed."""
    failure_read, failure_write = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            os.setsid()
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
            _set_limit(resource.RLIMIT_STACK, memory)  # as on a contest's judge
            _set_limit(resource.RLIMIT_CPU, int(seconds) + 2)  # for systems with no /proc
            _set_limit(resource.RLIMIT_CORE, 0)
            os.execv(command[0], command)
        except OSError as error:
            os.write(failure_write, b"%d" % (error.errno or 0))
        finally:
            os._exit(127)
    os.close(failure_write)
    with open(failure_read, "rb") as pipe:
        failure = pipe.read()  # a successful exec closes the other end
    if failure:
        os.waitpid(pid, 0)
        raise OSError(int(failure), os.strerror(int(failure)))
    return pid


def _usage(pid: int) -> tuple[float, int]:
    """The CPU seconds and resident bytes of a live process and its descendants, on Linux."""
    seconds, memory = 0.0, 0
    try:
        with open(f"/proc/{pid}/stat", "rb") as stat:
            fields = stat.read().rpartition(b")")[2].split()
        seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        memory = int(fields[21]) * resource.getpagesize()
        with open(f"/proc/{pid}/task/{pid}/children", "rb") as children:
            for child_seconds, child_memory in map(_usage, map(int, children.read().split())):
                seconds, memory = seconds + child_seconds, memory + child_memory
    except (OSError, IndexError):
        pass  # it has just ended, or there is no /proc: the final account still covers it
    return seconds, memory


def _kill_group(pid: int) -> None:
    try:  # noqa: SIM105 - importing contextlib would add to every program's memory figure
        os.killpg(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


def _watch(
    pid: int, wakeup: int, streams: list[int], limits: tuple[float, float, int, int]
) -> tuple[int, float, float, int]:
    """Wait for the program, killing it at a limit. Return its status, CPU, wall time and memory."""
    most_seconds, most_wall, most_memory, most_output = limits
    start = time.monotonic()
    seconds, memory = 0.0, 0
    while not (ended := os.wait4(pid, os.WNOHANG))[0]:
        ready = select.select([0, wakeup], [], [], _POLL_SECONDS)[0]
        if 0 in ready:  # the judge has gone
            sys.exit()
        if wakeup in ready:
            os.read(wakeup, 4096)
            continue
        seconds, resident = _usage(pid)
        memory = max(memory, resident)
        if os.fstat(streams[2]).st_size > _KEPT_STDERR_BYTES:
            _keep_tail(streams[2])  # debug text is never a reason to stop a program
        if (
            seconds > most_seconds
            or time.monotonic() - start > most_wall
            or memory > most_memory
            or os.fstat(streams[1]).st_size > most_output
        ):
            _kill_group(pid)
    _, status, usage = ended
    return (
        os.waitstatus_to_exitcode(status),
        max(seconds, usage.ru_utime + usage.ru_stime),
        time.monotonic() - start,
        max(memory, usage.ru_maxrss * _MAXRSS_BYTES),
    )


def _keep_tail(stream: int) -> None:
    tail = os.pread(stream, 1 << 14, os.fstat(stream).st_size - (1 << 14))
    os.ftruncate(stream, 0)
    os.write(stream, tail)


def _serve() -> None:
    wakeup, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    fresh = os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
    while True:
        command, paths, limits = marshal.load(sys.stdin.buffer)
        streams = [os.open(paths[0], os.O_RDONLY), *(os.open(p, fresh, 0o600) for p in paths[1:])]
        reply: str | tuple[int, float, float, int]
        try:
            pid = _start(command, streams, limits[0], limits[2])
        except OSError as error:
            reply = error.strerror or "it cannot be run"
        else:
            try:
                reply = _watch(pid, wakeup, streams, limits)
            finally:
                _kill_group(pid)  # no child outlives its program
        for stream in streams:
            os.close(stream)
        os.write(1, marshal.dumps(reply))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:  # noqa: SIM105
        _serve()
    except (EOFError, BrokenPipeError):
        pass  # the judge has gone
