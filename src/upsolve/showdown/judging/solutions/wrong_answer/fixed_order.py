"""Orders each match by one fixed rule, but the best order of two winners changes with depth."""

MATCHES = {"R": "RS", "P": "PR", "S": "PS"}


def first_lineup(rounds: int, rock: int, paper: int) -> str:
    for lineup in "PRS":
        for _ in range(rounds):
            lineup = "".join(MATCHES[winner] for winner in lineup)
        if lineup.count("R") == rock and lineup.count("P") == paper:
            return lineup
    return "IMPOSSIBLE"


if __name__ == "__main__":
    for case in range(1, int(input()) + 1):
        rounds, rock, paper, scissors = map(int, input().split())
        print(f"Case #{case}: {first_lineup(rounds, rock, paper)}")
