"""Finds the tests among a folder's files, puts them in sets, and reads them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.files import natural_order
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.text import without_mark
from upsolve.core.wording import printable, some
from upsolve.problems.folders import pairing, searching
from upsolve.problems.folders.contents import Contents, Root, Rules, TestFiles, TestSet, entries
from upsolve.problems.folders.pairing import is_data, is_input, own_words, pair, role, shape
from upsolve.running.building import is_source
from upsolve.running.mentions import in_sources

# Google's archive stores a large file in pieces: 1.in.part00, 1.in.part01 and so on.
_STANDARD_NAME = re.compile(r"(.+\.(in|ans|out))(?:\.part(\d+))?", re.IGNORECASE | re.DOTALL)
_UTF_16 = re.compile(rb"\xff\xfe(?:[\t\n\r -~]\0)+")
# Compiled code starts with one of these: ELF, Mach-O, a library, and a program for Windows.
_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>\n", b"MZ\x90\0")
_BUILD_TEMPLATE = re.compile(
    r"(?i)(.*(makefile|doxyfile|manifest|configure|requirements).*"
    r"|.*\.(h|hpp|c|cpp|py|sh|pc|am|cmake|spec|conf|desktop|service|xml|json|txt))\.in"
)
_PACKED_TESTS = re.compile(
    r"(?i).*\.(in|out|ans)\.\w+|.*[.:_](tests|testcases)|.*(test|sample)\w*\.(zip|tgz|tar\.gz)"
)


def read_plain(root: Root, program: Path | None = None) -> Contents:
    """A folder that was given for its tests, and so must have some."""
    if not root.path.is_dir():
        raise InputError(f"{printable(str(root.shown))} is not a folder")
    contents = find_tests(searching.everything_below(root.path), root, program)
    if not contents.sets:
        cause = "there is no test in or below it, such as 1.in with 1.ans"
        raise root.error(root.path, " ".join([f"{cause}.", *contents.notes]).removesuffix("."))
    return contents


def find_tests(paths: Sequence[str], root: Root, program: Path | None = None) -> Contents:
    """The tests that these files make, with a note on those that look like tests and are not."""
    pieces = _joined(paths, root)
    answers, unpaired = pair(filter(is_data, pieces))
    for input, answer in [*answers.items()]:
        if _is_compiled(root.path / answer) or _is_compiled(root.path / input):
            unpaired += [path for path in (input, answer) if not _is_compiled(root.path / path)]
            del answers[input]
    scratch = [input for input, answer in answers.items() if _is_scratch(input, answer, paths)]
    own_outputs = [answers.pop(input) for input in scratch]
    inputs = [*answers, *_unanswered([*unpaired, *scratch], answers)]
    foreign = set(searching.of_other_problems(inputs, program) if program else ())
    odd = [path for path in unpaired if _looks_like_a_test(path, root)]
    odd += [path for path in pieces if _PACKED_TESTS.fullmatch(path) and not is_data(path)]
    notes = [
        *left_out(foreign, "named after another problem", root, Severity.INFO),
        *left_out({*odd, *scratch} - {*inputs}, "not part of a pair of input and answer", root),
        *left_out(own_outputs, "perhaps a program's output; call an answer expected.txt", root),
    ]
    if program and program.is_file():
        notes += _overwritten(answers.values(), program, root)
    tests = {
        path: _test(pieces[path], pieces.get(answers.get(path, ""), []), root, Rules())
        for path in sorted({*inputs} - foreign, key=_in_order)
    }
    return Contents(root=root, sets=_sets(tests), notes=notes)


def tests_in(folder: Path, root: Root, rules: Rules) -> list[TestFiles]:
    """The tests that lie directly in a package's folder, under the names that its format allows."""
    paths = [p for p in entries(folder) if _STANDARD_NAME.fullmatch(p.name) and not p.is_dir()]
    pieces = _joined([path.name for path in paths], Root(folder, Path(root.show(folder))))
    answers = pair(pieces).answers
    return [
        _test(files, pieces.get(answers.get(name, ""), []), root, rules)
        for name, files in pieces.items()
        if name.lower().endswith(".in")
    ]


def left_out(
    paths: Iterable[str], reason: str, root: Root, severity: Severity = Severity.WARNING
) -> Iterator[Note]:
    if names := [root.show(root.path / path) for path in sorted(paths, key=_in_order)]:
        text = f"Left out, as {reason}: {some(names, len(names), most=5)}."
        yield Note(Topic.PROBLEM, printable(text), severity)


def _joined(paths: Iterable[str], root: Root) -> dict[str, list[Path]]:
    """Each file's pieces, under the path of the whole."""
    pieces: dict[str, list[Path]] = {}
    parts = []
    for path in paths:
        if (match := _STANDARD_NAME.fullmatch(path)) and match[3]:
            parts.append((match[1], int(match[3]), path))
        else:
            pieces[path] = [root.path / path]
    for whole, number, path in [part for part in sorted(parts) if part[0] not in pieces]:
        if number != len(pieces.setdefault(whole, [])):
            raise root.error(root.path / path, "the piece before this one is missing")
        pieces[whole].append(root.path / path)
    return pieces


def _test(input: list[Path], answer: list[Path], root: Root, rules: Rules) -> TestFiles:
    for path in (*input, *answer):
        if not path.is_file():
            raise root.error(path, "it is a broken link, or not a regular file")
    return TestFiles(root.show(input[0]), input, answer, rules)


def _is_compiled(path: Path) -> bool:
    """Whether this is what a compiler made, as a.out beside a.in usually is."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(8).startswith(_COMPILED)


def _is_scratch(input: str, answer: str, paths: Sequence[str]) -> bool:
    """Whether these are input.txt and output.txt, beside a source that may have written one."""
    if own_words(input) or "/" in input or _STANDARD_NAME.fullmatch(answer):
        return False
    is_output = (role(answer) or "").startswith("ou") and not pairing.is_sure_answer(answer)
    return is_output and bool(searching.programs([path for path in paths if "/" not in path]))


def _overwritten(answers: Iterable[str], program: Path, root: Root) -> Iterator[Note]:
    """A warning for an answer beside the program that bears the name of the file that it writes."""
    outputs = {path for path in answers if "/" not in path and path.lower().endswith(".out")}
    if outputs and program.parent.resolve() == root.path.resolve() and is_source(program):
        for name in outputs.intersection(in_sources([program]).names):
            text = (
                f"The program writes {name}. If you have run it by hand, that file holds its own "
                "output. Keep the right answer in a file that ends in .ans."
            )
            yield Note(Topic.PROBLEM, printable(text), Severity.WARNING)


def _unanswered(paths: Sequence[str], answers: Iterable[str]) -> list[str]:
    """The files with no answer that are inputs all the same."""
    shapes = set(map(shape, answers))
    inputs, unnamed = list[str](), list[str]()
    for path in paths:
        folder, name = os.path.split(path)
        words, is_in_place = own_words(name), searching.is_test_folder(os.path.basename(folder))
        if name.lower().endswith(".in"):
            is_one = not _BUILD_TEMPLATE.fullmatch(name) and not re.match(r"(?i)output.?\.in", name)
        elif is_input(path):
            is_one = is_in_place or all(map(str.isdigit, words)) or shape(path) in shapes
        else:
            is_one = shape(path) in shapes and not role(path)
        if is_one:
            (inputs if words or folder or name.endswith(".in") else unnamed).append(path)
    return inputs if inputs or shapes else unnamed


def _looks_like_a_test(path: str, root: Root) -> bool:
    name = os.path.basename(path)
    is_numbered = re.search("[0-9]" if role(path) else r"^[0-9]+(\.a)?$", name)
    is_marked = bool(is_numbered or _STANDARD_NAME.fullmatch(name))
    return is_marked and not (_BUILD_TEMPLATE.fullmatch(name) or _is_compiled(root.path / path))


def _in_order(path: str) -> tuple[list[str], str, str]:
    """A folder's own files come before those of its subfolders."""
    *folders, name = path.split("/")
    return [*map(natural_order, folders)], natural_order(name), path


def _sets(tests: dict[str, TestFiles]) -> list[TestSet]:
    """Each folder is a set, unless it is one of a numbered series that hold one test each."""
    counts = Counter(map(os.path.dirname, tests))
    members = defaultdict(list)
    for path, test in tests.items():
        folder = os.path.dirname(path)
        if counts[folder] == 1 and folder[-1:].isdigit() and not _STANDARD_NAME.fullmatch(path):
            folder = os.path.dirname(folder)
        members[folder].append(test)
    sets = [TestSet(folder or "tests", files) for folder, files in members.items()]
    return sorted(sets, key=lambda each: not each.name.lower().endswith(("sample", "samples")))


def read(pieces: Sequence[Path], root: Root) -> bytes:
    data = b"".join(piece.read_bytes() for piece in pieces)
    if _UTF_16.fullmatch(data, 0, 1000):
        raise root.error(pieces[0], "the file is UTF-16; save it as UTF-8")
    return as_unix_text(data)


def as_unix_text(data: bytes) -> bytes:
    r"""Text as a contest would give it, whichever system saved it. Binary data stays as it is.

    >>> as_unix_text(b"\xef\xbb\xbf1 \xe9\r\n"), as_unix_text(b"\0\r\n")
    (b'1 \xe9\n', b'\x00\r\n')
    """
    line_end = b"\r\n" if b"\n" in data else b"\r"
    return data if b"\0" in data else without_mark(data).replace(line_end, b"\n")
