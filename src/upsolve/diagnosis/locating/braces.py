"""Reads C, C++ and Java with tree-sitter. A part that it cannot parse gets no site."""

import re
from collections.abc import Iterator

import tree_sitter_c
import tree_sitter_cpp
import tree_sitter_java
from tree_sitter import Language, Node, Parser

from upsolve.diagnosis.locating.source import (
    BYTES,
    MOST_PARTS,
    Change,
    Edit,
    Expression,
    Family,
    Form,
    Kind,
    Scope,
    Site,
    Source,
    is_number,
)

_GRAMMARS = {"c": tree_sitter_c, "cpp": tree_sitter_cpp, "java": tree_sitter_java}
_NAMES = {
    Kind.NAME: "identifier",
    Kind.NUMBER: "number_literal decimal_integer_literal decimal_floating_point_literal",
    Kind.TEXT: "string_literal",
    Kind.CHARACTER: "char_literal character_literal",
    Kind.TRUTH: "true false",
    Kind.BINARY: "binary_expression",
    Kind.UNARY: "unary_expression pointer_expression cast_expression",
    Kind.ASSIGNMENT: "assignment_expression",
    Kind.STEP: "update_expression",
    Kind.CALL: "call_expression method_invocation",
    Kind.INDEX: "subscript_expression array_access",
    Kind.FIELD: "field_expression field_access",
    Kind.GROUP: "parenthesized_expression",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_BLOCKS = "compound_statement", "block"
_EACH = "for_range_loop", "enhanced_for_statement"
_LOOPS = "for_statement", "while_statement", "do_statement", *_EACH
_BINDERS = "parameter_declaration", "formal_parameter", *_EACH
_FUNCTIONS = "function_definition", "method_declaration", "constructor_declaration"
_DECLARATIONS = "declaration", "local_variable_declaration", "field_declaration"
_STATEMENTS = "expression_statement", "return_statement", "break_statement", "continue_statement"
_NESTED = "lambda_expression", "class_body", "switch_expression", *_BLOCKS
_SCOPES = "field_declaration_list", *_FUNCTIONS, *_NESTED
_LOOP_MACRO = r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w\w+)\(.*?\)\s*for\b"
_NAMED_NUMBER = r"#\s*define\s+(\w+)\s+\(?(\d+(e\d+)?)\b"
_ALIASES = (
    r"(?m)^[ \t]*#[ \t]*define[ \t]+(?P<name>\w+)[ \t]+(?P<meaning>[^\r\n/]+)",
    r"\btypedef\s+(?P<meaning>[^;{]+?)\s*\b(?P<name>\w+)\s*;",
    r"\busing\s+(?P<name>\w+)\s*=\s*(?P<meaning>[^;]+)",
)
_CONTAINER = r"(.*)\[\]|(?:vector|deque)<(.*)>|array<(.*),\w+>|\w*map<[\w ]+,(.*)>"
_CLEARABLE = r"(vector|deque|\w*set|\w*map|\w*List|\w*Set|\w*Map|\w*Queue|\w*Deque)<.*>|string"
_LIBRARY = dict.fromkeys(("size", "length", "strlen", "count"), "size_t") | {"charAt": "char"}
_LIBRARY |= dict.fromkeys(("sqrt", "pow", "ceil", "floor", "fabs"), "double")
_LIBRARY |= {"nextInt": "int", "parseInt": "int", "nextLong": "long", "parseLong": "long"}


def read(language: str, code: str) -> Source:
    return _Reader(Source(language, code)).source


def _below(node: Node) -> Iterator[Node]:
    yield node
    for child in node.named_children:
        yield from _below(child)


def _child(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def _widest(types: list[str]) -> str:
    if not all(map(is_number, types)):
        return ""
    ranked = (t for word in ("double", "float", "long", "size") for t in types if word in t)
    return next(ranked, "int").removeprefix("const ")


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.is_java = source, source.language == "java"
        found = (alias for pattern in _ALIASES for alias in re.finditer(pattern, source.code))
        self.aliases = {alias["name"]: alias["meaning"] for alias in found}
        self.members = dict(_LIBRARY)  # These are the types of functions' results and of fields.
        self.resets: dict[str, str] = {}  # This statement gives the variable its first value.
        masked = source.code
        for name in re.findall(_LOOP_MACRO, masked):  # `rep(i, n) x++;` is read as `if (i, n) x++;`
            masked = re.sub(rf"\b{name}(?=\s*\()", "if".ljust(len(name)), masked)
        parser = Parser(Language(_GRAMMARS[source.language].language()))
        for node in _below(root := parser.parse(masked.encode(BYTES)).root_node):
            if node.type in (*_FUNCTIONS, "field_declaration"):
                self.members |= {name: type for name, type, _ in self.declared(node)}
        self.visit(root, {}, in_loop=False)

    def text(self, node: Node | None) -> str:
        return self.source.code[node.start_byte : node.end_byte] if node else ""

    def declared(self, node: Node) -> Iterator[tuple[str, str, Node]]:
        """The name, type and declarator of each thing that a node declares."""
        base = self.text(_child(node, "type"))
        for _ in range(3):  # One alias may be made of others.
            base = re.sub(r"\w+", lambda word: self.aliases.get(word[0], word[0]), base)
        base = re.sub(r"std::| (?=\W|$)|(?<=\W) ", "", " ".join(base.split()))
        for declarator in node.children_by_field_name("declarator") or [node]:
            inner, depth = declarator, self.text(_child(declarator, "dimensions")).count("[")
            while not inner.type.endswith("identifier") and inner.named_children:
                depth += inner.type in ("array_declarator", "pointer_declarator")
                inner = _child(inner, "declarator", "name") or inner.named_children[0]
            yield self.text(inner), base + "[]" * depth, declarator

    def is_loop(self, node: Node) -> bool:
        is_macro = node.type == "if_statement" and not re.match(r"if\b", self.text(node))
        return node.type in _LOOPS or is_macro

    def visit(self, node: Node, scope: Scope, in_loop: bool) -> None:
        """Find the sites in a node. A declaration adds to ``scope``."""
        kind, parent, start = node.type, node.parent or node, node.start_byte
        before, is_loop = node.prev_named_sibling, self.is_loop(node)
        needs_reset = not before or "comment" in before.type or (is_loop and not before.has_error)
        if parent.type in _BLOCKS and needs_reset and not kind.startswith(("case", "preproc")):
            self.site(Form.STATEMENT, Expression(Kind.OTHER, start, start), scope)
            for reset in filter(None, map(self.resets.get, scope)):
                self.source.add(Family.RESET, start, start, reset + self.source.separator(start))
        if kind == "preproc_def" and (number := re.match(_NAMED_NUMBER, self.text(node))):
            scope[number[1]] = "const double" if number[3] else "const int"
            value = Expression(Kind.NUMBER, start + number.start(2), start + number.end(2))
            self.site(Form.CONSTANT, value, {})
        elif re.match(r"#\s*define\s+\w+\(", self.text(node)) and kind.endswith("_def"):
            for bound in re.finditer(r"(?<![-<>])([<>])(=?)(?![<>])", self.text(node)):
                new = bound[1] + "=" * (not bound[2])
                edit = Edit(start + bound.start(), start + bound.end(), new)
                self.source.changes.append(Change(Family.BOUND, (edit,)))
        elif kind in _DECLARATIONS and not _child(_child(node, "type") or node, "body"):
            self.declaration(node, scope)
        elif kind in _STATEMENTS and self.is_plain(node):
            self.statement(node, parent, scope, in_loop)
        elif kind != "ERROR" and not re.match(r"(\w+ )?constexpr", self.text(node)):
            scope = dict(scope) if is_loop or kind in _SCOPES else scope
            if kind in _BINDERS:
                scope |= {name: type for name, type, _ in self.declared(node)}
            if kind == "method_declaration" and self.text(_child(node, "name")) == "main":
                at = parent.start_byte + 1
                self.source.fittings.append(Edit(at, at, "static { Upsolve.Batch.serve(); }"))
            for index, child in enumerate(node.children):
                role = node.field_name_for_child(index) if kind.endswith("statement") else None
                if role == "condition":
                    self.condition(child, node, scope)
                elif role in ("init", "initializer", "update") and child.type not in _DECLARATIONS:
                    self.values(child, Form.EFFECT if self.is_java else Form.VALUE, scope)
                elif child.is_named and "comment" not in child.type:
                    self.visit(child, scope, in_loop or is_loop)

    def site(self, form: Form, expression: Expression, scope: Scope) -> None:
        sites, (_, start, end, *_) = self.source.sites, expression
        sites.append(Site(form, start, end, len(sites), expression, dict(scope)))

    def is_plain(self, node: Node) -> bool:
        """Whether the node can be copied whole: it was parsed, and holds no statement."""
        kinds = {part.type for part in _below(node)}
        return not node.has_error and kinds.isdisjoint((*_NESTED, "declaration"))

    def condition(self, node: Node, owner: Node, scope: Scope) -> None:
        inner = node if owner.type == "for_statement" else (node.named_children or [node])[-1]
        if owner.type == "if_statement" and self.is_loop(owner):
            counter = self.text(next((n for n in _below(inner) if n.type == "identifier"), None))
            self.values(inner, Form.VALUE, scope | {counter: ""})
            scope[counter] = "int"
        elif owner.type != "switch_statement" and inner.type != "true" and self.is_plain(node):
            self.site(Form.CONDITION, self.expression(inner, scope), scope)

    def values(self, node: Node, form: Form, scope: Scope) -> None:
        """Make a site of each largest part of an expression that is a number."""
        part = self.expression(node, scope)
        is_word = form is Form.CONSTANT and part.kind is Kind.TEXT
        if node.type in _NESTED:
            self.visit(node, scope, in_loop=False)
        elif (is_number(part.type) or is_word) and self.is_plain(node):
            self.site(form, part, scope)
        elif part.kind not in (Kind.ASSIGNMENT, Kind.STEP, Kind.UNARY, Kind.FIELD):
            for child in node.named_children[:MOST_PARTS]:
                self.values(child, Form.VALUE if form is Form.EFFECT else form, scope)

    def statement(self, node: Node, parent: Node, scope: Scope, in_loop: bool) -> None:
        source, start, end, text = self.source, node.start_byte, node.end_byte, self.text(node)
        self.site(Form.STATEMENT, self.expression(node, scope), scope)
        in_block, is_simple = parent.type in _BLOCKS, node.type == "expression_statement"
        if node.type != "return_statement" or text == "return;":
            source.add(Family.DELETION, start, end, "" if in_block else "{}")
        if node.type in ("break_statement", "continue_statement") and in_loop:
            source.add(Family.JUMP, start, end, "continue;" if text[0] == "b" else "break;")
        branch = parent.parent if in_block and parent.named_children[-1] == node else parent
        if is_simple and in_loop and branch and branch.type in ("if_statement", "else_clause"):
            for more in "break;", *filter(None, map(self.resets.get, scope)):
                both = text + source.separator(start) + more if in_block else f"{{ {text} {more} }}"
                source.add(Family.JUMP if more == "break;" else Family.RESET, start, end, both)

    def declaration(self, node: Node, scope: Scope) -> None:
        source, start, base = self.source, node.start_byte, _child(node, "type") or node
        head = source.code[start : base.end_byte]
        constant = re.search(r"\b(const|constexpr|final)\b", head)
        is_local = (node.parent or node).type in (*_BLOCKS, *_LOOPS) and "static" not in head
        form = Form.VALUE if not constant and (is_local or self.is_java) else Form.CONSTANT
        for name, type, declarator in self.declared(node):
            value, end = _child(declarator, "value", "default_value"), declarator.end_byte
            if declarator.type == "function_declarator" and is_number(type):
                continue  # The parser takes `vector<int> a(n)` for a function too.
            if value and not self.text(declarator).startswith("&"):
                self.values(value, form, scope)
                type = self.expression(value, scope).type if type == "auto" else type
            scope[name] = "const " * bool(constant) + type
            self.resets[name] = "" if constant else self.reset(name, type, value)
            self.enlarge(declarator)
            if self.is_java and not value:  # javac would refuse a change that leaves it unset.
                zero = "0" if is_number(type) else "false" if type == "boolean" else "null"
                source.fittings += [Edit(end, end, f" = {zero}")] * is_local
                if constant:
                    source.fittings += [Edit(start + constant.start(), start + constant.end(), "")]
            elif is_local and not value and is_number(type.replace("[]", "")):
                use = re.search(rf"(&|>>)?\s*\b{re.escape(name)}\b(\s*=[^=])?", source.code[end:])
                if use and not any(use.groups()):
                    edit = Edit(end, end, " = {0}" if "[" in type else " = 0")
                    source.changes.append(Change(Family.RESET, (edit,)))
        if narrow := re.fullmatch(r"(int|short|float)(\[\])*", self.text(base)):
            self.widen(node, base.start_byte, narrow[1])

    def reset(self, name: str, type: str, value: Node | None) -> str:
        """A statement that starts the variable afresh, if there is one."""
        code, zero = self.source.code, "false" if "boolean" in type else "0"
        is_set = re.search(rf"[;{{}})e]\s*{re.escape(name)}\s*([-+*|^]?=|\+\+|--)", code)
        if (is_set or f"++{name};" in code) and (is_number(type) or type in ("bool", "boolean")):
            is_literal = value and _KINDS.get(value.type) in (Kind.NUMBER, Kind.TRUTH)
            return f"{name} = {self.text(value) if is_literal else zero};"
        if self.is_java and type in ("int[]", "long[]", "boolean[]"):
            return f"java.util.Arrays.fill({name}, {zero});"
        if type.endswith("[]") and re.search(r"include.*(string|stdc)", code):
            return f"memset({name}, 0, sizeof {name});"
        return f"{name}.clear();" if re.fullmatch(_CLEARABLE, type) else ""

    def enlarge(self, declarator: Node) -> None:
        for size in filter(None, (_child(node, "size") for node in _below(declarator))):
            larger = f"{(n := self.text(size))} + 1", f"2 * {n} + 1"
            for new in (int(n) + 5, int(n) * 10) if n.isdecimal() else larger:
                edit = Edit(size.start_byte, size.end_byte, str(new))
                self.source.changes.append(Change(Family.SIZE, (edit,)))

    def widen(self, node: Node, start: int, narrow: str) -> None:
        """Widen a declaration's type, with the formats that read and print its variables."""
        wide = "double" if narrow == "float" else "long" if self.is_java else "long long"
        names = {name for name, _, _ in self.declared(node)}
        edits = [Edit(start, start + len(narrow), wide)]
        for made in re.finditer(rf"(?<=new ){narrow}\b", self.text(node)):
            edits.append(Edit(node.start_byte + made.start(), node.start_byte + made.end(), wide))
        for call in (n for n in _below(node.parent or node) if n.type == "call_expression"):
            arguments = _child(call, "arguments")
            format, *values = (arguments and arguments.named_children) or [call]
            marks = re.finditer(r"%[-\d.]*(\w)", self.text(format))
            for mark, value in zip(marks, values, strict=False):
                first = re.search(r"\w+", self.text(value))
                if mark[1] in "dif" and first and first[0] in names:
                    at = format.start_byte + mark.start(1)
                    edits.append(Edit(at, at, "l" if mark[1] == "f" else "ll"))
        self.source.changes.append(Change(Family.WIDTH, tuple(edits)))

    def expression(self, node: Node, scope: Scope) -> Expression:
        kind, text = _KINDS.get(node.type, Kind.OTHER), self.text(node)
        name = _child(node, "operator", "field", "name", "function")
        children = [child for child in node.named_children if child != name]
        if kind is Kind.CALL:
            arguments = _child(node, "arguments")
            children = arguments.named_children if arguments else []
            name = name and (_child(name, "field", "name") or name)
        elif kind is Kind.STEP:
            name = next(child for child in node.children if not child.is_named)
        elif node.type in ("qualified_identifier", "sizeof_expression", "template_function"):
            children = []
        skipped = r".*(comment|type|type_\w+|_content|_fragment|character|escape_sequence)"
        parts = [self.expression(c, scope) for c in children if not re.fullmatch(skipped, c.type)]
        types, word, type = [part.type for part in parts], self.text(name), ""
        if kind is Kind.NAME:
            type = scope.get(text, "")
        elif kind is Kind.NUMBER:
            is_long = "long" if self.is_java else "long long"
            type = "double" if re.search("[.eE]", text) else is_long if text[-1] in "lL" else "int"
        elif kind is Kind.CHARACTER:
            type = "char"
        elif kind is Kind.INDEX and types:
            element = re.fullmatch(_CONTAINER, types[0].replace("string", "char[]"))
            type = element[element.lastindex or 0] if element else ""
        elif kind in (Kind.CALL, Kind.FIELD):
            is_generic = word in ("min", "max", "abs", "__gcd")
            type = _widest(types) if is_generic else self.members.get(word, "")
            type = "int" if self.is_java and type == "size_t" else type
        elif node.type == "cast_expression":
            type = next(self.declared(node))[1]
        elif kind in (Kind.ASSIGNMENT, Kind.STEP, Kind.GROUP) or word in ("<<", ">>"):
            type = types[0] if types else ""
        elif word in ("+", "-", "*", "/", "%", "&", "|", "^") and node.type != "pointer_expression":
            type = _widest(types)
        operator = slice(name.start_byte, name.end_byte) if name else slice(0)
        return Expression(kind, node.start_byte, node.end_byte, parts, type, operator)
