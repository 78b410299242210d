"""The lines of a program that may hold its fault."""

from dataclasses import dataclass
from pathlib import Path

from upsolve.running.languages.table import language_of

LANGUAGES = "c", "cpp", "java", "python", "pypy"  # Suspects are sought in programs of these.


@dataclass(frozen=True, kw_only=True)
class Suspect:
    file: str
    line: int  # It counts from 1.
    text: str  # This is the line itself.
    evidence: str
    fix: str | None = None  # This is a unified diff that passed every test that was tried.


def can_locate(source: Path) -> bool:
    language = language_of(source)
    return language is not None and language.key in LANGUAGES
