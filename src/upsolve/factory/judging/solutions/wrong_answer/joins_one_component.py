"""Adds a worker to the first component that they touch, and never merges the others."""

from functools import cache

Shape = tuple[int, int]  # a component's workers and machines


def component_shapes(rows: list[str]) -> list[Shape]:
    label: dict[int, int] = {}  # a machine -> its component
    workers = [0] * len(rows)
    for worker, row in enumerate(rows):
        known = [machine for machine, digit in enumerate(row) if digit == "1"]
        own = next((label[machine] for machine in known if machine in label), worker)
        workers[own] += 1
        for machine in known:
            label.setdefault(machine, own)
    shapes = [(p, list(label.values()).count(own)) for own, p in enumerate(workers) if p]
    return sorted(shapes + [(0, 1)] * (len(rows) - len(label)))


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


def main() -> None:
    for case in range(1, int(input()) + 1):
        rows = [input() for _ in range(int(input()))]
        skills = cheapest(tuple(component_shapes(rows)), 0, 0)
        print(f"Case #{case}: {skills - ''.join(rows).count('1')}")


if __name__ == "__main__":
    main()
