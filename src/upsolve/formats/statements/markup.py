"""Turn HTML, TeX or Markdown into lines of plain text.

A heading gets a line of its own, preformatted text stands between two ``FENCE`` lines, and code
within a line is in backticks. Formulas stay as they were written.
"""

import re
from html import unescape
from html.parser import HTMLParser

from upsolve.core.text import unmarked
from upsolve.formats.statements.vocabulary import says

FENCE = "```"

_BLOCKS = frozenset(
    {"p", "div", "li", "ul", "ol", "br", "tr", "td", "th", "section", "dt", "dd", "hr"}
    | {f"h{level}" for level in range(1, 7)}
)
_EMPTY = frozenset({"br", "hr", "img", "input", "meta", "link", "wbr"})
_UNSEEN = frozenset({"script", "style", "title", "button", "nav", "svg", "mrow", "textarea"})
_AROUND = {"sub": ("_{", "}"), "sup": ("^{", "}"), "code": ("`", "`"), "tt": ("`", "`")}


def plain_text(source: str, suffix: str) -> str:
    """Whatever its suffix, a file with tags or TeX's sections and no Markdown is read as such."""
    text = re.sub(r"\r\n?", "\n", unmarked(source))
    if suffix in (".html", ".htm", ".tex") or not re.search(r"^(#+ |```|~~~)", text, re.M):
        if re.search(r"</(p|div|h\d|pre|body|li)>", text, re.I):
            return _from_html(text)
        if re.search(r"\\((sub)?section|problemname|InputFile)", text):
            return _from_tex(text)
    return _from_markdown(text)


def _from_markdown(text: str) -> str:
    parts = re.split(r"^ {0,4}(?:```+|~~~+)[\w ]{0,20}$|</?pre>", text, flags=re.M)
    for place in range(0, len(parts), 2):
        part = re.sub(r"<(su[bp])>([^<]*)</\1>", lambda m: m[2].join(_AROUND[m[1]]), parts[place])
        part = re.sub(r"</?(var|b|i|em|strong|p|br ?/?)>|^[-=]{3,}$", "", part, flags=re.M)
        part = re.sub(r"(?<![\w*])\*(\w{1,20})\*(?![\w*])", r"\1", part)
        parts[place] = re.sub(r"&#?\w{1,8};", lambda m: unescape(m[0]), part)
    return f"\n{FENCE}\n".join(part.strip("\n") for part in parts)


def _from_tex(text: str) -> str:
    example = r"\\exmp\{([^{}]*)\}%?\s*\{([^{}]*)\}"
    verbatim = r"\\begin{verbatim}\%d\\end{verbatim}"
    pair = rf"\\section{{Sample Input}}{verbatim % 1}\\section{{Sample Output}}{verbatim % 2}"
    parts = re.split(r"\\(?:begin|end)\{(?:verbatim|lstlisting)\}", re.sub(example, pair, text))
    for place in range(0, len(parts), 2):
        part = re.sub(r"(?<!\\)%.*", "", parts[place])
        part = re.sub(r"(?<!\n)\n(?!\n)", " ", part)
        part = re.sub(r"\\(?:sub)?section\*?\{([^{}]*)\}", r"\n# \1\n", part)
        part = re.sub(r"\\(Input|Output)File|\\(Examples?|Notes?|Scoring)\b", r"\n# \1\2\n", part)
        parts[place] = re.sub(r"\\item\b|\\(begin|end)\{\w+\*?\}|\\\\", "\n", part)
    return f"\n{FENCE}\n".join(part.strip("\n") for part in parts)


def _from_html(text: str) -> str:
    # A "<" that opens no tag is text. Escaping it also keeps the parser's time linear.
    text = re.sub(r"<!--.*?(-->|\Z)|<!\[|<br ?/?>(?=</div>)", "", text, flags=re.S)
    text = re.sub(r"<(?![a-zA-Z/!][^<>]*>)", "&lt;", text)
    reader = _HtmlReader(has_english='"lang-en"' in text)
    reader.feed(text)
    reader.close()
    return "".join(reader.pieces)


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
        elif tag in _EMPTY:
            self.pieces.append("".join(self._marks(tag))[:2])
        elif not kind.startswith("math/tex") and (
            tag in _UNSEEN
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
        if tag in _BLOCKS:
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
