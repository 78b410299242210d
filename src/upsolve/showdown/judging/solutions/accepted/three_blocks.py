"""Keep the first line-up for each champion, round by round, and pick the one that fits."""


def first_lineup(rounds: int, rock: int, paper: int) -> str:
    best = {"R": "R", "P": "P", "S": "S"}
    for _ in range(rounds):
        best = {
            winner: min(best[winner] + best[loser], best[loser] + best[winner])
            for winner, loser in ("RS", "PR", "SP")
        }
    for lineup in best.values():
        if lineup.count("R") == rock and lineup.count("P") == paper:
            return lineup
    return "IMPOSSIBLE"


if __name__ == "__main__":
    for case in range(1, int(input()) + 1):
        rounds, rock, paper, scissors = map(int, input().split())
        print(f"Case #{case}: {first_lineup(rounds, rock, paper)}")
