"""Packing many chances at once with NumPy, to the very same floats as one by one."""

from array import array
from typing import Any

import numpy as np

from upsolve.committee import decimals
from upsolve.committee.arrays import chunks
from upsolve.committee.chances import MAX_MEMBERS, Packer, too_many_members
from upsolve.core.errors import InputError

_MOST_DECIMALS = 15


def pack_aligned(text: str, packer: Packer) -> bool:
    """Pack chances that are all written like 0.123456, or else return False and pack none.

    Words of one width are the rows of a matrix of digits. A row's digits and the power of ten under
    them are whole numbers below 2^53, so one division rounds just as ``float`` does.
    """
    row_bytes = (text.strip() + " ").encode()
    width = row_bytes.index(b" ") + 1
    places = width - len("0. ")
    if not 1 <= places <= _MOST_DECIMALS or len(row_bytes) % width:
        return False
    zero = np.frombuffer(b"0.".ljust(width - 1, b"0") + b" ", np.uint8)
    most = np.frombuffer(b"1.".ljust(width - 1, b"9") + b" ", np.uint8) - zero
    digits = np.frombuffer(row_bytes, np.uint8).reshape(-1, width) - zero  # lower bytes wrap round
    if (digits > most).any():
        return False
    worth = np.array([10**places, 0, *(10**place for place in reversed(range(places))), 0], float)
    yes = digits @ worth / 10**places
    if yes.max() > 1:
        return False
    packer.extend(array("d", yes.tobytes()))
    return True


def pack_array(values: Any, packer: Packer) -> None:
    """Check the chances in an array, and put them in an empty packer."""
    values = np.asanyarray(values)
    if values.ndim != 1:
        raise InputError(f"the chances must be a flat array, not one of shape {values.shape}")
    if len(values) > MAX_MEMBERS:
        raise too_many_members(len(values))
    if type(values) is not np.ndarray or not np.can_cast(values.dtype, np.float64):
        for value in values:  # strings, objects, masked values and the like
            packer.append(value)
        return
    yes = values.astype(np.float64) + 0.0  # -0.0 becomes 0.0
    packer.extend(array("d", yes.tobytes()))
    for member in np.flatnonzero(~((yes >= decimals.SMALLEST) & (yes <= 1) | (yes == 0))):
        packer.reread(int(member), str(yes[member]))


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
