import numpy as np
import pytest

from tests.pipes import oracle
from tests.support import check_answer, record, upsolve
from upsolve import InputError, LimitError, pipes
from upsolve.core.contest import WrongAnswer
from upsolve.pipes import text
from upsolve.pipes.judging import CONTEST


def board(rows):
    return pipes.Board(rows.split(" / "))


@pytest.mark.parametrize("method", ["fast", "grid", "brute"])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("-|-|-| / |g|-g- / -|-|-|", 1),  # the published analysis says 0
        ("A-- / ||A", "misaligned"),
        ("I| / |I", "misaligned"),
        ("A-A", 0),
        ("A|A / ||| / ---", 1),
        ("-A- / B-B / -A-", "crossing"),
        ("ABA", "blocked"),
        ("ABBA", "blocked"),
        ("A-B-A-B", "blocked"),
        ("a|a / A|A", 2),
        ("AA", 0),
        ("-A- / -A- / B|B", 1),
    ],
)
def test_known_boards(rows, expected, method):
    result = pipes.solve(board(rows), method)
    assert (result.reason.kind if result.reason else result.answer) == expected
    oracle.verify(result.case, record("pipes", result))


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("1\n3 3\nA|B\n-+-\nA|B\n", r"line 4, case 1: .* at row 2, column 2, found '\+'"),
        ("1\n3 3\nA|B\n\n\n-+-\n\nA|B\n", r"line 6, case 1: .* at row 2, column 2, found '\+'"),
        ("1\n3 3\nA|A\n|||\nA|A\n", "line 5, case 1: the letter A appears 4 times"),
        ("1\n2 3\nA-A\n--\n", "line 4, case 1: row 2 has 2 cells, not 3"),
        ("1\n2 3\nA-A\n-- \n", "line 4, case 1: row 2 has 2 cells, not 3"),
        ("1\n2 3\n-\n-\nA-A\n", "line 3, case 1: row 1 has 1 cell, not 3"),
        ("1\n1 3\nA\u2013A\n", "line 3.*typographic dash"),
        ("1\n1 4\nA\u2014A\n", "line 3.*typographic dash"),
        ("1\n1 3\n\xe9-\xe9\n", "row 1, column 1, found '\xe9'"),
        ("1\n2 3\nA-A\n", "ends where row 2 of 2 should be"),
        ("1\n0 3\n", "R and C must be at least 1"),
        ("1\n20000 10001\n", "line 2.*past the limit of 200000000 cells"),
    ],
)
def test_bad_boards_are_refused_with_their_place(file, message):
    with pytest.raises(InputError, match=message):
        pipes.read(file)


@pytest.mark.parametrize(
    "rows",
    [
        "A-A",
        [],
        [""],
        ["--", "-"],
        [b"--"],
        ["A-A", "-A-"],
        [["A-", "A"]],
        [["-", np.nan]],
        [{"-"}],
    ],
)
def test_boards_validate_on_construction(rows):
    with pytest.raises(InputError):
        pipes.Board(rows)


def test_a_lone_letter_is_a_warning_to_solve_and_an_error_to_validate():
    done = upsolve("solve", "pipes", stdin="1 3\nABA\n")
    assert (done.returncode, done.stdout) == (0, "F\n")
    assert "the letter B at row 1, column 2 has no partner" in done.stderr
    done = upsolve("validate", "pipes", stdin="1\n1 3\nABA\n")
    assert done.returncode
    assert "the letter B must appear twice or not at all" in done.stdout + done.stderr


def test_letters_are_found_on_both_sides_of_a_chunk_boundary():
    wide = pipes.Board(["A" + "|" * 65534 + "AB" + "-|" * 40000 + "B"])
    assert pipes.solve(wide).answer == pipes.solve(wide, "grid").answer == 65534 + 40000


@pytest.mark.parametrize("table", [list, np.array, "DataFrame"])
@pytest.mark.parametrize("split", [list, lambda row: [row]], ids=["cells", "one column"])
def test_a_table_is_read_by_its_values(table, split):
    rows = [split(row) for row in ("A|A", "-|-")]
    if table == "DataFrame":  # Its column names would pass for the rows of a board.
        made = pytest.importorskip("pandas").DataFrame(rows, columns=list("xyz"[: len(rows[0])]))
    else:
        made = table(rows)
    assert pipes.Board(made) == board("A|A / -|-")


def test_numpy_integers_index_a_board():
    tall = pipes.Board(["---"] * 200 + ["-x-"])
    assert tall[np.uint8(200), np.uint8(1)] == "x"
    for cell in [(201, 0), (0, 3), (0, -1), (10**5000, 0)]:
        with pytest.raises(IndexError):
            tall[cell]


def test_json_refuses_too_many_clicks():
    result = pipes.solve(pipes.Board(["A" + "|" * (text.MAX_JSON_CLICKS + 1) + "A"]))
    with pytest.raises(LimitError, match="limit for JSON"):
        text.write_json(result)


@pytest.mark.parametrize(
    ("rows", "claim", "reason"),
    [
        ("A|A", "0", r"it takes 1 click \(row 1, column 2\), not 0"),
        ("A||||A", "3", r"row 1, column 5\), not 3"),
        ("A|||||A", "3", r"row 1, column 5; \.\.\.\), not 3"),
        ("A-A", "f", "it is possible, with 0 clicks"),
        ("A-A", "F", "it is possible, with 0 clicks"),
        ("A- / -A", "1", "the answer is F, not 1: no clicks join every pair$"),
        ("A|A", "1.0", "expected F or a number of clicks, found '1.0'"),
        ("A|A", "1 1", "one word"),
    ],
)
def test_the_checker_gives_reasons(rows, claim, reason):
    with pytest.raises(WrongAnswer, match=reason):
        check_answer(CONTEST, board(rows), [claim])
