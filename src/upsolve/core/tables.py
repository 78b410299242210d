"""Tables as callers hold them: a DataFrame, an array, or rows straight from ``csv.reader``.

pandas is never imported. A table is known by its methods.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.text import unmarked
from upsolve.core.wording import quote


def table_rows(table: Any) -> Any:
    """A DataFrame's or a Series's values as an array. Anything else is returned as it is.

    Iterating over the DataFrame itself would give its column names.
    """
    if hasattr(table, "itertuples") and table.dtypes.nunique() > 1:
        return table.to_numpy(object)  # A common type could turn whole numbers into floats.
    return table.to_numpy() if hasattr(table, "to_numpy") else table


def tidy_rows(rows: Iterable[Any]) -> Iterator[Any]:
    """The rows that are not blank, with no space or byte-order mark round their cells.

    Only lists of strings are touched, since those are what ``csv.reader`` gives.

    >>> list(tidy_rows([["\\ufeffAda", " 0.5"], [], ["", " "], ("Bo", 1)]))
    [['Ada', '0.5'], ('Bo', 1)]
    """
    for row in rows:
        if not isinstance(row, list) or not all(isinstance(cell, str) for cell in row):
            yield row
        elif any(cells := [unmarked(cell).strip() for cell in row]):
            if len(cells) == 1 and (mark := re.search(r";|(?<=[^\W\d])\t", cells[0])):
                raise InputError(
                    f"the row {quote(cells[0])} is a single cell; "
                    f"pass delimiter={mark[0]!r} to csv.reader"
                )
            yield cells
