"""Finds the subcommand, and turns whatever stops it into a message and an exit status."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from upsolve import __version__
from upsolve.cli.options import Exit, complain
from upsolve.errors import Unproven, UpsolveError
from upsolve.wording import printable

COMMANDS = ("list", "solve", "check", "validate", "gen", "judge", "stress", "explain", "export")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(Exit.INTERRUPTED)
        except BrokenPipeError:
            _drop_output()
            ctx.exit(Exit.CLOSED_PIPE)
        except UpsolveError as error:
            complain(str(error))
            ctx.exit(Exit.UNPROVEN if isinstance(error, Unproven) else Exit.BAD_INPUT)
        except OSError as error:
            _drop_output()
            place = f"{printable(str(error.filename))}: " if error.filename else ""
            complain(f"{place}{error.strerror or error}")
            ctx.exit(Exit.BAD_INPUT)
        except MemoryError:
            complain("this machine has too little memory for that case")
            ctx.exit(Exit.BAD_INPUT)


def _drop_output() -> None:
    # Python flushes once more as it exits, and would report the same failure again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="upsolve %(version)s")
def upsolve() -> None:
    """Solve, explain and judge five contest puzzles.

    \b
    Example:
      echo "2 1 1 2" | upsolve solve showdown

    Exit status: 0 done or accepted, 1 rejected, 2 bad usage or input, 3 optimum not proven.
    """
