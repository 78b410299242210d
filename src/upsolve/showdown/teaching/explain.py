"""A tournament's result in words and in ASCII."""

from collections.abc import Iterator
from textwrap import wrap

from upsolve.canvas.excerpts import cropped, excerpt
from upsolve.canvas.sketch import columns
from upsolve.core.wording import plural, series
from upsolve.showdown.model import BEATS, MOVES, NAMES, Result, Tournament, play
from upsolve.showdown.teaching import brackets
from upsolve.showdown.teaching.brackets import SHOWN_ROUNDS, Bracket

_MOST_ROWS = 13  # This shows every round of the contest's largest tournament.
_HEADING_PLAYERS = 32
_LINE_PLAYERS = 64
_SPELLED_ROUNDS = 12


def subject(case: Tournament) -> str:
    counts = (f"{short(n)} {NAMES[move]}" for move, n in zip(MOVES, case.counts, strict=True))
    return f"{plural(case.rounds, 'round')}; {series(counts)}"


def answer(result: Result) -> str:
    whole = 1 << result.case.rounds <= _HEADING_PLAYERS
    return str(result.lineup) if whole else f"{brackets.opening(result).entrants}..."


def spelled(result: Result) -> list[str]:
    if 1 << result.case.rounds <= _HEADING_PLAYERS:
        return []
    if result.case.rounds > _SPELLED_ROUNDS:
        return ["It is too long to list here. `upsolve solve showdown` prints it."]
    return wrap(str(result.lineup), _LINE_PLAYERS)


def sentences(result: Result) -> Iterator[str]:
    if result.reason:
        if result.reason.round:
            yield "while nobody ties, the counts that enter a round decide those that leave it"
        yield from result.reason.message.split("; ")
        return
    matches = (
        f"{short(count)} of {NAMES[move]} against {NAMES[BEATS[move]]}"
        for move, count in zip(MOVES, result.rounds[1], strict=True)
        if count
    )
    yield f"with no tie, the counts force the matches of round 1: {series(matches)}"
    later = "later rounds are forced in the same way, and " if result.case.rounds > 1 else ""
    yield f"{later}{NAMES[result.champion or '']} is the champion"
    yield "a block is the players who lead to one match, and swapping its halves changes no winner"
    lineup = answer(result).rstrip(".")
    start = "a line-up that starts " if len(lineup) < 1 << result.case.rounds else ""
    yield f"putting the alphabetically earlier half of every block first gives {start}{lineup}"


def sketch(result: Result) -> Iterator[str]:
    if not result.reason:
        yield from bracket_lines(brackets.finals(result))
        if result.case.rounds > SHOWN_ROUNDS:
            yield f"Cropped to the last {SHOWN_ROUNDS} of {result.case.rounds} rounds."
        yield ""
    shown = shown_rounds(result)
    rows = [(round_name(result, n), *map(short, result.rounds[n])) for n in shown]
    if result.reason:
        rows += [("would work", *map(short, counts)) for counts in result.reason.possible]
    lines = columns([("", *NAMES.values()), *rows])
    if result.reason:
        lines[len(shown)] += "  <- over half play one move"
    yield from lines
    if note := cropped(rows=(len(shown), len(result.rounds))):
        yield note


def bracket_lines(bracket: Bracket) -> Iterator[str]:
    """Each winner stands below the middle of its match."""
    for level, players in enumerate(play(bracket.entrants).rounds):
        pitch = 2 << level
        arm = "-" * (pitch // 4 - 1)
        cells = (f"'{arm}{move}{arm}'" if level else move for move in players)
        yield "".join(cell.center(pitch - 1) + " " for cell in cells)


def shown_rounds(result: Result) -> list[int]:
    return excerpt(len(result.rounds), [len(result.rounds) - 1, 0], _MOST_ROWS)


def round_name(result: Result, round: int) -> str:
    return "champion" if round == result.case.rounds else f"round {round + 1}"


def short(count: int) -> str:
    """A count in ten characters. It keeps the last digits, where the possible counts differ."""
    digits = str(count)
    return digits if len(digits) <= 10 else f"{digits[:3]}...{digits[-4:]}"
