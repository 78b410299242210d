"""Files are cut exactly where their cases begin, or not at all."""

from random import Random

import pytest

from tests.problems.cutting.classics import printed
from tests.support import shared
from upsolve.core.labels import join_answers
from upsolve.problems.cutting.layout import Lines
from upsolve.problems.cutting.splitting import Answers, NoSplit, find_split


def numbers(rng, count):
    return [rng.randint(1, 9) for _ in range(count)]


def block(rng, height, width=2):
    return [numbers(rng, width) for _ in range(height)]


def counted(rng, width=2):
    height = rng.randint(1, 6)
    return [height, *block(rng, height, width)]


def names(rng, count):
    return ["".join(rng.choices("abc ", k=5)).strip() or "z" for _ in range(count)]


CASES = {
    "one line": lambda r, n, m: [numbers(r, 3)],
    "a count beside its items": lambda r, n, m: [[n, *numbers(r, n)]],
    "an empty list": lambda r, n, m: [n - 1, numbers(r, n - 1)],
    "a tree and queries": lambda r, n, m: [
        (n, m),
        numbers(r, n),
        *block(r, n - 1),
        *block(r, m, 3),
    ],
    "a sum": lambda r, n, m: [(n, m), *block(r, n + m)],
    "a product": lambda r, n, m: [(n, m), *block(r, n * m, 3)],
    "all pairs": lambda r, n, m: [n, *block(r, n * (n - 1) // 2, 3)],
    "two lines an item": lambda r, n, m: [n, *(x for w in names(r, n) for x in (w, numbers(r, 2)))],
    "counts in a block": lambda r, n, m: [n, *(line for _ in range(n) for line in counted(r))],
    "named groups": lambda r, n, m: [n, *(x for w in names(r, n) for x in (w, *counted(r)))],
    "three blocks": lambda r, n, m: [*counted(r), *counted(r, 3), *counted(r, 1)],
    "counts on separate lines": lambda r, n, m: [n, m, *block(r, n), *block(r, m, 3)],
    "a block and then more": lambda r, n, m: [(7, n), *block(r, n), numbers(r, 4), *counted(r)],
    "a board": lambda r, n, m: block(r, 9, 9),
    "a board and moves": lambda r, n, m: [*block(r, 8, 8), *counted(r)],
    "a blank line after": lambda r, n, m: [*counted(r), ""],
    "a blank line before": lambda r, n, m: ["", *counted(r)],
    "paragraphs": lambda r, n, m: [*names(r, n), ""],
    "an end mark in each": lambda r, n, m: [n, *block(r, m), (0, 0)],
    "queries of two kinds": lambda r, n, m: [n, *(r.choice(["pop", "push 3"]) for _ in range(n))],
}
FRAMES = {
    "counted": lambda cases: printed(len(cases)) + "".join(cases),
    "to the end": "".join,
    "ended by 0": lambda cases: "".join(cases) + "0\n",
    "a preamble": lambda cases: printed((5, 2, len(cases)), "abcde", "bcdef") + "".join(cases),
    "a count after the preamble": lambda cases: printed(2, "ab", "cd", len(cases)) + "".join(cases),
}


def split_of(texts, answers):
    files = [Lines(text.encode("latin-1")) for text in texts]
    split = find_split(files, [Answers(answer.encode()) for answer in answers], checked=False)
    return split.file(files[-1])


def made(case, frame, label="Case #{}: 1\n"):
    rng = Random(case + frame)
    files = [
        [printed(*CASES[case](rng, rng.randint(1, 6), rng.randint(1, 6))) for _ in range(count)]
        for count in (3, 20)
    ]
    answers = ["".join(map(label.format, range(1, len(cases) + 1))) for cases in files]
    return [*map(FRAMES[frame], files)], answers, [text.encode() for text in files[-1]]


@pytest.mark.parametrize("case", CASES)
def test_each_kind_of_case_is_cut_out(case):
    texts, answers, cases = made(case, "counted")
    assert split_of(texts, answers).cases == cases


@pytest.mark.parametrize("label", ["Case {}: 1\n", "1\n"])
@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("case", ["one line", "a sum", "counts in a block"])
def test_each_frame_is_found_and_rebuilt_round_one_case(case, frame, label):
    texts, answers, cases = made(case, frame, label)
    file = split_of(texts, answers)
    assert file.cases == cases
    assert file.of(cases[4:5]).decode() == FRAMES[frame]([cases[4].decode()])


def test_a_blank_line_between_cases_does_not_follow_the_last():
    texts, answers, cases = made("paragraphs", "counted")
    file = split_of([text[:-1] for text in texts], answers)
    assert file.of(file.cases[2:4]) == b"2\n" + cases[2] + cases[3][:-1]


def test_windows_line_ends_other_bytes_and_a_missing_last_newline_are_kept():
    file = split_of(["2\r\n1\r\n\xe9\r\n2\r\n\xff\r\nb"], ["Case #1: 1\r\nCase #2: 1\r\n"])
    assert file.of(file.cases[::-1]) == b"2\r\n2\r\n\xff\r\nb\r\n1\r\n\xe9\r\n"


def test_layouts_that_disagree_give_no_split():
    with pytest.raises(NoSplit, match="disagree"):
        split_of(["2\n1 3\n1 1\n1 1\n2 2\n3 1\n5 5\n"], ["Case #1: 1\nCase #2: 1\n"])


def test_answers_that_do_not_match_the_cases_give_no_split():
    with pytest.raises(NoSplit, match="no layout"):
        split_of(["3\n1\n2\n3\n", "2\n1\n2\n"], ["1\n2\n3\n4\n5\n", "1\n2\n"])


def test_labels_are_renumbered_and_an_answer_may_have_many_lines():
    pieces = Answers(b"Case #1: 5\nCase #2:\nab\n\nCase #3: 7").pieces
    assert join_answers(pieces[:0:-1]) == b"Case #1: 7\nCase #2:\nab\n\n"


@pytest.mark.parametrize(
    "problem", ["2008/round_1a/milkshakes", "2013/qualification_round/tic-tac-toe-tomek"]
)
def test_official_files_are_put_together_again_unchanged(problem):
    paths = sorted(shared(f"archive/{problem}").rglob("*.in"))
    texts = [path.read_text() for path in paths]
    file = split_of(texts, [path.with_suffix(".ans").read_text() for path in paths])
    assert len(file.cases) == int(texts[-1].split()[0])
    assert file.of(file.cases).decode().rstrip() == texts[-1].rstrip()
