"""Where the formats of a package differ: the places of its files, and its settings."""

import json
import uuid
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from upsolve.core.contest import MEMORY_LIMIT_MB, Contest

_AUTHORS = "The upsolve authors"
_LICENCE_NOTE = (
    "# This package is under the MIT licence, so nobody needs to ask first: see LICENSE.\n"
    '# The format has no word for MIT, and "permission" is the nearest.\n'
)

Settings = dict[str, dict[str, object]]  # This maps a YAML file's path to its keys.


class Package(NamedTuple):
    """What the settings depend on."""

    contest: Contest[Any]
    has_output_validator: bool
    scores: Mapping[str, float] | None  # If it is scored, these are the points of each solution.


class Format(NamedTuple):
    statement: str
    input_validator: str
    answer_validator: str | None
    output_validator: str
    settings: Callable[[Package], Settings]
    partial_folder: str | None = None  # Solutions that earn some of the points must be here.

    def settings_files(self, package: Package) -> Iterator[tuple[str, str]]:
        for path, keys in self.settings(package).items():
            # Any JSON value is a YAML value too.
            text = "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())
            yield path, _LICENCE_NOTE + text if path == "problem.yaml" else text


def group_name(order: int, name: str) -> str:
    """Tools run tests in the order of their names, and the small set should come first."""
    return f"{order}-{name}"


def _identity(contest: Contest[Any], version: str) -> dict[str, object]:
    return {
        "problem_format_version": version,
        "name": contest.puzzle.title,
        "uuid": str(uuid.uuid4()),  # bt rejects one that it has seen at another path.
        "source": contest.puzzle.source,
        "license": "permission",
        "rights_owner": _AUTHORS,
    }


def _comparison(contest: Contest[Any]) -> list[str]:
    """Arguments for the format's own output validator."""
    return ["float_tolerance", f"{contest.tolerance:g}"] if contest.tolerance else []


def _legacy(package: Package) -> Settings:
    contest = package.contest
    problem = _identity(contest, "legacy") | {
        "author": _AUTHORS,
        "limits": {"memory": MEMORY_LIMIT_MB},
        "validation": "custom" if package.has_output_validator else "default",
    }
    if flags := _comparison(contest):
        problem["validator_flags"] = " ".join(flags)
    if package.scores is None:
        return {"problem.yaml": problem}
    whole = {"on_reject": "continue", "range": f"0 {sum(s.points for s in contest.sets)}"}
    settings: Settings = {
        "problem.yaml": problem | {"type": "scoring", "grading": {"show_test_data_groups": True}},
        "data/testdata.yaml": {**whole, "grader_flags": "ignore_sample"},
        "data/sample/testdata.yaml": {"accept_score": 0, "range": "0 0", "grader_flags": "sum"},
        "data/secret/testdata.yaml": {
            **whole,
            "grader_flags": "first_error accept_if_any_accepted",
        },
    }
    for order, contest_set in enumerate(contest.sets, 1):
        settings[f"data/secret/{group_name(order, contest_set.name)}/testdata.yaml"] = {
            "on_reject": "break",
            "accept_score": contest_set.points,
            "range": f"0 {contest_set.points}",
            "grader_flags": "min",
            "input_validator_flags": contest_set.name,
        }
    return settings


def _2025_09(package: Package) -> Settings:
    contest = package.contest
    problem = _identity(contest, "2025-09") | {
        "type": "pass-fail" if package.scores is None else "scoring",
        "credits": _AUTHORS,
        "limits": {"memory": MEMORY_LIMIT_MB, "time_limit": float(contest.sets[-1].seconds)},
    }
    groups: Settings = {"sample": {}, "secret": {}}
    settings: Settings = {"problem.yaml": problem}
    if package.scores is not None:
        groups["secret"] = {
            "max_score": sum(contest_set.points for contest_set in contest.sets),
            "score_aggregation": "sum",
        }
        for order, contest_set in enumerate(contest.sets, 1):
            groups[f"secret/{group_name(order, contest_set.name)}"] = {
                "max_score": contest_set.points,
                "score_aggregation": "pass-fail",
                "input_validator_args": [contest_set.name],
            }
        scores = package.scores.items()
        settings["submissions/submissions.yaml"] = {path: {"score": n} for path, n in scores}
    if package.has_output_validator:
        # Unless this file says otherwise, bt expects an output validator to ignore line breaks.
        settings["data/test_group.yaml"] = {"output_validator_args": ["space_change_sensitive"]}
    for group, keys in groups.items():
        if flags := _comparison(contest):
            keys["output_validator_args"] = flags
        if keys:
            settings[f"data/{group}/test_group.yaml"] = keys
    return settings


_LEGACY = Format(
    statement="problem_statement/problem.en.tex",
    input_validator="input_validators/validate/validate.py",
    answer_validator=None,
    output_validator="output_validators/validate/validate.py",
    settings=_legacy,
    partial_folder="partially_accepted",
)
FORMATS = {
    "legacy": _LEGACY,
    "2025-09": Format(
        statement="statement/problem.en.tex",
        input_validator="input_validators/validate.py",
        answer_validator="answer_validators/validate.py",
        output_validator="output_validator/validate.py",
        settings=_2025_09,
    ),
    # DOMjudge reads the legacy keys, but shows no LaTeX.
    "domjudge": _LEGACY._replace(statement="problem.html"),
}
