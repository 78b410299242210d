"""Split a statement into its sections, its sentences and its samples."""

import re
from dataclasses import dataclass
from enum import Enum
from textwrap import dedent

from upsolve.formats.grammar import Sample
from upsolve.formats.statements.markup import FENCE, plain_text


class Part(Enum):
    """What a section is about. Each value is the pattern of its heading."""

    LEGEND = r"(problem )?(statement|description)|problem|task|問題文?"
    INPUT = r"(the )?input( format| specification| data| description| and output)?|入力(形式)?"
    CONSTRAINTS = r"(input )?(constraints?|limits)|制約(条件)?|制限"
    TEST_SET = r"(test set \d|(small|medium|large) (data ?set|input))( \d)?( ?\(.*\))?"
    OUTPUT = r"(the )?output( format| specification| data| description)?|出力(形式)?"
    EXAMPLES = r"(examples?|samples?( tests?)?(\(s\))?|入出力例) ?#?\d*"
    SAMPLE_INPUT = r"((sample|example) input|input (example|sample)|入力例) ?#?\d*|input ?#?\d+"
    SAMPLE_OUTPUT = (
        r"((sample|example) output|output (example|sample)|出力例) ?#?\d*|output ?#?\d+"
        r"|output for (the )?sample input ?\d*"
    )
    OTHER = r"notes?|explanation.{0,20}|hints?|scoring|subtasks?.{0,20}|partial (score|points?)s?"
    OTHER_JAPANESE = r"部分点|小課題.{0,20}|配点|得点|注意|注記"


@dataclass(frozen=True)
class Page:
    sections: tuple[tuple[Part, str], ...]

    def text(self, part: Part) -> str:
        return "\n\n".join(text for kind, text in self.sections if kind is part)

    def limits(self) -> str:
        """The constraints. Where each test set has its own, the last set has the problem's."""
        sets = [text for kind, text in self.sections if kind is Part.TEST_SET]
        return "\n\n".join([self.text(Part.CONSTRAINTS), *sets[-1:]])

    def samples(self) -> tuple[Sample, ...]:
        """The examples. One that shows no answer has an empty one."""
        found = []
        for (kind, text), (after, answer) in zip(
            self.sections, [*self.sections[1:], (Part.OTHER, "")], strict=True
        ):
            if kind is Part.SAMPLE_INPUT:
                answers = _verbatim(answer) if after is Part.SAMPLE_OUTPUT else []
                # A table has both headings first, and then both texts.
                texts = [*_verbatim(text)[:1], *answers]
                if text.strip() or len(texts) > 1:
                    found.append(Sample(*(t.encode(errors="replace") for t in [*texts, "", ""][:2])))
        return tuple(dict.fromkeys(sample for sample in found if sample.input))


def read_page(source: str, suffix: str) -> Page:
    sections: list[tuple[Part, list[str]]] = [(Part.LEGEND, [])]
    seen: set[Part] = set()
    is_fenced = False
    # Codeforces names the streams above the statement, in words that look like headings.
    streams = r"(?im)^ ?(in|out)put[:\s]{0,9}(standard \1put|std\1|\1put\.txt) ?$"
    text = re.sub(streams, "", plain_text(source, suffix))
    for line in re.sub(r"(?i)(?<=input \d)\t(?=sample)", "\n", text).split("\n"):
        is_fenced ^= line == FENCE
        part, rest = (None, line) if is_fenced else _heading(line)
        if part in (Part.INPUT, Part.OUTPUT) and (
            Part.EXAMPLES in seen or {Part.INPUT, Part.OUTPUT} <= seen
        ):
            part = Part.SAMPLE_INPUT if part is Part.INPUT else Part.SAMPLE_OUTPUT
        if part:
            seen.add(part)
            sections.append((part, []))
        if is_fenced or rest.strip().lower() != "copy":
            sections[-1][1].append(rest)
    return Page(tuple((part, "\n".join(lines)) for part, lines in sections))


def _heading(line: str) -> tuple[Part | None, str]:
    """The section that a line begins, if any, and the text that the line has besides."""
    title, *rest = re.split(r"(?<=\w)(?::\*\*|\*\*:?|[:\uff1a])", line, maxsplit=1)
    title = " ".join(title[:80].strip("#*_-=【】[] \t").lower().removesuffix("copy").split())
    part = next((part for part in Part if re.fullmatch(part.value, title)), None)
    return (part, "".join(rest).strip()) if part else (None, line)


def _verbatim(text: str) -> list[str]:
    """The preformatted texts of a section. In a paste, a remark in words ends them."""
    if FENCE in text:
        blocks = text.split(FENCE)[1::2]
    else:
        blocks = re.split(r"\n\s*\n", text.strip("\n"))
        blocks = [_before_remark(dedent(block)) for block in blocks]
    tidy = ["\n".join(map(str.rstrip, block.split("\n"))).strip("\n") for block in blocks]
    return [block.replace("\xa0", " ") + "\n" for block in tidy if block]


def _before_remark(block: str) -> str:
    first, _, rest = block.partition("\n")
    if not re.search(r"(?m)[a-z]{2} \S+ \S+ .*[.:]$|[。、]|\u200b", rest):
        return block
    remark = re.search(r"(?m)^.*?(\b[A-Za-z]+,? [a-z]{2}|^[A-Z][a-z]* $|[^\x00-\x7f])", rest)
    return f"{first}\n{rest[: remark.start() if remark else None]}"


def sentences(text: str) -> list[str]:
    """The sentences and list items of respelt text.

    A line break ends one, unless the words round it show that the line was only wrapped, or that
    a browser broke it at a formula.
    """
    text = re.sub(r"(?m)^ ?(?:[-*+•・] |\d[.)] |#+ |```$)", "\n", text)
    text = re.sub(r"(?<=[,(≤<=+*、-]) ?\n(?!\n)|(?<!\n)\n(?=[ ,.)≤<=、。ぁ-ん-]|[a-z]+ [a-z(])", " ", text)
    text = re.sub(rf"(?i)\b({_JOINING})( ?)\n(?!\n)|(?<=[ぁ-ん]) \n(?!\n)", r"\1 ", text)
    pieces = re.split(r"\n|。|(?<!i\.e)(?<!e\.g)(?<!`)[.!](?: |$)|(?<=`)\. (?=[A-Z])", text)
    return [" ".join(piece.split()).rstrip(".") for piece in pieces if re.search(r"\w", piece)]


_JOINING = (
    "a|an|the|of|and|or|to|in|is|are|with|that|than|each|next|following|contains?|has|have|"
    "integers?|numbers?|strings?|length|exceed|most|least|between|from|then|where|all|follow"
)
