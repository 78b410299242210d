"""A status line for long runs. It shows on a terminal only, and only once the run feels slow."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from typing import Self

from upsolve.cli.streams import complain

_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.2
_ERASE_LINE = "\r\x1b[K"


class Progress:
    """Redraws ``status()`` from a thread, so that the clock runs during one long case too."""

    def __init__(self, status: Callable[[], str] = str) -> None:
        self._status = status
        self._shown = False
        self._lock = threading.Lock()
        self._done = threading.Event()
        # Results go through this to standard output, so as not to tangle with the status line.
        self.write: Callable[[Iterable[bytes]], None] = (
            self._write_to_terminal if sys.stdout.isatty() else sys.stdout.buffer.writelines
        )

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            threading.Thread(target=self._tick, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._done.set()
            self._erase()

    def show(self, status: str) -> None:
        self._status = lambda: status

    def complain(self, message: str) -> None:
        with self._lock:
            self._erase()
            complain(message)

    def _write_to_terminal(self, chunks: Iterable[bytes]) -> None:
        with self._lock:
            self._erase()
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.flush()

    def _tick(self) -> None:
        start = time.monotonic()
        self._done.wait(_QUIET_SECONDS)
        while not self._done.wait(_REDRAW_SECONDS):
            with self._lock:
                if not self._done.is_set() and (status := self._status()):
                    line = f"{status}, {time.monotonic() - start:.0f} s"
                    columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                    self._draw(line[: columns - 1])

    def _erase(self) -> None:
        if self._shown:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(_ERASE_LINE + line, end="", file=sys.stderr, flush=True)
        self._shown = bool(line)
