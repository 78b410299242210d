"""The parts of column generation, and each of its later phases, forced on small cases."""

import signal
import threading
from collections import Counter
from itertools import product
from math import inf
from random import Random
from types import SimpleNamespace

import pytest
from highspy import Highs, HighsModelStatus

from tests.factory.solving.test_solver import (
    brute,
    proven,
    small_counts,
    stop_at_each_stage,
    verify,
)
from upsolve.factory.judging import shape_families
from upsolve.factory.solving.columns import branching, diving, highs, knapsack, lp
from upsolve.factory.solving.columns.pricing import Prices, Pricing, reach_of
from upsolve.factory.solving.columns.relaxation import relax
from upsolve.factory.solving.plans import Bounds, GiveUp
from upsolve.factory.solving.solver import best_grouping, by_columns, by_search


def unbalanced_counts(seed, cases):
    rng = Random(seed)
    for _ in range(cases):
        if counts := {s: n for s, n in small_counts(rng).items() if s[0] != s[1]}:
            yield counts


@pytest.fixture(scope="module")
def gap_cases():
    """Small (counts, optimum) where fractions of groups beat whole ones: about one in ten."""
    rng = Random(2)
    cases = []
    for _ in range(350):
        gaps = [rng.randint(1, 12) * rng.choice([1, -1]) for _ in range(14)]
        bases = [(rng.randint(1, 12), gap) for gap in [*gaps, -sum(gaps)] if gap]
        counts = Counter((base + max(gap, 0), base + max(-gap, 0)) for base, gap in bases)
        bounds = Bounds(counts, inf)
        root = relax(lp.LinearProgram(bounds), counts, range(1, 15))
        bound, optimum = (
            bounds.round_up(root.scaled_bound, root.prices.scale),
            proven(by_search, counts),
        )
        assert bound <= optimum, counts
        if bound < optimum:
            cases.append((counts, optimum))
    assert len(cases) > 15
    return cases


def minimal_groups(counts):
    shapes = sorted(counts)
    groups = [
        Counter(dict(zip(shapes, taken, strict=True)))
        for taken in product(*(range(counts[shape] + 1) for shape in shapes))
        if any(taken) and not sum(n * (p - q) for n, (p, q) in zip(taken, shapes, strict=True))
    ]
    return [tuple(g.elements()) for g in groups if not any(other < g for other in groups)]


def spy(monkeypatch, module, name):
    """Record the arguments of each call."""
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: calls.append(a) or function(*a, **k))
    return calls


def test_pricing_misses_no_group_at_any_prices():
    rng = Random(1)
    listed = 0
    for counts in unbalanced_counts(1, 200):
        of_shape = {shape: rng.randint(-20, 30 * sum(shape)) for shape in counts}
        reduced = {
            group: 4 * sum(p for p, _ in group) ** 2 - sum(of_shape[shape] for shape in group)
            for group in minimal_groups(counts)
        }
        reach = reach_of(counts, 1)
        pricing = Pricing(counts, Prices(of_shape, 0, 4), reach, 0, int)
        assert pricing.least <= min(reduced.values())
        for group in pricing.improving_groups(0, 5):
            assert Counter(group) <= Counter(counts)
            assert sum(p - q for p, q in group) == 0
            assert 4 * sum(p for p, _ in group) ** 2 < sum(of_shape[shape] for shape in group)

        slack = rng.randrange(300)
        fair = Prices(of_shape, pricing.least, 4)
        pool = Pricing(counts, fair, reach, slack, int).minimal_groups(10_000)
        assert sorted(pool) == sorted(g for g in reduced if reduced[g] - pricing.least <= slack)
        listed += len(pool)
    assert listed > 200


def test_the_bound_is_true_even_if_the_linear_program_stops_short(monkeypatch):
    monkeypatch.setattr(Pricing, "improving_groups", lambda *_: [])
    for counts in unbalanced_counts(2, 20):
        root = relax(lp.LinearProgram(Bounds(counts, inf)), counts, range(1, 12))
        assert root.scaled_bound <= brute(counts) * root.prices.scale, counts


@pytest.mark.parametrize(("amounts", "objective"), [([0.0, 2.0], 3.5), ([1.0, 0.0], 3)])
def test_a_wrong_plan_or_cost_from_highs_is_not_believed(amounts, objective, monkeypatch):
    counts = {(1, 2): 1, (2, 1): 1}
    pool = [((1, 2), (2, 1)), ((2, 1),)]
    prices = Prices(dict.fromkeys(counts, 0), 0, 1)
    arguments = Bounds(counts, inf), counts, range(1, 2), pool, prices, 9
    assert lp.best_plan(*arguments) == {pool[0]: 1}
    # The cost claimed is 1 + 2 * objective: right for the invalid plan, wrong for the valid one.
    monkeypatch.setattr(Highs, "getSolution", lambda _: SimpleNamespace(col_value=amounts))
    monkeypatch.setattr(Highs, "getObjectiveValue", lambda _: objective)
    with pytest.raises(GiveUp):
        lp.best_plan(*arguments)


def test_gaps_between_the_linear_program_and_the_optimum_are_closed(gap_cases):
    for counts, optimum in gap_cases:
        assert proven(by_columns, counts) == optimum, counts
    for counts, optimum in gap_cases[:8]:
        assert brute(counts) == optimum, counts


def test_splits_dives_and_repairs_keep_the_optimum(gap_cases, monkeypatch):
    monkeypatch.setattr(branching, "FIRST_POOL", 1)
    splits = spy(monkeypatch, branching, "_split")
    dives = spy(monkeypatch, branching, "dive")
    repairs = spy(monkeypatch, diving, "best_plan")
    proofs = spy(monkeypatch, branching, "best_plan")
    for counts, optimum in gap_cases:
        assert proven(by_columns, counts) == optimum, counts
    assert {len(cuts) for _, *cuts in splits} == {1, 2}
    assert min(len(dives), len(repairs), len(proofs)) > 5


def test_rising_targets_alone_find_the_optimum(gap_cases, monkeypatch):
    monkeypatch.setattr(branching, "FIRST_POOL", branching.MAX_POOL)
    monkeypatch.setattr(branching, "ROUNDING", 1)  # no number of groups looks fractional
    splits = spy(monkeypatch, branching, "_split")
    for counts, optimum in gap_cases:
        assert proven(by_columns, counts) == optimum, counts
    assert not splits


def test_a_deadline_in_a_later_phase_leaves_a_valid_plan_and_a_true_bound(gap_cases, monkeypatch):
    monkeypatch.setattr(branching, "FIRST_POOL", 8)
    for counts, _ in gap_cases[:3]:
        assert len(stop_at_each_stage(by_columns, counts, monkeypatch)) > 3


def test_imbalances_rule_out_only_numbers_of_groups_that_no_plan_has():
    def numbers_of_groups(left, groups):
        if not left:
            return {0}
        fitting = [group for group in groups if min(left) in group and group <= left]
        return {1 + number for g in fitting for number in numbers_of_groups(left - g, groups)}

    verdicts = Counter()
    for counts in unbalanced_counts(5, 60):
        possible = numbers_of_groups(Counter(counts), list(map(Counter, minimal_groups(counts))))
        for number in range(1, 5):
            ruled_out = branching.rules_out(Bounds(counts, inf), range(number, number + 1))
            assert ruled_out == (number not in possible), (counts, number)
            verdicts[ruled_out] += 1
    assert min(verdicts[True], verdicts[False]) > 50


def test_a_number_of_groups_that_only_fractions_reach_is_ruled_out(monkeypatch):
    counts = Counter(shape_families.weighted_three_partition(Random(339), 857))
    proven(by_columns, counts)
    monkeypatch.setattr(branching, "MAX_IMBALANCE_POOL", 0)
    monkeypatch.setattr(branching, "MAX_DIVES", 1)
    grouping = by_columns(counts, inf)
    assert grouping.lower_bound < grouping.cost


def test_a_large_factory_is_solved_in_silence(capfd):
    proven(best_grouping, Counter(shape_families.no_opposite_differences(Random(0), 400)))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        (knapsack, "MAX_FRONT", 3),
        (knapsack, "MAX_STORED", 10),
        (lp, "MAX_COLUMNS", 10),
        (branching, "MAX_POOL", 0),
        (lp, "run", lambda *_: HighsModelStatus.kUnknown),
    ],
)
def test_when_columns_give_up_the_bound_is_true_and_the_search_takes_over(
    module, name, value, gap_cases, monkeypatch
):
    counts, optimum = gap_cases[0]
    monkeypatch.setattr(module, name, value)
    monkeypatch.setattr("upsolve.factory.solving.solver.SEARCH_BUDGET", 0)
    grouping = by_columns(counts, inf)
    verify(counts, grouping)
    assert grouping.lower_bound <= optimum <= grouping.cost != grouping.lower_bound
    assert proven(best_grouping, counts) == optimum


def endless_model():
    """A market split problem, which branch and bound takes hours over."""
    rng = Random(0)
    model = highs.new_model()
    choices = [model.addBinary() for _ in range(60)]
    for _ in range(7):
        weights = [rng.randrange(100) for _ in choices]
        total = sum(weight * choice for weight, choice in zip(weights, choices, strict=True))
        model.addConstr(total == sum(weights) // 2)
    return model


def assert_highs_stops():
    for thread in threading.enumerate():
        if thread.name == "HiGHS":
            thread.join(60)
            assert not thread.is_alive()


def test_ctrl_c_stops_highs():
    model = endless_model()
    pressed = []

    def press_once(_):
        if not pressed:
            pressed.append(True)
            signal.raise_signal(signal.SIGINT)

    model.cbMipInterrupt.subscribe(press_once)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            highs.run(model, 600)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert_highs_stops()
    assert model.getModelStatus() == HighsModelStatus.kInterrupt


def test_the_deadline_stops_highs_even_if_its_own_clock_does_not(monkeypatch):
    monkeypatch.setattr(highs, "monotonic", iter([0, 600]).__next__)
    with pytest.raises(GiveUp):
        highs.run(endless_model(), 600)
    assert_highs_stops()
