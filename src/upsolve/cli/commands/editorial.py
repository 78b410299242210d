"""``upsolve editorial``."""

from pathlib import Path

import click

from upsolve.cli import options, reading


@click.command("editorial", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@reading.page_option
def command(name: str, output: Path | None) -> None:
    """Show the whole solution: every method, with its proof.

    It goes from the brute force to the fastest method, with worked cases and the tempting wrong
    turns. It gives everything away, so try `upsolve hint` first. In a pipe, the text is plain
    Markdown.

    \b
    Examples:
      upsolve editorial showdown
      upsolve editorial gardener -o gardener.html
    """
    from upsolve.report import teaching  # `upsolve --help` loads this module, and draws nothing

    if output:
        reading.write_page(output, lambda: teaching.editorial_html(name))
    else:
        reading.show(teaching.editorial(name))
