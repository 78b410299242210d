"""Markdown in a terminal's styles."""

from typing import ClassVar

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.padding import Padding
from rich.text import Text
from rich.theme import Theme

from upsolve.report.documents import WIDTH

# Rich's own styles paint dark backgrounds, which suit only a dark terminal.
_THEME = Theme({"markdown.code": "bold cyan", "markdown.h2": "bold underline"})


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text  # Rich would centre it.


class _Block(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Padding.indent(Text(self.text.plain.rstrip(), overflow="fold"), 2)


class _Markdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Block,
    }


def print_styled(markdown: str) -> None:
    console = Console(theme=_THEME)
    console.print(_Markdown(markdown), width=min(console.width, WIDTH))
