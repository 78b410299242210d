"""Test families. Scattered letters almost never line up, so routes are laid on purpose."""

from random import Random
from string import ascii_letters

from upsolve.core.contest import Family
from upsolve.pipes.board import Board, Cell

_RANDOM_PIPES = b"-|" * 128
_Segment = tuple[Cell, Cell]


class _Draft:
    """Random pipes, onto which pairs are placed one at a time."""

    def __init__(self, rng: Random, height: int, width: int) -> None:
        self.rng, self.height, self.width = rng, height, width
        self.cells = bytearray(rng.randbytes(height * width).translate(_RANDOM_PIPES))
        self.letters = rng.sample(ascii_letters, len(ascii_letters))
        self.taken: list[_Segment] = []

    def place(self, *ends: Cell) -> None:
        """Put a new letter on two cells, whatever that does to the routes."""
        letter = ord(self.letters.pop())
        for row, column in ends:
            self.cells[row * self.width + column] = letter
        self.taken.append((min(ends), max(ends)))

    def lay(self, tries: int, longest: int, horizontal: bool | None = None) -> None:
        """Add random pairs wherever their routes are clear of everything so far."""
        rng = self.rng
        for _ in range(tries):
            across = rng.random() < 0.5 if horizontal is None else horizontal
            room, lanes = (self.width, self.height) if across else (self.height, self.width)
            if room > 1 and self.letters:
                length = rng.randint(1, min(longest, room - 1))
                lane, first = rng.randrange(lanes), rng.randrange(room - length)
                start, end = (lane, first), (lane, first + length)
                segment = (start, end) if across else (start[::-1], end[::-1])
                if not any(_touch(segment, other) for other in self.taken):
                    self.place(*segment)

    def board(self, turn: bool = False) -> Board:
        """The finished board. With ``turn``, it is transposed and reversed at random."""
        cells, width = bytes(self.cells), self.width
        if turn and self.rng.random() < 0.5:
            cells, width = b"".join(cells[c::width] for c in range(width)), self.height
        if turn and self.rng.random() < 0.5:
            cells = cells[::-1]
        return Board._from_cells(width, cells)


def _touch(one: _Segment, other: _Segment) -> bool:
    (start, end), (other_start, other_end) = one, other
    return all(start[i] <= other_end[i] and other_start[i] <= end[i] for i in (0, 1))


def _sorted_sample(rng: Random, count: int, size: int) -> list[int]:
    return sorted(rng.sample(range(size), count))


def _finish(draft: _Draft) -> Board:
    """Add a few pairs that keep clear of those already placed, and turn the board at random."""
    draft.lay(draft.rng.randint(0, 12), draft.width)
    return draft.board(turn=True)


def solvable(rng: Random, size: int) -> Board:
    """Routes of any length, both ways, that keep clear of each other."""
    draft = _Draft(rng, rng.randint(1, size), size)
    draft.lay(rng.randint(1, 60), size)
    return draft.board(turn=True)


def every_letter(rng: Random, size: int) -> Board:
    """As many pairs as fit, up to all 52: catches folding case, and short tables of letters."""
    draft = _Draft(rng, size, size)
    draft.lay(min(200, 3 * size * size), max(2, size // 8))
    return draft.board()


def edge_to_edge(rng: Random, size: int) -> Board:
    """Parallel routes across the whole board, with every pipe wrong: the most clicks."""
    draft = _Draft(rng, size, size)
    across = rng.random() < 0.5
    draft.cells[:] = (b"|" if across else b"-") * len(draft.cells)
    for lane in _sorted_sample(rng, min(size, 52), size) if size > 1 else []:
        start, end = (lane, 0), (lane, size - 1)
        draft.place(*((start, end) if across else (start[::-1], end[::-1])))
    return draft.board()


def single_line(rng: Random, size: int) -> Board:
    """One row or one column."""
    draft = _Draft(rng, 1, size)
    draft.lay(rng.randint(1, 20), size, horizontal=True)
    return draft.board(turn=True)


def no_clicks(rng: Random, size: int) -> Board:
    """No letters, or only pairs that touch: the answer is 0, which is not F."""
    draft = _Draft(rng, rng.randint(1, size), size)
    draft.lay(rng.choice([0, 1, 20]), longest=1)
    return draft.board(turn=True)


def near_miss(rng: Random, size: int) -> Board:
    """A route ends right beside another's middle: barely possible."""
    if size < 3:
        return solvable(rng, size)
    draft = _Draft(rng, size, size)
    left, column, right = _sorted_sample(rng, 3, size)
    top, row = _sorted_sample(rng, 2, size - 1)
    draft.place((row + 1, left), (row + 1, right))
    draft.place((top, column), (row, column))
    return _finish(draft)


def misaligned(rng: Random, size: int) -> Board:
    """One pair is a single row off, along either diagonal."""
    if size < 2:
        return solvable(rng, size)
    draft = _Draft(rng, size, size)
    row, (one, other) = rng.randrange(size - 1), rng.sample(range(size), 2)
    draft.place((row, one), (row + 1, other))
    draft.taken[-1] = (row, min(one, other)), (row + 1, max(one, other))
    return _finish(draft)


def blocked(rng: Random, size: int) -> Board:
    """One end of a pair stands on another pair's route."""
    if size < 3:
        return misaligned(rng, size)
    draft = _Draft(rng, size, size)
    left, column, right = _sorted_sample(rng, 3, size)
    row, other_row = rng.sample(range(size), 2)
    draft.place((row, left), (row, right))
    draft.place((row, column), (other_row, column))
    return _finish(draft)


def same_line(rng: Random, size: int) -> Board:
    """Two pairs on one line: nested, interleaved, or harmlessly one after the other."""
    if size < 4:
        return blocked(rng, size)
    draft = _Draft(rng, rng.randint(1, size), size)
    row, columns = rng.randrange(draft.height), rng.sample(range(size), 4)
    draft.place((row, columns[0]), (row, columns[1]))
    draft.place((row, columns[2]), (row, columns[3]))
    return _finish(draft)


def crossing(rng: Random, size: int) -> Board:
    """Two clear routes need the same pipe."""
    if size < 3:
        return misaligned(rng, size)
    draft = _Draft(rng, size, size)
    top, row, bottom = _sorted_sample(rng, 3, size)
    left, column, right = _sorted_sample(rng, 3, size)
    draft.place((row, left), (row, right))
    draft.place((top, column), (bottom, column))
    return _finish(draft)


_POSSIBLE = solvable, every_letter, edge_to_edge, single_line, no_clicks, near_miss
FAMILIES = tuple(map(Family, (*_POSSIBLE, misaligned, blocked, same_line, crossing)))
