"""Holds a secret number from 1 to n. `? x` asks whether it is below x, and `! x` names it."""

import sys
from pathlib import Path

n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n)
for _ in range(31):
    kind, x = input().split()
    if kind == "!":
        sys.exit(0 if int(x) == secret else f"the number was {secret}")
    print("<" if secret < int(x) else ">=")
sys.exit("too many queries")
