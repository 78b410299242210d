"""A package's own programs, and the user's tools in their place."""

import os
from contextlib import suppress

import pytest

from tests.problems.folders.making import MODERN, judge, opened, package, pairs, prints, write
from tests.support import tool
from upsolve.core.errors import InputError
from upsolve.problems.interface import Basis, Dropped, Standing

CUSTOM = "validation: custom\nvalidator_flags: 5"
WITHIN = """read found; read right < "$2"
[ $((found - right)) -le "$4" ] && exit 42
echo "too far" > "$3judgemessage.txt"; exit 43
"""
DOUBLES = "print(2 * int(input()))\n"


def new(problem, input):
    """The test of a new input, or None if it is dropped."""
    with suppress(Dropped):
        return problem.source().new(input, lambda: Standing(Basis.SAMPLES))
    return None


@pytest.mark.parametrize(
    ("yaml", "files"),
    [
        (CUSTOM, {"output_validators/v/run": WITHIN.replace("\n", "\r\n")}),
        (CUSTOM, {"output_validators/v/build": "cp text run", "output_validators/v/text": WITHIN}),
        (MODERN + "constants: {far: 5}", {"output_validator/run": WITHIN.replace("$4", "{{far}}")}),
    ],
)
def test_an_output_validator(tmp_path, yaml, files):
    package(tmp_path, yaml, files)
    assert judge(tmp_path, prints("6")).ok
    assert judge(tmp_path, prints("7")).counterexample.reason.endswith("rejects it: too far")


def test_an_output_validator_in_several_files_of_c(tmp_path):
    tool("gcc")
    files = {
        "output_validators/v/a.c": "int getchar(); int verdict() { return 43 - getchar() % 2; }",
        "output_validators/v/a.h": "int verdict(void);",
        "output_validators/v/b.c": '#include "a.h"\nint main() { return verdict(); }',
    }
    assert judge(package(tmp_path, CUSTOM, files), prints("7")).ok


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("v/run", "exit 0", "exited with status 0; it must exit with 42 or 43"),
        ("v/build", "echo error: no >&2; exit 1", "does not compile: error: no"),
        ("v.unknown", "", "cannot run"),
    ],
)
def test_a_broken_output_validator_is_the_culprit(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"the output validator .*{message}"):
        judge(package(tmp_path, CUSTOM, {f"output_validators/{name}": text}))


def test_broken_programs_are_passed_over_and_the_folder_is_unchanged(tmp_path):
    files = {
        "data/secret/1.ans": "2\n",
        "data/testdata.yaml": "input_validator_flags: {name: odd, flags: 2}",
        "input_format_validators/range.ctd": "INT(0, 9) NEWLINE\n",
        "input_format_validators/odd/run": "read n; [ $((n % $1)) = 1 ] && exit 42",
        "input_format_validators/other.viva": "",
        "submissions/accepted/a.py": "print(5)",
        "submissions/accepted/b/main.py": "import helper",
        "submissions/accepted/b/helper.py": DOUBLES,
    }
    before = sorted(package(tmp_path, "", files).rglob("*"))
    with opened(tmp_path) as problem:
        test = new(problem, b"3\n")
        assert (test.answer, test.standing.basis) == (b"6\n", Basis.VALIDATOR)
        assert new(problem, b"4\n") is new(problem, b"11\n") is None
        unknown, wrong = problem.notes
    assert "a.py is itself wrong" in wrong
    assert "other.viva cannot run" in unknown
    assert sorted(tmp_path.rglob("*")) == before


def test_a_candidate_that_breaks_a_tool_is_dropped(tmp_path):
    write(tmp_path, pairs("1"))

    def checker(input, output, answer):
        return int(output) == int(answer) and input != "-1\n"

    with opened(tmp_path, reference=lambda text: 1 // int(text), checker=checker) as problem:
        assert new(problem, b"0\n") is None
        with pytest.raises(Dropped, match="checker"):
            new(problem, b"-1\n").check(b"7")
        assert not new(problem, b"2\n").check(b"7")
        assert new(problem, b"2\n").standing.basis == Basis.SAMPLES


@pytest.mark.parametrize(
    ("tools", "message"),
    [
        ({"reference": "missing.py"}, "the reference missing.py cannot run"),
        ({"reference": ["false"]}, "the reference false failed on .*1.in: it exited with status 1"),
        ({"reference": "echo 5"}, "the reference echo 5 is itself wrong on .*1.in"),
        ({"validator": ["false"]}, "the validator false rejects .*1.in"),
        ({"validator": lambda text: 1 / 0}, "the validator .*ZeroDivisionError"),
        ({"checker": ["false"]}, "the checker false does not pass the right answer"),
        ({"checker": "sh -c 'kill -9 $$'"}, "the checker .* killed by SIGKILL"),
        ({"checker": "sh -c 'echo FAIL jury >&2; exit 3'"}, "the checker .* failed .*FAIL jury"),
        ({"checker": lambda a, b: True}, "the checker .*TypeError"),
    ],
)
def test_a_broken_tool_is_the_culprit(tmp_path, tools, message):
    with pytest.raises(InputError, match=message):
        judge(write(tmp_path, pairs("1")), **tools)


def test_a_checker_gets_the_input_the_output_and_the_answer(tmp_path):
    write(tmp_path, pairs("1", input="in", answer="good"))

    def function(input, output, answer):
        assert output in ("good", "other"), f"it is {output}"
        return (input, answer) == ("in", "good")

    script = 'grep -q in "$1" && grep -q good "$3" && ! grep -v "other\\|good" "$2"'
    for checker in function, ["sh", "-c", script, "sh"]:
        assert judge(tmp_path, prints("other"), checker=checker).ok
        assert "bad" in judge(tmp_path, prints("bad"), checker=checker).counterexample.reason


def test_a_tool_leaves_nothing_beside_itself(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    write(tmp_path, pairs("1") | {"my brute.py": "import helper", "helper.py": "print(1)"})
    assert judge(tmp_path, reference=f"{tmp_path}/my brute.py").ok
    assert "__pycache__" not in os.listdir(tmp_path)


@pytest.mark.shortcuts("direct_calls")
def test_a_package_with_a_validator_and_a_solution_gives_a_validated_case(tmp_path):
    files = {
        **pairs("data/secret/1", input="4\n70 3 90 8\n", answer="90\n"),
        "input_validators/v.ctd": "INT(1, 9, n) NEWLINE REP(n, SPACE) INT(1, 99) END NEWLINE",
        "submissions/accepted/a.py": "input(); print(max(map(int, input().split())))",
    }
    example = judge(
        package(tmp_path, "", files), lambda t: t.split()[-1], shrink=True, shrink_seconds=600
    ).counterexample
    assert (example.input, example.validated) == ("2\n2 1\n", True)


def test_a_slow_large_test_gives_the_reference_no_more_time_for_a_tiny_input(tmp_path):
    with opened(write(tmp_path, pairs("1"))) as problem:
        problem.jury._timings = [(10, 0.01), (2_000_000, 0.9)]
        assert problem.jury._quick_seconds(50) < 0.25 < 3.6 < problem.jury._quick_seconds(10**6)
