"""Where the two versions of the problem package format differ."""

import json
import uuid
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from upsolve.core.contest import MEMORY_LIMIT_MB, Contest

_AUTHORS = "The upsolve authors"

Settings = dict[str, dict[str, object]]  # a YAML file's path -> its keys


class Layout(NamedTuple):
    statement: str
    input_validator: str
    answer_validator: str | None
    output_validator: str
    settings: Callable[[Contest[Any], bool], Settings]  # takes whether there is an output validator

    def settings_files(
        self, contest: Contest[Any], has_output_validator: bool
    ) -> Iterator[tuple[str, str]]:
        for path, keys in self.settings(contest, has_output_validator).items():
            # Any JSON value is a YAML value too.
            yield path, "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())


def _identity(contest: Contest[Any], version: str) -> dict[str, object]:
    return {
        "problem_format_version": version,
        "name": contest.puzzle.title,
        "uuid": str(uuid.uuid4()),  # bt rejects one that it has seen at another path
        "source": contest.puzzle.source,
        "license": "permission",  # the format's nearest word for MIT
        "rights_owner": _AUTHORS,
    }


def _comparison(contest: Contest[Any]) -> list[str]:
    """Arguments for the format's own output validator."""
    return ["float_tolerance", f"{contest.tolerance:g}"] if contest.tolerance else []


def _legacy(contest: Contest[Any], has_output_validator: bool) -> Settings:
    problem = _identity(contest, "legacy") | {
        "author": _AUTHORS,
        "limits": {"memory": MEMORY_LIMIT_MB},
        "validation": "custom" if has_output_validator else "default",
    }
    if flags := _comparison(contest):
        problem["validator_flags"] = " ".join(flags)
    return {"problem.yaml": problem}


def _2025_09(contest: Contest[Any], has_output_validator: bool) -> Settings:
    problem = _identity(contest, "2025-09") | {
        "type": "pass-fail",
        "credits": _AUTHORS,
        "limits": {"memory": MEMORY_LIMIT_MB, "time_limit": float(contest.sets[-1].seconds)},
    }
    settings: Settings = {"problem.yaml": problem}
    if has_output_validator:  # Unless told, bt expects a validator to ignore line breaks.
        strict = ["space_change_sensitive"]
        settings["data/test_group.yaml"] = {"output_validator_args": strict}
    if flags := _comparison(contest):
        for group in ("sample", "secret"):
            settings[f"data/{group}/test_group.yaml"] = {"output_validator_args": flags}
    return settings


LAYOUTS = {
    "legacy": Layout(
        statement="problem_statement/problem.en.tex",
        input_validator="input_validators/validate/validate.py",
        answer_validator=None,
        output_validator="output_validators/validate/validate.py",
        settings=_legacy,
    ),
    "2025-09": Layout(
        statement="statement/problem.en.tex",
        input_validator="input_validators/validate.py",
        answer_validator="answer_validators/validate.py",
        output_validator="output_validator/validate.py",
        settings=_2025_09,
    ),
}
