"""Tests as people keep them."""

import hashlib
import json
import os

import pytest

from tests.problems.folders.making import judge, pairs, prints, write
from upsolve.core.errors import InputError
from upsolve.problems.folders import searching
from upsolve.problems.folders.layouts import read
from upsolve.problems.folders.reading import read_contents
from upsolve.running.system.runner import Runner

ELF = b"\x7fELF\2\1\1\0"


class Opened:
    """Each file holds its own name unless it is given a text, so a test shows what was paired."""

    def __init__(self, contents):
        self.contents, self.notes = contents, " ".join(contents.notes)
        self.sets = {each.name: len(each.tests) for each in contents.sets}
        self.tests = {
            read(test.input, contents.root).decode(): read(test.answer, contents.root).decode()
            for each in contents.sets
            for test in each.tests
        }


@pytest.fixture
def opened(tmp_path):
    def open_folder(files, program=None):
        if isinstance(files, str):
            files = {name: name for name in files.split()}
        write(tmp_path, files | ({program: ""} if program else {}))
        return Opened(read_contents(tmp_path, None, runner, program and tmp_path / program))

    with Runner() as runner:
        yield open_folder


@pytest.mark.parametrize(
    "layout",
    [
        "in#.txt ans#.txt",
        "in_#.txt out_#.txt",
        "main_input#.txt main_output#.txt",
        "input/input0#.txt output/output0#.txt",
        "I.# O.#",
        "task.in.#a task.out.#a",
        "input.00# output.00#",
        "in/#.in out/#.out",
        "in/#.in out/#.in",
        "in/ans_is_#.txt out/ans_is_#.txt",
        "tests/0# tests/0#.a",
        "00#.dat 00#.ans",
        "Test0#/SUM.INP Test0#/SUM.OUT",
        "tests/#/input.txt tests/#/output.txt",
        "sampleInput#.txt sampleOutput#.txt",
        "main.in# main.ans#",
        "#-sum.in #-sum.ok",
        "sum.i# sum.o#",
        "input-pos# output-pos#",
        "inputs/#.txt expected_output/#.txt",
        "#.in.txt #.ans",
        "тест#.in тест#.expected",
    ],
)
def test_the_role_may_be_anywhere_in_the_path(opened, layout):
    right = dict(layout.replace("#", digit).split() for digit in "12")
    found = opened(" ".join([*right, *right.values()]), "main.py")
    assert (found.tests, len(found.sets), found.notes) == (right, 1, "")


def test_tests_may_be_named_like_roles(opened):
    stems = ["in", "out", "a", "i", "o", "ok", "1", "1-in", "1-out", "A", "01"]
    right = {f"{stem}.in": f"{stem}.ans" for stem in stems}
    assert opened(" ".join([*right, *right.values()])).tests == right


def test_an_answer_goes_before_an_output(opened):
    assert opened("in1.txt out1.txt ans1.txt").tests == {"in1.txt": "ans1.txt"}


@pytest.mark.parametrize(
    "files",
    [
        "input1.txt output1.txt expected_output1.txt",
        "input.txt output.txt expected_output.txt",
        "1.in 1.out 1.out.expected",
        "in/1.txt out/1.txt correct_output/1.txt",
    ],
)
def test_an_expected_output_goes_before_the_programs_own(opened, files):
    input, _, answer = files.split()
    assert opened(files, "main.py").tests == {input: answer}


def test_an_input_with_no_answer_is_a_test(opened):
    found = opened("in1.txt ans1.txt in2.txt big.in", "main.py")
    assert found.tests == {"in1.txt": "ans1.txt", "in2.txt": "", "big.in": ""}


def test_a_project_holds_no_test(opened):
    names = """format.txt statement.txt upsolve.toml notes2.txt Makefile.in config.h.in MANIFEST.in
        input.cpp output.cpp in1.png out1.png main.i main.o conversation-1.txt sign-in.txt
        target/CACHEDIR.TAG target/1.in target/1.out docs/in.txt docs/index.md docs/a.md
        page.html page_files/1.in-case-5e.txt"""
    found = opened(names, "main.py")
    assert (found.tests, found.notes) == ({}, "")


def test_a_compiled_program_is_no_answer_and_no_input(opened):
    assert opened({"a.in": "x", "a.out": ELF, "1": ELF, "1.out": "y"}, "a.cpp").tests == {"x": ""}


def test_a_programs_own_output_is_no_answer(opened):
    found = opened("input.txt output.txt", "main.py")
    assert found.tests == {"input.txt": ""}
    assert "output.txt" in found.notes
    assert opened("expected.txt", "main.py").tests == {"input.txt": "expected.txt"}


def test_an_answer_that_the_program_writes_draws_a_warning(tmp_path):
    write(tmp_path, {"a.in": "1", "a.out": "1", "a.py": "open('a.out', 'w').write(input())"})
    assert "The program writes a.out" in " ".join(judge(tmp_path, tmp_path / "a.py").notes)


def test_what_is_left_out_is_named(opened):
    found = opened("1.in 1.ans 2.ans 3.in.gz tests.zip input.txt output.txt init.yml.bak", "a.py")
    assert found.tests == {"1.in": "1.ans"}
    assert all(name in found.notes for name in ("2.ans", "3.in.gz", "tests.zip", "input.txt"))


@pytest.mark.parametrize(
    ("files", "program", "own"),
    [
        ("A_1.in B_1.in B.py", "A.py", "A_1.in"),
        ("A_1.in B_1.in 7.in", "A.py", "A_1.in 7.in"),
        ("A_1.in B_1.in A.py B.py", "A_slow.py", "A_1.in"),
        ("A_1.in B_1.in A.py B.py", "C.py", ""),
        ("A_1.in A.py", "B.py", ""),
        ("A1_1.in A2_1.in A2.py", "A1.py", "A1_1.in"),
        ("paint.in herd.in herd.cpp", "paint.cpp", "paint.in"),
        ("tests/a/1.in tests/b/1.in", "a.py", "tests/a/1.in"),
        ("1000.in 1001.in 1001.py", "1000.py", "1000.in"),
        # Each of these is one problem, and a wrong program must meet all of its tests.
        ("a.in b.in c.in", "a.py", "a.in b.in c.in"),
        ("a01.in b01.in", "a.py", "a01.in b01.in"),
        ("1.in 2.in 2.py", "1.py", "1.in 2.in"),
        ("sum_1.in gen_1.in big.in gen.py", "sum.py", "sum_1.in gen_1.in big.in"),
        ("sum_1.in sum.py", "wrong.py", "sum_1.in"),
        ("1.in slow_1.in greedy_1.in slow.py", "greedy.py", "1.in slow_1.in greedy_1.in"),
    ],
)
def test_a_program_gets_its_own_tests(opened, files, program, own):
    found = opened(files, program)
    assert sorted(found.tests) == sorted(own.split())
    assert all(name in found.notes for name in files.split() if ".in" in name and name not in own)


def test_a_folder_of_many_things_gives_only_the_folders_named_for_tests(opened):
    assert opened("tests/1.in hard/2.in hard/gen.py hard/2.ans", "x.py").sets == {
        "hard": 1,
        "tests": 1,
    }
    found = opened("old/A/a.cpp old/A/test/3.in x/4.in", "x.py")
    assert found.sets == {"tests": 1, "x": 1}
    assert all(name in found.notes for name in ("old", "hard"))
    assert opened("examples/fence/a.py examples/fence/1.in", "x.py").sets == found.sets


def test_a_home_folder_gives_only_the_folders_named_for_tests(opened, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert opened("Downloads/1.in Downloads/1.out samples/2.in", "x.py").sets == {"samples": 1}


def test_a_package_beside_the_program_is_another_problem(opened):
    found = opened("1.in p/problem.yaml p/data/secret/2.in p/data/secret/2.ans", "x.py")
    assert (found.tests, "another problem" in found.notes) == ({"1.in": ""}, True)


def test_a_large_folder_is_not_searched(opened, monkeypatch):
    monkeypatch.setattr(searching, "_FIRST_LOOK", 3)
    monkeypatch.setattr(searching, "_MOST_IN_A_TEST_FOLDER", 3)
    large = " ".join(f"{name}/{number}.in" for name in ("data", "lib") for number in range(4))
    found = opened(f"{large} tests/1.in", "x.py")
    assert found.sets == {"tests": 1}
    assert all(word in found.notes for word in ("too large", "data", "lib"))


def test_other_judges_settings_are_named(opened):
    found = opened("task.yaml input/input0.txt output/output0.txt app/metadata.json")
    assert all(word in found.notes for word in ("CMS", "task.yaml", "not used"))
    assert "metadata" not in found.notes


@pytest.mark.parametrize(
    "settings",
    [
        {"init.yml": "checker: {name: floats, args: {precision: 4}}"},
        {"init.yml": "checker: floatsabs"},
        {"metadata.json": '{"judge": {"diff": 1e-06, "error_type": "absolute_or_relative"}}'},
    ],
)
def test_another_judges_tolerance_is_used(tmp_path, settings):
    write(tmp_path, pairs("1", answer="0.333333") | settings)
    assert [judge(tmp_path, prints(text)).ok for text in ("0.3333333333", "0.334")] == [True, False]


def cph(source, *tests, **more):
    digest = hashlib.md5(os.fsencode(source)).hexdigest()
    saved = {"tests": [{"input": i, "output": o, "id": 1} for i, o in tests], **more}
    return {f".cph/.{os.path.basename(source)}_{digest}.prob": json.dumps(saved)}


def test_cphs_tests_and_limits_are_read(opened, tmp_path):
    own = cph(tmp_path / "A.cpp", ("1", "2"), ("3\n", ""), ("", ""), timeLimit=1500, memoryLimit=64)
    others = cph("/moved/A.cpp", ("old", "old")) | cph("/moved/B.cpp", ("5", "6"))
    found = opened(own | others, "A.cpp")
    assert found.tests == {"1\n": "2\n", "3\n": ""}
    assert (found.contents.sets[0].seconds, found.contents.memory_mb) == (1.5, 64)
    assert opened({}, "B.py").tests == {"5\n": "6\n"}
    assert opened({}, "C.cpp").tests == {}


def test_a_damaged_file_of_cph_is_named(opened):
    with pytest.raises(InputError, match=r"\.prob: this is not a file of cph"):
        opened(dict.fromkeys(cph("/A.cpp"), '{"tests": [1'), "A.cpp")


def texts(*inputs):
    return {name: text for n, i in enumerate(inputs) for name, text in pairs(n, input=i).items()}


def test_a_pasted_test_is_cleaned_and_its_file_is_kept(opened, tmp_path):
    found = opened(pairs("1", input="\u00a0\n1\u00a02\u200b\n", answer="\u22123\u00a0\n"))
    assert found.tests == {"1 2\n": "-3 \n"}
    assert all(word in found.notes for word in ("1.in", "1.ans", "U+2212", "U+00A0", "blank"))
    assert "\u00a0" in (tmp_path / "1.in").read_text()
    assert [judge(tmp_path, prints(text)).ok for text in ("-3", "3")] == [True, False]


@pytest.mark.parametrize(
    "input", ["1\u2005\uff0d2\u200c\n", "\u202a1 -2\u2028", b"1\xa0-2\n", "1 -2\r"]
)
def test_any_kind_of_space_mark_or_line_end_is_cleaned(opened, input):
    assert [*opened(pairs("1", input=input)).tests] == ["1 -2\n"]


@pytest.mark.parametrize(
    "inputs",
    [
        ["a\u00a0b\n", "naïve\n"],
        ["\nabc\n", "ab\ncd\n"],
        ["\n3\n", "ab\n3\n"],
        ["\n\n"],
    ],
)
def test_what_may_be_data_is_kept(opened, inputs):
    assert [*opened(texts(*inputs)).tests] == inputs


def test_a_test_that_a_page_has_cut_short_is_left_out(opened):
    grid = "1 " * 200 + "\n...\n...\n"
    found = opened(texts("500\n" + "1 " * 250 + "1...", grid))
    assert ([*found.tests], "0.in" in found.notes) == ([grid], True)


def test_a_blank_line_before_text_is_settled_by_the_other_tests(opened):
    with pytest.raises(InputError, match=r"0\.in: the first line is blank"):
        opened(texts("\nabc\n"))
    assert [*opened(texts("\nabc\n", "de\n")).tests] == ["abc\n", "de\n"]
