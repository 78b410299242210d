"""Undoes what a web page adds to a test that is copied from it. The user's files are untouched."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable, some
from upsolve.problems.folders.contents import Contents, Root, TestFiles, TestSet, size
from upsolve.problems.folders.layouts import as_unix_text
from upsolve.running.system.runner import Runner

_MOST_BYTES = 1 << 14  # Nobody pastes more than this.
# The keys are Unicode's categories for spaces, invisible marks and line breaks, or single marks.
_PLAIN = {"Zs": " ", "Cf": "", "Zl": "\n", "Zp": "\n", "\udca0": " "}  # Latin-1 has the byte A0.
_PLAIN |= dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\ufe63\uff0d", "-")
_BLANK_START = re.compile(r"(?:[ \t]*\n)+(?=[ \t]*\S)")
_NUMBERS = re.compile(r"[-+.0-9 \t]+(?:\n|\Z)")
# Codeforces shows only the start of a long test, and then three dots.
_CUT_SHORT = re.compile(r"(?:[-0-9\s]|\.(?=[0-9])){200,}+\.{3,4}\s*")


def without_paste_marks(contents: Contents, runner: Runner) -> Contents:
    """The same tests, with a clean copy of each file that needs one, and none cut short."""
    tests = [test for test_set in contents.sets for test in test_set.tests]
    inputs = {test.input[0]: _text(test.input) for test in tests}
    answers = {test.answer[0]: _text(test.answer) for test in tests if test.answer}
    texts = {path: text for path, text in (inputs | answers).items() if text}
    names = {t.input[0]: t.name for t in tests} | {p: contents.root.show(p) for p in answers}
    marks = {path: found for path, text in texts.items() if (found := _marks(text))}
    plain = {path: texts[path].translate(str.maketrans(marks[path])) for path in marks}
    # Where the tests hold other text than ASCII, these characters may be meant.
    are_meant = not all(text.isascii() for text in (texts | plain).values())
    changed = {} if are_meant else plain
    current = {path: changed.get(path, text) for path, text in inputs.items() if text}
    padded = dict(_unpadded(current, contents.root))
    cut = [path for path, text in texts.items() if _CUT_SHORT.fullmatch(text)]
    if not (marks or padded or cut):
        return contents
    notes = [*contents.notes]

    def warn(lead: str, paths: Collection[Path]) -> None:
        if paths:
            text = printable(f"{lead} {some(map(names.get, paths), len(paths))}.")
            notes.append(Note(Topic.PROBLEM, text, Severity.WARNING))

    kinds = ", ".join(sorted({_name(mark) for found in marks.values() for mark in found}))
    done = "is left as it is" if are_meant else "is read as plain ASCII"
    warn("Left out, as cut short with three dots:", cut)
    warn(f"Text with {kinds} {done}, in", marks)
    warn("The blank first line is skipped in", padded)
    folder, copies = runner.new_folder(), {}
    for number, (path, text) in enumerate((changed | padded).items()):
        copies[path] = folder / str(number)
        copies[path].write_bytes(text.encode(errors="surrogateescape"))

    def clean(test: TestFiles) -> TestFiles:
        input, answer = ([copies.get(p, p) for p in files] for files in (test.input, test.answer))
        return test._replace(input=input, answer=answer)

    def whole(test_set: TestSet) -> list[TestFiles]:
        return [test for test in test_set.tests if {*test.input, *test.answer}.isdisjoint(cut)]

    sets = [s._replace(tests=[*map(clean, whole(s))]) for s in contents.sets if whole(s)]
    return replace(contents, sets=sets, notes=notes)


def _text(pieces: Sequence[Path]) -> str:
    """A file's text, or nothing if it cannot have been pasted."""
    data = pieces[0].read_bytes() if len(pieces) == 1 and size(pieces) <= _MOST_BYTES else b""
    return "" if b"\0" in data else as_unix_text(data).decode(errors="surrogateescape")


def _marks(text: str) -> dict[str, str]:
    """The characters that a page may have added, each with the ASCII that it stands for."""
    keys = {c: c if c in _PLAIN else unicodedata.category(c) for c in set(text) if not c.isascii()}
    return {mark: _PLAIN[key] for mark, key in keys.items() if key in _PLAIN}


def _name(mark: str) -> str:
    mark = mark.replace("\udca0", "\xa0")
    return f"U+{ord(mark):04X} ({unicodedata.name(mark).lower()})"


def _unpadded(inputs: dict[Path, str], root: Root) -> Iterator[tuple[Path, str]]:
    """The inputs whose blank first line is no data, without it.

    The line could be an empty string. It is one if other tests start with a line of text, and this
    one would be left with numbers in that place, or with fewer lines than one of them.
    """
    starts = {path: _BLANK_START.match(text) for path, text in inputs.items()}
    worded = [
        text for path, text in inputs.items() if not starts[path] and not _NUMBERS.match(text)
    ]
    lines = max((text.rstrip().count("\n") for text in worded), default=0)
    for path, start in starts.items():
        if not start:
            continue
        rest = inputs[path][start.end() :]
        if len(inputs) == 1 and not _NUMBERS.match(rest):
            raise root.error(
                path,
                "the first line is blank; remove it, or if it stands for an empty string, "
                "add a test in which that line has text",
            )
        if not worded or not (_NUMBERS.match(rest) or rest.rstrip().count("\n") < lines):
            yield path, rest
