"""The smaller variants of one case, in the order that needs the fewest runs.

Moves come in a fixed order of rank. A variant remembers the move that made it, and its own variants
start from there and go round. So the moves that have just failed are tried again last.

With no validator, a variant must keep every habit of the known cases. With one, it may break
habits, until the validator has twice rejected variants for breaking the same ones.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, dropwhile, takewhile
from random import Random
from typing import NamedTuple

from upsolve.problems.cutting.cells import Grammar, Table
from upsolve.problems.cutting.dropping import Move, drops, drops_of_two, sizes, without
from upsolve.problems.cutting.habits import Habits
from upsolve.problems.cutting.layout import Layout, Lines
from upsolve.problems.cutting.lowering import Lowering, plainness

Rank = tuple[float, ...]
_MOST_WAYS = 2  # A drop is tried with this many ways to mend its indices.
_MOST_REJECTIONS = 2
_BYTES_COMPARED = 2048
_LONG = 8000  # The validator checks a case longer than this more quickly than the habits can.
_MOST_CELLS_CUT_AT_RANDOM = 3000


class Variant(NamedTuple):
    text: bytes
    rank: Rank = ()
    broken: frozenset[Hashable] = frozenset()


def weight(text: bytes) -> tuple[int, ...]:
    """Shorter is lighter. Then come fewer decimals, and smaller digits and letters."""
    start = text[:_BYTES_COMPARED]
    decimals = sum(map(len, re.findall(rb"\.\d*[1-9]", start)))
    return len(text), decimals, int.from_bytes(plainness(start))


class Variants:
    def __init__(self, layout: Layout, known: Sequence[bytes], validated: bool) -> None:
        self._grammar = Grammar(layout, [Lines(text) for text in known])
        self._table = lru_cache(maxsize=3)(self._grammar.table)
        if validated:
            known = [text for text in known if len(text) <= 4 * _LONG] or known[-1:]
        self._known = [table for text in known if (table := self._table(text))]
        self._validated = validated
        self._counted_only = self._grammar.has_fixed_block and not validated
        self._rejections: Counter[frozenset[Hashable]] = Counter()
        self._not_rules: set[Hashable] = set()
        self._habits = Habits(self._known)

    @property
    def regularity(self) -> int:
        return self._habits.regularity

    def understands(self, text: bytes) -> bool:
        """Whether a case can be changed with no validator to catch a misreading."""
        table = self._table(text)
        if table is None or self._grammar.may_hide_a_count(Lines(text)):
            return False
        # Cells do not record runs of spaces, which may matter anywhere but between numbers.
        return not (re.search(rb"[^\s\d.-]", text) and re.search(rb"(?m)^ +\S|  \S", text))

    def of(self, text: bytes, rank: Rank) -> Iterator[Variant | None]:
        """Lighter variants. None stands for one that was passed over, so that a clock is read."""
        if (table := self._table(text)) is None:
            return
        lowering = Lowering(table, self._habits)

        def coarse() -> Iterator[Move]:
            return chain(drops(table, self._habits, self._counted_only), lowering.coarse())

        def fine() -> Iterator[Move]:
            return chain(lowering.fine(), drops_of_two(table, self._habits, self._counted_only))

        rounds = [_round(coarse, rank), _round(fine, rank)]
        heaviest = weight(text)
        for rank_, ways in chain(*(rounds[::-1] if rank >= (5,) else rounds)):
            found: set[bytes] = set()
            for way in ways():
                variant = self._admit(way, rank_) if weight(way) < heaviest else None
                yield variant
                found.update([way] if variant else [])
                if len(found) == _MOST_WAYS:
                    break

    def random(self, rng: Random, length: int) -> Variant | None:
        """Some known case, cut down at random to this length or less, with smaller values."""
        table = min(rng.choices(self._known, k=2), key=lambda known: len(known.cells))
        if len(table.cells) > _MOST_CELLS_CUT_AT_RANDOM:
            return None
        text = table.text({})
        for _ in range(40):
            moves = self._random_moves(table, rng, len(text) > 3 * length)
            ways = (way for _, make in moves for way in make() if weight(way) < weight(text))
            if variant := next(filter(None, map(partial(self._admit, rank=()), ways)), None):
                text, table = variant.text, self._table(variant.text) or table
                if len(text) < length:
                    return variant
        return None

    def record(self, variant: Variant, is_valid: bool) -> None:
        """Learn from the validator which habits are rules."""
        if is_valid:
            self._not_rules |= variant.broken
        elif variant.broken:
            self._rejections[variant.broken] += 1

    def _random_moves(self, table: Table, rng: Random, is_long: bool) -> Iterator[Move]:
        axes = [
            (a, size)
            for a, (_, size) in sizes(table, self._habits, self._counted_only).items()
            if size > 1
        ]
        if not is_long and rng.random() < 0.5:
            yield from rng.sample(moves := Lowering(table, self._habits).bulk(), min(2, len(moves)))
        elif axes:
            axis, size = rng.choices(axes, [size for _, size in axes])[0]
            run = max(1, size // (2 if is_long else 4))
            start = rng.randrange(size - run + 1)
            yield (), partial(without, table, self._habits, axis, range(start, start + run))

    def _admit(self, text: bytes, rank: Rank) -> Variant | None:
        if self._validated and len(text) > _LONG:
            return Variant(text, rank)
        if (table := self._table(text)) is None:
            return None
        broken = self._habits.broken_by(table) - self._not_rules
        rules = (each for each, times in self._rejections.items() if times >= _MOST_REJECTIONS)
        if broken and (not self._validated or any(rule <= broken for rule in rules)):
            return None
        return Variant(text, rank, broken)


def _round(moves: Callable[[], Iterable[Move]], rank: Rank) -> Iterator[Move]:
    """The moves from this rank on, and then those before it."""
    yield from dropwhile(lambda move: move[0] < rank, moves())
    yield from takewhile(lambda move: move[0] < rank, moves())
