"""The top-level command, which finds the others."""

import signal
import sys
from importlib import import_module
from typing import Any

import click

from upsolve import __version__
from upsolve.cli.exits import no_traceback

SECTIONS = {
    "To test your program": ("receive", "judge", "stress", "format", "languages"),
    "To learn a puzzle": ("list", "statement", "start", "hint", "editorial", "explain"),
    "To work with a puzzle's files": ("solve", "gen", "validate", "check"),
    "To run a round": ("export", "grade"),
}
COMMANDS = tuple(name for names in SECTIONS.values() for name in names)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.commands.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = [(name, self.get_command(ctx, name)) for name in names]
            with formatter.section(title):
                formatter.write_dl([(n, c.get_short_help_str(70)) for n, c in commands if c])

    def invoke(self, ctx: click.Context) -> Any:
        for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
            if signal.getsignal(number) == signal.SIG_DFL:  # Leave as after Ctrl-C, cleaning up.
                signal.signal(number, lambda number, _: sys.exit(128 + number))
        with no_traceback():  # Otherwise click would handle Ctrl-C and a closed pipe itself.
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="upsolve %(version)s")
def upsolve() -> None:
    """Turn a wrong answer into a tiny failing case, on any problem. Solve and learn five puzzles.

    \b
    Examples:
      upsolve judge main.cpp
      upsolve stress main.cpp --reference accepted.cpp
      echo "2 1 1 2" | upsolve solve showdown

    Exit status: 0 done or accepted, 1 rejected, 2 bad usage or input, 3 optimum not proven,
    4 a failure of upsolve itself.
    """
