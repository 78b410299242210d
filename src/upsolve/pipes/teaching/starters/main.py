"""Hey Gamers. The rules are in statement.md."""


def solve(board: list[str]) -> int:
    """The fewest clicks that join every pair, or -1 if no clicks do."""
    return 0  # Replace this with your solution.


def main() -> None:
    for _ in range(int(input())):
        rows, _columns = map(int, input().split())
        board = [input().strip() for _ in range(rows)]
        clicks = solve(board)
        print("F" if clicks < 0 else clicks)


if __name__ == "__main__":
    main()
