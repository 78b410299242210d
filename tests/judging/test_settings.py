import pytest

from upsolve import InputError
from upsolve.judging import judge, stress
from upsolve.judging.session import Unchecked
from upsolve.report import start

SUM = "print(sum(map(int, input().split())))"


@pytest.fixture
def folder(tmp_path):
    def make(**files):
        tests = {"tests/1.in": "1 2\n", "tests/1.ans": "3\n", "tests/2.in": "5 5\n"}
        named = {".".join(name.rsplit("_", 1)): text for name, text in files.items()}
        for name, text in {**tests, "tests/2.ans": "10\n", "main.py": SUM, **named}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path / "main.py"

    return make


def test_the_problem_is_the_programs_folder_and_every_sample_has_a_row(folder):
    main = folder(main_py="import sys; print('saw', input(), file=sys.stderr); print(10)")
    rows = judge(None, main, shrink=False).sets[0].tests
    assert [(row.verdict, row.stderr) for row in rows] == [("WA", "saw 1 2\n"), ("AC", "saw 5 5\n")]


def test_a_started_folder_is_judged_as_its_puzzle(tmp_path):
    main = next(iter(start("committee", tmp_path / "any name")))
    assert judge(None, main, set="sample", shrink=False).puzzle == "committee"
    assert judge(main.parent, main, set="sample", shrink=False).puzzle == "committee"


def test_a_keyword_beats_the_file_even_at_its_default_value(folder):
    main = folder(main_py=SUM[:-1] + " + 1e-7)", upsolve_toml="tolerance = 1e-6\nshrink = false")
    assert judge(None, main).ok
    assert "not shrunk" in judge(None, main, tolerance=0).counterexample.note
    assert (
        "it was not shrunk" not in judge(None, main, tolerance=0, shrink=True).counterexample.note
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("time_limit = 2", "'time_limit' is not a key; choose from .*time-limit"),
        ("unconfined = true", "'unconfined' is not a key"),
        ("time-limit = '2 s'", "time-limit: it must be a number"),
        ("tolerance = 1e6", "tolerance: .*was 1e-6 meant"),
        ("checker = 'gone.py'", "checker: there is no file"),
        ("\ntolerance 3", "line 2"),
    ],
)
def test_a_mistake_in_the_file_is_named(folder, text, words):
    with pytest.raises(InputError, match=f"upsolve.toml: .*{words}"):
        judge(None, folder(upsolve_toml=text))


def test_a_package_cannot_have_its_own_code_run_unconfined(folder, tmp_path):
    main = folder(problem_yaml="name: Sum", upsolve_toml="checker = 'main.py'")
    with pytest.raises(InputError, match="give --checker instead"):
        judge(tmp_path, main)


CHECKER = (
    "import sys; sys.exit(abs(int(open(sys.argv[2]).read())) != int(open(sys.argv[3]).read()))"
)


def test_a_checker_is_found_by_its_name_and_the_file_beats_it(folder):
    main = folder(main_py=SUM.replace("(sum", "(-sum"), checker_py=CHECKER)
    judgement = judge(None, main)
    assert judgement.ok
    assert any("checker.py" in note for note in judgement.notes)
    folder(main_py=main.read_text(), exact_py=CHECKER.replace("abs", ""))
    (main.parent / "upsolve.toml").write_text("checker = 'exact.py'")
    assert not judge(None, main, shrink=False).ok


@pytest.mark.parametrize(
    "tool", [{"checker_py": "pass"}, {"checker_py": "exit(1)"}, {"brute_py": "print(4)"}]
)
def test_a_found_tool_that_fails_the_samples_is_not_believed(folder, tool):
    judgement = judge(None, folder(main_py="print(3)", **tool))
    assert (judgement.verdict, judgement.counterexample.expected) == ("WA", "10\n")
    assert any("It is not used" in note for note in judgement.notes)


def test_two_generators_do_not_stop_the_judge(folder):
    judgement = judge(None, folder(gen_py="", gen_c=""))
    assert (judgement.ok, any("none is used" in note for note in judgement.notes)) == (True, True)


def test_the_file_holds_for_a_stress_test_with_both_tools_given(folder):
    main = folder(upsolve_toml="tolerence = 1e-6")
    with pytest.raises(InputError, match="is not a key"):
        stress(None, main, gen=["echo", "1"], reference=["cat"], seconds=0.1)


@pytest.mark.parametrize(
    ("code", "is_told"), [("open(0).read()[:-1]", True), ("0 * input()", False)]
)
def test_a_failure_for_want_of_a_last_line_break_says_so(folder, code, is_told):
    main = folder(main_py=f"print({code})", **{"tests/1_in": "ab", "tests/1_ans": "ab"})
    advice = judge(None, main, shrink=False).counterexample.advice
    assert any("no line break" in text for text in advice) == is_told


def test_an_input_with_no_answer_is_run_and_shown_and_earns_no_verdict(folder, tmp_path):
    main = folder(**{"tests/3_in": "20 22\n"})
    judgement = judge(None, main)
    assert judgement.ok
    assert [(r.verdict, r.output) for r in judgement.sets[0].tests][2] == (None, "42\n")
    for answer in tmp_path.glob("tests/*.ans"):
        answer.unlink()
    with pytest.raises(Unchecked, match="no verdict"):
        judge(None, main)


@pytest.mark.parametrize(
    ("answer", "output", "hint"),
    [
        ("0.333333", "0.3333333", "--tolerance 1e-6"),
        ("0.5", "0.7", None),
        ("1000000000", "1000000001", None),
        ("YES\n1 4", "YES\n2 3", "--checker"),
        ("YES\n1 4", "NO", None),
    ],
)
def test_a_wrong_answer_that_may_be_right_says_what_would_tell(folder, answer, output, hint):
    main = folder(main_py=f"input(); print({output!r})", **{"tests/1_ans": answer})
    advice = judge(None, main, shrink=False).counterexample.advice
    assert [hint in text for text in advice] == [True] * bool(hint)
