"""A puzzle's Markdown documents: filling them in, and setting them as plain text or as a page.

A document in a puzzle's ``teaching`` folder is a Jinja template. It sees the puzzle's records, its
sample, its worked cases, and the ``HELPERS`` of its ``teaching/figures.py``, so that the code
supplies the numbers and the pictures.
The Markdown is CommonMark with tables, in which ``2^N`` and ``2^(N−1)`` are powers.
"""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise
from textwrap import wrap
from typing import Any, NamedTuple

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from upsolve.canvas.figure import Figure
from upsolve.core.contest import MEMORY_LIMIT_MB, load_contest
from upsolve.core.registry import load_part
from upsolve.core.wording import plural, series
from upsolve.report import pages
from upsolve.report.playing import GameCard
from upsolve.report.worked import WorkedCases

WIDTH = 80
POWER = re.compile(
    r"\^(?:\(((?:[^()]|\([^()]*\))*)\)|(−?[A-Za-z0-9]+))"
)  # one of the groups is set


class Document(NamedTuple):
    """Markdown in which each figure is a fenced block of ASCII."""

    markdown: str
    figures: Sequence[Figure] = ()  # They are in the order of their blocks.

    def tokens(self) -> list[Token]:
        return _parser().parse(self.markdown)

    def text(self) -> str:
        """The Markdown, with its paragraphs filled and its tables lined up for reading."""
        lines, tokens = self.markdown.splitlines(), self.tokens()
        for token, inside in reversed(list(pairwise(tokens))):
            start, end = token.map or (0, 0)
            if token.type == "paragraph_open":
                lines[start:end] = _filled(lines[start], inside.content)
            elif token.type == "table_open":
                lines[start:end] = _lined_up(lines[start:end])
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"

    def html(self, game: GameCard | None = None) -> str:
        """One self-contained page, with a card for each second-level heading.

        A game goes before the last card, which in a statement explains the sample.
        """
        sections: list[list[Token]] = [[]]
        for token in self.tokens():
            if token.type == "heading_open" and token.tag == "h2":
                sections.append([])
            sections[-1].append(token)
        parser, waiting = _parser(), list(self.figures)

        def block(text: str) -> str:
            panels = waiting.pop(0).panels if waiting and waiting[0].text == text else ()
            return pages.render("block.html", text=text, figures=list(map(pages.Figure.of, panels)))

        parser.add_render_rule("text", lambda _, tokens, at, *rest: _html_text(tokens[at].content))
        parser.add_render_rule("fence", lambda _, tokens, at, *rest: block(tokens[at].content))
        parser.add_render_rule("table_open", lambda *_: '<div class="table" tabindex="0"><table>')
        parser.add_render_rule("table_close", lambda *_: "</table></div>")
        (title, header), *cards = (
            (tokens[1].content, Markup(parser.renderer.render(tokens, parser.options, {})))
            for tokens in sections
        )
        if game:
            cards.insert(-1, ("Play", game.body))
        return pages.render("document.html", title=title, header=header, cards=cards, game=game)


def load_document(puzzle: str, kind: str, **values: Any) -> Document:
    """Fill in a puzzle's ``statement``, ``hints`` or ``editorial``."""
    contest = load_contest(puzzle)
    worked = WorkedCases(contest.puzzle)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        finalize=worked.spelled,
    )
    environment.filters.update(plural=plural, series=series, commas="{:,}".format)
    source = (files(f"upsolve.{puzzle}.teaching") / f"{kind}.md").read_text("utf-8")
    environment.globals.update(
        {helper.__name__: helper for helper in load_part(puzzle, "teaching.figures", "HELPERS")},
        puzzle=contest.puzzle,
        contest=contest,
        memory_limit=MEMORY_LIMIT_MB,
        sample=[contest.puzzle.solve(case) for case in contest.sample],
        sample_files=sample_files(puzzle),
        solved=worked.solved,
        steps=worked.steps,
        counterexample=worked.counterexample,
    )
    return Document(environment.from_string(source).render(values), worked.figures)


def sample_files(puzzle: str) -> tuple[str, str]:
    """The input and the answer of the sample that the judge runs."""
    contest = load_contest(puzzle)
    results = enumerate(map(contest.puzzle.solve, contest.sample), 1)
    answer = b"".join(part for result in results for part in contest.puzzle.write_result(*result))
    return contest.puzzle.write(contest.sample), answer.decode()


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _html_text(text: str) -> str:
    """Escaped text with its powers raised. No line of it can start with an operator."""
    return _raised(str(escape(re.sub(" (?=[-+−=≤≥<>·×] )", "\N{NO-BREAK SPACE}", text))))


def _raised(text: str) -> str:
    return POWER.sub(lambda power: f"<sup>{_raised(power[1] or power[2])}</sup>", text)


def _filled(first_line: str, paragraph: str) -> list[str]:
    """A paragraph in even lines, behind the list marker that its first line has, if any."""
    marker = first_line[: first_line.index(paragraph.partition("\n")[0].strip())]
    # A NUL holds words together: in code, round an operator, and before a list marker.
    held = re.sub(
        r"`[^`]*`| [-+−=≤≥<>·×] | (?=[0-9]+[.)]|#)",
        lambda match: match[0].replace(" ", "\0"),
        " ".join(paragraph.split()),
    )
    indent = " " * len(marker)
    lines = wrap(
        held, WIDTH, initial_indent=marker, subsequent_indent=indent, break_on_hyphens=False
    )
    return [line.replace("\0", " ") for line in lines]


def _lined_up(table: Sequence[str]) -> Iterator[str]:
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows[1] = ["-" * width for width in widths]
    return (f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
