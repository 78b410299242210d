"""The game on a statement's page: the sample and a few more cases, to try by hand.

The scripts know only the rules. They tell the best attempt by the answer, which the page holds.
"""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any, NamedTuple

from markupsafe import Markup

from upsolve.canvas.explainer import load_explainer
from upsolve.core.contest import load_contest
from upsolve.report.pages import render


class Level(NamedTuple):
    name: str
    input: str
    best: str  # the answer, as JSON
    is_extra: bool


class GameCard(NamedTuple):
    body: Markup
    script_hash: str  # The page's security policy lets only the script with this hash run.


def game_card(name: str, extras: Sequence[Any] = ()) -> GameCard:
    """A puzzle's game, on its sample and then on its own extra cases, or on these."""
    contest, game = load_contest(name), load_explainer(name).game
    puzzle = contest.puzzle
    extras = extras or [puzzle.read(f"1\n{case}")[0] for case in game.cases]
    solved = {"Sample": [*map(puzzle.solve, contest.sample)], "Extra": [*map(puzzle.solve, extras)]}
    levels = [
        Level(f"{kind} {n}", puzzle.write_case(r.case), json.dumps(r.answer), kind == "Extra")
        for kind, results in solved.items()
        for n, r in enumerate(results, 1)
    ]
    answers = (b"".join(puzzle.write_result(*r)).decode() for r in enumerate(solved["Extra"], 1))
    sources = (
        files(f"upsolve.{name}.teaching") / "play.js",
        files(__package__) / "templates/play.js",
    )
    script = "\n".join(source.read_text("utf-8") for source in sources)
    body = render(
        "play.html", game=game, levels=levels, answers="".join(answers), script=Markup(script)
    )
    return GameCard(Markup(body), b64encode(sha256(script.encode()).digest()).decode())
