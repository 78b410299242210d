"""From a package's tree of test groups to flat sets, with the points of a perfect solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean
from typing import Any

from upsolve.problems.folders.contents import TestFiles, TestSet
from upsolve.problems.packages.settings import Settings

_AGGREGATES: dict[str, Any] = {"sum": sum, "avg": fmean, "min": min, "max": max}


@dataclass(frozen=True)
class TestGroup:
    """A folder below data/. It has at least one test in or below it."""

    name: str
    settings: Settings
    tests: Sequence[TestFiles]
    groups: Sequence["TestGroup"]

    def all_tests(self) -> list[TestFiles]:
        return [*self.tests, *(test for group in self.groups for test in group.all_tests())]

    def as_set(self, points: float = 0) -> TestSet:
        points = round(points, 6)
        return TestSet(self.name, self.all_tests(), int(points) if points % 1 == 0 else points)

    def parts(self) -> list["TestGroup"]:
        """The tests that lie directly in it, as a group, and then its groups."""
        own = [TestGroup(self.name, self.settings, self.tests, ())] if self.tests else []
        return [*own, *self.groups]


def unscored(sample: TestGroup | None, secret: TestGroup | None) -> list[TestSet]:
    groups = [*([sample] if sample else []), *(secret.parts() if secret else [])]
    return [group.as_set() for group in groups]


def archive_sets(sample: TestGroup | None, secret: TestGroup) -> list[TestSet]:
    """Google's archive gives each subtask's points as its ``accept_score``."""
    return unscored(sample, None) + [
        part.as_set(part.settings.number("accept_score") or 0) for part in secret.parts()
    ]


def legacy_sets(data: Settings, sample: TestGroup | None, secret: TestGroup) -> list[TestSet]:
    """The points that the default grader gives when every test passes."""
    sets = []
    if sample:
        counts = "ignore_sample" not in data.words("grader_flags") and _mode(data) == "sum"
        sets.append(sample.as_set(_legacy_points(sample) if counts else 0))
    if not secret.groups or _mode(secret.settings) in ("min", "max"):
        return [*sets, secret.as_set(_legacy_points(secret))]
    count = len(secret.tests) + len(secret.groups) if _mode(secret.settings) == "avg" else 1
    own = len(secret.tests) * _accept_score(secret)
    points = [*([own] if secret.tests else []), *map(_legacy_points, secret.groups)]
    return sets + [part.as_set(p / count) for part, p in zip(secret.parts(), points, strict=True)]


def _legacy_points(group: TestGroup) -> float:
    settings, highest = group.settings, _highest(group.settings)
    if settings.get("grading") == "custom":  # The package's own grader is not run.
        return highest if highest < inf else _accept_score(group)
    scores = [*(_accept_score(group) for _ in group.tests), *map(_legacy_points, group.groups)]
    return float(min(_AGGREGATES[_mode(settings)](scores), highest))


def _accept_score(group: TestGroup) -> float:
    score = group.settings.number("accept_score")
    return 1 if score is None else score


def _mode(settings: Settings) -> str:
    return [word for word in ["sum", *settings.words("grader_flags")] if word in _AGGREGATES][-1]


def _highest(settings: Settings) -> float:
    try:
        _, highest = map(float, settings.words("range") or ["-inf", "inf"])
    except ValueError:
        raise settings.error("range", "range must be two numbers") from None
    return highest if highest > -inf else inf


def modern_sets(sample: TestGroup | None, secret: TestGroup) -> list[TestSet]:
    """The sets of format 2025-09. Each runs the tests of the groups that it requires, too."""
    sets = {"sample": sample.as_set()} if sample else {}
    aggregation = secret.settings.own().get("score_aggregation") or "sum"
    if not secret.groups or aggregation != "sum":
        points = _max_score(secret, 100)
        if secret.groups and aggregation == "min":
            points = min(_max_score(group, 0) for group in secret.groups)
        scored = [("secret", secret, points)]
    else:
        scored = [(f"secret/{part.name}", part, _max_score(part, 0)) for part in secret.parts()]
    for name, group, points in scored:
        own = group.as_set(points)
        required = [*secret.settings.words("require_pass"), *group.settings.words("require_pass")]
        tests = [*own.tests, *(t for other in required if other in sets for t in sets[other].tests)]
        sets[name] = own._replace(tests=list({test.name: test for test in tests}.values()))
    return list(sets.values())


def _max_score(group: TestGroup, default: float) -> float:
    settings = group.settings.own()
    if settings.get("max_score") == "unbounded":
        return 0
    score = settings.number("max_score", above=-1)
    return default if score is None else score
