"""Tells which kind of problem a folder or zip holds, and reads it."""

from dataclasses import replace
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.problems.folders.contents import Contents, Root, entries, folders_below
from upsolve.problems.folders.layouts import read_plain
from upsolve.problems.packages.package import is_package, read_package
from upsolve.problems.packages.zips import unpack
from upsolve.running.system.runner import Runner


def read_contents(
    path: Path | None, data: Path | None, runner: Runner, program: Path | None = None
) -> Contents:
    """The tests below ``data`` take the place of the problem's own, and keep to its rules.

    ``program`` is the source to be judged. Its name picks its tests in a folder of many problems.
    """
    contents = Contents() if path is None else _read(path, runner)
    if data is None:
        return contents
    sets = read_plain(Root(data, data)).sets
    for last in contents.sets[-1:]:
        rules = last.tests[0].rules
        sets = [
            s._replace(tests=[t._replace(rules=rules) for t in s.tests], seconds=last.seconds)
            for s in sets
        ]
    return replace(contents, sets=sets)


def _read(path: Path, runner: Runner) -> Contents:
    root = Root(path, path)
    if not path.is_dir():
        if not path.is_file():
            raise InputError(f"{printable(str(path))} is not a folder or a zip")
        root = Root(runner.new_folder(), path)
        unpack(path, root.path)
        inside = entries(root.path)
        if len(inside) == 1 and inside[0].is_dir() and not is_package(root.path):
            root = Root(inside[0], path / inside[0].name)
    if is_package(root.path):
        return read_package(root)
    # Judging a package's files as bare tests would ignore its tolerance and its validators.
    if package := next(filter(is_package, folders_below(root.path)), None):
        cause = f"this is not one problem; name one, such as {printable(root.show(package))}"
        raise root.error(root.path, cause)
    return read_plain(root)
