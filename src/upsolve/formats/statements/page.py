"""Split a statement into its sections, its sentences and its samples."""

import re
from dataclasses import dataclass
from itertools import pairwise
from textwrap import dedent

from upsolve.formats.grammar import Sample
from upsolve.formats.statements.markup import FENCE, plain_text
from upsolve.formats.statements.vocabulary import VOCABULARY, pattern, rewrite, says

_HEADING = re.compile("|".join(f"(?P<{k}>{words})" for k, words in VOCABULARY["headings"].items()))


@dataclass(frozen=True)
class Page:
    sections: tuple[tuple[str, str], ...]  # Each has its kind of heading, and its text.

    def texts(self, kind: str) -> list[str]:
        return [text for each, text in self.sections if each == kind]

    def samples(self) -> tuple[Sample, ...]:
        """The examples. One that shows no answer has an empty one."""
        found = []
        for (kind, text), (after, answer) in pairwise([*self.sections, ("", "")]):
            if kind == "sample_input":
                # A table has both headings first, and then both texts.
                texts = _verbatim(text)[:1] + _verbatim(answer if after == "sample_output" else "")
                if texts and (text.strip() or len(texts) > 1):
                    found.append(Sample(*[*texts, b""][:2]))
        return tuple(dict.fromkeys(found))


def read_page(source: str, suffix: str) -> Page:
    sections: list[tuple[str, list[str]]] = [("legend", [])]
    seen, is_fenced = set(), False
    # Codeforces names the streams above the statement, in words that look like headings.
    text = pattern("$streams").sub("", plain_text(source, suffix))
    for line in re.sub(r"(?i)(?<=input \d)\t(?=sample)", "\n", text).split("\n"):
        is_fenced ^= line == FENCE
        kind, rest = (None, line) if is_fenced else _heading(line)
        if kind in ("input", "output") and ("examples" in seen or {"input", "output"} <= seen):
            kind = f"sample_{kind}"
        if kind:
            seen.add(kind)
            sections.append((kind, []))
        if is_fenced or rest.strip() != "Copy":
            sections[-1][1].append(rest)
    return Page(tuple((kind, "\n".join(lines)) for kind, lines in sections))


def _heading(line: str) -> tuple[str | None, str]:
    """The kind of section that a line begins, if any, and the text that the line has besides."""
    title, *rest = re.split(r"(?<=\w)(?::\*\*|\*\*:?|[:\uff1a])", line, maxsplit=1)
    title = title[:80].strip("#*_-=【】[] \t").lower().removesuffix("copy")
    heading = _HEADING.fullmatch(" ".join(title.split()))
    return (heading.lastgroup, "".join(rest).strip()) if heading else (None, line)


def _verbatim(text: str) -> list[bytes]:
    """The preformatted texts of a section. In a paste, a blank line or a remark ends each."""
    blocks = text.split(FENCE)[1::2]
    for block in [] if blocks else re.sub(r"(?m)^[ \t]+$", "", text).strip("\n").split("\n\n"):
        first, _, rest = dedent(block).partition("\n")
        remark = says("remarks", rest) and says("remark", rest)
        blocks.append(f"{first}\n{rest[: remark.start()] if remark else rest}")
    tidy = ["\n".join(map(str.rstrip, block.split("\n"))).strip("\n") for block in blocks]
    return [f"{block}\n".replace("\xa0", " ").encode(errors="replace") for block in tidy if block]


def sentences(text: str) -> list[str]:
    """The sentences and list items of respelt text."""
    pieces = pattern("$sentence_end").split(rewrite("subscripts", rewrite("lines", text)))
    return [" ".join(piece.split()) for piece in pieces if re.search(r"\w", piece)]
