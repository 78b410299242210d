"""What a property is, and the values that it works on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

DRAWS = 12  # This many random values are tried in place of one that breaks a property.


@dataclass
class Run:
    """A property's arguments in one run of their loop. Mending changes ``columns`` in place."""

    columns: list[list[Any]]
    vertices: range = range(0)  # A permutation's values start where these do.
    ranges: tuple[tuple[Any, Any], ...] = ()  # For mending: each column's least and greatest value.
    draw: Callable[[int, int], Any] = lambda column, row: None  # For mending: a new value.

    @property
    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*self.columns, strict=True)

    def replace(self, rows: list[tuple[Any, ...]]) -> None:
        if len(rows) == len(self.columns[0]):
            for column, values in zip(self.columns, zip(*rows, strict=True), strict=False):
                column[:] = values

    @property
    def is_graph(self) -> bool:
        return all(min(c) in self.vertices and max(c) in self.vertices for c in self.columns if c)


class Property(NamedTuple):
    signature: str  # As in ``expressions.py``, but "v" is the number of vertices and "?" anything.
    holds: Callable[[Run], bool]
    mend: Callable[[Run, Random], None]
    most_rows: int | None = None  # A longer list is too slow to check, so none is generated.

    def check(self, run: Run) -> bool | None:
        """Whether it holds, or None if the list is too long to tell."""
        is_long = self.most_rows is not None and len(run.columns[0]) > self.most_rows
        return None if is_long else self.holds(run)
