"""What a reference's answer lets on about an input that may be illegal."""

import re
from itertools import zip_longest

from upsolve.formats.grammar import Statement

_MOST_READ = 100_000
# A program that is given an input with no solution often prints one of these.
_NO_ANSWERS = {
    "nothing": re.compile(rb"\A\s*\Z"),
    "zero": re.compile(rb"(?m)(^|: )-?0(\.0*)?\s*$"),
    "-1": re.compile(rb"(?m)(^|: )-1\s*$"),
    "impossible": re.compile(rb"(?i)\bimpossible\b"),
    "a negative number": re.compile(rb"(?m)(^|: )-(?!1\b)[1-9]\d*\s*$"),
    "a number that is not finite": re.compile(rb"(?i)\b(nan|inf)\b"),
    "a stand-in for infinity": re.compile(
        rb"\b(1061109567|2139062143|214748364[78]|4557430888798830399|922337203685477580[78])\b"
        rb"|\b(10{17}\d|1e\+18)\b"
    ),
}
_RULING = re.compile(rb"(case #?\d+: )?(-1|yes|no|(im)?possible|)")


def signs_of_no_answer(answer: bytes) -> set[str]:
    """Which of the answers that stand for "there is none" it has.

    >>> sorted(signs_of_no_answer(b"-1\\n2147483647\\n"))
    ['-1', 'a stand-in for infinity']
    """
    return {kind for kind, pattern in _NO_ANSWERS.items() if pattern.search(answer[:_MOST_READ])}


def odd_signs(input: bytes, answer: bytes, statement: Statement) -> set[str]:
    """The signs in an answer that neither the statement nor the input's own numbers explain.

    >>> odd_signs(b"9 4", b"-5", Statement(None)), odd_signs(b"-9 4", b"-5", Statement(None))
    ({'a negative number'}, set())
    """
    usual = signs_of_no_answer(input) | {"zero"}
    if b"-" in input or statement.allows_negatives:
        usual |= {"-1", "a negative number"}
    if statement.allows_no_answer:
        usual |= {"-1", "impossible"}
    return signs_of_no_answer(answer) - usual


def contradicts(output: bytes, answer: bytes) -> bool:
    """Whether the two cannot both be right, even if the problem has several right answers.

    They first differ in whether there is a solution, or in a number that heads one.

    >>> [contradicts(output, b"2\\n1 4\\n") for output in (b"2\\n4 1", b"-1", b"3\\n1 2 4")]
    [False, True, True]
    """
    ours, theirs = (
        [b" ".join(line.split()) for line in t.lower().splitlines()] for t in (output, answer)
    )
    for at, lines in enumerate(zip_longest(ours, theirs, fillvalue=b"")):
        if lines[0] != lines[1]:
            is_heading = all(map(bytes.isdigit, lines)) and b" " in b"".join(theirs[at + 1 :][:1])
            return is_heading or any(map(_RULING.fullmatch, lines))
    return False
