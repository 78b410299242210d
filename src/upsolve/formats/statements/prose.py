"""Read an input's layout from sentences such as "Each of the next m lines contains u and v".

Words about lines split the text into descriptions, one for each kind of line. A description gives
*slots*, the values that its line may hold. It often mentions more than the line has, so each
reading is only an option, and the samples choose among them.
"""

import re
from dataclasses import dataclass, field, replace

from upsolve.formats.grammar import NEWLINE, Expr, Nodes, Repeat, Text, Word, names_in
from upsolve.formats.statements.blocks import Query, read_queries
from upsolve.formats.statements.formulas import operate, split_symbol
from upsolve.formats.statements.layouts import Group, Step, renamed, repeated
from upsolve.formats.statements.names import Names, Variable, symbols_in
from upsolve.formats.statements.page import LONGEST_SENTENCE
from upsolve.formats.statements.vocabulary import NUMBER_WORDS, pattern, says

_MOST_SLOTS = 12


@dataclass
class _Slot:
    variable: Variable  # It has no symbol until the text names it.
    count: Expr | None = None  # A list has this many values.


@dataclass
class _Description:
    counts: list[Expr] = field(default_factory=list)  # The line may be repeated this often.
    slots: list[_Slot] = field(default_factory=list)
    place: int = 0
    is_announcement: bool = False  # It may only say how many lines the next descriptions have.


def read_prose(
    sentences: list[str], queries: list[Query], symbols: set[str], names: Names
) -> list[Step]:
    """``symbols`` are those of the statement's formulas, which are variables however long."""
    reader = _Reader(names, symbols)
    for reader.place, sentence in enumerate(sentences):
        for clause in pattern("$clause_end").split(sentence[:LONGEST_SENTENCE]):
            reader.read(clause)
    choice = read_queries(queries, names)
    return [p if isinstance(p, Group) else _options(p, choice, reader) for p in reader.parts]


class _Reader:
    def __init__(self, names: Names, symbols: set[str]) -> None:
        self.names, self.symbols = names, symbols
        self.bounded = {split_symbol(symbol)[0] for symbol in symbols}
        self.header = self.line = _Description()
        self.parts: list[_Description | Group] = [self.line]
        self.cases: Expr | None = None
        self.place = 0  # This is the number of the sentence.

    def read(self, sentence: str) -> None:
        text = pattern("$remark_in_brackets").sub("", sentence)
        text = pattern("$quoted_names").sub(r"\1", text)
        if (last := says("line_last", text)) and not says("line", text[: last.start()]):
            text = f"{last[1]}, {text[: last.start()]}{text[last.end() :]}"
        if says("each_case", text) and len(self.header.slots) == 1:
            self._open_cases()
        start = 0
        for mark in pattern("$line").finditer(text):
            before = text[start : mark.start()]
            self._describe(before if start else "")
            count, before = self._count_at_end(before) if mark[0][-1] == "s" else (None, before)
            self._start_line(mark[0], count, before, text[mark.end() :])
            start = mark.end()
        if not start and says("sequel", text):
            self._start_unmarked(text)
        if says("same_format", text) and not self.line.slots:
            return self._copy_line()
        self._describe(text[start:])
        for symbol in symbols_in(sentence):
            if not self.names.find(symbol) and symbol not in ("i", "j"):
                self._name(symbol)
        return self._open_cases() if says("count_of_cases", sentence) else None

    def lines(self) -> list[_Description]:
        return [part for part in self.parts if isinstance(part, _Description) and part.slots]

    def _count_at_end(self, text: str) -> tuple[Expr | None, str]:
        """The number that some words end with, and the words before it."""
        text = pattern("$adjectives$").sub("", text[-80:]).rstrip(" -")
        for start in (match.start() for match in re.finditer(r"(?<![^\s,])\S", text)):
            if (words := text[start:]).lower() in NUMBER_WORDS:
                return NUMBER_WORDS.index(words.lower()), text[:start]
            if words != "a" and (count := self.names.count(words)) is not None:
                return count, text[:start]
        return None, f"{text} "

    def _start_line(self, mark: str, count: Expr | None, before: str, after: str) -> None:
        line = self.line
        is_waiting = line.counts and not line.slots
        if says("same", before) and mark[0] == "l" and (line.counts or count is None):
            return
        if count is not None:
            self._begin(count)
            self.line.is_announcement = bool(says("announcement", before))
        elif mark == "lines" or says("each", before):
            if line.slots and not line.counts and not says("announcement", before):
                sizes = [slot.variable.name for slot in line.slots if slot.count is None]
                self._begin(*sizes[::-1], *(operate("-", size, 1) for size in sizes))
        elif re.search(r"(?i)first( lines?)?$", before + mark) or not is_waiting:
            if is_waiting and not line.is_announcement and not isinstance(line.counts[0], int):
                self.parts[-1] = Group(line.counts[0], cases=len(self.parts) == 2)
            elif is_waiting:
                line.counts = []
            if says("of_each", after) and len(self.header.slots) == 1:
                self._open_cases()
            self._begin()

    def _start_unmarked(self, text: str) -> None:
        """Begin a line where a sentence says that something follows, but not on what line."""
        for noun in pattern(r"(?:test )?\b(?!$string_noun|$number_noun)[a-z]+s\b").finditer(text):
            if (count := self._count_at_end(text[: noun.start()])[0]) is not None:
                return self._begin(count)
        return self._begin() if self.line.slots and not says("cases", text) else None

    def _begin(self, *counts: Expr) -> None:
        wanted = [] if counts == (self.cases,) else list(counts)  # "T lines" are the T cases.
        last, own = self.parts[-1], {slot.variable.name for slot in self.line.slots}
        if len(self.line.counts) == len(wanted) == 1 and own.intersection(names_in(wanted[0])):
            # A repeated line that counts the lines below it heads a group.
            self.parts.insert(-1, Group(self.line.counts.pop(), cases=len(self.parts) == 2))
        if isinstance(last, Group) or last.slots or last.counts not in ([], wanted):
            self.parts.append(last := _Description())
        last.counts, last.place, self.line = wanted, self.place, last

    def _open_cases(self) -> None:
        """The first line turns out to count the cases, so all the rest is a case."""
        header, others = self.header, self.parts[1:]
        if len(others) < 2 and not any(isinstance(part, Group) for part in others):
            header.slots = header.slots or [_Slot(self.names.declare("", self.place))]
            self.cases = header.slots[0].variable.name
            self.parts.insert(1, Group(self.cases, cases=True))
            if self.line is header:
                self._begin()
            self.line.counts = [count for count in self.line.counts if count != self.cases]

    def _copy_line(self) -> None:
        """The line is "in the same format" as the one before it."""
        new: dict[str, str] = {}
        for slot in (self.lines() or [self.line])[-1].slots:
            old = slot.variable
            new[old.name] = name = self.names.declare("").name
            self.names.variables[name] = variable = replace(old, name=name)
            count = slot.count and renamed(slot.count, lambda each: new.get(each, each))
            self.line.slots.append(_Slot(variable, count))

    def _describe(self, text: str) -> None:
        slots = self.line.slots
        listed, fresh = None, 0  # A run of names may start here, and is for the slots from this on.
        for match in pattern("$declaration").finditer(text):
            symbol, after = match["symbol"], text[match.end() :]
            if match["list"]:
                self._add_list(match)
            elif match["noun"]:
                listed, known = match.end(), len(slots)
                self._add_slots(match, text[: match.start()], after)
                fresh = known if known < len(slots) else fresh
            elif match["length"]:
                self._add_string(length := self.names.count(match["length"]), not slots)
                if length is None and match["length"] in self.symbols:
                    has_string = any(slot.variable.is_string for slot in slots)
                    self._name(match["length"], may_add=not has_string, fresh=len(slots))
            elif len(symbol) > 1 and symbol.isalpha() and symbol not in self.symbols:
                count = self._count_at_end(text[: match.start()])[0]
                if symbol.endswith("s") and not slots and isinstance(count, str):
                    self._add(count)  # It is a list, as in "a line with m orders".
            elif not pattern("$not_declared").match(text, match.start()):
                gap = "x" if listed is None else text[listed : match.start()]
                found = self.names.find(symbol, is_exact=True)
                if re.fullmatch(r"[ ,:\"]*(and )?", gap):
                    listed = match.end()
                    if not any(slot.variable in found for slot in slots):
                        is_new = not found or "_" in symbol or self._is_reused(found)
                        self._name(symbol, may_add=is_new, fresh=fresh)
                elif symbol not in ("i", "j") and (not found or self._is_reused(found)):
                    self._name(symbol, may_add=True)

    def _is_reused(self, found: list[Variable]) -> bool:
        """Whether the sentence that begins a line has a name from the rows of an earlier loop."""
        loops = [line for line in self.lines() if line.counts and line is not self.line]
        rows = [slot.variable for line in loops for slot in line.slots]
        return self.line.place == self.place and all(variable in rows for variable in found)

    def _add(self, count: Expr | None = None, kind: str = "") -> Variable:
        variable = self.names.declare("", self.place)
        variable.is_string = bool(says("string_noun", kind))
        variable.is_real = bool(re.search("real|float|decimal", kind))
        self.line.slots.append(_Slot(variable, count))
        return variable

    def _add_string(self, length: Expr | None, may_be_new: bool = True) -> None:
        last = self.line.slots[-1].variable if self.line.slots else None
        if last and last.is_string:
            last.length = last.length or length
        elif may_be_new and length is not None:
            self._add(kind="string").length = length

    def _add_slots(self, match: re.Match[str], before: str, after: str) -> None:
        noun, kind = match["noun"], "" if match["of"] else match[0]
        count = self._count_at_end(before)[0]
        if not match["many"]:
            is_named = noun == "name" or (noun != "number" and re.match(r",? \w(_|\b)", after))
            is_one = count == 1 or re.search(r"\b[Aa]n? $", before) or "single" in kind
            count = 1 if is_one or is_named else None
        elif noun == "pair" and count is None and not self.line.slots:
            count = 1
        if noun in ("character", "letter", "symbol", "digit", "bit") and count != 1:
            if not re.search(r"(most|least|than|to|and|exceed) \S+ $", before):
                self._add_string(count)
        elif isinstance(count, int) and count <= 8:
            for _ in range(count * (2 if noun == "pair" else 1)):
                self._add(kind=kind).length = 1 if noun in ("character", "letter") else None
        elif count is not None and not any(slot.count == count for slot in self.line.slots):
            self._add(count, kind)

    def _add_list(self, match: re.Match[str]) -> None:
        ends = [split_symbol(f"x{match[end] or ''}")[1] for end in ("first", "last")]
        first, count = self.names.span(*ends) or (1, None)
        slots, symbols = self.line.slots, ("", match["base"])
        long = [slot for slot in slots if slot.count or slot.variable.is_string]
        long = [slot for slot in long if slot.variable.symbol in symbols]
        if not long and count is not None:
            slots[:] = [slot for slot in slots if slot.variable.symbol not in symbols]
            self._add(count)
            long = slots[-1:]
        for slot in long[:1]:
            slot.variable.symbol, slot.variable.first = match["base"], first
            slot.variable.length = slot.variable.length or (None if slot.count else count)

    def _name(self, symbol: str, may_add: bool = False, fresh: int | None = None) -> None:
        """A symbol names a value of the noun before it, or one that it is likely to stand for."""
        base, subscript = split_symbol(symbol)
        waiting = [s.variable for s in self.line.slots[fresh:] if not s.variable.symbol]
        if fresh is None:
            is_bounded = subscript or symbol in self.symbols
            waiting = [v for v in waiting if is_bounded or v.place == self.place]
            waiting = [v for v in waiting if not v.is_string or base in "sStT"]
        if waiting or may_add:
            variable = waiting[0] if waiting else self._add()
            variable.symbol = base + re.sub(r"^[ijk,]*$|,", "", subscript)


def _options(line: _Description, choice: list[Nodes], reader: _Reader) -> list[Nodes]:
    slots = line.slots[:_MOST_SLOTS]
    named = [slot for slot in slots if slot.variable.symbol or slot.count]
    selections = [each[:end] for each in (slots, named) for end in range(len(each), 0, -1)]
    selections += [slots[:at] + slots[at + 1 :] for at in range(len(slots) - 1)]
    if not slots:  # A line "describes an edge" or "holds the array", and names no value.
        spare = [_Slot(reader.names.declare("", line.place)) for _ in range(4)]
        sizes = (s.variable.name for part in reader.lines() for s in part.slots if not s.count)
        lists = [[_Slot(spare[0].variable, size)] for size in sizes if size != reader.cases][:3]
        selections = [spare[:end] for end in (4, 3, 2) if line.counts] + lists + [spare[:1]]
    bodies = list(dict.fromkeys(body for each in selections for body in _lines(each)))
    if line.counts:
        # In "two lines contain a and b", each may have a line to itself.
        apart = [body for body in bodies if line.counts == [len(slots)] == [body.count(NEWLINE)]]
        bodies = apart + [each for n in line.counts for each in repeated(n, choice + bodies)]
    is_spare = not slots and (line.is_announcement or not line.counts)
    is_bounded = any(slot.variable.symbol in reader.bounded for slot in slots)
    return [(), *bodies] if is_spare else bodies + [()] * (not is_bounded)


def _lines(slots: list[_Slot]) -> list[Nodes]:
    """Some values are on one line, or have their list below the rest, or are one to a line."""
    words = [(Word(slot.variable.name), slot.count) for slot in slots]
    *before, last = (Repeat(count, (word,)) if count else word for word, count in words)
    variable = slots[-1].variable
    lines: list[Nodes] = [(*before, last, NEWLINE)]
    if before and (slots[-1].count or variable.is_string):
        lines.append((*before, NEWLINE, last, NEWLINE))
    elif before:
        lines.append(tuple(node for value in (*before, last) for node in (value, NEWLINE)))
    if variable.is_string and not slots[-1].count:
        lines += [(*before, Repeat(variable.length, (last,)), NEWLINE)] if variable.length else []
        lines += [] if before else [(Text(variable.name), NEWLINE)]
    return lines
