"""The page that `judge` and `stress` write with --report."""

import base64
import html
import os
import re

import pytest

from tests.report.gallery import failure, from_families, loose_failure, nested_garden
from tests.support import ROOT, every_puzzle, upsolve
from upsolve import gardener, judging, showdown
from upsolve.core.puzzle import load_puzzle
from upsolve.judging import Judgement, SetResult, Verdict, verdicts
from upsolve.report import judgement_html
from upsolve.showdown.solving.solver import possible_counts


def words(judgement):
    """What a reader of the page sees, on one line."""
    body = judgement_html(judgement).partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def test_their_maze_has_its_stray_path_beside_the_right_one():
    judgement = failure("gardener", "1\n1 2\n1 6 2 5 3 4\n", "Case #1:\n/\\\n")
    assert re.search(
        "Your maze .* takes 2 to 3, not to 5. A right maze .* Here 2 reaches 5", words(judgement)
    )
    assert re.findall(r' part bad"[^>]*>\s*<title>(.*?)<', judgement_html(judgement)) == [
        "path 2-3"
    ]


def test_a_maze_for_an_impossible_garden_is_shown_with_its_stray_path():
    page = words(failure("gardener", "1\n1 1\n1 3 2 4\n", "Case #1:\n/\n"))
    assert re.search("Impossible Your maze .* takes 1 to 4, not to 3", page)


def test_a_large_maze_is_cropped_to_its_stray_path():
    garden = nested_garden(60, 60)
    *rows, last = gardener.solve(garden).answer
    output = "\n".join(["Case #1:", *rows, last[:-1] + "\\"])
    page = words(failure("gardener", gardener.write([garden]), output))
    assert re.search(
        "Your maze .* path 119-120 .* takes 119 to 120, not to 122. Cropped to 25 of 60", page
    )


@pytest.mark.parametrize(
    ("claim", "note"),
    [
        ("PSPS", "Players 2 and 4 tie"),
        ("RSPS", "Player 1 is the first that differs"),
        ("PRRS", "Player 2 is the first that differs"),
    ],
)
def test_their_bracket_has_its_fault_beside_the_right_one(claim, note):
    page = words(failure("showdown", "1\n2 1 1 2\n", f"Case #1: {claim}\n"))
    assert re.search(f"Your bracket .*{note}.* The right bracket", page)


def test_a_large_bracket_is_cropped_to_its_tie():
    case = showdown.Tournament(9, *possible_counts(9)[0])
    right = showdown.solve(case).answer
    claim = right[:448] + right[384:448]  # the last two blocks of 64 are now alike
    page = judgement_html(failure("showdown", showdown.write([case]), f"Case #1: {claim}\n"))
    assert "tie in round 7. Cropped to 16 of those who enter round 4" in page
    assert page.count("stroke-dasharray") == 2


def test_their_chance_is_a_line_across_the_vote():
    page = words(failure("committee", "1\n3 2\n0.00 0.20 0.20\n", "Case #1: 0.2\n"))
    assert "The dashed line is your 0.2" in page
    assert "A tie has chance 0.32" in page


def test_the_case_at_fault_is_found_in_an_unshrunk_file():
    given, output = "100\n" + "1 3\nA-A\n" * 98 + "1 4\nZ||Z\n1 1\n-\n", "0\n" * 98 + "7\n0\n"
    page = words(failure("pipes", given, output))
    assert "line 99, word 1. Your output lines 94 to 100 of 100 0 0 0 0 0 7 0 " in page
    assert "Case 99 of that input 1 4 Z||Z" in page
    assert "The right answer to case 99" in page
    assert page.index(" ".join(given.split())) < page.index("Case 99 of")


@every_puzzle
@pytest.mark.parametrize(
    "output",
    ["", "\0\x1b[2J", "Case #1:", "Case #2: 1", "Case #1: 1e999", "Case #1:\n/x\n", "P" * 10**6],
    ids=lambda output: ascii(output[:20]),
)
def test_junk_output_still_gets_the_right_answer(name, output):
    page = judgement_html(failure(name, (ROOT / "examples" / f"{name}.in").read_text(), output))
    assert "The right answer to case" in page
    assert len(page) < 70_000
    assert not re.search("[\0-\x08\x0b-\x1f]", page)


@pytest.mark.parametrize("verdict", [Verdict.RTE, Verdict.TLE, Verdict.MLE, Verdict.OLE])
def test_a_failure_with_no_case_at_fault_draws_the_first_few(verdict):
    page = words(failure("showdown", "5\n" + "1 1 1 0\n" * 5, "", verdict, stderr="boom"))
    assert f"{verdict} {verdict.meaning}" in page
    assert page.count("The right bracket") == 3
    assert re.search(r"3 are shown below.* Your output \(nothing\) .* Standard error boom", page)


SPOILERS = (
    "square|block|group|component| cross|room|overfull|grid line|lowest|[0-9] high|split|two ends|"
    "would work|would have to|force|share|lies between|never bend|half of every"
)


@every_puzzle
def test_neither_the_verdict_nor_the_page_gives_the_puzzle_away(name):
    claims = ["F", "999"] if name == "pipes" else ["Case #1: 999", "Case #1: 0"]
    claims += ["Case #1: IMPOSSIBLE", "Case #1:\nIMPOSSIBLE", "Case #1:\n/"]
    for result in from_families(name)[::3]:
        given = load_puzzle(name).write([result.case])
        for claim in claims:
            if not judging.check(name, given, claim):
                page = words(failure(name, given, claim))
                assert not re.search(SPOILERS, page, re.IGNORECASE), page
                assert f"upsolve hint {name}" in page


@pytest.mark.parametrize(
    ("name", "given", "output"),
    [
        ("showdown", "2\n1 2 0 0\n2 1 1 2\n", "CASE #1: Impossible\ncase #2: psRs\n"),
        ("gardener", "1\n1 1\n1 3 2 4\n", "Case #1:\nimpossible\n"),
        ("pipes", "1\n2 2\nA-\n-A\n", "f\n"),
    ],
)
def test_letter_case_is_ignored(name, given, output):
    assert judging.check(name, given, output)


@pytest.mark.parametrize(
    ("given", "exact"),
    [
        ("\n\n 1\t2  \n" + "9" * 5000 + "\n" * 100 + "caf\u00e9 <&>", True),
        ("1\r\n2\r\n", False),
        ("\ufeff1\0\udcff\u00a0\n", False),
    ],
    ids=["spaces", "crlf", "bytes"],
)
def test_the_page_holds_the_whole_input(given, exact):
    page = judgement_html(loose_failure(input=given))
    saved = base64.b64decode(re.search('href="data:[^,]*,(.*?)"', page)[1])
    assert saved == given.encode(errors="surrogateescape")
    box = html.unescape(re.search("<textarea[^>]*>\n(.*)</textarea>", page, re.DOTALL)[1])
    assert (box == given, "the box is not exact" in page) == (exact, not exact)


@pytest.mark.parametrize("puzzle", ["pipes", "mine\udcff"])
def test_text_that_is_not_unicode_breaks_no_page(puzzle):
    texts = dict.fromkeys(
        ["input", "output", "expected", "reason", "stderr", "note"], "\udcff\ud800"
    )
    judgement = loose_failure(puzzle, **texts, forecast="\udcff", advice=("\udcff",))
    assert b"\\udcff" in judgement_html(judgement).encode()


def test_standard_error_keeps_its_end():
    stderr = "debug\n" * 1000 + "x" * 5000 + "terminate called\nKeyError: 7\n"
    assert re.search(
        "after 942 earlier lines debug .*xterminate called KeyError: 7",
        words(loose_failure(stderr=stderr)),
    )


def test_the_page_has_the_notes_the_advice_and_the_growth():
    page = words(loose_failure())
    assert "No time limit is given, so it is 2 s." in page
    assert "Advice q.cpp:8: a signed overflow" in page
    assert "Growth Size Time 10 0.25 s 20 over 2.00 s About an hour" in page
    assert "not validated" in page
    assert "upsolve hint" not in page
    assert "not validated" not in words(loose_failure(validated=True))


def test_a_compile_error_and_an_acceptance_have_no_case():
    common = {"puzzle": "pipes", "program": "a.c"}
    page = words(Judgement(**common, verdict=Verdict.CE, compiler_errors="a.c:1: no <stdio>"))
    assert "CE compile error Compiler's messages a.c:1: no <stdio>" in page
    small = SetResult(name="small", verdict=Verdict.AC, cases=9, points=4, max_points=4)
    page = words(Judgement(**common, verdict=Verdict.AC, sets=(small,), seed=0))
    assert re.search("seed 0 AC accepted .* small AC 9 0.00 s 0 MB 4/4", page)
    assert "failing" not in page


def test_the_page_lists_each_test_and_what_was_tried():
    measures = {"seconds": 0.5, "memory_mb": 9}
    tests = (
        verdicts.TestResult(name="1.in", verdict=Verdict.AC, **measures),
        verdicts.TestResult(name="big.in", verdict=None, output="42\n", **measures),
    )
    sets = (SetResult(name="all", verdict=Verdict.AC, tests=tests),)
    page = words(
        Judgement(puzzle="p", program="a", verdict=Verdict.AC, sets=sets, covered={"N": (1, 70)})
    )
    assert "1.in AC 0.50 s 9 MB big.in no answer 0.50 s" in page
    assert "Your output on big.in, which has no answer 42" in page
    assert "Least Greatest N 1 70" in page


@pytest.mark.parametrize("command", [["judge"], ["stress", "--seconds", "5", "--seed", "1"]])
def test_the_commands_write_the_page(tmp_path, command):
    program = tmp_path / os.fsdecode(b"<b>\xff.py")
    try:
        program.write_text("for _ in range(int(input())): print('<i>')")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    done = upsolve(*command, "pipes", program, "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert done.returncode == 1
    assert "&lt;b&gt;\\udcff.py" in page
    assert "&lt;i&gt;" in page
    assert "<i>" not in page


def test_a_bad_name_for_the_page_is_refused_before_judging(tmp_path):
    (program := tmp_path / "a.py").write_text("print(0)")
    done = upsolve("judge", "pipes", program, "--report", program)
    assert (done.returncode, done.stdout, program.read_text()) == (2, "", "print(0)")
    assert "must end in .html or .htm" in done.stderr
