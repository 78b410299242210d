"""Input as people save it: the same cases, or a message with the place and the cause."""

import io
import re

import pytest

from tests.support import every_puzzle, example
from upsolve import InputError, LimitError
from upsolve.core import reader
from upsolve.core.puzzle import load_puzzle

HARMLESS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n   \n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "indentation": lambda text: "    " + text.replace("\n", "\n    "),
    "no final newline": lambda text: text.rstrip(),
    "title": lambda text: "Sample Input 1\n" + text,
    "title with a button": lambda text: "\ufeffInput:\r\nCopy\r\n\r\n" + text,
    "comment as title": lambda text: "# 3 cases, typed in 2016\n" + text,
}


@every_puzzle
@pytest.mark.parametrize("variant", HARMLESS)
def test_layout_does_not_matter(name, variant):
    read, text = load_puzzle(name).read, example(name).read_text()
    assert read(HARMLESS[variant](text)) == read(text)


@pytest.mark.parametrize("name", ["showdown", "committee", "gardener"])
def test_numbers_may_wrap(name):
    read, text = load_puzzle(name).read, example(name).read_text()
    assert read(text.replace(" ", "\n")) == read(text)


@pytest.mark.parametrize("name", ["pipes", "showdown", "committee", "gardener"])
def test_one_pasted_case_needs_no_count(name):
    puzzle = load_puzzle(name)
    first, second, *_ = puzzle.read(example(name).read_text())
    assert puzzle.read(puzzle.write_case(first)) == [first]
    with pytest.raises(InputError, match="no count line"):
        puzzle.read(puzzle.write_case(first) + puzzle.write_case(second))


@every_puzzle
@pytest.mark.parametrize(("change", "cause"), [(1, "too few cases"), (-1, "too many cases")])
def test_the_count_must_be_right(name, change, cause):
    count, rest = example(name).read_text().split("\n", 1)
    with pytest.raises(InputError, match=rf"line \d+, case \d+: {cause}"):
        load_puzzle(name).read(f"{int(count) + change}\n{rest}")


@every_puzzle
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("title", ["", "Sample Input\n"])
def test_other_encodings_are_named(name, encoding, title):
    with pytest.raises(InputError, match=r"line 1: .*UTF-16"):
        load_puzzle(name).read((title + example(name).read_text()).encode(encoding))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file is empty"),
        ("hello\nworld\n", "line 1: expected the number of cases, found 'hello'"),
        ("to\nbe\nor\nnot\n1 1 1 0\n", "line 1: expected the number of cases, found 'to'"),
        ("nan\n1 1 1 0\n", "line 1: expected a whole number, found 'nan'"),
        ("0\n", "line 1: the number of cases must be at least 1"),
        ("1 1 1 1 0\n", "line 1: expected the number of cases alone on its line"),
        ("1\n1,1,1,0\n", "line 2, case 1: .*not commas"),
        ("1\n1;1;1;0\n", "line 2, case 1: .*not semicolons"),
        ("1\n1 3 \u22121 0\n", "line 2, case 1: .*typographic dash"),
        ("1\n4 1_0 3 3\n", "line 2, case 1: .*'1_0'.*underscores"),
        ("1\n1 \u0661 1 0\n", "line 2, case 1: expected a whole number"),
        ("1\n1 1.0 1 0\n", "line 2, case 1: expected a whole number, found '1.0'"),
        ("1\n1 1 1 0 0\n", "line 2, case 1: expected 4 numbers (N R P S), found 5"),
        ("2\n1 1 1\n1 1 1 0\n", "line 2, case 1: .*found 3, or 7 with line 3"),
        ("2\n1 1 1 0\n\n1 1 1", "line 4, case 2: .*the file ends after 3"),
        ("2\n1 1 1 0\n\n1 1 1 1\n", "line 4, case 2: R+P+S must be 2^1 = 2, but it is 3"),
        (f"1\n1 {'9' * 5000} 1 0\n", "line 2, case 1: .*too large"),
        (f"1\n1{f' {10**4299}' * 3}\n", "line 2, case 1: .*too large"),
        ("1\n1 1\nx\n", "line 3, case 1: .*(or line 2 is short: it ends after 2 of 4)"),
        ("1\n\x1b[2J 1 1 0\n", "found '\\x1b[2J'"),
    ],
)
def test_bad_input_gets_its_place_and_cause(text, message):
    with pytest.raises(InputError, match=".*".join(map(re.escape, message.split(".*")))):
        load_puzzle("showdown").read(text)


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("pipes", "20000 10001"),
        ("showdown", "4097 1 1 0"),
        ("committee", "10000001 2"),
        ("gardener", "40000 25001"),
        ("gardener", "1 2000000"),
        ("factory", "10001"),
    ],
)
def test_a_case_past_the_limit_is_refused_at_its_header(name, header):
    with pytest.raises(LimitError, match=r"line 2, case 1: .*limit"):
        load_puzzle(name).read(f"1\n{header}\nthis is never read\n")


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "_LONGEST_LINE", 100)
    with pytest.raises(LimitError, match="line 2"):
        load_puzzle("showdown").read("1\n" + " " * 1000)


def test_cases_are_read_one_at_a_time():
    puzzle, stream = load_puzzle("showdown"), io.BytesIO(b"99999999999\n" + b"1 1 1 0\n" * 10**6)
    cases = reader.Reader(stream).cases(puzzle.header, puzzle.read_case)
    assert next(cases).rounds == 1
    assert stream.tell() < 10**6
    cases.close()
    assert not stream.closed
