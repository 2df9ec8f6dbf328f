"""Rewrite the syntax of Python 3.12 to 3.14 so that an older `ast` reads it, on the same lines.

    class Net[T](Base):        class Net   (Base):
    type Width = int           Width      = int
    except A, B:               except(A, B):
    f"{names["net"]}"          f"{names['net']}"
    f"{"\\n".join(rows)}"       '{}'.format(("\\n".join(rows)))
    t"{name}"                  __template__('{}',(name))

`parsing.py` runs this file as a program: source on standard input, JSON on standard output.
"""

import ast
import faulthandler
import json
import re
import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

import libcst as cst

# Far beyond the few seconds that a file of ten thousand lines takes.
_SECONDS_ALLOWED = 30

_Interpolated = cst.FormattedString | cst.TemplatedString
_String = _Interpolated | cst.ConcatenatedString
_Field = cst.FormattedStringExpression | cst.TemplatedStringExpression
_Definition = TypeVar("_Definition", cst.FunctionDef, cst.ClassDef)
_Handler = TypeVar("_Handler", cst.ExceptHandler, cst.ExceptStarHandler)

_NO_SPACE = cst.SimpleWhitespace("")


def rewrite(text: str) -> str:
    return cst.parse_module(text).visit(_Rewriter()).code


class _Rewriter(cst.CSTTransformer):
    def on_visit(self, node: cst.CSTNode) -> bool:
        # Adjacent strings are rewritten as one, since a call cannot be one of their pieces.
        return not isinstance(node, _String)

    def on_leave(self, original_node: cst.CSTNode, updated_node: cst.CSTNode) -> cst.CSTNode:  # type: ignore[override]
        match updated_node:
            case cst.FunctionDef():
                return _without_type_parameters(updated_node)
            case cst.ClassDef():
                return _without_type_parameters(updated_node)
            case cst.TypeAlias():
                return _as_assignment(updated_node)
            case cst.ExceptHandler():
                return _parenthesised(updated_node, "whitespace_after_except")
            case cst.ExceptStarHandler():
                return _parenthesised(updated_node, "whitespace_after_star")
            case cst.FormattedString() | cst.TemplatedString() | cst.ConcatenatedString():
                return _older_string(updated_node)
        return updated_node


def _code(*nodes: object) -> str:
    module = cst.Module(body=[])
    return "".join(module.code_for_node(node) for node in nodes if isinstance(node, cst.CSTNode))


def _blank(code: str) -> cst.SimpleWhitespace:
    """Whitespace that covers the same lines and bytes."""
    return cst.SimpleWhitespace("\\\n".join(" " * len(line.encode()) for line in code.split("\n")))


def _without_type_parameters(node: _Definition) -> _Definition:
    if node.type_parameters is None:
        return node
    gap = _code(
        node.whitespace_after_name, node.type_parameters, node.whitespace_after_type_parameters
    )
    return node.with_changes(
        type_parameters=None,
        whitespace_after_name=_blank(gap),
        whitespace_after_type_parameters=_NO_SPACE,
    )


def _as_assignment(node: cst.TypeAlias) -> cst.Assign:
    gap = "type" + _code(
        node.whitespace_after_type,
        node.whitespace_after_name,
        node.type_parameters,
        node.whitespace_after_type_parameters,
    )
    target = cst.AssignTarget(node.name, _blank(gap), node.whitespace_after_equals)
    return cst.Assign([target], node.value, node.semicolon)


def _parenthesised(node: _Handler, space_before: str) -> _Handler:
    if not isinstance(node.type, cst.Tuple) or node.type.lpar:
        return node
    # The bracket takes the place of a space, so the names keep their columns.
    space = cst.SimpleWhitespace(getattr(node, space_before).value.removesuffix(" "))
    names = node.type.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    return node.with_changes(type=names, **{space_before: space})


def _older_string(node: _String) -> cst.BaseExpression:
    if _host_accepts(node):
        return node
    requoted = node.visit(_Requoter())
    assert isinstance(requoted, _String)
    return requoted if _host_accepts(requoted) else _as_call(node)


def _host_accepts(node: cst.CSTNode) -> bool:
    try:
        ast.parse(f"({_code(node)})")
    except SyntaxError:
        return False
    return True


class _Requoter(cst.CSTTransformer):
    """Give strings inside an f-string the other quote: that keeps the tree and every column."""

    def __init__(self) -> None:
        self.outer_quotes: list[str] = []

    def visit_FormattedString(self, node: cst.FormattedString) -> None:
        self.outer_quotes.append(node.quote)

    def leave_FormattedString(
        self, original_node: cst.FormattedString, updated_node: cst.FormattedString
    ) -> cst.FormattedString:
        self.outer_quotes.pop()
        return updated_node

    def visit_FormattedStringExpression(self, node: cst.FormattedStringExpression) -> bool:
        # `{x["a"]=}` prints its own source, quotes included.
        return node.equal is None

    def leave_SimpleString(
        self, original_node: cst.SimpleString, updated_node: cst.SimpleString
    ) -> cst.SimpleString:
        content = updated_node.raw_value
        if updated_node.quote not in self.outer_quotes or re.search("['\"]", content):
            return updated_node
        quote = "'" if updated_node.quote == '"' else '"'
        return cst.SimpleString(f"{updated_node.prefix}{quote}{content}{quote}")


def _as_call(node: _String) -> cst.BaseExpression:
    """Spell the string as `str.format`, with each field's expression on the line it was on."""
    call = _Call()
    call.add_string(node)
    template, arguments = repr(call.template), "".join(call.arguments)
    if any(isinstance(piece, cst.TemplatedString) for piece in _pieces(node)):
        # A t-string is no `str`, so it becomes a call of a name that nothing defines.
        code = f"__template__({template},{arguments})"
    else:
        code = f"{template}.format({arguments})"
    return cst.parse_expression(code)


def _pieces(node: cst.BaseExpression) -> Iterator[cst.BaseExpression]:
    while isinstance(node, cst.ConcatenatedString):
        yield node.left
        node = node.right
    yield node


class _Call:
    """Collects the template of a string, and its arguments among the newlines between them."""

    def __init__(self) -> None:
        self.template = ""
        self.arguments: list[str] = []

    def add_string(self, node: cst.BaseExpression) -> None:
        self._skip(*node.lpar)
        if isinstance(node, cst.ConcatenatedString):
            self.add_string(node.left)
            self._skip(node.whitespace_between)
            self.add_string(node.right)
        elif isinstance(node, cst.SimpleString):
            self._add_text(str(node.evaluated_value))
            self._skip(node)
        elif isinstance(node, _Interpolated):
            self._add_parts(node, node.parts)
        self._skip(*node.rpar)

    def _add_parts(self, string: _Interpolated, parts: Sequence[cst.CSTNode]) -> None:
        for part in parts:
            if isinstance(part, _Field):
                self._add_field(string, part)
                continue
            text = _code(part).replace("{{", "{").replace("}}", "}")
            # The underscore keeps a last quote or backslash away from the closing quote.
            raw = "r" if "r" in string.prefix else ""
            self._add_text(ast.literal_eval(f"{raw}{string.quote}{text}_{string.quote}")[:-1])
            self._skip(part)

    def _add_field(self, string: _Interpolated, field: _Field) -> None:
        conversion = field.conversion
        if field.equal:
            self._add_text(_code(field.whitespace_before_expression, field.expression, field.equal))
            conversion = conversion or ("r" if field.format_spec is None else None)
        self._skip(field.whitespace_before_expression)
        self.arguments.append(f"({_code(field.expression.visit(_Rewriter()))}),")
        self._skip(field.equal, field.whitespace_after_expression)
        self.template += f"{{!{conversion}" if conversion else "{"
        if field.format_spec:
            self.template += ":"
            self._add_parts(string, field.format_spec)
        self.template += "}"

    def _add_text(self, text: str) -> None:
        self.template += text.replace("{", "{{").replace("}", "}}")

    def _skip(self, *nodes: object) -> None:
        self.arguments.append("\n" * _code(*nodes).count("\n"))


def main() -> None:
    # This watchdog is a native thread: it fires inside the parser too, and if the parent has gone.
    faulthandler.dump_traceback_later(_SECONDS_ALLOWED, exit=True)
    text = sys.stdin.buffer.read().decode()
    try:
        rewritten = rewrite(text)
    except cst.ParserSyntaxError as error:
        message = re.sub(r"^parser error: | at byte range .*", "", error.message)
        json.dump({"error": message[:1].lower() + message[1:], "line": error.raw_line}, sys.stdout)
        return
    if rewritten.count("\n") != text.count("\n"):
        sys.exit("The rewrite moved lines, so its spans would point at the wrong code.")
    json.dump({"text": rewritten}, sys.stdout)


if __name__ == "__main__":
    main()
