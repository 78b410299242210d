"""What Google's archive keeps outside the package format: its limits and most of its samples."""

import html
import re
from dataclasses import replace

from upsolve.core.text import read_text
from upsolve.problems.folders.contents import Contents, Root, TestFiles, TestSet, entries
from upsolve.problems.packages.data import TestGroup
from upsolve.problems.packages.grading import tidy

_MARK = re.compile(rb"best-effort conversion|does not follow problemtools specifications")
_TIME = re.compile(r"Time\s+limit\b[^:.]{0,40}:\s*(\d+(?:\.\d+)?)\s*(second|minute)", re.IGNORECASE)
_MEMORY = re.compile(r"Memory\s+limit\s*:\s*(\d+(?:\.\d+)?)\s*([GM])i?B", re.IGNORECASE)
_SAMPLE = re.compile(r"(.*sample_ts(\d+))_input\.txt")


def is_archive(root: Root) -> bool:
    path = root.path / "problem.yaml"
    return path.is_file() and bool(_MARK.search(path.read_bytes()))


def quote_names(yaml: bytes) -> bytes:
    """The archive leaves a name such as "Steed 2: Cruise Control" bare, which is not valid YAML."""
    return re.sub(
        rb"(?m)^(name|source): *([^\r\n]*)",
        lambda match: b"%s: '%s'" % (match[1], match[2].replace(b"'", b"''")),
        yaml,
    )


def complete(contents: Contents, data: TestGroup) -> Contents:
    """Add each subtask's ``accept_score`` as its points, and what problem_statement says."""
    folder = contents.root.path / "problem_statement"
    page = folder / "problem.html"
    markup = read_text(page) if page.is_file() else ""
    text = html.unescape(re.sub(r"<[^<>]*>", " ", markup))
    times = [float(n) * (60 if unit.lower() == "minute" else 1) for n, unit in _TIME.findall(text)]
    memory = [float(n) * (1024 if unit.upper() == "G" else 1) for n, unit in _MEMORY.findall(text)]
    samples = [test_set for test_set in contents.sets if test_set.name == "sample"]
    points = {group.name: group.settings.number("accept_score") for group in data.all_groups()}
    subtasks = [
        test_set._replace(points=tidy(points.get(test_set.name) or 0))
        for test_set in contents.sets
        if test_set.name != "sample"
    ]
    if times:
        # A page gives one limit for all sets, or one for each.
        each = times if len(times) == len(subtasks) else [max(times)] * len(subtasks)
        subtasks = [s._replace(seconds=s.seconds or t) for s, t in zip(subtasks, each, strict=True)]
    if subtasks:
        # A later set's sample may be past the first set's limits, so it would fail a right program.
        names = [m[1] for p in entries(folder) if (m := _SAMPLE.fullmatch(p.name)) and m[2] == "1"]
        pairs = [(folder / f"{name}_input.txt", folder / f"{name}_output.txt") for name in names]
        rules = subtasks[0].tests[0].rules
        tests = [TestFiles(contents.root.show(i), [i], [a], rules) for i, a in pairs if a.is_file()]
        if tests and not samples:
            samples = [TestSet("sample", tests)]
        samples = [sample._replace(seconds=subtasks[0].seconds) for sample in samples]
    memory_mb = contents.memory_mb or max(memory, default=None)
    return replace(contents, sets=[*samples, *subtasks], memory_mb=memory_mb)
