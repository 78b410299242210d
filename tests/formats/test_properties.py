"""Whatever a grammar generates or cuts is legal, by a check that shares no code with it."""

import re
from functools import partial
from itertools import islice, product
from math import isqrt
from random import Random

import pytest

from tests.formats.catalogue import (
    FORMATS,
    is_acyclic,
    is_convex,
    is_polygon,
    is_simple,
    reached,
    rows_of,
    spans,
)
from upsolve.formats.describing import describe
from upsolve.formats.expressions import is_prime
from upsolve.formats.generation import FULL, generate
from upsolve.formats.grammar import Source
from upsolve.formats.mutation import mutate, relate
from upsolve.formats.notation import read_notation
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Plan
from upsolve.formats.properties import PROPERTIES
from upsolve.formats.properties.runs import Run
from upsolve.formats.reduction import Reducer
from upsolve.formats.validation import validate

every_format = pytest.mark.parametrize("name", FORMATS)


def plan_of(notation):
    return Plan(read_notation(notation))


def variants(table, most=None):
    reducer = Reducer(table)
    edits = (edit for each in reducer.passes for edit in islice(each(), most))
    return [variant.text() for variant in map(reducer.apply, edits) if variant]


@every_format
def test_the_notation_reads_back(name):
    grammar = read_notation(FORMATS[name].notation)
    again = read_notation(describe(grammar))
    assert (again.nodes, set(again.rules)) == (grammar.nodes, set(grammar.rules))


@every_format
def test_generated_inputs_are_legal_and_parse_to_the_same_values(name):
    plan, rng, texts = plan_of(FORMATS[name].notation), Random(name), set()
    for number in range(40):
        table = generate(plan, rng, 1 + number % 12, cases=4)
        assert FORMATS[name].is_legal(rows_of(table.text()))
        assert validate(plan, table.text()).columns == table.columns
        texts.add(table.text())
    assert len(texts) >= 10


@every_format
def test_variants_are_legal_and_some_are_shorter(name):
    table = generate(plan_of(FORMATS[name].notation), Random(name), 8, cases=3, style=1)
    texts = variants(table, most=12)
    assert all(FORMATS[name].is_legal(rows_of(text)) for text in texts)
    assert min(map(len, texts)) < len(table.text()) * 0.6


@every_format
def test_mutants_are_legal_and_differ(name):
    rng = Random(name)
    table = generate(plan_of(FORMATS[name].notation), rng, 6, cases=2, style=1)
    mutants = (change(table, rng) for change in [mutate, partial(relate, constants=[7, "ab"])] * 12)
    texts = {mutant.text() for mutant in mutants if mutant}
    assert all(FORMATS[name].is_legal(rows_of(text)) for text in texts)
    assert len(texts) > 1


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("product", b"2 3\n1 2 3 4 5 6\n", b"2 2\n1 3 4 6\n"),
        ("triangle", b"3\n1\n2 3\n4 5 6\n", b"2\n1\n4 6\n"),
        ("sum", b"3 60\n10 20 30\n", b"2 40\n10 30\n"),
        ("tree", b"4\n1 2 5\n2 3 6\n3 4 7\n", b"3\n1 2 6\n2 3 7\n"),
        ("grid", b"2 3\nS#.\n..G\n", b"2 2\nS.\n.G\n"),
        ("queries", b"3 1\n7 8 9\n1 2 3 5\n", b"2 1\n8 9\n1 1 2 5\n"),
        ("graph", b"3 3\n0 1\n1 2\n0 2\n", b"2 1\n0 1\n"),
    ],
)
def test_a_dropped_item_takes_its_own_values_with_it(name, text, wanted):
    assert wanted in variants(parse(plan_of(FORMATS[name].notation), text))


def test_the_edges_are_reached():
    plan = plan_of("N\nA[N]\nConstraints\n1 <= N <= 500\n-7 <= A <= 10^9")
    lists = [generate(plan, Random(seed), 6).values("A") for seed in range(150)]
    assert {-7, 0, 10**9} <= {value for values in lists for value in values}
    assert any(len(values) == 1 for values in lists)
    assert any(len(values) > 3 and len(set(values)) == 1 for values in lists)
    assert any(len(values) > 4 and values == sorted(set(values)) for values in lists)
    assert sum(generate(plan, Random(1), FULL, style=0).values("A")) > 499 * 10**9


def has_long_path(table):
    edges = set(zip(table.values("u"), table.values("v"), strict=True))
    return table.values("N")[0] > 5 and {(1, 2), (2, 3), (3, 4), (4, 5), (5, 6)} <= edges


def is_rotation(table):
    (s,), (t,) = table.values("S"), table.values("T")
    return s != t and len(set(s)) > 3 and len(s) == len(t) and t in s + s


def is_odd_square(n):
    return n > 10**6 and n % 2 and n % 5 and isqrt(n) ** 2 == n


NUMBERS = "A B C\nConstraints\n1 <= A, B <= 10^9\n1 <= C <= 10^18"
WORDS = "S:word\nT:word\nConstraints\n1 <= len(S), len(T) <= 99"
GRAPH = "N M\nM times:\n  u v\nConstraints\n2 <= N, M <= 99\n1 <= u, v <= N"


@pytest.mark.parametrize(
    ("notation", "is_hit"),
    [
        (NUMBERS, lambda t: t.values("A")[0] * t.values("B")[0] == t.values("C")[0] > 10**10),
        (NUMBERS, lambda t: is_odd_square(t.values("C")[0])),
        (NUMBERS, lambda t: t.values("B") == [1199]),
        (WORDS, lambda t: "meow" in t.values("S")[0]),
        (WORDS, lambda t: len(set(s := t.values("S")[0])) > 2 and s == s[::-1]),
        (WORDS, is_rotation),
        (GRAPH, has_long_path),
    ],
)
def test_coincidences_come_soon(notation, is_hit):
    plan, rng = plan_of(notation), Random(1)
    tables = (generate(plan, rng, 9) for _ in range(1000))
    assert any(is_hit(t) or is_hit(relate(t, rng, [1200, "meow"]) or t) for t in tables)


def test_a_string_of_counted_letters_reaches_any_size():
    table = generate(plan_of(FORMATS["counted letters"].notation), Random(1), 500, style=1)
    assert table.values("N") == [500]


def test_an_inferred_list_with_no_count_is_explained_only_by_its_sum():
    for rule, is_known in (("sum(A) = X", True), ("1 <= X", False)):
        grammar = read_notation(f"X\nA[until end]\nConstraints\n{rule}", Source.SAMPLES)
        assert (generate(Plan(grammar), Random(1), 3) is not None) == is_known


@pytest.mark.parametrize(
    ("field", "pattern"), [("real(2)", rb"\d\.\d\d"), ("real(0, 2)", rb"\d(\.\d?[1-9])?")]
)
def test_reals_have_the_decimals_that_the_format_says(field, pattern):
    plan = plan_of(f"x:{field}[9]\nConstraints\n0 <= x < 9")
    table = generate(plan, Random(1), 9, style=1)
    for text in (table.text(), *variants(table, most=12)):
        assert all(re.fullmatch(pattern, word) for word in text.split())


def test_a_number_may_be_too_long_for_a_float():
    plan = plan_of("N\nConstraints\n1 <= N <= 10^500")
    values = [generate(plan, Random(seed), 3).values("N")[0] for seed in range(60)]
    assert 10**400 < max(values) <= 10**500


def test_a_word_has_no_space_even_if_its_letters_do():
    plan = plan_of('S:word\nConstraints\n3 <= len(S) <= 9\nletters(S, "a ")')
    assert all(b" " not in generate(plan, Random(seed), 9).text() for seed in range(20))


@pytest.mark.parametrize("name", ["stack", "strongly connected", "two sets", "one root"])
def test_a_rule_that_chance_seldom_meets_is_met_at_a_large_size(name):
    plan = plan_of(
        FORMATS[name].notation.replace("N, M, A, B <= 99", "N, M <= 99\n1 <= A, B <= 999")
    )
    rows = rows_of(generate(plan, Random(1), FULL, style=1).text())
    assert rows[0][0] == 99
    assert FORMATS[name].is_legal(rows)


def test_many_distinct_values_can_all_be_large():
    plan = plan_of("N\nA[N]\nConstraints\n1 <= N <= 2000\n1 <= A <= 10^9\ndistinct(A)")
    assert min(generate(plan, Random(1), FULL, style=0).values("A")) > 10**8


def test_trees_include_paths_and_stars():
    plan = plan_of(FORMATS["tree"].notation)
    tables = [generate(plan, Random(1), 9, style=style) for style in (0, 2)]
    ends = [table.values("u") + table.values("v") for table in tables]
    assert {2, 8} <= {max(map(each.count, each)) for each in ends}


@pytest.mark.parametrize("rules", ["2 <= N <= 1", "N = 10^8", "N = 3\n1 <= A <= 2\ndistinct(A)"])
def test_an_impossible_or_enormous_input_is_given_up(rules):
    assert generate(plan_of(f"N\nA[N]\nConstraints\n{rules}"), Random(1), 5) is None


def test_properties_agree_with_brute_force():
    for edges in product(product(range(1, 4), repeat=2), repeat=3):
        for count in (2, 3):
            some = list(edges[:count])
            run = Run([list(column) for column in zip(*some, strict=True)], range(1, 4))
            assert PROPERTIES["connected"].holds(run) == spans(3, some)
            assert PROPERTIES["tree"].holds(run) == (count == 2 and spans(3, some))
            assert PROPERTIES["simple"].holds(run) == is_simple(some)
            assert PROPERTIES["acyclic"].holds(run) == is_acyclic(some)
            assert PROPERTIES["route"].holds(run) == (3 in reached(some))
            assert PROPERTIES["reachable"].holds(run) == (len(reached(some)) == 3)
    rng, star = Random(1), [(0, 3), (-2, -3), (3, 1), (-3, 1), (2, -3)]
    shapes = [[(rng.randrange(4), rng.randrange(4)) for _ in range(4)] for _ in range(800)]
    for points in [star, *shapes]:
        run = Run([list(column) for column in zip(*points, strict=True)])
        assert PROPERTIES["convex"].holds(run) == is_convex(points)
        assert PROPERTIES["polygon"].holds(run) == is_polygon(points), points
    assert all(is_prime(n) == all(n % d for d in range(2, n)) for n in range(2, 1700))
