"""A case as a flat list of cells, which can be dropped or changed and then printed again.

A *cell* is a number, a word, or one character of a string. Cells that mean the same thing, such as
all the weights of edges, share a *field*. An *axis* is a count, and a cell's *place* lists the
items that it is part of. So to drop item 3 of N is to drop every cell with (N, 3) in its place.
That one rule serves parallel arrays, strings of length N, and the rows and columns of a matrix.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from upsolve.problems.cutting.layout import (
    Axis,
    Block,
    Count,
    Layout,
    Lines,
    Place,
    Row,
    blocks,
    read,
    skip,
)
from upsolve.problems.cutting.rows import NUMBER, Form, by_slot, find_count, form_of

Number = int | Decimal
_STRIDES = {"2n": 2, "3n": 3, "4n": 4}
_FREE_LIST, _FREE_STRING = -2, -3  # These stand for the column of an axis that has no count.
_LONGEST_CODE = 5  # Words that all have one length up to this, such as "10:30", stay whole.
_MOST_KEYWORDS = 8
_MOST_CELLS_OF_NAMES = 5000  # Past this, names are not taken apart until the case is smaller.


class Field(NamedTuple):
    slot: int
    column: int
    tag: bytes = b""
    letters: bool = False  # It holds the characters of strings.


class Cell(NamedTuple):
    field: Field
    text: bytes
    value: Number | None
    place: Place
    at: Axis  # This is the line and column of its word.


class Spelling(NamedTuple):
    """A field of strings. With no count, their lengths are free, or ``shared`` as in a grid."""

    length: Count | None
    shared: bool


_NAME = Spelling(None, shared=False)


class Table:
    """One case. ``cells`` includes the gaps between words, which have a negative column."""

    def __init__(self, cells: list[Cell], words: list[Cell]) -> None:
        self.cells = cells
        self.words = words  # Here a string is one cell.

    def text(self, changes: Mapping[int, bytes]) -> bytes:
        """The case, with the cells at these indices changed. A dropped cell becomes nothing."""
        pieces = [cell.text for cell in self.cells]
        for index, text in changes.items():
            pieces[index] = text
        return b"".join(pieces).replace(b" \n", b"\n")

    @cached_property
    def fields(self) -> dict[Field, list[int]]:
        """The indices of each field's cells."""
        fields = defaultdict(list)
        for index, cell in enumerate(self.cells):
            if cell.field.column >= 0:
                fields[cell.field].append(index)
        return dict(fields)

    @cached_property
    def numbers(self) -> dict[Axis, int]:
        """The index of each number, by its line and column."""
        return {cell.at: index for index, cell in enumerate(self.cells) if cell.value is not None}

    @cached_property
    def axes(self) -> dict[Axis, tuple[int, int]]:
        """How deeply each axis is nested, and how many items it has."""
        axes: dict[Axis, tuple[int, int]] = {}
        for place in dict.fromkeys(cell.place for cell in self.cells):
            for depth, (axis, item) in enumerate(place):
                depth, size = axes.get(axis, (depth, 0))
                axes[axis] = depth, max(size, item + 1)
        for axis in axes.keys() & self.numbers.keys():
            count = self.cells[self.numbers[axis]]
            axes[axis] = len(count.place), int(count.text)
        return axes


class Grammar:
    """A layout, with the forms of its rows and strings as some known cases show them."""

    def __init__(self, layout: Layout, cases: Sequence[Lines]) -> None:
        rows = by_slot(row for lines in cases for row in read(layout, lines, 0, {}, few=True))
        self.layout = layout
        self.forms = {slot: form_of(group) for slot, group in rows.items()}
        words = defaultdict(list)
        for row in (row for group in rows.values() for row in group):
            for (field, _), word in zip(self._columns(row), row.words, strict=False):
                words[field].append((row, word))
        self.spellings: dict[Field, Spelling] = {}
        counts = {Field(count.slot, count.column) for _, _, count in self._uses()}
        for field, seen in words.items():
            if field not in counts and (spelling := _spelling(field, seen)):
                self.spellings[field] = spelling
        for slot, group in rows.items():
            self._share_out(slot, group)

    @property
    def has_fixed_block(self) -> bool:
        """Whether there is a board of a fixed height, whose width is then fixed too."""
        return any(isinstance(block.times, int) for block in blocks(self.layout))

    def may_hide_a_count(self, case: Lines) -> bool:
        """Whether lines run to the end of the case, after a number that may count them somehow."""
        unbounded = any(block.times == b"" for block in blocks(self.layout))
        return unbounded and any(0 < number <= case.count for number in case.numbers(0))

    def table(self, text: bytes) -> Table | None:
        """The cells of a case, or None if it does not have this grammar."""
        lines = Lines(text)
        if skip(self.layout, lines, 0, {}) < lines.end:
            return None
        cells: list[Cell] = []
        words: list[Cell] = []
        for row in read(self.layout, lines, 0, {}):
            columns, line, gap = self._columns(row), row.line, Field(row.slot, -1)
            if len(columns) != len(row.words):
                return None
            for column, ((field, place), text) in enumerate(zip(columns, row.words, strict=True)):
                spelling = self.spellings.get(field)
                word = Cell(field, text, None if spelling else _value(text), place, (line, column))
                if spelling == _NAME and len(cells) > _MOST_CELLS_OF_NAMES and len(text) < 100:
                    letters = [word._replace(field=gap)]
                else:
                    letters = _letters(word, spelling, row) if spelling else [word]
                if not letters:
                    return None
                words.append(word)
                cells += letters
                cells.append(Cell(gap, b" ", None, place, word.at))
            if line < lines.count:
                cells.append(Cell(gap, b"\n", None, row.place, (line, -1)))
        return Table(cells, words)

    def _columns(self, row: Row) -> list[tuple[Field, Place]]:
        """The field and place of each word that the row should have."""
        form = self.forms.get(row.slot) or Form(len(row.words))
        slot, head, count = row.slot, form.head, form.count_of_list
        if form.tagged:
            tags = [b"", *row.words[:1] * (len(row.words) - 1)]
            return [(Field(slot, column, tag), row.place) for column, tag in enumerate(tags)]
        columns = [(Field(slot, column), row.place) for column in range(head)]
        if form.listed:
            stride = _STRIDES.get(count.formula, 1) if count else 1
            fields = [Field(slot, head + column) for column in range(stride)]
            places = _places(row, row.place, count, (row.line, _FREE_LIST), len(row.words) - head)
            columns += [(fields[index % stride], place) for index, place in enumerate(places)]
        return columns

    def _share_out(self, slot: int, rows: Sequence[Row]) -> None:
        """Give equal counts in one row, as in "50 50", to as many lengths in their order."""
        twins = defaultdict(list)
        for column in range(self.forms[slot].head):
            numbers = (Count(slot, column).number(row.lines, row.scope) for row in rows)
            twins[tuple(numbers)].append(column)
        for columns in twins.values():
            uses = sorted(
                use for use in self._uses() if use[2].slot == slot and use[2].column in columns
            )
            if len(uses) != len(columns):
                continue
            for (key, kind, count), column in zip(uses, columns, strict=True):
                moved = count._replace(column=column)
                if kind == 0:
                    self.layout = _recounted(self.layout, key.slot, count, moved)
                elif kind == 1:
                    self.forms[key.slot] = self.forms[key.slot]._replace(count_of_list=moved)
                else:
                    self.spellings[key] = Spelling(moved, shared=False)

    def _uses(self) -> Iterator[tuple[Field, int, Count]]:
        """Where each count is used: by a block (0), a list in a row (1) or a string (2)."""
        for block in blocks(self.layout):
            if isinstance(block.times, Count):
                yield Field(_first_slot(block), 0), 0, block.times
        for slot, form in self.forms.items():
            if form.count_of_list:
                yield Field(slot, 0), 1, form.count_of_list
        for field, spelling in self.spellings.items():
            if spelling.length:
                yield field, 2, spelling.length


def magnitude(value: Number) -> Number:
    return -value if value < 0 else value


def _value(text: bytes) -> Number | None:
    if not NUMBER.fullmatch(text):
        return None
    return Decimal(text.decode()) if b"." in text else int(text)


def _spelling(field: Field, seen: Sequence[tuple[Row, bytes]]) -> Spelling | None:
    """How a field's words are taken apart, or None if they are numbers or must stay whole."""
    words = {word for _, word in seen}
    lengths = {len(word) for word in words}
    numbers = all(map(NUMBER.fullmatch, words))
    if numbers and (max(lengths) < 3 or not all(map(bytes.isdigit, words))):
        return None
    if count := find_count([(row, len(word)) for row, word in seen], field.column):
        return Spelling(count, shared=False)
    are_round = all(word.rstrip(b"0") == b"1" for word in words)
    if numbers and (are_round or not set(b"".join(words)) <= set(b"01")):
        return None  # Other numbers are strings of bits.
    keywords = len(words) <= min(_MOST_KEYWORDS, len(seen) // 4) and all(map(bytes.isalpha, words))
    formatted = all(not word.isalnum() and any(map(bytes.isdigit, _split(word))) for word in words)
    code = len(lengths) == 1 and max(lengths) <= _LONGEST_CODE
    if keywords or code or (formatted and max(lengths) < 30):
        return None
    in_cases = {(id(row.lines), len(word)) for row, word in seen}
    shared = len(in_cases) == len(dict(in_cases)) < len(seen)
    return Spelling(None, shared)


def _split(word: bytes) -> list[bytes]:
    return [word[index : index + 1] for index in range(len(word))]


def _letters(word: Cell, spelling: Spelling, row: Row) -> list[Cell]:
    """A string's cells, or none if its length is not the one that its count gives."""
    line, column = word.at
    free = (-1 - row.slot if spelling.shared else line, _FREE_STRING - column)
    places = _places(row, word.place, spelling.length, free, len(word.text))
    field = word.field._replace(letters=True)
    if len(places) != len(word.text):
        return []
    pairs = zip(_split(word.text), places, strict=True)
    return [Cell(field, letter, None, place, word.at) for letter, place in pairs]


def _places(row: Row, outer: Place, count: Count | None, free: Axis, length: int) -> list[Place]:
    """The places of a list's elements. A count that is too large gives one too many."""
    axis: Axis = (row.scope[count.slot], count.column) if count else free
    items: Iterable[int] = count.items(row.lines, row.scope) if count else range(length)
    return [(*outer, (axis, item)) for item, _ in zip(items, range(length + 1), strict=False)]


def _first_slot(part: int | Block) -> int:
    return part if isinstance(part, int) else _first_slot(part.body[0])


def _recounted(layout: Layout, slot: int, old: Count, new: Count) -> Layout:
    """The layout with another count for the block that starts with this slot."""
    return tuple(
        part
        if isinstance(part, int)
        else Block(
            new if (_first_slot(part), part.times) == (slot, old) else part.times,
            _recounted(part.body, slot, old, new),
        )
        for part in layout
    )
