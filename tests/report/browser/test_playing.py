"""The games on the statement pages, against the Python checkers."""

import re
from itertools import product
from random import Random

import pytest

from tests.report.browser.probes import MISPLACED_LABELS, emulate, fits
from tests.support import check_answer, every_puzzle
from upsolve import committee, factory, pipes, report, showdown
from upsolve.canvas.explainer import load_explainer
from upsolve.core.contest import WrongAnswer, load_contest
from upsolve.pipes.solving import methods
from upsolve.report.documents import load_document
from upsolve.report.playing import game_card

# Presses a run of buttons on each case, and reads the verdict at the start and after each press.
PLAY = """runs => runs.map((run, number) => {
    const find = name => document.querySelector(name);
    const read = () => [find(".verdict").dataset.kind, find(".verdict span").textContent];
    find(".tabs").children[number].click();
    return [read(), ...run.map(key => (find(".keys").children[key].click(), read()))];
})"""


def odd(run, things):
    """The things whose buttons a run has pressed an odd number of times."""
    return [thing for key, thing in enumerate(things) if run.count(key) % 2]


class Rules:
    """A game in Python's terms.

    `keys` has what each button stands for, and `winning` is a run of buttons to a best attempt.
    `attempt` gives a run's answer for the checker, or None if the run is not valid. It also checks
    the words that the page says.
    """

    def __init__(self, case, result):
        self.case, self.result = case, result

    def pressing(self, things):
        return [self.keys.index(thing) for thing in things]


class Pipes(Rules):
    sizes = 2, 3, 4, 5, 6

    @property
    def keys(self):
        cells = product(range(self.case.height), range(self.case.width))
        return [cell for cell in cells if self.case[cell] in "-|"]

    def winning(self):
        return self.pressing(self.result.clicks())

    def attempt(self, run, words):
        clicks, board = odd(run, self.keys), self.case
        assert words.startswith(f"{len(clicks)} click")
        turned = pipes.Board(
            "".join(
                methods.TURNED[board[r, c]] if (r, c) in clicks else board[r, c]
                for c in range(board.width)
            )
            for r in range(board.height)
        )
        return [str(len(clicks))] if pipes.solve(turned).answer == 0 else None


class Showdown(Rules):
    sizes = 1, 2, 2, 3, 4

    @property
    def keys(self):
        return range(2**self.case.rounds)

    def lineup(self, run):
        moves = [*"S" * self.case.scissors, *"R" * self.case.rock, *"P" * self.case.paper]
        for one, other in zip(run[::2], run[1::2], strict=False):
            moves[one], moves[other] = moves[other], moves[one]
        return "".join(moves)

    def winning(self):
        run = []
        for place, move in enumerate(self.result.answer or ""):
            run += [place, self.lineup(run).index(move, place)]
        return run

    def attempt(self, run, words):
        assert f" {self.lineup(run)}" in words
        if tie := showdown.play(self.lineup(run)).tie:
            assert (
                f"match {(tie.players[0] >> tie.round + 1) + 1} of round {tie.round + 1}" in words
            )
            return None
        return [self.lineup(run)]


class Committee(Rules):
    sizes = 2, 3, 4, 6, 8

    @property
    def keys(self):
        return range(len(self.case.chances))

    def winning(self):
        return list(self.result.members)

    def attempt(self, run, words):
        if len(members := odd(run, self.keys)) != self.case.seats:
            return None
        tie = committee.tie_chance(self.case.chances.take(members))
        assert float(words.split()[-1][:-1]) == pytest.approx(tie, rel=1e-5)
        return [repr(tie)]


class Gardener(Rules):
    sizes = 1, 2, 3, 4, 5

    @property
    def keys(self):
        return list(product(range(self.case.rows), range(self.case.columns)))

    def winning(self):
        maze = self.result.answer
        return self.pressing((r, c) for r, c in self.keys if maze and maze[r][c] == "/")

    def attempt(self, run, words):
        rising, rows, columns = odd(run, self.keys), range(self.case.rows), range(self.case.columns)
        maze = ["".join("/" if (r, c) in rising else "\\" for c in columns) for r in rows]
        try:
            check_answer(load_contest("gardener"), self.case, ["", *maze])
        except WrongAnswer as wrong:
            fault = str(wrong).partition(";")[0]
        else:
            return ["", *maze]
        assert words.lower().startswith(f"{fault}.")
        return None


class Factory(Rules):
    sizes = 1, 2, 3, 4, 5

    @property
    def keys(self):
        cells = product(range(self.case.size), repeat=2)
        return [cell for cell in cells if not self.case.knows(*cell)]

    def winning(self):
        return self.pressing(self.result.lessons())

    def attempt(self, run, words):
        lessons, everyone = odd(run, self.keys), range(self.case.size)
        assert words.startswith(f"{len(lessons)} lesson")
        if factory.is_safe(taught := self.case.taught(lessons)):
            return [str(len(lessons))]
        # The day that is shown must follow the rules, and leave just the named machines idle.
        free, turns = set(everyone), re.findall(r"worker (\d) (?:finds|takes machine (\d))", words)
        assert sorted(int(worker) - 1 for worker, _ in turns) == list(everyone)
        for worker, machine in turns:
            choices = {m for m in free if taught.knows(int(worker) - 1, m)}
            assert int(machine) - 1 in choices if machine else not choices
            free.discard(int(machine or 0) - 1)
        idle = re.findall(r"\d", words.partition("Nobody")[2])
        assert {int(machine) - 1 for machine in idle} == free != set()
        return None


RULES = {rules.__name__.lower(): rules for rules in Rules.__subclasses__()}


def rules_of(name, cases):
    return [RULES[name](case, load_contest(name).puzzle.solve(case)) for case in cases]


def own_cases(name):
    contest = load_contest(name)
    extras = (contest.puzzle.read(f"1\n{case}")[0] for case in load_explainer(name).game.cases)
    return [*contest.sample, *extras]


def random_run(rules, rng):
    """Buttons that lead to a best attempt, a little way off and back, and then far away."""
    run = rules.winning()
    for count in (2, 2, 2, 4) if rules.keys else ():
        strays = rng.choices(range(len(rules.keys)), k=count)
        run += strays + strays[::-1]
    others = [key for key in range(len(rules.keys)) if not run.count(key) % 2]
    return run + rng.sample(others, min(len(others), 12))


@every_puzzle
def test_every_verdict_is_the_checker_s(visit, name):
    contest, rng = load_contest(name), Random(name)
    families = contest.families
    drawn = [rng.choice(families).make(rng, size) for size in RULES[name].sizes * 5]
    games = rules_of(name, own_cases(name) + drawn)
    card = game_card(name, [rules.case for rules in games[len(contest.sample) :]])
    page = visit(load_document(name, "statement", package=False, scoring=True).html(card))
    runs, kinds = [random_run(rules, rng) for rules in games], []
    for rules, whole, verdicts in zip(games, runs, page.evaluate(PLAY, runs), strict=True):
        for presses, (kind, words) in enumerate(verdicts):
            run, expected = whole[:presses], "invalid"
            if answer := rules.attempt(run, words):
                try:
                    contest.check(rules.case, answer, lambda rules=rules: rules.result)
                    expected = "best"
                except WrongAnswer:
                    expected = "valid"
            assert kind == expected, (rules.case, run, words)
            kinds.append(kind)
    # Any maze that is valid is right, so a garden has no attempt in between.
    for kind in ["invalid", "best"] + ["valid"] * (name != "gardener"):
        assert kinds.count(kind) >= 15


def verdict(page):
    return page.locator(".verdict").get_attribute("data-kind")


@every_puzzle
def test_a_case_is_won_by_mouse_by_touch_and_by_keyboard(visit, name):
    page = visit(report.statement_html(name), width=360, height=500)
    number = len(load_contest(name).sample)
    (rules,) = rules_of(name, own_cases(name)[number : number + 1])
    page.locator(".tabs button").nth(number).click()
    keys, again = page.locator(".keys button"), page.locator(".again")
    touch = page.context.browser.browser_type.name == "chromium"  # Firefox gets no taps by BiDi.
    for act in ("click", "tap") if touch else ("click",):
        assert verdict(page) != "best"
        for key in rules.winning():
            getattr(keys.nth(key), act)()
        assert verdict(page) == "best"
        getattr(again, act)()
    keys.first.focus()
    again.press("Shift+Tab")
    place, moves = 0, page.evaluate(ARROW_ROUTES)
    for key in rules.winning():
        for press in *moves[place][place := key], "Space":
            page.keyboard.press(press)
    assert verdict(page) == "best"
    page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "Start again"


# The arrow keys that lead from each of the board's buttons to each other one, or null if none do.
ARROW_ROUTES = """() => {
    const buttons = [...document.querySelectorAll(".keys button")];
    const focused = document.activeElement;
    const steps = buttons.map(button => ["Left", "Right", "Up", "Down"].map(way => {
        button.focus();
        button.dispatchEvent(new KeyboardEvent("keydown", {key: `Arrow${way}`}));
        return [`Arrow${way}`, buttons.indexOf(document.activeElement)];
    }));
    focused.focus();
    return buttons.map((_, start) => {
        const routes = new Map([[start, []]]);
        for (const [from, route] of routes)
            for (const [key, to] of steps[from])
                if (!routes.has(to)) routes.set(to, [...route, key]);
        return buttons.map((_, end) => routes.get(end) ?? null);
    });
}"""

# Opens each case, and gives what a function finds on it.
ON_EACH_CASE = (
    """[...document.querySelectorAll(".tabs button")].map(tab => (tab.click(), (%s)()))"""
)

SMALLEST_BUTTON = """() => Math.min(...[...document.querySelectorAll(".play button")]
    .map(button => Math.min(button.offsetWidth, button.offsetHeight)))"""

CLAIM = """() => {
    document.querySelector(".impossible-claim")?.click();
    return document.querySelector(".verdict b").textContent == "Right.";
}"""


@every_puzzle
def test_every_case_fits_a_phone_and_knows_whether_it_is_impossible(visit, name):
    page, games = visit(report.statement_html(name), width=340), rules_of(name, own_cases(name))
    page.evaluate(PLAY, [rules.winning() for rules in games])
    possible = [rules for rules in games if not rules.result.reason]
    assert page.locator(".tabs .done").count() == len(possible)
    assert page.evaluate(ON_EACH_CASE % MISPLACED_LABELS) == [[]] * len(games)
    assert min(page.evaluate(ON_EACH_CASE % SMALLEST_BUTTON)) >= 36
    for routes in page.evaluate(ON_EACH_CASE % ARROW_ROUTES):
        assert not any(None in row for row in routes)
    assert page.evaluate(ON_EACH_CASE % CLAIM) == [rules not in possible for rules in games]
    assert fits(page)


@every_puzzle
def test_the_cases_are_listed_in_print_and_without_scripts(visit, name):
    text, cases = report.statement_html(name), list(load_explainer(name).game.cases)

    def shown(page):
        listed = page.locator(".by-hand pre:visible").all_inner_texts()
        return [case.split() for case in listed], page.locator("button:visible").count() > 0

    page = visit(text)
    assert shown(page) == ([], True)
    emulate(page, "print")
    by_hand = shown(page)
    assert by_hand == shown(visit(re.sub("<script>.*</script>", "", text, flags=re.S)))
    puzzle = load_contest(name).puzzle
    written = [puzzle.write_case(*puzzle.read(f"1\n{case}")).split() for case in cases]
    assert by_hand == (written, False)
