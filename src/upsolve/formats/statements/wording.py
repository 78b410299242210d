"""Rewrite the many ways to say a thing as one: a formula where possible, and else in English."""

import re

from upsolve.formats.statements.formulas import SUBSCRIPT, SYMBOL

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NAME = rf"(?:\b[a-zA-Z]+\d*{SUBSCRIPT}|\b[a-zA-Z]\d?'?(?![\w-]))"

_TERM = r"[-\w^{}*+/|().]+"
_ITEM = rf"(?P<base>\b[a-zA-Z]+){SUBSCRIPT}"
_MORE = rf"(?P=base){SUBSCRIPT}"
_CASES = r"(?:over|across|for|in|among|of|on) (?:all|every) (?:the |of the )?(?:\w )?(?:test ?cases|cases|tests|sets)"
_JAPANESE = {
    "英小文字|小文字の?アルファベット|アルファベットの?小文字|小文字": "lowercase letters",
    "英大文字|大文字の?アルファベット|アルファベットの?大文字|大文字": "uppercase letters",
    "相異な|異な": "distinct",
    "順列|並び替え|並べ替え": "permutation",
    "多重辺|二重辺": "no multiple edges",
    "自己ループ|自己辺": "no self-loops",
    "単純": "simple graph",
    "連結": "connected graph",
    "木": "tree",
    "偶数": "is even",
    "奇数": "is odd",
    "素数": "is prime",
    "昇順": "sorted",
    "保証|ただし": "guaranteed",
    "または|もしくは|あるいは": "or",
    "のみ|からな|いずれか|どちらか": "consists",
    "ちょうど ?1 ?[つ個回]": "exactly one",
    "とは限ら": "not necessarily",
    "整数|入力|値|全|与|文字列?|満|グラフ|半角|各|含|存在|構成|互|成|数列|任意": "",
}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?a)(\w+) ?の長さ", r" len(\1) "),
        (rf"(?a)長さ[はが]? ?({_TERM}) ?の", r" of length \1 "),
        (r"(?a)(\w+) ?の(?:総和|合計|和)", r" total(\1) "),
        (rf"(?a)({_TERM}) ?(文字)?以上[ 、,]*({_TERM}) ?(文字)?以下", r" between \1 and \3 "),
        (rf"(?a)({_TERM}) ?(?:文字)?以[下内]", r" at most \1 "),
        (rf"(?a)({_TERM}) ?(?:文字)?以上", r" at least \1 "),
        (rf"(?a)({_TERM}) ?の倍数", r" is a multiple of \1 "),
        *((words, f" {english} ") for words, english in _JAPANESE.items()),
        (r"[ぁ-ん、]+", " "),
        (r" ?\(= ?\d+\)|(?<=\d)(?=[(]?(?:mod)\b)", ""),
        (r"\bdo(es)?n't\b|\bwon't\b", "does not"),
        (r"[ ,(]*\bfor (?:all|each|every|any) (?:valid )?[ij]\b(?:(?:,| and) j\b)?(?! ?[≤<≠])", " "),
        (rf"{_ITEM}(?: ?\+ ?{_MORE})* ?\+ ?… ?\+?(?: ?\+? ?{_MORE})+", r"sum(\g<base>_i)"),
        (rf"∑(?:{SUBSCRIPT})?(?:\^(?:\{{[^{{}}]*\}}|\w))? ?(\|?{SYMBOL}\|?|\([^()]*\))", r"total(\1)"),
        (
            rf"{_ITEM}(?: ?[<≤>≥] ?{_MORE})* ?(?P<op>[<≤>≥]) ?… ?(?:[<≤>≥] ?{_MORE} ?)+(?P<rest>[<≤>≥] ?{_TERM})?",
            r"\g<base>_i \g<rest>; \g<base>_i \g<op> \g<base>_{i+1} ",
        ),
        (rf"{_ITEM}(?:,? ?{_MORE})*,? ?…(?:,? ?{_MORE})+", r"\g<base>_i"),
        (rf"(?i:the )?\blengths? of (?:the |each |all )?(?:strings? )?({NAME})(?! [a-z]+ing\b)(?<!of a)", r"len(\1)"),
        (
            rf"(?i:(?:the )?(?:sum|total) of (?:all |the )?(?:values? (?:of )?)?)(\S+(?: ?[*+] ?\S+)?) and (?:the sum of )?(\S+)(?= {_CASES})",
            r"total(\1), total(\2)",
        ),
        (
            r"(?i:(?:the )?(?:sum of|total of|total(?= len)) (?:all |the )?(?:values? (?:of )?)?)"
            rf"((?:len\([^()]*\)|\|\w+\||\([^()]*\)|\d?{NAME}|[nm]{{2}}\b)(?: ?[*+^] ?(?:{NAME}|\d+))*)( {_CASES})?",
            lambda m: f"{'total' if m[2] else 'sum'}({m[1]})",
        ),
        (rf"(?<=\)) {_CASES}", ""),
        (r"\b[Nn]o (\w+(?: \w+){0,3}?) (more|longer|greater|larger) than", r"each \1 at most"),
        (r" {2,}", " "),
    )
]


def reword(sentence: str) -> str:
    for pattern, replacement in _REWRITES:
        sentence = pattern.sub(replacement, sentence)
    return sentence.strip()
