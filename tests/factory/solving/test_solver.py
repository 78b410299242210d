"""The grouping techniques against a brute force, against each other and against known optima."""

import json
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import count, product
from math import inf
from random import Random

import pytest

from tests.support import shared
from upsolve.factory.judging import shape_families
from upsolve.factory.solving import plans, search, solver
from upsolve.factory.solving.presolve import take_giants, take_padded
from upsolve.factory.solving.solver import best_grouping, by_columns, by_search

FAMILIES = [
    shape_families.distinct_shapes,
    shape_families.distinct_shapes_with_fillers,
    shape_families.no_opposite_differences,
    shape_families.three_partition,
    shape_families.weighted_three_partition,
    shape_families.few_large_components,
]
every_family = pytest.mark.parametrize("family", FAMILIES)
every_technique = pytest.mark.parametrize("technique", [best_grouping, by_search, by_columns])


def brute(counts):
    """The definition: try every balanced group for the first component, minimal or not."""
    shapes = [shape for shape in counts if counts[shape]]

    @cache
    def cheapest(left):
        if not any(left):
            return 0
        first = next(index for index, copies in enumerate(left) if copies)
        groups = [((), 0, 0)]  # Each has what it leaves, its workers and its machines.
        for index, (copies, (p, q)) in enumerate(zip(left, shapes, strict=True)):
            groups = [
                ((*rest, copies - n), workers + n * p, machines + n * q)
                for rest, workers, machines in groups
                for n in range(index == first, copies + 1)
            ]
        return min(w**2 + cheapest(rest) for rest, w, machines in groups if w == machines)

    return cheapest(tuple(counts[shape] for shape in shapes))


def verify(counts, grouping):
    assert Counter(shape for group in grouping.groups for shape in group) == Counter(counts)
    sides = [tuple(map(sum, zip(*group, strict=True))) for group in grouping.groups]
    assert all(workers == machines for workers, machines in sides)
    assert grouping.lower_bound <= grouping.cost == sum(workers**2 for workers, _ in sides)


def proven(technique, counts):
    grouping = technique(counts, inf)
    verify(counts, grouping)
    assert grouping.cost == grouping.lower_bound, counts
    return grouping.cost


def balanced(shapes, rng):
    """The shapes, and lone components or one more shape to even them out."""
    counts = Counter(shapes)
    excess = sum(p - q for p, q in shapes)
    if abs(excess) < 6 and rng.random() < 0.5:
        counts[(0, 1) if excess > 0 else (1, 0)] += abs(excess)
    else:
        base = rng.randint(1, 3)
        counts[base + max(-excess, 0), base + max(excess, 0)] += 1
    return +counts


def small_counts(rng, components=9):
    longest = rng.choice([3, 5, 9])
    kinds = [(rng.randint(1, longest), rng.randint(1, longest)) for _ in range(components)]
    kinds += [(0, 1), (1, 0)] * rng.randrange(2)
    return balanced(rng.choices(kinds, k=rng.randint(components // 2, components)), rng)


def random_factory(rng, size, skills):
    """The component shapes when each worker knows `skills()` machines at random."""
    parent = list(range(2 * size))

    def root(node):
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for worker in range(size):
        for _ in range(skills()):
            parent[root(worker)] = root(size + rng.randrange(size))
    workers = Counter(map(root, range(size)))
    machines = Counter(map(root, range(size, 2 * size)))
    return Counter((workers[node], machines[node]) for node in workers | machines)


def test_every_technique_agrees_with_the_brute_force():
    rng = Random(1)
    for _ in range(400):
        counts = small_counts(rng)
        optimum = brute(counts)
        for technique in (best_grouping, by_search, by_columns):
            assert proven(technique, counts) == optimum, counts


@every_technique
@pytest.mark.parametrize(
    ("counts", "optimum"),
    [
        ({}, 0),
        ({(2, 2): 3, (1, 2): 0}, 12),
        ({(0, 1): 1, (1, 0): 1, (2, 1): 1, (2, 3): 1}, 13),  # pairing the lone ones costs 17
        ({(1, 0): 2, (1, 3): 2, (3, 2): 2}, 50),  # padding the largest costs 58
        ({(1, 0): 3, (1, 3): 1, (1, 4): 1, (2, 1): 1, (3, 2): 1}, 50),  # its least partner: 52
    ],
)
def test_edges_and_tempting_shortcuts(technique, counts, optimum):
    assert proven(technique, counts) == optimum == brute(counts)


def test_known_optima_of_large_factories():
    rows = [json.loads(line) for line in shared("factory-optima.jsonl").read_text().splitlines()]
    assert rows
    for row in rows:
        counts = {(p, q): copies for p, q, copies in row["components"]}
        assert proven(best_grouping, counts) == row["sum_squares"], row["family"]
        if row["n"] <= 200:
            assert proven(by_columns, counts) == row["sum_squares"], row["family"]


@every_family
def test_columns_agree_with_the_search(family):
    for size in range(20, 62, 3):
        counts = Counter(family(Random(size), size))
        assert proven(by_columns, counts) == proven(by_search, counts), counts


@every_family
def test_families_have_the_size_asked_for(family):
    for size in [*range(1, 200), 1000, 10000]:
        shapes = family(Random(size), size)
        assert sum(p for p, _ in shapes) == size == sum(q for _, q in shapes)
        assert all(min(shape) > 0 or shape in [(0, 1), (1, 0)] for shape in shapes)


def check_settling(take, counts):
    """Whether ``take`` settled a component that is not lone, having lost nothing by it."""
    counts = {shape: copies for shape, copies in counts.items() if shape[0] != shape[1]}
    rest = dict(counts)
    groups = list(take(rest).elements())
    assert Counter(shape for group in groups for shape in group) + Counter(rest) == Counter(counts)
    assert all(sum(p - q for p, q in group) == 0 for group in groups)
    assert sum(sum(p for p, _ in group) ** 2 for group in groups) + brute(rest) == brute(counts)
    return any(min(shape) for group in groups for shape in group)


def test_padding_loses_nothing():
    rng = Random(2)
    settled = 0
    for _ in range(200):
        shapes = [(rng.randint(1, 5), rng.randint(1, 5)) for _ in range(4)]
        spare = rng.randint(-1, 1)
        counts = Counter(shapes)
        counts[0, 1] = sum(max(p - q, 0) for p, q in shapes) + spare
        counts[1, 0] = sum(max(q - p, 0) for p, q in shapes) + spare
        if min(counts.values()) >= 0:
            settled += check_settling(take_padded, +counts)
    assert settled > 50


def test_giving_giants_the_smallest_units_loses_nothing():
    rng = Random(3)
    settled = 0
    for _ in range(200):
        gaps = [rng.randint(1, 3) for _ in range(3)]
        shapes = [(base + gap, base) for gap in gaps for base in [rng.randint(1, 7)]]
        shapes += [(base, base + 1) for base in rng.choices([0, 1, 3], k=sum(gaps))]
        flip = rng.choice([1, -1])
        settled += check_settling(take_giants, Counter(shape[::flip] for shape in shapes))
    assert 50 < settled < 200


@pytest.mark.parametrize("choices", [[0, 0, 1], [0, 1, 2], [0, 3, 6], [1, 2], [1, 2, 2, 2], [2]])
def test_random_sparse_factories_are_proven(choices):
    rng = Random(4)
    proven(best_grouping, random_factory(rng, 20_000, lambda: rng.choice(choices)))


@pytest.mark.parametrize("giants", [[999_000], [600_000, 399_000]])
def test_costs_near_a_trillion_stay_exact(giants):
    rng = Random(5)
    for _ in range(40):
        shapes = [shape for shape in small_counts(rng).elements() if shape[0] != shape[1]]
        for index, extra in enumerate(giants[: len(shapes)]):
            shapes[index] = shapes[index][0] + extra, shapes[index][1] + extra
        assert proven(by_columns, Counter(shapes)) == brute(Counter(shapes)), shapes


def test_the_search_goes_deeper_than_the_recursion_limit():
    assert proven(by_search, {(3, 1): 5000, (1, 3): 5000}) == 5000 * 16


def test_a_search_that_runs_out_of_room_is_unproven(monkeypatch):
    counts = Counter(shape_families.distinct_shapes(Random(0), 60))
    optimum = proven(by_search, counts)
    monkeypatch.setattr(search, "MAX_STORED", 100)
    grouping = by_search(counts, inf)
    verify(counts, grouping)
    assert grouping.lower_bound < optimum <= grouping.cost
    assert proven(best_grouping, counts) == optimum


def stop_at_each_stage(technique, counts, monkeypatch):
    """Let time run out ever later, on a clock that gains a minute each time that it is read."""
    optimum = proven(technique, counts)
    seen = set()
    readings = 0
    while (optimum, optimum) not in seen:
        monkeypatch.setattr(plans, "monotonic", count(0, 60).__next__)
        grouping = technique(counts, 60 * readings)
        verify(counts, grouping)
        assert grouping.lower_bound <= optimum <= grouping.cost
        seen.add((grouping.lower_bound, grouping.cost))
        readings += 1 + readings // 6
    return seen


@every_technique
@every_family
def test_any_deadline_leaves_a_valid_plan_and_a_true_bound(technique, family, monkeypatch):
    counts = Counter(family(Random(1), 55))
    assert len(stop_at_each_stage(technique, counts, monkeypatch)) > 1


def test_the_hardest_contest_cases_need_a_fraction_of_the_search_budget(monkeypatch):
    monkeypatch.setattr(solver, "SEARCH_BUDGET", solver.SEARCH_BUDGET // 10)
    monkeypatch.setattr(solver, "greedy", lambda _: pytest.fail("the short search gave up"))
    most_subsets = Counter({(0, 1): 6, (1, 0): 5, (1, 1): 3})
    most_subsets.update([(1, 2), (1, 3), (1, 4), (2, 1), (2, 2), (3, 1), (3, 2), (4, 1)])
    proven(best_grouping, most_subsets)
    for family, seed in product(FAMILIES, range(100)):
        proven(best_grouping, Counter(family(Random(seed), 25)))


def test_the_search_imports_no_solver_library():
    script = (
        "import sys; from upsolve.factory.solving.solver import best_grouping;"
        "print(best_grouping({(1, 0): 2, (1, 3): 2, (3, 2): 2}, 1e99).cost,"
        "{'numpy', 'highspy', 'random'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "50 set()\n", done.stderr
