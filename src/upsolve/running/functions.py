"""A Python function as a program. Each run calls it in a forked process, under the usual limits.

It is called with the input text and then the run's arguments, as strings, as far as it requires
them: ``lambda text, seed: ...``. The same input is on standard input and the same
arguments are in ``sys.argv[1:]``, so a function with no parameters works as a script does.

What it returns is its output. If it returns None, what it printed is.
"""

import builtins
import faulthandler
import inspect
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.running.runner import Limits, Run, Runner

_KEPT_DEBUG_BYTES = 1 << 13


class Function:
    def __init__(self, function: Callable[..., Any], name: str, runner: Runner) -> None:
        self.function = function
        self._name = name
        self._runner = runner
        self._folder = runner.new_folder()
        self._parameters = _count_parameters(function, name)

    def run(
        self, input: bytes, limits: Limits, arguments: Sequence[str], environment: Mapping[str, str]
    ) -> Run:
        returned = self._folder / str(os.getpid())
        returned.unlink(missing_ok=True)
        words = [str(returned), *arguments]
        run = self._runner.run(words, input, limits, environment=environment, call=self._main)
        if not returned.exists():
            return run
        # It has returned its output, so whatever it printed was debug text.
        debug = run.output[-_KEPT_DEBUG_BYTES:].decode(errors="backslashreplace")
        with returned.open("rb") as file:
            output = file.read(min(returned.stat().st_size, limits.output + 1))
        return run._replace(output=output, stderr=debug + run.stderr)

    def _main(self, words: list[str]) -> int:
        """Run the function as the whole of this process, and return the exit status."""
        returned, *arguments = words
        _become_script([self._name, *arguments])
        status = 0
        try:
            if (result := self._call(arguments)) is not None:
                Path(returned).write_bytes(_as_output(result))
        except SystemExit as stop:
            status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
            if not isinstance(stop.code, int | None):
                print(stop.code, file=sys.stderr)
        except BaseException as error:
            trace = error.__traceback__
            while trace and trace.tb_frame.f_code.co_filename == __file__:
                trace = trace.tb_next
            traceback.print_exception(type(error), error, trace)
            status = 1
        _flush()
        return status & 0xFF

    def _call(self, arguments: list[str]) -> Any:
        values = []
        if self._parameters != 0:
            text = sys.stdin.read()
            sys.stdin.seek(0)
            values = [text, *arguments][: self._parameters]
        result = self.function(*values)
        # Wait for its threads and end its idle pools, as multiprocessing does in its own children.
        threading._shutdown()  # type: ignore[attr-defined]
        return result


def _count_parameters(function: Callable[..., Any], name: str) -> int | None:
    """How many values the function can take by position, or None if it takes any number."""
    if inspect.iscoroutinefunction(function):
        raise InputError(f"{printable(name)} is an async function; give one that runs it")
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Some built-in functions do not tell.
        return 1
    if any(each.kind == each.VAR_POSITIONAL for each in parameters):
        return None
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    # In ``def main(read=input)`` or ``lambda text, n=n: ...``, a default is not ours to replace.
    required = sum(each.default is each.empty for each in positional)
    return required or sum(isinstance(each.default, str | None) for each in positional[:1])


def _become_script(words: list[str]) -> None:
    """Undo what a notebook or a test runner has done to the standard streams."""

    def stream(number: int, mode: str) -> TextIO:
        opened: Any = open(number, mode, -1, "utf-8", "surrogateescape", closefd=False)  # noqa: SIM115
        opened.reconfigure(line_buffering=number == 2)
        return opened  # type: ignore[no-any-return]

    def read_line(prompt: object = "", /) -> str:
        sys.stdout.write(str(prompt))
        if line := sys.stdin.readline():
            return line.removesuffix("\n")
        raise EOFError("EOF when reading a line")

    sys.stdin, sys.stdout, sys.stderr = stream(0, "r"), stream(1, "w"), stream(2, "w")
    faulthandler.disable()  # It would write to the caller's terminal.
    sys.argv = words
    builtins.input = read_line
    threading.excepthook = threading.__excepthook__
    sys.setrecursionlimit(sys.getrecursionlimit() + sum(1 for _ in traceback.walk_stack(None)))


def _flush() -> None:
    for stream in sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__:
        if stream and not stream.closed:
            stream.flush()


def _as_output(value: Any) -> bytes:
    r"""Text stays as it is. A collection gives a line for each item, and a row gives its words.

    >>> _as_output("1 2"), _as_output(7), _as_output(["YES", (1, 2)])
    (b'1 2', b'7\n', b'YES\n1 2\n')
    """
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    if not isinstance(value, str):
        lines = value if _is_collection(value) else [value]
        value = "".join(_as_words(line).removesuffix("\n") + "\n" for line in lines)
    return str(value).encode(errors="surrogateescape")


def _as_words(value: Any) -> str:
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="surrogateescape")
    return " ".join(map(_as_words, value)) if _is_collection(value) else str(value)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)
