"""Factories, results and the methods' limits."""

import json
import pickle
from itertools import islice, product
from math import prod
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from tests.factory.oracle import verify, with_shapes
from tests.support import record, shared
from upsolve import InputError, LimitError, Unproven, factory
from upsolve.core.records import unproven_record
from upsolve.factory import Factory
from upsolve.factory.skills import MAX_MATRIX, BitRows, SparseRows
from upsolve.factory.solving import PUZZLE, solver
from upsolve.factory.solving.methods import MAX_SUBSETS
from upsolve.factory.solving.solver import Grouping

EXACT_METHODS = ["fast", "search", "columns", "subsets"]


def test_every_way_to_build_a_factory_gives_an_equal_one():
    rows = ["110", "000", "010"]
    cells = [[1, 1, 0], [0, 0, 0], [0, 1, 0]]
    pairs = [(2, 1), (0, 0), (0, 1), (0, 0)]
    built = {
        Factory(rows),
        Factory(iter(["1 1 0", "0\t0\t0", "010"])),
        Factory(cells),
        Factory(np.array(cells, dtype=bool)),
        Factory.from_pairs(3, pairs),
        Factory.from_pairs(np.int8(3), np.array(pairs)),
    }
    (case,) = built
    assert (case.size, case.skill_count, list(case.rows)) == (3, 3, rows)
    assert list(case.pairs()) == [(0, 0), (0, 1), (2, 1)]
    assert [[case.knows(w, m) for m in range(3)] for w in range(3)] == cells
    with pytest.raises(AttributeError):
        case.size = 4


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "N must be at least 1, not 0"),
        ("1", "takes a list of rows"),
        (3, "takes a list of rows"),
        (np.array(3), "takes a list of rows"),
        (["10", "1"], "row 2 has 1 digit, but N is 2"),
        (["101", "010"], "row 1 has 3 digits, but N is 2"),
        (["1_0", "000", "000"], "row 1, column 2, found '_'"),
        (["00", "0\u0661"], "row 2, column 2"),
        ([[0, 2], [0, 0]], "row 1 must be a string or a list of 0s and 1s"),
        ([1, 0], "row 1 must be a string or a list of 0s and 1s"),
    ],
)
def test_bad_rows_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        Factory(rows)


@pytest.mark.parametrize(
    ("size", "pairs", "message"),
    [
        (0, [], "at least 1"),
        (2.0, [], "N must be a whole number"),
        (2, None, r"expected \(worker, machine\) pairs"),
        (2, [(0, 2)], r"from 0 to 1, not \(0, 2\)"),
        (2, [(-1, 0)], r"from 0 to 1, not \(-1, 0\)"),
        (2, [(0, 0.5)], "a machine must be a whole number"),
        (2, [(0, 1, 1)], r"expected a \(worker, machine\) pair"),
        (2, [0, 1], r"expected a \(worker, machine\) pair"),
    ],
)
def test_bad_pairs_are_refused(size, pairs, message):
    with pytest.raises(InputError, match=message):
        Factory.from_pairs(size, pairs)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(LimitError, match="limit of 1000000 for skill pairs"):
        Factory.from_pairs(10**6 + 1, [])
    with pytest.raises(LimitError, match="limit of 10000 for a matrix"):
        Factory([""] * (MAX_MATRIX + 1))
    with pytest.raises(LimitError, match="limit of 10000 for a matrix"):
        factory.write([Factory.from_pairs(MAX_MATRIX + 1, [])])


def test_a_data_frame_is_read_by_its_values():
    pd = pytest.importorskip("pandas")
    case, cells, pairs = Factory(["11", "01"]), [[1, 1], [0, 1]], [(0, 0), (0, 1), (1, 1)]
    for labels in (None, ["00", "10"], ["lathe", "drill"]):
        for dtype in (int, bool, float, "Int64"):
            assert Factory(pd.DataFrame(cells, columns=labels).astype(dtype)) == case
        assert Factory.from_pairs(2, pd.DataFrame(pairs, columns=labels)) == case
        assert Factory(["00", "00"]).taught(pd.DataFrame(pairs, columns=labels)) == case
    assert Factory(pd.Series(["11", "01"], index=[7, 3])) == case
    with pytest.raises(InputError, match="row 2 must be a string or a list of 0s and 1s"):
        Factory(pd.DataFrame([[1, 1], [None, 1]], dtype="Int64"))


def test_numpy_numbers_work_as_numbers():
    case = Factory.from_pairs(np.uint8(200), np.array([[199, 199], [0, 199]], np.uint8))
    assert case.knows(np.uint8(199), np.int64(199))
    assert case.taught(np.array([[1, 150]], np.uint8)).knows(1, 150)
    hard = with_shapes([(1, 0), (1, 3), (3, 2)] * 2)
    for seconds in (np.int16(600), np.float16(600), np.float32(600), 10**5000):
        assert factory.solve(hard, "columns", seconds).answer == 50 - 14


@pytest.mark.parametrize(
    "call",
    [
        lambda n: Factory(n),
        lambda n: Factory([n]),
        lambda n: Factory([[n]]),
        lambda n: Factory.from_pairs(n, []),
        lambda n: Factory.from_pairs(1, n),
        lambda n: Factory.from_pairs(1, [n]),
        lambda n: Factory.from_pairs(1, [(0, n)]),
        lambda n: Factory.from_pairs(1, [(n, 0, 0)]),
        lambda n: Factory(["1"]).knows(n, 0),
        lambda n: Factory(["1"]).taught(n),
    ],
)
def test_absurd_numbers_are_input_errors(call):
    for number in (10**5000, -(10**5000), 10**3000):
        with pytest.raises(InputError) as raised:
            call(number)
        assert len(str(raised.value)) < 200


def test_functions_and_their_values_pickle():
    def copied(thing):
        return pickle.loads(pickle.dumps(thing))

    module = SimpleNamespace(**{name: copied(getattr(factory, name)) for name in factory.__all__})
    (case,) = module.read(module.write([with_shapes([(1, 0), (1, 3), (3, 2)] * 2)]))
    result = module.solve(case)
    sparse = Factory.from_pairs(MAX_MATRIX + 1, [(1, 2)])
    for value in (case, sparse, result, result.groups, module.bad_day(case)):
        assert copied(value) == value
    assert list(copied(result).lessons()) == list(result.lessons())
    unproven = copied(Unproven(result, 3, out_of_time=False))
    assert (unproven.best, unproven.lower_bound, unproven.out_of_time) == (result, 3, False)


def test_the_two_ways_to_store_skills_agree():
    rng = Random(1)
    for _ in range(300):
        size = rng.randint(1, 12)
        everyone = range(size)
        known = [sorted(rng.sample(everyone, min(size, rng.randint(0, 3)))) for _ in everyone]
        bits = BitRows(tuple(sum(1 << m for m in row) for row in known))
        sparse = SparseRows(tuple(map(tuple, known)))
        one, other = map(Factory._from_skills, (bits, sparse))
        assert factory.components(one) == factory.components(other)
        assert factory.bad_day(one) == factory.bad_day(other)
        assert list(factory.solve(one).lessons()) == list(factory.solve(other).lessons())
        assert all(one.knows(*pair) == other.knows(*pair) for pair in product(everyone, repeat=2))


@pytest.mark.parametrize("method", EXACT_METHODS)
@pytest.mark.parametrize(
    ("shapes", "sum_of_squares"),
    [
        pytest.param([(0, 1), (1, 0), (2, 1), (2, 3)], 13, id="pairing lone ones gives 17"),
        pytest.param([(1, 2), (2, 1), (3, 2), (3, 4)], 41, id="pairing mirror shapes gives 45"),
        pytest.param([(1, 0), (1, 3), (3, 2)] * 2, 50, id="padding the largest gives 58"),
        pytest.param(
            [(1, 0)] * 3 + [(1, 3), (1, 4), (2, 1), (3, 2)], 50, id="the smallest partner gives 52"
        ),
    ],
)
def test_tempting_shortcuts_are_not_taken(shapes, sum_of_squares, method):
    case = with_shapes(shapes)
    result = factory.solve(case, method)
    assert result.answer == sum_of_squares - case.skill_count
    verify(case, record("factory", result))


def test_subsets_takes_its_worst_case_in_the_large_set():
    counts = {(0, 1): 6, (1, 0): 5, (1, 1): 3}
    counts |= dict.fromkeys([(1, 2), (1, 3), (1, 4), (2, 1), (2, 2), (3, 1), (3, 2), (4, 1)], 1)
    case = with_shapes([shape for shape, count in counts.items() for _ in range(count)])
    result = factory.solve(case, "subsets")
    assert (case.size, result.answer) == (25, factory.solve(case).answer)
    verify(case, record("factory", result))

    most = {(0, 0): 1}  # the most subsets with so many workers and machines
    for p, q in [(0, 1), (1, 0), *product(range(1, 26), repeat=2)]:
        for (workers, machines), subsets in list(most.items()):
            copies = 1
            while max(sides := (workers + copies * p, machines + copies * q)) <= 25:
                copies += 1
                most[sides] = max(most.get(sides, 0), subsets * copies)
    assert most[25, 25] == prod(count + 1 for count in counts.values()) == 43008 <= MAX_SUBSETS


def test_slow_methods_refuse_and_name_the_others():
    with pytest.raises(LimitError, match="N <= 4; use the method fast, search, columns or subsets"):
        factory.solve(Factory.from_pairs(5, []), "brute")
    varied = with_shapes([*product(range(1, 5), repeat=2), (1, 0), (0, 1)])
    for case in (varied, Factory.from_pairs(101, [])):
        with pytest.raises(LimitError, match="subsets; use the method fast, search or columns"):
            factory.solve(case, "subsets")


@pytest.mark.parametrize(("bound", "least_lessons", "seconds_taken"), [(40, 26, 60), (10, 0, 1)])
def test_an_unproven_plan_is_never_an_answer(bound, least_lessons, seconds_taken, monkeypatch):
    shapes = [(1, 0), (1, 3), (3, 2)] * 2
    case = with_shapes(shapes)
    monkeypatch.setattr(solver, "best_grouping", lambda *_: Grouping((tuple(shapes),), 100, bound))
    monkeypatch.setattr(solver, "monotonic", iter([0, seconds_taken]).__next__)
    with pytest.raises(Unproven) as raised:
        factory.solve(case, time_limit=60)
    assert (raised.value.best.answer, raised.value.lower_bound) == (100 - 14, least_lessons)
    assert raised.value.out_of_time == (seconds_taken == 60)
    verify(case, record("factory", raised.value.best))


@pytest.mark.parametrize("method", ["fast", "search", "columns"])
def test_no_time_gives_a_valid_plan_and_a_bound(method):
    case = with_shapes([(p, q) for p in range(1, 7) for q in range(1, 9) if p != q] + [(54, 6)])
    with pytest.raises(Unproven) as raised:
        factory.solve(case, method, time_limit=1e-9)
    assert 0 <= raised.value.lower_bound < raised.value.best.answer
    verify(case, record("factory", raised.value.best))


def test_proven_optima_as_skills():
    rows = map(json.loads, shared("factory-optima.jsonl").read_text().splitlines())
    chosen = [row for row in rows if row["family"].startswith("random") or row["n"] <= 100]
    assert len(chosen) >= 5
    for row in chosen:
        case = with_shapes([(p, q) for p, q, count in row["components"] for _ in range(count)])
        assert factory.solve(case).answer == row["sum_squares"] - case.skill_count


def test_lessons_by_the_billion_come_lazily_and_stay_out_of_json():
    size = 50_000
    case = Factory.from_pairs(size, [(w, m) for w in range(size) for m in (max(w - 1, 0), w)])
    result = factory.solve(case)
    assert result.answer == size**2 - (2 * size - 1)
    assert list(islice(result.lessons(), 2)) == [(0, 1), (0, 2)]
    assert repr(case) == "<Factory of 50000 workers with 99999 skills>"
    everyone = list(range(1, size + 1))
    witness = {"groups": [{"workers": everyone, "machines": everyone}], "lessons": None}
    assert record("factory", result) == {"case": 1, "answer": result.answer, "witness": witness}
    assert json.loads(unproven_record(PUZZLE, 1, Unproven(result, 0)))["witness"] == witness


def test_a_large_sparse_factory_is_safe_after_its_lessons():
    rng, size = Random(1), 20_000
    case = Factory.from_pairs(size, [rng.choices(range(size), k=2) for _ in range(size // 3)])
    result = factory.solve(case)
    trained = case.taught(result.lessons())
    assert trained.skill_count == case.skill_count + result.answer
    assert factory.is_safe(trained)
