"""What every puzzle's methods, witnesses and text format must satisfy."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from importlib import import_module

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import every_puzzle, example, oracle, record
from upsolve import PUZZLES, InputError, LimitError, Unproven, factory, judging, showdown
from upsolve.core.puzzle import load_puzzle


def type_name(value):
    return type(value).__name__


def assert_methods_agree(name, case):
    puzzle, expert = load_puzzle(name), oracle(name)
    records = {
        method.name: record(name, puzzle.solve(case, method.name))
        for method in puzzle.methods
        if method.fits(case)
    }
    assert len(records) > 1
    for method, found in records.items():
        assert expert.same_answer(found["answer"], records["fast"]["answer"]), (method, case)
        assert ("reason" in found) == (found["answer"] is None)
        expert.verify(case, found)


@every_puzzle
def test_every_method_agrees_with_the_brute_force_on_exhaustive_small_cases(name):
    brute = load_puzzle(name).method("brute")
    cases = list(oracle(name).exhaustive())
    assert len(cases) > 50
    for case in cases:
        assert brute.fits(case)
        assert_methods_agree(name, case)


@every_puzzle
@given(data=st.data())
def test_every_method_agrees_on_random_cases(name, data):
    assert_methods_agree(name, data.draw(oracle(name).cases()))


@every_puzzle
@given(data=st.data())
def test_text_round_trips(name, data):
    puzzle = load_puzzle(name)
    cases = data.draw(st.lists(oracle(name).cases(), min_size=1, max_size=3))
    again = puzzle.read(puzzle.write(cases))
    assert again == cases
    assert list(map(hash, again)) == list(map(hash, cases))


JUNK = st.one_of(
    st.binary(max_size=4),
    st.sampled_from([b"0", b"-1", b"9" * 30, b"9" * 5000, b"1e999", b"nan", b"\n", b" ", b"."]),
    st.text(max_size=3).map(str.encode),
)


@st.composite
def damaged(draw, clean):
    """An example file with a few stretches replaced by bytes that parsers trip over."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(clean)))
        clean = clean[:start] + draw(JUNK) + clean[start + draw(st.integers(0, 4)) :]
    return clean


@every_puzzle
@settings(max_examples=400)
@given(data=st.data())
def test_arbitrary_bytes_are_solved_or_refused_with_a_place(name, data):
    puzzle = load_puzzle(name)
    text = data.draw(st.binary(max_size=40) | damaged(example(name).read_bytes()))
    try:
        cases = puzzle.read(text)
    except InputError as error:
        refusal = error
    else:
        for case in cases:
            oracle(name).verify(case, record(name, puzzle.solve(case)))
        return
    assert refusal.line >= 1
    assert str(refusal).isprintable()


@every_puzzle
def test_a_mistyped_method_gets_the_valid_names(name):
    puzzle = load_puzzle(name)
    with pytest.raises(InputError, match=r"no \w+ method 'fats'; choose from fast, .*brute"):
        puzzle.solve(next(iter(oracle(name).exhaustive())), "fats")


@every_puzzle
def test_what_is_no_case_is_refused(name):
    puzzle = load_puzzle(name)
    cases = puzzle.read(example(name))
    with pytest.raises(InputError, match=f"expected a {type(cases[0]).__name__}, not list"):
        puzzle.solve(cases)
    with pytest.raises(InputError, match="time limit"):
        puzzle.solve(cases[0], time_limit=None)
    with example(name).open() as text, example(name).open("rb") as binary:
        assert puzzle.read(text) == puzzle.read(binary) == puzzle.read(puzzle.write(iter(cases)))


@pytest.mark.parametrize(
    "seconds",
    [np.float32(30), np.int64(30), np.uint8(30), Fraction(61, 2), 10**5000],
    ids=type_name,
)
def test_any_real_number_is_a_time_limit(seconds):
    (case,) = factory.read(judging.generate("factory", size=80, family="distinct-shapes"))
    assert factory.solve(case, time_limit=seconds).answer == factory.solve(case).answer


@pytest.mark.parametrize(
    "seconds", [0, np.nan, np.float32("nan"), -(10**5000), "5", 1j], ids=type_name
)
def test_a_time_limit_must_be_a_positive_number(seconds):
    with pytest.raises(InputError, match="the time limit must be"):
        factory.solve(factory.Factory(["1"]), time_limit=seconds)


@pytest.mark.parametrize(("line", "kind"), [("1 1 1 1", InputError), ("5000 1 1 1", LimitError)])
def test_an_input_error_pickles_with_its_place(line, kind, tmp_path):
    (path := tmp_path / "bad.in").write_text(f"2\n1 1 1 0\n{line}\n")
    with pytest.raises(kind) as caught:
        showdown.read(path)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.source, copy.line, copy.case) == (kind, str(path), 3, 2)
    assert str(copy) == str(caught.value)


@every_puzzle
def test_public_names_cases_and_results_pickle(name):
    package, puzzle = import_module(f"upsolve.{name}"), load_puzzle(name)
    for thing in (getattr(package, public) for public in package.__all__):
        assert pickle.loads(pickle.dumps(thing)) == thing
    for case in package.read(example(name)):
        for method in (method.name for method in puzzle.methods if method.fits(case)):
            result = package.solve(case, method)
            expected = record(name, result)  # This fills whatever the result caches.
            copy = pickle.loads(pickle.dumps(result))
            assert (copy, copy.case, record(name, copy)) == (result, case, expected)


def test_a_fresh_process_can_read_solve_and_write():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for name in PUZZLES:
            package = import_module(f"upsolve.{name}")
            cases = pool.submit(package.read, example(name)).result()
            assert cases == package.read(example(name))
            assert list(pool.map(package.solve, cases)) == list(map(package.solve, cases))
            assert pool.submit(package.write, cases).result() == package.write(cases)


def test_an_unproven_outcome_pickles_with_its_bounds():
    best = factory.solve(factory.Factory(["10", "00"]))
    copy = pickle.loads(pickle.dumps(Unproven(best, 0, out_of_time=False)))
    assert (copy.best, copy.lower_bound, copy.out_of_time) == (best, 0, False)


@pytest.mark.parametrize(
    ("name", "size", "family"),
    [
        ("pipes", 1000, "solvable"),
        ("showdown", 4096, "first-lineup"),
        ("committee", 20000, "uniform"),
        ("gardener", 200, "single-lane"),
        ("factory", 3000, "very-sparse"),
    ],
)
def test_a_huge_result_has_a_short_repr(name, size, family):
    puzzle = load_puzzle(name)
    (case,) = puzzle.read(judging.generate(name, size=size, family=family))
    assert len(repr(puzzle.solve(case))) < 5000


@pytest.mark.parametrize(
    "call",
    [
        lambda: factory.Factory([{0, 1}, {0, 1}]),
        lambda: showdown.player_at(showdown.Tournament(1, 1, 1, 0), 1.5),
    ],
)
def test_arguments_that_would_be_misread_are_refused(call):
    with pytest.raises(InputError):
        call()
