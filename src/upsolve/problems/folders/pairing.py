"""Pairs inputs with answers by their paths alone.

A role word, such as ``in`` or ``expected``, says which of the two a file is. It may stand anywhere
in the path. An input and an answer are a pair if their paths are the same but for the role words.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_INPUT_WORDS = ("in", "input", "inputs", "inp", "i")
# An input that has several answers takes the one whose word comes first here.
_SURE_WORDS = ("ans", "answer", "answers", "expected", "exp", "correct")
_OUTPUT_WORDS = ("out", "output", "outputs", "ou")
_ANSWER_WORDS = (*_SURE_WORDS, *_OUTPUT_WORDS, "ok", "sol", "res", "result", "diff", "a", "o")
_ROLE_WORDS = frozenset(_INPUT_WORDS + _ANSWER_WORDS)
_PLAIN_EXTENSIONS = frozenset(["txt", "dat", "data", "tst"])
_WORD = re.compile(r"[A-Z][a-z]+|[A-Z]+(?![a-z])|[a-z]+|[0-9]+|[^\x00-\x7f]+")
_DIGITS = re.compile(r"[0-9]+")


class Pairing(NamedTuple):
    answers: dict[str, str]  # The keys are the inputs.
    unpaired: list[str]


def pair(paths: Iterable[str]) -> Pairing:
    """Paths that differ in one word, the later the better, are paired before any others.

    >>> pair(["in/1.txt", "out/1.txt", "A.in2", "A.ans2", "03", "03.a", "4.in"])
    Pairing(answers={'A.in2': 'A.ans2', 'in/1.txt': 'out/1.txt', '03': '03.a'}, unpaired=['4.in'])
    """
    left = dict.fromkeys(paths)
    answers: dict[str, str] = {}
    for readings in _with_one_word_out, _with_all_words_out:
        inputs: dict[tuple[int, str], list[str]] = defaultdict(list)
        offers: dict[tuple[int, str], list[tuple[int, str]]] = defaultdict(list)
        for path in left:
            for key, word in readings(path):
                if word in _INPUT_WORDS:
                    inputs[key].append(path)
                else:
                    offers[key].append((_ANSWER_WORDS.index(word), path))
        for key in sorted(inputs.keys() & offers.keys()):
            askers = [path for path in inputs[key] if path in left]
            offered = [path for _, path in sorted(offers[key]) if path in left]
            if len(askers) == 1 and offered:
                answers[askers[0]] = offered[0]
                for path in (*askers, *offered):
                    del left[path]
    # Beside expected_output1.txt, output1.txt is likely to be the program's own.
    sure = {tuple(own_words(path)): path for path in left if is_sure_answer(path)}
    for input, answer in answers.items() if sure else ():
        if not is_sure_answer(answer) and (better := sure.pop(tuple(own_words(input)), None)):
            answers[input], left[answer] = better, left.pop(better)
    return Pairing(answers, list(left))


def is_data(path: str) -> bool:
    """Whether a test's file could have this name, to go by its extension."""
    _, dot, extension = path.rpartition("/")[2].lower().rpartition(".")
    kind = re.sub(r"[0-9]+[a-z]?", "", extension)
    return not (dot and kind) or kind in _PLAIN_EXTENSIONS or kind in _ROLE_WORDS


def role(path: str) -> str | None:
    """The last role word in a path, if it is more than a letter."""
    return next((word for _, word in _role_words(path) if len(word) > 1), None)


def is_input(path: str) -> bool:
    return role(path) in _INPUT_WORDS


def is_sure_answer(path: str) -> bool:
    """Whether its name says that it is the right answer, and not just an output."""
    return not is_input(path) and any(word in _SURE_WORDS for _, word in _role_words(path))


def own_words(path: str) -> list[str]:
    """The words of a path that tell one test from another.

    >>> own_words("input/bigInput07.txt")
    ['big', '07']
    """
    roles = {start for start, _ in _role_words(path)}
    words = [word[0].lower() for word in _WORD.finditer(path) if word.start() not in roles]
    return [word for word in words if word not in _PLAIN_EXTENSIONS]


def shape(path: str) -> str:
    """What the files of one numbered series have in common."""
    return _DIGITS.sub("0", path)


def _role_words(path: str) -> Iterator[tuple[int, str]]:
    """Where each role word starts, and the word in lower case, from the last to the first."""
    for match in reversed([*_WORD.finditer(path)]):
        word, before, after = match[0].lower(), path[: match.start()], path[match.end() :]
        if word not in _ROLE_WORDS:
            continue
        # One letter is mostly a problem's name, so it counts only as in 01.a, x.i1 and I.1.
        is_extension = before.endswith(".") and re.fullmatch(r"([0-9]+[a-z]?)?", after)
        is_stem = word != "a" and before[-1:] in "/" and re.fullmatch(r"\.[0-9]+", after)
        if len(word) > 1 or ((is_extension or is_stem) and _DIGITS.search(path)):
            yield match.start(), word


def _with_one_word_out(path: str) -> Iterator[tuple[tuple[int, str], str]]:
    """A key for each role word, under which its pair is found. Letter case counts at first."""
    for start, word in _role_words(path):
        rest = f"{path[:start]}\0{path[start + len(word) :]}"
        from_end = 2 * (len(path) - start - len(word))
        yield (from_end, rest), word
        yield (from_end + 1, rest.lower()), word


def _with_all_words_out(path: str) -> Iterator[tuple[tuple[int, str], str]]:
    """A file with no role word is the input of the answer that bears its name, as 01 is of 01.a."""
    word = next((word for _, word in _role_words(path)), None)
    if word or _DIGITS.search(path.rpartition("/")[2]):
        yield (0, " ".join(own_words(path))), word or "in"
