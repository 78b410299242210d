"""Test files, dealt from a puzzle's families."""

from collections.abc import Iterator, Sequence
from math import isqrt
from random import Random
from typing import Any

from upsolve.core.contest import Contest, Family, load_contest
from upsolve.core.errors import InputError, LimitError
from upsolve.core.puzzle import CaseT

MAX_CASES = 1_000_000


def generate(
    puzzle: str,
    *,
    seed: int = 0,
    set: str = "small",
    cases: int | None = None,
    size: int | None = None,
    family: str | None = None,
) -> str:
    """An input file, always the same for the same arguments.

    By default it is a full file within the limits of ``set``, from every family and of mixed
    sizes. ``size`` gives every case that size, past the contest's limits if need be, and makes
    one case the default.

    >>> generate("showdown", size=20, family="first-lineup")
    '1\\n20 349525 349526 349525\\n'
    """
    return "".join(generate_pieces(puzzle, seed, set, cases, size, family))


def generate_pieces(
    puzzle: str, seed: int, set: str, cases: int | None, size: int | None, family: str | None
) -> Iterator[str]:
    """``generate``, one case at a time."""
    contest = load_contest(puzzle)
    limits = contest.set(set)
    families = contest.families if family is None else [contest.family(family)]
    if cases is None:
        cases = limits.cases if size is None else 1
    if not 1 <= cases <= MAX_CASES:
        raise InputError(f"the number of cases must be from 1 to {MAX_CASES}, not {cases}")
    if size is not None and size not in contest.sizes:
        least, most = contest.sizes[0], contest.sizes[-1]
        raise LimitError(f"the size ({contest.size_means}) must be from {least} to {most}")
    sizes = sizes_up_to(contest, limits.size) if size is None else range(size, size + 1)
    yield f"{cases}\n"
    yield from map(contest.puzzle.write_case, deal(families, sizes, cases, seeded(seed)))


def seeded(*labels: object) -> Random:
    return Random(" ".join(map(str, labels)))  # Random(-7) equals Random(7), so seed with text.


def sizes_up_to(contest: Contest[Any], size: int) -> range:
    return range(contest.sizes[0], size + 1)


def deal(
    families: Sequence[Family[CaseT]], sizes: range, count: int, rng: Random
) -> Iterator[CaseT]:
    """Cases from each family in turn, shuffled so that small cases follow large ones too."""
    families = rng.sample(families, len(families))
    turns = count // len(families)
    plan = [
        (families[i % len(families)], _size(sizes, i // len(families), turns, rng))
        for i in range(count)
    ]
    rng.shuffle(plan)
    return (family.make(rng, size) for family, size in plan)


def _size(sizes: range, turn: int, turns: int, rng: Random) -> int:
    if len(sizes) <= turns:  # there is room for every size of every family
        return sizes[-1 - turn % len(sizes)]
    if turn < min(2, max(1, turns // 2)):
        return sizes[-1]
    return rng.choice(sizes if turn % 2 else sizes[: 2 * isqrt(len(sizes))])
