"""A counterexample on disk: its input, its answer, and a ``.basis`` file if it is not official."""

import hashlib
import json
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.files import write_whole
from upsolve.core.text import read_text
from upsolve.core.wording import printable
from upsolve.problems.interface import Basis, Standing


def save_test(folder: Path, kind: str, input: str, answer: str | None) -> tuple[Path, ...]:
    texts = [text.encode(errors="surrogateescape") for text in (input, answer) if text is not None]
    name = f"{kind}-{hashlib.sha256(texts[0]).hexdigest()[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / f"{name}.in", folder / f"{name}.ans")[: len(texts)]
    for path, text in zip(paths, texts, strict=True):
        write_whole(path, text)
    return paths


def save_standing(input: Path, standing: Standing, original: Path | None) -> None:
    if standing.basis not in (Basis.OFFICIAL, Basis.VALIDATOR):
        fields = standing._asdict() | {"original": original and original.name}
        write_whole(input.with_suffix(".basis"), json.dumps(fields, indent=2) + "\n")


def read_saved(input: Path) -> tuple[Standing, Path | None]:
    """A test's standing, and if that is doubtful, the input that it was shrunk from."""
    if not (path := input.with_suffix(".basis")).is_file():
        return Standing(Basis.OFFICIAL), None
    try:
        match json.loads(read_text(path)):
            case {"basis": basis, "assumptions": [*doubts], "original": str() | None as original}:
                is_doubtful = doubts and input.name.startswith("case-")
                standing = Standing(Basis(basis), tuple(map(str, doubts)))
                whole = input.parent / Path(original).name if is_doubtful and original else None
                return standing, whole
    except (ValueError, RecursionError):
        pass
    raise InputError(f"{printable(str(path))} is not as --save wrote it; delete it")
