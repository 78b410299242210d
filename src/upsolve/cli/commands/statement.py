"""``upsolve statement``."""

from pathlib import Path

import click

from upsolve.cli import options, reading


@click.command("statement", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@reading.page_option
def command(name: str, output: Path | None) -> None:
    """Show a puzzle's rules, limits and sample, with no spoilers.

    The page that -o writes lets you play the sample and a few more cases. In a pipe, the text is
    plain Markdown.

    \b
    Examples:
      upsolve statement showdown
      upsolve statement gardener -o gardener.html
    """
    from upsolve.report import teaching  # `upsolve --help` loads this module, and draws nothing

    if output:
        reading.write_page(output, lambda: teaching.statement_html(name))
    else:
        reading.show(teaching.statement(name))
