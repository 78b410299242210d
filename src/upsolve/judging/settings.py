"""What a problem's folder says of the options: its ``upsolve.toml``, and tools by their names.

A flag beats ``upsolve.toml``, which beats a file that is found by its name.
"""

import os
import shlex
import tomllib
from dataclasses import Field, fields, replace
from pathlib import Path
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.text import read_text
from upsolve.core.wording import printable, quote, series
from upsolve.judging.options import NUMBERS, Options, flag_name
from upsolve.running.building import is_source

FILE = "upsolve.toml"
_MOST_BYTES = 1 << 16
_USUAL_NAMES = {
    "references": ("reference", "brute", "naive"),
    "gen": ("gen", "generator"),
    "validator": ("validator",),
    "checker": ("checker",),
    "interactor": ("interactor",),
}
ROLE_OF_STEM = {stem: role for role, names in _USUAL_NAMES.items() for stem in names}
_RUNS_CODE = (*_USUAL_NAMES, "flags", "include", "sources", "language")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
# No file may lift the confinement of a class. The address only tells the user where a problem is.
_KEYS = {
    flag_name(each): each for each in fields(Options) if each.metadata and each.name != "unconfined"
}
_ADDRESS = "url"


def with_file(options: Options, folder: Path, is_package: bool) -> Options:
    """The options, with the values of the folder's ``upsolve.toml`` for those not chosen."""
    if not (path := folder / FILE).is_file():
        return options
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"it is longer than {_MOST_BYTES >> 10} KB")
        for key, value in tomllib.loads(read_text(path, "strict")).items():
            if key == _ADDRESS:
                continue
            if key not in _KEYS:
                raise InputError(f"{quote(key)} is not a key; choose from {', '.join(_KEYS)}")
            name = _KEYS[key].name
            if is_package and name in _RUNS_CODE:
                raise InputError(f"a package's file cannot choose what runs; give --{key} instead")
            try:
                changed = replace(options, **{name: _value(_KEYS[key], value, folder)})
            except InputError as error:
                raise InputError(f"{key}: {error}") from None
            options = options if options.has_chosen(name) else changed
    except (ValueError, RecursionError) as cause:  # The errors of decoding and of TOML are such.
        is_binary = isinstance(cause, UnicodeError | RecursionError)
        text = "it is not TOML in UTF-8" if is_binary else printable(str(cause))
        raise InputError(f"{printable(str(path))}: {text}") from None
    return options


def _value(field: Field[Any], value: Any, folder: Path) -> Any:
    """A value as the field takes it. A path in the file starts at the file's folder."""
    import msgspec  # It is slow to load, and many folders have no such file.

    metavar, is_many = field.metadata["metavar"], field.default == ()
    kind = NUMBERS.get(field.name, str) if metavar else bool
    try:
        value = msgspec.convert(value, kind | list[kind] if is_many else kind)  # type: ignore[valid-type]
    except msgspec.ValidationError:
        raise InputError(f"it must be {_KINDS[kind]}{', or a list of such' * is_many}") from None

    def placed(text: str) -> str:
        if metavar != "PROGRAM" or os.path.exists(folder / text):
            return str(folder / text)
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise InputError(str(error).lower()) from None
        if len(words) == 1 and is_source(Path(text)):
            raise InputError(f"there is no file {printable(str(folder / text))}")
        return shlex.join(str(folder / w) if os.path.isfile(folder / w) else w for w in words)

    if metavar not in ("PROGRAM", "DIR", "FILE"):
        return value
    return [*map(placed, value)] if isinstance(value, list) else placed(value)


def with_found_tools(
    options: Options, folder: Path, program: Path | None
) -> tuple[Options, list[Note]]:
    """The options, with the folder's tools for the roles that are vacant, and a word on those."""
    candidates: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        role = ROLE_OF_STEM.get(path.stem.lower())
        is_tool = role and not options.has_chosen(role) and path.is_file() and is_source(path)
        if role and is_tool and not (program and path.resolve() == program.resolve()):
            candidates.setdefault(role, []).append(path)
    found, notes = dict[str, Any](), list[Note]()
    for role, paths in candidates.items():
        doubt = f"{series(printable(str(path)) for path in paths)} could each be meant"
        if role == "references" or len(paths) == 1:
            found[role] = paths if role == "references" else paths[0]
        elif role == "gen":  # A verdict does not depend on it, and `judge` has no such flag.
            text = f"Warning: {doubt}, so none is used. Give stress one with --gen."
            notes.append(Note(Topic.TOOLS, text, Severity.WARNING))
        else:
            raise InputError(f"{doubt}; choose one with --{role}")
    if used := [printable(str(path)) for role in found for path in candidates[role]]:
        notes.append(Note(Topic.TOOLS, f"Found by name: {series(used)}."))
    return replace(options, **found, found=frozenset(found)), notes
