"""The steps of each method that solves showdown."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from upsolve.canvas.panel import Panel
from upsolve.canvas.steps import StepLog
from upsolve.canvas.tables import Row, Table
from upsolve.core.wording import plural, series
from upsolve.showdown.lineup import Counts, Lineup
from upsolve.showdown.model import MOVES, NAMES, Result, Tie, Tournament, count_moves
from upsolve.showdown.solving import PUZZLE, methods
from upsolve.showdown.solving.solver import possible_counts
from upsolve.showdown.teaching import draw, explain
from upsolve.showdown.teaching.brackets import SHOWN_PLAYERS, SHOWN_ROUNDS, Bracket
from upsolve.showdown.teaching.explain import short

_MOST_ROUNDS = 12  # This shows every round of the contest's largest tournament.
_MOST_TRIES = 6
_MATCHES = (("R-S", "(R+S-P)/2"), ("P-R", "(P+R-S)/2"), ("S-P", "(S+P-R)/2"))


class Tree(NamedTuple):
    """The bracket of a line-up's first players, with the blocks whose halves were just swapped."""

    title: str
    players: str
    whole: bool
    swapped: Sequence[range] = ()

    @property
    def note(self) -> str:
        return "" if self.whole else f"Cropped to the first {SHOWN_PLAYERS} players."

    def sketch(self) -> Iterator[str]:
        if self.swapped:
            marks = [" "] * (2 * len(self.players))
            for block in self.swapped:
                marks[2 * block.start : 2 * block.stop - 1] = f"<{'=' * (2 * len(block) - 3)}>"
            yield "".join(marks).rstrip() + "  swapped"
        yield from explain.bracket_lines(Bracket(self.players))
        if self.note:
            yield self.note

    def panel(self) -> Panel:
        key = "A frame marks a block whose halves were swapped. " if self.swapped else ""
        panel = Panel(self.title, key + self.note)
        return draw.bracket(panel, Bracket(self.players), framed=self.swapped, tall=200)


def forward(case: Tournament, log: StepLog) -> Result:
    def on_round(round: int, counts: Counts, matches: Counts) -> None:
        stuck = min(matches) < 0
        if stuck or log.admits("round", most=_MOST_ROUNDS):
            rows = [
                Row([*kind, count, move], "negative" if count < 0 else "", count < 0)
                for kind, count, move in zip(_MATCHES, matches, MOVES, strict=True)
            ]
            log.add(
                f"round {round + 1} has {_players(counts)}",
                "with no tie, its matches must be "
                + series(f"{n} {kind}" for (kind, _), n in zip(_MATCHES, matches, strict=True)),
                "a count cannot be negative, so a tie is forced and the method stops here"
                if stuck
                else f"the winners are {_players(matches)}",
                picture=Table(f"Round {round + 1}", ["match", "formula", "count", "winner"], rows),
            )

    def on_level(lineup: str) -> None:
        if len(lineup) == 1 << case.rounds:
            words = "rebuild the tree from the champion, putting each winner before its loser"
            log.add(words, picture=_tree("The tree", lineup))

    return methods.forward(case, on_round, on_level, _swaps(log))


def backward(case: Tournament, log: StepLog) -> Result:
    levels: list[tuple[str, Counts]] = []

    def on_level(lineup: str) -> None:
        levels.append((lineup[:SHOWN_PLAYERS], count_moves(lineup)))
        if len(lineup) < 1 << case.rounds:
            return
        champion, counts = NAMES[levels[0][0][0]], levels[-1][1]
        words = [f"suppose that {champion} is the champion"]
        if counts == case.counts:  # Only the tree that fits is shown as it grows.
            for depth, (players, among) in enumerate(levels[:-1], 1):
                if log.admits("level", most=SHOWN_ROUNDS):
                    picture = Tree(f"Level {depth}", players, True)
                    log.add(*words, _grown(depth, among), picture=picture)
                words = []
        verdict = "those are" if counts == case.counts else "those are not"
        log.add(
            *words,
            f"growing it by {plural(case.rounds, 'round')} in all gives {_players(counts)}",
            f"{verdict} the counts of the case",
            picture=_tree(f"The tree of {champion}", lineup),
        )
        levels.clear()

    result = methods.backward(case, on_level, _swaps(log))
    if result.reason:
        log.add("none of the three champions fits, so the method stops with no line-up")
    return result


def brute(case: Tournament, log: StepLog) -> Result:
    tries = 0

    def on_try(lineup: str, tie: Tie | None) -> None:
        nonlocal tries
        tries += 1
        if tie is None:
            words = f"try {tries} is {lineup}, which has no tie", "every earlier line-up has one"
            log.add(*words, picture=_tree(f"Try {tries}", lineup))
        elif log.admits("try", "tries", most=_MOST_TRIES):
            who = f"players {tie.players[0] + 1} and {tie.players[1] + 1}"
            words = f"try {tries} is {lineup}", f"{who} tie in round {tie.round + 1}"
            log.add(*words, picture=_tree(f"Try {tries}", lineup))

    result = methods.brute(case, on_try)
    if result.reason:
        log.add(f"no line-up is left after {plural(tries, 'try', 'tries')}, so stop")
    return result


def fast(case: Tournament, log: StepLog) -> Result:
    result = PUZZLE.solve(case)
    for level in range(case.rounds + 1):
        last = level == case.rounds
        if not last and not log.admits("level", most=SHOWN_ROUNDS + 1):
            continue
        rows = []
        for rank, counts in enumerate(possible_counts(level)):
            block = Lineup(level, rank)[:8] + ("..." if level > 3 else "")
            mark = "fits" if counts == case.counts else ""
            rows.append(Row(["abc"[rank], block, *map(short, counts)], mark))
        joined = f"the blocks of level {level} are ab, ac and bc of the level before"
        verdict = "none has the counts of the case, so there is no line-up"
        if not result.reason:
            verdict = "one has the counts of the case, and it is the answer"
        log.add(
            joined if level else "level 0 has three blocks of one player, in alphabetical order",
            verdict if last else "",
            picture=Table(f"Level {level}", ["", "block", *MOVES], rows),
        )
    return result


def _swaps(log: StepLog) -> Callable[[list[str], list[str]], None]:
    """The callback that narrates the ordering of a tree."""

    def on_order(halves: list[str], blocks: list[str]) -> None:
        if len(blocks) > 1 and not log.admits("block size", most=_MOST_ROUNDS):
            return
        size, kept = len(blocks[0]), list(map(str.startswith, blocks, halves[0::2]))
        shown = range(0, min(size * len(blocks), SHOWN_PLAYERS) - size + 1, size)
        swapped = [range(start, start + size) for start in shown if not kept[start // size]]
        count = plural(kept.count(False), "swap")
        tree = _tree(f"Blocks of {size}", "".join(blocks[: SHOWN_PLAYERS + 1]))
        log.add(
            f"in each block of {size} players, put the alphabetically earlier half first",
            f"that takes {count}",
            picture=tree._replace(swapped=swapped) if shown or len(blocks) == 1 else None,
        )

    return on_order


def _tree(title: str, lineup: str) -> Tree:
    return Tree(title, lineup[:SHOWN_PLAYERS], len(lineup) <= SHOWN_PLAYERS)


def _grown(depth: int, counts: Counts) -> str:
    who = "it" if depth == 1 else "each player"
    return f"replace {who} by itself and the move that it beats, which gives {_players(counts)}"


def _players(counts: Counts) -> str:
    return series(f"{short(n)} {NAMES[move]}" for move, n in zip(MOVES, counts, strict=True))
