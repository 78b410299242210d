"""A rough reading of a source in any language: its words and strings, and what strings add up to.

It only has to suggest file names. Running the program then shows which of them it uses.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

HOLE = "\0"  # This stands for a part of a string that is known only at run time.

_MOST_VALUES = 12
_MOST_CALL_TOKENS = 60
_SLASHES = r"//[^\n]*|/\*.*?\*/"
_CHARACTER = r"'(?:\\.|[^'\\\n])'"
_QUOTED = r"'''.*?'''|'(?:\\.|[^'\\\n])*'"

# For each group of languages, by their suffixes: their comments, and their other kind of string.
_SYNTAX = {
    ".py .py2 .py3 .rb .pl .r .sh .nim .cr .tcl": (r"(?<!\$)#[^\n]*", _QUOTED),
    ".jl": (r"#=.*?=#|#[^\n]*", _CHARACTER),
    ".js .mjs .cjs .ts .dart .groovy": (_SLASHES, _QUOTED + "|`[^`]*`"),
    ".php": (_SLASHES + r"|#[^\n]*", _QUOTED),
    ".go .d": (_SLASHES, _CHARACTER + "|`[^`]*`"),
    ".pas .pp .dpr": (r"//[^\n]*|\{.*?\}|\(\*.*?\*\)", r"'[^'\n]*'"),
    ".hs": (r"--[^\n]*|\{-.*?-\}", _CHARACTER),
    ".lua": (r"--\[\[.*?\]\]|--[^\n]*", _QUOTED),
    ".ml": (r"\(\*.*?\*\)", _CHARACTER),
}
_JOINERS = ("+", "++", ".", "..", "~", "^", "&", "<<")
_CONVERSIONS = ("str", "string", "String", "to_string", "Path", "show", "sprintf", "Sprintf")
_PLACEHOLDER = re.compile(r"[$#]?\{(\w*)[^{}]*\}|\$([A-Za-z_]\w*)|%\d*[sdcv]")
_PARAMETER = re.compile(r"(\w+)(?= =| : [^:]| \[|$)")
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")
_CONDITION = re.compile(r"(!?)\s*(?:defined\b)?[\s(]*(\w+)[\s)]*(?://.*|/\*.*)?")


class Token(NamedTuple):
    text: str
    start: int
    line: int
    string: str | None = None  # This is a literal's value.


def tokenize(code: str, suffix: str, flags: Sequence[str] = ()) -> list[Token]:
    """The tokens outside comments, and outside the blocks that C's preprocessor would drop."""
    syntax = (syntax for key, syntax in _SYNTAX.items() if suffix.lower() in key.split())
    comment, other_string = next(syntax, (_SLASHES, _CHARACTER))
    string = rf'''""".*?"""|"(?:\\.|[^"\\\n])*"|{other_string}'''
    pattern = rf"({comment})|((?:[rRfbuL@$]|fr|rf)?)({string})|\$?\w+|\+\+|\.\.|<<|[:+=!]=|\S"
    dropped = set(_dropped_lines(code, flags)) if comment == _SLASHES else set()
    tokens, line, position = [], 0, 0
    for match in re.finditer(pattern, code, re.DOTALL):
        line, position = line + code.count("\n", position, match.start()), match.start()
        if match[1] or line in dropped:
            continue
        if literal := match[3]:
            is_raw = set(match[2]) & set("rR@") or literal[0] == "`" or suffix == ".pas"
            value = literal[1:-1] if is_raw else literal[1:-1].replace("\\\\", "\\")
            tokens.append(Token(literal, match.start(3), line, value))
        else:
            tokens.append(Token(match[0].lstrip("$"), position, line))
    return tokens


def _dropped_lines(code: str, flags: Sequence[str]) -> Iterator[int]:
    """The lines under a plain condition that is surely false, such as ``#ifdef LOCAL``."""
    blocks: list[bool | None] = []  # Whether each open block is compiled, if that is known.
    defined = {"ONLINE_JUDGE", "1", *re.findall(r"-D ?(\w+)", " ".join(flags))}
    doubtful = set(re.findall(r"-U ?(\w+)", " ".join(flags))) | {"linux", "unix", "true"}
    has_own_headers = re.search(r'#\s*include\s*"(?!bits/)', code)
    for number, line in enumerate(code.split("\n")):
        name, rest = found.groups() if (found := _DIRECTIVE.match(line)) else ("", "")
        if name in ("if", "ifdef", "ifndef"):
            blocks.append(None)
            if (plain := _CONDITION.fullmatch(rest.strip())) and plain[2] not in doubtful:
                macro, is_negated = plain[2], bool(plain[1]) or name == "ifndef"
                if macro in defined or not (macro.startswith("_") or has_own_headers):
                    blocks[-1] = (macro in defined) != is_negated
        elif blocks and name in ("else", "elif"):
            blocks[-1] = {True: False, False: True if name == "else" else None, None: None}[
                blocks[-1]
            ]
        elif blocks and name == "endif":
            blocks.pop()
        if False in blocks or name in ("include", "pragma"):
            yield number
        elif name in ("define", "undef"):
            doubtful.update(rest.split()[:1])


class Strings:
    """The values that the expressions of a source may have, through constants and macros.

    >>> strings = Strings(tokenize('#define TASK "cow"\\nfreopen(TASK ".in")', ".c"))
    >>> strings.at(6)[0]
    ['cow.in']
    """

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self._constants: dict[str, list[str]] = {}
        assignments = list(self._assignments())
        for _ in range(2):  # A constant may be used above the line that sets it.
            for name, start in assignments:
                known = [*self._constants.get(name, ()), *self.at(start)[0]]
                self._constants[name] = [*dict.fromkeys(known)][-_MOST_VALUES:]

    def text(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def at(self, start: int) -> tuple[list[str], int]:
        """The values of the concatenation that starts at a token, and the index of its end."""
        parts: list[list[str]] = []
        index = start
        while index < len(self.tokens):
            values, index = self._term(index)
            parts.append(values)
            follower = self.tokens[index] if index < len(self.tokens) else None
            if self.text(index) in _JOINERS and self._is_joiner(index):
                index += 1
            elif not (
                follower
                and follower.line == self.tokens[index - 1].line
                and values != [HOLE]
                and (follower.string is not None or self._constants.get(follower.text))
            ):
                break
        joined = ("".join(choice) for choice in islice(product(*parts), _MOST_VALUES))
        return [value for value in joined if value.strip(HOLE) and len(value) < 250], index

    def _is_joiner(self, index: int) -> bool:
        """A dot joins strings in PHP and Perl, but elsewhere it calls a method."""
        return self.text(index) != "." or self.text(index + 2) != "("

    def _term(self, index: int) -> tuple[list[str], int]:
        while self.text(index) in ("(", "&") or (
            self.text(index) in _CONVERSIONS and self.text(index + 1) == "("
        ):
            index += 1
        if index >= len(self.tokens):
            return [HOLE], index
        token = self.tokens[index]
        if token.string is not None:
            values = self._filled(token.string, index)
        else:
            values = self._plain_values(token) or [HOLE]
        is_wrapped = self.text(index - 1) == "(" and self.text(index - 2) in _CONVERSIONS
        return values, index + (2 if is_wrapped and self.text(index + 1) == ")" else 1)

    def _plain_values(self, token: Token) -> list[str]:
        if token.string is not None:
            return [token.string]
        return [token.text] if token.text.isdecimal() else self._constants.get(token.text, [])

    def _filled(self, template: str, index: int) -> list[str]:
        """A format string, with the constants that it names or that follow it on its line."""
        if not _PLACEHOLDER.search(template):
            return [template]
        line = self.tokens[index].line
        later = (token for token in self.tokens[index + 1 : index + 16] if token.line == line)
        arguments = filter(None, map(self._plain_values, later))
        parts, position = [], 0
        for match in _PLACEHOLDER.finditer(template):
            named = self._constants.get(match[1] or match[2] or "")
            parts += [[template[position : match.start()]], named or next(arguments, [HOLE])]
            position = match.end()
        choices = islice(product(*parts, [template[position:]]), _MOST_VALUES)
        return ["".join(choice) for choice in choices]

    def arguments(self, start: int, line: int | None = None) -> list[range]:
        """The tokens of each argument of a call. One with no brackets ends with its ``line``."""
        arguments, depth = [], 0
        for index in range(start, min(start + _MOST_CALL_TOKENS, len(self.tokens)) + 1):
            text = self.text(index)
            depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            has_ended = depth < 0 or not text or line not in (None, self.tokens[index].line)
            if has_ended or (text == "," and depth == 0):
                arguments.append(range(start, index))
                start = index + 1
            if has_ended:
                break
        return [each for each in arguments or [range(start, start + 1)] if each]

    def _parameters(self) -> Iterator[tuple[str, int]]:
        """The parameters of each function that is called with a string, with their arguments."""
        calls: dict[str, list[list[range]]] = {}
        for index, token in enumerate(self.tokens):
            if self.text(index + 1) == "(" and token.text.isidentifier():
                calls.setdefault(token.text, []).append(self.arguments(index + 2))
        for uses in calls.values():
            # A definition looks like a call, but its body follows or a keyword comes before it.
            heads = [
                use
                for use in uses
                if use
                and (
                    self.text(use[-1].stop + 1) in ("{", "throws")
                    or self.text(use[0][0] - 3) == "def"
                )
            ]
            for use in uses if len(heads) == 1 else ():
                if any(self.tokens[argument[0]].string for argument in use):
                    for parameter, argument in zip(heads[0], use, strict=False):
                        if name := _PARAMETER.search(" ".join(map(self.text, parameter))):
                            yield name[1], argument[0]

    def _assignments(self) -> Iterator[tuple[str, int]]:
        """Each name that is given a value, with the index at which the value starts."""
        text = self.text
        yield from self._parameters()
        for index, token in enumerate(self.tokens):
            if token.text == "define" and text(index + 2) != "(":
                yield text(index + 1), index + 2
            elif token.text in ("string", "String") and text(index + 2) in ("(", "{"):
                yield text(index + 1), index + 3
            elif token.text in ("sprintf", "strcpy") and text(index + 3) == ",":
                yield text(index + 2), index + 4
            elif token.text in ("=", ":="):
                before = " ".join(map(text, range(index - 6, index)))
                if name := re.search(r"(\w+)(?: \[[\w ]*\]| :[ &']*(?:static )?\w+)?$", before):
                    yield name[1], index + 1
