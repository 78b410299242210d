"""Plain folders of tests."""

import os
import tracemalloc

import pytest

from tests.problems.folders.making import groups, judge, opened, pairs, prints, write
from tests.support import upsolve
from upsolve.core.errors import InputError


def test_each_folder_is_a_set(tmp_path):
    files = {"A.IN": "1", "a.OUT": "1", "._b.in": "", "__MACOSX/c.in": "", "notes.txt": ""}
    write(tmp_path, files | pairs("more/deep/2", "more/deep/10", "sample/1"))
    (tmp_path / "more/loop").symlink_to(tmp_path)
    assert [*groups(tmp_path).items()] == [
        ("sample", (1, 0)),
        ("tests", (1, 0)),
        ("more/deep", (2, 0)),
    ]
    with opened(tmp_path) as problem:
        assert [os.path.basename(t.name) for t in problem.groups()[2].tests] == ["2.in", "10.in"]


def test_the_failing_file_and_the_assumed_limits_are_named(tmp_path):
    write(tmp_path, pairs("1") | pairs("2", answer="2\n"))
    judgement = judge(tmp_path)
    assert judgement.sets[0].reason == f"{tmp_path}/2.in: line 1: expected '2', found '1'"
    assert "no time or memory limit, so upsolve uses 10 s and 1024 MB" in judgement.notes[0]
    assert judge(tmp_path, time_limit=5, memory_limit=99).notes == ()


@pytest.mark.parametrize(
    ("saved", "given"),
    [
        (b"\xef\xbb\xbf1 2\r\n3\r\n", b"1 2\n3\n"),
        (b"\xff\xfe caf\xe9\n", b"\xff\xfe caf\xe9\n"),
        (b"\0\r\n", b"\0\r\n"),
    ],
)
def test_what_the_program_gets(tmp_path, saved, given):
    write(tmp_path, pairs("1", input=saved, answer=b"\xef\xbb\xbf%s\r\n" % given.hex(" ").encode()))
    assert judge(tmp_path, ["od", "-An", "-tx1"]).ok


def test_letter_case_counts_except_in_yes_and_no(tmp_path):
    write(tmp_path, pairs("1", answer="YES Bob\n"))
    assert judge(tmp_path, prints("Yes Bob")).ok
    assert "letter case" in judge(tmp_path, prints("YES bob")).sets[0].reason


def test_a_tolerance(tmp_path):
    write(tmp_path, pairs("1", input="0.3334", answer="0.3333"))
    assert [judge(tmp_path, tolerance=t).ok for t in (None, 1e-5, 1e-3)] == [False, False, True]
    with pytest.raises(InputError, match="tolerance"):
        judge(tmp_path, tolerance=float("nan"))


def test_files_in_pieces_are_joined(tmp_path):
    write(tmp_path, {"1.in.part00": "a", "1.in.part01": "b", "1.ans": "ab"})
    assert judge(tmp_path).ok


def test_a_reference_supplies_missing_answers(tmp_path):
    write(tmp_path, {"1.in": "3\n"})
    assert judge(tmp_path, reference=lambda text: 2 * int(text)).counterexample.expected == "6\n"


def test_a_saved_case_is_a_folder_of_tests(tmp_path):
    write(tmp_path / "tests", pairs("1", input=b"\xe9\n", answer=b"\xe9\n"))
    judge(tmp_path / "tests", prints("e")).counterexample.save(tmp_path / "saved")
    assert judge(tmp_path / "saved").ok
    assert not judge(tmp_path / "saved", prints("e")).ok


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no test"),
        ({"1.in.part01": "", "1.ans": ""}, "part01: the piece before"),
        (pairs("1", input="1\r\n".encode("utf-16")), r"1\.in: the file is UTF-16"),
        ({"a/problem.yaml": "", "b/problem.yaml": ""}, "not one problem; name one, such as .*a$"),
    ],
)
def test_a_bad_folder_is_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message) as raised:
        judge(write(tmp_path, files))
    assert str(tmp_path) in str(raised.value)


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "1.in")
    with pytest.raises(InputError, match="not a regular file"):
        judge(tmp_path)


def test_an_unknown_name_gets_one_line():
    done = upsolve("judge", "gardner", "--", "cat")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "gardener" in done.stderr


def test_memory_does_not_grow_with_the_number_of_tests(tmp_path):
    text = "7" * 500_000
    judge(write(tmp_path, pairs("0")))
    peaks = []
    tracemalloc.start()
    try:
        for count in (3, 23):
            write(tmp_path, pairs(*range(count), input=text, answer=text))
            tracemalloc.reset_peak()
            assert judge(tmp_path).ok
            peaks.append(tracemalloc.get_traced_memory()[1])
        assert peaks[1] - peaks[0] < 2 * len(text)
    finally:
        tracemalloc.stop()


def test_a_failure_that_cannot_be_shrunk_says_what_would_help(tmp_path):
    write(tmp_path, pairs("1", input="2\n5 6\n"))
    assert "--reference" in judge(tmp_path, shrink=True).counterexample.note
