"""What an input describes, as a contestant would draw it. Labels are the input's own words."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple


class Kind(StrEnum):
    TREE = auto()
    GRAPH = auto()
    GRID = auto()
    POINTS = auto()
    POLYGON = auto()
    INTERVALS = auto()
    PERMUTATION = auto()


class Edge(NamedTuple):
    """An edge of a graph, or an interval."""

    start: str
    end: str
    label: str = ""  # This is the rest of its row, such as a weight.


@dataclass(frozen=True, kw_only=True)
class Structure:
    """One that is too large to read has only these fields. Any other is of a subclass."""

    kind: Kind
    size: int  # This counts its nodes, cells, points, intervals or values.
    name: str = ""  # These are its fields in the format.
    case: int | None = None  # It counts from 0, and is None if the file holds only one.


@dataclass(frozen=True, kw_only=True)
class Graph(Structure):
    nodes: tuple[str, ...]  # Those with no edge are left out only if there are too many.
    edges: tuple[Edge, ...]
    is_directed: bool | None = False  # It is None if the format does not say.
    root: str | None = None
    values: tuple[str, ...] = ()  # There is one for each node, or none.


@dataclass(frozen=True, kw_only=True)
class Cells(Structure):
    """A grid of characters, or a matrix of numbers."""

    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Points(Structure):
    points: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Intervals(Structure):
    intervals: tuple[Edge, ...]


@dataclass(frozen=True, kw_only=True)
class Permutation(Structure):
    values: tuple[str, ...]
