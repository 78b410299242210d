"""Constraints that are stated in words, such as "distinct", "at most 100" or "form a tree".

Each reader gets a sentence and the place of its phrase. It proposes rules, which the samples must
bear out, and returns whether it made any.
"""

import re
import string
from collections.abc import Callable, Iterator
from itertools import pairwise

from upsolve.formats.grammar import Call, Expr, Int, Quoted, Repeat, call, names_in, walk
from upsolve.formats.statements.clauses import Clause
from upsolve.formats.statements.formulas import operate, read_expression
from upsolve.formats.statements.scope import Scope
from upsolve.formats.statements.wording import NAME, NUMBER_WORDS

Match = re.Match[str]

_FACTOR = r"-?(?:\d+(?:\.\d+)?[a-zA-Z]?|\w*\([^()]*\)|\b[a-zA-Z](?:_\w)?|\|\w+\|)(?:\^(?:\{\w+\}|\w+))?"
_VALUE = rf"(?:{_FACTOR}(?: ?[-+*/] ?{_FACTOR})*|{'|'.join(NUMBER_WORDS)})(?!\w)"
_UNIT = r"(?P<unit> (?:[\w-]+ ){0,3}?(?:characters?|letters?|symbols?|digits?)\b(?: long)?)?"
_BOUNDS = {
    "<=": "at most|(?:not?|never) (?:be )?(?:exceed(?:s|ing)?|(?:more|greater|larger|longer|bigger) than)"
    "|(?:less|smaller) than or equal to|up to|bounded by|maximum of",
    ">=": "at least|not? (?:be )?(?:less|smaller|shorter|fewer) than|(?:greater|larger) than or equal to",
    "<": "(?:less|smaller|fewer) than",
    ">": "(?:greater|larger) than",
    "=": "(?:of|has|have|with) (?:the )?length(?: of| exactly)?(?! at)",
}
_CLASSES = {
    r"lower[- ]?case|small (?:latin|english|letters)": string.ascii_lowercase,
    r"upper[- ]?case|capital|(?:big|large) (?:latin|english|letters)": string.ascii_uppercase,
    r"(?<!\d )digits(?! after)|decimal digit": string.digits,
    r"binary|\bbits?\b|zeroe?s (?:and|or) ones": "01",
    r"(?:bracket|parenthes)\w+": "()",
}
_ORDERS = {
    "non-?decreasing|not decreas": ["nondecreasing"],
    "non-?increasing|not increas": ["nonincreasing"],
    "decreasing|descending": ["decreasing", "nonincreasing"],
    "": ["increasing", "nondecreasing"],
}


def _value(text: str) -> Expr | None:
    return NUMBER_WORDS.index(text) if text in NUMBER_WORDS else read_expression(text)


def _bound(clause: Clause, match: Match, *limits: tuple[str, str]) -> bool:
    """Compare the subject of some words with each limit."""
    scope, before = clause.scope, clause.whole[: match.start()]
    formulas = re.search(r"((?:(?:sum|total|len)\(\S*\)|\|\w+\|)(?:, | and )?)+(?: [a-z]+){0,3} $", before)
    if formulas:
        texts = re.findall(r"\w+\(\S*\)|\|\w+\|", formulas[0])
        subjects, clause_start = list(filter(None, map(read_expression, texts))), formulas.start()
        clause.blank(clause_start, clause_start + len(formulas[0].rstrip(string.ascii_lowercase + " ")))
    else:
        is_length = bool(match.groupdict().get("unit")) or "length" in before[-40:] + match[0]
        names = clause.subjects(match.start(), match.start())
        if is_length:
            names = [name for name in names if scope.is_string(name)] or clause.strings()
        elif re.search(r"(?i)\b(sum|total|number of|there (is|are|will be)|differ\w*)\b[^,:—]*$", before) or (
            re.match(r" (?!inclusive|and\b|or\b|in\b|by\b|for\b|is\b|each\b|the\b)[a-z]", clause.whole[match.end() :])
        ):
            return False
        subjects = [call("len", name) if scope.is_string(name) else name for name in names]
        if re.search(r"absolute|magnitude|modulo", clause.whole):
            subjects = [call("abs", subject) for subject in subjects]
        if is_length and re.search(r"(?i)\b(sum|total)\b", before):
            subjects = [call("total", subject) for subject in subjects]
    found = False
    for subject in subjects:
        conditions: list[Call] = []
        for op, text in limits:
            if (limit := _value(text)) is None:
                return False
            pair = (limit, subject) if ">" in op else (subject, limit)
            conditions += scope.conditions(call(op.replace(">", "<"), *pair), clause.place) or [call("and")]
        found |= scope.accept(*conditions)
    return found


def _each(condition: Callable[[str], Call]) -> Callable[[Clause, Match], bool]:
    """The reader of a phrase that says the same of each of its subjects."""

    def read(clause: Clause, match: Match) -> bool:
        subjects = clause.subjects(*match.span())
        return bool([name for name in subjects if clause.scope.accept(condition(name))])

    return read


def _multiple(clause: Clause, match: Match) -> bool:
    step = clause.scope.names.count(match["step"])
    return step is not None and _each(lambda x: call("=", call("%", x, step), 0))(clause, match)


def _options(clause: Clause, match: Match) -> bool:
    options = [int(number) for number in re.findall(r"-?\d+", match[0])]
    return _each(lambda name: call("in", name, *options))(clause, match)


def _distinct(clause: Clause, match: Match) -> bool:
    scope, names = clause.scope, clause.subjects(*match.span())
    is_about_rows = re.search(r"point|pair(?!wise)|position|coordinates|location|cell|place|\(\w+, ?\w+\)", clause.whole)
    if is_about_rows and len(names) > 1:
        for pair in pairwise(names):
            if scope.loops[pair[0]] == scope.loops[pair[1]] and scope.accept(call("distinct", *pair)):
                return True
    is_row = re.search(r"\b(two|three|2) $", clause.whole[: match.start()])
    if is_row or not any(scope.loops[name] for name in names) or re.search(rf"{NAME} and {NAME} are $", clause.whole[: match.start()]):
        names = names[:2] if is_row and "three" not in is_row[0] else names
        return scope.accept(*(call("!=", a, b) for at, a in enumerate(names) for b in names[:at]))
    lists = [name for name in names if scope.loops[name]]
    if len(lists) > 1 and not clause.named(0, match.start()):
        return False
    forms = ([call("all", n), n] if len(scope.loops[n]) > 1 else [n] for n in lists)
    return all([any(scope.accept(call("distinct", form)) for form in each) for each in forms])


def _permutation(clause: Clause, match: Match) -> bool:
    scope, found = clause.scope, False
    for name in dict.fromkeys([*clause.named(), *([] if clause.place is None else clause.recent())]) or scope.fields:
        if scope.loops[name] and isinstance(loop := scope.loops[name][-1], Repeat):
            for first in (0, 1):
                limits = call("<=", first, name), call("<=", name, operate("+", loop.count, first - 1))
                if first in scope.values(name) and scope.holds(call("distinct", name)) and scope.accept(*limits):
                    found |= scope.accept(call("permutation", name)) or scope.accept(call("distinct", name))
                    scope.rules[call("permutation", name)] = scope.rules[limits[0]]
                    break
    return found


def _sorted(clause: Clause, match: Match) -> bool:
    orders = next(orders for words, orders in _ORDERS.items() if re.search(words, clause.whole))
    names = [name for name in clause.subjects(*match.span()) if clause.scope.loops[name]]
    is_strict = re.search("strictly|increasing|decreasing", clause.whole)
    orders = orders if is_strict else orders[-1:]
    return any(clause.scope.accept(call(order, name)) for name in names for order in orders)


def _graphs(clause: Clause) -> Iterator[tuple[Expr, ...]]:
    """What may be a graph: its number of vertices, and its edges' ends or its vertices' parents."""
    scope = clause.scope
    numbers = [name for name, node in scope.fields.items() if isinstance(node, Int)]
    sizes = [name for name in numbers if not scope.loops[name]]
    listed = [name for name in numbers if len(scope.loops[name]) == 1]
    pairs = [pair for pair in pairwise(listed) if scope.loops[pair[0]] == scope.loops[pair[1]]]
    limits = {(rule.args[0], n) for rule in scope.rules if "<" in rule.op for n in names_in(rule.args[1])}
    cases = [node.count for node in scope.nodes if isinstance(node, Repeat) and node.cases]
    graphs = [(n, *ends) for ends in [*pairs, *zip(listed)] for n in sizes if n not in cases]
    yield from sorted(graphs, key=lambda graph: (graph[-1], graph[0]) not in limits)[:12]


def _graph(*properties: str) -> Callable[[Clause, Match], bool]:
    def read(clause: Clause, match: Match) -> bool:
        scope = clause.scope
        for size, *ends in _graphs(clause):
            first = int(all(call("<=", 0, end) not in scope.rules and 0 not in scope.values(end) for end in ends))
            limits = [call("<=", first, end) for end in ends]
            limits += [call("<=", end, operate("+", size, first - 1)) for end in ends]
            conditions = [_on_graph(scope, name, size, ends) for name in properties]
            if len(ends) == 1 and properties == ("tree",) and scope.accept(*conditions):
                return True
            if len(ends) == 2 and all(map(scope.holds, limits)):
                kept, scope.rules = scope.rules, dict(scope.rules)
                if scope.accept(*limits, *conditions):
                    return True
                scope.rules = kept
        return False

    return read


def _on_graph(scope: Scope, name: str, size: Expr, ends: list[Expr]) -> Call:
    if name in ("!=", "distinct"):
        return call(name, *ends)
    if name == "simple" and (scope.is_directed or not scope.holds(call(name, size, *ends))):
        return call("and", call("!=", *ends), call("distinct", *ends))
    return call(name, size, *ends)


def _no_repeated_edge(clause: Clause, match: Match) -> bool:
    return _graph("simple")(clause, match) or _graph("distinct")(clause, match)


def _no_cycle(clause: Clause, match: Match) -> bool:
    return _graph("acyclic" if clause.scope.is_directed else "forest")(clause, match)


def _convex(clause: Clause, match: Match) -> bool:
    scope = clause.scope
    pairs = pairwise(name for name in scope.fields if scope.loops[name])
    return any(scope.accept(call(turn, *pair)) for pair in pairs for turn in ("convex", "clockwise"))


def _marks(clause: Clause, match: Match) -> bool:
    """Letters that a string or a grid has exactly once, or at least once."""
    scope, found = clause.scope, False
    for name in clause.strings():
        for letter in _letters_in(clause, name):
            count: Expr = call("count", name, Quoted(letter))
            count = call("sum", count) if scope.loops[name] else count
            found |= scope.accept(call("<=" if "least" in match[0] else "=", 1, count))
    return found


def _letters_in(clause: Clause, name: str) -> list[str]:
    """The single letters that a sentence quotes, or lists beside one that the samples have."""
    seen, text = set("".join(clause.scope.values(name))), clause.whole
    found = re.findall(r"(?<![\w])[`'\"]{1,3}(\S)[`'\"]{1,3}", text)
    one = r"(?<![^ (])(?!a [a-z]{3})[^\s,](?![^ ,)])"
    for run in re.finditer(rf"{one}(?:(?: \([\w ]+\))?(?:,? or |,? and |, ){one})*", text):
        letters = re.findall(one, re.sub(r" \([\w ]+\)", "", run[0]))
        if seen & set(letters) and not all(map(clause.scope.names.find, letters)):
            found += letters
    return found


def alphabet_of(clause: Clause, name: str) -> set[str]:
    """The letters that a sentence allows in a string."""
    text, quote = clause.whole, "[`'\"]*"
    spans = re.findall(rf"(?<![\w]){quote}(\w){quote} ?(?:-+|…|to|through) ?{quote}(\w)(?!\w)", text)
    spans = [(a, b) for a, b in spans if a < b and (a + b).isascii() and a.islower() == b.islower() and a.isdigit() == b.isdigit()]
    letters = {chr(code) for a, b in spans for code in range(ord(a), ord(b) + 1)}
    listed = set(_letters_in(clause, name))
    for words, members in _CLASSES.items():
        if re.search(words, text, re.I) and len((letters | listed) & set(members)) < 2:
            letters |= set(members)
    if re.search(r"(?i)(latin|english) (letter|alphabet)", text) and not any(map(str.isalpha, letters | listed)):
        letters |= set(string.ascii_letters)
    return letters | listed | set(" " if re.search(r"(and|or) spaces", text) else "")


def _is_plain(clause: Clause, match: Match) -> bool:
    """Whether the layout already has the integers or strings that some words call for."""
    return any(isinstance(node, Int) for node in walk(clause.scope.nodes))


_EDGES = r"(?:edge|road|flight|route|path|connection|bridge|pair|link|cable|friendship)s?"
_NO = r"(?:\bno|not?(?: \w+){1,2}?|without|neither|nor)"
_LOOPS = r"(?:self[- ]?)?loops?"
_REPEATS = r"(?:multiple|parallel|duplicate|repeated|multi|double)[- ]?" + _EDGES
_READERS: list[tuple[str, Callable[[Clause, Match], bool]]] = [
    (
        rf"(?:between|from|in the (?:range|interval)(?: from| of)?) \[?(?P<low>{_VALUE})(?: and | to | through |, ?| ?… ?)(?P<high>{_VALUE})\]?{_UNIT}",
        lambda clause, m: _bound(clause, m, (">=", m["low"]), ("<=", m["high"])),
    ),
    (r"(?:exactly|only|at least) (?:one|once|1)\b|a single(?= \S+ (?:cell|square))", _marks),
    *(
        (rf"(?:{words}) (?P<limit>{_VALUE}){_UNIT}", lambda c, m, op=op: _bound(c, m, (op, m["limit"])))  # type: ignore[misc]
        for op, words in _BOUNDS.items()
    ),
    (r"non-?negative", _each(lambda name: call("<=", 0, name))),
    (r"positive(?= integer| number| real|$)", _each(lambda name: call("<", 0, name))),
    (r"non-?zero", _each(lambda name: call("!=", name, 0))),
    (r"non-?empty", lambda c, m: c.scope.accept(*(call("<=", 1, call("len", s)) for s in c.strings()))),
    (r"even(?= integer| number|\W*$|[,)]| and)", _each(lambda x: call("=", call("%", x, 2), 0))),
    (r"odd\b", _each(lambda name: call("=", call("%", name, 2), 1))),
    (r"(?<!relatively )primes?\b", _each(lambda name: call("prime", name))),
    (r"(?:multiple of|divisible by) (?P<step>\w+)", _multiple),
    (r"(?<=[ (])(?:is|are|be|either) (?:either |equal to )?-?\d+(?:, -?\d+)*,? or -?\d+\b", _options),
    (r"(?<=is a )palindrome", _each(lambda name: call("palindrome", name))),
    (r"(?:regular|correct|balanced|valid) (?:bracket|parenthes\w+)", _each(lambda s: call("brackets", s))),
    (r"permutation(?: of (?:the )?(?:integers |numbers |length |size )?(?:\([^()]*\)|\{[^{}]*\}|[\d, …]+\w(?:-1)?\b|\w\b))?", _permutation),
    (r"(?:sorted|(?:non-?)?(?:in|de)creasing|ascending|descending)(?: in \S+)?(?: order)?", _sorted),
    (r"\btree\b", _graph("tree")),
    (r"\bforest\b|acyclic|\bDAG\b|(?:\bno|not \w+(?: any| a)?) (?:directed )?cycles?", _no_cycle),
    (
        r"(?<!strongly )(?:(?:graph|network|it) is (?:\w+,? ){0,3}connected(?! to| by| with)|connected(?=,?(?: \w+){0,3} graph)|(?<=and )connected$)"
        r"|(?:possible to|can) (?:reach|get|travel|go|move)\b.{0,40}\b(?:any|every|each|all)\b[^,;]*"
        r"|(?:any|every|each|all)\b.{0,30}(?:reachable|can be reached) from[^,;]*"
        r"|there (?:is|exists) a (?:route|path|way) between (?:any|every|each)[^,;]*",
        _graph("connected"),
    ),
    (rf"simple(?=.*graph)|(?<=is )simple|{_NO} (?:{_LOOPS} (?:n?or|and)(?: no)? {_REPEATS}|{_REPEATS} (?:n?or|and)(?: no)? {_LOOPS})", _graph("simple")),
    (rf"{_NO} {_LOOPS}|\bno \w+ (?:connects|joins|goes|leads)[^,;]* itself|connects two (?:different|distinct) \w+", _graph("!=")),
    (
        rf"{_NO} {_REPEATS}|(?:at most|no more than) one (?:\w+ )?{_EDGES}[^,;]*|between (?:any|each|every) (?:two|pair of) \w+(?=.*(?:most|than) one)"
        rf"|(?:no|each) (?:\w+ ){{0,2}}{_EDGES}\b.{{0,40}}(?:twice|once)|no two {_EDGES} (?:connect|join)[^,;]*",
        _no_repeated_edge,
    ),
    (r"(?:strictly )?convex", _convex),
    (
        r"distinct|different(?! from)|unique|no two (?:\w+ ){1,5}?(?:coincide|equal|same|identical)(?: \w+)?|(?:appears?|occurs?) (?:at most|exactly) once",
        _distinct,
    ),
]
READERS = [(re.compile(rf"(?<![\w-])(?i:{pattern})"), reader) for pattern, reader in _READERS]
