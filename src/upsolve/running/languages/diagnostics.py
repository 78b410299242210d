"""Orders the messages of GCC and Clang, in which one mistake can bring pages of library notes."""

import re
from pathlib import Path
from typing import NamedTuple

_HEADING = re.compile(r"(.+?):(\d+):(?:\d+:)? +(?:fatal )?(error|warning|note|required from)\b")
_MOST_CHARACTERS = 1 << 14  # This much is kept of what follows the user's own errors.


class _Message(NamedTuple):
    text: str  # This is a line, with the code that is quoted below it.
    kind: str = ""
    own_line: tuple[str, str] | None = None  # It is None if it is not about a file of the user's.


def own_errors_first(messages: str, folder: Path) -> str:
    """Put each error in the files below ``folder`` before all that is said of a library.

    An error inside a library's template goes with the user's line that led to it.
    """
    parsed = [_parse(text, folder) for text in re.split(r"\n(?=\S)", messages)]
    first = _own_errors(parsed)
    libraries = [at for at, message in enumerate(parsed) if message.kind and not message.own_line]
    if not first or not libraries:
        return messages[:_MOST_CHARACTERS]
    moved = set(first)
    rest = "\n".join(message.text for at, message in enumerate(parsed) if at not in moved)
    errors = "\n".join(parsed[at].text for at in first)
    return f"{errors}\n\n{rest[:_MOST_CHARACTERS]}".rstrip()


def _parse(text: str, folder: Path) -> _Message:
    if not (heading := _HEADING.match(text)):
        return _Message(text)
    file, line, kind = heading.groups()
    is_own = not Path(file).is_absolute() or Path(file).is_relative_to(folder.absolute())
    return _Message(text, kind, (file, line) if is_own else None)


def _own_errors(messages: list[_Message]) -> list[int]:
    """The indices of the messages that go first, in their new order."""
    chosen: list[int] = []
    blamed = {message.own_line for message in messages if message.kind == "error"}
    cause = None  # GCC names the user's line before a library's error, and Clang after it.
    unexplained = None
    for at, message in enumerate(messages):
        if message.kind == "error" and not message.own_line:
            unexplained = at
        elif message.kind == "error":
            chosen.append(at)
            cause = unexplained = None
        elif message.own_line and message.kind == "note" and chosen[-1:] == [at - 1]:
            chosen.append(at)
        elif message.own_line and (message.kind == "required from" or "requested" in message.text):
            cause = at
        if cause is not None and unexplained is not None:
            if messages[cause].own_line not in blamed:
                blamed.add(messages[cause].own_line)
                chosen += cause, unexplained
            cause = unexplained = None
    return chosen
