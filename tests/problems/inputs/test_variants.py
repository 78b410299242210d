"""Shrinking inside a case, with a generator and a reference but no validator."""

from functools import partial
from random import Random

import pytest

from tests.problems.inputs.classics import CLASSICS, printed, rows
from tests.problems.inputs.fakes import Functions, call, shrink
from upsolve.problems.inputs import spaces


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_bug_ends_tiny_and_every_input_on_the_way_is_valid(name):
    generate, is_valid, solve = CLASSICS[name]
    source = Functions(
        reference=partial(solve, bug=False), generator=lambda seed: generate(Random(seed))
    )
    test, _ = shrink(source, partial(solve, bug=True))
    assert len(test.input) <= 40
    assert [text for text in source.tried if call(is_valid, text) != b"True\n"] == []
    assert source.tried.index(test.input) < 120


def sums(length):
    def generate(seed):
        return printed(length, 10**9, Random(seed).choices(range(1, 9), k=length))

    return Functions(reference=lambda text: sum(rows(text)[2]), generator=generate)


def test_a_count_or_a_round_number_is_no_string_of_bits():
    source = sums(100001)
    failing, source = source.generated(1), Functions(reference=source.reference)
    test, _ = shrink(source, lambda text: max(rows(text)[2]), failing)
    assert rows(test.input.decode()) == [[2], [10**9], [1, 1]]


def test_a_case_that_is_too_large_to_take_apart_says_so(monkeypatch):
    monkeypatch.setattr(spaces, "_MOST_BYTES", 50)
    assert "too large" in shrink(sums(40), lambda text: 0)[1].note


def tried_from(lines, reference, program):
    """The result for one official test, and every input that was tried on the way."""
    text = "".join(" ".join(map(str, line)) + "\n" for line in lines).encode()
    source = Functions([(text, call(reference, text))], reference)
    test, _ = shrink(source, program)
    assert len(test.input) <= 60
    return rows(test.input.decode()), [rows(each.decode()) for each in source.tried]


def test_distinct_points_stay_distinct_though_that_could_be_chance():
    rng = Random(1)
    points = [(rng.randrange(10**5), rng.randrange(10**9)) for _ in range(1000)]
    _, tried = tried_from(
        [[1000], *points], lambda t: len(rows(t)), lambda t: len({row[0] for row in rows(t)})
    )
    assert all(len(set(map(tuple, each))) == len(each) for each in tried)


def test_a_sparse_simple_graph_stays_simple_and_its_start_stays_a_vertex():
    rng = Random(2)
    edges = sorted({tuple(sorted(rng.sample(range(1, 2001), 2))) for _ in range(600)})
    rng.shuffle(edges)
    lines = [[2000, len(edges), 77], *(edge[:: rng.choice((1, -1))] for edge in edges)]
    _, tried = tried_from(lines, lambda t: len(rows(t)), lambda t: min(4, len(rows(t))))
    for (count, _, start), *kept in tried:
        assert 1 <= start <= count
        assert len({frozenset(edge) for edge in kept if edge[0] != edge[1]}) == len(kept)


@pytest.mark.parametrize("seed", range(3))
def test_an_overflow_ends_sorted_and_round(seed):
    values = Random(seed).choices(range(1, 10**9), k=300)
    result, _ = tried_from(
        [[300], values], lambda t: sum(rows(t)[1]), lambda t: sum(rows(t)[1]) % 2**31
    )
    assert result[1] == sorted(result[1])
    assert max(len(str(value).strip("0")) for value in result[1]) <= 2


def test_the_open_corners_of_a_grid_stay_open():
    cells = "." + "".join(Random(3).choices(".#", k=898)) + "."
    text = "30 30\n" + "".join(cells[at : at + 30] + "\n" for at in range(0, 900, 30))
    source = Functions([(text.encode(), b"%d\n" % text.count("#"))], lambda t: t.count("#"))
    assert len(shrink(source, lambda t: 0)[0].input) <= 20
    assert {(each.split()[2][:1], each[-2:]) for each in source.tried} == {(b".", b".\n")}
