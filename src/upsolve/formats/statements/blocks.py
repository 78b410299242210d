"""Read a format block, which draws the input with subscripts and dots::

    N M
    A_1 A_2 … A_N
    u_1 v_1
    :
    u_M v_M
"""

import re
from itertools import groupby, islice, product
from typing import NamedTuple

from upsolve.formats.grammar import NEWLINE, Choice, Expr, Literal, Nodes, Repeat, Word, call
from upsolve.formats.statements.formulas import SUBSCRIPT, operate, split_symbol
from upsolve.formats.statements.layouts import Group, Step, repeated
from upsolve.formats.statements.markup import FENCE
from upsolve.formats.statements.names import Names

_ITEM = re.compile(rf"(?:[a-zA-Zα-ω]|\\_)+\d*'?(?:{SUBSCRIPT}){{0,2}}|…|\S")  # noqa: RUF001
_DOTS = re.compile(r"[…:.・| ]+")
_PLACEHOLDER = re.compile(r"(?i)(test ?)?case|test|query|operation|event|op|data")
_TAG = r"\d{1,2}|[A-Za-z]{1,12}|[-+?!*=<>]"
_MOST_LINES = 60


class _Item(NamedTuple):
    base: str
    subscript: str
    touches: bool  # No space comes before it.


_Line = list[_Item]


def find_blocks(text: str) -> tuple[list[list[str]], str]:
    """The runs of lines that draw an input, and the text that is left."""
    text = re.sub("(?:クエリ|テストケース|ケース)_?", "query_", text)
    blocks, rest = [], []
    for place, part in enumerate(text.split(FENCE)):
        lines = part.split("\n")
        for is_drawn, run in groupby(lines, lambda line: bool(place % 2) or _is_drawn(line)):
            drawn = list(run)
            if is_drawn and (block := [line.strip() for line in drawn if line.strip()]):
                blocks.append(block[:_MOST_LINES])
                drawn = [""]
            rest += drawn
    return blocks, "\n".join(rest)


def _is_drawn(line: str) -> bool:
    bare = re.sub(SUBSCRIPT, "", line)
    words = re.findall(r"[a-zA-Z]{3,}", bare)
    return len(words) < 3 and not re.search(r"[^\w\s…:.・|'/-]|[ぁ-鿿]|\w[.:]\s*$|^ ?- ", bare)


def read_blocks(blocks: list[list[str]], templates: list[str], names: Names) -> list[Step]:
    """The steps of the first block. The others may draw its test cases or its queries."""
    lines = [_items(line) for line in _with_subscripts(blocks[0])]
    # Several lines of dots mean no more than one.
    lines = [line for at, line in enumerate(lines) if line or (at and lines[at - 1])]
    steps: list[Step] = []
    while lines:
        start, period, end = _next_loop(lines)
        for line in lines[:start]:
            steps.append(_line_options(line, names))
        if not period:
            break
        body, last = lines[start : start + period], lines[end - period : end]
        first, count = _passes(body, last, names)
        is_unnamed = len(body[0]) == period == 1 and _PLACEHOLDER.fullmatch(body[0][0].base)
        if is_unnamed and (choice := read_templates([(0, t) for t in templates], names)):
            steps.append(repeated(count, [choice]))
        elif is_unnamed and blocks[1:]:
            is_case = len(steps) == 1 and end == len(lines)
            if end == len(lines):
                return [*steps, Group(count, is_case), *read_blocks(blocks[1:], templates, names)]
            steps.append(repeated(count, _line_options(_items(blocks[1][0]), names)))
        elif not all(last) and not all(body):  # Whole cases, each with a loop of its own.
            inner = [" ".join(f"{i.base}_{{{i.subscript}}}" for i in line) for line in body]
            return [*steps, Group(count, True), *read_blocks([inner], templates, names)]
        else:
            steps.append(_loop_options(body, last, first, count, names))
        lines = lines[end:]
    return steps


def _with_subscripts(block: list[str]) -> list[str]:
    """Put back the marks that a paste has dropped, as from ``A1 … AN`` or ``c1,1c1,2``."""
    if any("_" in line for line in block):
        return block
    bases = set(re.findall(r"([a-zA-Z]+)[01](?!\d\d)", " ".join(block)))
    if not bases or not re.search(r"…|(?m:^[:.・]+$)", "\n".join(block)):
        return block
    base = "|".join(sorted(bases, key=len, reverse=True))
    index = r"(?:\d*[a-zA-Z]\d?|\d+)(?:[-+]\d)?"
    flat = rf"(?<![a-zA-Z])({base})((?:\d+|{index}),(?:\d+|{index})|{index}(?![a-zA-Z\d])|\d+)"
    return [re.sub(flat, r"\1_{\2}", line) for line in block]


def _items(line: str) -> _Line:
    """The symbols of a line. A line of dots has none."""
    if _DOTS.fullmatch(line):
        return []
    line = re.sub(r"\b([a-zA-Z])\(([^()]*)\)", r"\1_{\2}", line)
    line = re.sub(r"\{([a-zA-Z])_(\w)\}(?=_)|\|([A-Z])\|(?!\})", r"\1\2\3", line)
    found = [m for m in islice(_ITEM.finditer(line), 200) if m[0] not in ",_{}"]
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
                if not any(item.subscript for item in lines[start - period]):
                    break
                start -= period
            while shapes[end : end + period] == shape and lines[end][0].subscript:
                end += period
            return start, period, end
    return 1, max(dots - 1, 0), dots + 1


def _passes(body: list[_Line], last: list[_Line], names: Names) -> tuple[int, Expr]:
    """A loop's first index and its count. Unless its subscripts tell, the first value counts it."""
    for top, bottom in zip(body[0], last[0], strict=False):
        if span := names.span(top.subscript, bottom.subscript):
            return span
    return 1, next(iter(names.variables), 1)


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
    match bodies[0]:
        case (Repeat(_, items), _):
            index = names.declare("").name
            rest = call("-", count, index)
            rows = (index, operate("+", rest, 1), rest, operate("+", index, 1))
            options += [(Repeat(count, (Repeat(n, items), NEWLINE), index),) for n in rows]
    return options


def _line_options(line: _Line, names: Names, first: int | None = None, at: int = 0) -> list[Nodes]:
    """The ways to read a line. ``first`` is the first index of the loop that it is in, if any."""
    parts: list[list[Nodes]] = []
    bases = [item.base for item in line]
    place = 0
    while place < len(line):
        item, (period, end) = line[place], _list_at(bases, place)
        if period:
            parts.append(_list_options(line[place:end], period, names, first, at))
        elif end < len(line) and line[end].touches:  # Such as "h:m", or "c_1c_2c_3".
            while end < len(line) and line[end].touches:
                end += 1
            variable = names.declare(item.base, at, first)
            variable.is_string = True
            variable.length = end - place if len(set(bases[place:end])) == 1 else None
            parts.append([(Word(variable.name),)])
        elif item.base[0].isalpha():
            is_indexed = first is not None and bases.count(item.base) == 1
            own = item.subscript if first is None else item.subscript.rpartition(",")[2]
            symbol = item.base + own * (not is_indexed and own.isalnum())
            parts.append([(Word(names.declare(symbol, at, first).name),)])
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


def _list_options(
    items: _Line, period: int, names: Names, row: int | None, at: int
) -> list[Nodes]:
    first, count = names.span(items[0].subscript, items[-period].subscript) or (1, None)
    variables = [names.declare(item.base, at, first if row is None else row) for item in items[:period]]
    fields = tuple(Word(variable.name) for variable in variables)
    variables[0].length = count
    as_list: list[Nodes] = [] if count is None else [(Repeat(count, fields),)]
    if period > 1:
        return as_list
    return [fields, *as_list] if items[1].touches else [*as_list, fields]


def find_template(text: str) -> str | None:
    """The form of a query, such as ``1 l r x``, if a sentence or a block's line is about one."""
    form = rf"(?:{_TAG})(?: (?:[a-zA-Z]{{1,3}}\d?(?:{SUBSCRIPT})?|…)(?![\w'])){{0,7}}"
    found = re.match(rf"[`\"]({form})[`\"]|({form}) ?(?:$|[:—(]|-+ )", text)
    return found and (found[1] or found[2])


def read_templates(templates: list[tuple[int, str]], names: Names) -> Nodes | None:
    """A line that is one of several queries. Each template comes with its sentence's number."""
    forms: dict[str, tuple[int, str]] = {}
    for place, template in templates:
        tag, _, rest = template.partition(" ")
        if rest or tag not in forms:
            forms[tag] = place, rest if rest or tag not in forms else forms[tag][1]
    if sum(tag.isdigit() for tag in forms) > 1:
        forms = {tag: form for tag, form in forms.items() if tag.isdigit()}
    if not 1 < len(forms) < 20 or not any(rest for _, rest in forms.values()):
        return None
    branches = [
        (tag, _line_options(_items(rest), names, 1, place)[:1])
        for tag, (place, rest) in sorted(forms.items())
    ]
    tag = names.declare("type").name
    return (Choice(tag, tuple((tag, options[0]) for tag, options in branches if options)),)
