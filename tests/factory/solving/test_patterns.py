"""Branching on outlines: each bound against slower methods, and factories with giants."""

import json
from collections import Counter
from itertools import product
from math import inf
from random import Random

import numpy as np
import pytest

from tests.factory.solving.test_columns import minimal_groups, spy, unbalanced_counts
from tests.factory.solving.test_solver import brute, proven, stop_at_each_stage, verify
from tests.support import shared
from upsolve import factory, judging
from upsolve.factory.judging import shape_families
from upsolve.factory.model import component_shapes
from upsolve.factory.solving import solver
from upsolve.factory.solving.columns.pricing import Prices
from upsolve.factory.solving.patterns import branching, listing, program
from upsolve.factory.solving.patterns.cuts import deepest_cut
from upsolve.factory.solving.patterns.listing import classify, list_patterns
from upsolve.factory.solving.patterns.pricing import blended_costs, real_costs
from upsolve.factory.solving.plans import Bounds
from upsolve.factory.solving.solver import best_grouping, by_columns, by_search


def by_outlines(counts, deadline):
    """The fast method with its other exact phases left out."""
    return solver._group(counts, deadline, solver.greedy, solver._early_outlines)


def generated(family, size, seed):
    """The shapes of the factory that ``gen`` makes."""
    text = judging.generate("factory", size=size, family=family, seed=seed)
    return Counter(component_shapes(*factory.read(text)))


def few_classes(rng):
    """About ten components with a few imbalances, and one or two that even them out."""
    excesses = rng.choices(range(1, 4), k=2) + rng.choices(range(-5, 0), k=2)
    chosen = rng.choices(excesses, k=rng.randint(6, 11))
    chosen += rng.choices([[], [rng.randint(-9, 9)]])[0]
    bases = [(rng.choice([1, 1, 2, 4, 7]), excess) for excess in [*chosen, -sum(chosen)] if excess]
    return Counter((base + max(excess, 0), base + max(-excess, 0)) for base, excess in bases)


def pattern_of(group, classes):
    return tuple(sum(shape in shapes for shape in group) for shapes in classes.shapes)


def test_the_patterns_are_those_of_the_minimal_groups_with_no_giant():
    listed = 0
    for counts in unbalanced_counts(1, 100):
        classes = classify(counts)
        groups = [group for group in minimal_groups(counts) if not {*group} & {*classes.giants}]
        patterns = list_patterns(Bounds(counts, inf), classes)
        assert sorted(patterns) == sorted({pattern_of(group, classes) for group in groups})
        listed += len(patterns)
    assert listed > 100


def test_no_group_costs_less_than_its_pattern_at_any_prices():
    rng = Random(2)
    blends_cost_less = 0
    for _ in range(40):
        counts = few_classes(rng)
        bounds, classes = Bounds(counts, inf), classify(counts)
        if not (patterns := list_patterns(bounds, classes)):
            continue
        prices = Prices({shape: rng.randint(-20, 60 * sum(shape)) for shape in counts}, 0, 4)
        costs = {
            group: sum(p for p, _ in group) ** 2 - sum(map(prices.of_shape.get, group)) / 4
            for group in minimal_groups(counts)
        }
        least = [min(costs[g] for g in costs if pattern_of(g, classes) == p) for p in patterns]
        arguments = np.array(patterns), classes.shapes, prices
        real, groups = real_costs(bounds, *arguments, np.full(len(patterns), inf))
        assert real.tolist() == least == [costs[own[0]] for own in groups]
        blended, _ = blended_costs(*arguments)
        assert all(blended <= real + 1e-9)
        blends_cost_less += sum(blended < real - 0.1)
    assert blends_cost_less > 10


def test_a_cut_leaves_out_the_fractions_and_no_balanced_group():
    rng, cuts = Random(8), 0
    for _ in range(300):
        excesses = [
            rng.randint(1, 12),
            rng.randint(1, 12),
            -rng.randint(1, 12),
            -rng.randint(1, 40),
        ]
        most = [rng.randint(1, 6), rng.randint(1, 6), rng.randint(0, 4), rng.randint(1, 2)]
        members = [0, *(rng.choice([0, top, rng.uniform(0, top)]) for top in most[1:])]
        members[0] = -np.dot(excesses, members) / excesses[0]
        if 0 <= members[0] <= most[0] and (cut := deepest_cut(excesses, most, members)):
            cuts += 1
            assert np.dot(cut.weights, members) < cut.least
            groups = np.array(list(product(*(range(top + 1) for top in most))))
            assert (groups[groups @ excesses == 0] @ cut.weights >= cut.least).all()
    assert cuts > 30


@pytest.mark.parametrize("cuts", [0, 1])
def test_one_cut_shows_that_an_odd_giant_needs_an_odd_member(cuts, monkeypatch):
    monkeypatch.setattr(program, "MAX_CUTS", cuts)
    counts = {(1, 42): 1, (3, 1): 30, (1, 3): 10, (6, 5): 2, (1, 2): 1}
    bounds, classes = Bounds(counts, inf), classify(counts)
    assert classes.giants == [(1, 42)]
    linear = program.Program(bounds, classes, list_patterns(bounds, classes))
    assert (linear.relax({}, None).bound == proven(by_search, counts)) == bool(cuts)


def test_a_long_search_that_is_stopped_has_a_nearly_optimal_plan(monkeypatch):
    monkeypatch.setattr(branching, "FIRST_DIVE", 2)
    monkeypatch.setattr(branching, "MAX_BRANCHES", 2)
    grouping = by_outlines(generated("one-giant", 2000, 6), inf)
    assert grouping.lower_bound < grouping.cost < 1.01 * grouping.lower_bound


@pytest.mark.parametrize("ratio", [1, 1.3, 2, inf])
def test_bounds_agree_with_the_brute_force_whatever_counts_as_a_giant(ratio, monkeypatch):
    monkeypatch.setattr(listing, "GIANT_RATIO", ratio)
    monkeypatch.setattr(listing, "MAX_GIANTS", 2)
    made_real = spy(monkeypatch, program.Program, "make_real")
    rng, proofs = Random(str(ratio)), 0
    for _ in range(25):
        counts = few_classes(rng)
        optimum = brute(counts)
        grouping = by_outlines(counts, inf)
        verify(counts, grouping)
        assert grouping.lower_bound <= optimum <= grouping.cost, counts
        proofs += grouping.lower_bound == grouping.cost
    assert proofs > 20
    assert made_real


def test_settling_the_hosts_loses_no_plan(monkeypatch):
    """With no plan from the swaps, each optimum must come from settling the hosts."""
    monkeypatch.setattr(branching, "fill", lambda linear, *_: linear.bounds.plan)
    monkeypatch.setattr(branching, "MISSES", 0)
    settled = spy(monkeypatch, branching, "_other_hosts")
    rng, proofs = Random(6), 0
    for _ in range(40):
        shapes = list(few_classes(rng).elements())
        for index in rng.sample(range(len(shapes)), rng.randint(1, 2)):
            extra = rng.choice([15, 25, 60])
            shapes[index] = shapes[index][0] + extra, shapes[index][1] + extra
        counts = Counter(shapes)
        grouping = by_outlines(counts, inf)
        verify(counts, grouping)
        assert grouping.lower_bound <= proven(by_search, counts) <= grouping.cost, counts
        proofs += grouping.lower_bound == grouping.cost
    assert min(proofs, len(settled)) > 12


def test_a_bound_that_only_blends_reach_is_raised():
    assert proven(by_outlines, generated("one-giant", 2000, 67)) == 925_690


def test_the_bound_is_true_even_at_wrong_prices():
    rng = Random(3)
    for _ in range(20):
        counts = few_classes(rng)
        bounds, classes, optimum = Bounds(counts, inf), classify(counts), proven(by_search, counts)
        linear = program.Program(bounds, classes, list_patterns(bounds, classes))
        linear.relax({}, None)
        duals = linear.model.getSolution().row_dual
        assert linear._price(np.array(duals))[0] > bounds.lower
        for noise in (0.01, 0.1, 1):
            wrong = [dual + rng.uniform(-noise, noise) for dual in duals]
            wrong += [0] * (linear.model.getNumRow() - len(wrong))
            assert linear._price(np.array(wrong))[0] <= optimum, counts


def test_costs_near_a_trillion_give_true_bounds():
    rng = Random(4)
    for giants in [[999_000], [600_000, 399_000]] * 4:
        shapes = list(few_classes(rng).elements())[::-1]
        for index, extra in enumerate(giants):
            shapes[index] = shapes[index][0] + extra, shapes[index][1] + extra
        grouping = by_outlines(Counter(shapes), inf)
        assert grouping.lower_bound <= proven(by_search, Counter(shapes)) <= grouping.cost


def test_any_deadline_leaves_a_valid_plan_and_a_true_bound(monkeypatch):
    counts = Counter(shape_families.one_giant(Random(5), 300))
    assert len(stop_at_each_stage(by_outlines, counts, monkeypatch)) > 2


@pytest.mark.parametrize("family", [shape_families.one_giant, shape_families.several_giants])
def test_outlines_agree_with_columns(family):
    for size in (150, 200, 250):
        counts = Counter(family(Random(size), size))
        assert proven(by_outlines, counts) == proven(by_columns, counts), counts


@pytest.mark.parametrize(
    ("family", "optimum"), [("one-giant", 168_456), ("several-giants", 646_394)]
)
def test_tied_patterns_need_few_branches(family, optimum, monkeypatch):
    """Branching on one pattern at a time takes thousands of branches on these."""
    monkeypatch.setattr(branching, "MAX_BRANCHES", 50)
    assert proven(by_outlines, generated(family, 2000, 6)) == optimum


@pytest.mark.parametrize(
    ("module", "name"),
    [
        (listing, "MAX_STEPS"),
        (listing, "MAX_PATTERNS"),
        (program, "MAX_COLUMNS"),
        (program, "MAX_WEIGHTS"),
    ],
)
def test_when_outlines_run_out_of_room_columns_take_over(module, name, monkeypatch):
    counts = Counter(shape_families.one_giant(Random(5), 300))
    optimum = proven(by_outlines, counts)
    monkeypatch.setattr(module, name, 0)
    monkeypatch.setattr(solver, "SEARCH_BUDGET", 0)
    monkeypatch.setattr(solver, "COLUMNS_BUDGET", 0)
    assert by_outlines(counts, inf).lower_bound < optimum == proven(best_grouping, counts)


def test_factories_with_a_giant_meet_or_beat_the_best_known():
    lines = shared("factory-giants.jsonl").read_text().splitlines()
    for number in (0, 1, 5, 10, 12, 20):
        row = json.loads(lines[number])
        cost = proven(by_outlines, {(p, q): copies for p, q, copies in row["components"]})
        assert cost <= row["best_known"]
        assert row["sum_squares"] in (None, cost)


def test_a_huge_sparse_factory_needs_no_outlines(monkeypatch):
    """They stall on this one."""
    monkeypatch.setattr(branching, "branch_on_outlines", lambda *_: pytest.fail("they ran"))
    rng = Random("0.6")
    workers, machines = (rng.choices(range(10**5), k=60_000) for _ in range(2))
    case = factory.Factory.from_pairs(10**5, zip(workers, machines, strict=True))
    assert factory.solve(case, time_limit=3600).answer == 116_738


def test_a_giant_among_many_classes_is_proven_when_column_generation_gives_up(monkeypatch):
    monkeypatch.setattr(solver, "_generate_columns", lambda bounds: None)
    assert proven(best_grouping, generated("giant-among-many-imbalances", 2000, 2)) == 1_909_036
