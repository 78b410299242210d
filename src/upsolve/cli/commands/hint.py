"""``upsolve hint``."""

import click

from upsolve.cli import options, reading
from upsolve.core.errors import unknown_name


# With unknown options let through, "-1" is refused as a hint's number.
@click.command(
    "hint", epilog=options.PUZZLE_NAMES, context_settings={"ignore_unknown_options": True}
)
@options.puzzle_argument
@click.argument("number", metavar="[K]", default="1")
def command(name: str, number: str) -> None:
    """Show one hint: the first, or the K-th.

    The hints go from a nudge to the key idea.

    \b
    Examples:
      upsolve hint factory
      upsolve hint factory 2
    """
    from upsolve.report import hints  # `upsolve --help` loads this module, and draws nothing

    texts = {str(place): text for place, text in enumerate(hints(name), 1)}
    if number not in texts:
        raise unknown_name(f"{name} hint", number, texts)
    if (following := str(int(number) + 1)) in texts:
        onward = f"For the next hint: `upsolve hint {name} {following}`"
    else:
        onward = f"That was the last hint. For the whole solution: `upsolve editorial {name}`"
    reading.show(f"## Hint {number} of {len(texts)}\n\n{texts[number]}\n{onward}\n")
