"""The message that Competitive Companion sends for one problem. Its README gives the format."""

from typing import Annotated

import msgspec

from upsolve.core.errors import InputError
from upsolve.core.text import without_mark
from upsolve.core.wording import printable

MOST_SAMPLES = 500


class Sample(msgspec.Struct):
    input: str
    output: str


class Channel(msgspec.Struct, rename="camel"):
    """Where a program reads or writes: stdin, stdout, a file, or a file that a regex matches."""

    type: str = ""
    file_name: str = ""


class Message(msgspec.Struct, rename="camel"):
    name: str
    tests: Annotated[list[Sample], msgspec.Meta(max_length=MOST_SAMPLES)]
    url: str = ""
    interactive: bool = False
    # The extension sends null for a limit that it could not read.
    time_limit: float | None = None  # in milliseconds
    memory_limit: float | None = None  # in MB
    input: Channel = msgspec.field(default_factory=Channel)
    output: Channel = msgspec.field(default_factory=Channel)


def parse(body: bytes) -> Message:
    try:
        return msgspec.json.decode(without_mark(body), type=Message)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(printable(f"it is not a problem in the usual JSON: {error}")) from None
