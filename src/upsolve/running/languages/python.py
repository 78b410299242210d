"""What Python needs: a syntax check by the interpreter that will run it, and telling 2 from 3."""

import ast
import re
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path

from upsolve.core.text import read_text
from upsolve.core.wording import printable
from upsolve.running.languages.table import languages
from upsolve.running.languages.toolchain import (
    CompileError,
    Toolchain,
    ToolchainError,
    Workshop,
    find_toolchain,
    is_own_python,
    messages,
)

# This runs under any Python, 2 or 3.
_BAD_SYNTAX = 65
_CHECK = f"""
import sys
try:
    compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec", 0, True)
except Exception as error:
    import traceback
    sys.stderr.write("".join(traceback.format_exception_only(type(error), error)))
    sys.exit({_BAD_SYNTAX})
"""

_OLD_NAMES = "xrange|raw_input|unichr|basestring|long"
_OLD_MEMBERS = "maxint|iteritems|itervalues|iterkeys|has_key|izip|ifilter"
_OLD_MODULES = "Queue|StringIO|cStringIO|cPickle"
_OLD_WORD = re.compile(rf"\b(?:{_OLD_NAMES}|{_OLD_MEMBERS}|{_OLD_MODULES})\b")
_OLD_SYNTAX = re.compile(
    r"""(?m)^[^#\n]*?(?:(?:^|[:;])\s*print\b[ \t]*[\w"'>\[]|\b(?:xrange|raw_input)\()"""
)
# In Python 2, input() evaluates the line, so only Python 3 treats the result as a string.
_NEW_INPUT = re.compile(r"(?<![\w.])input\(\)\.(?:split|r?strip)\b")


def choose_python(tools: Toolchain, source: Path, shop: Workshop) -> tuple[Toolchain, list[str]]:
    """Python 3 or Python 2, whichever the source is written in, and a note if it is Python 2."""
    code = read_text(source)
    error = syntax_error(tools, source, shop)
    evidence = _python2_evidence(code, parses=not error)
    if evidence or (error and not _is_python3(code)):
        try:
            old = find_toolchain(languages()["python2"], shop.runner)
        except ToolchainError as missing:
            if evidence:
                name = printable(source.name)
                raise ToolchainError(f"{name} is Python 2, since {evidence}; {missing}") from None
        else:
            if not (old_error := syntax_error(old, source, shop)):
                evidence = evidence or "its syntax is not Python 3's"
                return old, [f"The program ran under Python 2, since {evidence}."]
            if error and evidence and _line(old_error) >= _line(error):
                error = f"Read as Python 2, since {evidence}:\n{old_error}"
    if error:
        raise CompileError(error)
    return tools, []


def syntax_error(tools: Toolchain, source: Path, shop: Workshop) -> str:
    """The interpreter's complaint about the source, or the empty string."""
    if is_own_python(tools.path):
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(source.read_bytes(), source, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return "".join(traceback.format_exception_only(error)).rstrip()
        return ""
    shop.admit(tools)
    run = shop.run([tools.path, "-S", "-Wignore", "-c", _CHECK, str(source)], {})
    if run.status not in (0, _BAD_SYNTAX):
        raise ToolchainError(printable(f"{tools.path} does not work: {messages(run)}"))
    return run.stderr.rstrip() if run.status else ""


def _line(error: str) -> int:
    match = re.search(r", line (\d+)", error)
    return int(match[1]) if match else 0


def _is_python3(code: str) -> bool:
    if _OLD_SYNTAX.search(code):
        return bool(_NEW_INPUT.search(code)) and "raw_input" not in code
    return bool(_NEW_INPUT.search(code) or re.match(r"#!.*(?:python|pypy)3", code))


def _python2_evidence(code: str, parses: bool) -> str:
    """A clause that says why the source is Python 2, or the empty string."""
    if _is_python3(code):
        return ""
    if re.match(r"#!.*(?:python|pypy)2", code):
        return "its first line asks for it"
    if not parses:
        old = _OLD_SYNTAX.search(code)
        return "it has Python 2's syntax" if old else ""
    if not _OLD_WORD.search(code):
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        return next((f"it uses {name}" for name in _old_names(tree)), "")
    except (SyntaxError, ValueError, RecursionError):  # It is for a newer Python than this one.
        return ""


def _old_names(tree: ast.Module) -> Iterator[str]:
    """The names of Python 2 that the program relies on, and does not define for itself."""
    defined, used = set(), set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name, ctx=ast.Load()):
                used.add(name)
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.arg(arg=name):
                defined.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                defined.add(name)
            case ast.ImportFrom(module=module, names=aliases) if module != "itertools":
                defined.update(alias.asname or alias.name for alias in aliases)
            case ast.alias(asname=str(name)):
                defined.add(name)
    for node in _reached(tree, used):
        match node:
            case ast.Name(id=name) if re.fullmatch(_OLD_NAMES, name):
                pass
            case ast.Attribute(attr=name) if re.fullmatch(_OLD_MEMBERS, name):
                pass
            case (
                ast.Import(names=[ast.alias(name=name), *_]) | ast.ImportFrom(module=str(name))
            ) if re.fullmatch(_OLD_MODULES, name):
                pass
            case ast.ImportFrom(module="itertools", names=aliases):
                yield from (each.name for each in aliases if re.fullmatch(_OLD_MEMBERS, each.name))
                continue
            case _:
                continue
        if name not in defined:
            yield name


def _reached(node: ast.AST, used: set[str]) -> Iterator[ast.AST]:
    """Every node, but for unused functions and for code that serves both versions."""
    match node:
        case ast.FunctionDef(name=name, decorator_list=[]) if name not in used and name[:2] != "__":
            return
        case ast.If(test=test) | ast.IfExp(test=test) if re.search(
            r"(?i)version|py(thon)?_?[23]", ast.dump(test)
        ):
            return
        case ast.Try(body=body) if (
            len(body) <= 3
            and not any(isinstance(statement, ast.For | ast.While) for statement in body)
            and not re.search("EOFError|ValueError", "".join(map(ast.dump, node.handlers)))
        ):
            return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _reached(child, used)
