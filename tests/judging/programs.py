"""Small programs for showdown, each right but for one quirk."""

import textwrap

from tests.support import solutions

SOLVER = solutions("showdown", "accepted")[0].read_text().partition('if __name__ == "__main__"')[0]


def quirky(folder, start="", each="", end="", name="mine.py"):
    """Write a program that runs `start` first, `each` before each answer, and `end` last."""
    path = folder / name
    path.write_text(
        f"import os, sys, time\n{SOLVER}\n{start}\n"
        "for case in range(1, int(input()) + 1):\n"
        "    n, r, p, s = map(int, input().split())\n"
        "    answer = first_lineup(n, r, p)\n"
        f"{textwrap.indent(each, '    ')}\n"
        "    print(f'Case #{case}: {answer}')\n"
        f"{end}\n"
    )
    return path
