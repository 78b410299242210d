"""The stand-alone scripts that vouch for a package's test data. They run on Python 3.9."""

from importlib.resources import files
from typing import Any

from upsolve.core.contest import Contest

_IMPORTS = ("import ", "from ")

_INPUT_VALIDATOR = '''\
"""Validates the input on standard input. Exits 42 if it is valid, and 43 if not.

An argument may name the set whose limits apply. By default they are those of the largest.
"""

from __future__ import annotations

{code}


if __name__ == "__main__":
    named = [limits for limits in SETS if limits.name in sys.argv[1:]]
    try:
        StrictFile(sys.stdin.buffer).validate((named or SETS)[-1], validate_case)
    except Violation as violation:
        print(violation, file=sys.stderr)
        sys.exit(43)
    sys.exit(42)
'''

_ANSWER_VALIDATOR = '''\
"""Validates an answer file's format: validate.py INPUT < ANSWER. Exits 42 or 43."""

import re
import sys

LABEL = {label!r}
ANSWER = re.compile({pattern!r})

if __name__ == "__main__":
    with open(sys.argv[1]) as problem:
        cases = int(problem.readline())
    text, position = sys.stdin.buffer.read().decode("latin-1"), 0
    for case in range(1, cases + 1):
        label = LABEL.format(case)
        match = text.startswith(label, position) and ANSWER.match(text, position + len(label))
        if not match:
            print(f"the answer to case {{case}} is malformed", file=sys.stderr)
            sys.exit(43)
        position = match.end()
    if position < len(text):
        print("there is text after the last answer", file=sys.stderr)
        sys.exit(43)
    sys.exit(42)
'''


def input_validator(contest: Contest[Any]) -> str:
    """The very code of ``upsolve validate``: two modules' imports, then their bodies."""
    imports, bodies = {"import sys"}, []
    for module in (
        files("upsolve") / "core" / "strict.py",
        files("upsolve") / contest.puzzle.name / "judging" / "limits.py",
    ):
        _, _, code = module.read_text("utf-8").split('"""', 2)  # without its docstring
        lines = code.splitlines()
        imports.update(line for line in lines if line.startswith(_IMPORTS))
        bodies.append("\n".join(line for line in lines if not line.startswith(_IMPORTS)).strip())
    needed = sorted(line for line in imports if "upsolve" not in line and "__future__" not in line)
    return _INPUT_VALIDATOR.format(code="\n\n\n".join(["\n".join(needed), *bodies]))


def answer_validator(contest: Contest[Any]) -> str:
    label = "Case #{}:" if contest.labelled else ""
    return _ANSWER_VALIDATOR.format(label=label, pattern=f"(?:{contest.answer_pattern})\n")
