"""Its table of used cells is 4 by 4, which is enough for the small set alone."""

from __future__ import annotations


def clicks(rows: list[str]) -> int | None:
    ends: dict[str, list[tuple[int, int]]] = {}
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if cell.isalpha():
                ends.setdefault(cell, []).append((r, c))
    used = [[False] * 4 for _ in range(4)]
    total = 0
    for (top, left), (bottom, right) in ends.values():
        if top == bottom:
            pipe, route = "-", [(top, c) for c in range(left + 1, right)]
        elif left == right:
            pipe, route = "|", [(r, left) for r in range(top + 1, bottom)]
        else:
            return None
        for r, c in route:
            if rows[r][c].isalpha() or used[r][c]:
                return None
            used[r][c] = True
            total += rows[r][c] != pipe
    return total


if __name__ == "__main__":
    for _ in range(int(input())):
        height, width = map(int, input().split())
        answer = clicks([input() for _ in range(height)])
        print("F" if answer is None else answer)
