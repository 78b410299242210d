"""Spell every formula one way, such as ``1 ≤ a_i ≤ 2*10^5`` and ``a_1 … a_n``.

The text may hold TeX, Unicode, or what a browser copies from MathJax or KaTeX: each formula two or
three times over, with its subscripts and powers on lines of their own or with no mark at all.
"""

import re
import unicodedata
from collections import Counter

_LONGEST_FORMULA = 120
_COMMANDS = {
    name: symbol
    for symbol, names in {
        "≤": "le leq leqq leqslant",
        "≥": "ge geq geqq geqslant",
        "<": "lt",
        ">": "gt",
        "≠": "ne neq",
        "*": "cdot times ast",
        "|": "vert lvert rvert mid",
        "∑": "sum Sigma",
        "∈": "in",
        "{": "lbrace",
        "}": "rbrace",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "l": "ell",
        " ": "quad qquad space",
        "": "left right big Big bigl bigr displaystyle limits rm bf it mathrm mathbf mathit text "
        "textrm textbf textit emph operatorname boldsymbol mathsf noindent",
    }.items()
    for name in names.split()
}
_SYMBOLS = str.maketrans(
    "≦⩽≧⩾×·⋅∗−–‐∣Σ‘’“”«»\u2044",  # noqa: RUF001
    "≤≤≥≥****---|∑''\"\"\"\"/",
    "\u200b\u2061\u2062\u2063\ufeff$",
)
_STYLES = r"math(?:rm|bf|it|sf)|text(?:rm|bf|it)?|emph|operatorname|boldsymbol"
_REWRITES = [
    (re.compile(pattern, re.M), replacement)
    for pattern, replacement in (
        (r"(?<=\d)(?:\\[, ]|\{,\}|~)(?=\d{3}(?!\d))", ""),
        (r"``|''", '"'),
        (r"\\verb(.)(.{1,40}?)\1", r"`\2`"),
        (r"\\(?:texttt|mathtt|t)\{([^{}]*)\}|\{\\tt ([^{}]*)\}", r"`\1\2`"),
        (rf"\\(?:{_STYLES}) ?\{{((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}", r"\1"),
        (r"\{\\(?:rm|it|bf) ([^{}]*)\}", r"\1"),
        (r"\\hspace\{[^{}]*\}|\\[ ,;:!]|\\\\?$|(?<=\w)~(?=\w)", " "),
        (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
        (r"\\[lcvd]?dots[cb]?|\.{2,}|\. \. \.|[・*]{3,}|[⋯⋮︙]", "…"),
        (r"\\not ?=|!=", "≠"),
        (r"<=", "≤"),
        (r">=", "≥"),
        (r"\\[()\[\]]|\{\}|\*\*", ""),
        (r"\\([_#%&{}*<>|.-])", r"\1"),
    )
]


def respell(text: str) -> str:
    text = re.sub("[⁰¹²³⁴-⁹]+", r"^{\g<0>}", text)
    text = re.sub("[₀-₋ₐ-ₜᵢⱼ]+", r"_{\g<0>}", text)
    for _ in range(2):  # KaTeX ends a subscript with a zero-width space. They may be nested.
        text = re.sub(r" ?\n([^\n\u200b]{1,30})\n\u200b\t?(?:\n |\n(?=\n)|)", r"_{\1}", text)
    text = re.sub(r"(?<=\d) \n([-−\w+]{1,8})\n ", r"^{\1}", text)
    text = re.sub(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))", "", text)
    text = unicodedata.normalize("NFKC", text).translate(_SYMBOLS)
    text = re.sub(r"[^\S\n]+", " ", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = re.sub(r"\\([a-zA-Z]+)", lambda m: _COMMANDS.get(m[1], m[1]), text)
    text = re.sub(r" ?([_^]) ?(?=[\w{(|-])", r"\1", re.sub(" +", " ", text))
    text = re.sub(r"([_^])\{ ?([a-zA-Z]|\d+) ?\}(?![a-zA-Z0-9])", r"\1\2", text)
    text = _single_copies(text)
    grouped = r"(?<![\d_^{,.])\d{1,3}(?:(?:,\d{3})+|(?: \d{3})* 000)(?!\d)"
    return re.sub(grouped, lambda m: re.sub("[, ]", "", m[0]), text)


def restore_marks(text: str, has_powers: bool) -> str:
    """Put back the marks that a paste drops from ``a1, …, an`` and from ``ai ≤ 105``.

    A statement that has a power sign anywhere has not lost any.
    """
    if not has_powers:
        text = re.sub(r"(?<![\w.])10(?!24\b|1\b)([1-9]\d?|10{2,6})\b(?!\.\d)", r"10^\1", text)
        text = re.sub(r"(?<![\w.])2(3[012]|6[0-4])(?= ?- ?1\b)", r"2^\1", text)
        text = re.sub(r"(?<=<) ?2([2-6]0|3[12]|6[1-4])\b", r" 2^\1", text)
    letter = r"(?<![\w`'\"{])([a-zA-Z])"
    last = r"(\d*[a-zA-Z](?: ?[-+*] ?\w\b)?|\|\w\||\d+)"
    listed = rf"{letter}([012])(\b[^…]{{0,24}}… ?[,<≤>≥+]? ?(?:\1[a-z] ?- ?1, ?)?)\1{last}(?!\w)"
    text = re.sub(listed, r"\1_\2\3\1_{\4}", text)
    text = re.sub(rf"{letter}(ij|i, ?[j\d]\b(?! ?[≤<]\D*\bi\b)|i ?[-+] ?1(?= ?[^\w ]|$)|\d\d?)(?![\w'])", r"\1_{\2}", text)
    return re.sub(rf"{letter}([ij])(?!\w)", r"\1_\2", text)


def _single_copies(text: str) -> str:
    """Keep one copy of each formula, if the text is one that repeats its formulas."""
    places = [m.start() for m in re.finditer(r"[^\s_^{}]", text)]
    bare = "".join(text[place] for place in places)
    counts = Counter(
        len(match[0]) // len(match[1])
        for match in re.finditer(r"([^≤<]{1,12}[≤<].{1,40}?)\1{1,2}", bare)
    )
    if not counts:
        return text
    copies = counts.most_common(1)[0][0]
    places.append(len(text))

    def is_edge(at: int) -> bool:
        return not re.fullmatch(r"[a-zA-Z0-9]{2}", text[max(places[at] - 1, 0) : places[at] + 1])

    pieces, copied, at = [], 0, 0
    while at < len(bare):
        widths = range(_LONGEST_FORMULA if is_edge(at) else 0, 0, -1)
        for width in (w for w in widths if bare[at + w : at + w + 1] == bare[at]):
            end = at + width * copies
            if bare[at : at + width] * copies == bare[at:end] and is_edge(end):
                stop = places[end - 1] + 1
                stop += text[stop : places[end]].rfind("}") + 1
                cuts = [*places[at:end:width], stop]
                forms = [text[a:b].strip() for a, b in zip(cuts, cuts[1:], strict=False)]
                best = max(forms, key=lambda f: (len(re.findall("[_^]", f)), -f.count("\n")))
                pieces += [text[copied : places[at]], best]
                copied, at = stop, end
                break
        else:
            at += 1
    return "".join([*pieces, text[copied:]])
