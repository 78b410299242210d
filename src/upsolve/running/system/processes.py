"""What /proc says of running processes. Where there is no /proc, it seems that there are none."""

from __future__ import annotations

import os
import resource
import sys

_PF_FORKNOEXEC = 0x40
_LOWEST_ADDRESS = 1 << 16
_FOR_EVER = 0, 2**32 - 1, 2**64 - 1  # As a call's timeout, each is a null pointer or -1.


def read(path: str) -> bytes:
    """A file of /proc. It is empty if the process has just ended."""
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def _stat(path: str) -> list[bytes]:
    """The fields of a process or thread, from its state on: see proc_pid_stat(5)."""
    return read(f"{path}/stat").rpartition(b")")[2].split()


def _threads(pid: int) -> list[str]:
    try:
        return [f"{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _children(thread: str) -> list[int]:
    return [int(word) for word in read(f"{thread}/children").split()]


def children(pid: int) -> list[int]:
    """The children of a process that has one thread."""
    return _children(f"{pid}/task/{pid}")


def survey(pids: list[int]) -> tuple[float, dict[int, int], bool]:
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


def proportional_memory(pids: dict[int, int]) -> int:
    """The memory of several processes, with each shared page divided among those that share it."""
    shares = (read(f"{pid}/smaps_rollup").partition(b"\nPss:")[2].split() for pid in pids)
    return sum(int(words[0]) << 10 for words in shares if words)


def _naps(thread: str) -> bytes:
    """How often a thread has stopped running."""
    return read(f"{thread}/status").partition(b"voluntary_ctxt_switches")[2]


def _awaited(thread: str, place: bytes) -> tuple[list[int] | None, bool]:
    """The descriptors that a sleeping thread waits on, and whether it may wake without them.

    Both come from the arguments of its call: see proc_pid_syscall(5) and proc_pid_fdinfo(5). The
    descriptors are None if the system will not say.
    """
    words, is_pipe = read(f"{thread}/syscall").split(), b"pipe" in place
    if len(words) < 7:  # The call is hidden, or the thread is in none any more.
        return [] if words else None, not is_pipe
    call = [int(word, 16) for word in words[1:6]]
    if is_pipe:
        return call[:1], False
    if b"ep_poll" in place or b"epoll" in place:
        entries = read(f"{thread}/fdinfo/{call[0]}").split(b"tfd:")[1:]
        descriptors, timeout = [int(entry.split()[0]) for entry in entries], call[3]
    elif call[0] >= _LOWEST_ADDRESS:  # It is poll, whose list has 8 bytes for each descriptor.
        listed = _memory(thread, call[0], 8 * call[1])
        starts = range(0, len(listed), 8)
        descriptors = [int.from_bytes(listed[at : at + 4], sys.byteorder) for at in starts]
        timeout = call[2]
    else:  # It is select, whose set has a bit for each.
        bits, timeout = _memory(thread, call[1], (call[0] + 7) // 8), call[4]
        descriptors = [n for n in range(8 * len(bits)) if bits[n // 8] >> n % 8 & 1]
    return descriptors, timeout not in _FOR_EVER


def _memory(thread: str, address: int, size: int) -> bytes:
    try:
        with open(f"/proc/{thread}/mem", "rb", buffering=0) as file:
            return os.pread(file.fileno(), min(size, resource.getpagesize()), address)
    except (OSError, OverflowError):
        return b""


def _is_open_as(thread: str, descriptor: int, path: str) -> bool:
    try:
        return os.path.samefile(f"/proc/{thread}/fd/{descriptor}", path)
    except OSError:
        return False


class Sleep:
    """How some threads sleep. Two are equal if no reader or writer has woken between them."""

    def __init__(self, threads: list[str], inlet: str, outlet: str) -> None:
        self.readers: dict[str, bytes] = {}  # These wait to read the pipe ``inlet``.
        self.writers: dict[str, bytes] = {}  # These wait to write to the pipe ``outlet``.
        self.is_sure = True  # Every thread waits on a pipe or a child, so none can wake by itself.
        self.has_timer = False  # A thread is known to be due to wake by itself.
        self.is_unnamed = True  # Some kernels never name a place, and others not at first.
        for thread in threads:
            naps = _naps(thread)
            place = read(f"{thread}/wchan")  # This is the kernel's function in which it sleeps.
            self.is_sure &= b"pipe" in place or place == b"do_wait"
            self.is_unnamed &= place in (b"", b"0")
            self.has_timer |= b"nanosleep" in place
            if not (b"pipe" in place or b"poll" in place or b"select" in place):
                continue
            waiters, pipe = (self.writers, outlet) if b"writ" in place else (self.readers, inlet)
            awaited, is_timed = _awaited(thread, place)
            self.has_timer |= is_timed
            is_waiting = awaited is None or any(_is_open_as(thread, n, pipe) for n in awaited)
            # If it has run meanwhile, what was read may be of two different calls.
            if is_waiting and _stat(thread)[:1] == [b"S"] and _naps(thread) == naps:
                waiters[thread] = naps

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sleep) and vars(self) == vars(other)


def sleep_below(parent: int, inlet: str, outlet: str) -> Sleep | None:
    """How all that a process has started sleeps, or None if any of it is at work."""
    _, pids, asleep = survey(children(parent))
    if not asleep:
        return None
    alive = [thread for pid in pids for thread in _threads(pid) if _stat(thread)[:1] != [b"Z"]]
    # If there is a /proc and it shows no thread, the process is just starting or just ending.
    return Sleep(alive, inlet, outlet) if alive or not read("self/stat") else None


def shows_waiting() -> bool:
    """Whether this system has a way to say what a thread waits for."""
    return bool(read("self/wchan"))
