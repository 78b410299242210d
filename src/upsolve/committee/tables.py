"""Splits a caller's table into the members' names and their chances."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.numerals import DECIMAL
from upsolve.core.tables import tidy_rows
from upsolve.core.wording import brief

Names = Sequence[Any]  # a list, or a pandas Index, which is not copied until it is needed

_MISSING = {"nan", "na", "n/a", "none", "null", "inf"}  # These are bad chances, not titles.


def names_and_chances(table: Any) -> tuple[Names | None, Iterable[Any]]:
    """The names, or None if there are none, and the chances as they were given.

    >>> names_and_chances([["name", "chance"], ["Ada", "0.5"], [], ["Bo", "1"]])
    (['Ada', 'Bo'], ['0.5', '1'])
    """
    if isinstance(table, Mapping):
        return list(table), table.values()
    if hasattr(table, "__array__"):
        return _split_array(table)
    values = iter(table)
    start = list(islice(values, 1))
    if start and _is_row(start[0]):
        return _split_rows(chain(start, values))
    return None, chain(start, values)


def require_distinct(names: Iterable[Any]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"the name {brief(name)} appears {count} times; names must differ")


def _is_row(value: object) -> bool:
    return isinstance(value, list | tuple | Mapping)


def _split_array(table: Any) -> tuple[Names | None, Iterable[Any]]:
    if not hasattr(table, "iloc"):  # It is not from pandas, so only text can hold names.
        text = getattr(getattr(table, "dtype", None), "kind", "") in ("O", "U")
        named = text and table.ndim == 2 and table.shape[0] > 1 and table.shape[1] == 2
        return _split_rows(map(tuple, table.tolist())) if named else (None, table)
    if table.ndim == 2 and table.shape[0] > 1 and table.shape[1] == 2:
        return _split_rows(map(tuple, table.to_numpy(object).tolist()))
    labels = table.columns if table.ndim == 2 and len(table) == 1 else table.index
    positions = type(labels).__name__ == "RangeIndex" and (labels.start, labels.step) == (0, 1)
    return None if positions else labels, table


def _split_rows(table: Iterable[Any]) -> tuple[Names | None, Iterable[Any]]:
    rows = list(tidy_rows(list(r.values()) if isinstance(r, Mapping) else r for r in table))
    while rows and all(isinstance(row, list) and row[2:][-1:] == [""] for row in rows):
        rows = [row[:-1] for row in rows]  # A comma ends each line.
    if len(rows) == 1 and all(map(_is_number_text, rows[0])):
        return None, rows[0]
    if len(rows) > 1 and _is_header(rows[0]):
        del rows[0]
    width = 1 if rows and _is_row(rows[0]) and len(rows[0]) == 1 else 2
    for number, row in enumerate(rows, 1):
        if not _is_row(row) or len(row) != width:
            expected = "a chance" if width == 1 else "a name and a chance"
            raise InputError(f"expected {expected} for member {number}, found {brief(row)}")
    chances = [row[-1] for row in rows]
    if width == 1:
        return None, chances
    names = [row[0] for row in rows]
    if not any(map(_is_name, names)) and all(isinstance(cell, str) for cell in chances):
        names, chances = chances, names  # The chances came first.
    for number, (name, chance) in enumerate(zip(names, chances, strict=True), 1):
        if not _is_name(name):
            raise InputError(
                f"expected a name for member {number}, whose chance is {brief(chance)}, "
                f"found {brief(name)}"
            )
    require_distinct(names)
    return names, chances


def _is_header(row: Any) -> bool:
    if not isinstance(row, list) or not all(isinstance(cell, str) for cell in row):
        return False
    words = all(cell[:1].isalpha() and cell.lower() not in _MISSING for cell in row)
    # pandas leaves the title over its index empty.
    return words or (len(row) == 2 and not row[0] and not _is_fraction_text(row[1]))


def _is_name(value: Any) -> bool:
    """Anything may be a name but an empty cell, or a number with a point, such as a chance."""
    if isinstance(value, str):
        return bool(value) and not _is_fraction_text(value)
    missing = value is None or type(value).__name__ == "NAType"
    return isinstance(value, Hashable) and not isinstance(value, float) and not missing


def _is_number_text(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(DECIMAL, value))


def _is_fraction_text(text: str) -> bool:
    return "." in text and _is_number_text(text)
