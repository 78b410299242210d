"""NumPy versions of the steps that read and rank chances. They give the very same floats."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upsolve.committee import decimals

Floats = NDArray[np.float64]

_MOST_DECIMALS = 15
_CHUNK = 1 << 13  # The temporary arrays for this many members fit in the processor's cache.


def read_aligned(text: str) -> "array[float] | None":
    """The chances in a text, if all have the same form, such as 0.123456. Otherwise None.

    Words of one width are the rows of a matrix of digits. A row's digits and the power of ten under
    them are whole numbers below 2^53, so one division rounds just as ``float`` does.
    """
    row_bytes = (text.strip() + " ").encode()
    width = row_bytes.index(b" ") + 1
    places = width - len("0. ")
    if not 1 <= places <= _MOST_DECIMALS or len(row_bytes) % width:
        return None
    zero = np.frombuffer(b"0.".ljust(width - 1, b"0") + b" ", np.uint8)
    most = np.frombuffer(b"1.".ljust(width - 1, b"9") + b" ", np.uint8) - zero
    digits = np.frombuffer(row_bytes, np.uint8).reshape(-1, width) - zero
    if (digits > most).any():  # A byte that is too low has wrapped round, so it is caught too.
        return None
    worth = np.array([10**places, 0, *(10**place for place in reversed(range(places))), 0], float)
    yes = digits @ worth / 10**places
    return array("d", yes.tobytes()) if yes.max() <= 1 else None


def read_array(values: Any) -> "array[float]":
    """A flat array's chances, up to the first bad one. Strings, objects and masks give none."""
    if type(values) is not np.ndarray or not np.can_cast(values.dtype, np.float64):
        return array("d")
    yes = values.astype(np.float64) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
    valid = (yes >= decimals.SMALLEST) & (yes <= 1) | (yes == 0)
    return array("d", (yes if valid.all() else yes[: valid.argmin()]).tobytes())


def complements(chances: "array[float]") -> "array[float]":
    """``decimals.complement`` of every chance."""
    result = array("d")
    for yes in chunks(np.frombuffer(chances)):
        units = np.rint(yes * decimals.SHORT_SCALE)
        short = (units / decimals.SHORT_SCALE == yes) & (yes > 0.5)
        no = np.where(short, (decimals.SHORT_SCALE - units) / decimals.SHORT_SCALE, 1 - yes)
        long = ~short & (yes > decimals.NEAR_ONE)
        no[long] = list(map(decimals.complement, yes[long].tolist()))
        result.frombytes(no.tobytes())
    return result


def odds_of(yes: "memoryview[float]", no: "memoryview[float]") -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(yes, np.float64) / np.asarray(no, np.float64)


def outside_ranks(odds: Floats, start: int, stop: int) -> list[int]:
    left_out = np.argsort(odds, kind="stable")[start:stop]
    positions: list[int] = np.delete(np.arange(len(odds)), left_out).tolist()
    return positions


def chunks(values: Floats) -> Iterator[Floats]:
    return (values[start : start + _CHUNK] for start in range(0, len(values), _CHUNK))
