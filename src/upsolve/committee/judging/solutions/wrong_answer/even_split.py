"""Assumes that the best committee takes half of its members from each end."""


def tie_chance(committee: list[float]) -> float:
    table = [1.0]  # table[y] is the chance of y yes votes
    for p in committee:
        table = [a * (1 - p) + b * p for a, b in zip([*table, 0], [0, *table])]
    return table[len(committee) // 2]


def best_chance(chances: list[float], seats: int) -> float:
    chances.sort()
    return tie_chance(chances[: seats // 2] + chances[-seats // 2 :])


def main() -> None:
    for case in range(1, int(input()) + 1):
        _, seats = map(int, input().split())
        chances = [float(word) for word in input().split()]
        print(f"Case #{case}: {best_chance(chances, seats)}")


if __name__ == "__main__":
    main()
