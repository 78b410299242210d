"""Seeded input files. Each function here returns a maker, so nothing is built until it is run."""

from collections.abc import Callable
from random import Random

from upsolve import gardener, judging

Maker = Callable[[], str]


def generated(puzzle: str, **options: object) -> Maker:
    return lambda: judging.generate(puzzle, **options)  # type: ignore[arg-type]


def repeated(maker: Maker, times: int) -> Maker:
    def make() -> str:
        count, cases = maker().split("\n", 1)
        return f"{int(count) * times}\n{cases * times}"

    return make


def lineup(rounds: int) -> Maker:
    return generated("showdown", size=rounds, family="second-lineup")


def department(
    members: int, seats: int, chance: Callable[[Random], float] = Random.random, decimals: int = 6
) -> Maker:
    def make() -> str:
        rng = Random(members)
        chances = " ".join(f"{chance(rng):.{decimals}f}" for _ in range(members))
        return f"1\n{members} {seats}\n{chances}\n"

    return make


def thin_garden(rows: int, columns: int) -> Maker:
    """The pairs that a random maze joins, so that the garden is possible."""

    def make() -> str:
        rng = Random(rows)
        partners = gardener.trace("".join(rng.choices("/\\", k=columns)) for _ in range(rows))
        pairs = [(one, other) for one, other in enumerate(partners) if one < other]
        rng.shuffle(pairs)
        return gardener.write([gardener.Garden(rows, columns, pairs)])

    return make
