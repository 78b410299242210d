"""Rather Perplexing Showdown. The rules are in statement.md."""


def solve(n: int, rock: int, paper: int, scissors: int) -> str:
    """The alphabetically first line-up in which every match ends, or IMPOSSIBLE."""
    return "IMPOSSIBLE"  # Replace this with your solution.


def main() -> None:
    for case in range(1, int(input()) + 1):
        n, rock, paper, scissors = map(int, input().split())
        print(f"Case #{case}: {solve(n, rock, paper, scissors)}")


if __name__ == "__main__":
    main()
