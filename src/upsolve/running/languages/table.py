"""The table of languages: ``builtin.toml``, with the user's own file laid over it."""

import re
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import platformdirs

from upsolve.core.errors import InputError, unknown_name
from upsolve.core.text import read_text
from upsolve.core.wording import printable, quote

Values = Mapping[str, str | Sequence[str]]  # These are what the placeholders stand for.

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SEVERAL_WORDS = ("flags", "sources", "standard")
_SIZES = ("memory", "heap", "stack")
_ALWAYS = ("command", "source", "sources", "flags", "program", "output", *_SIZES)
_PLACEHOLDERS = {
    "build": (*_ALWAYS, "main", "standard", "scratch", "dependencies"),
    "run": (*_ALWAYS, "main"),
    "version": (),
    "environment": _SIZES,
}


class Language(NamedTuple):
    """One row of the table. docs/languages.md explains each field."""

    key: str
    name: str
    run: str | Mapping[str, str]  # A mapping has a template for each of the commands.
    build: str | Mapping[str, str] = ""
    aliases: Sequence[str] = ()
    extensions: Sequence[str] = ()
    commands: Sequence[str] = ()
    version: str = ""
    standards: Sequence[str] = ()
    environment: Mapping[str, str] = MappingProxyType({})
    copy: bool = False
    main: str = ""
    minimal: str | None = None
    family: Literal["", "c", "python", "java", "jvm"] = ""
    overhead: int = 0
    missing: str = ""

    def template(self, step: str, command: str) -> list[str]:
        """The words of ``build`` or ``run``, when ``command`` is the one that was found."""
        text = getattr(self, step)
        return shlex.split(text if isinstance(text, str) else _entry_for(command, text))


def _entry_for(command: str, templates: Mapping[str, str]) -> str:
    """The template under the command's name. A command such as /opt/gdc-13 takes that of gdc."""
    name = Path(command).name
    known = [key for key in templates if key == command or name.startswith(key)]
    return templates[max(known, key=len)] if known else ""


def fill(template: Sequence[str], values: Values) -> list[str]:
    """Replace the placeholders. A value is never split, and never searched for more of them.

    >>> fill(["cc", "{flags}", "-o{program}"], {"flags": ["-g", "-O1"], "program": "a {b}"})
    ['cc', '-g', '-O1', '-oa {b}']
    """
    words: list[str] = []
    for word in template:
        if (whole := _PLACEHOLDER.fullmatch(word)) and whole[1] in _SEVERAL_WORDS:
            words += values[whole[1]]
        else:
            words.append(_PLACEHOLDER.sub(lambda match: str(values[match[1]]), word))
    return words


def file_values(sources: Sequence[Path], output: Path) -> Values:
    return {
        "source": str(sources[0]),
        "sources": list(map(str, sources)),
        "output": str(output),
        "program": str(output / "program"),
    }


def user_file() -> Path:
    return platformdirs.user_config_path("upsolve") / "languages.toml"


def languages() -> dict[str, Language]:
    path = user_file()
    try:
        return _table(read_text(path))
    except (FileNotFoundError, NotADirectoryError):
        return _table("")
    except (OSError, tomllib.TOMLDecodeError, InputError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(printable(f"{path}: {cause}")) from None


def language_named(name: str) -> Language:
    """The language with this key, alias, name or extension, in any letter case."""
    table, wanted = languages(), name.lower()
    for language in table.values():
        if wanted in map(str.lower, (language.key, language.name, *language.aliases)):
            return language
    if by_extension := language_of(Path(f"main.{wanted.lstrip('.')}")):
        return by_extension
    raise unknown_name("language", name, table)


def language_of(path: Path) -> Language | None:
    """The language that a file's name shows. Letter case matters only where the table uses it."""
    owners = {suffix: row for row in languages().values() for suffix in row.extensions}
    return owners.get(path.suffix) or owners.get(path.suffix.lower())


@cache
def _table(user_text: str) -> dict[str, Language]:
    rows = tomllib.loads(Path(__file__).with_name("builtin.toml").read_text(encoding="utf-8"))
    shared = rows.pop("families")
    for key, changes in tomllib.loads(user_text).items():
        if not isinstance(changes, dict):
            raise InputError(f"{key} must stand under a language's heading, such as [cpp]")
        for field, value in changes.items():
            _check_field(f"{key}.{field}", field, value)
        for row in rows.values():  # The user's language takes these from whichever had them.
            for field in ("extensions", "aliases"):
                row[field] = [x for x in row.get(field, ()) if x not in changes.get(field, ())]
        rows[key] = rows.get(key, {"name": key}) | changes
        _check_row(key, rows[key])
    return {
        key: Language(key, **shared.get(row.get("family"), {}) | row) for key, row in rows.items()
    }


def _check_field(place: str, field: str, value: Any) -> None:
    from upsolve.core.settings import checked  # Only a user's own file pays for that import.

    checked(Language, field, value, place)
    if field == "extensions" and not all(re.fullmatch(r"\.[^./]+", x) for x in value):
        raise InputError(f'each of {place} must be a dot and a name, such as ".nim"')
    texts = (
        {f"{place}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {place: value}
    )
    for name, text in texts.items():
        if isinstance(text, str):
            _check_text(name, field, text)


def _check_text(place: str, field: str, text: str) -> None:
    if "\0" in text:
        raise InputError(f"{place} must not hold a zero byte")
    try:
        if field in ("main", "missing") and text and not re.compile(text).groups:
            raise InputError("it must have a group")
        words = shlex.split(text) if field in ("build", "run", "version") else [text]
    except (ValueError, re.error) as error:
        raise InputError(f"cannot read {place}: {error}") from None
    if field == "run" and not words:
        raise InputError(f"{place} is empty")
    for word in words if field in _PLACEHOLDERS else ():
        for name in _PLACEHOLDER.findall(word):
            if name not in _PLACEHOLDERS[field]:
                known = ", ".join(f"{{{known}}}" for known in _PLACEHOLDERS[field]) or "none"
                raise InputError(
                    f"{place} has the unknown placeholder {{{name}}}; it takes {known}"
                )
            if name in _SEVERAL_WORDS and word != f"{{{name}}}":
                raise InputError(f"in {place}, {{{name}}} must be a word of its own")


def _check_row(key: str, row: Mapping[str, Any]) -> None:
    if "run" not in row:
        raise InputError(f"{key}.run is missing, and there is no built-in language named {key}")
    commands = row.get("commands")
    for step in ("build", "run"):
        template = row.get(step, "")
        if not commands and (isinstance(template, dict) or "{command}" in template):
            raise InputError(f"{key}.commands is missing, and {key}.{step} needs it")
        for command in commands or ():
            if isinstance(template, dict) and not _entry_for(command, template):
                raise InputError(f"{key}.{step} has no entry for the command {quote(command)}")
