"""Read a format block, which draws the input with subscripts and dots, as in ``A_1 A_2 … A_N``."""

import re
from itertools import dropwhile, groupby, islice, product
from operator import not_
from typing import NamedTuple

from upsolve.formats.grammar import NEWLINE, Choice, Expr, Literal, Nodes, Repeat, Word, call
from upsolve.formats.statements.formulas import operate, split_symbol
from upsolve.formats.statements.layouts import Group, Step, repeated
from upsolve.formats.statements.markup import FENCE
from upsolve.formats.statements.names import Names
from upsolve.formats.statements.vocabulary import pattern, rewrite, says

_MOST_LINES = 60
_LONGEST_LINE = 400

Query = tuple[int, str]  # The number of a sentence, and a form that it gives, such as "1 l r".


class _Item(NamedTuple):
    base: str
    subscript: str
    touches: bool  # No space comes before it.


_Line = list[_Item]


def find_blocks(text: str) -> tuple[list[list[str]], str]:
    """The runs of lines that draw an input, and the text that is left."""
    blocks, rest = [], list[str]()
    for place, part in enumerate(rewrite("placeholders", text).split(FENCE)):
        lines = part.split("\n")
        for is_drawn, run in [(True, lines)] if place % 2 else groupby(lines, _is_drawn):
            if not is_drawn:
                rest += run
            elif block := [line.strip()[:_LONGEST_LINE] for line in run if line.strip()]:
                blocks.append(_with_subscripts(block[:_MOST_LINES]))
            rest += [""] * is_drawn
    return blocks, "\n".join(rest)


def _is_drawn(line: str) -> bool:
    return not says("not_drawn", pattern("$drawn_symbol").sub("x", line[:_LONGEST_LINE]))


def read_blocks(blocks: list[list[str]], queries: list[Query], names: Names) -> list[Step]:
    """The steps of the first block. The next one may draw each of its cases or queries."""
    lines = list(map(_items, blocks[0]))
    # Several lines of dots mean no more than one.
    lines = [line for at, line in enumerate(lines) if line or (at and lines[at - 1])]
    half, shapes = (len(lines) - 1) // 2, list(map(_bases, lines))
    if half > 1 and not lines[-1] and shapes[1 : half + 1] == shapes[half + 1 : -1]:
        # Two whole cases are drawn, and then dots.
        header = _line_options(lines[0], names)
        cases = Group(next(iter(names.variables), 1), cases=True)
        return [header, cases, *read_blocks([blocks[0][1 : half + 1]], queries, names)]
    steps: list[Step] = []
    while lines:
        start, period, end = _next_loop(lines)
        steps += [_line_options(line, names) for line in lines[:start]]
        if not period:
            break
        body, last = lines[start : start + period], lines[end - period : end]
        first, count = _passes(body, last, names)
        word = body[0][0].base if len(body[0]) == period == 1 else ""
        if pattern("$case_placeholder").fullmatch(word) and blocks[1:]:
            return [*steps, Group(count, cases=True), *read_blocks(blocks[1:], queries, names)]
        choice = repeated(count, read_queries(queries, names))
        if pattern("$query_placeholder").fullmatch(word):
            unnamed = [Word(names.declare("").name) for _ in range(6)]
            rows = _line_options(_items(blocks[1][0]), names, 1) if blocks[1:] else []
            rows += [(*unnamed[:width], NEWLINE) for width in range(1, 7)]
            steps.append(choice + repeated(count, rows))
        else:
            steps.append(_loop_options(body, last, first, count, names) + choice)
        lines = list(dropwhile(not_, lines[end:]))
    return steps


def _with_subscripts(block: list[str]) -> list[str]:
    """Put back the marks that a paste has dropped, as from ``A1 … AN`` or ``c1,1c1,2``."""
    text = "\n".join(block)
    bases = sorted(set(re.findall(r"([a-zA-Z]+)[012](?!\d\d)", text)), key=len, reverse=True)
    if "_" in text or not bases or not re.search(r"(?m)…|^[:.・]+$", text):
        return block
    base = "|".join(bases[:20])
    index = rf"(?:\d+(?!{base})[a-zA-Z]|[a-zA-Z]\d?)(?:[-+]\d)?|\d+"
    flat = rf"({base})((?:{index})(?:,(?:(?:{base})\w\b|{index}))?)"
    text = re.sub(flat, r"\1_{\2}", text)
    return re.sub(rf",({base})(\w)\}}", r",\1_\2}", text).split("\n")


def _items(line: str) -> _Line:
    """The symbols of a line. A line of dots has none."""
    if re.fullmatch(r"[…:.・| ]+", line):
        return []
    line = rewrite("items", line)
    found = [match for match in pattern("$block_item").finditer(line) if match[0] not in ",_{}"]
    return [_Item(*split_symbol(m[0]), line[m.start() - 1 : m.start()] > " ") for m in found]


def _bases(line: _Line) -> list[str]:
    return list(dict.fromkeys(item.base for item in line if item.base != "…"))


def _next_loop(lines: list[_Line]) -> tuple[int, int, int]:
    """Where the first loop starts, how many lines a pass has, and where the loop ends."""
    if [] not in lines:
        return len(lines), 0, len(lines)
    shapes, dots = [_bases(line) for line in lines], lines.index([])
    for period in range(1, dots + 1):
        shape = shapes[dots - period : dots]
        if shapes[dots + 1 : dots + 1 + period] == shape:
            start, end = dots - period, dots + 1 + period
            while start >= period and shapes[start - period : start] == shape:
                above = lines[start - period]
                if above != lines[start] and not any(item.subscript for item in above):
                    break
                start -= period
            while shapes[end : end + period] == shape and lines[end][0].subscript:
                end += period
            return start, period, end
    return dots - 1, 1, dots


def _passes(body: list[_Line], last: list[_Line], names: Names) -> tuple[int, Expr]:
    """A loop's first index and its count. With no subscripts, the last count counts it."""
    for top, bottom in zip(body[0], last[0], strict=False):
        if span := names.span(top.subscript, bottom.subscript):
            return span
    return 1, next((v.name for v in reversed(names.variables.values()) if v.length is None), 1)


def _loop_options(
    body: list[_Line], last: list[_Line], first: int, count: Expr, names: Names
) -> list[Nodes]:
    lines = []
    for top, bottom in zip(body, last, strict=True):
        # The first row of a triangle may be too short to have dots.
        drawn = top if any(item.base == "…" for item in top) or len(top) >= len(bottom) else bottom
        lines.append(_line_options(drawn, names, first))
    bodies = [sum(parts, ()) for parts in islice(product(*lines), 16)]
    options = repeated(count, bodies)
    match bodies:
        case [(Repeat(_, items), _), *_]:
            index = names.declare("").name
            rest = call("-", count, index)
            rows = (index, operate("+", rest, 1), rest, operate("+", index, 1))
            options += [(Repeat(count, (Repeat(n, items), NEWLINE), index),) for n in rows]
    return options


def _line_options(line: _Line, names: Names, first: int | None = None, at: int = 0) -> list[Nodes]:
    """The ways to read a line. ``first`` is the first index of the loop that it is in, if any."""
    parts: list[list[Nodes]] = []
    bases = [item.base for item in line]
    place, row = 0, 1 if first is None else first
    while place < len(line):
        item, (period, end) = line[place], _list_at(bases, place)
        if period:
            parts.append(_list_options(line[place:end], period, names, first, at))
        elif end < len(line) and line[end].touches:  # Such as "h:m", or "c_1c_2c_3".
            while end < len(line) and line[end].touches:
                end += 1
            variable = names.declare(item.base, at, row)
            variable.is_string = True
            variable.length = end - place if len(set(bases[place:end])) == 1 else None
            parts.append([(Word(variable.name),)])
        elif item.base[0].isalpha():
            is_indexed = first is not None and bases.count(item.base) == 1
            own = item.subscript if first is None else item.subscript.rpartition(",")[2]
            symbol = item.base + own * (not is_indexed and own.isalnum())
            parts.append([(Word(names.declare(symbol, at, row).name),)])
        else:
            parts.append([(Literal(item.base),)])
        place = end
    return [(*sum(choice, ()), NEWLINE) for choice in islice(product(*parts), 8)]


def _list_at(bases: list[str], start: int) -> tuple[int, int]:
    """The size of each item of a list with dots that starts here, or 0, and the list's end."""
    if "…" in bases[start + 1 :]:
        dots = bases.index("…", start + 1)
        before = bases[start:dots]
        for period in range(1, len(before) + 1):
            unit, end = before[:period], dots + 1
            while before == unit * (len(before) // period) and bases[end : end + period] == unit:
                end += period
            if end > dots + 1:
                return period, end
    return 0, start + 1


def _list_options(items: _Line, period: int, names: Names, row: int | None, at: int) -> list[Nodes]:
    first, count = names.span(items[0].subscript, items[-period].subscript) or (1, None)
    first = first if row is None else row
    variables = [names.declare(item.base, at, first) for item in items[:period]]
    fields = tuple(Word(variable.name) for variable in variables)
    variables[0].length = count
    as_list: list[Nodes] = [] if count is None else [(Repeat(count, fields),)]
    if period > 1 or (count is None and not items[1].touches):
        return as_list
    return [fields, *as_list] if items[1].touches else [*as_list, fields]


def find_queries(sentences: list[str], seen: set[str], place: int | None = None) -> list[Query]:
    """The forms of queries. A tag is a number, or is spelt like one that the samples have."""
    found = [
        (at if place is None else place, "".join(form))
        for at, sentence in enumerate(sentences)
        for form in pattern("$query").findall(sentence)
    ]
    if len(numbered := [query for query in found if query[1][0].isdigit()]) > 1:
        return numbered
    tags = {form: form.split()[0] for _, form in found}
    looks = {form: (tag.islower(), tag.isupper(), len(tag) > 1) for form, tag in tags.items()}
    usual = {looks[form] for form in tags if tags[form] in seen}
    return [(at, f) for at, f in found if tags[f] in seen or (" " in f and looks[f] in usual)]


def read_queries(queries: list[Query], names: Names) -> list[Nodes]:
    """The line that is one of several queries, if there are any. A tag's longest form counts."""
    longest_last = sorted(queries, key=lambda query: query[1].count(" "))
    forms = {form.split()[0]: (at, form) for at, form in longest_last}
    if not 1 < len(forms) < 20 or not any(" " in form for _, form in forms.values()):
        return []
    branches = [
        (tag, body)
        for tag, (at, form) in sorted(forms.items())
        for body in _line_options(_items(form[len(tag) :]), names, 1, at)[:1]
    ]
    return [(Choice(names.declare("", stem="type").name, tuple(branches)),)]
