"""What grading a class comes to."""

import csv
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable, series
from upsolve.judging.verdicts import Judgement

# These stand in a cell in place of a verdict, since the program was not judged.
MISSING = "missing"
AMBIGUOUS = "ambiguous"
ERROR = "error"


@dataclass(frozen=True, kw_only=True)
class Cell:
    """One student on one problem. ``verdict`` may also be missing, ambiguous or error."""

    verdict: str
    points: float = 0
    note: str = ""  # It says why the program was not judged.
    notes: tuple[Note, ...] = ()  # These say how this student's program was found and run.
    judgement: Judgement | None = None
    # A long output is kept here, compressed, and the counterexample holds only its start.
    long_output: bytes = field(default=b"", repr=False)

    def whole_output(self) -> str:
        """All that the program printed for the counterexample."""
        if self.long_output:
            return zlib.decompress(self.long_output).decode(errors="surrogatepass")
        example = self.judgement and self.judgement.counterexample
        return example.output if example else ""

    def as_json(self) -> dict[str, Any]:
        judged: dict[str, Any]
        judged = self.judgement.as_json() if self.judgement else {"note": self.note}
        if self.long_output:
            judged["counterexample"]["is_output_cut"] = True
        return {**judged, "verdict": self.verdict, "points": self.points}


@dataclass(frozen=True)
class Row:
    """One student's cells, by the problem's name."""

    student: str
    cells: dict[str, Cell]
    late: bool = False  # Canvas marked the work as late.

    @property
    def total(self) -> float:
        return sum(cell.points for cell in self.cells.values())


@dataclass(frozen=True, kw_only=True)
class Scoreboard:
    """A row for each student, in the order of their names."""

    problems: dict[str, float]  # These are the most points for each.
    rows: tuple[Row, ...]
    notes: tuple[Note, ...] = ()  # These are on the class and on the problems.
    time_limits: dict[str, dict[str, float]] = field(default_factory=dict)  # by problem and set

    def remarks(self) -> Iterator[Note]:
        """All there is to tell the coach. Students whose cells have the same note share a line."""
        yield from self.notes
        students: dict[tuple[str, Note], list[str]] = {}
        for row in self.rows:
            for name, cell in row.cells.items():
                why = [Note(Topic.FILES, cell.note, Severity.WARNING)] if cell.note else []
                for note in (*why, *cell.notes):
                    students.setdefault((name, note), []).append(row.student)
        for (name, note), names in students.items():
            judged = [row.student for row in self.rows if row.cells[name].judgement]
            who = "everyone judged" if names == judged and len(names) > 2 else series(names)
            yield Note(note.topic, printable(f"{who}, {name}: {note}"), note.severity)

    def as_json(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return {
            "problems": [
                {"name": name, "max_points": points, "time_limits": self.time_limits.get(name, {})}
                for name, points in self.problems.items()
            ],
            "students": [
                {
                    "name": row.student,
                    "problems": {name: cell.as_json() for name, cell in row.cells.items()},
                    "total": row.total,
                    "late": row.late,
                }
                for row in self.rows
            ],
            "notes": list(self.notes),
        }

    def as_csv(self) -> str:
        """A verdict and points for each problem, then the total. No name can act as a formula."""
        text = io.StringIO()
        writer = csv.writer(text)
        titles = (f"{name} {part}" for name in self.problems for part in ("verdict", "points"))
        writer.writerow(["student", *map(_as_text, titles), "total"])
        for row in self.rows:
            cells = (part for c in row.cells.values() for part in (c.verdict, f"{c.points:g}"))
            writer.writerow([_as_text(row.student), *cells, f"{row.total:g}"])
        return text.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet takes whatever follows an apostrophe as text."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
