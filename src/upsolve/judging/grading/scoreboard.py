"""What grading a class comes to."""

import csv
import io
from dataclasses import dataclass
from typing import Any

from upsolve.core.notes import Note
from upsolve.core.wording import printable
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
    judgement: Judgement | None = None

    def as_json(self) -> dict[str, Any]:
        judged = self.judgement.as_json() if self.judgement else {"note": self.note}
        return {**judged, "verdict": self.verdict, "points": self.points}


@dataclass(frozen=True)
class Row:
    """One student's cells, by the problem's name."""

    student: str
    cells: dict[str, Cell]

    @property
    def total(self) -> float:
        return sum(cell.points for cell in self.cells.values())


@dataclass(frozen=True, kw_only=True)
class Scoreboard:
    """A row for each student, in the order of their names."""

    problems: dict[str, float]  # These are the most points for each.
    rows: tuple[Row, ...]
    notes: tuple[Note, ...] = ()

    def as_json(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return {
            "problems": [{"name": name, "max_points": n} for name, n in self.problems.items()],
            "students": [
                {
                    "name": row.student,
                    "problems": {name: cell.as_json() for name, cell in row.cells.items()},
                    "total": row.total,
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
