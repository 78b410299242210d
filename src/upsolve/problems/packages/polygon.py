"""Reads a package of Codeforces' Polygon, which problem.xml describes."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import fsum, inf, isclose
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from upsolve.core.errors import InputError
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable, quote
from upsolve.problems.folders.contents import Contents, Root, Rules, TestFiles, TestSet
from upsolve.problems.interface import Outcome
from upsolve.problems.packages.grading import (
    Accepts,
    Aggregation,
    Grader,
    Leaf,
    Node,
    with_prerequisites,
)
from upsolve.running.runs import MB

_PATTERN = re.compile(r"[^%]*%(0?\d)?d[^%]*")
_MOST = 1e15


class _Test(NamedTuple):
    files: TestFiles
    set: str
    points: float


class _PercentGrader(Grader):
    """The checker's points are percentages, and no test earns more than one that it depends on."""

    def points(self, outcomes: Mapping[str, Outcome]) -> dict[str, float]:
        shares = {
            name: float(outcome.verdict == "AC") if outcome.score is None else outcome.score / 100
            for name, outcome in outcomes.items()
        }
        for group in self._root.groups():
            ceiling = min((shares.get(name, inf) for name in group.requires), default=inf)
            shares |= {name: min(shares[name], ceiling) for name in group.leaves if name in shares}
        return super().points(
            {name: Outcome("AC" if s else "WA", multiplier=s) for name, s in shares.items()}
        )


def read_polygon(root: Root) -> Contents:
    return _Polygon(root).contents()


class _Polygon:
    def __init__(self, root: Root) -> None:
        self._root, self._path = root, root.path / "problem.xml"
        try:
            self._xml = xml = ElementTree.parse(self._path).getroot()
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise self._error(f"this is not valid XML: {printable(str(error))}") from None
        # A package may also have pretests, which are some of its tests.
        testsets = xml.findall("judging/testset[@name='tests']") or xml.findall("judging/testset")
        if not testsets:
            raise self._error("its <judging> has no <testset>")
        self._testset, self._judging = testsets[0], xml.findall("judging")[0]
        self._is_in_percent = self._judging.get("treat-points-from-checker-as-percent") == "true"

    def contents(self) -> Contents:
        xml, testset = self._xml, self._testset
        by_set = defaultdict(list)
        for test in self._tests():
            by_set[test.set].append(test)
        if not by_set:
            raise self._error("it lists no test")
        seconds = self._number(testset.findtext("time-limit"), "time-limit") / 1000 or None
        sets = [
            TestSet(name, [t.files for t in tests], 0, seconds) for name, tests in by_set.items()
        ]
        tree = self._tree(by_set)
        grader = _PercentGrader if self._is_in_percent else Grader
        scoring = grader(tree, sets) if any(leaf.most for leaf in tree.leaves.values()) else None
        names = xml.findall("names/name[@language='english']") or xml.findall("names/name")
        interactor = next(iter(self._sources("interactor")), None)
        return Contents(
            root=self._root,
            title=names[0].get("value", "") if names else xml.get("short-name", ""),
            sets=scoring.sets() if scoring else sets,
            scoring=scoring,
            memory_mb=self._number(testset.findtext("memory-limit"), "memory-limit") / MB or None,
            input_file=self._named_file("input-file", "stdin"),
            output_file=self._named_file("output-file", "stdout"),
            checker=next(iter(self._sources("checker")), None),
            interactor=interactor,
            is_interactive=interactor is not None,
            passes=int(self._number(self._judging.get("run-count"), "run-count")) or 1,
            input_validators=self._sources("validators/validator", "validator"),
            solutions=self._sources(*(f"solutions/*[@tag='{t}']" for t in ("main", "accepted"))),
            notes=list(self._notes()),
        )

    def _tests(self) -> Iterator[_Test]:
        listed = self._testset.findall("tests/test")
        count = len(listed) or int(self._number(self._testset.findtext("test-count"), "test-count"))
        for number in range(1, count + 1):
            test = listed[number - 1] if listed else Element("test")
            input, answer = (self._numbered(kind, number) for kind in ("input", "answer"))
            if not input.is_file():
                cause = "this test is missing; download the full package, which has every test"
                raise self._root.error(input, cause)
            group = test.get("group")
            arguments = ["--testset", self._testset.get("name", "tests"), "--group", group or ""]
            rules = Rules(input_arguments=arguments if group else ())
            answers = [answer] if answer.is_file() else []
            yield _Test(
                TestFiles(self._root.show(input), [input], answers, rules),
                printable(group or ("sample" if test.get("sample") == "true" else "tests")),
                self._number(test.get("points"), "points"),
            )

    def _tree(self, by_set: dict[str, list[_Test]]) -> Node:
        groups = {printable(g.get("name", "")): g for g in self._testset.findall("groups/group")}
        requires: dict[str, set[str]] = {}
        for name, tests in by_set.items():
            others = groups.get(name, Element("group")).findall("dependencies/dependency")
            required = [t for d in others for t in by_set.get(printable(d.get("group", "")), ())]
            requires |= dict.fromkeys(_names(tests), _names(required))
        nodes = [
            self._group(
                groups.get(name, Element("group")),
                tests,
                with_prerequisites(requires[tests[0].files.name], requires),
            )
            for name, tests in by_set.items()
        ]
        return Node(nodes, accepts=Accepts.ALWAYS)

    def _group(self, group: Element, tests: Sequence[_Test], requires: frozenset[str]) -> Node:
        total = fsum(test.points for test in tests)
        leaves = [Leaf(test.files.name, test.points, 0, test.points) for test in tests]
        if group.get("points-policy") != "complete-group":
            return Node(leaves, requires=requires)
        points = self._number(group.get("points"), "points") or total
        if (
            not self._is_in_percent
            and isclose(points, total)
            and all(test.points for test in tests)
        ):
            return Node(leaves, requires=requires | _names(tests))
        # The points are the group's, so the test with the lowest score decides them.
        leaves = [leaf._replace(accept_score=points, most=points) for leaf in leaves]
        return Node(leaves, Aggregation.MIN, requires=requires)

    def _notes(self) -> Iterator[Note]:
        for file in self._xml.findall("files/resources/file"):
            if file.find("assets/asset[@name='solution']") is not None:
                path = printable(self._root.show(self._inside(file.get("path", ""))))
                text = f"Warning: Polygon builds each program with {path}, and upsolve does not."
                yield Note(Topic.PROBLEM, text, Severity.WARNING)

    def _sources(self, *assets: str) -> list[Path]:
        sources = (each for asset in assets for each in self._xml.findall(f"assets/{asset}/source"))
        return [self._inside(source.get("path", "")) for source in sources]

    def _named_file(self, key: str, stream: str) -> str | None:
        name = self._judging.get(key, "").strip()
        if "/" in name or name in (".", ".."):
            raise self._error(f"{key} must be a file's name, not {quote(name)}")
        return name if name not in ("", stream) else None

    def _numbered(self, kind: str, number: int) -> Path:
        key = f"{kind}-path-pattern"
        if not _PATTERN.fullmatch(pattern := self._testset.findtext(key, "").strip()):
            raise self._error(f"{key} must be a path such as tests/%02d, not {quote(pattern)}")
        return self._inside(pattern % number)

    def _inside(self, name: str) -> Path:
        path = Path(os.path.normpath(name.replace("\\", "/")))
        if path.is_absolute() or path.parts[:1] in ((), ("..",)):
            raise self._error(f"the path {quote(name)} is not inside the package")
        return self._root.path / path

    def _number(self, text: str | None, key: str) -> float:
        """One that is left out is 0."""
        try:
            number = float(text or 0)
        except ValueError:
            number = inf
        if not 0 <= number <= _MOST:
            raise self._error(
                f"{key} must be a number from 0 to {_MOST:g}, not {quote(text or '')}"
            )
        return number

    def _error(self, cause: str) -> InputError:
        return self._root.error(self._path, cause)


def _names(tests: Sequence[_Test]) -> set[str]:
    return {test.files.name for test in tests}
