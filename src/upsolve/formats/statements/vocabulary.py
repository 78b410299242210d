"""The patterns, rewrites and phrases of ``vocabulary.toml``."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

VOCABULARY: dict[str, Any] = tomllib.loads(
    (files(__package__) / "vocabulary.toml").read_text("utf-8")
)
NUMBER_WORDS: list[str] = VOCABULARY["patterns"]["number_word"].split("|")
_ORDINALS: list[str] = VOCABULARY["patterns"]["ordinal"].split("|")


def number_of(word: str) -> int:
    """The value of some digits, of one of ``NUMBER_WORDS``, or of a word such as "third"."""
    if word.isdigit():
        return int(word)
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else NUMBER_WORDS.index(word)


def expand(source: str | list[str]) -> str:
    """A regular expression, with each ``$name`` replaced by the pattern of that name."""
    source = source if isinstance(source, str) else "|".join(source)
    return re.sub(r"\$([a-z_]+)", lambda m: f"(?:{expand(VOCABULARY['patterns'][m[1]])})", source)


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(expand(source))


def says(name: str, text: str) -> re.Match[str] | None:
    """Where a text first has the pattern of this name."""
    return pattern(f"${name}").search(text)


def rewrite(name: str, text: str) -> str:
    for source, replacement in VOCABULARY["rewrites"][name]:
        text = pattern(source).sub(replacement, text)
    return text
