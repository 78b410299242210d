"""Split a statement into its sections, its sentences and its samples."""

import re
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent
from typing import NamedTuple

from upsolve.core.errors import LimitError
from upsolve.formats.grammar import Sample
from upsolve.formats.statements.markup import FENCE, plain_text
from upsolve.formats.statements.spelling import respell
from upsolve.formats.statements.vocabulary import VOCABULARY, pattern, rewrite, says

MOST_CHARACTERS = 2_000_000  # This is for the whole file, with its markup and its samples,
MOST_WORDING = 40_000  # and this for its story, input, output and constraints together.
MOST_LINES = 50_000  # Each tag counts as a line too.
LONGEST_SENTENCE = 700  # A constraint that is longer is left unread.

_HEADING = re.compile("|".join(f"(?P<{k}>{words})" for k, words in VOCABULARY["headings"].items()))


class Page(NamedTuple):
    """A statement's sections, respelt. A sample that shows no answer has an empty one."""

    story: str
    input: str
    output: str
    limits: str
    samples: tuple[Sample, ...]
    joined: tuple[bytes, ...]  # Each is an input and its answer, as a pasted table has them.
    is_interactive: bool
    is_one_sided: bool  # Its input is what an interactor says, and may not be what that reads.


def read_page(source: str, suffix: str) -> Page:
    if len(source) > MOST_CHARACTERS:
        raise LimitError(f"the statement has more than {MOST_CHARACTERS:,} characters")
    if max(map(source.count, "\r\n")) + source.count("<") > MOST_LINES:
        raise LimitError(f"the statement has more than {MOST_LINES:,} lines and tags")
    sections = _sections(plain_text(re.sub("[\0-\3]", "", source), suffix))
    texts = {
        kind: [text for each, text in sections if each == kind] for kind in _HEADING.groupindex
    }
    # Where each test set has limits of its own, the last set has the problem's.
    texts["constraints"] += texts["test_set"][-1:]
    is_interactive = bool(texts["interaction"] or says("interactive", " ".join(texts["story"])))
    hidden = [text for text in texts["hidden_input"] if not says("no_hacks", text)]
    texts["story"] += texts["interaction"]
    if is_described := is_interactive and any(map(str.strip, hidden)):
        texts["story"], texts["input"] = texts["story"] + texts["input"], hidden
    parts = ["\n\n".join(texts[kind]) for kind in ("story", "input", "output", "constraints")]
    if sum(map(len, parts)) > MOST_WORDING:
        raise LimitError(f"the statement has more than {MOST_WORDING:,} characters of wording")
    # They are respelt together, since a short one may not show how its formulas were pasted.
    respelt = re.split("[\1-\3]", respell("{}\n\1\n{}\n\2\n{}\n\3\n{}".format(*parts)))
    story, description, output, limits, *_ = [*respelt, "", "", ""]
    # The samples of an interactive problem are conversations, and no inputs.
    found = [] if is_interactive else list(dict.fromkeys(_samples(sections)))
    samples = tuple(each for each in found if isinstance(each, Sample))
    joined = tuple(each for each in found if isinstance(each, bytes))
    is_one_sided = is_interactive and not is_described
    return Page(story, description, output, limits, samples, joined, is_interactive, is_one_sided)


def _sections(text: str) -> list[tuple[str, str]]:
    """The kind of each heading, and the text below it."""
    sections: list[tuple[str, list[str]]] = [("story", [])]
    seen, is_fenced = set[str](), False
    for line in rewrite("headings", text).split("\n"):
        is_fenced ^= line == FENCE
        kind, rest = (None, line) if is_fenced else _heading(line)
        if kind in ("input", "output"):
            last, lines = sections[-1]
            is_example = last.startswith("sample") or (last == "examples" and not any(lines))
            kind = f"sample_{kind}" if is_example or {"input", "output"} <= seen else kind
        if kind:
            seen.add(kind)
            sections.append((kind, []))
        if is_fenced or not says("button", rest):
            sections[-1][1].append(rest)
    return [(kind, "\n".join(lines)) for kind, lines in sections]


def _samples(sections: list[tuple[str, str]]) -> Iterator[Sample | bytes]:
    is_doubled = any(says("math_letter", text) for _, text in sections)
    for (kind, text), (after, answer) in pairwise([*sections, ("", "")]):
        if kind == "sample_input":
            answer = answer if after == "sample_output" else ""
            answer = answer if FENCE in answer else _without_remarks(answer, is_doubled)
            texts = _verbatim(text)[:1] + _verbatim(answer)
            # A table has both headings first, and then both texts.
            if texts and (text.strip() or len(texts) > 1):
                yield Sample(*[*texts, b""][:2])
            else:
                yield from texts


def _heading(line: str) -> tuple[str | None, str]:
    """The kind of section that a line begins, if any, and the text that the line has besides."""
    title, *rest = re.split(r"(?<=\w)(?::\*\*|\*\*:?|[:\uff1a])", line, maxsplit=1)
    title = title[:80].strip("#*_-=【】[] \t").lower().removesuffix("copy")
    heading = _HEADING.fullmatch(" ".join(title.split()))
    return (heading.lastgroup, "".join(rest).strip()) if heading else (None, line)


def _without_remarks(text: str, is_doubled: bool) -> str:
    """A pasted answer, whose end only the wording shows."""
    text = text.strip("\n")
    start = text.find("\n") + 1 or len(text)
    cut = says("remarks", text[start:]) and pattern("\n\n|$remark").search(text, start - 1)
    if not cut:
        return text
    lines, remark = text[: cut.start()].splitlines(), text[cut.start() :].replace(" ", "")
    # A remark may begin with a formula, whose first copy has a line for each of its signs.
    copies = range(max(1, len(lines) - 40), len(lines) * is_doubled)
    end = next((at for at in copies if remark.startswith("".join(lines[at:]) or "\0")), None)
    return "\n".join(lines[:end])


def _verbatim(text: str) -> list[bytes]:
    """The preformatted texts of a section, or else all of it."""
    blocks = text.split(FENCE)[1::2] or [dedent(text)]
    tidy = ["\n".join(map(str.rstrip, block.split("\n"))).strip("\n") for block in blocks]
    return [f"{block}\n".replace("\xa0", " ").encode(errors="replace") for block in tidy if block]


def sentences(text: str) -> list[str]:
    """The sentences and list items of respelt text."""
    pieces = pattern("$sentence_end").split(rewrite("subscripts", rewrite("lines", text)))
    return [" ".join(piece.split()) for piece in pieces if re.search(r"\w", piece)]
