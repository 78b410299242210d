"""Freeform Factory. The rules are in statement.md."""


def solve(skills: list[list[bool]]) -> int:
    """The fewest lessons. skills[i][j] tells whether worker i can run machine j."""
    return 0  # Replace this with your solution.


def main() -> None:
    for case in range(1, int(input()) + 1):
        n = int(input())
        skills = [[digit == "1" for digit in input().strip()] for _ in range(n)]
        print(f"Case #{case}: {solve(skills)}")


if __name__ == "__main__":
    main()
