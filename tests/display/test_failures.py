"""What the terminal and the report both say of a failure, and the terminal's sketches."""

import html
import re
from dataclasses import replace

import click
import pytest

from tests.display.examples import cells, example, graph, random_graph
from upsolve.cli.failure import counterexample, mention_of_locate
from upsolve.diagnosis.suspects import Suspect
from upsolve.display.drawings import drawings
from upsolve.formats.structures import Kind, Structure
from upsolve.judging import Judgement, Verdict
from upsolve.problems.interface import Basis
from upsolve.report import judgement_html
from upsolve.running.runs import Said, Sender


def judged(failure, program="a.py"):
    return Judgement(puzzle="p", program=program, verdict=Verdict.WA, counterexample=failure)


def terminal(failure):
    return click.unstyle("\n".join(counterexample(failure)))


def page(failure):
    return html.unescape(re.sub("<[^>]*>", "", judgement_html(judged(failure)).split("<body>")[1]))


everywhere = pytest.mark.parametrize("show", [terminal, page])


@everywhere
def test_a_doubtful_case_has_its_basis_its_assumptions_and_the_first_failure(show):
    doubt = {"basis": Basis.SAMPLES, "assumptions": ("A is sorted.",), "original": "77 88\n"}
    text = show(example(validated=False, **doubt))
    assert all(part in text for part in ("not validated", "samples", "A is sorted.", "77 88"))
    assert "not validated" not in show(example(basis=Basis.VALIDATOR))
    assert "validated" not in show(example(validated=False, basis=Basis.STATEMENT))


@everywhere
def test_suspects_have_their_lines_their_evidence_and_their_fixes(show):
    fix = "@@ -7 +7 @@\n-if a < b:\n+if a <= b:\n"
    suspect = Suspect(file="a.py", line=7, text="if a < b:", evidence="It mends all.", fix=fix)
    text = show(example(suspects=(suspect,), suspects_note="Nine changes were tried."))
    assert re.search(r"(?s)a.py:7.*if a < b:.*It mends all.*\+if a <= b:.*Nine changes", text)
    assert "No line stands out" in show(example(suspects=()))
    assert "uspect" not in show(example())


def test_locate_is_mentioned_only_where_it_would_serve(tmp_path):
    def is_mentioned(name, **fields):
        (tmp_path / name).touch()
        judgement = judged(example(**fields), str(tmp_path / name))
        assert any(mention_of_locate(judgement)) == ("--locate" in judgement_html(judgement))
        return any(mention_of_locate(judgement))

    assert is_mentioned("a.cpp")
    assert not is_mentioned("a.rs")
    assert not is_mentioned("a.cpp", suspects=())


def test_a_conversation_is_cut_round_the_failure_only_in_the_terminal():
    rounds = [((Sender.PROGRAM, f"? {n}"), (Sender.INTERACTOR, f"={n}")) for n in range(100)]
    lines = [*sum(rounds, ()), (Sender.DEBUG, "lost"), *[(Sender.PROGRAM, "again")] * 100]
    failure = example(transcript=tuple(Said(*line) for line in lines))
    parts = "program | ? 0", "interactor | =99", "debug | lost"
    assert all(part in show(failure) for part in parts for show in (terminal, page))
    assert ("? 50" in terminal(failure), "? 50" in page(failure)) == (False, True)
    assert terminal(failure).count("again") < 10


@everywhere
def test_every_text_stays_text(show):
    odd = "<img>\x1b[2J"
    suspect = Suspect(file=odd, line=1, text=odd, evidence=odd, fix=odd)
    tree = graph(3, [(1, 2, odd), (1, 3)], Kind.TREE)
    fields = {"assumptions": (odd,), "suspects": (suspect,), "suspects_note": odd}
    for talk in (), (Said(Sender.PROGRAM, odd),):
        failure = example(odd, "3", **fields, structures=(tree, cells([odd] * 3)), transcript=talk)
        assert show(failure).count("<img>\\x1b[2J") >= 8
        assert "\x1b[2J" not in "".join(counterexample(failure)) + show(failure)
        assert "<img>" not in judgement_html(judged(failure))


def test_trees_and_grids_are_sketched():
    tree = graph(4, [(2, 1, 7), (2, 3, 8), (1, 4, 9)], Kind.TREE)
    text = terminal(example(structures=(tree, cells("#.", ".S"))))
    assert "the tree\n  1\n  |-(7)- 2\n  |      `-(8)- 3\n  `-(9)- 4\n" in text
    assert "the grid\n     1 2\n  1  # .\n  2  . S\n" in text


@everywhere
def test_a_large_case_is_not_drawn_and_says_so(show):
    text = show(example(structures=(Structure(kind=Kind.TREE, size=5000),)))
    assert re.search("not drawn.*5000 nodes", text)


def test_only_the_case_at_fault_is_drawn_where_that_is_known():
    grids = tuple(replace(cells("#.#"), case=case) for case in range(9))
    titles = [panel.title for panel in drawings(example(structures=grids, case=6))]
    assert titles == ["The grid of case 7"]


def test_a_weight_with_no_room_on_its_edge_goes_in_the_note():
    whole = random_graph(6, 12, 1)
    edges = tuple(edge._replace(label=str(10**17 + at)) for at, edge in enumerate(whole.edges))
    text = page(example(structures=(replace(whole, edges=edges),)))
    assert [text.count(edge.label) for edge in edges] == [1] * 12


def test_long_values_go_in_the_note_so_that_a_small_tree_is_drawn():
    edges = [(1, 2), (1, 3), (3, 4), (3, 5), (4, 6), (6, 7), (4, 8)]
    tree = graph(8, edges, Kind.TREE, values=("1000000000",) * 8)
    (panel,) = drawings(example(structures=(tree,)))
    assert "8:1000000000" in panel.note
