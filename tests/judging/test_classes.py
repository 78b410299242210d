"""Classes as Moodle, Canvas and GitHub Classroom give them, graded on a coach's own problem."""

import io
import zipfile
from pathlib import Path

import pytest

from tests.support import needs_confinement, upsolve
from upsolve import InputError, judging
from upsolve.judging.grading import matching
from upsolve.judging.grading.roster import read_roster

SUM = "print(sum(map(int, input().split())))"
WRONG = "print(0)"


def write(folder, files):
    for name, data in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("sum", {"1.in": "1 2\n", "1.ans": "3\n"})


def verdicts(board):
    return {row.student: row.cells["sum"].verdict for row in board.rows}


def said(board):
    return "\n".join(board.remarks())


@pytest.mark.parametrize(
    ("folder", "files", "students"),
    [
        (
            "moodle",
            "Bo Wu_7_assignsubmission_file_/a.py, Bo Wu_7_assignsubmission_onlinetext/b.html, "
            "Al_1_assignsubmission_file/a.py, Al_2_assignsubmission_file_a_1_2_b.py, "
            "Default group_assignsubmission_file/a.py, download.zip",
            ["Al (1)", "Al (2)", "Bo Wu", "Default group"],
        ),
        (
            "canvas",
            "wubo_LATE_12_45_a-1.py, wubo_LATE_12_46_b_1_2_c.py, de_la_cruz_3_4_a.py, "
            "li_5_text.html, "
            "anon_a1B2c_9_a.py, LATE_anon_Zz9_8_a.py, 山田_6_7_a.zip, 山田_6_7_a/a.py",
            ["anon_a1B2c", "anon_Zz9", "de_la_cruz", "li", "wubo", "山田"],
        ),
        ("hw-1-submissions", "hw-1-an-a/a.py, hw-1-an-b/a.py", ["an-a", "an-b"]),
        ("clones", "hw-1-ann/.git/HEAD, hw-1-al-b/a.py", ["al-b", "ann"]),
        ("wrapped", "hw-submissions/hw-ann/a.py", ["ann"]),
        ("plain", "anne-marie/a.py, anne-sophie/a.py", ["anne-marie", "anne-sophie"]),
        ("plain", "team-1/src/a.py, team-2/src/a.py", ["team-1", "team-2"]),
        ("plain", "a_20_1_x/a.py, cy.zip, cy/a.py, s.html, s_files/1.in", ["a_20_1_x", "cy"]),
    ],
)
def test_each_student_is_named_once(folder, files, students):
    write(folder, dict.fromkeys(files.split(", "), ""))
    found, _ = read_roster(Path(folder), Path(folder), ["sum"], [])
    assert [student.name for student in found] == students


@pytest.mark.parametrize(
    ("problems", "files", "found"),
    [
        ("sum max", "Sum/Main.java, Sum/Helper.java, Sum/sample.in", "Sum/Main.java"),
        ("sum max", "sum/Solution.java, max/main.py, sum/test_it.py", "sum/Solution.java"),
        ("sum max", "sum .cpp, sum.exe, sum.in, sum/max.py", "sum .cpp"),
        ("sum max", "sum (1).py, summary.py", "sum (1).py"),
        ("sum max", "SUM.zip/work/a.py", "SUM.zip/work/a.py"),
        ("sum max", "src/main/java/x/Sum.java, SumTest.java", "src/main/java/x/Sum.java"),
        ("sum max", "solution.py", ""),
        ("sum max", "sum.py, old/sum.py", "sum.py, old/sum.py"),
        ("sum max", "sum.py, sum/main.py", "sum.py, sum/main.py"),
        ("sum max", "sum.py, sum-1.py, sum - Copy.py", "sum.py, sum-1.py, sum - Copy.py"),
        ("two-sum max", "TwoSum.java", "TwoSum.java"),
        ("task task-1", "task-1.py, task-1-2.py", ""),
        ("task-1 task", "task-1-2.py, task.py", "task-1-2.py"),
        ("tests", "tests/main.py", "tests/main.py"),
        ("sum", "solution.py, tests/check.py, README.md", "solution.py"),
        ("sum", "tests/test_sum.py, pipes.py", ""),
        ("sum", "Main.java, Helper.java", "Main.java"),
        ("sum", "main.py, solution.py", "main.py, solution.py"),
    ],
)  # fmt: skip
def test_programs_are_found_and_never_chosen_between(problems, files, found):
    write("ann", dict.fromkeys(files.split(", "), "Helper"))
    paths, names = {Path(name): Path("ann", name) for name in files.split(", ")}, problems.split()
    assert ", ".join(map(str, matching.match(paths, names[0], names).programs)) == found


@needs_confinement
def test_a_moodle_zip_leaves_nobody_with_a_silent_zero():
    files = {
        "Ann_1_assignsubmission_file/sum (1).py": SUM,
        "Bo_2_assignsubmission_file/work.zip": zipped({"w/in.zip": zipped({"main.py": SUM})}),
        "Cy_3_assignsubmission_onlinetext/onlinetext.html": SUM,
        "Di_4_assignsubmission_file/sum.zip": "no zip",
        "Ed_5_assignsubmission_file/sum.zip": zipped({"../sum.py": SUM}),
        "Fy_6_assignsubmission_file/sum.py": WRONG,
        "Fy_6_assignsubmission_file/sum_final.py": SUM,
        "Gus_7_assignsubmission_file/sum.zip": zipped({"sum.py": bytes(101 << 20)}),
    }
    write(".", {"all.zip": zipped({f"course/{name}": data for name, data in files.items()})})
    board = judging.grade("sum", "all.zip")
    assert [*verdicts(board).values()] == ["AC", "AC", "missing", "error", "error", "WA", "error"]
    for text in (
        "Bo, sum: work.zip/w/in.zip/main.py was graded",
        "Cy, sum: no program is named for the problem, but there is onlinetext.html",
        "Di, sum: sum.zip was not unpacked, since it is a damaged zip",
        "Ed, sum: sum.zip was not unpacked, since the entry '../sum.py' leads outside",
        "Fy, sum: sum.py was graded, and not sum_final.py",
        "Gus, sum: sum.zip was not unpacked, since it unpacks to more than the limit of 100 MB",
    ):
        assert text in said(board)
    program = board.rows[0].cells["sum"].judgement.program
    assert program == "all.zip/course/Ann_1_assignsubmission_file/sum (1).py"


@needs_confinement
def test_canvas_files_are_put_together_under_their_own_names():
    files = {
        "ann_LATE_1_10_main-2.py": "import helper",
        "ann_LATE_1_11_helper-1.py": SUM,
        "bo_2_12_sum.py": SUM,
        "bo_2_13_sum.py": WRONG,
        "cy_3_14_sum.py": "import helper",
    }
    write("class", files)
    board = judging.grade("sum", "class")
    assert verdicts(board)["ann"] == "AC" != verdicts(board)["cy"]
    assert "bo, sum: sum.py and sum (1).py could each be the program" in said(board)
    assert [row.late for row in board.rows] == [True, False, False]


@needs_confinement
def test_what_a_build_has_left_is_no_candidate():
    write("class/ann", {"a.py": SUM, "env/pyvenv.cfg": "", "env/lib/sum.py": WRONG, " ": ""})
    assert verdicts(judging.grade("sum", "class")) == {"ann": "AC"}


@needs_confinement
def test_a_class_and_its_problem_are_kept_apart():
    write(".", {"sum/class/ann/sum.py": SUM, "bo/sum.py": SUM})
    with pytest.raises(InputError, match="lies in a problem's folder"):
        judging.grade("sum", "sum/class")
    assert verdicts(judging.grade("sum", ".")) == {"bo": "AC"}


@needs_confinement
def test_the_coach_is_told_the_limit_and_when_there_are_only_samples():
    write("class", {"ann/sum.py": "print(3)", "bo/notes.txt": ""})
    told = upsolve("grade", "sum", "class", "--time-limit", 2.5).stderr
    assert "note: sum: The time limit is 2.5 s." in told
    assert "warning: sum: It is graded only on 1 short test" in told
    more = {f"{n}.{kind}": "3\n" for n in range(6) for kind in ("in", "ans")}
    write("sum", more)
    assert "graded only" not in said(judging.grade("sum", "class"))
    write("sum/samples", more)
    assert "graded only on samples" in said(judging.grade("sum", "class", set="samples"))


@needs_confinement
def test_a_class_shares_one_copy_of_a_failing_test():
    write("sum", {"1.in": "7 " * 50_000 + "\n", "1.ans": "7\n" * 50_000})
    write("class", {f"{n}/sum.py": f"print('{n} ' * 50_000)" for n in range(2)})
    board = judging.grade("sum", "class", shrink=True, shrink_seconds=0)
    one, other = (row.cells["sum"].judgement.counterexample for row in board.rows)
    assert one.input == Path("sum/1.in").read_text()
    assert (one.input is other.input, one.expected is other.expected) == (True, True)
    assert len(one.output) == 1 << 16
    assert board.rows[0].cells["sum"].whole_output() == "0 " * 50_000 + "\n"


@needs_confinement
def test_a_problem_has_its_own_settings_and_a_class_has_none():
    write("sum", {"upsolve.toml": "tolerance = 0.01\ntime-limit = 3"})
    planted = {"upsolve.toml": "tolerance = 0.9", "checker.py": "", "tests/1.ans": "3.5\n"}
    write("class", {**planted, "ann/sum.py": "print(3.001)", "bo/sum.py": "print(3.5)"})
    write("class/bo", planted)
    board = judging.grade("sum", "class")
    assert (verdicts(board)["ann"], verdicts(board)["bo"]) == ("AC", "WA")
    assert board.time_limits == {"sum": {"tests": 3}}
    assert verdicts(judging.grade("sum", "class", tolerance=0))["ann"] == "WA"


@needs_confinement
def test_a_test_with_no_answer_needs_a_reference():
    write(".", {"sum/2.in": "2 2\n", "class/ann/sum.py": SUM, "class/bo/sum.py": "print(3)"})
    with pytest.raises(InputError, match=r"2\.in has no answer"):
        judging.grade("sum", "class")
    write("sum", {"reference.py": SUM})
    board = judging.grade("sum", "class")
    assert verdicts(board) == {"ann": "AC", "bo": "WA"}
    assert said(board).count("reference.py") == 1


@needs_confinement
def test_a_seed_gives_secret_tests_or_the_reason_why_not():
    write(".", {"sum/reference.py": SUM, "class/ann/sum.py": "print(3)"})
    assert "It gets no secret tests" in said(judging.grade("sum", "class", seed=987654321))
    write("sum", {"format.txt": "Input\n  a b\nConstraints\n  1 <= a <= 99\n  1 <= b <= 99\n"})
    board = judging.grade("sum", "class", seed=987654321)
    assert verdicts(board) == {"ann": "WA"}
    assert "secret" not in said(board)
    assert "987654321" not in str(board.as_json())


@needs_confinement
def test_a_note_on_several_problems_is_given_once():
    write(".", {"max/1.in": "1 2\n", "max/1.ans": "2\n", "class/ann/notes.txt": ""})
    told = said(judging.grade(["sum", "max"], "class"))
    assert told.count("The time limit is") == told.count("each problem: The time limit is") == 1


@needs_confinement
def test_the_coach_hears_of_a_missing_tolerance_and_a_lost_cell_runs_no_further():
    write("sum", {"1.ans": "0.333333\n", "2.in": "1 2\n", "2.ans": "0.333333\n"})
    write("class", {"ann/sum.py": "print(1 / 3)"})
    board = judging.grade("sum", "class")
    assert "ann, sum: It would pass" in said(board)
    assert len(board.rows[0].cells["sum"].judgement.sets[0].tests) == 1


@needs_confinement
def test_a_case_that_stays_large_gives_way_to_the_test_that_the_class_shares():
    write("sum", {"1.in": "90000\n" + "7 " * 89_999 + "7\n", "1.ans": "90000\n"})
    write("sum", {"2.in": "2\n1 2\n", "2.ans": "2\n", "reference.py": "print(input())"})
    write("class", {"ann/sum.py": "print(min(40_000, int(input())))"})
    (row,) = judging.grade("sum", "class", shrink=True, shrink_seconds=1).rows
    assert row.cells["sum"].judgement.counterexample.input == Path("sum/1.in").read_text()
