"""``upsolve languages``."""

import json
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

import click

from upsolve.cli import options
from upsolve.core.wording import printable


@click.command("languages")
@options.json_flag
def command(as_json: bool) -> None:
    """Show each language's commands, and whether they are here.

    \b
    Example:
      upsolve languages
    """
    from upsolve.running.languages import cache, table

    records = list(_survey())
    if as_json:
        places = {"user_file": str(table.user_file()), "cache": str(cache.folder())}
        click.echo(json.dumps({"languages": records, **places}))
        return
    for record in records:
        click.echo("\n".join(_describe(record)))
    click.echo(printable(f"To add or change a language, write {table.user_file()}"))
    click.echo(printable(f"Builds are cached in {cache.folder()}"))


def _survey() -> Iterator[dict[str, Any]]:
    from upsolve.running.languages.table import languages
    from upsolve.running.languages.toolchain import ToolchainError, find_toolchain
    from upsolve.running.system.runner import Runner

    with Runner() as runner:
        for language in languages().values():
            name, path, reason = next(iter(language.commands), ""), None, None
            try:
                tools = find_toolchain(language, runner)
                name, path = tools.name, tools.path or [*tools.build, *tools.run][0]
            except ToolchainError as error:
                reason = str(error)
            known = {"{command}": name, "{standard}": next(iter(language.standards), "")}
            build, run = (
                _shown([known.get(word, word) for word in language.template(step, name)])
                for step in ("build", "run")
            )
            yield {
                "language": language.key,
                "name": language.name,
                "aliases": language.aliases,
                "extensions": language.extensions,
                "commands": language.commands,
                "installed": reason is None,
                "path": path,
                "reason": reason,
                "build": build or None,
                "run": run,
            }


def _shown(words: Sequence[str]) -> str:
    return " ".join(shlex.quote(word) if " " in word else word for word in words)


def _describe(record: dict[str, Any]) -> Iterator[str]:
    title = " ".join([record["name"], *record["extensions"]])
    state = f"installed, {record['path']}" if record["installed"] else "missing"
    key = options.styled(printable(record["language"]), bold=True)
    yield key + printable(f" ({title}): {state}")
    for label, text in (
        ("why", record["reason"]),
        ("build", record["build"]),
        ("run", record["run"]),
    ):
        if text:
            yield printable(f"  {label:5}  {text}")
