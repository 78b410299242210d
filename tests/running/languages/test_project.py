"""Libraries, graders, source roots and Cargo projects round a source."""

import pytest

from tests.support import needs_confinement, tool
from upsolve.running.building import CompileError, ToolchainError
from upsolve.running.languages.project import files_of, headers_of
from upsolve.running.runs import Sandbox
from upsolve.running.setup import Setup

USES_LIBRARY = '#include <stdio.h>\n#include <atcoder/dsu>\nint main() { printf("%d", N); }'
GRADER = '#include <stdio.h>\n#include "add.h"\nint main() { printf("%d", add(1, 2)); }'
ADD = '#include "add.h"\n// int main() {}\nint add(int a, int b) { return a + b; }'


def names(desk, source, **setup):
    files = files_of(desk.folder / source, Setup(**setup))
    return [str(path.relative_to(desk.folder)) for path in files]


@pytest.mark.parametrize("library", ["round/A", "round", "ac-library-master"])
def test_a_library_near_the_source_is_found(desk, library):
    tool("gcc")
    desk.write("round/A/a.c", USES_LIBRARY)
    desk.write(f"{library}/atcoder/dsu", '#include "atcoder/dsu.hpp"')
    desk.write(f"{library}/stdio.h", "#error It must not hide the system's header.")
    for number in "12":
        desk.write(f"{library}/atcoder/dsu.hpp", f"#define N {number}")
        assert desk.output("round/A/a.c") == number
    assert names(desk, "round/A/a.c")[1:] == [f"{library}/atcoder/dsu{end}" for end in ("", ".hpp")]


def test_a_library_elsewhere_must_be_given(desk):
    tool("gcc")
    desk.write("a.c", USES_LIBRARY)
    with pytest.raises(ToolchainError, match="--include DIR"):
        desk.build("a.c")
    for number in "12":
        desk.write(f"{number}/atcoder/dsu", f"#define N {number}")
        assert desk.output("a.c", libraries=[desk.folder / number]) == number


def test_a_packages_headers_are_sought_only_inside_it(desk):
    source = desk.write("p/validators/v.cpp", '#include "testlib.h"\n#include "outside.h"')
    header = desk.write("p/include/testlib.h", "")
    desk.write("outside.h", "")
    assert headers_of([source], desk.folder / "p") == {"testlib.h": header}


def test_a_wrong_source_still_lists_its_files(desk):
    desk.write("a.cpp", '#include "b.h"\n#include "absent.h"\noops')
    desk.write("b.h", '#include "deep/c.h"')
    desk.write("deep/c.h", '#include "../b.h"')
    assert names(desk, "a.cpp") == ["a.cpp", "b.h", "deep/c.h"]


def test_a_grader_is_used_only_by_a_source_with_no_main(desk):
    tool("gcc")
    desk.write("add.h", "int add(int, int);")
    desk.write("grader.c", GRADER)
    built = desk.build(desk.write("add.c", ADD))
    assert (desk.run(built).output, "grader.c" in built.notes[0]) == (b"3", True)
    assert names(desk, "add.c") == ["add.c", "grader.c", "add.h"]
    assert desk.output(desk.write("whole.c", "int main() {}")) == ""
    with pytest.raises(CompileError):
        desk.build("add.c", strict=True)


def test_a_headers_source_is_linked_if_the_program_needs_it(desk):
    tool("gcc")
    desk.write("include/add.h", "int add(int, int);")
    desk.write("src/add.c", ADD)
    assert desk.output(desk.write("src/main.c", GRADER), strict=True) == "3"
    own = GRADER + "int add(int a, int b) { return 7; }"
    assert desk.output(desk.write("src/own.c", own)) == "7"


def test_the_error_says_how_to_add_another_source(desk):
    tool("gcc")
    desk.write("add.h", "int add(int, int);")
    with pytest.raises(CompileError) as caught:
        desk.build(desk.write("add.c", ADD))
    assert "--with FILE" in caught.value.notes[0]


@needs_confinement
def test_a_confined_build_gets_the_grader_and_nothing_beside_it(desk):
    tool("gcc")
    for name, text in ("driver.c", GRADER), ("add.h", "int add(int, int);"), ("1.ans", "3"):
        desk.write(f"p/{name}", text)
    setup = {"strict": True, "sandbox": Sandbox().reading(desk.folder / "ann")}
    assert desk.output(desk.write("ann/add.c", ADD), "p/driver.c", **setup) == "3"
    desk.write("ann/add.c", 'int add(int a, int b) { return\n#include "../p/1.ans"\n; }')
    with pytest.raises(CompileError, match="Permission denied"):
        desk.build("ann/add.c", "p/driver.c", **setup)


def test_python_gets_its_grader_and_its_libraries(desk):
    desk.write("add.py", "from mine import add")
    desk.write("far/mine.py", "add = int.__add__")
    desk.write("grader.py", "from add import add\nprint(add(1, 2))")
    assert desk.output("add.py", libraries=[desk.folder / "far"]) == "3"
    assert desk.output(desk.write("other.py", "print(7)")) == "7"


def test_java_finds_classes_below_its_source_root(desk):
    builds = desk.spy("javac")
    main = "public static void main(String[] a) { System.out.print(In.N); }"
    desk.write("src/r/one/B.java", f"package r.one; import lib.*; public class B {{ {main} }}")
    desk.write("src/r/one/A.java", "This other problem does not compile.")
    for number in "12":
        desk.write("src/lib/In.java", f"package lib; public interface In {{ int N = {number}; }}")
        assert desk.output("src/r/one/B.java") == number
    desk.build("src/r/one/B.java")
    assert len(builds()) == 2
    assert names(desk, "src/r/one/B.java") == ["src/r/one/B.java", "src/lib/In.java"]


def test_cargo_builds_a_source_that_uses_a_crate(desk):
    tool("cargo")
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    needs = '[dependencies]\nread-in = { path = "crate" }\n'
    desk.write("Cargo.toml", package.format("round") + needs)
    desk.write("crate/Cargo.toml", package.format("read-in"))
    desk.write("crate/src/lib.rs", "pub const N: i32 = 4;")
    code = 'fn main() { print!("{}", read_in::N); }'
    assert desk.output(desk.write("src/bin/a.rs", code)) == "4"
    assert "crate/src/lib.rs" in names(desk, "src/bin/a.rs")
    with pytest.raises(CompileError, match="oops"):
        desk.build(desk.write("src/bin/b.rs", code.replace("N", "oops")))
    with pytest.raises(ToolchainError, match="src/bin"):
        desk.build(desk.write("loose.rs", code))
    with pytest.raises(CompileError, match="read_in"):
        desk.build("src/bin/a.rs", strict=True)
