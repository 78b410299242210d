"""Avoids ties in the first round, and forgets that the winners play on."""

if __name__ == "__main__":
    for case in range(1, int(input()) + 1):
        rounds, rock, paper, scissors = map(int, input().split())
        matches = 2 ** (rounds - 1)
        if max(rock, paper, scissors) > matches:
            answer = "IMPOSSIBLE"
        else:
            answer = (
                "PR" * (matches - scissors) + "PS" * (matches - rock) + "RS" * (matches - paper)
            )
        print(f"Case #{case}: {answer}")
