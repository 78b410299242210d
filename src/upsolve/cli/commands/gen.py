"""``upsolve gen``."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import click

from upsolve.cli import options, session, streams
from upsolve.cli.progress import Progress
from upsolve.core.errors import InputError
from upsolve.core.files import require_empty, write_folder
from upsolve.core.puzzle import load_puzzle
from upsolve.core.wording import plural, printable
from upsolve.problems.builtin.generation import generate_pieces

_MOST_TESTS = 10_000


@click.command("gen", epilog=options.PROBLEM_NAMES)
@click.argument("name", metavar="PROBLEM")
@click.option("--seed", type=int, default=0, metavar="S", help="Picks the file (default 0).")
@click.option("--size", type=int, metavar="N", help="Of every case. A puzzle's may pass its limit.")
@click.option(
    "-o", "--out", type=click.Path(path_type=Path), metavar="DIR", help="Write tests with answers."
)
@click.option(
    "--count",
    "tests",
    type=click.IntRange(1, _MOST_TESTS),
    metavar="K",
    help="How many, with --out (default 20).",
)
@options.set_option(None, "small, for a puzzle")
@click.option(
    "--cases", type=int, metavar="T", help="How many (default: the set's limit, or 1 with --size)."
)
@click.option("--family", metavar="F", help="One from `upsolve list --spoilers` (default: all).")
@session.flags_of("gen")
def command(
    name: str,
    seed: int,
    size: int | None,
    out: Path | None,
    tests: int | None,
    set_name: str | None,
    cases: int | None,
    family: str | None,
    **choices: Any,
) -> None:
    """Print an input file, always the same for the same options.

    \b
    Examples:
      upsolve gen . --out more-tests --count 50 --reference accepted.cpp
      upsolve gen gardener --family long-paths --size 1000 | upsolve solve gardener
    """
    if tests and not out:
        raise click.UsageError("--count needs --out")
    if out:
        require_empty(out)
    puzzle = session.puzzle_named(name, choices)
    set_name = set_name or ("small" if puzzle else "large")
    if not puzzle:
        if cases is not None or family:
            raise click.UsageError("--cases and --family are only for the five puzzles")
        files = _of_folder(name, seed, size, set_name, (tests or 20) if out else None, choices)
    elif out:
        inputs = (
            "".join(generate_pieces(puzzle, s, set_name, cases, size, family)) for s in count(seed)
        )
        files = [(text.encode(), _answer(puzzle, text)) for text in islice(inputs, tests or 20)]
    else:
        with Progress(lambda: "generating") as progress:
            for piece in generate_pieces(puzzle, seed, set_name, cases, size, family):
                progress.write([piece.encode()])
        return
    if out:
        write_folder(out, dict(_named(files)))
        unanswered = sum(answer is None for _, answer in files)
        lack = (
            f", {unanswered} of them with no answer, which takes a reference" if unanswered else ""
        )
        streams.complain(f"wrote {plural(len(files), 'test')} to {printable(str(out))}{lack}")
    else:
        click.echo(files[0][0], nl=False)


def _of_folder(
    name: str, seed: int, size: int | None, set: str, tests: int | None, choices: dict[str, Any]
) -> list[tuple[bytes, bytes | None]]:
    if size is not None and size < 1:
        raise InputError("the size must be at least 1")
    with session.open_folder(name, choices) as problem:
        made = list(islice(problem.suite(seed, size, set), tests or 1))
        files = [(test.input, test.answer if test.has_answer else None) for test in made]
    for doubt in dict.fromkeys(doubt for test in made for doubt in test.standing.assumptions):
        streams.complain(printable(doubt))
    return files


def _answer(name: str, text: str) -> bytes:
    puzzle = load_puzzle(name)
    results = enumerate(map(puzzle.solve, puzzle.read(text)), 1)
    return b"".join(piece for each in results for piece in puzzle.write_result(*each))


def _named(files: list[tuple[bytes, bytes | None]]) -> Iterator[tuple[str, bytes]]:
    for number, texts in enumerate(files, 1):
        for ending, text in zip(("in", "ans"), texts, strict=True):
            if text is not None:
                yield f"{number:0{len(str(len(files)))}}.{ending}", text
