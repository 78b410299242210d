"""The bracket and each round's counts, or the round that must tie and the counts that work."""

from collections.abc import Iterator, Sequence
from operator import indexOf, ne

from upsolve.canvas.excerpts import cropped
from upsolve.canvas.panel import TALL, Panel, Point, hue, text_width
from upsolve.core.contest import in_capitals
from upsolve.showdown.lineup import Counts
from upsolve.showdown.model import MOVES, NAMES, Result, play
from upsolve.showdown.teaching import brackets
from upsolve.showdown.teaching.brackets import SHOWN_PLAYERS, SHOWN_ROUNDS, Bracket
from upsolve.showdown.teaching.explain import round_name, short, shown_rounds

_INKS = {move: hue(number) for number, move in enumerate(MOVES)}


def panels(result: Result) -> Iterator[Panel]:
    rounds, tie = result.case.rounds, result.reason
    if not tie and rounds > SHOWN_ROUNDS:
        note = f"Cropped to the first {SHOWN_PLAYERS} of 2^{rounds} players."
        yield bracket(Panel("The line-up's start", note), brackets.opening(result))
        note = f"Cropped to the last {SHOWN_ROUNDS} of {rounds} rounds."
        yield bracket(Panel("The finals", note), brackets.finals(result))
    elif not tie:
        note = "The line-up is at the bottom, and each match's winner moves up."
        yield bracket(Panel("The bracket", note), brackets.opening(result))
    shown = shown_rounds(result)
    note = "Each bar is a share of the round. Over half would force a tie. "
    panel = Panel("Who enters each round", note + cropped(rows=(len(shown), len(result.rounds))))
    yield _counts(panel, [(round_name(result, n), result.rounds[n]) for n in shown], bool(tie))
    if tie:
        note = f"No others fill a line-up of 2^{rounds} with no tie."
        panel = Panel("The counts that work", note)
        yield _counts(panel, list(zip(("either", "or", "or"), tie.possible, strict=True)), False)
        if sum(tie.counts) <= SHOWN_PLAYERS:
            note = f"There are too few other players to keep all of {NAMES[tie.move]} apart."
            yield bracket(Panel(f"Round {tie.round + 1} at best", note), brackets.best_try(tie))


def compare(result: Result, claim: Sequence[str]) -> Iterator[Panel]:
    """The claimed bracket around its tie or first wrong player, and the right one at that place."""
    lineup, right = in_capitals(claim[0]) if claim else "", None
    if len(lineup) != 1 << result.case.rounds or lineup.strip(MOVES):
        if not result.reason:
            crop = cropped(players=(SHOWN_PLAYERS, 1 << result.case.rounds))
            panel = Panel("The right bracket", f"Each match's winner moves up. {crop}")
            yield bracket(panel, brackets.opening(result))
        return
    playout, first, position, wrong = play(lineup), 0, 0, None
    if not result.reason:
        right = play(str(result.lineup))
    if tie := playout.tie:
        first = max(tie.round + 1 - SHOWN_ROUNDS, 0)
        position = tie.players[0] >> first
        one, other = (player + 1 for player in tie.players)
        note = f"Players {one} and {other} tie in round {tie.round + 1}."
    elif right and lineup != right.rounds[0]:
        position = indexOf(map(ne, lineup, right.rounds[0]), True)
        wrong, note = position % SHOWN_PLAYERS, f"Player {position + 1} is the first that differs."
    else:
        note = "It has no tie."
    theirs = brackets.around(playout, first, position)
    crop = ""
    if len(lineup) > SHOWN_PLAYERS:
        crop = f" Cropped to {SHOWN_PLAYERS} of those who enter round {first + 1}."
    yield bracket(Panel("Your bracket", note + crop), theirs, wrong)
    if right:
        panel = Panel("The right bracket", "It is the first that has no tie." + crop)
        yield bracket(panel, brackets.around(right, first, position))


def bracket(
    panel: Panel,
    bracket: Bracket,
    wrong: int | None = None,
    framed: Sequence[range] = (),
    tall: int = TALL,
) -> Panel:
    """Draw a bracket, with each entrant's path up through the matches that they win."""
    fates, tied = bracket.fates()
    count = len(bracket.entrants)
    levels = count.bit_length()
    pitch, rise = min((panel.width - 4) / count, 72), min((tall - 56) / (levels - 1), 80)
    radius = min(0.45 * pitch, 16)

    def at(level: int, place: int) -> Point:
        return 2 + (place + 0.5) * pitch * 2**level, 18 + (levels - 1 - level) * rise

    def climb(level: int, place: int) -> list[Point]:
        (x, y), (above, top) = at(level, place), at(level + 1, place // 2)
        return [(x, y), (x, top), (above, top)]

    every = [climb(level, place) for level in range(levels - 1) for place in range(count >> level)]
    panel.lines(every, "faint")
    for block in framed:
        x, y = at(0, block.start)
        panel.box((x - pitch / 2, y - radius - 3), len(block) * pitch, 2 * radius + 6, "outline")
    for player, (move, wins) in enumerate(zip(bracket.entrants, fates, strict=True)):
        label = f"{NAMES[move]} at {bracket.skipped + player + 1}, wins {wins} here"
        pen = panel.part(label, _INKS[move])
        pen.lines((climb(level, player >> level) for level in range(wins)), width=2.5)
        if player in tied:
            pen.lines([climb(wins, player >> wins)], "bad", 2.5, dashed=True)
        for level in range(wins + 1):
            pen.token(at(level, player >> level), min(radius + 1.5 * level, 16), move)
        x, y = at(0, player)
        panel.text((x, y + radius + 11), bracket.skipped + player + 1, "muted", 10, optional=True)
        if player == wrong:
            panel.cross((x, y + radius + 27), 8)
    for level, place in sorted({(fates[one] + 1, one >> fates[one] + 1) for one in tied}):
        panel.cross(at(level, place), radius)
    return panel


def _counts(panel: Panel, rows: Sequence[tuple[str, Counts]], last_ties: bool) -> Panel:
    """A table of counts, each over a bar of its share."""
    left = max(text_width(name) for name, _ in rows) + 14
    column = (panel.width - left - 14) / 3
    pitch, full = min(max((TALL - 24) / len(rows), 24), 52), column - 10
    for number, move in enumerate(MOVES):
        panel.text((left + number * column, 8), NAMES[move], f"strong {_INKS[move]}", 11, "start")
    for place, (name, counts) in enumerate(rows):
        y, ties = 18 + (place + 0.3) * pitch, last_ties and place == len(rows) - 1
        pen = panel.part(f"{name}: {', '.join(map(short, counts))}")
        pen.text((1, y), name, "strong bad" if ties else "muted", anchor="start")
        for number, (move, count) in enumerate(zip(MOVES, counts, strict=True)):
            x, too_many = left + number * column, ties and count == max(counts)
            pen.text((x, y), short(count), "strong bad" if too_many else "", anchor="start")
            pen.box((x, y + 8), full, pitch / 5, "tint", "muted")
            if length := full * (count / sum(counts)):
                pen.box((x, y + 8), length, pitch / 5, ink="bad" if too_many else _INKS[move])
            pen.line((x + full / 2, y + 8), (x + full / 2, y + 8 + pitch / 5), ink="paper")
        if ties:
            pen.cross((panel.width - 10, y + 8), 8)
    return panel
