"""Tries every order of the components, and remembers nothing: fine for the small set only."""

Shape = tuple[int, int]  # a component's workers and machines


def component_shapes(rows: list[str]) -> list[Shape]:
    parts = [(0, {machine}) for machine in range(len(rows))]
    for row in rows:
        known = {machine for machine, digit in enumerate(row) if digit == "1"}
        touched = [part for part in parts if part[1] & known]
        parts = [part for part in parts if not part[1] & known]
        parts.append((1 + sum(p for p, _ in touched), known.union(*(m for _, m in touched))))
    return sorted((workers, len(machines)) for workers, machines in parts)


def cheapest(left: tuple[Shape, ...], workers: int, machines: int) -> int:
    if workers == machines:
        return workers**2 + (cheapest(left[:-1], *left[-1]) if left else 0)
    return min(
        cheapest(left[:i] + left[i + 1 :], workers + p, machines + q)
        for i, (p, q) in enumerate(left)
    )


def main() -> None:
    for case in range(1, int(input()) + 1):
        rows = [input() for _ in range(int(input()))]
        skills = cheapest(tuple(component_shapes(rows)), 0, 0)
        print(f"Case #{case}: {skills - ''.join(rows).count('1')}")


if __name__ == "__main__":
    main()
