"""What a program's text suggests about the files that it opens. Running it shows which it uses."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from upsolve.core.text import read_text

_MOST_BYTES = 8 << 20
_MOST_NAMES = 100

# The patterns here are compiled on use, since that would otherwise slow down every start.
_STRING = r""""((?:\\.|[^"\\\n]){1,200})"|(?<!\w\w)['`]([^'`"\n]{1,200})['`]"""
_FILE_NAME = r"(?i).*\.(in|inp|input|out|ou|output|txt|ans|dat|sol|res|log)"
_OPENED = (
    r"""(?i)(?:open|file|reader|writer|stream \w+|assign)\w* ?[({ ](?:\w+, ?)?["']<?([^"']{3,})"""
)
_OPENS_UNKNOWN = (
    r"""(?m)^(?:(?!//).)*(?:\bf(?:re)?open|\bifstream \w+) ?\( ?(?!"[^"]*" ?[,)]|NULL)"""
)
_LOADS_CODE = r"\b(include|import|require\w*|use lib|sys\.path)\b"
_PLACEHOLDER = r"[$#]?\{[^{}]*\}|\$\w+|%\d*[sdcv]"
_ABSOLUTE = r"(~/|/(?!(dev|proc|sys|usr|etc|bin|lib)/))\w"
_OWN_PLACE = r"__(file|FILE|dirname|filename|dir|DIR)|(argv|sys\.path)\[0\]"
_HOME = r"""(?i:env\w*|get\w*)\W{1,3}(HOME|user\.home)\b|user\(["']~|\b(Path\.home|homedir)\("""


def _has_word(name: str, words: str) -> bool:
    return _finds(f"(?<![a-z])({words})(?![a-z])", re.split(r"[/\\]", name.lower())[-1])


def is_log(name: str) -> bool:
    words = r"log|\w*debug\w*|dbg|(std)?err|errors?|trace|pyc"
    return _has_word(name, words) and not name.endswith(".in")


def is_output(name: str) -> bool:
    words = r"\w*output\w*|(std)?out|ou|ans|answers?|res|results?|sol|solution|expected"
    return _has_word(name, words) and not name.lower().endswith(".in") and not is_log(name)


def is_input(name: str) -> bool:
    words = r"\w*input\w*|(std)?in|inp|small|large|sample|example|tests?|practice"
    return _has_word(name, words) and not is_output(name) and not is_log(name)


class Mentions(NamedTuple):
    names: Sequence[str] = ()  # It may open these.
    strings: Sequence[str] = ()  # These may name files of the user's.
    imports: Sequence[str] = ()  # It adds these folders to Python's path.
    opens_unknown: bool = False  # It opens a name that is built at run time, and may not check.
    takes_arguments: bool = False
    uses_own_place: bool = False  # It may look for files beside its source.
    uses_home: bool = False  # It seems to build a file's name from the home folder.
    uses_output_path: bool = False  # HackerRank's templates write to the file that this names.


def in_sources(sources: Sequence[Path]) -> Mentions:
    """Read the sources, and the modules and headers beside them that they use."""
    parts = [part for path in with_helpers(sources) for part in _statements(read_text(path))]
    loading = "".join(part for part in parts if "sys.path." in part)
    code = "".join(part for part in parts if not _only_loads_code(part))
    code = re.sub(r'" ?\+ ?"(?=[\w.-])', "", code)  # Two strings that are added count as one.
    strings = _strings(code)
    opened = [name.replace("\\\\", "\\") for name in re.findall(_OPENED, code)] if strings else []
    files = [name for name in strings if re.fullmatch(_FILE_NAME, name)] + opened
    words = strings + (
        re.findall(r"\b[A-Za-z]+\((\w+)\);", code) if re.search(r"#\w ?\"", code) else []
    )
    names = [name for name in dict.fromkeys(_joined(files, words, code)) if name[0] != "/"]
    return Mentions(
        names=names[:_MOST_NAMES],
        strings=strings,
        imports=_strings(loading),
        opens_unknown="open" in code.replace("ifstream", "open") and _finds(_OPENS_UNKNOWN, code),
        takes_arguments=_finds(r"(?i)\b_*(argv|args|getArgs|ParamStr|argparse)\b", code),
        uses_own_place=_finds(_OWN_PLACE, code),
        uses_home=any(map(_is_data, files)) and _finds(_HOME, code),
        uses_output_path="OUTPUT_PATH" in code,
    )


def in_executable(path: Path) -> Mentions:
    """A script is read as a source. A compiled program still holds its names as strings."""
    with path.open("rb") as file:
        contents = file.read(_MOST_BYTES)
    if contents.startswith(b"#!"):
        return in_sources([path])
    ends = re.finditer(rb"\.(?:in|inp|out|txt)\0", contents)
    before = (contents[max(0, end.start() - 100) : end.end() - 1] for end in ends)
    found = (re.split(rb"[^!-~]", text)[-1].decode() for text in before)
    names = [name for name in found if (is_input(name) or is_output(name)) and name[0] != "/"]
    return Mentions(names[:_MOST_NAMES], opens_unknown=b"\0freopen" in contents and not names)


def with_relative_paths(code: str) -> str:
    """The source, with a dot before each absolute path that leads to its input or output.

    >>> print(with_relative_paths('open("/home/me/a.in"); open("/home/me/debug.log")'))
    open("./home/me/a.in"); open("/home/me/debug.log")
    """
    if not re.search(r"""["'`]~?/\w""", code):
        return code
    has_files = any(map(_is_data, _strings(code)))

    def moved(string: re.Match[str]) -> str:
        path, before = string[0][1:-1], string.string[: string.start()].rstrip()
        is_folder = has_files and "." not in os.path.basename(path)
        starts_name = not before.endswith(("+", "<<"))
        if starts_name and re.match(_ABSOLUTE, path) and (_is_data(path) or is_folder):
            return f"{string[0][0]}./{string[0][1:].removeprefix('/')}"
        return string[0]

    return "".join(
        x if _only_loads_code(x) else re.sub(_STRING, moved, x) for x in _statements(code)
    )


def _is_data(name: str) -> bool:
    return bool(re.fullmatch(_FILE_NAME, name)) and (is_input(name) or is_output(name))


def _finds(pattern: str, code: str) -> bool:
    return bool(re.search(pattern, code))


def _statements(code: str) -> list[str]:
    return re.split(r"(?<=[;\n])", code)


def _only_loads_code(line: str) -> bool:
    return _finds(_LOADS_CODE, line) and not _finds(r"open|File|stdin", line)


def _strings(code: str) -> list[str]:
    found = (
        (double or single).replace("\\\\", "\\") for double, single in re.findall(_STRING, code)
    )
    return [text for text in dict.fromkeys(found) if "\0" not in text]


def _joined(files: list[str], strings: list[str], code: str) -> Iterator[str]:
    """The names, and what they add up to with the other strings, as in ``task + ".in"``."""
    stems = [text for text in strings if re.fullmatch(r"(\w:)?[\w./\\-]*\w[/\\-]*", text)]
    stems = sorted({*stems} - {*files}, key=lambda text: (not is_input(text), code.find(text)))
    folders = [text for text in strings if text.endswith(("/", "\\")) and len(text) > 1]
    folders += [f"{text}/" for text in stems if "/" in text.strip("/")]
    folders += [f"{text}/" for text in re.findall(r"""(?i)chdir\(["']([^"']+)""", code)]
    names = [name for name in files if not re.search(_PLACEHOLDER, name)]
    for name in sorted(files, key=is_input, reverse=True):
        parts = re.split(_PLACEHOLDER, "{}" + name if re.match(r"[-_]|\.\w", name) else name)
        fillers = stems[:20] + (re.findall(r"[=,(] ?(\d)\b", code)[:3] if len(parts) > 2 else [])
        for values in islice(product(fillers, repeat=len(parts) - 1), 40):
            names.append("".join(map(str.__add__, parts, [*values, ""])))
    inside = [folder + name.lstrip("/") for name in names for folder in folders[:3]]
    yield from (os.path.normpath(name) for name in names + inside if 0 < len(name.encode()) < 250)


def loaded_names(source: Path) -> list[str]:
    """The files that it would load, if its modules and quoted headers lay beside it."""
    pattern = r'(?m)(?:^|;)\s*(?:import[ \t]+([\w, ]+)|from[ \t]+(\w+)|#\s*include\s*"([\w./-]+)")'
    return [
        header or module.split()[0] + source.suffix
        for modules, package, header in re.findall(pattern, read_text(source))
        for module in (modules or package or header).split(",")
        if module.strip()
    ]


def with_helpers(sources: Sequence[Path]) -> list[Path]:
    """The sources, and the small modules and headers beside them that they use."""
    found = list(sources)
    for source in found:
        for helper in (Path(os.path.normpath(source.parent / n)) for n in loaded_names(source)):
            if helper not in found and os.path.isfile(helper) and helper.stat().st_size < 1 << 16:
                found.append(helper)
    return found
