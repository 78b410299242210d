"""A changed copy of a source, for when it cannot be built as it stands. The user's is untouched."""

import os
import re
from pathlib import Path

from upsolve.core.text import read_text
from upsolve.running.languages.table import Language
from upsolve.running.languages.toolchain import Workshop
from upsolve.running.mentions import with_relative_paths
from upsolve.running.setup import Setup


def stage(
    main: Path, language: Language, setup: Setup, shop: Workshop
) -> tuple[list[Path], list[str]]:
    """The files to build, the one that starts the program first, and a sentence on any change."""
    code = read_text(main, "surrogateescape")
    is_mended = setup.is_solution and not (setup.strict or setup.folder)
    edited = with_relative_paths(code) if is_mended else code
    included = _included(setup.include, language) if setup.include else {}
    if edited == code and not included:
        return [main, *setup.companions], []
    folder = _mirror(main.parent, code, shop.new_folder())
    # An included file replaces one of the same name, but the program itself is never lost.
    name = f"submitted_{main.name}" if main.name in included else main.name
    for path, data in {name: edited.encode(errors="surrogateescape"), **included}.items():
        for part in (folder / Path(path).parts[0], folder / path):
            if part.is_symlink():
                part.unlink()
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    files = [folder / name, *setup.companions, *(folder / path for path in included)]
    drivers = [f for f in files[1:] if f.name in included and f.stem.lower().strip("_") == "main"]
    notes = ["The program was built with the files of the package's include folder."] * bool(
        included
    )
    return list(dict.fromkeys([*drivers[:1], *files])), notes


def _included(include: Path, language: Language) -> dict[str, bytes]:
    """The files that a package adds to each program in this language."""
    for name in (
        language.key,
        *language.aliases,
        *["python3"] * (language.key == "pypy"),
        "default",
    ):
        if (folder := include / name).is_dir():
            paths = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
            return {str(path.relative_to(folder)): path.read_bytes() for path in paths}
    return {}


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
