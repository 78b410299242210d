"""What a caller of the library may pass in, and do with what comes back."""

import pickle

import numpy as np
import pytest

from upsolve import InputError, gardener
from upsolve.gardener import Garden, path, read, solve, trace

PAIRS = [(0, 7), (1, 6), (2, 3), (4, 5)]
HUGE = 10**5000


def test_a_garden_takes_any_integers_and_keeps_plain_ones():
    case = Garden(np.int8(1), 1, np.array([[0, 3], [2, 1]], np.uint8))
    assert {case} == {Garden(1, 1, [[0, 3], [2, 1]]), *read("1 1\n1 4 3 2")}
    assert repr(case) == "Garden(rows=1, columns=1, pairs=((0, 3), (2, 1)))"
    with pytest.raises(AttributeError):
        case.rows = 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 1, [(0, 1)]), "R and C must be at least 1, not 0 and 1"),
        ((1.0, 1, []), "R must be a whole number, not 1.0"),
        ((1, 1, [(0, 1)]), "there must be R+C = 2 pairs, not 1"),
        ((1, 1, [0, 1, 2, 3]), "each pair must be two whole numbers, but pair 1 is 0"),
        ((1, 1, [(0, 1, 2), (3,)]), "each pair must be two whole numbers, but pair 1 is (0, 1, 2)"),
        ((1, 1, [(0, 1), (2, 3.0)]), "each pair must be two whole numbers, but pair 2 is (2, 3.0)"),
        ((1, 1, [(1, 2), (3, 4)]), "courtiers are numbered 0 to 3, not 4"),
        ((1, 1, [(0, 1), (2, -1)]), "courtiers are numbered 0 to 3, not -1"),
        ((1, 1, [(0, 0), (2, 3)]), "courtier 0 appears more than once, and courtier 1 is missing"),
    ],
)
def test_a_garden_validates_itself(arguments, message):
    with pytest.raises(InputError) as caught:
        Garden(*arguments)
    assert str(caught.value) == message


def test_pandas_tables_are_read_by_their_values():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(PAIRS, columns=["ab", "cd"], index=[9, 8, 7, 6])
    mixed = frame.astype({"ab": "uint64", "cd": "Int64"})
    for table in (pd.DataFrame(PAIRS), frame, mixed, pd.Series(PAIRS, index=list("wxyz"))):
        assert Garden(2, 2, table) == Garden(2, 2, PAIRS)
    assert trace(pd.Series(["//", "/\\"], index=[1, 0])) == Garden(2, 2, PAIRS).partners
    with pytest.raises(InputError, match="each must be a string"):
        trace(pd.DataFrame({"/": ["\\"]}))


def test_numpy_numbers_do_not_overflow():
    case = Garden(np.int8(100), np.int8(100), np.arange(400).reshape(-1, 2))
    result = solve(case)
    assert result.maze[np.int8(-1)] == result.answer[99]
    assert path(np.array(result.answer), np.uint8(255)) == path(result.answer, 255)


@pytest.mark.parametrize("number", [HUGE, -HUGE, 10**3999], ids=["huge", "negative", "printable"])
@pytest.mark.parametrize(
    "call",
    [
        lambda n: Garden(n, 1, []),
        lambda n: Garden(n, n, []),
        lambda n: Garden(1, 1, [(0, 1), (2, n)]),
        lambda n: Garden(1, 1, n),
        lambda n: path(["/"], n),
        lambda n: trace(n),
        lambda n: solve(n),
    ],
)
def test_an_absurd_number_is_an_input_error(call, number):
    with pytest.raises(InputError):
        call(number)


@pytest.mark.parametrize("name", gardener.__all__)
def test_public_names_pickle(name):
    thing = getattr(gardener, name)
    assert pickle.loads(pickle.dumps(thing)) == thing


@pytest.mark.parametrize("method", ["fast", "walk", "brute"])
@pytest.mark.parametrize("text", ["2 2\n1 8 2 7 3 4 5 6", "1 1\n1 3 2 4", "1 2\n1 2 3 6 4 5"])
def test_cases_and_results_pickle(text, method):
    result = solve(*read(text), method)
    first_row = result.maze and result.maze[0]
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, hash(copy), copy.answer) == (result, hash(result), result.answer)
    assert copy.case.partners == result.case.partners
    assert (copy.maze and copy.maze[0]) == first_row
