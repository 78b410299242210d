"""Goes before a Python program's text, and forks for each run in upsolve.runs: see schemata.py.

It runs under the user's own interpreter, so it keeps to Python 3.9 and the standard library.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import sys
import threading
from typing import Any


def serve(code: str, changes: dict[int, tuple[int, int, str]], modules: list[str]) -> None:
    for module in modules:  # The runs then share the cost of importing them.
        with contextlib.suppress(ImportError):
            __import__(module)
    with open("upsolve.runs") as file:
        runs = [tuple(map(int, line.split())) for line in file]
    latest = program = None
    for change, test, microseconds in runs:
        if change != latest:
            start, end, text = changes.get(change, (0, 0, ""))
            latest, program = change, None
            with contextlib.suppress(SyntaxError, ValueError):
                program = compile(
                    (code[:start] + text + code[end:]).encode("latin-1"), "<program>", "exec"
                )
        if test < 0:
            return _run(program, test, change < 0)
        if os.fork() == 0:
            status = 1
            try:
                os.dup2(os.open(f"upsolve.{test}", os.O_RDONLY), 0)
                signal.setitimer(signal.ITIMER_PROF, microseconds / 1e6)
                threading.excepthook = lambda _: os._exit(1)
                _run(program, test, change < 0)
                atexit._run_exitfuncs()
                status = 0
                sys.stdout.flush()
            finally:
                os._exit(status)
        _, status, used = os.wait4(-1, 0)
        os.write(1, b"\036upsolve %d %d\036" % (status != 0, (used[0] + used[1]) * 1e6))
    return None


def _run(program: Any, test: int, traces: bool) -> None:
    seen = set()

    def trace(frame: Any, *_: object) -> Any:
        if frame.f_code.co_filename != "<program>":
            return None
        if frame.f_lineno not in seen:
            seen.add(frame.f_lineno)
            with open("upsolve.log", "a") as log:
                log.write(f"{test} {frame.f_lineno}\n")
        return trace

    if traces:
        threading.settrace(trace)
        sys.settrace(trace)
    try:
        exec(program, {"__name__": "__main__", "__file__": __file__})
    except SystemExit as stop:
        if stop.code:
            raise
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
