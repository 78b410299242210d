"""Input as people save it, and the messages for what cannot be read."""

from itertools import product

import pytest

from tests.factory.oracle import every_factory
from tests.support import shared, upsolve
from upsolve import InputError, LimitError, factory
from upsolve.factory import Factory


@pytest.mark.parametrize(
    "text",
    [
        "1\n2\n10\n11\n",
        "1\n2\n1 0\n1\t1",
        "\ufeffSample Input\r\n1\r\n\r\n 2 \r\n  10\r\n\r\n1  1 \r\n",
        "1\n2\n1\u00a00\n11\n",
    ],
)
def test_layout_does_not_matter(text):
    assert factory.read(text) == [Factory(["10", "11"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n2\n10\n1\n", "line 4, case 1: row 2 has 1 digit, but N is 2$"),
        ("1\n2\n100\n11\n", "line 3, case 1: row 1 has 3 digits, but N is 2$"),
        ("1\n2\n10\n12\n", "line 4, case 1: expected 0 or 1 in row 2, column 2, found '2'$"),
        ("1\n2\n1,0\n1,1\n", "line 3, case 1: .* not commas"),
        ("1\n3\n1_0\n000\n000\n", "line 3, case 1: .* without underscores"),
        ("1\n3\n1b0\n000\n000\n", "line 3, case 1: expected 0 or 1 in row 1, column 2"),
        ("1\n2\n10\n", "line 3, case 1: the file ends where row 2 of 2 should be$"),
        ("2\n1\n1\n0\n", "line 4, case 2: N must be at least 1, not 0$"),
        ("1\n-2\n", "line 2, case 1: N must be at least 1, not -2$"),
        ("1\n2\n10\n01\n11\n", "line 5, case 1: too many cases"),
    ],
)
def test_bad_input_gets_its_place_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        factory.read(text)


def test_a_huge_header_is_refused_at_once():
    with pytest.raises(LimitError, match=r"line 2, case 1: N is 10001, past the limit of 10000"):
        factory.read("1\n10001\n")


def countless_files():
    for size in (1, 2, 3):
        yield from (factory.write([case]).partition("\n")[2] for case in every_factory(size))
    for size, first in product((10, 11, 25, 100), ("0", "1", "10", "11", "100", "1010011")):
        yield f"{size}\n" + f"{first.zfill(size)}\n" * size
    yield "2\n1 0\n0 1\n"
    yield "2\n01\n10\n1\n1\n"
    yield "10\n" + "0000000010\n" * 10 + "1\n1\n"


def test_a_file_with_no_count_line_is_never_misread():
    for text in countless_files():
        with pytest.raises(InputError, match="the count line may be missing"):
            factory.read(text)


@pytest.mark.parametrize("method", ["subsets", "brute"])
def test_the_published_methods_pass_the_official_small_set(method):
    folder = shared("official/factory")
    done = upsolve("solve", "factory", folder / "small.in", "--method", method)
    assert done.stdout.splitlines() == (folder / "small.ans").read_text().splitlines()
