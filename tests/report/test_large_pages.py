"""Pages stay small: each input is there once, and large texts are in files beside the page."""

import re
from urllib.parse import unquote

from tests.display.examples import example
from upsolve import judging, report
from upsolve.judging import Cell, Judgement, Row, Scoreboard, Verdict

LARGE = "".join(f"{number}\n" for number in range(20_000))


def judged(failure):
    return Judgement(puzzle="sum", program="a.py", verdict=Verdict.WA, counterexample=failure)


def board(failures):
    cells = {name: Cell(verdict="WA", judgement=judged(each)) for name, each in failures.items()}
    rows = tuple(Row(name, {"sum": cell}) for name, cell in cells.items())
    return Scoreboard(problems={"sum": 1}, rows=rows)


def downloads(page):
    """The text of each download that is beside the page, by its name."""
    links = re.findall('download="(.*?)" href="(?!data:)(.*?)"', page.read_text("utf-8"))
    return {name: (page.parent / unquote(link)).read_text("utf-8") for name, link in links}


def test_a_report_has_its_large_texts_whole_beside_it(tmp_path):
    wrong, page = LARGE.replace("\n7777\n", "\n-1\n"), tmp_path / "my #1 page.html"
    folder = report.write_report(judged(example(wrong, LARGE, input="9\n" + LARGE)), page)
    assert folder == tmp_path / "my #1 page_files"
    whole = {"failing.in": "9\n" + LARGE, "failing.printed.txt": wrong, "failing.ans": LARGE}
    assert downloads(page) == whole
    assert page.stat().st_size < 30_000
    assert "<mark>-1</mark>" in page.read_text("utf-8")


def test_the_files_beside_a_page_are_not_taken_for_tests(tmp_path):
    (tmp_path / "1.in").write_text("1\n")
    (tmp_path / "1.ans").write_text("1\n")
    report.write_report(judged(example(LARGE + "1", LARGE, input=LARGE + "2")), tmp_path / "r.html")
    judgement = judging.judge(tmp_path, lambda text: "1")
    assert (judgement.verdict, [each.cases for each in judgement.sets]) == ("AC", [1])
    assert "r_files" not in " ".join(judgement.notes)


def test_a_small_report_is_one_file(tmp_path):
    assert report.write_report(judged(example()), tmp_path / "r.html") is None
    assert [path.name for path in tmp_path.iterdir()] == ["r.html"]


def test_a_later_page_leaves_the_files_of_an_earlier_one(tmp_path):
    report.write_report(judged(example(input=LARGE)), tmp_path / "r.html")
    kept = (tmp_path / "r.html").rename(tmp_path / "kept.html")
    report.write_report(judged(example(input="1\n" + LARGE)), tmp_path / "r.html")
    assert downloads(kept) == {"failing.in": LARGE}


def test_students_who_fail_on_one_input_share_it():
    shared = example(input="314159 271828\n")
    page = report.scoreboard_html(board({"Ann": shared, "Bo": example(), "Cy Li": shared}))
    assert page.count("314159") == 1
    assert set(re.findall('download="(.*?)"', page)) >= {
        "Ann-and-1-other-sum.in",
        "Bo-sum.in",
        "Cy-Li-sum.printed.txt",
    }
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall('id="(.*?)"', page))
    assert not re.search(r"\b[Yy]our\b", page)


def test_a_scoreboard_of_many_middling_inputs_stays_small(tmp_path):
    failures = {f"../s{n}": example(input=f"{n}\n{LARGE[:45_000]}") for n in range(100)}
    folder = report.write_scoreboard(board(failures), page := tmp_path / "scores.html")
    assert page.stat().st_size < 2_000_000
    assert downloads(page)["s99-sum.in"] == failures["../s99"].input
    assert set(tmp_path.iterdir()) == {page, folder}
