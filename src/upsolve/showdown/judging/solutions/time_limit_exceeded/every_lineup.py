"""Tries every line-up in order, which is enough for the small set alone."""

from itertools import product

WINNERS = {"PR": "P", "RP": "P", "RS": "R", "SR": "R", "PS": "S", "SP": "S"}


def has_no_tie(lineup: str) -> bool:
    while len(lineup) > 1 and "=" not in lineup:
        lineup = "".join(WINNERS.get(lineup[i : i + 2], "=") for i in range(0, len(lineup), 2))
    return "=" not in lineup


if __name__ == "__main__":
    for case in range(1, int(input()) + 1):
        rounds, rock, paper, scissors = map(int, input().split())
        lineups = map("".join, product("PRS", repeat=2**rounds))
        fitting = (x for x in lineups if x.count("R") == rock and x.count("P") == paper)
        print(f"Case #{case}: {next(filter(has_no_tie, fitting), 'IMPOSSIBLE')}")
