"""Completes each component to a square alone, as if lone ones never ran out."""

Shape = tuple[int, int]  # a component's workers and machines


def component_shapes(rows: list[str]) -> list[Shape]:
    parts = [(0, {machine}) for machine in range(len(rows))]
    for row in rows:
        known = {machine for machine, digit in enumerate(row) if digit == "1"}
        touched = [part for part in parts if part[1] & known]
        parts = [part for part in parts if not part[1] & known]
        parts.append((1 + sum(p for p, _ in touched), known.union(*(m for _, m in touched))))
    return sorted((workers, len(machines)) for workers, machines in parts)


def total_skills(shapes: list[Shape], size: int) -> int:
    sides = [max(shape) for shape in shapes if min(shape) > 0]
    return sum(side**2 for side in sides) + max(0, size - sum(sides))


def main() -> None:
    for case in range(1, int(input()) + 1):
        rows = [input() for _ in range(int(input()))]
        skills = total_skills(component_shapes(rows), len(rows))
        print(f"Case #{case}: {skills - ''.join(rows).count('1')}")


if __name__ == "__main__":
    main()
