"""What /proc says of running processes. Where there is no /proc, it seems that there are none."""

from __future__ import annotations

import os
import resource

_PF_FORKNOEXEC = 0x40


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


class Sleep:
    """How processes sleep. Two are equal if no thread that waits has woken between them."""

    def __init__(self, waits: dict[str, bytes], is_sure: bool) -> None:
        self.waits = waits  # These threads wait for a stream. Each has its count of wakings.
        self.is_sure = is_sure  # Every thread waits on a pipe, so none can wake by itself.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sleep) and self.waits == other.waits


def sleep_below(parent: int) -> Sleep | None:
    """How all that a process has started sleeps, or None if any of it is at work."""
    _, pids, asleep = survey(children(parent))
    if not asleep or (not pids and read("self/stat")):  # It is just starting, or just ending.
        return None
    places = {thread: read(f"{thread}/wchan") for pid in pids for thread in _threads(pid)}
    waits = {
        thread: read(f"{thread}/status").partition(b"voluntary_ctxt_switches")[2]
        for thread, place in places.items()
        if b"pipe" in place or b"poll" in place or b"select" in place
    }
    return Sleep(waits, all(b"pipe" in place or place == b"do_wait" for place in places.values()))
