"""A launcher whose programs are confined. docs/running.md says what is stopped and what is not.

Landlock bars files, signals and debugging. It does not cover every socket, a file's owner, mode and
times, or the other ways to reach a process, so a seccomp filter bars those.
"""

from __future__ import annotations

import ctypes
import errno
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from glob import glob

from upsolve.running.system import launcher

_LEAST_LANDLOCK = 6  # This version is the first that can stop signals.
_RUNS_FOR_A_RULESET = 300  # Each run adds a rule for its own folder in /proc.
_CAPABILITY_VERSION = 0x20080522
_X32 = 0x40000000  # On x86-64, this bit selects a second table of the same calls.

_SYSTEM = """/bin /sbin /lib* /usr/*bin /usr/lib* /usr/include /usr/share /usr/*-linux-gnu
    /usr/local/bin /usr/local/lib* /usr/local/include /usr/local/share /var/lib/ghc /nix/store
    /dev/zero /dev/*random /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
    /etc/ld.so* /etc/localtime /etc/passwd /etc/ssl/openssl.cnf /etc/crypto-policies /etc/java*
    /etc/python* /etc/pypy* /etc/perl /etc/php* /etc/mono /etc/dotnet /etc/fpc* /etc/ldc*"""
_REFUSED = """socket io_uring_setup shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd
    msgrcv msgctl mq_open mq_unlink keyctl add_key request_key unshare ioprio_set memfd_create
    inotify_add_watch fanotify_mark"""
# Toolchains make these calls on their own files and threads, so they succeed but do nothing.
_IGNORED = """chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat
    futimesat setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr
    removexattrat file_setattr setpriority sched_setaffinity sched_setscheduler sched_setparam
    sched_setattr"""


@cache
def obstacle() -> str | None:
    """Why this system cannot confine a program, or None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import landlockpy
    import seccompy

    if os.uname().machine not in ("x86_64", "aarch64") or not seccompy.supported():
        return "confinement needs seccomp, on x86-64 or ARM64"
    if not landlockpy.supported():
        return "Landlock is missing from this kernel, or is turned off"
    if landlockpy.abi_version() < _LEAST_LANDLOCK:
        return "this kernel's Landlock cannot stop signals, which takes Linux 6.12"
    return None


def serve() -> None:
    from landlockpy import AccessFS, Ruleset, Scope

    _drop_privileges()
    for number in launcher.IGNORED_BY_PYTHON:  # A handler, unlike ignoring, ends with exec.
        signal.signal(number, lambda *_: None)
    reading = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
    of_a_file = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.EXECUTE | AccessFS.TRUNCATE
    kept: dict[object, tuple[Ruleset, int]] = {}

    def ruleset_for(readable: Iterable[str], writable: Iterable[str], hidden: list[str]) -> Ruleset:
        ruleset = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
        system = [path for pattern in _SYSTEM.split() for path in glob(pattern)]
        rules = [(path, ruleset.handled_fs) for path in (*writable, os.devnull)]
        for root in dict.fromkeys(map(os.path.realpath, (*system, *readable))):
            rules += [
                (p, reading if whole else AccessFS.READ_DIR) for p, whole in _cut(root, hidden)
            ]
        for path, access in rules:
            with suppress(FileNotFoundError, PermissionError):
                is_folder = stat.S_ISDIR(os.stat(path).st_mode)
                ruleset.allow_path(path, access if is_folder else access & of_a_file)
        return ruleset

    def prepare(order: launcher.Order) -> Callable[[], int]:
        assert order["sandbox"]
        readable, writable, hidden = sandbox = order["sandbox"]
        ruleset, runs = kept.pop(sandbox, (None, 0))
        if ruleset is None or runs >= _RUNS_FOR_A_RULESET:
            ruleset, runs = ruleset_for(readable, writable, [*map(os.path.realpath, hidden)]), 0
        kept[sandbox] = ruleset, runs + 1
        if len(kept) > 8:
            del kept[next(iter(kept))]

        def execute() -> int:
            ruleset.allow_path("/proc/self", reading)
            ruleset.restrict()
            os.execve(order["command"][0], order["command"], order["environment"])

        return execute

    launcher.serve(prepare)


def _cut(root: str, hidden: list[str]) -> Iterator[tuple[str, bool]]:
    """Paths that cover the root but nothing hidden. A folder that is not whole is only listed."""
    if root in hidden:
        return
    is_whole = not any(path.startswith(os.path.join(root, "")) for path in hidden)
    yield root, is_whole
    for entry in () if is_whole else os.scandir(root):
        if not entry.is_symlink():
            yield from _cut(entry.path, hidden)


def _drop_privileges() -> None:
    """Give up root's powers and the calls that Landlock does not cover, for all descendants."""
    from seccompy import CmpOp, Filter, UnsupportedError
    from seccompy.syscalls import syscall_nr

    header, nothing = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None).capset(header, nothing) != 0:
        raise PermissionError("the capabilities cannot be dropped")
    calls = Filter()
    for names, error, conditions in (
        (_REFUSED, errno.EPERM, []),
        (_IGNORED, 0, []),
        ("prlimit64", errno.EPERM, [(0, CmpOp.NE, 0)]),  # A process calls itself 0.
        ("socketpair", errno.EPERM, [(1, CmpOp.MASKED_EQ, 2, 2)]),  # Datagrams can go anywhere.
    ):
        for name in names.split():
            with suppress(UnsupportedError, ValueError):  # ARM64 lacks the oldest calls.
                calls.errno(name, error, args=conditions)
                calls.errno(syscall_nr(name) | _X32, errno.EPERM)
    calls.load()
