"""Makes a received problem's folder. No file that is there already is ever changed."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import platformdirs

from upsolve.core.files import write_whole
from upsolve.core.text import read_text
from upsolve.core.wording import printable
from upsolve.problems.receiving.message import Message
from upsolve.running.languages.table import language_of

_SETTINGS = "upsolve.toml"
_MOST_LETTERS = 60  # Even at four bytes each, they fit in a file's name.
_PLAIN_NAME = re.compile(r"\w[\w.+ -]{0,59}")


class Saved(NamedTuple):
    folder: Path
    program: Path | None  # This is the copy of the template.
    kept: Sequence[str]  # These files were there, and differ from what was received.
    unused: Sequence[str]  # The message's values for these settings were missing or unfit.


def find_template(folder: Path) -> Path | None:
    """A source named template in this folder, or else in upsolve's configuration folder."""
    places = folder, platformdirs.user_config_path("upsolve")
    paths = (path for place in places for path in sorted(place.glob("template.*")))
    return next((path for path in paths if path.is_file() and language_of(path)), None)


def save(message: Message, parent: Path, template: Path | None) -> Saved:
    settings = dict(_settings(message))
    lines = [f"# {printable(message.name)}"]
    lines += [f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in settings.items() if v]
    files = {_SETTINGS: "\n".join([*lines, ""]).encode()}
    files |= {name: text.encode() for name, text in _samples(message)}
    program = template and ("Main" if template.suffix == ".java" else "main") + template.suffix
    if template and program:
        files[program] = template.read_bytes()
    folder = _folder(message, parent)
    kept = []
    for name, contents in files.items():
        path = folder / name
        if not os.path.lexists(path) and not path.parent.is_symlink():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, contents)
        elif not path.is_file() or path.read_bytes() != contents:
            kept.append(name)
    unused = [key for key, value in settings.items() if not value]
    return Saved(folder, folder / program if program else None, kept, unused)


def _settings(message: Message) -> Iterator[tuple[str, object]]:
    """Each key of upsolve.toml that applies. Its value is None if the message's cannot be used."""
    seconds, megabytes = (message.time_limit or 0) / 1000, int(message.memory_limit or 0)
    yield "time-limit", seconds if 0.001 <= seconds <= 1e6 else None
    yield "memory-limit", megabytes if 1 <= megabytes <= 1 << 24 else None
    # Where the input matches a pattern, contestants hand in outputs, and may name them freely.
    if message.input.type != "regex":
        for key, channel in ("input-file", message.input), ("output-file", message.output):
            if channel.type == "file":
                yield key, channel.file_name if _PLAIN_NAME.fullmatch(channel.file_name) else None
    if message.url:
        yield "url", printable(message.url)
    if message.interactive:
        yield "interactive", True


def _samples(message: Message) -> Iterator[tuple[str, str]]:
    for number, sample in enumerate(message.tests, 1):
        if message.interactive:  # It shows a conversation, and not what an interactor reads.
            said = f"The judge writes:\n{sample.input}\nThe program writes:\n{sample.output}"
            yield f"conversation-{number}.txt", said
        else:
            yield f"tests/sample-{number}.in", sample.input
            yield f"tests/sample-{number}.ans", sample.output


def _folder(message: Message, parent: Path) -> Path:
    """The folder in which this problem was saved before, or else one that is not there yet."""
    name = "-".join(re.findall(r"\w+", message.name))[:_MOST_LETTERS].rstrip("-") or "problem"
    folders = (parent / (f"{name}-{number}" if number > 1 else name) for number in count(1))
    url = printable(message.url)
    return next(path for path in folders if not os.path.lexists(path) or _url_in(path) == url)


def _url_in(folder: Path) -> object:
    if folder.is_symlink() or not (folder / _SETTINGS).is_file():
        return None
    try:
        return tomllib.loads(read_text(folder / _SETTINGS)).get("url", "")
    except (OSError, tomllib.TOMLDecodeError):
        return None
