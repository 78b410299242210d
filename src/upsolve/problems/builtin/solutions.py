"""The programs that ship with a puzzle, in folders named for their verdicts.

A near copy of the accepted one is kept as its unified diff, in which the mistake stands out.
"""

import re
from importlib.resources import files
from pathlib import Path


def solutions(puzzle: str) -> dict[str, str]:
    """Each program's source, by its place, such as ``wrong_answer/never_clears.py``."""
    home = Path(str(files(f"upsolve.{puzzle}.judging")), "solutions")
    texts = {p: p.read_text("utf-8") for p in sorted(home.glob("*/*")) if p.is_file()}
    right = next(text for path, text in texts.items() if path.parent.name == "accepted")
    return {
        f"{path.parent.name}/{path.stem}.py": _patched(right, text)
        if path.suffix == ".diff"
        else text
        for path, text in texts.items()
    }


def _patched(source: str, diff: str) -> str:
    for hunk in re.split(r"(?m)^@@.*\n", diff)[1:]:
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        assert source.count(old) == 1, f"the accepted solution has changed at {old!r}"
        source = source.replace(old, new)
    return source
