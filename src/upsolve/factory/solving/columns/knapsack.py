"""The most valuable halves that one side's shapes can make: a bounded knapsack, in exact integers.

A half's *value* is the sum of its prices, its *length* is its longer side, and its *profit* is its
value less its length squared. A half is dropped when another with the same imbalance is no longer
and has a profit higher by more than ``slack``. Whatever completes the two, the dropped one then has
a reduced cost higher by more than ``slack``. The halves that are kept form a Pareto *front*.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upsolve.factory.model import Shape
from upsolve.factory.solving.plans import GiveUp, Group, imbalance

Ints = NDArray[np.int64]
Traced = tuple[int, Group]  # the value that a half loses against the best, and the half

LENGTH_BITS = 31  # a half's key is imbalance << LENGTH_BITS | length
CALL_STEPS = 500  # what the calls to NumPy for one item cost, however short their arrays are
MAX_FRONT = 500_000
MAX_ENTRIES = 3_000_000  # in any working array
MAX_STORED = 6_000_000  # entries of 16 bytes, over all of a side's fronts


class TooMany(GiveUp):
    """There are more halves or groups than memory allows."""


class Item(NamedTuple):
    shape: Shape
    copies: int
    value: int

    @property
    def key(self) -> int:
        return imbalance(self.shape) << LENGTH_BITS | max(self.shape)


class Front(NamedTuple):
    """Sorted keys, and the best value of a half with each."""

    keys: Ints
    values: Ints

    @property
    def imbalances(self) -> Ints:
        return self.keys >> LENGTH_BITS

    @property
    def lengths(self) -> Ints:
        return self.keys & (1 << LENGTH_BITS) - 1


def bundles(count: int) -> Iterator[int]:
    """1, 2, 4, ... and the rest: their subsets add up to every number from 0 to ``count``."""
    bundle = 1
    while count:
        yield bundle
        count -= bundle
        bundle = min(2 * bundle, count)


class Knapsack:
    """Keeps the front after each item, so that halves can be traced back from the last one."""

    def __init__(
        self,
        items: Sequence[Item],
        reach: int,
        members: int,
        scale: int,
        slack: int,
        check_time: Callable[[int], object],
    ) -> None:
        """Find the halves with an imbalance up to ``reach`` and up to ``members`` members.

        Larger ones may be found too. Values are in units of 1 / ``scale``.
        """
        self.items, self.scale, self.slack, self.check_time = items, scale, slack, check_time
        self.front = Front(np.zeros(1, np.int64), np.zeros(1, np.int64))
        self.earlier: list[Front] = []
        stored = 0
        for item in items:
            self.earlier.append(self.front)
            for copies in bundles(item.copies):
                check_time(CALL_STEPS + len(self.front.keys))
                # A half of one member can only grow from the empty half.
                room = reach - copies * imbalance(item.shape) if members > 1 else 0
                self._add(copies * item.key, copies * item.value, room)
            stored += len(self.front.keys)
            if stored > MAX_STORED:
                raise TooMany

    def _add(self, key: int, value: int, room: int) -> None:
        """Offer some copies of an item to each half with an imbalance of at most ``room``."""
        keys, values = self.front
        fit = keys.searchsorted((room + 1) << LENGTH_BITS)
        keys = np.concatenate((keys, keys[:fit] + key))
        values = np.concatenate((values, values[:fit] + value))
        order = keys.argsort(kind="stable")
        keys, values = merged = Front(keys[order], values[order])
        repeats = (keys[1:] == keys[:-1]).nonzero()[0]
        values[repeats] = np.maximum(values[repeats], values[repeats + 1])
        # Complex numbers compare by real part first, so the maximum restarts at each imbalance.
        # Profits stay below 2 ** 53, where floats are exact.
        ranked = np.empty(len(keys), np.complex128)
        ranked.real = merged.imbalances
        ranked.imag = values - self.scale * merged.lengths**2
        keep = np.maximum.accumulate(ranked).imag - ranked.imag <= self.slack
        keep[repeats + 1] = False
        self.front = Front(keys[keep], values[keep])
        if len(self.front.keys) > MAX_FRONT:
            raise TooMany

    def best_halves(self, entries: Ints) -> list[Group]:
        """One best half for each of these entries of the front."""
        return [halves[0][1] for halves in self._trace(entries, np.zeros_like(entries), None)]

    def near_halves(self, entries: Ints, allowances: Ints, most: int) -> list[list[Traced]]:
        """Each entry's halves that fall short of its value by at most its allowance, best first."""
        return [sorted(halves) for halves in self._trace(entries, allowances, most)]

    def _trace(self, entries: Ints, allowances: Ints, most: int | None) -> list[list[Traced]]:
        """Walk back through the items, trying each number of copies that can still be completed.

        If ``most`` is None, only the first way is followed for each entry.
        """
        keys, needs = self.front.keys[entries], self.front.values[entries] - allowances
        owners = np.arange(len(entries))
        halves = np.empty(len(entries), object)
        halves.fill(())
        for item, front in zip(self.items[::-1], self.earlier[::-1], strict=True):
            self.check_time(CALL_STEPS + len(keys) * item.copies)
            if len(keys) * item.copies > MAX_ENTRIES:
                raise TooMany
            copies = np.arange(item.copies + 1)
            before = keys[:, None] - copies * item.key
            at = np.minimum(front.keys.searchsorted(before), len(front.keys) - 1)
            enough = front.values[at] + copies * item.value >= needs[:, None]
            possible = enough & (front.keys[at] == before)
            if most is None:
                taken = possible.argmax(axis=1)
            else:
                rows, taken = possible.nonzero()
                if len(rows) > most:
                    raise TooMany
                keys, needs, owners, halves = keys[rows], needs[rows], owners[rows], halves[rows]
            keys, needs = keys - taken * item.key, needs - taken * item.value
            for row in taken.nonzero()[0].tolist():
                halves[row] += (item.shape,) * int(taken[row])
        found: list[list[Traced]] = [[] for _ in entries]
        losses = allowances[owners] + needs
        for owner, loss, half in zip(owners.tolist(), losses.tolist(), halves, strict=True):
            found[owner].append((loss, half))
        return found
