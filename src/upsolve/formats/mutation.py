"""Random inputs that differ little from a legal one, and so are likely to keep its unseen rules."""

from collections.abc import Callable
from itertools import islice
from random import Random
from typing import Any

from upsolve.formats.reduction import Edit, Reducer
from upsolve.formats.tables import Column, Table

_MOST_CUTS = 200  # A cut is chosen among this many.


def mutate(table: Table, rng: Random) -> Table | None:
    """The input after a few small edits, or None if the grammar allows none of them."""
    changed = None
    for _ in range(rng.choice((1, 1, 2, 3, 5))):
        reducer = Reducer(changed or table)
        if reducer.values and rng.random() < 0.8:
            key = rng.choice(reducer.values)
            edits = [Edit(changes={key: _change(reducer.table.columns[key], rng)})]
        else:
            edits = list(islice(reducer.drop_runs(), _MOST_CUTS))
        changed = (reducer.apply(rng.choice(edits)) if edits else None) or changed
    return changed


def _change(column: Column, rng: Random) -> Callable[[int, Any], Any]:
    """It swaps two values, or changes one to another of them or to one that is near."""
    row, other = rng.randrange(len(column)), rng.randrange(len(column))
    old, new = column[row], {row: column[other]}
    if row != other and rng.random() < 0.3:
        new[other] = old
    elif isinstance(old, str):
        at, source = rng.randrange(len(old) or 1), rng.randrange(len(column[other]) or 1)
        letter = column[other][source : source + 1]
        head, tail = old[:at], old[at + 1 :]
        swapped = head + tail[:1] + old[at : at + 1] + tail[1:]
        ways = (head + letter + tail, head + letter + old[at:], head + tail, swapped)
        new[row] = rng.choice(ways) or old
    elif row == other or rng.random() < 0.7:
        reach = rng.choice((1, 1, 2, 5, 1 + int(abs(old)) // 2))
        new[row] = old + rng.choice((-1, 1)) * rng.randint(1, reach)
    return new.get
