"""Tables as callers hold them: a DataFrame, an array, or rows straight from ``csv.reader``.

pandas is never imported. A table is known by its methods.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.text import unmarked
from upsolve.core.wording import brief, quote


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


def titled_rows(table: Any, expected: str) -> tuple[list[Any] | None, Iterator[Any]]:
    """The columns' titles, if the table keeps them apart as a DataFrame does, and the tidied rows.

    >>> titles, rows = titled_rows([{"name": "Ada", "chance": "0.5 "}], "expected rows")
    >>> titles, list(rows)
    (['name', 'chance'], [['Ada', '0.5']])
    """
    source = table_rows(table)
    is_single = isinstance(source, str | bytes) or getattr(source, "ndim", 1) == 0
    if is_single or not isinstance(source, Iterable):
        raise InputError(f"{expected}, not {brief(table)}")
    rows = tidy_rows(source)
    start = list(islice(rows, 1))
    rows, titles = chain(start, rows), [*getattr(table, "columns", ())]
    if start and isinstance(start[0], Mapping):
        titles = [*start[0]]
        rows = tidy_rows(_values(record, n, start[0]) for n, record in enumerate(rows, 1))
    elif start and isinstance(start[0], list) and start[0][2:][-1:] == [""]:
        listed = list(rows)
        while all(isinstance(row, list) and row[2:][-1:] == [""] for row in listed):
            listed = [row[:-1] for row in listed]  # A comma ends each line.
        rows = iter(listed)
    if titles == [*range(len(titles))]:  # pandas numbers the columns that have no titles.
        return None, rows
    return [unmarked(title).strip() if isinstance(title, str) else title for title in titles], rows


def _values(record: Any, number: int, first: Mapping[Any, Any]) -> list[Any]:
    if not isinstance(record, Mapping) or record.keys() != first.keys():
        raise InputError(f"row {number} does not have the same columns as row 1")
    return [record[title] for title in first]


def is_cells(row: Any) -> bool:
    return (isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1) and len(row) > 0


def is_name(cell: Any) -> bool:
    """Whatever can be a key may be a name, but for a blank, None, NaN and pandas's NA."""
    if isinstance(cell, str):
        return bool(cell)
    try:
        hash(cell)
        return cell is not None and bool(cell == cell)
    except TypeError:
        return False


def require_distinct(names: Iterable[Any], kind: str, exact: bool = False) -> None:
    """Unless they are ``exact``, names must differ by more than case and spaces."""
    import unicodedata  # ``solve`` does without it.

    seen: dict[Any, Any] = {}
    for name in names:
        key = name
        if isinstance(name, str) and not exact:
            key = "".join(unicodedata.normalize("NFC", name).casefold().split())
        if key in seen and seen[key] == name:
            raise InputError(f"two {kind}s have the name {brief(name)}")
        if key in seen:
            raise InputError(
                f"the names {brief(seen[key])} and {brief(name)} differ only in case or spaces, "
                "or in how accents are stored; make them the same, or clearly different"
            )
        seen[key] = name
