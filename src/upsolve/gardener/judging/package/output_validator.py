"""Accepts any maze that joins the pairs. Stand-alone, for Python 3.9 and later.

Usage: output_validator.py INPUT ANSWER FEEDBACK_DIR < OUTPUT

It exits 42 to accept and 43 to reject, with the reason in FEEDBACK_DIR/judgemessage.txt.
ANSWER is trusted on which cases are impossible. Letter case is ignored.
"""

from __future__ import annotations

import re
import sys
from itertools import islice
from pathlib import Path

ACCEPTED, REJECTED = 42, 43


class WrongAnswer(Exception):
    """Says why the output is rejected."""


def read_answers(output: bytes, count: int) -> list[list[str]]:
    """The lines below each 'Case #x:', stripped, with blank ones gone."""
    answers: list[list[str]] = []
    for raw in re.split("[\r\n]", output.decode("utf-8-sig", errors="replace")):
        line = raw.strip()
        if line[:4].lower() == "case" or (line and not answers):
            if line.lower().split() != ["case", f"#{len(answers) + 1}:"]:
                raise WrongAnswer(f"expected 'Case #{len(answers) + 1}:', found {line[:40]!a}")
            answers.append([])
        elif line:
            answers[-1].append(line)
    if len(answers) != count:
        raise WrongAnswer(f"the number of answers is {len(answers)}, not {count}")
    return answers


def find_fault(rows: int, columns: int, order: list[int], maze: list[str]) -> str | None:
    """Why some lines are not a maze that joins the pairs, or None if they are."""
    if len(maze) != rows or any(len(row) != columns or row.strip("/\\") for row in maze):
        return f"expected a {rows}x{columns} maze of / and \\"
    # For each courtier: the row and column where they stand, and their step into the garden.
    gates = (
        [(-1, column, 1, 0) for column in range(columns)]
        + [(row, columns, 0, -1) for row in range(rows)]
        + [(rows, column, -1, 0) for column in reversed(range(columns))]
        + [(row, -1, 0, 1) for row in reversed(range(rows))]
    )
    courtier_at = {gate[:2]: courtier for courtier, gate in enumerate(gates, 1)}
    for courtier, partner in zip(order[::2], order[1::2]):
        row, column, down, right = gates[courtier - 1]
        row, column = row + down, column + right
        while (row, column) not in courtier_at:
            down, right = (-right, -down) if maze[row][column] == "/" else (right, down)
            row, column = row + down, column + right
        if courtier_at[row, column] != partner:
            return f"courtier {courtier} reaches {courtier_at[row, column]}, not {partner}"
    return None


def check(problem: bytes, answer: bytes, output: bytes) -> None:
    numbers = map(int, problem.decode("utf-8-sig").split())
    count = next(numbers)
    answers = zip(read_answers(answer, count), read_answers(output, count))
    for case, (right, claim) in enumerate(answers, 1):
        rows, columns = islice(numbers, 2)
        order = list(islice(numbers, 2 * (rows + columns)))
        if [line.lower() for line in claim] == ["impossible"]:
            fault = None if right[0].lower() == "impossible" else "it is possible"
        else:
            fault = find_fault(rows, columns, order, claim)
        if fault:
            raise WrongAnswer(f"case {case}: {fault}")


def main() -> int:
    problem, answer, feedback = map(Path, sys.argv[1:4])
    try:
        check(problem.read_bytes(), answer.read_bytes(), sys.stdin.buffer.read())
    except WrongAnswer as wrong:
        (feedback / "judgemessage.txt").write_text(f"{wrong}\n")
        return REJECTED
    return ACCEPTED


if __name__ == "__main__":
    sys.exit(main())
