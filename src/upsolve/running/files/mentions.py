"""What a program's text says about the files that it may open."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from upsolve.running.files.tokens import HOLE, Strings, Token, tokenize

_MOST_BYTES = 1 << 20
_MOST_HELPER_BYTES = 1 << 16
_MOST_STEMS = 12

# These calls always open a file. The next ones do so only when they are given a string.
_OPENS = re.compile(
    r"f?(re)?open(_s|64|_in|_out|Sync|File)?|[io]?fstream|Open(File|Text|Read|Write)?"
    r"|File(Reader|Writer|InputStream|OutputStream|Stream)?|RandomAccessFile|fromFile"
    r"|([Rr]ead|[Ww]rite|append|with)File(Sync)?|create(Read|Write)Stream|(Read|Write)All\w+"
    r"|(read|write)_(text|bytes)|file_(get|put)_contents"
)
_MAY_OPEN = re.compile(
    r"(?i)assign(file)?|Print(Writer|Stream)|Stream(Reader|Writer)|Paths?|file|create(Text)?"
    r"|read_?(lines|text|to_string)|loadtxt|genfromtxt"
)
_WRITES = re.compile(r"(?i)write|output|_out|ofstream|create(?!Read)|print|append|_put_")
_MODE = re.compile(r"[rwax][bt+U]{0,2}|[<>]{1,2}|(?i:utf-?8|ascii)")
_STANDARD_STREAM = re.compile(
    r"(& )?([012]|NULL|nullptr)\b|\W*/dev/(std|fd|null|tty)|(\w+ \. )*(?i:std(in|out|err))\b"
    r"|(new \w+ \( )*(System|FileDescriptor|Console) \.|''|\"\""
)
_READS_STDIN = re.compile(
    r"(?i)\b(cin|scanf|getchar\w*|gets|stdin|(raw_)?input \(|System \. in|Console \. (Read|In|Open)"
    r"|fmt \. Scan|getLine \n|getContents|interact|fileinput|(open|read\w*) \( 0)"
)
_WRITES_STDOUT = re.compile(r"(?i)\b(cout|print|put|stdout|System \. out|Console|echo|writeln)")
_REPLACES = r"(?im)^.*\bstd(?:{0})\b(?=.*\bopen\b).*|^.*\bfreopen\b.*\bstd(?:{0})\b|\bset(?:{0}) \("
_FIRST_ARGUMENT = re.compile(
    r"(?i)\b_*(argv|args?) (\[|\(|\. (nth|skip|get|first))|\b(getArgs|ParamStr|argparse|ARGV)\b"
)
_OWN_PLACE = re.compile(r"__(file|FILE|dirname|filename|dir|DIR)|(argv|sys \. path) \[ 0 \]")
_HOME = re.compile(r"""["'](HOME|user\.home)["']|user \( ["']~["']|\b(Path \. home|homedir) \(""")
_SUFFIXES = "in|inp|input|out|ou|output|txt|ans|dat|sol|res|log"
_FILE_NAME = re.compile(rf"(?i)([^\s<>|]|(?<=\w) (?=.*[/\\]))*\.({_SUFFIXES})")
_ABSOLUTE = re.compile(r"(?:~/|/(?!(?:dev|proc|sys|usr|etc|bin|lib)/))\w")


def _has_word(name: str, words: str) -> bool:
    return bool(re.search(f"(?<![a-z])({words})(?![a-z])", re.split(r"[/\\]", name.lower())[-1]))


def is_log(name: str) -> bool:
    return _has_word(name, r"log|\w*debug\w*|dbg|(std)?err|errors?|trace")


def is_output(name: str) -> bool:
    words = r"\w*output\w*|(std)?out|ou|ans|answers?|res|results?|sol|solution"
    return _has_word(name, words) and not name.lower().endswith(".in") and not is_log(name)


def is_input(name: str) -> bool:
    words = r"\w*input\w*|(std)?in|inp|small|large|sample|example|tests?|practice"
    return _has_word(name, words) and not is_output(name) and not is_log(name)


@dataclass
class Mentions:
    names: list[str] = field(default_factory=list)  # It may open these, all relative.
    written: set[str] = field(default_factory=set)  # It opens these for writing.
    folders: list[str] = field(default_factory=list)  # The names may be inside these.
    opens_unknown: bool = False  # It opens a file whose name is built at run time.
    writes_unknown: bool = False  # It writes to such a file.
    needs_file: bool = False  # It opens a file for reading, and seems to have no other input.
    needs_unknown: bool = False  # The name of that file is built at run time.
    takes_arguments: bool = False
    uses_own_place: bool = False  # It may look for files beside its source.
    uses_home: bool = False  # It builds the name of its input or output from the home folder.
    imports: list[str] = field(default_factory=list)  # It adds these folders to sys.path.
    depth: int = 0  # Its names go up by at most this many folders.
    moved: dict[str, str] = field(default_factory=dict)  # Absolute paths, and their stand-ins.
    edited: dict[Path, str] = field(default_factory=dict)  # Sources that use the stand-ins.
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def opens_files(self) -> bool:
        return bool(self.names or self.opens_unknown)


def in_sources(sources: Sequence[Path], flags: Sequence[str] = (), suffix: str = "") -> Mentions:
    """Read the sources, and the modules and headers beside them that they use."""
    mentions = Mentions()
    for source in dict.fromkeys([*sources, *_helpers(sources)]):
        if source.is_file() and source.stat().st_size <= _MOST_BYTES:
            code = source.read_bytes().decode(errors="surrogateescape")
            kind = suffix if suffix and source == sources[0] else source.suffix
            if _may_open_files(code):
                _Source(source, code, tokenize(code, kind, flags), mentions).read()
    mentions.names = list(dict.fromkeys(mentions.names))
    return mentions


def in_executable(path: Path) -> Mentions:
    """A script is read as a source. A compiled program still holds its names as strings."""
    with path.open("rb") as file:
        contents = file.read(8 * _MOST_BYTES)
    if contents.startswith(b"#!"):
        return in_sources([path], suffix="" if path.suffix else ".sh")
    if len(contents) == 8 * _MOST_BYTES or not re.search(rb"f(re)?open|filebuf", contents):
        return Mentions()
    ends = re.finditer(rb"\.(?:in|inp|out|txt)\0", contents)
    before = (contents[max(0, end.start() - 100) : end.end() - 1] for end in ends)
    found = (re.split(rb"[^!-~]", text)[-1].decode() for text in before)
    names = [name for name in found if (is_input(name) or is_output(name)) and name[0] != "/"]
    unknown = b"\0freopen" in contents and not any(map(is_input, names))
    depth = max((name.count("..") for name in names), default=0)
    return Mentions(names, opens_unknown=unknown, needs_unknown=unknown, depth=depth)


def _may_open_files(code: str) -> bool:
    """This quick look spares most programs the full reading."""
    words = set(re.findall(r"[A-Za-z_]\w*", code))
    calls = (word for word in words if _OPENS.fullmatch(word) or _MAY_OPEN.fullmatch(word))
    return any(calls) or bool(re.search(rf"""(?i)\.({_SUFFIXES})["'`]""", code))


def _helpers(sources: Sequence[Path]) -> Iterable[Path]:
    pattern = rb'(?m)^\s*(?:(?:import|from)[ \t]+(\w+)|#\s*include\s*"([\w./-]+)")'
    for source in filter(Path.is_file, sources):
        for module, header in re.findall(pattern, source.read_bytes()):
            helper = source.with_name(f"{module.decode()}{source.suffix}")
            helper = source.parent / header.decode() if header else helper
            if helper.is_file() and helper.stat().st_size <= _MOST_HELPER_BYTES:
                yield helper


class _Source:
    def __init__(self, path: Path, code: str, tokens: list[Token], mentions: Mentions) -> None:
        self.path, self.code, self.mentions = path, code, mentions
        lines: dict[int, list[str]] = {}
        for token in tokens:
            lines.setdefault(token.line, []).append(token.text)
        texts = {number: " ".join(words) for number, words in lines.items()}
        imports = {n for n, text in texts.items() if re.match(r"sys \. path (\. |\+=)", text)}
        mentions.imports += [each.string for each in tokens if each.line in imports and each.string]
        self.tokens = [token for token in tokens if token.line not in imports]
        self.text = "\n".join(text for n, text in texts.items() if n not in imports)
        self.strings = Strings(self.tokens)
        self.opened: list[str] = []
        self.folders: list[str] = []
        self.reads_file = self.reads_unknown = False

    def read(self) -> None:
        mentions, found = self.mentions, []
        index = 0
        while index < len(self.tokens):
            values, index = self.strings.at(index)
            found += [value for value in values if _FILE_NAME.fullmatch(value)]
        for index, token in enumerate(self.tokens):
            if _OPENS.fullmatch(token.text) or _MAY_OPEN.fullmatch(token.text):
                self._read_call(index)
            elif token.text in ("chdir", "Chdir", "join", "Join", "Combine", "get", "resolve"):
                values = self.strings.at(index + 1)[0] if self._text(index + 1) == "(" else []
                self.folders += [value for value in values if not _FILE_NAME.fullmatch(value)]
        names = [name for value in [*self.opened, *found] for name in self._guesses(value)]
        if not (names or mentions.opens_unknown):
            return
        reads_stdin = _READS_STDIN.search(self.text) and not self._replaces("in")
        has_own_streams = not (reads_stdin and _WRITES_STDOUT.search(self.text))
        has_own_streams = has_own_streams or self._replaces("out")
        self._move_absolute_paths(names, has_own_streams)
        mentions.names += filter(None, map(self._relative, names))
        mentions.folders += filter(None, map(self._relative, self.folders[:4]))
        mentions.takes_arguments |= bool(_FIRST_ARGUMENT.search(self.text))
        mentions.needs_file |= self.reads_file and not reads_stdin
        mentions.needs_unknown |= self.reads_unknown and not reads_stdin
        mentions.uses_own_place |= bool(_OWN_PLACE.search(self.text))
        mentions.uses_home |= has_own_streams and bool(_HOME.search(self.text))
        ups = sum((token.string or "").count("..") for token in self.tokens)
        ups += len(re.findall(r"\b(parent|dirname|pardir)", self.text))
        mentions.depth = max(mentions.depth, min(ups, 12))
        if "OUTPUT_PATH" in self.text:  # HackerRank's templates write to the file that this names.
            mentions.environment["OUTPUT_PATH"] = "output.txt"

    def _text(self, index: int) -> str:
        return self.strings.text(index)

    def _replaces(self, stream: str) -> bool:
        return bool(re.search(_REPLACES.format(stream), self.text))

    def _read_call(self, index: int) -> None:
        """Note what the call that starts at a token opens, and whether it is for writing."""
        call, start = self.tokens[index], index + 1
        if call.text.endswith("fstream") and self._text(start).isidentifier():
            start += 1  # This is the name of a variable.
        is_bracketed = self._text(start) in ("(", "{")
        where = (start + 1, None) if is_bracketed else (start, call.line)
        arguments = [argument[0] for argument in self.strings.arguments(*where)]
        if not arguments or _STANDARD_STREAM.match(
            " ".join(map(self._text, range(arguments[0], arguments[0] + 12)))
        ):
            return
        values = [self.strings.at(argument)[0] for argument in arguments]
        modes = [value for each in values[1:] for value in each if _MODE.fullmatch(value)]
        takes_handle = call.text.lower().startswith("assign") or call.text.endswith("_s")
        takes_handle = takes_handle or (call.text == "open" and self.path.suffix == ".pl")
        names = [value for each in (values[1:] if takes_handle else values[:1]) for value in each]
        writes = _WRITES.search(call.text) or any(
            re.match("[wax>]", mode) for mode in modes + [name for name in names if name[0] == ">"]
        )
        names = [
            name.lstrip("<> ") for name in names if not (_MODE.fullmatch(name) or name.isdecimal())
        ]
        self.opened += names
        if writes:
            self.mentions.written.update(guess for name in names for guess in self._guesses(name))
        is_known = names and not any(HOLE in name for name in names)
        self.reads_file |= bool(names) and not writes
        if is_bracketed and _OPENS.fullmatch(call.text) and not is_known:
            self.mentions.opens_unknown = True
            self.mentions.writes_unknown |= bool(writes)
            self.mentions.takes_arguments |= self._text(arguments[0] + 1) == "["
            self.reads_unknown |= not writes

    def _guesses(self, value: str) -> list[str]:
        """The names that a value may stand for, as in ``setIO("cow")`` with ``name + ".in"``."""
        if HOLE not in value and not re.fullmatch(r"\.\w+", value):
            return [value.replace("*", "input")]
        stems = [token.string for token in self.tokens if token.string]
        for macro in re.findall(r"# define (\w+) \(.*# ", self.text):  # It quotes its argument.
            stems[:0] = re.findall(rf"\b{macro} \( (\w+) \)", self.text)
        stems = [stem for stem in dict.fromkeys(stems) if re.fullmatch(r"\w[\w-]*", stem)]
        # A word in capitals is usually an answer, such as IMPOSSIBLE.
        stems.sort(key=lambda stem: (not is_input(stem), stem.isupper() and len(stem) > 1))
        template = re.sub(f"{HOLE}+", HOLE, value if HOLE in value else HOLE + value)
        if template.startswith(HOLE + "/"):  # It starts with a folder, such as the source's own.
            return self._guesses(template.lstrip(HOLE + "/"))
        return [template.replace(HOLE, stem) for stem in stems[:_MOST_STEMS]]

    def _move_absolute_paths(self, names: list[str], has_own_streams: bool) -> None:
        """Make the absolute paths of its input and output relative, in a copy of the source.

        Any other absolute path, such as that of a log or a table, is left to the program.
        """
        data = [name for name in names if is_input(name) or is_output(name)]
        lacks_one = not (any(map(is_input, data)) and any(map(is_output, data)))
        code = self.code
        for index, token in reversed(list(enumerate(self.tokens))):
            path = token.string or ""
            follows = self._text(index - 1) in ("+", "+=", "++", ".", "..", "~", "&", "<<")
            if follows or not _ABSOLUTE.match(path):
                continue
            head = re.split("[{%$*]", path)[0]
            if (
                any(name.startswith(head) for name in data)
                or (data and path in self.folders)
                or (has_own_streams and lacks_one and not is_log(path))
            ):
                prefix = "." if path.startswith("/") else "./"
                self.mentions.moved[head] = prefix + head
                code = code[: token.start + 1] + prefix + code[token.start + 1 :]
                self.mentions.edited[self.path] = code

    def _relative(self, name: str) -> str | None:
        """The name as the edited source has it, or None if it is outside the private folder."""
        if HOLE in name or "\n" in name:
            return None
        if not name.startswith("/"):
            return posixpath.normpath(name)
        if not name.startswith(tuple(self.mentions.moved)):
            return None
        moved = posixpath.normpath("." + name)
        if name in self.mentions.written:
            self.mentions.written.add(moved)
        return moved
