"""`upsolve explain`, and what every puzzle's words and pictures must do."""

import os
import pty
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.report import gallery
from tests.support import ROOT, UPSOLVE, every_puzzle, upsolve
from upsolve import (
    PUZZLES,
    InputError,
    Unproven,
    committee,
    factory,
    gardener,
    pipes,
    report,
    showdown,
)
from upsolve.core.puzzle import load_puzzle
from upsolve.judging import generate
from upsolve.report import cases
from upsolve.showdown.solving.solver import possible_counts
from upsolve.showdown.teaching import brackets

SVG = "{http://www.w3.org/2000/svg}"


def example(name):
    return ROOT / "examples" / f"{name}.in"


def parts(result):
    """The labels of what can be picked out in a result's picture."""
    groups = ElementTree.fromstring(report.svg(result)).iterfind(".//*[@tabindex]")
    return [group.findtext(f"{SVG}title") for group in groups]


def prose(result):
    texts = ElementTree.fromstring(report.svg(result)).iter(f"{SVG}text")
    return " ".join(text.text for text in texts if "prose" in text.get("class", ""))


@every_puzzle
def test_every_result_gives_short_ascii_and_a_small_svg(name):
    for result in gallery.from_families(name) + gallery.extremes(name):
        text, svg = report.text(result), report.svg(result)
        assert re.fullmatch("[ -~\n]{1,9000}", text)
        assert max(map(len, text.splitlines())) <= 100
        assert text.splitlines()[0].endswith(": impossible") == bool(result.reason)
        root = ElementTree.fromstring(svg)
        assert root.findtext(f"{SVG}title").startswith(load_puzzle(name).title)
        assert root.findtext(f"{SVG}desc") in " ".join(text.split())
        assert len(svg) < 120_000
        assert not re.search(r"\bid=|\bnan\b|\binf\b", svg)


@every_puzzle
def test_every_method_s_result_draws_itself(name):
    puzzle = load_puzzle(name)
    for case in puzzle.read(example(name).read_text()):
        for method in puzzle.methods:
            if method.fits(case):
                result = puzzle.solve(case, method.name)
                assert result._repr_svg_() == report.svg(result)


@pytest.mark.parametrize(
    ("name", "index"),
    [("pipes", -1), ("showdown", -2), ("committee", -1), ("gardener", -1), ("factory", -1)],
)
def test_a_large_case_says_what_is_left_out(name, index):
    result, small = gallery.extremes(name)[index], gallery.extremes(name)[0]
    for show in (report.text, prose):
        assert re.search("Cropped|Summarised", show(result))
        assert not re.search("Cropped|Summarised", show(small))


def test_pipes_marks_each_click():
    result = pipes.solve(pipes.Board(["A||A", "b---", "-|||", "b---"]))
    assert report.text(result).splitlines()[-4:] == [
        "  1  A * * A                 1  A - - A",
        "  2  b - - -                 2  b - - -",
        "  3  * | | |                 3  | | | |",
        "  4  b - - -                 4  b - - -",
    ]
    assert report.svg(result).count('class="outline"') == 2 * 3  # before and after


def test_a_crop_keeps_the_fault_in_view():
    crossing = report.text(gallery.extremes("pipes")[-1])
    assert re.search(r"^ +1701 [ .]*A[ -]+#[ -]+A", crossing, re.MULTILINE)
    assert parts(gallery.extremes("gardener")[-3]) == ["pair 15001-27001", "pair 15002-27002"]
    one_lesson = factory.solve(factory.Factory(["1" * 300] * 299 + ["1" * 299 + "0"]))
    assert "block of 25 workers with 1 lesson in view" in parts(one_lesson)


@pytest.mark.parametrize("rounds", range(1, 12))
def test_the_finals_are_those_of_the_whole_tournament(rounds):
    for counts in possible_counts(rounds):
        result = showdown.solve(showdown.Tournament(rounds, *counts))
        finals = brackets.finals(result)
        assert finals.entrants == showdown.play(result.answer).rounds[max(rounds - 4, 0)]


def test_committee_marks_the_ends_and_plots_each_split():
    result = committee.solve(committee.Department([0.9, 0.5, 0.2, 0.6], seats=2))
    assert parts(result) == [
        *("members: 1 low", "members: 2 out", "members: 1 high"),
        *("M = 0: 0.42", "M = 1: 0.74", "M = 2: 0.5"),
        *("0 yes: 0.08", "1 yes: 0.74", "2 yes: 0.18"),
    ]


def test_the_normal_approximation_is_near_the_exact_chance_of_a_tie():
    result = gallery.extremes("committee")[-1]
    votes = dict(re.findall(r"(\d+-\d+) yes: (.*)", "\n".join(parts(result))))
    assert max(map(float, votes.values())) == pytest.approx(result.answer, rel=1e-3)
    assert "normal approximation" in prose(result)


def test_a_contest_garden_shows_every_pair_at_fault_or_joined():
    for result in gallery.from_families("gardener") + gallery.extremes("gardener")[:6]:
        word, pairs = (
            ("pair", result.reason.pairs) if result.reason else ("path", result.case.pairs)
        )
        assert sorted(parts(result)) == sorted(f"{word} {min(p) + 1}-{max(p) + 1}" for p in pairs)


def test_a_contest_factory_shows_every_lesson_and_a_bad_day():
    for result in gallery.from_families("factory"):
        labels = " ".join(parts(result))
        assert sum(map(int, re.findall(r"with (\d+) lesson", labels))) == result.answer
        assert ("is stuck" in labels) == (result.answer > 0)
        matrix = report.text(result).partition("a lesson)")[2]
        assert (matrix.count("+"), matrix.count("#")) == (result.answer, result.case.skill_count)


def test_an_unproven_plan_is_never_called_the_best():
    unproven = Unproven(factory.solve(factory.Factory(["110", "000", "010"])), lower_bound=0)
    for shown in report.text(unproven), report.svg(unproven), report.html([unproven]):
        assert "nproven, from 0 to 2" in shown
        assert "cheapest" not in shown


@pytest.mark.parametrize("thing", [None, 3, gardener.Garden(1, 1, [(0, 1), (2, 3)])])
def test_only_results_can_be_explained(thing):
    with pytest.raises(InputError, match="expected what a puzzle's solve returns"):
        report.svg(thing)


def test_many_cases_are_listed_and_then_counted(monkeypatch):
    monkeypatch.setattr(cases, "MOST_DRAWN", 2)
    monkeypatch.setattr(cases, "MOST_LISTED", 4)
    results = [pipes.solve(pipes.Board(["A|A"]))] * 7
    note = "only the first 2 of 7 cases are drawn, and the first 4 are listed"
    page, text = report.html(results), "".join(map("".join, cases.transcript(results)))
    assert (page.count("<section"), page.count(">Before<"), note in page) == (4, 2, True)
    assert (text.count("Case #"), text.count("before"), note in text) == (4, 2, True)
    monkeypatch.setattr(cases, "MOST_PICTURE_BYTES", 1)
    assert "only the first 1 of 7 cases are drawn" in report.html(results)


def test_the_pictures_in_the_docs_are_fresh():
    folder = ROOT / "docs" / "pictures"
    pictures = {f"{name}.svg": report.svg(gallery.documented()[name]) for name in PUZZLES}
    found = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.svg")}
    assert found == pictures, "run: python docs/pictures/regenerate.py"


@every_puzzle
def test_the_command_explains_every_case(name):
    puzzle = load_puzzle(name)
    texts = [report.text(puzzle.solve(case)) for case in puzzle.read(example(name).read_text())]
    done = upsolve("explain", name, example(name))
    assert done.stdout == "".join(f"Case #{n}: {text}\n\n" for n, text in enumerate(texts, 1))
    assert (done.returncode, done.stderr) == (0, "")


def test_one_case_keeps_its_number(tmp_path):
    given = "explain", "showdown", example("showdown"), "--case", 2
    assert re.findall(r"Case #\d", upsolve(*given).stdout) == ["Case #2"]
    upsolve(*given, "-o", tmp_path / "a.HTML")
    assert re.findall(r'id="(.*?)"', (tmp_path / "a.HTML").read_text()) == ["case-2"]
    assert upsolve(*given, "-o", tmp_path / "a.svg").stderr == ""
    assert "Impossible" in (tmp_path / "a.svg").read_text()


def test_a_picture_is_of_case_1_and_says_so(tmp_path):
    done = upsolve("explain", "showdown", "-o", tmp_path / "a.svg", stdin="2\n1 1 1 0\n1 2 0 0\n")
    assert done.stderr == "upsolve: drew case 1 of 2; choose another with --case\n"
    assert ". PR</title>" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--case", "0"], "there is no case 0: the input has 2 cases"),
        (["--case", "3", "-o", "old.html"], "there is no case 3: the input has 2 cases"),
        (["-o", "a.png"], "must end in .svg, .html or .htm"),
        (["-o", "nowhere/a.svg"], "its folder does not exist"),
        (["-o", "./in.html"], "would overwrite the input"),
        (["-o", "old.html"], "in.html, line 3, case 2: R+P+S must be"),
    ],
)
def test_a_refusal_leaves_every_file_whole(tmp_path, arguments, message):
    files = {"in.html": "2\n1 1 1 0\n1 1 1 1\n", "old.html": "old"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = upsolve("explain", "showdown", "in.html", *arguments, cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_redirected_input_is_not_overwritten(tmp_path):
    (path := tmp_path / "in.svg").write_text("1 1 1 0\n")
    with path.open() as stream:
        done = subprocess.run([*UPSOLVE, "explain", "showdown", "-o", path], stdin=stream)
    assert (done.returncode, path.read_text()) == (2, "1 1 1 0\n")


def test_running_out_of_time_is_status_3():
    hard = generate("factory", size=600, family="distinct-shapes")
    done = upsolve("explain", "factory", "--time-limit", "1e-9", stdin=hard)
    low, high = re.search(r"unproven, from (\d+) to (\d+)\n", done.stdout).groups()
    assert f"the best found is {high} and the lower bound is {low}" in done.stderr
    assert done.returncode == 3


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_bold_headings_unless_it_asks_for_none(no_colour):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_colour}
    command = [*UPSOLVE, "explain", "showdown"]
    subprocess.run(command, input=b"1 1 1 0", stdout=theirs, env=environment, check=True)
    assert os.read(ours, 4096).startswith(b"Case #1" if no_colour else b"\x1b[1mCase #1")
    os.close(ours)
    os.close(theirs)


def test_drawing_code_loads_only_to_draw():
    script = """if True:
        import sys
        from upsolve import pipes
        import upsolve.cli.commands.explain, upsolve.cli.commands.judge
        result = pipes.solve(pipes.Board(["A|A"]))
        print("drawsvg" in sys.modules, bool(result._repr_svg_()), "jinja2" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", script]) == b"False True False\n"
