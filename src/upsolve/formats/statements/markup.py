"""Turn HTML, TeX or Markdown into lines of plain text.

A heading gets a line of its own, preformatted text stands between two ``FENCE`` lines, and code
within a line is in backticks. Formulas stay as they were written.
"""

import re
from html import unescape
from html.parser import HTMLParser

from upsolve.core.text import unmarked
from upsolve.formats.statements.vocabulary import pattern, rewrite, says

FENCE = "```"

_AROUND = {"sub": ("_{", "}"), "sup": ("^{", "}"), "code": ("`", "`"), "tt": ("`", "`")}


def plain_text(source: str, suffix: str) -> str:
    """Whatever its suffix, a file with tags or TeX's sections and no Markdown is read as such."""
    text = re.sub(r"\r\n?", "\n", unmarked(source))
    if suffix in (".html", ".htm", ".tex") or not re.search(r"^(#+ |```|~~~)", text, re.M):
        if re.search(r"</(p|div|h\d|pre|body|li)>", text, re.I):
            reader = _HtmlReader(has_english='"lang-en"' in text)
            reader.feed(rewrite("html", text))
            reader.close()
            return "".join(reader.pieces)
        if re.search(r"\\((sub)?section|problemname|InputFile)", text):
            fence = r"\\(?:begin|end)\{(?:verbatim|lstlisting)\}"
            return _rewritten("tex", re.split(fence, rewrite("tex_examples", text)))
    return _rewritten("markdown", re.split(r"(?m)^ {0,4}(?:```+|~~~+)[\w ]{0,20}$|</?pre>", text))


def _rewritten(markup: str, parts: list[str]) -> str:
    """Every second part is preformatted, and stays as it is."""
    parts[::2] = (rewrite(markup, part) for part in parts[::2])
    parts[::2] = (re.sub(r"&#?\w{1,8};", lambda m: unescape(m[0]), part) for part in parts[::2])
    return f"\n{FENCE}\n".join(part.strip("\n") for part in parts)


class _HtmlReader(HTMLParser):
    """Collects what a browser shows, in English where the page has two languages."""

    def __init__(self, has_english: bool) -> None:
        super().__init__()
        self.has_english = has_english
        self.pieces = ["\n"]
        self.closings: dict[str, list[str]] = {}  # What to write when each open element ends.
        self.hidden: list[str] = []  # The hidden element, and the open ones of its name within.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        kind, classes = dict(attrs).get("type") or "", dict(attrs).get("class") or ""
        if self.hidden:
            self.hidden += [tag] * (tag == self.hidden[0])
        elif pattern("$empty_tag").fullmatch(tag):
            self.pieces.append("".join(self._marks(tag))[:2])
        elif not kind.startswith("math/tex") and (
            pattern("$unseen_tag").fullmatch(tag)
            or says("unseen_class", classes)
            or (self.has_english and classes == "lang-ja")
        ):
            self.hidden = [tag]
        else:
            opening, closing = self._marks("tt" if "font-style-tt" in classes else tag)
            self.pieces.append(opening)
            self.closings.setdefault(tag, []).append(closing)

    def _marks(self, tag: str) -> tuple[str, str]:
        if tag == "pre":
            return f"\n{FENCE}\n", f"\n{FENCE}\n"
        if pattern("$block_tag").fullmatch(tag):
            return ("" if self.closings.get("pre") else "\n\n"), "\n"
        if tag in ("code", "tt") and self.closings.get("pre"):
            return "", ""
        return _AROUND.get(tag, ("", ""))

    def handle_endtag(self, tag: str) -> None:
        if self.hidden:
            del self.hidden[len(self.hidden) - (tag == self.hidden[0]) :]
        elif self.closings.get(tag):
            self.pieces.append(self.closings[tag].pop())

    def handle_data(self, data: str) -> None:
        data = unescape(data) if self.closings.get("script") else data
        if not self.hidden:
            self.pieces.append(data if self.closings.get("pre") else re.sub(r"\s+", " ", data))
