"""Pads the largest component with lone workers or machines whenever there are enough."""

from functools import cache

Shape = tuple[int, int]  # a component's workers and machines


def component_shapes(rows: list[str]) -> list[Shape]:
    parts = [(0, {machine}) for machine in range(len(rows))]
    for row in rows:
        known = {machine for machine, digit in enumerate(row) if digit == "1"}
        touched = [part for part in parts if part[1] & known]
        parts = [part for part in parts if not part[1] & known]
        parts.append((1 + sum(p for p, _ in touched), known.union(*(m for _, m in touched))))
    return sorted((workers, len(machines)) for workers, machines in parts)


@cache
def cheapest(left: tuple[Shape, ...], workers: int, machines: int) -> int:
    """The least sum of squares, given the components left and the open group's sides."""
    if workers == machines:
        return workers**2 + (cheapest(left[:-1], *left[-1]) if left else 0)
    return min(
        cheapest(left[:i] + left[i + 1 :], workers + p, machines + q)
        for i, (p, q) in enumerate(left)
        if (p - q) * (workers - machines) < 0
    )


def total_skills(shapes: list[Shape]) -> int:
    if not shapes:
        return 0
    p, q = max(shapes, key=max)
    lone = (1, 0) if p < q else (0, 1)
    if shapes.count(lone) < abs(p - q):
        return cheapest(tuple(shapes), 0, 0)
    for shape in [(p, q)] + [lone] * abs(p - q):
        shapes.remove(shape)
    return max(p, q) ** 2 + total_skills(shapes)


def main() -> None:
    for case in range(1, int(input()) + 1):
        rows = [input() for _ in range(int(input()))]
        skills = total_skills(component_shapes(rows))
        print(f"Case #{case}: {skills - ''.join(rows).count('1')}")


if __name__ == "__main__":
    main()
