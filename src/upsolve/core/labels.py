"""The labels that number the answers in an output, such as "Case #2:" or "Test 2"."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

_LABEL = re.compile(
    rb"(?im)^[ \t]*((?:case|test|scenario|data ?set|instance)[a-z \t]{0,9}#? ?)(\d{1,9})\b"
)


def starts_with_label(line: bytes) -> bool:
    return bool(_LABEL.match(line))


def count_cases(answer: bytes) -> int | None:
    r"""The number of cases of an answer that labels them in order, or else None.

    >>> count_cases(b"Case #1: 5\nCase #2:\n7\n"), count_cases(b"5\n7\n")
    (2, None)
    """
    if not starts_with_label(answer[:100].lstrip()):
        return None
    count = 0
    for count, label in enumerate(_LABEL.finditer(answer), 1):
        if int(label[2]) != count:
            return None
    return count


def count_labels(output: bytes) -> int:
    return len(_LABEL.findall(output))


def cut_at_labels(output: bytes) -> Iterator[bytes]:
    """Each case's part of an output. Anything before the first label goes with the first case."""
    start = 0
    for label in islice(_LABEL.finditer(output), 1, None):
        yield output[start : label.start()]
        start = label.start()
    yield output[start:]


def join_answers(answers: Iterable[bytes]) -> bytes:
    """The answers as one output, with their labels renumbered."""
    return b"".join(
        _LABEL.sub(rb"\g<1>%d" % number, answer, count=1).removesuffix(b"\n") + b"\n"
        for number, answer in enumerate(answers, 1)
    )


def without_numbers(output: bytes) -> list[bytes]:
    """The words of an output, without the numbers of its labels."""
    return _LABEL.sub(rb"\1", output).split()
