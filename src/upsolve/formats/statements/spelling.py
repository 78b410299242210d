"""Spell every formula one way, such as ``1 ≤ a_i ≤ 2*10^5`` and ``a_1 … a_n``.

The text may hold TeX, Unicode, or what a browser copies from MathJax or KaTeX: each formula two or
three times over, with its subscripts and powers on lines of their own or with no mark at all.
"""

import re
import unicodedata
from itertools import pairwise

from upsolve.formats.statements.vocabulary import rewrite

_LONGEST_FORMULA = 120
_THOUSANDS = re.compile(r"(?<![\d_^{,.])\d{1,3}(?:(?:,\d{3})+|(?: \d{3}){0,6} 000)(?!\d)")


def respell(text: str) -> str:
    text = rewrite("signs", unicodedata.normalize("NFKC", rewrite("scripts", text)))
    # Formulas are repeated if dropping copies takes away many comparisons, variables or digits.
    single = min((_without_copies(text, copies) for copies in (3, 2)), key=len)
    for sign in ["[≤<]"] if re.search("[≤<]", text) else [r"(?<![\w`])([b-zB-HJ-Z])\1*\b", r"\d"]:
        old, new = (sum(len(m[0]) for m in re.finditer(sign, each)) for each in (text, single))
        text = single if 0 < new <= 0.7 * old else text
    text = _THOUSANDS.sub(lambda match: re.sub("[, ]", "", match[0]), text)
    return text if re.search(r"\d\^|[a-zA-Z]_[{ij01]", text) else rewrite("powers", text)


def _without_copies(text: str, copies: int) -> str:
    """Where the same signs come several times in a row, keep the copy that has the most marks."""
    places = [match.start() for match in re.finditer(r"[^\s_^{}/]", text)]
    bare = "".join(text[place] for place in places)
    inside_words = {match.start() for match in re.finditer(r"(?a)(?<=[^\W_])\w", text)}
    pieces, copied, at = [], 0, 0
    while at < len(bare):
        width = 0 if places[at] in inside_words else _LONGEST_FORMULA
        while (width := bare.rfind(bare[at], at + 1, at + width + 1) - at) > 0:
            end = at + width * copies
            if bare[at:end] == bare[at : at + width] * copies != "-" * copies:
                stop = places[end - 1] + 1
                if stop not in inside_words:
                    stop += len(text[stop : stop + 3]) - len(text[stop : stop + 3].lstrip("}"))
                    forms = [text[a:b].strip() for a, b in pairwise([*places[at:end:width], stop])]
                    best = max(forms, key=lambda f: (len(re.findall("[_^/]", f)), -f.count("\n")))
                    before = re.sub(r'(?<=[ ("])\n\Z', "", text[copied : places[at]])
                    pieces += [before, best]
                    copied, at = stop, end - 1
                    break
            width -= 1
        at += 1
    return "".join([*pieces, text[copied:]])
