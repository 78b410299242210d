"""Tells which kind of problem a folder or zip holds, and reads it."""

import os
from dataclasses import replace
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.notes import Severity
from upsolve.core.wording import printable
from upsolve.problems.folders import searching
from upsolve.problems.folders.contents import Contents, Root, entries
from upsolve.problems.folders.layouts import find_tests, left_out, read_plain
from upsolve.problems.folders.other_tools import with_cph_tests, with_judge_settings, with_rules
from upsolve.problems.folders.pasting import without_paste_marks
from upsolve.problems.packages import is_package
from upsolve.running.system.runner import Runner


def read_contents(
    path: Path | None, data: Path | None, runner: Runner, program: Path | None = None
) -> Contents:
    """The tests below ``data`` take the place of the problem's own, and keep to its rules.

    ``program`` is the source to be judged. Its name picks its tests in a folder of many problems.
    A folder with no tests has no sets.
    """
    program = program and program.absolute()
    contents = Contents() if path is None else _read(path, runner, program)
    if data is None:
        return contents
    given = without_paste_marks(read_plain(Root(data, data), program), runner)
    for last in contents.sets[-1:]:
        given = with_rules(given, last.tests[0].rules)
        given = replace(given, sets=[each._replace(seconds=last.seconds) for each in given.sets])
    return replace(contents, sets=given.sets, scoring=None, notes=[*contents.notes, *given.notes])


def _read(path: Path, runner: Runner, program: Path | None) -> Contents:
    for root in [Root(path, path)] if path.is_dir() else _unpacked(path, runner):
        if is_package(root.path):
            from upsolve.problems.packages.package import read_package  # It loads YAML and more.

            return read_package(root)
    return _read_bare(root, runner, program)


def _unpacked(path: Path, runner: Runner) -> list[Root]:
    """Where a zip may have its problem: at the top, or else in the one folder that it holds."""
    from upsolve.problems.packages.zips import unpack

    if not path.is_file():
        raise InputError(f"{printable(str(path))} is not a folder or a zip")
    top = Root(runner.new_folder(), path)
    unpack(path, top.path)
    inside = entries(top.path)
    if len(inside) == 1 and inside[0].is_dir():
        return [top, Root(inside[0], path / inside[0].name)]
    return [top]


def _read_bare(root: Root, runner: Runner, program: Path | None) -> Contents:
    is_own_folder = program and program.parent.resolve() == root.path.resolve()
    if program and is_own_folder:
        files, foreign, unsearched = searching.beside_program(program)
    else:
        files, foreign, unsearched = searching.everything_below(root.path), [], []
    # Judging a package's files as bare tests would ignore its tolerance and its validators.
    below = {*map(os.path.dirname, files)}
    folders = {str(above) for path in below for above in Path(path, "file").parents[:-1]}
    packages = sorted(folder for folder in folders if is_package(root.path / folder))
    if packages and not is_own_folder:
        example = printable(root.show(root.path / packages[0]))
        raise root.error(root.path, f"this is not one problem; name one, such as {example}")
    inside = tuple(f"{package}/" for package in packages)
    files = [path for path in files if not path.startswith(inside)]
    contents = with_judge_settings(find_tests(files, root, program), files)
    notes = [
        *contents.notes,
        *left_out([*foreign, *packages], "the folder of another problem", root, Severity.INFO),
        *left_out(unsearched, "unreadable, or too large unless it is named as the problem", root),
    ]
    contents = with_cph_tests(replace(contents, notes=notes), program, runner)
    return without_paste_marks(contents, runner)
