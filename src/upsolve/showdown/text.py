"""The contest format: ``N R P S`` in, ``Case #x: line-up`` or ``IMPOSSIBLE`` out."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from upsolve.core.errors import LimitError
from upsolve.core.reader import Reader
from upsolve.showdown.lineup import CHUNK_LEVEL, blocks_of
from upsolve.showdown.model import Result, Tournament

HEADER = ("N", "R", "P", "S")
MAX_JSON_ROUNDS = 26


def read_case(reader: Reader, rounds: int, rock: int, paper: int, scissors: int) -> Tournament:
    return Tournament(rounds, rock, paper, scissors)


def write_case(case: Tournament) -> str:
    return f"{case.rounds} {case.rock} {case.paper} {case.scissors}\n"


def write_result(number: int, result: Result) -> Iterable[bytes]:
    lineup = result.lineup
    if lineup is None:
        return [b"Case #%d: IMPOSSIBLE\n" % number]
    if isinstance(lineup, str):
        return [f"Case #{number}: {lineup}\n".encode()]
    if lineup.rounds <= CHUNK_LEVEL:
        return [b"Case #%d: %b\n" % (number, blocks_of(lineup.rounds)[lineup.rank])]
    return chain([b"Case #%d: " % number], lineup.chunks(), [b"\n"])


def write_json(result: Result) -> tuple[object, dict[str, Any]]:
    if result.case.rounds > MAX_JSON_ROUNDS:
        raise LimitError(
            f"N is {result.case.rounds}, and the limit for a line-up in JSON is {MAX_JSON_ROUNDS}"
        )
    return result.answer, {"champion": result.champion, "rounds": result.rounds}
