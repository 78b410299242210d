"""Greedily puts the largest component in the smallest group that can hold it."""

Shape = tuple[int, int]  # a component's workers and machines


def component_shapes(rows: list[str]) -> list[Shape]:
    parts = [(0, {machine}) for machine in range(len(rows))]
    for row in rows:
        known = {machine for machine, digit in enumerate(row) if digit == "1"}
        touched = [part for part in parts if part[1] & known]
        parts = [part for part in parts if not part[1] & known]
        parts.append((1 + sum(p for p, _ in touched), known.union(*(m for _, m in touched))))
    return sorted((workers, len(machines)) for workers, machines in parts)


def total_skills(shapes: list[Shape]) -> int:
    shapes.sort(key=max)
    total = 0
    while shapes:
        largest = shapes.pop()
        partners: dict[Shape, list[Shape]] = {largest: []}
        for p, q in reversed(shapes):
            for (workers, machines), chosen in list(partners.items()):
                partners.setdefault((workers + p, machines + q), [*chosen, (p, q)])
        side = min(workers for workers, machines in partners if workers == machines)
        for shape in partners[side, side]:
            shapes.remove(shape)
        total += side**2
    return total


def main() -> None:
    for case in range(1, int(input()) + 1):
        rows = [input() for _ in range(int(input()))]
        skills = total_skills(component_shapes(rows))
        print(f"Case #{case}: {skills - ''.join(rows).count('1')}")


if __name__ == "__main__":
    main()
