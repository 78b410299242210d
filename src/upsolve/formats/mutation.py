"""Random inputs that differ little from a legal one.

Small changes are likely to keep its unseen rules. Others make coincidences that chance seldom does:
one value is the sum of two more, a string is another's rotation, or has a word that programs seek.
"""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from random import Random
from typing import Any

from upsolve.formats.plans import Kind, count_of_cases
from upsolve.formats.reduction import Edit, Reducer
from upsolve.formats.tables import Column, Table, in_runs

_MOST_CUTS = 200  # A cut is chosen among this many.
_CONSTANT = re.compile(r"""(["'])([^"'\\\n]{1,30})\1|(?<![\w.])(\d{2,19})(?![\d.])""")
_OPERATIONS: list[Callable[[int, int], int]] = [operator.add, operator.mul, max, min]
_OPERATIONS += [lambda a, b: abs(a - b), lambda a, b: a // (b or 1), lambda a, b: a]


def constants_in(sources: Iterable[str]) -> Column:
    """The strings and the longer numbers that some programs mention.

    >>> constants_in(['if (n1 < 1200 && s != "meow") return 0;'])
    [1200, 'meow']
    """
    found = (match for source in sources for match in _CONSTANT.finditer(source))
    return list(dict.fromkeys(match[2] or int(match[3]) for match in found))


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


def relate(table: Table, rng: Random, constants: Sequence[int | str] = ()) -> Table | None:
    """The input with one field made from the values round it, or from some ``constants``."""
    reducer, plan = Reducer(table), table.plan
    if not (keys := [key for key in reducer.values if plan.slots[key].kind is not Kind.REAL]):
        return None
    slot, old = plan.slots[key := rng.choice(keys)], table.columns[key]
    is_listed = slot.scope.parent is not None and slot.scope.count != count_of_cases(plan)
    alike = [k for k, each in plan.slots.items() if each.kind is slot.kind]
    alike = [k for k in alike if k not in (key, count_of_cases(plan))] or [key]
    first, second = rng.sample(alike * (1 + (len(alike) < 2)), 2)
    known: Column = [each for each in constants if type(each) is type(old[0])]
    if slot.kind is Kind.STRING:
        known = [word for word in known if not word.strip(reducer.mender.alphabet(key))]
    if known and (first == key or rng.random() < 0.4):
        new = [_from_constants(value, known, rng) for value in old]
    elif is_listed and plan.slots[first].scope is slot.scope and rng.random() < 0.5:
        runs = in_runs(table.columns[first], table.sizes(slot.scope, slot.scope.outside))
        new, is_listed = [value for run in runs for value in _rearranged(run, rng)], False
    else:
        pairs = zip(old, *(_around(table, key, k) for k in (first, second)), strict=True)
        new = [_derived(a, b, rng) if a and b else value for value, a, b in pairs]
    share = rng.choice((0.3, 0.6, 1)) if is_listed else 1
    changed = {row: _tidy(value) for row, value in enumerate(new) if rng.random() < share}
    return reducer.apply(Edit(changes={key: changed.get}))


def _tidy(value: Any) -> Any:
    """Statements seldom allow a space at an end of a string, or two together."""
    return " ".join(value.split()) if isinstance(value, str) else value


def _around(table: Table, key: str, other: str) -> list[Column]:
    """For each value of one slot, the values of another in the same row, or else the same case."""
    scope, own = table.plan.slots[key].scope, table.plan.slots[other].scope
    shared = [outer for outer in own.path if outer in scope.path][-1]
    if other == key and scope.parent:
        shared = scope.outside
    return table.spread(in_runs(table.columns[other], table.sizes(own, shared)), shared, scope)


def _rearranged(items: Sequence[Any], rng: Random) -> Column:
    """They stay, or are reversed, rotated or shuffled, or have two neighbours swapped."""
    run, at = list(items), rng.randrange(len(items) or 1)
    swapped = run[:at] + run[at : at + 2][::-1] + run[at + 2 :]
    return rng.choice((run, run[::-1], run[at:] + run[:at], rng.sample(run, len(run)), swapped))


def _derived(firsts: Column, seconds: Column, rng: Random) -> Any:
    a, b = rng.choice(firsts), rng.choice(seconds)
    if isinstance(a, str):
        at = rng.randrange(len(a) or 1)
        return rng.choice((a[at:], a[: at + 1], a + b, *["".join(_rearranged(a, rng))] * 4))
    b = rng.choice((b, b, b, rng.randint(2, 5)))
    total = [sum(firsts[: rng.choice((2, len(firsts), len(firsts)))])] * (len(firsts) > 1)
    return rng.choice([rng.choice(_OPERATIONS)(a, b), *total]) + rng.choice((-1, 0, 0, 0, 1))


def _from_constants(old: Any, known: Column, rng: Random) -> Any:
    if isinstance(old, int):
        return rng.choice(known) * rng.choice((1, 1, 1, 2, 3)) + rng.choice((-1, 0, 0, 1))
    text = "".join(rng.choices(known, k=rng.choice((1, 1, 2, 3, 4))))
    for _ in range(rng.choice((0, 0, 1, 2))):
        text = _change([text, old], rng)(0, text)
    at = rng.randint(0, max(0, len(old) - len(text)))
    overwritten = (old[:at] + text + old[at + len(text) :])[: len(old)]
    return rng.choice((text, text, overwritten, overwritten, old[:at] + text + old[at:]))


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
        new[row] = _tidy(rng.choice(ways)) or old
    elif row == other or rng.random() < 0.7:
        reach = rng.choice((1, 1, 2, 5, 1 + int(abs(old)) // 2))
        new[row] = old + rng.choice((-1, 1)) * rng.randint(1, reach)
    return new.get
