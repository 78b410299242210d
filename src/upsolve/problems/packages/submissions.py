"""Which of a package's submissions must keep within the time limit, and on which tests."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from upsolve.problems.folders.contents import Bound, Root, TestFiles
from upsolve.problems.packages.settings import Settings

_PERMITTED = {
    "accepted": ["AC"],
    "wrong_answer": ["AC", "WA"],
    "run_time_error": ["AC", "RTE"],
}
_GLOB_SYNTAX = {"*": "[^/]*", "{": "(?:", ",": "|", "}": ")"}


def bounds(
    root: Root, submissions: Sequence[Path], tests: Mapping[str, TestFiles]
) -> Iterator[Bound]:
    """By the rules of submissions.yaml. ``tests`` go by their paths, such as secret/small/01."""
    folder = root.path / "submissions"
    defaults = {name: {"permitted": verdicts} for name, verdicts in _PERMITTED.items()}
    file = Settings.read(root, folder / "submissions.yaml")
    default = Settings(root, folder / "submissions.yaml", defaults)
    paths = {path.relative_to(folder).as_posix(): path for path in submissions}
    timed: dict[str, set[str]] = {name: set() for name in paths}
    for glob in {*file.names(), *defaults}:
        rule = file.section(glob).over(default.section(glob))
        chosen = set(tests) if _forbids_timeout(rule) else set()
        for key in rule.names():
            if re.match(r"[{*]|sample\b|secret\b", key) and _forbids_timeout(rule.section(key)):
                chosen.update(_matching(key, tests, file))
        for name in _matching(glob, paths, file):
            timed[name] |= chosen
    for name, chosen in timed.items():
        if chosen:
            is_accepted = name.startswith("accepted/")
            yield Bound(paths[name], [tests[each] for each in sorted(chosen)], is_accepted)


def _forbids_timeout(rule: Settings) -> bool:
    use, permitted = rule.get("use_for_time_limit"), rule.words("permitted")
    return use == "lower" or (use in (None, True) and bool(permitted) and "TLE" not in permitted)


def _matching(glob: str, paths: Iterable[str], file: Settings) -> list[str]:
    """A pattern that matches a folder matches all that is in it."""
    plain = re.sub(r"\*+", "*", glob.replace(" ", ""))  # No name has a space, but "{a, b}" may.
    pattern = "".join(_GLOB_SYNTAX.get(c, re.escape(c)) for c in plain)
    try:
        matches = re.compile(f"(?:{pattern})(?:/|$)").match
    except re.error:
        raise file.error(glob, f"the braces in the pattern {glob!r} do not match") from None
    return list(filter(matches, paths))
