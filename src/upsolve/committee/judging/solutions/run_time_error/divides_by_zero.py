"""Works with odds, p / (1 - p), and forgets that a member may be certain to vote yes."""


def tie_chance(committee: list[float]) -> float:
    half = len(committee) // 2
    table = [1.0] + [0.0] * half
    for p in committee:
        odds = p / (1 - p)
        table = [(a + b * odds) * (1 - p) for a, b in zip(table, [0, *table])]
    return table[half]


def best_chance(chances: list[float], seats: int) -> float:
    chances.sort()
    left_out = len(chances) - seats
    return max(tie_chance(chances[:m] + chances[m + left_out :]) for m in range(seats + 1))


def main() -> None:
    for case in range(1, int(input()) + 1):
        _, seats = map(int, input().split())
        chances = [float(word) for word in input().split()]
        print(f"Case #{case}: {best_chance(chances, seats)}")


if __name__ == "__main__":
    main()
