"""A plain ternary search on the split, which a plateau sends the wrong way."""


def tie_chance(committee: list[float]) -> float:
    table = [1.0]  # table[y] is the chance of y yes votes
    for p in committee:
        table = [a * (1 - p) + b * p for a, b in zip([*table, 0], [0, *table])]
    return table[len(committee) // 2]


def best_chance(chances: list[float], seats: int) -> float:
    chances.sort()

    def at(split: int) -> float:
        return tie_chance(chances[:split] + chances[len(chances) - seats + split :])

    low, high = 0, seats
    while high - low > 2:
        third = (high - low) // 3
        if at(low + third) < at(high - third):
            low += third + 1
        else:
            high -= third + 1
    return max(map(at, range(low, high + 1)))


def main() -> None:
    for case in range(1, int(input()) + 1):
        _, seats = map(int, input().split())
        chances = [float(word) for word in input().split()]
        print(f"Case #{case}: {best_chance(chances, seats)}")


if __name__ == "__main__":
    main()
