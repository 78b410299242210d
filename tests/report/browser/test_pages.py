"""The pictures and pages, as a browser shows them."""

import re
from dataclasses import replace

import pytest

from tests.display import examples
from tests.report import gallery
from tests.report.browser.probes import (
    BROKEN_WORDS,
    HIDDEN_TEXT,
    LOWEST_CONTRAST,
    MISPLACED_LABELS,
    PARTED_STEPS,
    PICKED_OUT_IS_IN_SIGHT,
    SMALLEST_SCALE,
    WRAPPED_BOXES,
    emulate,
    fits,
    style,
)
from tests.support import every_puzzle
from upsolve import PUZZLES, factory, gardener, judging, pipes, report, showdown
from upsolve.report.failures import notebook_html

MARKUP = "</pre></title><img src=x onerror=alert(1)><script>alert(1)</script>"


def faded(page):
    """Whether each of the first two parts in sight has faded."""
    return [float(style(page.locator(".part:visible").nth(n), "opacity")) < 0.5 for n in (0, 1)]


def failures():
    garden = gallery.nested_garden(1, 100)
    return [
        gallery.failure("gardener", gardener.write([garden]), "Case #1:\n" + "/\\" * 50),
        gallery.failure("showdown", "1\n4 5 6 5\n", "Case #1: PRPSPRRSPRPSRSPS"),
        gallery.failure("showdown", "1\n12 1365 1366 1365\n", "Case #1: " + "PR" * 2047 + "SS"),
        gallery.failure("committee", "1\n2 2\n0.5 0.5\n", "Case #1: 1\n"),
        gallery.failure("pipes", "1\n1 3\nA|A\n", "9" * 5000, program="long" * 100),
        gallery.loose_failure(input="x" * 200_000, stderr="y" * 900),
    ]


@every_puzzle
def test_no_label_overlaps_and_nothing_is_clipped(visit, name):
    results = gallery.from_families(name) + gallery.extremes(name)
    results += gallery.walkthroughs(name)[::5]
    assert visit(report.html(results)).evaluate(MISPLACED_LABELS) == []
    # One copy of the style serves all the pictures, and a hundred would slow the browser down.
    first, *rest = map(report.svg, results)
    sheets = first + re.sub("<style>.*?</style>", "", "".join(rest), flags=re.S)
    assert visit(sheets).evaluate(MISPLACED_LABELS) == []


def test_misplaced_labels_would_be_noticed(visit):
    labels = '<text x="9" y="20">b</text><text x="9" y="24">c</text><text>d</text>'
    page = visit(f'<svg aria-label="a">{labels}')
    assert page.evaluate(MISPLACED_LABELS) == ["a: c overlaps b", "a: d is clipped"]


def pages():
    """One page of every kind."""
    yield report.html(
        [result for name in PUZZLES for result in gallery.extremes(name)[-7::2]], source="x" * 300
    )
    yield report.html(walk for name in PUZZLES for walk in gallery.walkthroughs(name)[-2:])
    yield from map(report.judgement_html, failures())


def test_pages_fit_a_phone(visit):
    for text in pages():
        page = visit(text, width=340)
        assert fits(page)
        assert page.evaluate(MISPLACED_LABELS) == []
        assert page.evaluate(HIDDEN_TEXT, "Width") == []
        assert page.evaluate(SMALLEST_SCALE) > 0.8


@every_puzzle
@pytest.mark.parametrize("document", [report.statement_html, report.editorial_html])
def test_a_statement_or_editorial_reads_well_everywhere(visit, name, document):
    text = document(name)
    for width, scheme in (1000, "light"), (340, "dark"):
        page = visit(text, width=width, scheme=scheme)
        assert fits(page)
        assert page.evaluate(MISPLACED_LABELS) == page.evaluate(HIDDEN_TEXT, "Width") == []
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
    last = page.locator("nav a").last
    last.press("Enter")
    assert page.locator(":target h2").inner_text() == last.inner_text()
    emulate(page, "print")
    assert {style(block, "overflow") for block in page.locator("pre:visible").all()} == {"visible"}


def test_a_wide_scoreboard_keeps_its_names_readable_and_opens_each_failure(visit):
    judgement = gallery.loose_failure(input="1 2\n")
    cells = dict.fromkeys(PUZZLES, judging.Cell(verdict=judgement.verdict, judgement=judgement))
    rows = judging.Row("Alexandra", cells), judging.Row("Bo", cells)
    board = judging.Scoreboard(problems=dict.fromkeys(PUZZLES, 20), rows=rows)
    page = visit(report.scoreboard_html(board), width=340)
    assert fits(page)
    assert page.locator(".scores td").first.bounding_box()["height"] < 40  # It is on one line.
    page.locator("td a").last.press("Enter")
    assert page.locator("details[open].card textarea").first.input_value() == "1 2\n"


def test_totals_stay_beside_names_and_no_word_breaks_in_print(visit):
    problems = [f"shortestpaths{number}" for number in range(12)]
    cells = dict.fromkeys(problems, judging.Cell(verdict="ambiguous", points=12.5))
    cells |= dict.fromkeys(problems[2:], judging.Cell(verdict="AC", points=100))
    rows = (judging.Row("Alexandra Konstantinopoulou", cells),)
    board = judging.Scoreboard(problems=dict.fromkeys(problems, 100), rows=rows)
    page = visit(report.scoreboard_html(board), width=340)
    page.locator(".scroll").evaluate("box => box.scrollLeft = 9999")
    name, total = (page.locator("td").nth(place).bounding_box() for place in (0, 1))
    assert 0 < name["x"] + name["width"] == pytest.approx(total["x"], abs=1)
    assert total["x"] + total["width"] < 240
    page.set_viewport_size({"width": 700, "height": 800})
    emulate(page, "print")
    assert fits(page)
    assert page.evaluate(BROKEN_WORDS) == []


def test_drawn_cases_read_well_everywhere(visit):
    structures = examples.structures()
    judgements = [
        gallery.loose_failure(structures=tuple(structures[start : start + 4]))
        for start in range(0, len(structures), 4)
    ]
    text = "".join(map(notebook_html, judgements))
    assert "not drawn" not in text
    for width, scheme in (1000, "light"), (340, "dark"):
        page = visit(text, width=width, scheme=scheme)
        assert fits(page)
        assert page.evaluate(MISPLACED_LABELS) == []
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        assert page.evaluate(SMALLEST_SCALE) > 0.75


def test_a_phone_shows_the_marks_in_a_wide_grid_and_wraps_no_row(visit):
    row = "." * 300 + "\n"
    shown = examples.example(row * 70 + "." * 200 + "#" + "." * 99 + "\n", row * 71)
    judgement = replace(gallery.loose_failure(), counterexample=shown)
    page = visit(report.judgement_html(judgement), width=340)
    assert [0 < b.bounding_box()["x"] < 300 for b in page.locator("mark b").all()] == [True, True]
    assert page.locator(".excerpt").first.bounding_box()["height"] < 8 * 18


def test_a_report_in_a_notebook_leaves_the_page_round_it_alone(visit):
    fragment = notebook_html(gallery.loose_failure(structures=(examples.random_tree(5, 1),)))
    page = visit(f'<h2 class="wrong">a</h2>{fragment}')
    outside, inside = (style(page.locator("h2.wrong").nth(place), "color") for place in (0, 1))
    assert (outside, inside) == ("rgb(0, 0, 0)", "rgb(207, 34, 46)")
    assert page.locator("svg circle").count() == 5


def test_print_loses_no_text_even_in_dark_mode(visit):
    long = "1 2 3 4 5 6 7 8 9 " * 30 + "\n"
    judgement = gallery.loose_failure(
        input=long * 70 + "the end", output=long * 50, stderr=long * 50
    )
    for text in report.judgement_html(failures()[0]), report.judgement_html(judgement):
        page = visit(text, width=700, scheme="dark")
        emulate(page, "print", "dark")
        assert page.evaluate(HIDDEN_TEXT, "Width") == page.evaluate(HIDDEN_TEXT, "Height") == []
        assert {style(ink, "color") for ink in page.locator("body, svg").all()} == {
            "rgb(31, 36, 48)"
        }
    assert page.locator("textarea").input_value() == long * 70 + "the end"
    emulate(page)
    assert page.evaluate(HIDDEN_TEXT, "Height")


def test_the_input_can_be_copied_and_saved_exactly(visit):
    given = "\n\n 1\t2  \n" + "9" * 5000 + "\n" * 100 + "caf\u00e9 <&>\n"
    page = visit(report.judgement_html(gallery.loose_failure(input=given)))
    page.evaluate("document.body.append(document.createElement('textarea'))")
    for key in ("Tab", "ControlOrMeta+A", "ControlOrMeta+C"):
        page.keyboard.press(key)
    page.locator("textarea").last.press("ControlOrMeta+V")
    assert page.locator("textarea").last.input_value() == given
    with page.expect_download() as download:
        page.click("a[download]")
    assert download.value.path().read_bytes() == given.encode()


@every_puzzle
@pytest.mark.parametrize("form", [".html", ".svg"])
def test_pointing_picks_out_a_part(visit, name, form):
    result = gallery.documented()[name]
    page = visit(report.svg(result) if form == ".svg" else report.html([result]), form)
    assert faded(page) == [False, False]
    page.locator(".part").nth(1).locator("circle, rect").last.hover(force=True)
    assert faded(page) == [True, False]


@pytest.mark.parametrize("width", [360, 1000])
def test_tab_stops_once_at_a_picture_and_arrows_pick_out_its_parts(visit, width):
    page = visit(report.html([gardener.solve(gallery.nested_garden(1, 100))] * 2), width=width)
    page.locator("pre").first.focus()
    page.keyboard.press("Tab")
    assert faded(page) == [False, True]
    assert style(page.locator(".part:visible").first, "outlineStyle") == "dashed"
    page.keyboard.press("ArrowRight")
    assert faded(page) == [True, False]
    page.keyboard.press("Tab")
    assert page.locator("#case-1 pre:focus").inner_text().strip("/\\") == ""
    page.keyboard.press("Tab")
    assert page.locator("#case-2 :focus").count() == 1


def test_labels_are_legible_in_light_and_dark(visit):
    results = [result for name in PUZZLES for result in gallery.extremes(name)[:6]]
    text, papers = report.html(results), set()
    for scheme in ("light", "dark"):
        page = visit(text, scheme=scheme)
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        paper = style(page.locator(".card").first, "backgroundColor")
        sheet = visit(report.svg(results[0]), ".svg", scheme=scheme).locator(".sheet")
        assert style(sheet, "fill") == paper
        papers.add(paper)
    assert len(papers) == 2


def test_a_picture_s_style_leaves_the_page_round_it_alone(visit):
    svg = report.svg(gallery.documented()["pipes"])
    page = visit(f'<p class="bad strong ink">a</p>{svg}{svg}')
    assert style(page.locator("p"), "color") == "rgb(0, 0, 0)"
    assert page.locator("[id]").count() == 0


def test_names_and_output_stay_text(visit):
    judgement = gallery.failure("pipes", "1\n1 3\nA|A\n", MARKUP, stderr=MARKUP, program=MARKUP)
    explained = report.html(gallery.extremes("pipes")[:1], source=MARKUP)
    for text, copies in (report.judgement_html(judgement), 5), (explained, 1):
        page = visit(text)
        assert page.locator("script, img").count() == 0
        assert page.inner_text("body").count(MARKUP) == copies


@pytest.mark.parametrize(
    "result",
    [
        lambda: gardener.solve(gallery.garden(25, 1)),
        lambda: factory.solve(gallery.sparse_factory(25, 22)),
    ],
    ids=["garden", "factory"],
)
def test_the_part_that_the_keyboard_picks_out_is_in_the_window(visit, result):
    page = visit(report.html([result()]), width=360, height=240)
    page.locator("pre").first.focus()
    for key in "Tab", "ArrowUp", "ArrowUp", *["ArrowDown"] * 9:
        page.keyboard.press(key)
        page.wait_for_function(PICKED_OUT_IS_IN_SIGHT)


def test_the_list_of_cases_can_be_skipped_and_returned_to(visit):
    page = visit(report.html([pipes.solve(pipes.Board(["A|A"]))] * 60), height=300)
    for key in "Tab", "Enter", "Tab":
        page.keyboard.press(key)
    assert page.locator("#case-1 :focus").inner_text() == "Back to the list"
    page.locator("#case-57 a").press("Enter")
    page.wait_for_function("scrollY < 400")
    page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "58"


@pytest.mark.parametrize("columns", [60, 150, 500])
def test_a_wide_board_s_rows_never_wrap(visit, columns):
    rows = ["A" + ("-|" * columns)[: columns - 2] + "A", "|" * columns, "-" * columns]
    results = pipes.solve(pipes.Board(rows)), gardener.solve(gallery.garden(1, 100))
    page = visit(report.html(results), width=340)
    assert fits(page)
    assert page.evaluate(WRAPPED_BOXES) == ["1 100"]  # That is a list of numbers, which may wrap.
    page.set_viewport_size({"width": 700, "height": 800})
    emulate(page, "print")
    assert page.evaluate(WRAPPED_BOXES) == ["1 100"]
    assert fits(page)
    strips = [box.inner_text().split()[-3:] for box in page.locator("#case-1 pre:visible").all()]
    assert list(map("".join, zip(*strips, strict=True))) == rows


def test_in_print_a_step_stays_with_its_picture(visit):
    walk = report.steps(showdown.Tournament(3, 3, 2, 3), "backward")
    for text in report.html([walk]), report.editorial_html("showdown"):
        page = visit(text, width=700)
        emulate(page, "print")
        assert page.evaluate(PARTED_STEPS) == []
