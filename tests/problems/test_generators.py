"""Stress tests with a generator of the user's."""

import json
import re
import sys

import pytest

from tests.problems.folders.making import CAT, package, prints, write
from tests.support import ROOT, upsolve
from upsolve import judging
from upsolve.core.errors import InputError
from upsolve.report import judgement_html


def stress(program=CAT, problem=None, **options):
    defaults = {"gen": "echo", "reference": CAT, "seed": 1, "seconds": 60, "shrink": False}
    return judging.stress(problem, program, **defaults | options)


def test_functions_serve_for_everything_and_the_failing_seed_is_named():
    judgement = stress(
        lambda text: min(int(text), 8),
        gen=lambda seed: f"{2 * seed}\n",
        reference=lambda text: text,
        validator=lambda text: int(text) % 2 == 0,
        checker=lambda input, output, answer: int(output) == int(answer),
    )
    assert judgement.sets[0].reason.startswith("seed 5: ")
    assert (judgement.counterexample.input, judgement.counterexample.validated) == ("10\n", True)
    assert "10" in judgement_html(judgement)


@pytest.mark.parametrize("gen", ["'my gen.py' 7", "python3 'my gen.py' 7", ["my gen.py", "7"]])
def test_a_generator_may_have_arguments(tmp_path, monkeypatch, gen):
    monkeypatch.chdir(write(tmp_path, {"my gen.py": "import sys; print(*sys.argv[1:])"}))
    example = stress(prints("x"), gen=gen, seed=3).counterexample
    assert (example.input, example.validated) == ("7 3\n", False)


def test_a_seed_is_never_negative():
    assert int(stress(prints("x"), seed=-1).counterexample.input) >= 0


def test_a_generator_that_ignores_its_seed_gets_a_note():
    judgement = stress(gen="sh -c 'echo 1'", seconds=0.01)
    assert judgement.ok
    assert "same input" in judgement.notes[-1]


def test_a_generator_that_seeds_itself_gets_a_note():
    assert "different inputs" in stress(gen="sh -c 'echo $$'", seconds=0.01).notes[-1]


def test_an_answer_may_be_empty_if_others_are_not():
    judgement = stress(reference=lambda text: text if int(text) > 3 else "")
    assert judgement.sets[0].reason.startswith("seed 1: ")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gen": "true"}, "the generator true printed nothing for seed 1"),
        ({"gen": lambda seed: 1 // (seed - 2)}, "the generator .* on seed 2: .*ZeroDivisionError"),
        ({"gen": "'open"}, "the generator .*no closing quotation"),
        ({"validator": "false"}, "the validator false rejects .* the generator echo .* seed 1"),
        ({"reference": "false"}, "the reference false failed on .* seed 1"),
        ({"reference": "true"}, "the reference true prints nothing for seed 1"),
        ({"checker": [sys.executable, "-c", "flaot"]}, "the checker .* failed on .*NameError"),
        ({"checker": "false"}, "the checker false does not pass the right answer to seed 1"),
    ],
)
def test_a_broken_tool_is_the_culprit(options, message):
    with pytest.raises(InputError, match=message):
        stress(**options)


def test_a_reference_that_does_not_compile(tmp_path):
    write(tmp_path, {"brute.py": "x = 1\ndef f(:\n"})
    with pytest.raises(InputError, match=r"reference .* does not compile: SyntaxError.*line 2"):
        stress(reference=tmp_path / "brute.py")


def test_a_package_brings_its_reference_and_validator(tmp_path):
    files = {"submissions/accepted/a.py": "print(input())", "input_validators/v/run": "exit 42"}
    package(tmp_path, "", files)
    example = stress(prints("1"), tmp_path, reference=None).counterexample
    assert (example.input, example.expected, example.validated) == ("2\n", "2\n", True)
    assert stress(prints("1"), tmp_path, gen=None, reference=None).counterexample.validated


def test_a_puzzle_reads_and_checks_generated_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"showdown/1.in": ""}))
    judgement = stress(prints("Case #1: RP"), "showdown", gen=lambda seed: "1\n1 1 1 0\n")
    assert judgement.counterexample.expected == "Case #1: PR\n"
    assert re.search("not needed.*write ./showdown", " ".join(judgement.notes))
    with pytest.raises(InputError, match="the generator echo prints a malformed input for seed 1"):
        stress(CAT, "showdown")


def test_the_command():
    tools = ["--gen", "gen.py", "--reference", "brute.py", "--no-shrink", "--json"]
    done = upsolve("stress", "wrong.py", *tools, cwd=ROOT / "examples/fence")
    assert done.returncode == 1
    assert json.loads(done.stdout)["counterexample"]["validated"] is False
