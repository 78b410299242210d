"""Each language of the table, with its real compiler."""

import os

import pytest

from tests.running.languages.sources import DEEP
from tests.support import needs_confinement, tool
from upsolve.running.building import CompileError, ToolchainError
from upsolve.running.languages.table import language_named, languages
from upsolve.running.languages.toolchain import find_toolchain
from upsolve.running.runs import Sandbox

IN_CI = ("c", "cpp", "python", "pypy", "java", "rust", "csharp", "go", "javascript", "ruby", "perl")
SLOW = ("kotlin", "scala", "d", "haskell", "julia")
UNCHECKED = ("julia", "lua", "lisp")  # A syntax error shows only when the program runs.


def need(key, desk):
    if key in SLOW and not os.environ.get("UPSOLVE_EVERY_LANGUAGE"):
        pytest.skip("this compiler is slow: set UPSOLVE_EVERY_LANGUAGE=1")
    try:
        find_toolchain(language_named(key), desk.runner)
    except ToolchainError as error:
        if key in IN_CI and os.environ.get("UPSOLVE_REQUIRE_TOOLS"):
            raise
        pytest.skip(str(error))


def test_no_language_is_left_out():
    assert DEEP.keys() == languages().keys()


@pytest.mark.parametrize("key", DEEP)
@pytest.mark.parametrize("confined", [False, pytest.param(True, marks=needs_confinement)])
def test_a_windows_file_with_an_odd_name_recurses_deeply(desk, key, confined):
    need(key, desk)
    sandbox = Sandbox(readable=(str(desk.folder / "src"),)) if confined else None
    mark = "" if key in ("php", "lisp", "lua") else "\ufeff"  # These do not skip one themselves.
    desk.write("src/-1 my $x_test.txt", mark + DEEP[key].replace("\n", "\r\n") + "\r\n")
    built = desk.build("src/-1 my $x_test.txt", language=key, sandbox=sandbox)
    run = desk.run(built, "100000\n" if key == "python2" else "300000\n")
    assert run.output.strip() == (b"100000" if key == "python2" else b"300000"), run.stderr
    assert (built.language, built.notes) == (key, ())
    assert os.listdir(desk.folder / "src") == ["-1 my $x_test.txt"]


@pytest.mark.parametrize("key", [key for key in DEEP if key not in UNCHECKED])
def test_a_compile_error_names_the_users_file(desk, key):
    need(key, desk)
    desk.write("my file.txt", "<?php oops oops (\n")
    with pytest.raises(CompileError, match=r"my file\.txt"):
        desk.build("my file.txt", language=key)


def test_java_starts_the_class_with_a_real_main(desk):
    tool("javac")
    desk.write(
        "a.java",
        b"""// Jos\xe9
        class A { static String s = "main"; void main(int x) {} static double d = 1.5; }
        class Z { public static void main(String... a) {
          System.out.println(new Util().one()); } }""",
    )
    desk.write("Util.java", "public class Util { int one() { return 1; } }")
    desk.write("Broken.java", "oops")
    built = desk.build("a.java", memory_mb=200)
    assert desk.run(built).output == b"1\n"
    assert built.notes == ("The program was built together with Util.java.",)
    assert "-Xmx152m" in built.command


def test_javas_stack_trace_names_the_users_file(desk):
    tool("javac")
    desk.write(
        "a.java", "public class Main { public static void main(String[] a) {\na[0] = null; }}"
    )
    assert "(a.java:2)" in desk.run(desk.build("a.java")).stderr


def test_java_with_no_main_does_not_compile(desk):
    tool("javac")
    desk.write("A.java", 'class A { String s = "main"; }')
    with pytest.raises(CompileError, match="no class has a main method"):
        desk.build("A.java")


def test_rust_gets_an_older_edition_and_sees_a_changed_module(desk):
    tool("rustc")
    desk.write("a.rs", 'mod n; fn main() { let async = n::N; println!("{}", async); }')
    for number in ("1", "2"):
        desk.write("n.rs", f"pub const N: i32 = {number};")
        assert desk.output("a.rs") == number
