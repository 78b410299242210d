"""What rebuilds, and what the cache survives."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import tool, upsolve
from upsolve.running.languages import cache

PROGRAM = """#include <stdio.h>
#if __has_include("my n.h")
#include "my n.h"
#endif
#ifndef N
#define N 0
#endif
int main() { printf("%d\\n", N); }
"""


@pytest.fixture
def builds(desk):
    desk.write("a.c", PROGRAM)
    return desk.spy("gcc")


def test_only_a_change_rebuilds(desk, builds):
    def state(**setup):
        return desk.output("a.c", **setup), len(builds())

    assert [state(), state()] == [("0", 1), ("0", 0)]
    desk.write("a.c", PROGRAM)
    assert state() == ("0", 0)
    assert state(flags=["-DN=5"]) == ("5", 1)
    desk.write("my n.h", '#include "deeper.h"')
    header = desk.write("deeper.h", "#define N 1")
    assert [state(), state()] == [("1", 1), ("1", 0)]
    before = header.stat()
    desk.write("deeper.h", "#define N 2")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert state() == ("2", 1)
    with (desk.folder / "bin" / "gcc").open("a") as compiler:
        compiler.write("# a new release\n")
    assert state() == ("2", 1)


def test_a_header_of_any_of_several_files_rebuilds(desk, builds):
    desk.write("b.c", "int other;")
    for number in ("1", "2"):
        desk.write("my n.h", f"#define N {number}")
        assert desk.output("a.c", "b.c", "my n.h") == number
    builds()
    assert (desk.output("a.c", "b.c", "my n.h"), builds()) == ("2", [])


def test_a_source_saved_during_its_build_is_not_kept(desk):
    source = desk.write("a.c", PROGRAM)
    edit = f"[ $# -gt 1 ] && [ -f {source}.new ] && mv {source}.new {source}"
    desk.command("gcc", f'{edit}\nexec {tool("gcc")} "$@"')
    desk.write("a.c.new", "#define N 3\n" + PROGRAM)
    assert desk.output("a.c") == "3"
    desk.write("a.c", PROGRAM)
    assert desk.output("a.c") == "0"


def test_a_damaged_entry_is_built_again(desk, builds):
    desk.build("a.c")
    (entry,) = cache.folder().iterdir()
    entry.write_bytes(entry.read_bytes()[:-100] + bytes(100))
    assert (desk.output("a.c"), len(builds())) == ("0", 2)


def test_a_cache_that_cannot_be_written_only_costs_time(desk, builds):
    desk.write("cache", "This is a file, so even root cannot make a folder in it.")
    assert (desk.output("a.c"), desk.output("a.c"), len(builds())) == ("0", "0", 2)


def test_eviction_takes_the_oldest_and_spares_a_running_judge(desk, builds, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 2)
    desk.build("a.c", flags=["-DN=1"])
    running = desk.build("a.c", flags=["-DN=1"])
    leftover = desk.write("cache/upsolve/builds/unfinished-1", "left by a killed judge")
    os.utime(leftover, (time.time() - 3600,) * 2)
    desk.build("a.c", flags=["-DN=2"])
    assert not leftover.exists()
    desk.build("a.c", flags=["-DN=3"])
    assert len(list(cache.folder().iterdir())) == 2
    assert desk.run(running).output == b"1\n"
    builds()
    assert (desk.output("a.c", flags=["-DN=2"]), builds()) == ("2", [])
    monkeypatch.setattr(cache, "MOST_BYTES", 100)
    cache.store_large("large", desk.write("large", bytes(90)))
    assert [path.name for path in cache.folder().iterdir()] == ["large"]


def test_two_judges_at_once(desk, builds):
    desk.write("my n.h", "#define N 1")
    desk.write("data/one.in", "1\n1 3\nA|A\n")
    arguments = ("judge", "pipes", desk.folder / "a.c", "--data", desk.folder / "data")
    with ThreadPoolExecutor() as pool:
        assert [*pool.map(lambda _: upsolve(*arguments).returncode, range(2))] == [0, 0]
    assert len(list(cache.folder().iterdir())) == 1
