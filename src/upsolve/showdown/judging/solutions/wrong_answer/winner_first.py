"""Finds a line-up with no tie, but not the first one."""


def first_lineup(rounds: int, rock: int, paper: int) -> str:
    best = {"R": "R", "P": "P", "S": "S"}
    for _ in range(rounds):
        best = {winner: best[winner] + best[loser] for winner, loser in ("RS", "PR", "SP")}
    for lineup in best.values():
        if lineup.count("R") == rock and lineup.count("P") == paper:
            return lineup
    return "IMPOSSIBLE"


if __name__ == "__main__":
    for case in range(1, int(input()) + 1):
        rounds, rock, paper, scissors = map(int, input().split())
        print(f"Case #{case}: {first_lineup(rounds, rock, paper)}")
