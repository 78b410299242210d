"""The docs' examples run as written, and their links lead somewhere.

A `pycon` block is a doctest. In a `console` block, each `$ ` line is run in a scratch copy of the
checkout, and what follows it must be its output, where `...` stands for any text.
"""

import doctest
import os
import re
import shutil
import subprocess

import pytest

from tests.support import FORKED, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MEASURED = re.compile(r" +[0-9.]+ s +[0-9]+ MB|[0-9]+ runs")  # these depend on the machine
PATIENCE = "--shrink-seconds 200 --locate-seconds 200"


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for folder in ("examples", "src"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(FORKED.parent), prepend=os.pathsep)


@pages_with("pycon")
@pytest.mark.shortcuts("brief_confirming")
def test_python_examples(page, checkout):
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, "", 0
    )
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert results.attempted
    assert not results.failed


@pages_with("console")
@pytest.mark.shortcuts("brief_confirming")
def test_console_examples(page, checkout):
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, expected = step.partition("\n")
        # What a page shows must not depend on how busy the machine is.
        command = re.sub("upsolve stress", r"\g<0> --seconds 200", command)
        command = re.sub("upsolve (judge|stress)", rf"\g<0> {PATIENCE}", command)
        found = subprocess.run(
            ["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ).stdout
        expected, found = (MEASURED.sub("", text).strip() for text in (expected, found))
        pattern = ".*".join(map(re.escape, expected.split("...")))
        assert re.fullmatch(pattern, found, re.S), f"$ {command}\n{found}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)"#]+)', prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page == PAGES[0] or f"docs/{page.name}" in PAGES[0].read_text("utf-8")
