"""A puzzle's Markdown documents: filling them in, and setting them as plain text or as a page.

A document in a puzzle's ``teaching`` folder is a Jinja template. It sees the puzzle's records, its
sample, and the ``HELPERS`` of its ``teaching/figures.py``, so that the code supplies the numbers.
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

from upsolve.canvas import svg
from upsolve.canvas.figure import Figure
from upsolve.core.contest import MEMORY_LIMIT_MB, load_contest
from upsolve.core.registry import load_part
from upsolve.core.wording import plural, series
from upsolve.report.pages import render

WIDTH = 80
POWER = re.compile(
    r"\^(?:\(((?:[^()]|\([^()]*\))*)\)|(−?[A-Za-z0-9]+))"
)  # one of the groups is set


class Document(NamedTuple):
    """Markdown in which each figure is a fenced block of ASCII."""

    markdown: str
    figures: dict[str, Figure]  # by the text of that block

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

    def html(self) -> str:
        """One self-contained page, with a card for each second-level heading."""
        sections: list[list[Token]] = [[]]
        for token in self.tokens():
            if token.type == "heading_open" and token.tag == "h2":
                sections.append([])
            sections[-1].append(token)
        parser = _parser()
        parser.add_render_rule("text", lambda _, tokens, at, *rest: _raised(tokens[at].content))
        parser.add_render_rule(
            "fence", lambda _, tokens, at, *rest: self._block(tokens[at].content)
        )
        parser.add_render_rule("table_open", lambda *_: '<div class="table" tabindex="0"><table>')
        parser.add_render_rule("table_close", lambda *_: "</table></div>")
        (title, header), *cards = (
            (tokens[1].content, Markup(parser.renderer.render(tokens, parser.options, {})))
            for tokens in sections
        )
        return render("document.html", title=title, header=header, cards=cards)

    def _block(self, text: str) -> str:
        panels = self.figures[text].panels if text in self.figures else ()
        pictures = [(panel, Markup(svg.inline(panel))) for panel in panels]
        return render("block.html", text=text, pictures=pictures)


def load_document(puzzle: str, kind: str, **values: Any) -> Document:
    """Fill in a puzzle's ``statement``, ``hints`` or ``editorial``."""
    contest = load_contest(puzzle)
    figures: dict[str, Figure] = {}

    def spelled(value: object) -> object:
        if not isinstance(value, Figure):
            return value
        sketch = "\n".join(line.rstrip() for line in value.sketch).strip("\n") + "\n"
        figures[sketch] = value
        return f"```\n{sketch}```"

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        finalize=spelled,
    )
    environment.filters.update(plural=plural, series=series)
    source = (files(f"upsolve.{puzzle}.teaching") / f"{kind}.md").read_text("utf-8")
    markdown = environment.from_string(source).render(
        load_part(puzzle, "teaching.figures", "HELPERS"),
        puzzle=contest.puzzle,
        contest=contest,
        memory_limit=MEMORY_LIMIT_MB,
        sample=[contest.puzzle.solve(case) for case in contest.sample],
        sample_files=sample_files(puzzle),
        **values,
    )
    return Document(markdown, figures)


def sample_files(puzzle: str) -> tuple[str, str]:
    """The input and the answer of the sample that the judge runs."""
    contest = load_contest(puzzle)
    results = enumerate(map(contest.puzzle.solve, contest.sample), 1)
    answer = b"".join(part for result in results for part in contest.puzzle.write_result(*result))
    return contest.puzzle.write(contest.sample), answer.decode()


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _raised(text: str) -> str:
    return POWER.sub(r"<sup>\1\2</sup>", str(escape(text)))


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
