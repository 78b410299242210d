"""Statements written for these tests, and the ways in which browsers paste their formulas."""

import re
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
SIGNS = {"leq": "≤", "le": "≤", "neq": "≠", "ne": "≠", "cdot": "⋅", "times": "×", "min": "min"}
SIGNS |= {"ldots": "…", "dots": "…", "cdots": "⋯", "vdots": "⋮", "sum": "∑", "in": "∈"}
SIGNS |= {"lt": "<", "ge": "≥", "geq": "≥", "gcd": "gcd"}


class Entry(NamedTuple):
    name: str
    statement: str
    inputs: list[bytes]
    notation: str


def entries():
    for entry in (HERE / "phrasings.txt").read_text("utf-8").split("\n=== ")[1:]:
        head, notation = entry.split("\n---\n")
        name, _, head = head.partition("\n")
        statement, *inputs = head.split("\n>>> ")
        inputs = [f"{line}\n".replace("/", "\n").encode() for line in inputs]
        yield Entry(name, statement + "\n", inputs, notation)


def drawn(tex):
    text = re.sub(r"\\([a-z]+)", lambda command: SIGNS.get(command[1], ""), tex)
    return text.replace(" ", "").replace("-", "−")


def flat(tex):
    return re.sub(r"\\(.)|[_^{}]", r"\1", drawn(tex))


def katex(tex):
    text = re.sub(r"_(?:\{(.*?)\}|(.))", " \n\\1\\2\n\u200b\t\n ", drawn(tex))
    text = re.sub(r"\^(?:\{(.*?)\}|(.))", " \n\\1\\2\n ", text)
    return re.sub(r"\\(.)|[{}]", r"\1", text)


PASTES = {
    "flat": flat,
    "twice": lambda tex: flat(tex) * 2,
    "with its source": lambda tex: flat(tex) + tex + flat(tex),
    "KaTeX": katex,
}


def pasted(statement, form):
    return re.sub(r"\$([^$]+)\$", lambda formula: PASTES[form](formula[1]), statement)


ENTRIES = list(entries())
PAGES = sorted((HERE / "pages").iterdir())
