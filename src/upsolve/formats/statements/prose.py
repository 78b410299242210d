"""Read an input's layout from sentences such as "Each of the next m lines contains u and v".

Words about lines split the text into descriptions, one for each kind of line. A description gives
*slots*, the values that its line may hold. It often mentions more than the line has, so each
reading is only an option, and the samples choose among them.
"""

import re
from dataclasses import dataclass, field

from upsolve.formats.grammar import NEWLINE, Expr, Nodes, Repeat, Text, Word
from upsolve.formats.statements.blocks import read_templates
from upsolve.formats.statements.formulas import SUBSCRIPT, SYMBOL, chains, operate, split_symbol
from upsolve.formats.statements.layouts import Group, Step, repeated
from upsolve.formats.statements.names import Names, Variable, symbols_in
from upsolve.formats.statements.wording import NUMBER_WORDS

_STRINGS = r"string|word|character|letter|symbol|digit|name|bit"
_NUMBERS = r"integer|number|value|real|float|coordinate|element|index|indice|pair"
_ADJECTIVES = (
    r"(?:\b(?:(?:space|blank|non|lower|upper|floating)[- ]?)?(?:separated|negative|positive|empty|"
    r"case|point|distinct|different|pairwise|unique|single|more|real|decimal|natural|integer|whole|"
    r"english|latin|binary|small|capital|following|subsequent|further|additional|other|input|"
    r"given|even|odd|prime|sorted),? )*"
)
_LINE = re.compile(
    r"\b(?:lines?|(?<=[\d)a-z] )rows(?= follow|,? each| contain))\b(?! segment)"
    r"|\b[Tt]he (?:second|third|fourth|next|last)(?: one)?(?= (?:contains|has|consists|is|—|-|\w_))"
)
_CASES = r"(?:test[- ]?cases?|cases|tests|(?:data|test) ?sets|sets of (?:input|test)|scenarios)"
_PHRASE = re.compile(
    rf"(?P<list>(?P<base>\b[a-zA-Z]+)(?P<first>{SUBSCRIPT})(?:,? ?(?P=base){SUBSCRIPT})*,? ?…"
    rf"(?:,? ?(?P=base)(?P<last>{SUBSCRIPT}))*)"
    rf"|\b(?i:{_ADJECTIVES})(?P<noun>{_STRINGS}|{_NUMBERS})(?P<many>s?)\b"
    r"(?P<of> of (?:\S+ )?(?:integers|numbers))?"
    r"|(?P<length>(?:length|size) (?:of |exactly )?)"
    rf"|(?<![\w'`])(?P<symbol>{SYMBOL})(?![\w`]|-?th\b|'s)"
)


@dataclass
class _Slot:
    variable: Variable | None = None
    count: Expr | None = None  # if it is a list
    length: Expr | None = None
    is_string: bool = False
    place: int = 0


@dataclass
class _Description:
    counts: list[Expr] = field(default_factory=list)  # how often the line may be repeated
    slots: list[_Slot] = field(default_factory=list)


def read_prose(sentences: list[str], templates: list[tuple[int, str]], names: Names) -> list[Step]:
    reader = _Reader(names, {s for text in sentences for s in symbols_in(text)})
    for place, sentence in enumerate(sentences):
        reader.read(sentence, place)
    choice = read_templates(templates, names)
    return [
        part if isinstance(part, Group) else _options(part, choice, names) for part in reader.parts
    ]


class _Reader:
    def __init__(self, names: Names, symbols: set[str]) -> None:
        self.names = names
        self.symbols = symbols  # A word that is in a formula is a variable, however long it is.
        self.line = _Description()
        self.parts: list[_Description | Group] = [self.line]
        self.place = 0

    def read(self, sentence: str, place: int) -> None:
        self.place = place
        text = re.sub(r" ?\((?:[^()]|\([^()]*\))*\)", _unless_bounds, sentence)
        text = _line_first(text)
        start = 0
        for mark in _LINE.finditer(text):
            before, after = text[start : mark.start()], text[mark.end() :]
            count, before = self._count_at_end(before) if mark[0][-1] == "s" else (None, before)
            if start:
                self._describe(before)
            self._start_line(mark[0], count, before, after)
            start = mark.end()
        if not start:
            self._start_unmarked(text)
        self._describe(text[start:])
        for symbol in symbols_in(sentence):
            if not self.names.find(symbol) and symbol not in ("i", "j"):
                self._name(symbol, may_add=False)
        self._open_cases(sentence)

    def _count_at_end(self, text: str) -> tuple[Expr | None, str]:
        """The number that some words end with, and the words before it."""
        text = re.sub(rf"(?i){_ADJECTIVES}$", "", text[-80:]).rstrip(" -")
        for start in (match.start() for match in re.finditer(r"(?<![^\s,])\S", text)):
            words = text[start:]
            if words.lower() in NUMBER_WORDS:
                return NUMBER_WORDS.index(words.lower()), text[:start]
            if words != "a" and (count := self.names.count(words)) is not None:
                return count, text[:start]
        return None, text

    def _start_line(self, mark: str, count: Expr | None, before: str, after: str) -> None:
        is_waiting = bool(self.line.counts and not self.line.slots)
        if count is not None:
            if re.search(r"(?i)\b(these|those) $", before) and self.line.counts:
                return
            if re.search(r"(consists? of|described (by|in|with|on)|contains|has) $", before):
                if len(self.parts) > 1 or isinstance(count, int):
                    return self._begin() if self.line.slots else None
            self._begin(count)
        elif mark == "lines" or re.search(r"(?i)(each|every|\bi-?th)( \w+){0,3} $", before):
            if not self.line.counts and self.line.slots:
                sizes = [s.variable.name for s in self.line.slots if s.variable and not s.count]
                self._begin(*sizes[::-1], *(operate("-", size, 1) for size in sizes))
        elif is_waiting and re.search(r"(?i)first $", before):
            self.parts[-1] = Group(self.line.counts[0], cases=len(self.parts) == 2)
            self.parts.append(_Description())
            self._begin()
        elif not is_waiting and not re.search(r"(?i)\b(the|this|that|same|per|such) $", before):
            if re.match(r" of (each|every|the i-th)", after) and len(self.parts) == 1:
                self._open_cases("number of cases")
            self._begin()

    def _start_unmarked(self, text: str) -> None:
        """Begin a line where a sentence says that something follows, but not on what line."""
        if not re.search(r"(?i)^(then|next|finally|after|this is followed)|s follow\b", text):
            return
        for noun in re.finditer(rf"(?:test )?\b(?!(?:{_STRINGS}|{_NUMBERS})s)[a-z]+s\b", text):
            if (count := self._count_at_end(text[: noun.start()])[0]) is not None:
                return self._begin(count)
        if self.line.slots and not re.search(_CASES, text):
            self._begin()

    def _begin(self, *counts: Expr) -> None:
        groups = [part for part in self.parts if isinstance(part, Group)]
        if groups and counts == (groups[-1].count,):
            counts = ()  # "T lines follow" says again that there are T cases.
        last = self.parts[-1]
        if isinstance(last, Group) or last.slots or last.counts not in ([], list(counts)):
            self.parts.append(last := _Description())
        last.counts, self.line = list(counts), last

    def _open_cases(self, sentence: str) -> None:
        """If the first line turns out to count the cases, all the rest is a case."""
        header = self.parts[0]
        if not isinstance(header, _Description) or any(isinstance(p, Group) for p in self.parts):
            return
        if len(self.parts) > 2 or not re.search(rf"(number of|\b[A-Zb-z]) (\w+ )?{_CASES}", sentence):
            return
        header.slots = header.slots or [_Slot()]
        slot = header.slots[0]
        slot.variable = slot.variable or self.names.declare("", self.place)
        self.parts.insert(1, Group(slot.variable.name, cases=True))
        if self.line is header:
            self._begin()
        elif self.line.counts == [slot.variable.name]:
            self.line.counts = []

    def _describe(self, text: str) -> None:
        slots, run_end, skip = self.line.slots, -9, 0
        for match in _PHRASE.finditer(text):
            if match.start() < skip:
                continue
            if match["list"]:
                self._add_list(match)
            elif match["noun"]:
                self._add_slots(match, text)
                run_end = match.end()
            elif match["length"]:
                size = re.match(r"[\w+*-]+", text[match.end() :])
                if size and slots and slots[-1].is_string and not slots[-1].length:
                    slots[-1].length = self.names.count(size[0])
                    skip = match.end() + size.end()
            elif self._is_symbol(match["symbol"], text[match.end() :]):
                is_listed = re.fullmatch(r"[ ,:\"]*(and )?", text[max(run_end, 0) : match.start()])
                found = self.names.find(match["symbol"])
                is_here = any(slot.variable in found for slot in slots)
                if is_listed and run_end >= 0 and not is_here:
                    is_count = re.match(rf" (?i:{_ADJECTIVES})(?:{_STRINGS}|{_NUMBERS})s", text[match.end() :])
                    if not is_count:
                        self._name(match["symbol"], may_add=not found)
                    run_end = match.end()
                elif not found and match["symbol"] not in ("i", "j"):
                    self._name(match["symbol"], may_add=True)

    def _is_symbol(self, word: str, after: str) -> bool:
        if word in ("a", "A", "I") and re.match(r" (?!and\b|or\b|is\b|of\b|to\b|denot|with\b)\w", after):
            return False
        return len(word) == 1 or not word.isalpha() or word in self.symbols

    def _add_slots(self, match: re.Match[str], text: str) -> None:
        slots, before, noun = self.line.slots, text[: match.start()], match["noun"]
        is_string = bool(re.fullmatch(_STRINGS, noun)) and not match["of"]
        count = self._count_at_end(before)[0]
        if not match["many"]:
            is_one = count == 1 or re.search(r"\b([Aa]n?) $", before) or "single" in match[0]
            is_named = re.match(rf",? (?:{SYMBOL})", text[match.end() :]) and noun != "number"
            is_named = is_named and re.match(r",? \w(_|\b)", text[match.end() :])
            count = 1 if is_one or is_named else None
        if noun in ("character", "letter", "symbol", "digit", "bit") and count != 1:
            is_bound = re.search(r"(most|least|than|to|and|exceed) \S+ $", before)
            if count is None or is_bound:
                return
            if slots and slots[-1].is_string:
                slots[-1].length = slots[-1].length or count
            else:
                slots.append(_Slot(length=count, is_string=True, place=self.place))
        elif noun == "pair" and count is None and match["many"] and not slots:
            slots += [_Slot(place=self.place) for _ in range(2)]
        elif isinstance(count, int) and count <= 8:
            width = 2 if noun == "pair" else 1
            length = 1 if noun in ("character", "letter", "symbol") else None
            is_string = is_string and noun not in ("digit", "bit")
            slots += [_Slot(None, None, length, is_string, self.place) for _ in range(count * width)]
        elif count is not None and not any(slot.count == count for slot in slots):
            slots.append(_Slot(count=count, is_string=is_string, place=self.place))

    def _add_list(self, match: re.Match[str]) -> None:
        ends = [split_symbol(f"x{match[end] or ''}")[1] for end in ("first", "last")]
        first, count = self.names.span(*ends) or (1, None)
        slots = self.line.slots
        if any(slot.variable and slot.variable.symbol == match["base"] and (slot.count or slot.is_string) for slot in slots):
            return
        waiting = [slot for slot in slots if not slot.variable]
        slot = next((slot for slot in waiting if slot.count or slot.is_string), None)
        if slot is None:
            if count is None:
                return
            slots[:] = [slot for slot in slots if slot.variable and slot.variable.symbol != match["base"]]
            slots.append(slot := _Slot(count=count))
        if slot.is_string and not slot.count:
            slot.length = slot.length or count
        slot.variable = self.names.declare(match["base"], self.place, first)

    def _name(self, symbol: str, may_add: bool) -> None:
        slot = next((slot for slot in self.line.slots if not slot.variable), None)
        if slot is None and may_add:
            self.line.slots.append(slot := _Slot())
        if slot:
            base, subscript = split_symbol(symbol)
            own = "" if re.fullmatch("[ijk,]*", subscript) else subscript.replace(",", "")
            slot.variable = self.names.declare(base + own, self.place)


def _unless_bounds(match: re.Match[str]) -> str:
    return "" if any(chains(match[0])) or re.search("[a-z]{3} ", match[0]) else match[0]


def _line_first(text: str) -> str:
    """Turn "n is given on the first line" into "the first line, n is given"."""
    place = re.search(r"\b(?:in|on) ((?:the|a|one|each of the) (?:[\w-]+ ){0,3}lines?)\b", text)
    if place and not _LINE.search(text[: place.start()]):
        return f"{place[1]}, {text[: place.start()]}{text[place.end() :]}"
    return text


def _options(line: _Description, choice: Nodes | None, names: Names) -> list[Nodes]:
    named = [slot for slot in line.slots if slot.variable]
    selections = [slots[:end] for slots in (line.slots, named) for end in range(min(len(slots), 12), 0, -1)]
    if line.counts:  # Lines "that describe the edges" have values that nothing names.
        unnamed = [_Slot() for _ in range(4)]
        selections += [unnamed[:end] for end in range(1, 5) if not line.slots]
    bodies = list(dict.fromkeys(body for slots in selections for body in _lines(slots, names)))
    if not line.counts:
        spare: list[Nodes] = [] if line.slots else [(Word(names.declare("").name), NEWLINE)]
        return [*bodies, (), *spare]
    options = [option for count in line.counts for option in repeated(count, [choice] if choice else [])]
    options += [option for count in line.counts for option in repeated(count, bodies)]
    return [*options, ()]


def _lines(slots: list[_Slot], names: Names) -> list[Nodes]:
    """The ways to lay out some values: on one line, or with the last of them below the others."""
    nodes: Nodes = ()
    for slot in slots:
        variable = slot.variable = slot.variable or names.declare("", slot.place)
        variable.length, variable.is_string = slot.length, slot.is_string
        word = Word(variable.name)
        nodes += (word if slot.count is None else Repeat(slot.count, (word,)),)
    lines: list[Nodes] = [(*nodes, NEWLINE)]
    last = slots[-1]
    if len(nodes) > 1 and (last.count or last.is_string):
        lines.append((*nodes[:-1], NEWLINE, nodes[-1], NEWLINE))
    if last.is_string and last.count is None:
        lines += [(*nodes[:-1], Repeat(last.length, (word,)), NEWLINE)] if last.length else []
        lines += [(Text(word.name), NEWLINE)] if len(nodes) == 1 else []
    return lines
