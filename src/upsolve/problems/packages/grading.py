"""Points from a tree of test groups. The rules of every package format are read into such a tree.

A test or group that has not run is left out, so a set that is judged alone still shows its points.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property
from math import fsum, inf, isclose, isfinite
from statistics import fmean
from typing import NamedTuple

from upsolve.core.wording import printable
from upsolve.problems.folders.contents import TestSet
from upsolve.problems.interface import Outcome, Scoring
from upsolve.problems.tools import ToolError


class Aggregation(StrEnum):
    SUM = auto()
    AVG = auto()
    MIN = auto()
    MAX = auto()

    @property
    def is_additive(self) -> bool:
        return self in (Aggregation.SUM, Aggregation.AVG)

    def of(self, scores: Sequence[float]) -> float:
        if self.is_additive:
            return fsum(scores) if self == Aggregation.SUM else fmean(scores)
        return min(scores) if self == Aggregation.MIN else max(scores)


class Accepts(Enum):
    """When a group is accepted, given which of its parts are."""

    IF_ALL = auto()
    IF_ANY = auto()
    ALWAYS = auto()

    def of(self, parts: Sequence[bool]) -> bool:
        return self == Accepts.ALWAYS or (any(parts) if self == Accepts.IF_ANY else all(parts))


class Leaf(NamedTuple):
    """One test."""

    name: str
    accept_score: float | None  # This is None if only the validator can give a score.
    # A validator's own score must lie between these. It is ignored if the test is worth nothing.
    least: float
    most: float
    reject_score: float = 0

    def score(self, outcome: Outcome) -> float:
        if outcome.verdict != "AC" and not outcome.score:  # testlib may give partial points.
            return self.reject_score
        if self.most == 0:
            return 0
        score = outcome.score
        if outcome.multiplier is not None:
            if score is not None or self.accept_score is None:
                raise self._error("gives a multiplier, but the test needs a score alone")
            score = outcome.multiplier * self.accept_score
        score = self.accept_score if score is None else score
        if score is None:
            raise self._error("gives no score, and the test has no points of its own")
        bounded = min(max(score, self.least), self.most)
        if not (isfinite(score) and isclose(score, bounded, rel_tol=1e-5)):
            allowed = f"{self.least:g} to {self.most:g}" if self.least < self.most else "all or 0"
            raise self._error(f"gives {score:g} points, but the test is worth {allowed}")
        return bounded

    def _error(self, cause: str) -> ToolError:
        return ToolError(f"on {printable(self.name)}, the package's validator {cause}")


@dataclass(frozen=True)
class Node:
    """A group of tests and of other groups. It has at least one part."""

    parts: Sequence["Node | Leaf"]
    aggregation: Aggregation = Aggregation.SUM
    accepts: Accepts = Accepts.IF_ALL
    breaks: bool = False  # Nothing after its first rejected part counts.
    most: float = inf
    requires: frozenset[str] = frozenset()  # It earns nothing if one of these tests fails.

    @cached_property
    def leaves(self) -> dict[str, Leaf]:
        below = (p.leaves.values() if isinstance(p, Node) else [p] for p in self.parts)
        return {leaf.name: leaf for leaves in below for leaf in leaves}

    @cached_property
    def _uncapped(self) -> float:
        return self.aggregation.of(
            [min(p._uncapped, p.most) if isinstance(p, Node) else p.most for p in self.parts]
        )

    @property
    def is_capped(self) -> bool:
        """Whether its parts together could earn more than it may."""
        return self._uncapped > self.most and not isclose(self._uncapped, self.most, rel_tol=1e-6)

    @property
    def is_overfull(self) -> bool:
        """Whether it is capped although each of its tests has fixed points."""
        return self.is_capped and all(leaf.most < inf for leaf in self.leaves.values())

    def groups(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            if isinstance(part, Node):
                yield from part.groups()


class _Result(NamedTuple):
    is_accepted: bool
    shares: Mapping[str, float]  # This is the score, by the sets that earned it.

    @property
    def score(self) -> float:
        return fsum(self.shares.values())


class Grader(Scoring):
    """A program that the root rejects has no points."""

    def __init__(self, root: Node, sets: Sequence[TestSet]) -> None:
        self._root, self._sets = root, sets
        self._set_of = {test.name: test_set.name for test_set in sets for test in test_set.tests}
        self._requirements = {group.requires for group in root.groups()}

    def needs(self, test: str, outcomes: Mapping[str, Outcome]) -> bool:
        failed = {name for name, outcome in outcomes.items() if outcome.verdict != "AC"}
        if not failed:
            return True
        if test not in self._root.leaves or not _can_pass(self._root, failed):
            return False
        scoreless = {name for name in failed if not outcomes[name].score}
        if any(test in tests and tests.isdisjoint(scoreless) for tests in self._requirements):
            return True
        return self._counts(test, self._root, failed, scoreless)

    def points(self, outcomes: Mapping[str, Outcome]) -> dict[str, float]:
        result = self._result(self._root, outcomes)
        shares = result.shares if result and result.is_accepted else {}
        return {test_set.name: tidy(shares.get(test_set.name, 0)) for test_set in self._sets}

    def sets(self) -> list[TestSet]:
        """The sets, with their full points. One whose score has no bound shows none."""
        perfect = self._result(self._root, None)
        assert perfect
        best = {name: points for name, points in perfect.shares.items() if points < inf}
        return [each._replace(points=tidy(best.get(each.name, 0))) for each in self._sets]

    def _result(self, part: Node | Leaf, outcomes: Mapping[str, Outcome] | None) -> _Result | None:
        """With no outcomes, this is the result of a perfect program."""
        if isinstance(part, Leaf):
            return self._leaf_result(part, outcomes)
        required = (outcomes[name] for name in part.requires if outcomes and name in outcomes)
        if any(outcome.verdict != "AC" for outcome in required):
            return _Result(False, {})
        results = []
        for result in filter(None, (self._result(below, outcomes) for below in part.parts)):
            results.append(result)
            if part.breaks and not result.is_accepted:
                break
        if not results:
            return None
        is_accepted = part.accepts.of([result.is_accepted for result in results])
        return _Result(is_accepted, _capped(self._shares(part, results), part.most))

    def _shares(self, group: Node, results: Sequence[_Result]) -> dict[str, float]:
        if not group.aggregation.is_additive:
            last = self._set_of[next(reversed(group.leaves))]
            return {last: group.aggregation.of([result.score for result in results])}
        shares = defaultdict(list)
        for result in results:
            for name, share in result.shares.items():
                shares[name].append(share)
        count = len(results) if group.aggregation == Aggregation.AVG else 1
        return {name: fsum(scores) / count for name, scores in shares.items()}

    def _leaf_result(self, leaf: Leaf, outcomes: Mapping[str, Outcome] | None) -> _Result | None:
        name = self._set_of[leaf.name]
        if outcomes is None:
            return _Result(True, {name: leaf.most})
        outcome = outcomes.get(leaf.name)
        return outcome and _Result(outcome.verdict == "AC", {name: leaf.score(outcome)})

    def _counts(self, test: str, group: Node, failed: set[str], scoreless: set[str]) -> bool:
        """Whether a test below this group could still change the group's result."""
        if not group.requires.isdisjoint(scoreless) or _is_lost(group, scoreless):
            return False
        for part in group.parts:
            if isinstance(part, Node) and test in part.leaves:
                return self._counts(test, part, failed, scoreless)
            if isinstance(part, Leaf) and test == part.name:
                break
            if group.breaks and not _can_pass(part, failed):
                return False
        return True


class NoPoints(Scoring):
    """For a package whose points upsolve cannot work out."""

    def needs(self, test: str, outcomes: Mapping[str, Outcome]) -> bool:
        return False

    def points(self, outcomes: Mapping[str, Outcome]) -> dict[str, float]:
        return {}


def _is_lost(group: Node, failed: set[str]) -> bool:
    """Whether it is rejected with a score of 0, once these tests have failed with none."""
    leaves = group.leaves.values()
    if _can_pass(group, failed) or any(leaf.reject_score for leaf in leaves):
        return False
    if not any(leaf.most for leaf in leaves):
        return True
    return (
        group.aggregation == Aggregation.MIN
        and not group.breaks
        and any(isinstance(part, Leaf) and part.name in failed for part in group.parts)
        and all(leaf.least >= 0 for leaf in leaves)
    )


def _capped(shares: dict[str, float], most: float) -> dict[str, float]:
    """The last sets keep their shares, so that a sample never takes points from the rest."""
    if fsum(shares.values()) <= most:
        return shares
    kept = {}
    for name in reversed(shares):
        kept[name] = min(shares[name], most)
        most -= kept[name]
    return dict(reversed(kept.items()))


def _can_pass(part: Node | Leaf, failed: set[str]) -> bool:
    """Whether it is accepted if no more tests fail."""
    if isinstance(part, Leaf):
        return part.name not in failed
    verdicts = [_can_pass(below, failed) for below in part.parts]
    if part.breaks and False in verdicts:
        del verdicts[verdicts.index(False) + 1 :]
    return part.requires.isdisjoint(failed) and part.accepts.of(verdicts)


def with_prerequisites(tests: set[str], requires: Mapping[str, set[str]]) -> frozenset[str]:
    """These tests, those that they require, and so on."""
    found: set[str] = set()
    while new := tests - found:
        found |= new
        tests = set().union(*(requires.get(test, ()) for test in new))
    return frozenset(found)


def tidy(points: float) -> float:
    points = round(points, 9)
    return int(points) if points % 1 == 0 else points
