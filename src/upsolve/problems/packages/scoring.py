"""Reads the rules for points of each version of the package format into a tree for the grader."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import fsum, inf

from upsolve.core.wording import quote
from upsolve.problems.folders.contents import TestFiles
from upsolve.problems.packages.data import TestGroup
from upsolve.problems.packages.grading import (
    Accepts,
    Aggregation,
    Grader,
    Leaf,
    Node,
    with_prerequisites,
)
from upsolve.problems.packages.settings import Settings

_LEGACY_KEYS = {"on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"}
_MODERN_KEYS = {"max_score", "score_aggregation", "require_pass", "scoring"}
_DRAFT_KEYS = {"max_score": "score", "score_aggregation": "aggregation"}
_ALL_MUST_PASS = ("worst_error", "first_error", "no_errors")
_OLD_ON_REJECT = {"first_error": "break", "grade": "continue"}
_SECRET_POINTS = 100


def obstacle(problem: Settings, data: TestGroup) -> str | None:
    """Why upsolve cannot give this package's points, if it cannot."""
    groups = [group.settings for group in data.all_groups()]
    if any(settings.get("grading") == "custom" for settings in groups):
        return "the package has a grader of its own"
    if any(
        settings.get("static_validation_score") not in (None, 0, "pass-fail") for settings in groups
    ):
        return "some come from the package's static validator"
    if problem.section("grading").get("objective") == "min":
        return "in this package the lowest score is the best"
    return None


def has_legacy_rules(data: TestGroup, is_legacy: bool) -> bool:
    """Keys of one kind beat the version: drafts keep the older keys, and authors omit versions."""
    keys = {key for group in data.all_groups() for key in group.settings.names()}
    has_old, has_new = bool(keys & _LEGACY_KEYS), bool(keys & _MODERN_KEYS)
    return is_legacy if has_old == has_new else has_old


def grader(tree: Node, data: TestGroup) -> Grader:
    """The folders of secret are sets if their points add up. Otherwise secret is one set."""
    secret = tree.parts[-1]
    assert isinstance(secret, Node)
    return Grader(tree, data.sets(secret.aggregation.is_additive and not secret.is_capped))


def all_or_nothing(data: TestGroup, points: float) -> Grader:
    leaves = [Leaf(test.name, 0, 0, 0) for test in data.all_tests()]
    leaves[-1] = Leaf(leaves[-1].name, points, points, points)
    return Grader(Node(leaves), data.sets())


class LegacyRules:
    """The default grader. As in problemtools, a group inherits each key that it does not set."""

    def __init__(self, problem: Settings, gives_scores: bool, may_give_scores: bool) -> None:
        """The last two say what the output validator does. Only the draft leaves that open."""
        self._overrides = problem.section("grading")  # These keys are older than the groups.
        self._gives_scores, self._may_give_scores = gives_scores, may_give_scores

    def tree(self, data: TestGroup) -> Node:
        root = self._node(data)
        sample, secret = root.parts[0], root.parts[-1]
        if "ignore_sample" not in data.settings.words("grader_flags") or sample is secret:
            return root
        assert isinstance(sample, Node)
        # The sample's result is dropped, but judging still breaks off if it is rejected.
        parts = [_worthless(sample), secret] if root.breaks else [secret]
        accepts = Accepts.ALWAYS if root.accepts == Accepts.ALWAYS else Accepts.IF_ALL
        return replace(root, parts=parts, aggregation=Aggregation.SUM, accepts=accepts)

    def _node(self, group: TestGroup) -> Node:
        settings = group.settings
        flags = settings.words("grader_flags")
        aggregations = [Aggregation(flag) for flag in flags if flag in tuple(Aggregation)]
        verdicts = [flag for flag in flags if flag in (*_ALL_MUST_PASS, "always_accept")]
        accepts = Accepts.IF_ANY if "accept_if_any_accepted" in flags else Accepts.IF_ALL
        on_reject = _OLD_ON_REJECT.get(str(self._overrides.get("on_reject")))
        return Node(
            [
                self._node(part) if isinstance(part, TestGroup) else self._leaf(part, settings)
                for part in group.parts
            ],
            aggregations[-1] if aggregations else Aggregation.SUM,
            Accepts.ALWAYS if verdicts[-1:] == ["always_accept"] else accepts,
            breaks=(on_reject or settings.choice("on_reject", "break", "continue")) != "continue",
            most=self._top_of_range(settings),
        )

    def _leaf(self, test: TestFiles, settings: Settings) -> Leaf:
        stated, reject = (
            self._holder(k, settings).number(k) for k in ("accept_score", "reject_score")
        )
        accept = 1 if stated is None else stated
        is_open = self._gives_scores or (self._may_give_scores and stated is None)
        least = -inf if self._gives_scores or self._may_give_scores else accept
        return Leaf(test.name, accept, least, inf if is_open else accept, reject or 0)

    def _top_of_range(self, settings: Settings) -> float:
        holder = self._holder("range", settings)
        try:
            least, most = map(float, holder.words("range") or ["-inf", "inf"])
        except ValueError:
            least, most = inf, -inf
        if not (least <= most and most > -inf):
            raise holder.error("range", "range must be two numbers, the lower one first")
        return most

    def _holder(self, key: str, settings: Settings) -> Settings:
        return settings if self._overrides.get(key) is None else self._overrides


class ModernRules:
    """The rules of 2025-09, and those of the 2023-07 draft, which adds groups within groups.

    The draft also shares out a group's points among the parts that state none. In 2025-09 that
    leaves only the tests.
    """

    def __init__(self, data: TestGroup, is_draft: bool) -> None:
        self._data, self._is_draft = data, is_draft
        self._tests = data.tests_by_path()
        self._requires: dict[str, set[str]] = {test.name: set() for test in self._tests.values()}
        for group in data.all_groups():
            required = self._required(group)
            for test in group.all_tests():
                self._requires[test.name] |= required

    def tree(self) -> Node:
        *samples, secret = self._data.groups
        points = self._max_score(secret)
        node = self._node(secret, _SECRET_POINTS if points is None else points, "sum")
        unscored = [Node([Leaf(test.name, 0, 0, 0) for test in s.all_tests()]) for s in samples]
        return Node([*unscored, node], accepts=Accepts.ALWAYS)

    def _node(self, group: TestGroup, points: float, default: str) -> Node:
        settings, key = _setting(group, "score_aggregation")
        aggregation = settings.choice(key, "pass-fail", "sum", "min") or default
        requires = with_prerequisites(self._required(group), self._requires)
        if aggregation == "pass-fail":
            if points == inf:
                raise settings.error(
                    key, f"the pass-fail group {quote(group.name)} needs a max_score"
                )
            leaves = [Leaf(test.name, points, points, points) for test in group.all_tests()]
            return Node(leaves, Aggregation.MIN, requires=requires)
        parts = self._parts(group)
        stated = [self._max_score(p) if isinstance(p, TestGroup) else None for p in parts]
        share = points
        if aggregation == "sum" and points < inf and None in stated:
            share = max(0, points - fsum(filter(None, stated))) / stated.count(None)
        below = [
            self._node(part, share if own is None else own, "pass-fail")
            if isinstance(part, TestGroup)
            else Leaf(part.name, share if share < inf else None, 0, share)
            for part, own in zip(parts, stated, strict=True)
        ]
        return Node(below, Aggregation(aggregation), most=points, requires=requires)

    def _parts(self, group: TestGroup) -> Sequence[TestFiles | TestGroup]:
        """In 2025-09, folders that have no settings only keep the tests tidy."""
        has_groups = self._is_draft or any(below.settings.exists for below in group.groups)
        return group.parts if has_groups else list(group.all_tests())

    def _max_score(self, group: TestGroup) -> float | None:
        settings, key = _setting(group, "max_score")
        if settings.get(key) == "unbounded":
            return inf
        if (points := settings.number(key)) and points < 0:
            raise settings.error(key, f"{key} must not be negative")
        return points

    def _required(self, group: TestGroup) -> set[str]:
        settings, key = _setting(group, "require_pass")
        required = set()
        for path in settings.words(key):
            tests = set(self._tests_below(path.strip("/")))
            if not tests and path != "sample":
                raise settings.error(key, f"{key} names {quote(path)}, which has no test in data/")
            required |= tests
        return required

    def _tests_below(self, path: str) -> Iterator[str]:
        return (t.name for name, t in self._tests.items() if f"{name}/".startswith(f"{path}/"))


def _worthless(group: Node) -> Node:
    parts = [_worthless(p) if isinstance(p, Node) else Leaf(p.name, 0, 0, 0) for p in group.parts]
    return replace(group, parts=parts, most=inf)


def _setting(group: TestGroup, key: str) -> tuple[Settings, str]:
    """Where a key is, and its name there. None is inherited, and the draft had them in a map."""
    own = group.settings.own()
    if own.get(key) is not None:
        return own, key
    return own.section("scoring"), _DRAFT_KEYS.get(key, key)
