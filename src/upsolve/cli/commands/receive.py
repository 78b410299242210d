"""``upsolve receive``."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from upsolve.cli.streams import complain
from upsolve.core.wording import plural, printable, series, some

if TYPE_CHECKING:
    from upsolve.problems.receiving.message import Message
    from upsolve.problems.receiving.saving import Saved


@click.command("receive")
@click.argument(
    "folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default="."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=10043,
    metavar="P",
    help="The port to listen on (default 10043, which the extension knows).",
)
@click.option(
    "--template",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The source to start from (default: template.* in DIR or upsolve's configuration folder).",
)
def command(folder: Path, port: int, template: Path | None) -> None:
    """Make a folder for each problem that Competitive Companion sends.

    Click the browser extension's green plus on a problem's page, or on a contest's. Each folder
    gets the samples, the limits and your template. No file is ever overwritten.

    \b
    Examples:
      upsolve receive
      upsolve receive round-912 --template ~/template.cpp
    """
    from upsolve.problems.receiving.listener import Listener
    from upsolve.problems.receiving.saving import find_template, save

    def take(message: "Message") -> None:
        saved = save(message, folder, template or find_template(folder))
        click.echo("\n".join(map(printable, _describe(message, saved))))

    with Listener(port, take, lambda cause: complain(f"refused a message: {cause}")) as listener:
        click.echo(f"Listening on port {listener.server_address[1]} of this machine, until Ctrl-C.")
        click.echo("Click Competitive Companion's green plus on a problem or a contest.")
        listener.serve_forever()


def _describe(message: "Message", saved: "Saved") -> Iterator[str]:
    yield ""
    yield f"{message.name}: {plural(len(message.tests), 'sample')} in {saved.folder}"
    if saved.kept:
        yield f"Kept your {some(saved.kept, len(saved.kept))}."
    if saved.unused:
        yield f"The page gave no usable {series(saved.unused, 'or')} for upsolve.toml."
    if message.interactive:
        yield (
            "It is interactive, so its samples are no tests. Write interactor.py there, "
            "and a hidden input for it as tests/1.in."
        )
    statement = saved.folder / "statement.md"
    yield f"Paste the statement into {statement}, so that stress knows the input's limits."
    program = str(saved.program or saved.folder / "main.cpp")
    yield "Write your program, and then type:"
    # A path that starts with a dash would be taken for an option.
    yield "  " + shlex.join(["upsolve", "judge", f"./{program}" if program[0] == "-" else program])
