"""Reads Python with ``ast``. A name that is never indexed or called is taken to be a number."""

import ast
import re
from collections.abc import Iterator

from upsolve.diagnosis.locating.source import BYTES, Expression, Family, Form, Kind, Site, Source

_KINDS: dict[type, Kind] = {
    **dict.fromkeys((ast.BinOp, ast.BoolOp, ast.Compare), Kind.BINARY),
    **dict.fromkeys((ast.Assign, ast.AugAssign), Kind.ASSIGNMENT),
    **dict.fromkeys((str, ast.JoinedStr), Kind.TEXT),
    **dict.fromkeys((int, float), Kind.NUMBER),
    bool: Kind.TRUTH,
    ast.Name: Kind.NAME,
    ast.UnaryOp: Kind.UNARY,
    ast.Call: Kind.CALL,
    ast.Subscript: Kind.INDEX,
    ast.Attribute: Kind.FIELD,
}
_OPERATOR = re.compile(r"(?:[\s)\\]|#.*)*(not in|is not|[a-z]+|[-+*/%<>=!&|^@]+?(?=[-+]|[^*/<>=]))")
_NOT_NUMBERS = "range", "map", "list", "input", "split", "print", "sorted", "set", "zip", "join"
_JUMPS = {ast.Break: "continue", ast.Continue: "break"}

Names = dict[str, str]  # It has each variable's type, or else its first assignment.


def read(code: str) -> Source:
    """Raise SyntaxError or ValueError if this version of Python cannot parse the code."""
    return _Reader(Source("python", code)).source


def _operands(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        yield from [child] if isinstance(child, ast.expr) else _operands(child)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, tree = source, ast.parse(source.code.encode(BYTES).decode())
        self.starts = [0, 0, *(end.end() for end in re.finditer(r"\r\n?|\n", source.code))]
        nodes = [*ast.walk(tree)]
        used = [n.value for n in nodes if isinstance(n, ast.Subscript | ast.Attribute)]
        used += [getattr(n, name) for n in nodes for name in ("func", "iter") if hasattr(n, name)]
        self.containers = set(map(ast.unparse, used))
        self.visit(tree.body, self.names(tree), {}, in_loop=False)

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        end = self.starts[node.end_lineno or 0] + (node.end_col_offset or 0)
        return self.starts[node.lineno] + node.col_offset, end

    def names(self, owner: ast.AST) -> dict[str, str]:
        """The variables of a function or module, without those of the functions in it."""
        found = {}
        for node in ast.iter_child_nodes(owner):
            if isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store):
                name = ast.unparse(node).partition(":")[0]
                found[name] = "list" if name in self.containers else "int"
            if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                found |= self.names(node)
        return {name: type for name, type in found.items() if re.fullmatch(r"(?a)[^\W_]\w*", name)}

    def visit(self, body: list[ast.stmt], scope: Names, resets: Names, in_loop: bool) -> None:
        source = self.source
        for node in body:
            (start, end), is_loop = self.span(node), isinstance(node, ast.For | ast.While)
            separator, text = source.separator(start), source.code[start:end]
            if isinstance(node, ast.If | ast.While):
                self.site(Form.CONDITION, node.test, scope)
            elif isinstance(node, ast.For):
                self.site(Form.VALUE, node.iter, scope)
            elif not hasattr(node, "body") and not re.match(r"(import|from|global|match)\b", text):
                self.site(Form.STATEMENT, node, scope)
                if text != "pass":
                    source.add(Family.DELETION, start, end, "pass")
                if type(node) in _JUMPS:
                    source.add(Family.JUMP, start, end, _JUMPS[type(node)])
                elif in_loop and node is body[-1]:
                    for more in "break", "continue", *resets.values():
                        family = Family.RESET if "=" in more else Family.JUMP
                        source.add(family, end, end, separator + more)
            if source.sites and start <= source.sites[-1].start:
                if text.startswith("elif"):
                    source.add(Family.JUMP, start, start + 2, "")
                elif is_loop or node is body[0]:
                    for reset in resets.values():
                        source.add(Family.RESET, start, start, reset + separator)
            if isinstance(node, ast.Assign) and not re.search(r"input|read|\n", text):
                resets.setdefault(ast.unparse(node.targets[0]), text)
            inside = scope, resets, in_loop or is_loop
            if isinstance(node, ast.FunctionDef):
                inside = scope | self.names(node), {}, False
            for part in "body", "orelse", "finalbody":
                self.visit(getattr(node, part, []), *inside)

    def site(self, form: Form, node: ast.expr | ast.stmt, scope: Names) -> None:
        expression = self.expression(node, scope)
        self.source.sites.append(Site(form, *self.span(node), node.lineno, expression, scope))

    def expression(self, node: ast.expr | ast.stmt, scope: Names) -> Expression:
        kind = _KINDS.get(type(node.value if isinstance(node, ast.Constant) else node), Kind.OTHER)
        parts = [] if kind is Kind.TEXT else [self.expression(n, scope) for n in _operands(node)]
        (start, end), operator, shape = self.span(node), slice(0), ""
        if kind in (Kind.BINARY, Kind.ASSIGNMENT):
            # Each further operator of a chain such as `a < b < c` gets an expression of its own.
            while len(parts) > 2:
                pair = self.binary(kind, parts[0].start, parts[1].end, parts[:2])
                parts[:2] = [pair]
            return self.binary(kind, start, end, parts)
        if isinstance(node, ast.Call):
            function = parts.pop(0)
            operator = function.operator if function.parts else slice(function.start, function.end)
            parts = [*function.parts, *parts]
        elif isinstance(node, ast.Attribute):
            operator = slice(end - len(node.attr.encode()), end)
        if isinstance(node, ast.Name):
            shape = scope.get(node.id, "")
        elif kind in (Kind.NUMBER, Kind.INDEX, Kind.CALL, Kind.UNARY):
            is_list = self.source.code[operator] in _NOT_NUMBERS
            shape = "" if is_list or ast.unparse(node) in self.containers else "int"
        return Expression(kind, start, end, parts, shape, operator)

    def binary(self, kind: Kind, start: int, end: int, parts: list[Expression]) -> Expression:
        found = _OPERATOR.match(self.source.code, parts[0].end)
        is_sum = found and re.fullmatch(r"[-+*/%&|^]+=?|<<|>>", found[1])
        operator = slice(*found.span(1)) if found else slice(0)
        return Expression(kind, start, end, parts, "int" if is_sum else "", operator)
