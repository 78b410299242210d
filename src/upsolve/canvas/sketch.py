"""Drawing in ASCII. A block is a list of lines."""

from collections.abc import Sequence
from itertools import zip_longest

WIDTH = 76

Labels = Sequence[object]


def table(
    cells: Sequence[Sequence[str]],
    top: Labels,
    left: Labels,
    right: Labels = (),
    bottom: Labels = (),
) -> list[str]:
    """One character a cell, with labels round them. Long labels of columns read downwards.

    >>> print(*table(["ab", "cd"], top=[9, 10], left="xy"), sep="\\n")
        9 10
    x   a  b
    y   c  d
    """
    margin = max(len(str(label)) for label in left)
    digits = max(len(str(label)) for label in (*top, *bottom))
    stacked = 2 * (margin + 2) + (digits + 1) * len(top) > WIDTH

    def line(before: object, middle: Labels, after: object = "") -> str:
        row = " ".join(f"{item:>{1 if stacked else digits}}" for item in middle)
        return f"{before:>{margin}}  {row}  {after}".rstrip()

    def heading(labels: Labels) -> list[str]:
        if not any(labels):
            return []
        rows = zip(*(f"{x:>{digits}}" for x in labels), strict=True) if stacked else [labels]
        return [line("", row) for row in rows if "".join(map(str, row)).strip()]

    body = [line(*row) for row in zip_longest(left, cells, right, fillvalue="")]
    hint = ["(the columns' numbers read downwards)"] if stacked and digits > 1 else []
    return heading(top) + body + heading(bottom) + hint


def beside(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """Two blocks side by side, or one below the other if they are too wide."""
    indent = max(map(len, first)) + 6
    if indent + max(map(len, second)) > WIDTH:
        return [*first, "", *second]
    return [f"{one:{indent}}{other}" for one, other in zip_longest(first, second, fillvalue="")]


def columns(rows: Sequence[Labels]) -> list[str]:
    """Rows of words, lined up on the right."""
    widths = [max(len(str(word)) for word in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, map(str, row), widths)) for row in rows]
