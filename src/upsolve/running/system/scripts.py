"""Python code as the whole of a forked process, which behaves as a newly started script would.

That serves functions, and scripts under an interpreter that is kept warm. This module then runs
under the user's own Python, so it keeps to Python 3.9.
"""

from __future__ import annotations

import atexit
import builtins
import gc
import os
import sys
from collections.abc import Callable
from functools import cache
from types import CodeType, ModuleType
from typing import Any

from upsolve.running.system import launcher


def run_as_script(words: list[str], main: Callable[[], object]) -> int:
    """Call ``main`` with fresh streams and ``words`` as sys.argv, and return the exit status."""
    streams = _open_stream(0, "r"), _open_stream(1, "w"), _open_stream(2, "w")
    sys.stdin, sys.stdout, sys.stderr = streams
    sys.__stdin__, sys.__stdout__, sys.__stderr__ = streams  # type: ignore[misc]
    sys.argv = words
    depth, frame = 1, sys._getframe()
    while frame.f_back:
        depth, frame = depth + 1, frame.f_back
    sys.setrecursionlimit(sys.getrecursionlimit() + depth)
    status = 0
    try:
        main()
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        if not (stop.code is None or isinstance(stop.code, int)):
            print(stop.code, file=sys.stderr)
    except BaseException as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals.get("__name__", "").startswith("upsolve.running"):
            trace = trace.tb_next
        sys.__excepthook__(type(error), error.with_traceback(trace), trace)
        status = 1
    if threading := sys.modules.get("threading"):  # Wait for threads, as the interpreter would.
        threading._shutdown()
    flush()
    return status & 0xFF


def flush() -> None:
    for stream in sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__:
        try:  # noqa: SIM105 - The script may have put anything in a stream's place.
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            pass


def _open_stream(number: int, mode: str) -> Any:
    errors = "backslashreplace" if number == 2 else "surrogateescape"
    by_line = number == 2 or (number == 1 and os.environ.get("PYTHONUNBUFFERED"))
    return open(number, mode, 1 if by_line else -1, "utf-8", errors, "\n", closefd=False)


def use_environment(order: launcher.Order) -> None:
    for name in os.environ.keys() - order["environment"].keys():
        del os.environ[name]
    os.environ.update(order["environment"])


def serve() -> None:
    """Keep this interpreter warm, with the modules that contest programs usually import."""
    import bisect, collections, heapq, itertools, math, random, re, string  # noqa: E401, F401, I001

    assert sys.implementation.name == "cpython"
    gc.freeze()  # A child then copies no page just to collect its garbage.
    launcher.serve(_prepare)


@cache
def _compiled(path: str, changed: int) -> tuple[CodeType | bytes, set[str], list[str]]:
    """The script, the modules beside it, and the loaded ones that these or ours stand in for."""
    own = {name.removesuffix(".py") for name in os.listdir(os.path.dirname(os.path.realpath(path)))}
    stale = [name for name in sys.modules if name.partition(".")[0] in {*own, "upsolve"}]
    with open(path, "rb") as file:
        source = file.read()
    try:
        return compile(source, path, "exec", dont_inherit=True), own, stale
    except (SyntaxError, ValueError):  # It was saved since it was checked, so the run will fail.
        return source, own, stale


def _prepare(order: launcher.Order) -> Callable[[], int]:
    path, words = order["command"][2], order["command"][2:]
    code, own, stale = _compiled(path, os.stat(path).st_mtime_ns)
    if os.environ.get("PWD") != order["environment"].get("PWD"):
        use_environment(order)

    def main() -> int:
        for name in stale:
            sys.modules.pop(name, None)
        sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
        sys.modules["__main__"] = ModuleType("__main__")
        vars(sys.modules["__main__"]).update(__file__=path, __builtins__=builtins)
        status = run_as_script(words, lambda: exec(code, vars(sys.modules["__main__"])))
        atexit._run_exitfuncs()
        flush()
        gc.collect()  # As at a real exit, this puts each wrapper of a file before the file.
        for name in ("__main__", *own):  # This finalizes their objects, and closes their files.
            sys.modules.pop(name, None)
        gc.collect()
        flush()
        return status

    return main
