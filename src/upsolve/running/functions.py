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
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.running.runs import Run, Stop

_KEPT_DEBUG_BYTES = 1 << 13
_RETURNED = "upsolve-returned"  # The value comes back in this file of the private folder.


class Function:
    """It is the ``call`` of a request, whose command is the function's name and its arguments."""

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function = function
        self._parameters = _count_parameters(function, name)

    def __call__(self, words: list[str]) -> int:
        from upsolve.running.system.scripts import run_as_script

        # Undo what a notebook or a test runner has done.
        faulthandler.disable()
        builtins.input = _read_line
        threading.excepthook = threading.__excepthook__
        return run_as_script(words, lambda: self._main(words[1:], Path(os.getcwd(), _RETURNED)))

    def _main(self, arguments: list[str], returned: Path) -> None:
        values = []
        if self._parameters != 0:
            text = sys.stdin.read()
            sys.stdin.seek(0)
            values = [text, *arguments][: self._parameters]
        if (result := self._function(*values)) is not None:
            returned.write_bytes(_as_output(result))


def with_returned_output(run: Run) -> Run:
    """If the function has returned its output, whatever it printed was debug text."""
    files = dict(run.files)
    if (output := files.pop(_RETURNED, None)) is None:
        return run
    debug = run.output[-_KEPT_DEBUG_BYTES:].decode(errors="backslashreplace")
    stop = Stop.OUTPUT if len(output) > run.limits.output else run.stop
    return run._replace(stop=stop, output=output, stderr=debug + run.stderr, files=files)


def _read_line(prompt: object = "", /) -> str:
    print(prompt, end="", flush=True)
    if line := sys.stdin.readline():
        return line.removesuffix("\n")
    raise EOFError("EOF when reading a line")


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
