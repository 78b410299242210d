"""Splits a caller's table into the members' names and their chances."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from upsolve.core import tables
from upsolve.core.errors import InputError
from upsolve.core.numerals import DECIMAL
from upsolve.core.wording import brief

Names = Sequence[Any]  # a list, or a pandas Index, which is not copied until it is needed

# These stand where a chance is not known, so a row that holds one is a member's and no header.
_NO_CHANCE = re.compile(r"(?i)nan|n/?a|none|null|inf|unknown|missing|absent|tb[acd]|maybe")
_TITLE_OF_NAMES = re.compile(r"(?i)(?:name|member|person)s?|id|unnamed: 0|")
_TITLE_OF_OTHER_NUMBERS = re.compile(
    r"(?i)%|(?<![a-z])(?:no|nay|against|oppose[sd]?|percent(?:age)?)(?![a-z.])"
)


def names_and_chances(table: Any) -> tuple[Names | None, Iterable[Any]]:
    """The names, or None if there are none, and the chances as they were given.

    >>> names_and_chances([["name", "chance"], ["Ada", "0.5"], [], ["Bo", "1"]])
    (['Ada', 'Bo'], ['0.5', '1'])
    """
    if isinstance(table, Mapping):
        require_distinct(table)
        return list(table), table.values()
    if hasattr(table, "__array__"):
        return _split_array(table)
    values = iter(table)
    start = list(islice(values, 1))
    if start and isinstance(start[0], list | tuple | Mapping):
        return _split_rows(chain(start, values))
    return None, chain(start, values)


def require_distinct(names: Iterable[Any]) -> None:
    tables.require_distinct(names, "member")


def _split_array(table: Any) -> tuple[Names | None, Iterable[Any]]:
    is_pandas = hasattr(table, "iloc")
    may_hold_names = is_pandas or getattr(getattr(table, "dtype", None), "kind", "") in ("O", "U")
    if may_hold_names and table.ndim == 2 and table.shape[0] > 1 and table.shape[1] == 2:
        return _split_rows(table if is_pandas else map(tuple, table.tolist()))
    if not is_pandas:
        return None, table
    is_one_row = table.ndim == 2 and len(table) == 1
    if not is_one_row:
        _check_title(table.name if table.ndim == 1 else next(iter(table.columns), None))
    labels = table.columns if is_one_row else table.index
    positions = type(labels).__name__ == "RangeIndex" and (labels.start, labels.step) == (0, 1)
    return None if positions else labels, table


def _split_rows(table: Any) -> tuple[Names | None, Iterable[Any]]:
    titles, rest = tables.titled_rows(table, "expected rows")
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in rest]
    if len(rows) == 1 and tables.is_cells(rows[0]) and all(map(_is_number_text, rows[0])):
        return titles, rows[0]
    if not titles and len(rows) > 1 and _is_header(rows[0]):
        titles, *rows = rows
    top: Any = titles or next(iter(rows), None)
    width = 1 if tables.is_cells(top) and len(top) == 1 else 2
    for number, row in enumerate(rows, 1):
        if not tables.is_cells(row) or len(row) != width:
            expected = "a chance" if width == 1 else "a name and a chance"
            raise InputError(f"expected {expected} for member {number}, found {brief(row)}")
    # The chances may come first, but only beside names that could not be chances themselves.
    is_turned = all(isinstance(row[-1], str) and not _is_number_text(row[-1]) for row in rows)
    place = 0 if is_turned and not all(_is_name(row[0]) for row in rows) else -1
    if titles:
        place = 0 if titles[-1] and _TITLE_OF_NAMES.fullmatch(str(titles[-1])) else place
        _check_title(titles[place], may_be_zero=width == 1 or _is_header(titles))
    chances = [row[place] for row in rows]
    if width == 1:
        return None, chances
    names = [row[-1 - place] for row in rows]
    for number, (name, chance) in enumerate(zip(names, chances, strict=True), 1):
        if not _is_name(name):
            raise InputError(
                f"expected a name for member {number}, whose chance is {brief(chance)}, "
                f"found {brief(name)}"
            )
    require_distinct(names)
    return names, chances


def _check_title(title: Any, may_be_zero: bool = True) -> None:
    """The title over the chances must not be a chance itself, nor say that they are not chances."""
    if _is_number_text(title) and not (title == "0" and may_be_zero):  # A bare Series has 0.
        raise InputError(
            f"the chances are titled {brief(title)}, which may be the first member's; "
            "read the file with csv.reader, or with header=None in pandas"
        )
    if isinstance(title, str) and _TITLE_OF_OTHER_NUMBERS.search(title):
        raise InputError(
            f"the column {brief(title)} may not hold chances of a yes, from 0 to 1; "
            "if it does, title it 'chance'"
        )


def _is_header(row: Any) -> bool:
    if not isinstance(row, list) or not all(isinstance(cell, str) for cell in row):
        return False
    if len(row) == 2 and _TITLE_OF_NAMES.fullmatch(row[0]):
        return row[1] == "0" or not _is_number_text(row[1])
    return all(cell[:1].isalpha() and not _NO_CHANCE.fullmatch(cell) for cell in row)


def _is_name(value: Any) -> bool:
    """A number with a point is no name, since it may be a chance."""
    is_fraction = isinstance(value, float) or (_is_number_text(value) and "." in value)
    return tables.is_name(value) and not is_fraction


def _is_number_text(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(DECIMAL, value))
