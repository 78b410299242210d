"""Which Python runs a program."""

import shlex
import sys

import pytest

from upsolve.running.building import CompileError, ToolchainError
from upsolve.running.languages.table import languages
from upsolve.running.languages.toolchain import find_toolchain

PYTHON_2 = [
    "print 1",
    "if 1: print '%d' % 1",
    "print(int(raw_input()))",
    "def main():\n  for i in xrange(3): print(i)\nmain()",
    "try:\n  while 1: print(raw_input())\nexcept EOFError: pass",
    "import sys\nprint(sys.maxint)",
    "from itertools import izip",
    "import Queue",
    "print({}.iteritems())",
    "#!/usr/bin/env python2\nprint(1 / 2)",
]
PYTHON_3 = [
    "print('xrange(3)')  # raw_input()",
    "xrange = range\nprint(xrange(3))",
    "def raw_input(): return input()\nraw_input()",
    "try: input = raw_input\nexcept NameError: pass",
    "import sys\nif sys.version_info[0] < 3: range = xrange",
    "def unused(): return xrange(3)",
    "def f(long): return long\nf(1)",
    "from six.moves import xrange\nxrange(3)",
    "a, b = input().split()\nfor i in xrange(3): pass",  # This is a mistake in Python 3.
    "import multiprocessing\nmultiprocessing.Pool().imap(abs, [])",
    "from multiprocessing import Queue",
]


@pytest.fixture
def no_python2(desk, monkeypatch):
    desk.command("python2", "echo 'pyenv: python2: command not found' >&2; exit 127")
    monkeypatch.setenv("PATH", str(desk.folder / "bin"))


@pytest.mark.usefixtures("no_python2")
@pytest.mark.parametrize("code", PYTHON_2)
def test_python_2_is_asked_for_by_name(desk, code):
    desk.write("a.py", code)
    with pytest.raises(ToolchainError, match=r"a\.py is Python 2, since .* does not work \(pyenv"):
        desk.build("a.py")


@pytest.mark.usefixtures("no_python2")
@pytest.mark.parametrize("code", PYTHON_3)
def test_python_3_is_not_taken_for_2(desk, code):
    desk.write("a.py", code)
    assert desk.build("a.py").language == "python"


@pytest.mark.usefixtures("no_python2")
@pytest.mark.parametrize(
    ("code", "language"),
    [("print(1", None), ("a = input().split()\nprint a", None), ("print 1", "python3")],
)
def test_a_syntax_error_is_a_compile_error(desk, code, language):
    desk.write("a.py", code)
    with pytest.raises(CompileError, match="SyntaxError"):
        desk.build("a.py", language=language)


def test_python_2_runs_and_reports_its_own_errors(desk):
    try:
        find_toolchain(languages()["python2"], desk.runner)
    except ToolchainError as error:
        pytest.skip(str(error))
    built = desk.build(desk.write("a.py", "for i in xrange(1): print(7 / 2)"))
    assert built.notes == ("The program ran under Python 2, since it uses xrange.",)
    assert (built.language, desk.run(built).output) == ("python2", b"3\n")
    with pytest.raises(CompileError, match=r"(?s)Read as Python 2.*line 2"):
        desk.build(desk.write("b.py", "print 1\nif\n"))


def test_a_shim_with_no_version_selected_gives_way_to_the_newest_installed_one(desk, monkeypatch):
    desk.languages('[own]\ncommands = ["own"]\nversion = "--version"\nrun = "{command} {source}"')
    scripts = {"shims": "exit 127", "versions/2.7.9/bin": "true", "versions/2.7.18/bin": "true"}
    for folder, script in scripts.items():
        desk.write(f"pyenv/{folder}/own", f"#!/bin/sh\n{script}\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(desk.folder / "pyenv/shims"))
    built = desk.build(desk.write("a.own", ""), language="own")
    assert built.command[0] == str(desk.folder / "pyenv/versions/2.7.18/bin/own")


def test_the_users_python_checks_and_runs_the_program(desk):
    desk.write("packages/mine.py", "N = 5")
    packages, python = shlex.quote(str(desk.folder / "packages")), shlex.quote(sys.executable)
    desk.command("python3", f'PYTHONPATH={packages} exec {python} "$@"')
    assert desk.output(desk.write("a.py", "import mine\nprint(mine.N)")) == "5"
    with pytest.raises(CompileError, match="line 2"):
        desk.build(desk.write("b.py", "1\nif"))


def test_a_folder_of_modules_is_left_as_it_was(desk):
    desk.write("v/helper.py", "N = 6")
    desk.write("v/main.py", "import helper\nprint(helper.N)")
    assert desk.output("v/main.py", "v/helper.py") == "6"
    assert len(list((desk.folder / "v").iterdir())) == 2


def test_flags_reach_the_interpreter_and_a_bad_one_is_not_the_programs_fault(desk):
    desk.write("a.py", "print(__debug__)")
    assert desk.output("a.py", flags=["-O"]) == "False"
    with pytest.raises(ToolchainError, match="cannot run any program with --oops"):
        desk.build("a.py", flags=["--oops"])
