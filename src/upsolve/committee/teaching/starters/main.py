"""Red Tape Committee. The rules are in statement.md."""


def solve(chances: list[float], k: int) -> float:
    """The highest probability of a tie among committees of k members."""
    return 0.0  # Replace this with your solution.


def main() -> None:
    for case in range(1, int(input()) + 1):
        _n, k = map(int, input().split())
        chances = [float(word) for word in input().split()]
        print(f"Case #{case}: {solve(chances, k):.9f}")


if __name__ == "__main__":
    main()
