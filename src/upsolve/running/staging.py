"""A changed copy of a source, for when it cannot be built as it stands. The user's is untouched."""

import os
import re
import sys
from pathlib import Path

from upsolve.core.text import read_text
from upsolve.running.languages.table import Language
from upsolve.running.languages.toolchain import Workshop
from upsolve.running.mentions import loaded_names, with_helpers, with_relative_paths
from upsolve.running.setup import Setup

_INCLUDED = "The program was built with the files of the package's include folder."


def stage(
    main: Path, language: Language, setup: Setup, shop: Workshop
) -> tuple[list[Path], list[str]]:
    """The files to build, the one that starts the program first, and a sentence on any change."""
    own = [path for path in with_helpers([main]) if path.parent == main.parent]
    codes = {path.name: read_text(path, "surrogateescape") for path in own}
    is_mended = setup.is_solution and not (setup.strict or setup.folder)
    edited = {
        name: with_relative_paths(code) if is_mended else code for name, code in codes.items()
    }
    included = _included(setup.include, language) if setup.include else {}
    if edited == codes and not included:
        return [main, *setup.companions], []
    drivers = [
        path for name, path in included.items() if Path(name).stem.lower().strip("_") == "main"
    ]
    # The program takes the name by which a driver loads it, and is never replaced by the driver.
    wanted = {name for driver in drivers for name in loaded_names(driver)} - included.keys()
    wanted = {name for name in wanted if Path(name).stem not in sys.stdlib_module_names}
    name = f"submitted_{main.name}" if main.name in included else main.name
    if len(wanted) == 1 and Path(min(wanted)).suffix == main.suffix and "/" not in min(wanted):
        name = min(wanted)
    # A driver must not find some other program that lies beside this one.
    folder = (
        shop.new_folder() if drivers else _mirror(main.parent, codes[main.name], shop.new_folder())
    )
    edited[name] = edited.pop(main.name)
    texts = {path: code.encode(errors="surrogateescape") for path, code in edited.items()}
    for path, data in (texts | {n: file.read_bytes() for n, file in included.items()}).items():
        for part in (folder / Path(path).parts[0], folder / path):
            if part.is_symlink():
                part.unlink()
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    compiled = [] if name in wanted and language.family == "c" else [name]
    names = [*(driver.name for driver in drivers[:1]), *compiled, *included]
    files = [folder / each for each in dict.fromkeys(names)]
    return [*files, *setup.companions], [_INCLUDED] if included else []


def _included(include: Path, language: Language) -> dict[str, Path]:
    """The files that a package adds to each program in this language."""
    names = language.key, *language.aliases, *["python3"] * (language.key == "pypy"), "default"
    folder = next((include / name for name in names if (include / name).is_dir()), None)
    paths = sorted(folder.rglob("[!.]*")) if folder else []
    return {os.path.relpath(path, folder): path for path in paths if path.is_file()}


def _mirror(home: Path, code: str, root: Path) -> Path:
    """A folder of links to what is beside the source, and to what it reaches through ``../``."""
    ups = max((len(run) // 3 for run in re.findall(r"(?:\.\./)+", code)), default=0)
    levels = [home, *home.parents][: 1 + min(ups, 4)]
    for level, inner in zip(levels[::-1], [*levels[-2::-1], None], strict=False):
        for entry in os.listdir(level) if os.access(level, os.R_OK) else ():
            if level / entry != inner:
                (root / entry).symlink_to(level / entry)
        if inner:
            (root := root / inner.name).mkdir()
    return root
