"""What the lines of one slot have in common: how many words they hold, and why."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from upsolve.problems.cutting.layout import FORMULAS, MOST_COLUMNS, Count, Row

NUMBER = re.compile(rb"-?(?:0|[1-9]\d{0,19})(?:\.\d{1,20})?")
_MOST_TAGS = 6
_LEAST_TELLING_LENGTH = 4  # A shorter length that never varies may equal a count by chance.


class Form(NamedTuple):
    """A row has ``head`` words that each mean something else, and then perhaps a list."""

    head: int
    listed: bool = False
    count_of_list: Count | None = None
    tagged: bool = False  # The first word says what the others mean, as in a list of queries.

    @property
    def ragged(self) -> bool:
        return self.listed and self.count_of_list is None


def by_slot(rows: Iterable[Row]) -> dict[int, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.slot].append(row)
    return groups


def form_of(rows: Sequence[Row]) -> Form:
    widths = {len(row.words) for row in rows}
    heads = range(min(*widths, MOST_COLUMNS) + 1 if len(widths) > 1 else 2)
    counted = [
        (list(FORMULAS).index(count.formula), head, count)
        for head in heads
        if (count := find_count([(row, len(row.words) - head) for row in rows], head))
    ]
    # A list that follows other words in its row is nearly always counted by one of them.
    if likely := [c for c in counted if c[1] == 0 or c[2].slot == rows[0].slot] or counted:
        _, head, count = min(likely)
        return Form(head, True, count)
    tagged = _is_tagged(rows)
    if tagged or (len(widths) == 1 and max(widths) <= MOST_COLUMNS):
        return Form(max(widths), tagged=tagged)
    return Form(0, listed=True)


def find_count(lengths: Sequence[tuple[Row, int]], columns: int) -> Count | None:
    """The nearest count that gives each length. Of its own row, it may be in the first columns."""
    first, longest = max(lengths, key=lambda pair: pair[1])
    varies = any(length != longest for _, length in lengths)
    if not varies and longest < _LEAST_TELLING_LENGTH:
        return None
    for formula in list(FORMULAS)[: None if varies or longest > MOST_COLUMNS else 1]:
        for slot, line in reversed(first.scope.items()):
            for column in range(columns if slot == first.slot else len(first.lines.numbers(line))):
                count = Count(slot, column, formula)
                if all(count.length(row.lines, row.scope) == length for row, length in lengths):
                    return count
    return None


def is_regular(rows: Sequence[Row]) -> bool:
    """Whether the rows look alike: their widths are explained, and numbers stand under numbers."""
    if len({len(row.words) for row in rows}) > 1 and form_of(rows).ragged:
        return False
    return (
        len({row.words[0].strip(b"-").replace(b".", b"").isdigit() for row in rows if row.words})
        <= 1
    )


def _is_tagged(rows: Sequence[Row]) -> bool:
    widths = {(row.words[0], len(row.words)) for row in rows if row.words}
    tags = {tag for tag, _ in widths}
    if not 1 < len(tags) == len(widths) <= min(_MOST_TAGS, len(rows) // 3):
        return False
    if not all(row.words and row.place for row in rows) or max(w for _, w in widths) == 1:
        return False
    # Small numbers are tags only if they differ from the numbers beside them.
    seconds = {row.words[1] for row in rows if len(row.words) > 1}
    unlike = len({width for _, width in widths}) > 1 or len(seconds) > 2 * len(tags)
    return unlike or not any(map(NUMBER.fullmatch, tags))
