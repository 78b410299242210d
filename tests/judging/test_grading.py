"""Grading a class from folders as they are really handed in."""

import csv
import json
import os
import signal
import subprocess

import pytest

from tests import shortcuts
from tests.judging.programs import quirky
from tests.support import UPSOLVE, needs_confinement, solutions, upsolve
from upsolve import InputError, judging
from upsolve.problems.builtin import problem

pytestmark = needs_confinement

RIGHT = solutions("showdown", "accepted")[0].read_text()
SMALL_ONLY = next(p for p in solutions("showdown") if p.stem == "short_prefix").read_text()
CHEAT = "import sys, upsolve.cli\nsys.argv[1:] = ['solve', 'showdown']\nupsolve.cli.main()\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("round")
    write(root / "double", {"1.in": "2\n", "1.ans": "4\n"})
    write(
        root / "class",
        {
            "=1+1/ShowDown.PY": RIGHT,
            "=1+1/double.py": "print(2 * int(input()))",
            "<b>x/showdown/main.py": SMALL_ONLY,
            "<b>x/double.py": "print('</pre><script>')",
            "Zoe\u0308 O/round 1/showdown.py": "oops oops (",
            "Zoe\u0308 O/double.py.txt": "",
            "cheat/showdown.py": CHEAT,
            "cheat/double.py": "import os; os.kill(os.getppid(), 9)",
            "hangs/showdown.py": "while True: pass",
            "two/showdown.py": RIGHT,
            "two/showdown.cpp": "",
            "__MACOSX/two/._showdown.py": "",
            "notes.txt": "",
        },
    )
    arguments = ["grade", "showdown", "double", "class", "--time-limit", 1, "--seed", 918273645]
    with shortcuts.taken(shortcuts.fast_clock):  # The cheat gets this Python, which has upsolve.
        done = upsolve(*arguments, "--json", "-o", "s.html", cwd=root)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr, (root / "s.html").read_text()


def test_every_student_gets_a_row_and_a_bad_program_costs_only_its_cell(graded):
    board, warnings, _ = graded
    assert board["problems"] == [
        {
            "name": "showdown",
            "max_points": 18,
            "time_limits": {"sample": 1, "small": 1, "large": 1},
        },
        {"name": "double", "max_points": 1, "time_limits": {"tests": 1}},
    ]
    rows = {
        row["name"]: [*(cell["verdict"] for cell in row["problems"].values()), row["total"]]
        for row in board["students"]
    }
    assert rows == {
        "<b>x": ["WA", "WA", 4],
        "=1+1": ["AC", "AC", 19],
        "cheat": ["RTE", "RTE", 0],
        "hangs": ["TLE", "missing", 0],
        "two": ["ambiguous", "missing", 0],
        "Zoë O": ["CE", "missing", 0],
    }
    assert "showdown.cpp and showdown.py could each be the program" in warnings
    assert "but there is double.py.txt" in warnings


def test_every_set_runs_even_after_a_time_out(graded):
    (row,) = (row for row in graded[0]["students"] if row["name"] == "hangs")
    assert [result["verdict"] for result in row["problems"]["showdown"]["sets"]] == ["TLE"] * 3


def test_the_page_keeps_names_as_text_and_the_seed_secret(graded):
    board, _, page = graded
    assert not [text for text in ("<b>x", "</pre><script>", "918273645") if text in page]
    assert "&lt;b&gt;x" in page
    assert board["students"][0]["problems"]["showdown"]["counterexample"]["input"] in page


def test_the_spreadsheet_has_no_formula(tmp_path):
    write(tmp_path, {"class/=1+1/showdown.py": RIGHT, 'class/@é, "a"/x.txt': ""})
    done = upsolve("grade", "showdown", "class", "--set", "small", "-o", "s.csv", cwd=tmp_path)
    assert done.stdout.splitlines()[1].split() == ["=1+1", "AC", "4", "4"]
    with open(tmp_path / "s.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["student", "showdown verdict", "showdown points", "total"],
            ["'=1+1", "AC", "4", "4"],
            ['\'@é, "a"', "missing", "0", "0"],
        ]


def test_work_in_the_wrong_place_gets_a_warning(tmp_path):
    names = ["loose.py", "cy.rar", "Zoë/solution.txt", "Émile/work.7z", "ann/committee.py"]
    write(tmp_path / "class", dict.fromkeys(names, ""))
    board = judging.grade("showdown", tmp_path / "class", set="small")
    assert "cy.rar and loose.py" in board.notes[0]
    near = [(row.student, row.cells["showdown"].note.rpartition(" ")[2]) for row in board.rows]
    assert near == [("ann", "committee.py"), ("Émile", "work.7z"), ("Zoë", "solution.txt")]
    assert "is the class" in judging.grade("showdown", tmp_path, set="small").notes[0]


def test_a_spreadsheet_and_a_page_come_from_one_run(tmp_path):
    write(tmp_path, {"class/ann/showdown.py": RIGHT})
    upsolve("grade", "showdown", "class", "-o", "s.csv", "-o", "s.html", cwd=tmp_path)
    assert "ann,AC,18" in (tmp_path / "s.csv").read_text()
    assert "<h1>Scoreboard" in (tmp_path / "s.html").read_text()


def test_a_folder_that_the_puzzle_hides_gets_a_warning_unless_start_made_it(tmp_path):
    write(tmp_path, {"class/ann/x.txt": "", "showdown/1.in": ""})
    assert "./showdown" in upsolve("grade", "showdown", "class", cwd=tmp_path).stderr
    upsolve("start", "showdown", cwd=tmp_path)
    assert "./showdown" not in upsolve("grade", "showdown", "class", cwd=tmp_path).stderr


def test_wide_characters_keep_the_columns_in_line(tmp_path):
    write(tmp_path, {"class/ann/x.txt": "", "class/山田太郎/x.txt": ""})
    lines = upsolve("grade", "showdown", "class", "--set", "small", cwd=tmp_path).stdout.split("\n")
    assert [line.partition("missing")[0] for line in lines[1:3]] == ["ann       ", "山田太郎  "]


def test_tests_are_made_once_for_the_whole_class(tmp_path, monkeypatch):
    write(tmp_path / "class", {f"{n}/showdown.py": RIGHT for n in range(3)})
    deal = problem.deal

    def logged(*arguments):
        with open(tmp_path / "log", "a") as log:
            log.write(".")
        return deal(*arguments)

    monkeypatch.setattr(problem, "deal", logged)
    board = judging.grade("showdown", tmp_path / "class", set="small")
    assert ([row.total for row in board.rows], (tmp_path / "log").read_text()) == ([4] * 3, "...")


def test_bad_rounds_are_refused(tmp_path):
    with pytest.raises(InputError, match="has no folders"):
        judging.grade("showdown", tmp_path)
    (tmp_path / "ann").mkdir()
    with pytest.raises(InputError, match="two of the problems are called showdown"):
        judging.grade(["showdown", "showdown"], tmp_path)


def test_ctrl_c_leaves_no_process_and_spares_the_old_file(tmp_path):
    (tmp_path / "class/ann").mkdir(parents=True)
    os.mkfifo(alive := tmp_path / "alive")
    start = f"pipe = open({str(alive)!r}, 'w'); time.sleep(600)"
    quirky(tmp_path / "class/ann", start, name="showdown.py")
    (tmp_path / "s.csv").write_text("old")
    command = [
        *UPSOLVE,
        "grade",
        "showdown",
        "class",
        "--time-limit",
        "1000",
        "--unconfined",
        "-o",
        "s.csv",
    ]
    with subprocess.Popen(command, cwd=tmp_path) as process, alive.open() as pipe:
        process.send_signal(signal.SIGINT)
        assert pipe.read() == ""  # This returns once the program is gone.
    assert (process.returncode, (tmp_path / "s.csv").read_text()) == (130, "old")
