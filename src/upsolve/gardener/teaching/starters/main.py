"""The Gardener of Seville. The rules are in statement.md."""


def solve(rows: int, columns: int, pairs: list[tuple[int, int]]) -> list[str]:
    """The rows of a maze that joins every pair, or no rows if there is none."""
    return []  # Replace this with your solution.


def main() -> None:
    for case in range(1, int(input()) + 1):
        rows, columns = map(int, input().split())
        courtiers = [int(word) for word in input().split()]  # They count from 1.
        pairs = [(courtiers[i], courtiers[i + 1]) for i in range(0, len(courtiers), 2)]
        maze = solve(rows, columns, pairs)
        print(f"Case #{case}:")
        print("\n".join(maze) if maze else "IMPOSSIBLE")


if __name__ == "__main__":
    main()
