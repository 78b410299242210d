"""Files are cut exactly where their cases begin, and put together again round other cases."""

import pytest

from tests.support import shared
from upsolve.core.labels import join_answers
from upsolve.formats.inference import infer
from upsolve.formats.notation import read_notation
from upsolve.formats.plans import Plan
from upsolve.problems.inputs.splitting import Answers, CaseFile, NoSplit, first_wrong_case

CASES = [b"2\n\xff\nb  c\n", b"1\n\xe9\n", b"1\n0\n"]
CASE = "\n N\n N times:\n  S:text"
FRAMES = {
    "T\nT cases:": lambda cases: b"%d\n" % len(cases) + b"".join(cases),
    "cases until end:": b"".join,
    'cases until "0":': lambda cases: b"".join(cases) + b"0\n",
    "K T\nA[K]\nT cases:": lambda cases: b"2 %d\n7 8\n" % len(cases) + b"".join(cases),
}


def split(notation, data):
    return CaseFile(Plan(read_notation(notation)), data)


@pytest.mark.parametrize("frame", FRAMES)
def test_each_frame_is_rebuilt_round_other_cases(frame):
    file = split(frame + CASE, FRAMES[frame](CASES).removesuffix(b"\n"))
    assert file.cases == CASES
    assert file.of(CASES[1::-1]) == FRAMES[frame](CASES[1::-1])
    assert file.only_case(file.of(CASES[:1])) == CASES[0]


def test_a_last_case_gets_the_blank_line_that_the_others_have():
    assert split("T\nT cases:\n N\n blank", b"2\n5\n\n6\n").cases == [b"5\n\n", b"6\n\n"]


@pytest.mark.parametrize(
    ("notation", "data"),
    [
        ("N\nN times:\n a", b"1\n5\n"),
        ("T\nA[T]\nT cases:\n a", b"1\n5\n6\n"),
        ("T\nT cases:\n a", b"2\n5\n"),
    ],
)
def test_no_split_is_made_up(notation, data):
    with pytest.raises(NoSplit):
        split(notation, data)


def test_labels_are_renumbered_and_an_answer_may_have_many_lines():
    pieces = Answers(b"Case #1: 5\nCase #2:\nab\n\nCase #3: 7").pieces
    assert join_answers(pieces[:0:-1]) == b"Case #1: 7\nCase #2:\nab\n\n"


def test_the_wrong_case_is_found_with_no_labels():
    assert first_wrong_case(b"a\n1\nb\n9\nc\n3\n", b"a\n1\nb\n2\nc\n3\n", 3) == 1


@pytest.mark.parametrize(
    "problem", ["2008/round_1a/milkshakes", "2013/qualification_round/tic-tac-toe-tomek"]
)
def test_official_files_are_put_together_again_unchanged(problem):
    paths = sorted(shared(f"archive/{problem}").rglob("*.in"))
    texts = [path.read_bytes() for path in paths]
    grammar = infer(texts, [path.with_suffix(".ans").read_bytes() for path in paths])
    file = CaseFile(Plan(grammar), texts[-1])
    assert len(file.cases) == int(texts[-1].split()[0])
    assert file.of(file.cases).rstrip() == texts[-1].rstrip()
