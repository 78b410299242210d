"""What Java, Kotlin and Scala need: the class to start, whatever it is called."""

import re
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path

from upsolve.core.text import read_text
from upsolve.running.languages.toolchain import CompileError

# The bytes after the tag of each kind of constant, from section 4.4 of the JVM specification.
_CONSTANT_BYTES = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}  # The others have 4.
_PUBLIC_STATIC = 0x9
_TAKES_STRINGS = b"([Ljava/lang/String;)V"


def public_class(code: str) -> re.Match[str] | None:
    """The public type that is outside all braces, comments and literals. Group 1 is its name."""
    skipped = r'''//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\''''
    declared = r"\bpublic\s+(?:[\w-]+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)"
    depth = 0
    for match in re.finditer(f"{skipped}|[{{}}]|{declared}", code, re.DOTALL):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[1] and depth == 0:
            return match
    return None


def entry_point(output: Path, source: Path) -> str:
    """Of the classes with a main method, the one that the main source most likely means."""
    code = read_text(source)
    public = public_class(code)
    likely = [public[1] if public else "", source.stem, f"{source.stem.title()}Kt", "Main"]

    def rank(candidate: tuple[bool, str]) -> tuple[bool, int, bool, int]:
        classic, name = candidate
        simple = name.rpartition(".")[2]
        declared = re.search(rf"\b(?:class|object)\s+{re.escape(simple)}\b", code)
        return (
            not classic,
            likely.index(simple) if simple in likely else len(likely),
            "$" in simple,
            declared.start() if declared else len(code),
        )

    # From Java 25 on, a main method need not be public or static, nor take arguments.
    candidates = [
        (flags & _PUBLIC_STATIC == _PUBLIC_STATIC and signature == _TAKES_STRINGS, name)
        for name, content in _classes(output)
        for flags, method, signature in _methods(content)
        if method == b"main" and signature in (_TAKES_STRINGS, b"()V")
    ]
    if not candidates:
        raise CompileError("no class has a main method")
    return min(candidates, key=rank)[1]


def _classes(output: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(output.rglob("*.class")):
        yield ".".join(path.relative_to(output).with_suffix("").parts), path.read_bytes()
    for path in output.glob("*.jar"):
        with zipfile.ZipFile(path) as jar:
            for name in jar.namelist():
                if name.endswith(".class") and not name.startswith(("kotlin/", "META-INF/")):
                    yield name.removesuffix(".class").replace("/", "."), jar.read(name)


def _methods(content: bytes) -> list[tuple[int, bytes, bytes]]:
    """The access flags, name and signature of each method in a class file."""
    at = 8

    def take(layout: str) -> tuple[int, ...]:
        nonlocal at
        values = struct.unpack_from(f">{layout}", content, at)
        at += struct.calcsize(f">{layout}")
        return values

    texts: dict[int, bytes] = {}
    index, (count,) = 1, take("H")
    while index < count:
        (tag,) = take("B")
        (length,) = take("H") if tag == 1 else (_CONSTANT_BYTES.get(tag, 4),)
        texts[index] = content[at : at + length]
        at += length
        index += 2 if length == 8 and tag != 1 else 1  # A long or a double takes two places.
    (interfaces,) = take("6xH")
    at += 2 * interfaces
    for _ in ("fields", "methods"):  # They have one layout, and the methods come last.
        members = []
        for _member in range(*take("H")):
            flags, name, signature, attributes = take("4H")
            members.append((flags, texts[name], texts[signature]))
            for _attribute in range(attributes):
                (length,) = take("2xI")
                at += length
    return members
