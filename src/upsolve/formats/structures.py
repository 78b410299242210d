"""What an input describes, as a contestant would draw it. Labels are the input's own words."""

from dataclasses import dataclass
from typing import NamedTuple


class Edge(NamedTuple):
    start: str
    end: str
    label: str = ""  # This is the rest of its row, such as a weight.


@dataclass(frozen=True, kw_only=True)
class Structure:
    name: str = ""  # This is what the format calls it, if anything.
    case: int | None = None  # It counts from 0, and is None if the file holds no list of cases.


@dataclass(frozen=True, kw_only=True)
class Graph(Structure):
    nodes: tuple[str, ...]  # Those with no edge are here too.
    edges: tuple[Edge, ...]
    is_directed: bool = False
    is_tree: bool = False
    root: str | None = None
    values: tuple[str, ...] = ()  # There is one for each node, or none.


@dataclass(frozen=True, kw_only=True)
class Cells(Structure):
    """A grid of characters, or a matrix of numbers."""

    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Points(Structure):
    points: tuple[tuple[str, str], ...]
    is_polygon: bool = False


@dataclass(frozen=True, kw_only=True)
class Intervals(Structure):
    intervals: tuple[Edge, ...]


@dataclass(frozen=True, kw_only=True)
class Permutation(Structure):
    values: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class TooLarge(Structure):
    """This stands for a structure that nobody could read as a picture."""

    kind: str  # such as "tree"
    size: int
    unit: str  # such as "node"
