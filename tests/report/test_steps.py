"""`upsolve explain --method`, and `report.steps`."""

import math
import re
from itertools import permutations
from xml.etree import ElementTree

import pytest

from tests.report import gallery
from tests.support import every_puzzle, upsolve
from upsolve import InputError, LimitError, committee, factory, gardener, pipes, report, showdown
from upsolve.canvas.explainer import load_explainer
from upsolve.core.puzzle import load_puzzle
from upsolve.judging import generate


def words(case, method):
    return " ".join(step.words for step in report.steps(case, method).steps)


def sketches(case, method):
    steps = report.steps(case, method).steps
    return [[line.split() for line in step.sketch.splitlines()] for step in steps if step.picture]


@every_puzzle
def test_every_method_has_steps_that_end_in_its_own_result(name):
    puzzle = load_puzzle(name)
    assert set(load_explainer(name).narrators) == {method.name for method in puzzle.methods}
    for walkthrough in gallery.walkthroughs(name):
        assert walkthrough.outcome == puzzle.solve(walkthrough.outcome.case, walkthrough.method)
        assert 1 <= len(walkthrough.steps) <= 50
        assert not walkthrough.steps[-1].cut
        text, svg = report.text(walkthrough), report.svg(walkthrough)
        assert re.fullmatch("[ -~\n]{1,60000}", text)
        assert max(map(len, text.splitlines())) <= 100
        assert not re.search(r"\bnan\b|\binf\b|None\b[^ ]", svg)
        assert "Step 1" in "".join(ElementTree.fromstring(svg).itertext())


def test_grid_shows_the_required_directions_after_each_route():
    board = pipes.Board(["A|-A", "b--|", "-|||", "b---"])
    grids = ["/".join("".join(row[1:]) for row in rows[2:]) for rows in sketches(board, "grid")]
    assert grids == ["A--A/b.../..../b...", "A--A/b.../|.../b...", "A*-A/b.../*.../b..."]


def test_forward_gives_each_round_s_three_match_counts():
    tables = sketches(showdown.Tournament(3, 3, 3, 2), "forward")[:3]
    assert ["".join(row[2] for row in table[1:]) for table in tables] == ["121", "011", "001"]


def test_backward_grows_the_tree_and_then_swaps():
    trees = sketches(showdown.Tournament(3, 3, 3, 2), "backward")
    leaves = ["".join(tree["swapped" in tree[0]]) for tree in trees]
    assert leaves[:5] == ["RSSPSPPR", "PRRSRSSP", "SP", "SPPR", "SPPRPRRS"]
    assert leaves[5:] == ["PSPRPRRS", "PRPSPRRS", "PRPSPRRS"]
    assert ["swapped" in tree[0] for tree in trees[5:]] == [True, True, False]


def test_scan_shows_each_table_and_each_split_s_chance():
    first, *_, curve = sketches(committee.Department([0.9, 0.5, 0.2, 0.6], 2), "scan")
    assert first[1:3] == [["1", "0.6", "0.4", "0.6"], ["2", "0.9", "0.42", "<-", "tie"]]
    assert [row[:2] for row in curve[1:]] == [["0", "0.42"], ["1", "0.74"], ["2", "0.5"]]


@pytest.mark.parametrize("method", ["scan", "search", "fast"])
def test_a_tiny_chance_is_not_shown_as_0(method):
    *_, last = sketches(committee.Department([1e-200] * 6, 4), method)
    assert re.search(r"6(\.0*)?e-400|10\^-399\.2218", str(last))


def test_walk_shows_the_maze_after_each_pair():
    garden = gardener.Garden(2, 2, [(7, 0), (3, 4), (1, 2), (6, 5)])
    mazes = ["".join(rows[1][1:3] + rows[2][1:3]) for rows in sketches(garden, "walk")]
    assert mazes == [".\\..", ".\\./", ".\\\\/", "/\\\\/"]


def test_subsets_shows_the_shapes_and_the_groups_chosen():
    case = factory.Factory(["110", "000", "010"])
    assert sketches(case, "subsets")[0][1:] == [["2", "2", "1"], ["0", "1", "1"], ["1", "0", "1"]]
    assert re.findall(r"group made of (.*?)\.", words(case, "subsets")) == [
        "(2,2)",
        "(0,1) and (1,0)",
    ]


@pytest.mark.parametrize(
    ("case", "method", "stop"),
    [
        (pipes.Board(["-A-", "B-B", "-A-"]), "grid", "both need the pipe at row 2, column 2"),
        (pipes.Board(["A-", "-A"]), "grid", "shares no row or column"),
        (pipes.Board(["A-", "-A"]), "brute", "after 4 tries"),
        (showdown.Tournament(2, 2, 0, 2), "forward", "Round 2 .* -1 S-P"),
        (showdown.Tournament(2, 2, 0, 2), "backward", "None of the three champions"),
        (gardener.Garden(1, 3, [(0, 3), (1, 2), (4, 7), (5, 6)]), "walk", "reaches 8, not 4"),
        (gardener.Garden(1, 3, [(0, 3), (1, 2), (4, 7), (5, 6)]), "fast", "room for 1 of the 3"),
    ],
)
def test_an_impossible_case_shows_where_the_method_stops(case, method, stop):
    assert re.search(stop, report.steps(case, method).steps[-1].words)


def test_a_long_loop_is_cut_short_but_its_failure_is_kept():
    *_, cut, stop = report.steps(gallery.garden(60, 60, swap=(200, 203)), "walk").steps
    assert (cut.cut, cut.words) == (True, "Cut short: 98 more pairs left out.")
    assert "the method stops" in stop.words


def test_brute_counts_its_tries():
    chances = [0.1, 0.3, 0.5, 0.6, 0.9, 0.8]
    assert f"After {math.comb(6, 4)} committees" in words(committee.Department(chances, 4), "brute")
    place = sorted(set(permutations("RRRPPPSS"))).index(tuple("PRPSPRRS")) + 1
    assert f"Try {place} is PRPSPRRS" in words(showdown.Tournament(3, 3, 3, 2), "brute")


def test_the_library_refuses_what_solve_refuses():
    with pytest.raises(LimitError, match="the brute method needs N <= 3"):
        report.steps(showdown.Tournament(4, 5, 6, 5), "brute")
    with pytest.raises(InputError, match="expected a case of one of the puzzles, not str"):
        report.steps("PR")
    with pytest.raises(InputError, match="expected a Board, not Result"):
        report.steps(pipes.solve(pipes.Board(["-"])))


def test_the_command_shows_the_steps_in_every_form(tmp_path):
    given, case = ("explain", "showdown", "--method", "forward"), showdown.Tournament(2, 1, 1, 2)
    text = report.text(report.steps(case, "forward"))
    assert upsolve(*given, stdin="2 1 1 2").stdout == f"Case #1: {text}\n\n"
    for name in ("a.svg", "a.html"):
        upsolve(*given, "-o", tmp_path / name, stdin="2 1 1 2")
        assert "(R+S-P)/2" in (tmp_path / name).read_text()


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("scan", "there is no showdown method 'scan'; choose from fast, forward, backward, brute"),
        (
            "brute",
            "case 1: the brute method needs N <= 3; use the method fast, forward or backward",
        ),
    ],
)
def test_the_command_refuses_in_one_line(method, message):
    done = upsolve("explain", "showdown", "--method", method, stdin="1\n4 5 6 5\n")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_an_unproven_search_shows_where_it_stopped():
    hard = generate("factory", size=600, family="distinct-shapes")
    done = upsolve("explain", "factory", "--method", "search", "--time-limit", "1e-9", stdin=hard)
    assert (done.returncode, "The method stops here" in done.stdout) == (3, True)
    assert "best plan" not in done.stdout.partition("The method stops here")[2]


def test_order_gives_the_first_line_up_with_the_same_matches():
    def flips(lineup):
        if len(lineup) == 1:
            return {lineup}
        left, right = flips(lineup[: len(lineup) // 2]), flips(lineup[len(lineup) // 2 :])
        return {x for a in left for b in right for x in (a + b, b + a)}

    for lineup in ("S", "SSRP", "SPPRPRRS", "SRSRPSSPRRSPSRPP"):
        assert showdown.order(lineup) == min(flips(lineup))
    for wrong in ("", "RPS", "RX", "rp", ["R", "P"]):
        with pytest.raises(InputError, match="a line-up"):
            showdown.order(wrong)
