"""The contest format, and the messages for bad input."""

import pytest

from tests.support import upsolve
from upsolve import InputError, LimitError
from upsolve.gardener import Garden, read, write

CASE = Garden(1, 2, [(0, 5), (4, 1), (2, 3)])


@pytest.mark.parametrize(
    "text",
    [
        "1\n1 2\n1 6 5 2 3 4\n",
        "\ufeffSample Input\r\n1\r\n\r\n 1\t2 \r\n1 6 5 2 3 4",
        "1\n1 2\n1 6 5\n2\n3 4\n",
        "1 2\n1 6 5 2 3 4\n",
        "1\n1 2\n+1 06 5 2 3 4\n",
    ],
)
def test_layout_does_not_matter(text):
    assert read(text) == [CASE]


@pytest.mark.parametrize("columns", [127, 128, 400])
def test_courtiers_past_the_table_of_common_numbers(columns):
    case = Garden(1, columns, [(2 * k + 1, 2 * k) for k in range(columns + 1)])
    assert read(write([case])) == [case]


@pytest.mark.parametrize(
    ("case", "line", "cause"),
    [
        ("1 1\n1 2 3 5", 3, "courtiers are numbered 1 to 4, not 5"),
        ("1 1\n0 1 2 3", 3, "courtiers are numbered 1 to 4, not 0"),
        ("1 1\n1 2 3 " + "9" * 30, 3, "courtiers are numbered 1 to 4, not " + "9" * 30),
        ("1 1\n1 2 2 4", 3, "courtier 2 appears more than once, and courtier 3 is missing"),
        ("1 1\n1 2 3", 3, "expected 4 courtiers, but the file ends after 3"),
        ("1 1\n1 2 3 4 5", 3, "expected 4 courtiers, found 5"),
        ("1 1\n1 2 3 4.0", 3, "expected a whole number, found '4.0'"),
        ("0 1\n1 2", 2, "R and C must be at least 1, not 0 and 1"),
        ("-2 -2\n1 2", 2, "R and C must be at least 1, not -2 and -2"),
    ],
)
def test_bad_input_gets_its_place_and_cause(case, line, cause):
    with pytest.raises(InputError) as caught:
        read(f"1\n{case}\n")
    assert str(caught.value) == f"line {line}, case 1: {cause}"


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("1 2000000", "R+C is 2000001, past the limit of 2000000"),
        ("25000 40001", "R*C is 1000025000, past the limit of 1000000000"),
    ],
)
def test_a_header_past_a_limit_is_refused_at_once(header, cause):
    with pytest.raises(LimitError) as caught:
        read(f"1\n{header}\n")
    assert caught.value.cause == cause


def test_a_header_at_the_limit_is_accepted():
    with pytest.raises(InputError, match="the file ends where 4000000 courtiers should be"):
        read("1\n1 1999999\n")


@pytest.mark.parametrize("method", ["fast", "walk", "brute"])
def test_the_label_is_alone_on_its_line(method):
    done = upsolve("solve", "gardener", "--method", method, stdin="2\n1 1\n1 4 3 2\n1 1\n1 3 2 4")
    assert done.stdout == "Case #1:\n/\nCase #2:\nIMPOSSIBLE\n"


@pytest.mark.parametrize(
    ("last", "message"),
    [(0, "not 0"), (-7, "not -7"), (20003, "not 20003"), (2**40, "not 1099"), (1, "1 appears")],
)
def test_a_long_ring_names_its_bad_courtier(last, message):
    courtiers = " ".join(map(str, [*range(1, 20002), last]))
    with pytest.raises(InputError, match=message):
        list(read(f"1\n1 10000\n{courtiers}\n"))
