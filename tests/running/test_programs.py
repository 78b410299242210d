"""What PROGRAM may be: a source file in five languages, an executable, or a command."""

import json
import os
import sys

import pytest

from tests.judging.programs import quirky
from tests.support import tool, upsolve
from upsolve import InputError
from upsolve.judging import judge

# Each recurses far deeper than a default stack of 8 MB allows, and then prints 1.
DEEP = {
    ("gcc", ".c"): """#include <stdio.h>
        int f(int n) { volatile char a[200]; a[0] = 1; return n ? f(n - 1) * a[0] : 1; }
        int main(void) { printf("%d\\n", f(500000)); }""",
    ("g++", ".cpp"): """#include <cstdio>
        int f(int n) { volatile char a[200]; a[0] = 1; return n ? f(n - 1) * a[0] : 1; }
        int main() { std::printf("%d\\n", f(500000)); }""",
    ("rustc", ".rs"): """use std::hint::black_box;
        fn f(n: u32) -> u8 { let a = [1u8; 200];
          if n > 0 { f(n - 1) * black_box(&a)[0] } else { 1 } }
        fn main() { println!("{}", f(500000)); }""",
    ("javac", ".java"): """package a.b; // public class Decoy {
        class Helper { public static class Inner { static final String S = "}"; } }
        public final class Solution {
          static int f(int n) { return n > 0 ? Math.abs(f(n - 1)) : 1; }
          public static void main(String[] args) { System.out.println(f(1000000)); } }""",
}


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "one.in").write_text("1\n1 3\nA|A\n")
    return tmp_path / "data"


@pytest.mark.parametrize(("compiler", "suffix"), DEEP)
def test_sources_compile_under_any_name_and_get_a_deep_stack(tmp_path, data, compiler, suffix):
    tool(compiler)
    source = tmp_path / f"-my $(touch x); 1{suffix}"
    source.write_text("\ufeff" + DEEP[compiler, suffix])
    done = upsolve("judge", "pipes", "--data", data, "--", source.name, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert sorted(os.listdir(tmp_path)) == [source.name, "data"]


@pytest.mark.parametrize(("compiler", "suffix"), [*DEEP, (sys.executable, ".py")])
def test_compile_errors_are_shown(tmp_path, compiler, suffix):
    tool(compiler)
    (source := tmp_path / f"mine{suffix}").write_text("oops oops (\n")
    done = upsolve("judge", "pipes", source, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["verdict"], result["sets"]) == (1, "CE", [])
    assert "oops" in result["compiler_errors"]


def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    (source := tmp_path / "mine.rs").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="a Rust program needs rustc, which is not on the PATH"):
        judge("pipes", source)


def test_an_executable_and_a_command(tmp_path, data):
    (script := tmp_path / "mine").write_text("#!/bin/sh\necho 1\n")
    script.chmod(0o755)
    for program in (["mine"], ["--", "sh", "-e", "mine"], ["--", "echo", "1"]):
        assert upsolve("judge", "pipes", "--data", data, *program, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("absent.py", "there is no file or command named absent.py"),
        ("python3 mine.py", "put it after -- with no quotes"),
        ("notes.txt", "notes.txt is not executable"),
        ("garbage", "cannot run"),
        (".", "is not an executable file"),
    ],
)
def test_what_cannot_run_is_bad_usage(tmp_path, program, message):
    (tmp_path / "notes.txt").touch()
    (tmp_path / "garbage").write_bytes(b"\0\1\2")
    (tmp_path / "garbage").chmod(0o755)
    done = upsolve("judge", "pipes", program, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_folder_of_googles_archive_earns_its_points(tmp_path):
    files = {
        "sample/1.in": b"\xef\xbb\xbfSample Input\r\n1\r\n1 1 1 0",
        "secret/subtask1/1.in": b"1\n2 1 1 2\n",
        "secret/subtask1/._1.in": b"\0\5\26\7",
        "secret/subtask2/1.in": b"1\n4 5 5 6\n",
    }
    for name, text in files.items():
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / name).write_bytes(text)
    judgement = judge("showdown", quirky(tmp_path, each="if n > 3: answer = 'R'"), data=tmp_path)
    assert [(s.verdict, s.points, s.max_points) for s in judgement.sets] == [
        ("AC", 0, 0),
        ("AC", 4, 4),
        ("WA", 0, 14),
    ]


def test_own_data_may_need_more_output_than_the_contest(tmp_path, data):
    (data / "one.in").write_text("1\n24 5592405 5592405 5592406\n")
    assert judge("showdown", quirky(tmp_path), data=data).verdict == "AC"


def test_bad_data_is_refused_with_its_place(tmp_path, data):
    with pytest.raises(InputError, match=r"one\.in, line 3, case 1"):
        judge("showdown", quirky(tmp_path), data=data)
    (data / "one.in").unlink()
    with pytest.raises(InputError, match="no test"):
        judge("showdown", quirky(tmp_path), data=data)
