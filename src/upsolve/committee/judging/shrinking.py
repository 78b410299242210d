"""Tiny departments, and smaller variants of any department."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, combinations_with_replacement, product

from upsolve.committee.model import Department
from upsolve.committee.solving import solver

_FEW_MEMBERS = 12  # Up to here, we can try every K and every pair of members.

# Each turns a chance into one that is easier to multiply by. The coarsest come first.
_ROUNDINGS: tuple[Callable[[float], float], ...] = (
    round,
    lambda chance: 0.5,
    lambda chance: round(chance, 1),
    lambda chance: min(max(round(chance, 1), 0.1), 0.9),
    lambda chance: int(10 * chance) / 10,
    lambda chance: min(int(10 * chance) + 1, 10) / 10,
    lambda chance: round(20 * chance) / 20,
    lambda chance: round(chance, 2),
    lambda chance: 1 - round(chance),
)


def weight(case: Department) -> tuple[int, ...]:
    """Lighter means fewer members, then fewer seats, then rounder, fewer and sorted values."""
    chances = list(case.chances)
    roughness = sum(map(_roughness, case.chances.words()))
    return len(chances), case.seats, roughness, len(set(chances)), int(chances != sorted(chances))


@lru_cache(maxsize=256)
def _roughness(word: str) -> int:
    by_digits = len(word) if len(word) > 4 else {"0": 2, "5": 3}.get(word[-1], 4)
    return {"0.00": 0, "1.00": 0, "0.50": 1}.get(word, by_digits)


def tiny() -> list[Department]:
    """Up to six members, from a few round chances and a few that need many digits."""
    menus = (
        (2, [0, 0.01, 0.1, 0.2, 0.25, 0.29, 0.5, 0.57, 0.7, 0.9, 0.99, 1], [2]),
        (4, [0, 0.1, 0.3, 0.5, 0.6, 0.9, 1], [2, 4]),
        (4, [0.01, 0.33, 0.99], [4]),
        (5, [0, 0.1, 0.4, 0.5, 0.9, 1], [4]),
        (5, [0, 0.2, 0.5, 0.9, 1], [2]),
        (6, [0, 0.1, 0.5, 0.8, 1], [4]),
        (6, [0, 0.01, 0.5, 0.9, 1], [6]),
    )
    cases = [Department(chances, 2) for chances in product([0, 0.2, 0.5, 0.9, 1], repeat=3)]
    for members, menu, seat_counts in menus:
        for chances, seats in product(combinations_with_replacement(menu, members), seat_counts):
            cases.append(Department(chances[1::2] + chances[::2], seats))  # This unsorts them.
    return sorted(cases, key=weight)


def smaller(case: Department) -> Iterator[Department]:
    """Fewer members, then fewer seats, then rounder chances. Only the last variant is sorted."""
    limit, seen = weight(case), set()
    moves = (_samples, _cuts, _fewer_seats, _rounded, _drops, _rescaled, _tidied)
    for variant in chain.from_iterable(move(case) for move in moves):
        if variant not in seen and weight(variant) < limit:
            seen.add(variant)
            yield variant


def _samples(case: Department) -> Iterator[Department]:
    """A sample of the members: evenly spaced ranks, both ends, or the best committee."""
    ranking, size = _ranking(case), len(case.chances)
    for count in range(2, min(size, _FEW_MEMBERS + 1)):
        spaced = [ranking[i * (size - 1) // (count - 1)] for i in range(count)]
        ends = ranking[: count // 2] + ranking[size - (count + 1) // 2 :]
        for members in (spaced, ends, range(count)):
            yield from _keep(case, members, range(2, count + 1, 2))
    for step in (8, 4, 2):
        members = [*ranking[:-1:step], ranking[-1]]
        left_out = size - case.seats
        yield from _keep(case, members, [case.seats // step, len(members) - left_out])
    best = solver.solve(case)
    spare = ranking[best.split : best.split + size - case.seats]
    for extra in ([], spare[:1], spare[-1:], spare[:1] + spare[-1:]):
        yield from _keep(case, [*best.members, *extra], [case.seats])


def _cuts(case: Department) -> Iterator[Department]:
    """Without a run of members, by rank or by position, and perhaps without their seats."""
    ranking, size = _ranking(case), len(case.chances)
    for run in _runs(size, shortest=2):
        for order in (ranking, list(range(size))):
            members = order[: run.start] + order[run.stop :]
            yield from _keep(case, members, [case.seats - len(run), case.seats])
        if 2 * run.stop <= size:  # Cutting both ends alike leaves the mean near K/2.
            mirrored = {*ranking[run.start : run.stop], *ranking[::-1][run.start : run.stop]}
            yield from _keep(case, set(ranking) - mirrored, [case.seats - 2 * len(run)])


def _drops(case: Department) -> Iterator[Department]:
    """Without one member, or without two and their seats."""
    ranking = _ranking(case)
    for member in ranking:
        yield from _keep(case, set(ranking) - {member}, [case.seats, case.seats - 2])
    few = len(ranking) <= _FEW_MEMBERS
    for pair in combinations(ranking, 2) if few else zip(ranking, ranking[::-1], strict=True):
        yield from _keep(case, set(ranking) - set(pair), [case.seats - 2, case.seats])


def _fewer_seats(case: Department) -> Iterator[Department]:
    return _keep(case, range(len(case.chances)), [2, 4, case.seats // 2, case.seats - 2])


def _rounded(case: Department) -> Iterator[Department]:
    for rounding in _ROUNDINGS:
        yield Department(map(rounding, case.chances), case.seats)


def _rescaled(case: Department) -> Iterator[Department]:
    """Drop a member and rescale the rest about 0.5: in a small case a bug may need surer voters."""
    ranking = _ranking(case)
    for factor, member in product((2, 4, 0.5), ranking[:: 1 + len(ranking) // _FEW_MEMBERS]):
        chances = [round(min(max(0.5 + factor * (p - 0.5), 0), 1), 2) for p in case.chances]
        pushed = Department(chances, case.seats)
        yield from _keep(pushed, set(ranking) - {member}, [case.seats, case.seats - 2])


def _tidied(case: Department) -> Iterator[Department]:
    """Round equal members together, then runs of neighbouring ranks, and last sort them all."""
    ranking, words = _ranking(case), list(case.chances.words())
    kinds: dict[str, list[int]] = {}
    for member in ranking:
        kinds.setdefault(words[member], []).append(member)
    runs = (ranking[run.start : run.stop] for run in _runs(len(ranking), shortest=1))
    for members in chain(kinds.values(), runs):
        for rounding in _ROUNDINGS:
            chances: list[float | str] = [*words]
            for member in members:
                chances[member] = rounding(case.chances[member])
            yield Department(chances, case.seats)
    yield Department(case.chances.take(ranking), case.seats)


def _ranking(case: Department) -> list[int]:
    return sorted(range(len(case.chances)), key=case.chances.__getitem__)


def _runs(size: int, shortest: int) -> Iterator[range]:
    """Halves, then quarters, and so on."""
    length = size // 2
    while length >= shortest:
        yield from (range(start, min(start + length, size)) for start in range(0, size, length))
        length //= 2


def _keep(case: Department, members: Iterable[int], seats: Sequence[int]) -> Iterator[Department]:
    """Some members, with each number of seats brought within the rules."""
    chances = case.chances.take(sorted(set(members)))
    if len(chances) >= 2:
        for wanted in seats:
            yield Department(chances, max(2, min(wanted, len(chances)) // 2 * 2))
