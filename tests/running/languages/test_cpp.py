"""Standards, flags, sanitizers, the precompiled header, and whose fault a failed build is."""

import shlex
import time

import pytest

from tests.support import tool
from upsolve.running.building import CompileError, ToolchainError
from upsolve.running.languages import cache, cpp
from upsolve.running.system import background
from upsolve.running.system.runner import Runner

PRINT = '#include <cstdio>\nint main() { printf("%d", int(N)); }\n'


@pytest.mark.parametrize(
    ("standard", "name", "code"),
    [
        ("gnu++17", "a.cpp", "int concept;"),
        ("gnu++14", "a.cpp", "#include <array>\nusing namespace std; int data, x = data;"),
        ("gnu++23", "a.cpp", "#include <bit>\nint x = std::byteswap(1);"),
        ("gnu++11", "a.cpp", "#include <cstdio>\nauto f = gets;"),
        ("gnu++98", "a.cpp", "#include <utility>\nusing namespace std; int move, x = move;"),
        ("gnu89", "a.c", "int restrict = 1;"),
    ],
)
def test_a_source_gets_the_standard_that_it_needs(desk, standard, name, code):
    tool("g++")
    (note,) = desk.build(desk.write(name, code + "\nint main() { return 0; }")).notes
    assert f"built with -std={standard}," in note


@pytest.mark.parametrize(
    "body", ["int x = 1 return x;", "return cnt;", "return solv();", "struct {} s; s.pushback();"]
)
def test_a_typo_costs_one_compile(desk, body):
    builds = desk.spy("g++")
    with pytest.raises(CompileError, match=r"a\.cpp:1:"):
        desk.build(desk.write("a.cpp", f"int main() {{ {body} }}"))
    assert len(builds()) == 1


def test_the_error_shown_is_the_real_one_not_the_clash(desk):
    tool("g++")
    code = "#include <array>\nusing namespace std; int data, x = data;\nint main() { oops; }"
    with pytest.raises(CompileError, match=r"With -std=gnu\+\+14") as caught:
        desk.build(desk.write("a.cpp", code))
    assert "oops" in str(caught.value)
    assert "ambiguous" not in str(caught.value)


def test_the_users_flags_win(desk):
    tool("g++")
    desk.write("a.cpp", "#ifdef __OPTIMIZE__\n#error\n#endif\n" + PRINT)
    assert desk.output("a.cpp", flags=["-std=c++11", "-O0", "-DN=__cplusplus", "-lm"]) == "201103"
    with pytest.raises(CompileError):
        desk.build(desk.write("b.cpp", "int concept; int main() {}"), flags=["-std=c++20"])


def test_a_program_from_visual_studio_builds(desk):
    tool("g++")
    code = b"""#include "stdafx.h"\r\n#include <stdio.h>  // \xe9\r\n#include <intrin.h>\r
        int main() { unsigned __int64 n; scanf_s("%llu", &n); printf("%d", __popcnt64(n)); }"""
    built = desk.build(desk.write("A.CPP", code))
    assert desk.run(built, "7").output == b"3"
    assert "stand-ins for Windows' stdafx.h, intrin.h, __int64" in built.notes[0]


def test_warnings_survive_the_cache(desk):
    builds = desk.spy("g++")
    desk.write("a.cpp", "int f() {}\nint main() { f(); }")
    first, second = desk.build("a.cpp"), desk.build("a.cpp")
    assert "-Wreturn-type" in first.warnings
    assert (second.warnings, len(builds())) == (first.warnings, 1)


def test_the_sanitizers_stop_at_the_first_fault_and_ignore_leaks(desk):
    tool("gcc")
    code = """#include <stdio.h>\n#include <stdlib.h>
        int main() { int n, *p = malloc(8); scanf("%d", &n); p[1] = 0;
          n = n < 9 ? p[n] : n * n; p = 0; return n == 1; }"""
    built = desk.build(desk.write("a.c", code), sanitize=True)
    assert desk.run(built, "1").status == 0
    for input in ("2", "99999"):
        run = desk.run(built, input)
        assert run.status != 0
        assert "a.c:4" in run.stderr


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("kill -9 $$", "did not finish"),
        ("echo 'g++: fatal error: Killed signal terminated program cc1plus'; exit 1", "Killed"),
        ("echo 'a.cpp:1:1: fatal error: No space left on device'; exit 1", "No space"),
        ("echo 'ld: cannot find -lasan'; exit 1", "cannot build any program.*cannot find -lasan"),
    ],
)
def test_a_compiler_in_trouble_is_not_the_sources_fault(desk, script, message):
    desk.command("g++", f'[ "$1" = --version ] && exit 0\n{script}')
    with pytest.raises(ToolchainError, match=message):
        desk.build(desk.write("a.cpp", "int main() {}"), sanitize=True)


def test_a_bad_flag_is_bad_usage_but_a_link_error_is_the_sources(desk):
    tool("g++")
    with pytest.raises(ToolchainError, match="cannot build any program with --oops"):
        desk.build(desk.write("a.cpp", "int main() {}"), flags=["--oops"])
    with pytest.raises(CompileError, match="main"):
        desk.build(desk.write("b.cpp", "int mian;"))


@pytest.mark.parametrize(
    ("before", "safe"),
    [
        ("/* a\n b */ // c\n#define X 1\n#pragma comment(linker, 1)\n", True),
        ('#pragma GCC optimize("Ofast")\n', False),
        ("#pragma pack(1)\n", False),
        ("// ", False),
        ("#if 0\n", False),
    ],
)
def test_only_harmless_lines_may_come_before_a_precompiled_header(before, safe):
    assert cpp.starts_with_header(before + "#include <bits/stdc++.h>\n") == safe


@pytest.fixture
def no_background(monkeypatch):
    """What would be done in the background is done at once."""
    monkeypatch.setattr(background, "start", lambda function, *words: function(*words))


def test_the_first_build_leaves_the_header_to_the_background(desk, monkeypatch):
    desk.write("include/bits/stdc++.h", "int N = 1;\n")
    monkeypatch.setenv("CPATH", str(desk.folder / "include"))
    builds, code = desk.spy("g++"), "#include <bits/stdc++.h>\nint main() {}"
    desk.build(desk.write("a.cpp", code))
    for _ in range(3000):
        if [*cache.folder().glob("*.gch")] and not [*cache.folder().glob("*.lock")]:
            break
        time.sleep(0.1)
    desk.build(desk.write("b.cpp", code))
    steps = [("c++-header" in line, "-fpch-deps" in line) for line in builds()]
    assert steps == [(False, False), (True, False), (False, True)]


def test_a_slow_header_is_left_out_only_if_nothing_needs_it(desk, monkeypatch):
    header = "#define NAME pro##mise\n#ifndef _GLIBCXX_FUTURE\nint NAME;\n#endif\n"
    desk.write("include/bits/stdc++.h", header)
    desk.write("include/installed.h", "int *p = &NAME;")
    monkeypatch.setenv("CPATH", str(desk.folder / "include"))
    builds, start = desk.spy("g++"), "int main() {}\n#include <bits/stdc++.h>\n"
    for rest, trimmed in ("", [True]), ("#include <installed.h>", [True, False]):
        desk.build(desk.write("a.cpp", start + rest))
        assert ["_GLIBCXX_FUTURE" in line for line in builds()] == trimmed
    with pytest.raises(CompileError, match="promise"):
        desk.build(desk.write("b.cpp", start + "char promise;"))


def test_cpp23_costs_one_compile_where_the_source_shows_it(desk):
    builds = desk.spy("g++")
    code = "#include <bit>\nint x = std::byteswap(1);\nint main() {}"
    assert (desk.build(desk.write("a.cpp", code)).standard, len(builds())) == ("-std=gnu++23", 1)
    assert cpp.feature_of_cpp23("string s; s.contains('a');") == "string::contains"
    assert cpp.feature_of_cpp23("set<int> s; s.contains(1);") is None


@pytest.mark.usefixtures("no_background")
def test_the_precompiled_header_is_used_and_changes_nothing(desk, monkeypatch):
    # A small header of the same name keeps this test quick.
    header = "#include <cstdio>\n#ifdef BIG\nint N = 9;\n#else\nint N = {};\n#endif\n"
    desk.write("include/bits/stdc++.h", header.format(1))
    monkeypatch.setenv("CPATH", str(desk.folder / "include"))
    log = desk.folder / "headers.log"
    desk.command("g++", f'exec {tool("g++")} -H "$@" 2>>{shlex.quote(str(log))}')
    code = '#include <bits/stdc++.h>\nint main() { printf("%d", N); }'
    assert [desk.output(desk.write("a.cpp", code + end)) for end in " \n"] == ["1", "1"]
    assert any(line.startswith("! ") for line in log.read_text().splitlines())
    assert desk.output(desk.write("b.cpp", "#define BIG\n" + code)) == "9"
    with pytest.raises(CompileError):
        desk.build(desk.write("c.cpp", code.partition("\n")[2]))
    desk.write("include/bits/stdc++.h", header.format(2))
    assert desk.output("a.cpp") == "2"
    (stored,) = cache.folder().glob("*.gch")
    stored.write_bytes(stored.read_bytes()[:5000])
    assert desk.output(desk.write("d.cpp", code)) == "2"


def test_standard_headers_that_another_compiler_includes_are_added(desk):
    tool("g++")
    code = (
        "#include <cstdio>\nusing namespace std;\n"
        'int main() { vector<int> v{INT_MAX, 2}; sort(v.begin(), v.end()); printf("%d", v[0]); }'
    )
    built = desk.build(desk.write("a.cpp", code))
    assert desk.run(built).output == b"2"
    assert all(f"<{name}>" in built.notes[0] for name in ("vector", "climits"))
    with pytest.raises(CompileError, match="count"):
        desk.build(desk.write("b.cpp", "int main() { return count; }"))


@pytest.mark.usefixtures("no_background")
def test_a_build_is_cached_when_an_earlier_judge_precompiled_its_header(desk, monkeypatch):
    desk.write("include/bits/stdc++.h", "int N = 1;\n")
    monkeypatch.setenv("CPATH", str(desk.folder / "include"))
    builds, counts = desk.spy("g++"), []
    for status in (1, 2, 2):
        with Runner() as desk.runner:
            code = f"#include <bits/stdc++.h>\nint main() {{ return {status}; }}"
            desk.build(desk.write("a.cpp", code))
        counts.append(len(builds()))
    assert counts == [2, 1, 0]


@pytest.mark.usefixtures("no_background")
def test_a_linker_that_fails_is_not_the_programs_fault(desk, monkeypatch):
    desk.write("include/bits/stdc++.h", "#include <cstdio>\n")
    monkeypatch.setenv("CPATH", str(desk.folder / "include"))
    desk.command("ld.gold", "exit 1")
    monkeypatch.setenv("COMPILER_PATH", str(desk.folder / "bin"))
    builds = desk.spy("g++")
    code = '#include <bits/stdc++.h>\nint f();\nint main() { printf("%d", CALL); }'
    assert desk.output(desk.write("a.cpp", code.replace("CALL", "7"))) == "7"
    assert ["gold" in line for line in builds()[:2]] == [True, False]
    with pytest.raises(CompileError, match="undefined reference"):
        desk.build(desk.write("b.cpp", code.replace("CALL", "f()")))
