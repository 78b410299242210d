"""What lies round a source and goes into its build: headers, modules, libraries and a grader."""

import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from upsolve.core.text import read_text
from upsolve.running.languages import cpp
from upsolve.running.languages.table import Language, language_named, language_of
from upsolve.running.mentions import loaded_names
from upsolve.running.setup import Setup

_MOST_FILES = 1000
_MOST_BYTES = 4 << 20
_LEVELS_UP = 3

# The patterns here are compiled on use, since that would otherwise slow down every start.
_LIBRARY_FOLDER = r"""(?ix) acl | common | files | src
    | (.*[-_.])? ((test)?libs? | librar(y|ies) | includes? | headers | templates?)
      ([-_](master|main|v?[0-9.]+))?"""
_GRADER = r"(?i)((sample[-_]?|l)?grader|stub)\.\w+"


class Project(NamedTuple):
    files: Sequence[Path]  # These are the user's files that the build reads, the source first.
    libraries: Sequence[Path]  # These folders were found, and are not among those given.
    grader: Path | None  # It was found beside the source, and holds the main function.


class _Use(NamedTuple):
    """A file that a source may load."""

    name: str
    is_beside: bool = True  # It is first looked for beside the file that names it.
    is_sought: bool = False  # It may be in a library that nobody has named.


def files_of(source: Path, setup: Setup) -> list[Path]:
    """The user's files that a build depends on. It compiles nothing, so the source may be wrong."""
    source = source.absolute()
    language = language_named(setup.language) if setup.language else language_of(source)
    if not language:
        return [source]
    project = project_of(source, language, setup)
    files = [*project.files, *(implementations(project) if language.family == "c" else ())]
    if language.key == "rust":
        from upsolve.running.languages import cargo

        for other in cargo.other_roots(source):
            files += project_of(other, language, setup).files
    return [*dict.fromkeys(files)]


def project_of(source: Path, language: Language, setup: Setup) -> Project:
    """A confined build seeks nothing outside its own folders, and a contest supplies no grader."""
    uses = {"c": _headers, "java": _classes}.get(language.family, _modules)
    tops = (*setup.sandbox.readable, *setup.sandbox.writable) if setup.sandbox else ["/"]
    places = cache(lambda: [p for p in _places(source) if any(map(p.is_relative_to, tops))])
    is_whole = setup.strict or setup.sandbox or setup.companions
    grader = None if is_whole else _grader_for(source, language)
    own = [source, *setup.companions, *filter(None, [grader])]
    # A grader that lies elsewhere has its header beside it.
    homes = [*dict.fromkeys(path.parent for path in own[1:] if path.parent != source.parent)]
    files, found = _follow(own, uses, _given_folders(setup), lambda: [*homes, *places()])
    return Project(files, found, grader)


def headers_of(sources: Sequence[Path], top: Path) -> dict[str, Path]:
    """The headers that sources load from libraries inside ``top``, by their names there."""
    places = [place for place in _places(sources[0]) if place.is_relative_to(top)]
    files, found = _follow(sources, _headers, (), lambda: places)
    return {
        str(file.relative_to(folder)): file
        for file in files[len(sources) :]
        for folder in found
        if file.is_relative_to(folder)
    }


def implementations(project: Project) -> list[Path]:
    """The sources that bear the names of the program's headers, as add.c does that of add.h."""
    main, *others = project.files
    paths = (
        folder / header.with_suffix(main.suffix).name
        for header in others
        for folder in (header.parent, main.parent)
    )
    return [path for path in dict.fromkeys(paths) if path not in project.files and path.is_file()]


def code_in(path: Path) -> str:
    """A file's text. A source can name any file, so a very long one counts as empty."""
    return read_text(path) if path.stat().st_size <= _MOST_BYTES else ""


def is_grader(name: str) -> bool:
    return bool(re.fullmatch(_GRADER, name))


def _given_folders(setup: Setup) -> list[Path]:
    """Where the compiler has been told to look, in any of the usual ways."""
    flags = re.findall(r"(?:^|\0)-(?:I|isystem)\0?([^\0]+)", "\0".join(setup.flags))
    variables = (os.environ.get(name, "") for name in ("CPATH", "CPLUS_INCLUDE_PATH"))
    paths = [*flags, *filter(None, os.pathsep.join(variables).split(os.pathsep))]
    return [*setup.libraries, *map(Path, map(os.path.abspath, paths))]


def _follow(
    sources: Sequence[Path],
    uses: Callable[[Path], Iterator[_Use]],
    given: Sequence[Path],
    places: Callable[[], Sequence[Path]],
) -> tuple[list[Path], list[Path]]:
    """Every file that the sources lead to, and those of the places in which some were found."""
    files, found = list(sources), list[Path]()
    for file in files:
        with suppress(OSError):  # The compiler reports a file that cannot be read.
            for name, is_beside, is_sought in dict.fromkeys(uses(file)):
                known = [*[file.parent] * is_beside, *given, *found]
                folder = _holder(name, known) or (_holder(name, places()) if is_sought else None)
                if not folder:
                    continue
                found += [folder] * (folder not in known)
                path = Path(os.path.normpath(folder / name))
                if path not in files and len(files) < _MOST_FILES:
                    files.append(path)
    return files, found


def _holder(name: str, folders: Sequence[Path]) -> Path | None:
    return next((folder for folder in folders if os.path.isfile(folder / name)), None)


def _places(source: Path) -> Iterator[Path]:
    """Where a library may be: in the folders round the source, or in a subfolder named for one."""
    levels = _LEVELS_UP
    if source.suffix == ".java" and (found := re.search(r"package ([\w.]+)", read_text(source))):
        levels = max(levels, found[1].count(".") + 1)
    for level, folder in enumerate(source.parents[: levels + 1]):
        with suppress(OSError):
            if level and folder.stat().st_mode & stat.S_ISVTX:  # Anyone can put a file in /tmp.
                return
            yield folder
            names = sorted(filter(re.compile(_LIBRARY_FOLDER).fullmatch, os.listdir(folder)))
            yield from filter(Path.is_dir, (folder / name for name in names))


def _headers(source: Path) -> Iterator[_Use]:
    code = code_in(source)
    optional = re.findall(r'__has_include *\( *[<"]([^>"]+)', code)
    for mark, name in re.findall(r'#[ \t]*include[ \t]*([<"])([^>"\n\0]+)', code):
        is_standard = re.fullmatch(r"\w+|(bits|ext|sys)/.*", name)
        is_installed = is_standard or os.path.isfile(f"/usr/include/{name}")
        yield _Use(name, mark == '"', not (is_installed or name in optional))


def _classes(source: Path) -> Iterator[_Use]:
    code = cpp.without_comments(code_in(source))
    packages = re.findall(r"import\s+(?!javax?\.)([a-z][\w.]*\.)\*", code)
    for package, name in re.findall(r"(?<![\w.])((?:[a-z]\w*\.)*)([A-Z]\w*)", code):
        if not package:
            yield _Use(f"{name}.java")
        for each in [package] if package else packages:
            if not each.startswith(("java.", "javax.")):
                yield _Use(f"{each.replace('.', '/')}{name}.java", False, True)


def _modules(source: Path) -> Iterator[_Use]:
    code = code_in(source)
    names = loaded_names(source) if code else []
    if source.suffix == ".rs":
        names = re.findall(r'(?:#\[path *= *|include!\()"([^"\0]+)"', code)
        for name in re.findall(r"\bmod +(\w+) *;", code):
            names += f"{name}.rs", f"{name}/mod.rs", f"{source.stem}/{name}.rs"
    return map(_Use, names)


def _grader_for(source: Path, language: Language) -> Path | None:
    """An olympiad's grader beside the source, if the source cannot be a whole program."""
    if language.family not in ("c", "java", "python") or is_grader(source.name):
        return None
    with suppress(OSError):
        names = sorted(name for name in os.listdir(source.parent) if is_grader(name))
        for grader in (source.parent / name for name in names):
            if language_of(grader) == language_of(source) and _drives(grader, source, language):
                return grader
    return None


def _drives(grader: Path, source: Path, language: Language) -> bool:
    if language.family == "python":
        return source.name in loaded_names(grader)
    codes = (cpp.without_comments(read_text(path)) for path in (grader, source))
    return [bool(re.search(r"\bmain\b", code)) for code in codes] == [True, False]
