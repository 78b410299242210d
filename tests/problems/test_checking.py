"""`check` and `validate`, with the faults that other judges' comparisons have."""

import json

import pytest

from tests.support import upsolve
from upsolve import InputError
from upsolve.judging import check, validate

INPUT = "3\n1 1 1 0\n1 2 0 0\n2 1 1 2\n"
RIGHT = "Case #1: PR\nCase #2: IMPOSSIBLE\nCase #3: PSRS\n"
HALF = "1\n2 2\n0.50 0.50\n"


@pytest.mark.parametrize(
    "output",
    [
        RIGHT.replace("\n", "\r\n"),
        RIGHT.replace("\n", "  \n"),
        "\ufeff" + RIGHT,
        RIGHT.rstrip(),
        RIGHT.replace("\n", "\n\n"),
        RIGHT.replace("Case", "CASE"),
        RIGHT.replace(" ", " \t "),
    ],
)
def test_layout_does_not_reject_a_right_answer(output):
    assert check("showdown", INPUT, output)


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (RIGHT.replace("#1: ", "#1:\n"), "case 1: the answer must be on the same line"),
        (RIGHT.replace("\n", " "), "case 1: the answer is one word"),
        (RIGHT.replace("Case #3", "Case 3"), "case 3: expected 'Case #3:', found 'Case 3"),
        (RIGHT.replace("#2: ", "#2:"), "case 2: expected 'Case #2:' and then a space"),
        (RIGHT.replace("#1", "#0"), "case 1: expected 'Case #1:', found 'Case #0: PR'"),
        ("debug\n" + RIGHT, "case 1: expected 'Case #1:', found 'debug'"),
        (RIGHT + "done\n", "case 3: the answer takes one line, but 'done' follows it"),
        (RIGHT + "Case #4: PR\n", "case 3: this is the last case, but the output goes on"),
        ("Case #1: PR\n", "case 2: the output ends before this case's answer (1 more case is"),
        ("", "case 1: the output ends before this case's answer (2 more cases are wrong)"),
    ],
)
def test_line_structure_matters_and_the_first_wrong_case_is_named(output, reason):
    assert str(check("showdown", INPUT, output)).startswith(reason)


@pytest.mark.parametrize("word", ["nan", "inf", "-inf", "0.5_0", "0x1p-1", "0,5", "1e999", "½"])
def test_only_finite_decimal_notation_is_a_number(word):
    assert not check("committee", HALF, f"Case #1: {word}")


@pytest.mark.parametrize(
    ("word", "right"),
    [("5e-1", True), (".5", True), ("0.500001", True), ("0.499999", True), ("0.5000011", False)],
)
def test_the_tolerance_includes_its_boundary(word, right):
    assert bool(check("committee", HALF, f"Case #1: {word}")) == right


@pytest.mark.parametrize("word", ["1.0", "1.0000001", "1e0", "01", "+1"])
def test_integers_have_no_tolerance(word):
    assert check("factory", "1\n1\n0\n", "Case #1: 1")
    assert not check("factory", "1\n1\n0\n", f"Case #1: {word}")
    assert not check("pipes", "1\n1 3\nA|A\n", word)


def test_any_valid_maze_is_accepted():
    garden = "1\n4 4\n1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16\n"
    for middle in ("\\/", "/\\", "//"):  # no path enters these two cells
        maze = f"Case #1:\n\\/\\/\n/{middle}\\\n\\///\n/\\/\\\n"
        assert check("gardener", garden, maze)


def test_odd_bytes_are_a_wrong_answer_with_an_escaped_excerpt():
    reason = str(check("showdown", INPUT, b"Case #1: \xff\x1b[31m\n"))
    assert "'\\xff\\x1b[31m'" in reason


def test_a_wrong_answer_file_is_blamed_and_the_output_is_not():
    with pytest.raises(InputError, match="answer file is itself wrong: case 3: valid, but PSRS"):
        check("showdown", INPUT, RIGHT, RIGHT.replace("PSRS", "RSPS"))


def test_the_command_works_as_a_judge_command(tmp_path):
    for name, text in {"in": INPUT, "right": RIGHT, "wrong": RIGHT.replace("PR", "RP")}.items():
        (tmp_path / name).write_text(text)

    def status(*files):
        return upsolve("check", "showdown", "in", *files, cwd=tmp_path).returncode

    assert [status("right", "right"), status("wrong", "right"), status("right", "wrong")] == [
        0,
        1,
        2,
    ]
    done = upsolve("check", "showdown", "in", "-", "--json", stdin=RIGHT[:12], cwd=tmp_path)
    assert [fault["case"] for fault in json.loads(done.stdout)["faults"]] == [2, 3]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (INPUT.replace("\n", "\r\n"), "line 1: lines must end with LF alone"),
        ("\ufeff" + INPUT, "line 1: a byte-order mark"),
        (INPUT.rstrip(), "line 4, case 3: the last line must end with a newline"),
        (INPUT + "\n", "line 5: the file must end after case 3"),
        (INPUT.replace("0\n", "0 \n"), "line 2, case 1: a line must not start or end with a space"),
        (INPUT.replace("2 1 1", "2  1 1"), "line 4, case 3: values must be one space apart"),
        (INPUT.replace("2 1 1", "2\t1 1"), "line 4, case 3: tabs are not allowed"),
        (INPUT.replace("3\n", "3\n\n"), "line 2, case 1: blank lines are not allowed"),
        (INPUT.replace("3\n", "03\n"), "line 1: '03' must be a whole number"),
        (INPUT.replace("3\n", "4\n"), "line 5, case 4: the file ends where N R P S should be"),
        ("26\n" + "1 1 1 0\n" * 26, "line 1: T must be from 1 to 25, not 26"),
        ("1\n1 1 1 1\n", "line 2, case 1: R+P+S must be 2^N = 2, not 3"),
    ],
)
def test_validate_names_the_line_and_the_rule(text, rule):
    assert str(validate("showdown", text, set="small")).startswith(rule)


def test_validate_exits_1_for_an_invalid_file():
    statuses = [
        upsolve("validate", "showdown", *options, stdin="1\n4 5 5 6\n").returncode
        for options in ([], ["--set", "large"], ["--set", "small"])
    ]
    assert statuses == [0, 0, 1]


def test_a_missing_answer_is_not_called_misplaced():
    assert "no answer after" in str(check("showdown", "1\n1 1 1 0\n", "Case #1:\n"))
