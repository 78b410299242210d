"""Finds the right chance, but prints too few digits for the tolerance."""


def tables(chances: list[float]) -> list[list[float]]:
    """For each prefix of the members, the chances of 0, 1, 2, ... yes votes."""
    rows = [[1.0]]
    for p in chances:
        rows.append([a * (1 - p) + b * p for a, b in zip([*rows[-1], 0], [0, *rows[-1]])])
    return rows


def tie_chance(low: list[float], high: list[float], half: int) -> float:
    return sum(chance * high[half - y] for y, chance in enumerate(low) if 0 <= half - y < len(high))


def best_chance(chances: list[float], seats: int) -> float:
    chances.sort()
    lows, highs = tables(chances), tables(chances[::-1])
    return max(tie_chance(lows[m], highs[seats - m], seats // 2) for m in range(seats + 1))


def main() -> None:
    for case in range(1, int(input()) + 1):
        _, seats = map(int, input().split())
        chances = [float(word) for word in input().split()]
        print(f"Case #{case}: {best_chance(chances, seats):.5f}")


if __name__ == "__main__":
    main()
