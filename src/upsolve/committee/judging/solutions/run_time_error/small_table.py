"""Its table has room for 16 votes, which is enough for the small set alone."""


def tie_chance(committee: list[float]) -> float:
    table = [1.0] + [0.0] * 16
    for voted, p in enumerate(committee, 1):
        for yes in range(voted, 0, -1):
            table[yes] = table[yes] * (1 - p) + table[yes - 1] * p
        table[0] *= 1 - p
    return table[len(committee) // 2]


if __name__ == "__main__":
    for case in range(1, int(input()) + 1):
        size, seats = map(int, input().split())
        chances = sorted(map(float, input().split()))
        committees = (chances[:m] + chances[size - seats + m :] for m in range(seats + 1))
        print(f"Case #{case}: {max(map(tie_chance, committees))}")
