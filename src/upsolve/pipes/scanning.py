"""Finds the few letters among millions of pipes.

Python's own searches for a set of bytes look at one byte at a time, and NumPy takes longer to load
than they take on 50 MB. The C library's ``strspn`` looks at 16 bytes at a time.
"""

from collections.abc import Callable
from functools import cache

PIPES = b"-|"

_MANY_CELLS = 1 << 16  # From here on, it pays to load ctypes.
_MOST = 2 * 52 + 1  # Among this many letters, one is sure to be a third.


def not_pipes(cells: bytearray) -> bytearray:
    """The cells that hold no pipe. Of more than a board can have, the last may be left out.

    >>> not_pipes(bytearray(b"--a|+-b"))
    bytearray(b'a+b')
    """
    if len(cells) < _MANY_CELLS or (search := _c_search()) is None:
        return cells.translate(None, PIPES)
    return search(cells)


@cache
def _c_search() -> Callable[[bytearray], bytearray] | None:
    """``not_pipes`` by ``strspn``, or None where Python cannot reach it, as on Windows."""
    try:
        from ctypes import byref, c_char, pythonapi

        strspn = pythonapi["strspn"]
    except (ImportError, AttributeError):
        return None

    def search(cells: bytearray) -> bytearray:
        found, first, position, size = bytearray(), c_char.from_buffer(cells), 0, len(cells)
        for _ in range(_MOST):
            # Python keeps a zero byte after every bytearray, so no search runs past its end.
            if (position := position + strspn(byref(first, position), PIPES)) >= size:
                break
            found.append(cells[position])
            position += 1
        return found

    return search
