"""Clean copies of sources, for compilers that are particular about a file's name or encoding."""

import re
from collections.abc import Sequence
from pathlib import Path

from upsolve.core.text import read_text
from upsolve.running.languages.table import Language


def copy_sources(language: Language, sources: Sequence[Path], folder: Path) -> list[Path]:
    """The sources as plain UTF-8, under names that the compiler accepts."""
    copies: list[Path] = []
    for source in sources:
        code = read_text(source)
        # Go gives a meaning to an underscore in a name, and D wants an identifier.
        unfit = r"[^A-Za-z0-9]" if language.key == "go" else r"[^A-Za-z0-9_]"
        stem = re.sub(r"^(?![A-Za-z])", "p", re.sub(unfit, "", source.stem))
        if language.family == "java":
            code, stem = _java_copy(code, source.stem, alone=len(sources) == 1)
        known = source.suffix in language.extensions or not language.extensions
        copy = folder / f"{stem}{source.suffix if known else language.extensions[0]}"
        copies.append(copy.with_stem(f"{stem}{len(copies)}") if copy.exists() else copy)
        copies[-1].write_text(code, encoding="utf-8")
    return copies


def _java_copy(code: str, stem: str, alone: bool) -> tuple[str, str]:
    """javac wants a public class in a file of its name, whatever the user has called the file."""
    from upsolve.running.languages.jvm import public_class

    public = public_class(code)
    if not public or public[1] == stem:
        return code, stem
    if not alone:
        return code, public[1]
    # A lone class need not be public, and stack traces then name the user's own file.
    return code[: public.start()] + code[public.start() :].removeprefix("public"), stem


def with_own_names(messages: str, copies: Sequence[Path], sources: Sequence[Path]) -> str:
    """The compiler's messages, naming the user's files in place of our copies."""
    for copy, source in zip(copies, sources, strict=True):
        if copy != source:
            place = rf"(?:[^\s\"']*{copy.parent.name}/|(?m:^)){re.escape(copy.name)}"
            messages = re.sub(place, str(source).replace("\\", r"\\"), messages)
    return messages


def neighbours_named(errors: str, sources: Sequence[Path]) -> list[Path]:
    """The files beside the main source that may hold a class or module which the errors miss."""
    folder, suffix = sources[0].parent, sources[0].suffix
    names = dict.fromkeys(re.findall(r"\b[A-Za-z]\w{0,99}\b", errors.replace(str(folder), "")))
    paths = (folder / f"{name}{suffix}" for name in names)
    return [path for path in paths if path not in sources and path.is_file()]
