"""The lines of a program that may hold its fault."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Suspect:
    file: str
    line: int  # It counts from 1.
    text: str  # This is the line itself.
    evidence: str
    fix: str | None = None  # This is a unified diff that passed every test that was tried.
