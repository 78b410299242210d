"""Layouts that are easily cut wrongly. With no validator, every input tried keeps to them."""

from random import Random

import pytest

from tests.problems.inputs.classics import printed, rows
from tests.problems.inputs.fakes import Functions, call, shrink

WIDTHS = {1: 2, 2: 3, 3: 1, 4: 4, 5: 2, 6: 3, 7: 5}


def values(rng, count):
    return [rng.randint(10, 999) for _ in range(count)]


def product(rng):
    n, m = rng.randint(3, 12), rng.randint(3, 12)
    return printed((n, m), values(rng, n * m))


def triangle(rng):
    n = rng.randint(6, 14)
    return printed(n, *(values(rng, i + 1) for i in range(n)))


def wrapped(rng):
    items = values(rng, rng.randint(25, 70))
    return printed(len(items), *(items[at : at + 10] for at in range(0, len(items), 10)))


def marked_rows(rng):
    n = rng.randint(6, 14)
    return printed(n, *([*values(rng, rng.randint(1, 7)), 0] for _ in range(n)))


def counted_query(rng):
    lists = [values(rng, rng.randint(1, 6)) for _ in range(rng.randint(10, 20))]
    queries = ((1, len(each), *each) if rng.random() < 0.6 else (2, each[0]) for each in lists)
    return printed(len(lists), *queries)


def seven_queries(rng):
    kinds = rng.choices(list(WIDTHS), k=rng.randint(20, 40))
    return printed(len(kinds), *((kind, *values(rng, WIDTHS[kind] - 1)) for kind in kinds))


def sum_in_header(rng):
    items = values(rng, rng.randint(25, 50))
    return printed((len(items), sum(items)), items)


LAYOUTS = {
    product: lambda head, rest: list(map(len, rest)) == [head[0] * head[1]],
    triangle: lambda head, rest: list(map(len, rest)) == list(range(1, head[0] + 1)),
    wrapped: lambda head, rest: (
        [sum(map(len, rest))] == head and all(len(row) == 10 for row in rest[:-1])
    ),
    marked_rows: lambda head, rest: (
        [len(rest)] == head and all(row.index(0) == len(row) - 1 for row in rest)
    ),
    counted_query: lambda head, rest: (
        [len(rest)] == head and all(len(row) == {1: 2 + row[1], 2: 2}[row[0]] for row in rest)
    ),
    seven_queries: lambda head, rest: (
        [len(rest)] == head and all(len(row) == WIDTHS[row[0]] for row in rest)
    ),
    sum_in_header: lambda head, rest: [[len(row), sum(row)] for row in rest] == [head],
}


@pytest.mark.parametrize("make", LAYOUTS)
def test_every_input_on_the_way_keeps_its_layout(make):
    def total(text):
        return sum(map(int, text.split()))

    def is_valid(text):
        head, *rest = rows(text)
        return LAYOUTS[make](head, rest)

    source = Functions(reference=total, generator=lambda seed: make(Random(seed)))
    test, _ = shrink(source, lambda text: total(text) + (len(text.split()) > 5))
    assert [text for text in source.tried if call(is_valid, text) != b"True\n"] == []
    assert len(test.input) <= 40
