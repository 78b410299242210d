"""Choosing a language, the user's own file, and `upsolve languages`."""

import json
from pathlib import Path

import pytest

from tests.support import upsolve
from upsolve import InputError
from upsolve.running.building import CompileError, ToolchainError, is_source
from upsolve.running.languages.table import language_named, language_of, languages

SHELL = '[shell]\nextensions = [".shl"]\nbuild = "sh -n {source}"\nrun = "sh {flags} {source}"\n'


@pytest.mark.parametrize(
    ("key", "names"),
    {
        "python": "python python3 py Python3",
        "python2": "python2 py2",
        "pypy": "pypy pypy3",
        "c": "c C",
        "cpp": "cpp c++ C++ cc",
        "csharp": "csharp c# cs",
        "javascript": "js node",
    }.items(),
)
def test_the_obvious_names_work(key, names):
    assert {language_named(name).key for name in names.split()} == {key}


def test_an_unknown_language_gets_the_choices():
    with pytest.raises(InputError, match=r"no language .cobol.; choose from c, cpp, python"):
        language_named("cobol")


def test_letter_case_in_an_extension_matters_only_for_c():
    keys = [language_of(Path(name)).key for name in ("a.c", "a.C", "A.CPP", "A.Py")]
    assert keys == ["c", "cpp", "cpp", "python"]


def test_a_script_for_another_interpreter_is_left_to_it(desk):
    desk.command("swipl", "")
    lines = {"/usr/bin/env swipl": False, "/usr/bin/perl -w": True, "/no/such": True}
    for line, expected in {**lines, "/usr/bin/env swipl -q": True}.items():
        (script := desk.write("a.pl", f"#!{line}\n")).chmod(0o755)
        assert is_source(script) == expected


def test_the_user_adds_a_language(desk):
    desk.languages("\ufeff" + SHELL.replace("\n", "\r\n"))
    desk.write("a {flags}.shl", "echo 7")
    assert desk.output("a {flags}.shl") == "7"
    desk.write("b.shl", "if")
    with pytest.raises(CompileError, match=r"b\.shl"):
        desk.build("b.shl")


def test_the_user_changes_a_language_and_moves_an_extension(desk):
    desk.languages('[cpp]\ncommands = ["g++-99"]\n[pypy]\nextensions = [".py"]')
    assert language_of(Path("a.py")).key == "pypy"
    desk.write("a.cpp", "")
    with pytest.raises(ToolchainError, match=r"a C\+\+ program needs g\+\+-99, which is not on"):
        desk.build("a.cpp")


def test_a_versioned_command_takes_the_template_of_its_kind(desk):
    desk.languages('[d]\ncommands = ["/opt/ldc2-1.30"]')
    assert "-of={program}" in languages()["d"].template("build", "/opt/ldc2-1.30")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[cpp\n", "line 1"),
        ("run = 'x'", "run must stand under a language's heading"),
        ("[cpp]\nbiuld = 'x'", "cpp.biuld is not a key"),
        ("[cpp]\ncommands = 'g++'", "cpp.commands has the wrong type: expected array"),
        ("[cpp]\nextensions = ['cpp']", "cpp.extensions must be a dot and a name"),
        ("[cpp]\ncopy = 1", "cpp.copy has the wrong type: expected bool"),
        ("[cpp]\nrun = 3", "cpp.run has the wrong type: expected str"),
        ("[cpp]\nrun = ''", "cpp.run is empty"),
        ("[cpp]\nrun = '{binary}'", "cpp.run has the unknown placeholder {binary}"),
        ("[cpp]\nrun = 'x -{flags}'", "cpp.run, {flags} must be a word of its own"),
        ("[cpp]\nrun = 'x \"'", "cannot read cpp.run"),
        ("[cpp]\nmain = '('", "cannot read cpp.main"),
        ("[cpp]\nfamily = 'lisp'", "cpp.family must be"),
        ("[cpp]\nenvironment = 'A=1'", "cpp.environment has the wrong type: expected table"),
        ("[cpp]\nenvironment = { A = 1 }", "expected str, got int"),
        ("[d]\ncommands = ['sdc']", "d.build has no entry for the command"),
        ("[nim]\nbuild = 'nim'", "nim.run is missing"),
        ("[nim]\nrun = '{command}'", "nim.commands is missing"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(desk, text, message):
    path = desk.languages(text)
    with pytest.raises(InputError) as caught:
        languages()
    assert str(caught.value).startswith(f"{path}: ")
    assert message in str(caught.value)


def test_the_command_shows_what_is_here(desk, monkeypatch):
    path = desk.languages(SHELL)
    desk.command("sh", "")
    desk.command("rustc", "echo 'no default toolchain' >&2; exit 1")
    monkeypatch.setenv("PATH", str(desk.folder / "bin"))
    report = json.loads(upsolve("languages", "--json").stdout)
    rows = {row["language"]: row for row in report["languages"]}
    assert [key for key, row in rows.items() if row["installed"]] == ["python", "shell"]
    assert "no default toolchain" in rows["rust"]["reason"]
    assert report["user_file"] == str(path)
    text = upsolve("languages").stdout
    assert "go (Go .go): missing\n  why    a Go program needs go, which is not on the PATH" in text
    assert str(path) in text
