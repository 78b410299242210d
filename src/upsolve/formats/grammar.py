"""The records of an input's grammar: its nodes, its rules, and where each fact came from.

The *nodes* say what is written where. A *field* is a node that holds a named value, and a field
inside a loop holds one value for each pass. The *rules* say which values are legal. A rule on a
field holds for each of its values, and two loops with the same count run side by side.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum, auto


class Source(StrEnum):
    """Where a fact was learnt, the surest place first."""

    FORMAT = auto()  # The user's format.txt.
    STATEMENT = auto()
    GENERATOR = auto()  # It holds in the generator's outputs, and in the tests.
    SAMPLES = auto()  # It holds in the tests.
    ASSUMED = auto()  # Nothing says so, but it is usual.


@dataclass(frozen=True, slots=True)
class Quoted:
    """A string in an expression."""

    text: str


@dataclass(frozen=True, slots=True)
class Call:
    """An operator or a function with its arguments. ``expressions.py`` lists them all."""

    op: str
    args: tuple["Expr", ...]


Expr = int | Decimal | str | Quoted | Call  # A str names a field, or a loop's index.


def call(op: str, *args: Expr) -> Call:
    return Call(op, args)


@dataclass(frozen=True, slots=True)
class Int:
    name: str


@dataclass(frozen=True, slots=True)
class Real:
    name: str
    decimals: int = 2  # A new value has this many at most. Any number of them is read.
    least: int = 2  # Zeros at its end are printed only to make this many.

    def spell(self, value: Decimal | int) -> str:
        """The value as an input writes it.

        >>> [Real("x", 3, least).spell(Decimal("20.000")) for least in (0, 1)]
        ['20', '20.0']
        """
        whole, _, fraction = f"{Decimal(value or 0):f}".partition(".")
        return f"{whole}.{fraction.rstrip('0'):0<{self.least}}".removesuffix(".")


@dataclass(frozen=True, slots=True)
class Word:
    """A string with no space, such as a row of a grid."""

    name: str


@dataclass(frozen=True, slots=True)
class Text:
    """The rest of the line, which may hold spaces or be empty."""

    name: str


@dataclass(frozen=True, slots=True)
class Opaque:
    """The rest of the line, which nothing explains. It is never generated or changed."""

    name: str


@dataclass(frozen=True, slots=True)
class Literal:
    """A word that is always the same."""

    text: str


@dataclass(frozen=True, slots=True)
class Newline:
    """The end of a line. Every line has one, and one on its own is a blank line."""


NEWLINE = Newline()


@dataclass(frozen=True, slots=True)
class Repeat:
    """A loop. Its body is whole lines, or else has no NEWLINE and makes a list within a line."""

    count: Expr
    body: "Nodes"
    index: str = ""  # This names the number of the pass, which counts from 1.
    cases: bool = False  # Each pass is a case, whose answer does not depend on the others.
    wrap: int = 0  # A list may break anywhere between items, and is printed this many to a line.


@dataclass(frozen=True, slots=True)
class Until:
    """A loop that ends at a mark. If its body is whole lines, the mark is a line of its own.

    With no mark, whole lines run to the end of the file, and a list to the end of its line.
    """

    mark: tuple[str, ...]
    body: "Nodes"
    cases: bool = False


@dataclass(frozen=True, slots=True)
class Choice:
    """A tag, and then the branch for that tag. Each branch ends with its own NEWLINE.

    Fields of different branches may share a name, and then share their rules. No others may.
    """

    name: str
    branches: tuple[tuple[str, "Nodes"], ...]


Field = Int | Real | Word | Text | Opaque
Node = Field | Literal | Newline | Repeat | Until | Choice
Nodes = tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Rule:
    """A comparison, as in ``call("<=", 1, "N")``, or a property: ``call("distinct", "A")``."""

    condition: Call
    source: Source = Source.FORMAT
    line: int | None = field(default=None, compare=False)  # It is on this line of its notation.
    weight: float = field(default=0, compare=False)  # The more an assumed rule has, the likelier.


@dataclass(frozen=True, slots=True)
class Unread:
    """A stated constraint that was not understood."""

    text: str
    names: tuple[str, ...] = ()  # It seems to be about these fields. With none, it may be any.
    # Its words suggest one rule from each of these sets of operators.
    topics: tuple[tuple[str, ...], ...] = field(default=(), compare=False)
    largest: int = field(default=0, compare=False)  # This is the largest number in it.


@dataclass(frozen=True, slots=True)
class Grammar:
    nodes: Nodes
    rules: tuple[Rule, ...] = ()
    source: Source = Source.FORMAT  # The nodes came from here.
    unread: tuple[Unread, ...] = ()


@dataclass(frozen=True, slots=True)
class Sample:
    input: bytes
    answer: bytes


@dataclass(frozen=True, slots=True)
class Statement:
    """What a statement says. If it gives no grammar, all its constraints are in ``unread``."""

    grammar: Grammar | None
    samples: tuple[Sample, ...] = ()
    unread: tuple[Unread, ...] = ()
    seconds: float | None = None
    memory_mb: float | None = None
    tolerance: float | None = None
    has_many_answers: bool = False  # It says that any of several answers is accepted.
    allows_no_answer: bool = True  # It speaks of an output such as -1 or "impossible".
    allows_negatives: bool = False  # It speaks of negative numbers.
    is_interactive: bool = False


def walk(nodes: Nodes) -> Iterator[Node]:
    """Every node, in the order in which they are written."""
    for node in nodes:
        yield node
        if isinstance(node, Repeat | Until):
            yield from walk(node.body)
        elif isinstance(node, Choice):
            for _, body in node.branches:
                yield from walk(body)


def has_lines(nodes: Nodes) -> bool:
    return any(isinstance(node, Newline) for node in walk(nodes))


def names_in(expr: Expr) -> list[str]:
    if isinstance(expr, Call):
        return [name for arg in expr.args for name in names_in(arg)]
    return [expr] if isinstance(expr, str) else []
