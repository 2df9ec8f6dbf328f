"""A definition as lists of statements, reduced to what gives them their meaning.

Comments, docstrings, formatting and annotations are gone. Local and global names are kept apart
as tokens, so that a comparison can see through a renamed local or an import alias.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import msgspec

from layerdiff.source.files import Definition
from layerdiff.source.syntax import (
    Comprehension,
    FunctionNode,
    ImportNode,
    bound_names,
    dotted_parts,
    is_inert,
    parameters,
    statements_in,
)


class Local(NamedTuple):
    name: str


class Reference(NamedTuple):
    """A dotted global name. `imported` is the import inside the function that binds it."""

    parts: tuple[str, ...]
    imported: tuple[ImportNode, ast.alias] | None = None


Token = str | Local | Reference


@dataclass(eq=False)
class Line:
    """A simple statement, a decorator, or the heading of a compound statement."""

    statement: ast.stmt
    position: str
    """The blocks around it, such as `If.orelse/For.body`."""
    decorator: ast.expr | None = None
    tokens: list[Token] = field(default_factory=list)
    leaves: list[ast.expr] = field(default_factory=list)
    """The names and constants that evaluating all of it reads."""
    attributes: set[str] = field(default_factory=set)
    """The attribute names that it may use, strings included for the sake of `getattr`."""

    @cached_property
    def references(self) -> list[Reference]:
        return [token for token in self.tokens if isinstance(token, Reference)]


class Unit(msgspec.Struct, eq=False):
    """A function or method, or all of a definition that lies outside them."""

    name: str
    function: FunctionNode | None
    lines: list[Line] = msgspec.field(default_factory=list)


Outline = dict[str, Unit]
"""Units by name, so the order of methods means nothing. `""` is what lies outside functions."""

_outlines: WeakKeyDictionary[Definition, Outline] = WeakKeyDictionary()
_Scope = dict[str, Token]
_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")
_DOTTED = (ast.Name, ast.Attribute)
_MEANINGLESS = frozenset(
    {"annotation", "returns", "type_comment", "type_params", "ctx", "kind", "decorator_list"}
)


def outline(definition: Definition) -> Outline:
    if definition not in _outlines:
        units = {"": Unit("", None)}
        body = [*definition.statements, *definition.other_statements]
        _Outliner(definition.name, units).block(body, units[""], "", {})
        if (
            sum(
                isinstance(item, ast.Assign) and isinstance(item.targets[0], ast.Name)
                for item in definition.statements
            )
            > 1
        ):
            # What is defined between two assignments sees the first, so their places count.
            for line in units[""].lines:
                line.position += definition.file.defined_above(line.statement)
        if names := definition.fillers[0]:
            references: list[Token] = [Reference((name,)) for name in names]
            units[""].lines.append(Line(copy.copy(definition.bindings[0]), "", None, references))
        _outlines[definition] = units
    return _outlines[definition]


def lines_of(definition: Definition) -> Iterator[Line]:
    return (line for unit in outline(definition).values() for line in unit.lines)


def is_filler(definition: Definition, line: Line) -> bool:
    """Whether it is the line that `outline` adds to a global, to name the code that writes it."""
    return bool(definition.fillers[0]) and line is outline(definition)[""].lines[-1]


def tokens_of(expression: ast.expr) -> list[Token]:
    line = Line(ast.Pass(), "")
    _Tokenizer(line, "").visit(expression, {})
    return line.tokens


class _Outliner(msgspec.Struct):
    name: str
    units: Outline
    has_fields: bool = False

    def block(self, body: list[ast.stmt], unit: Unit, position: str, scope: _Scope) -> None:
        for statement in body:
            if is_inert(statement) or (unit.function and isinstance(statement, ImportNode)):
                continue
            if isinstance(statement, ast.AnnAssign) and statement.value is None:
                if unit.function or not self.has_fields:
                    continue
            elif isinstance(statement, ast.ClassDef):
                self.has_fields = _has_fields(statement)
            self._statement(statement, unit, position, scope)

    def _statement(self, statement: ast.stmt, unit: Unit, position: str, scope: _Scope) -> None:
        inner = scope
        if isinstance(statement, FunctionNode):
            inner = scope | _function_scope(statement)
            if unit.function is None:
                unit = self._new_unit(statement)
        for decorator in getattr(statement, "decorator_list", ()):
            unit.lines.append(Line(statement, position, decorator, ["@"]))
            _Tokenizer(unit.lines[-1], self.name).visit(decorator, scope)
        unit.lines.append(Line(statement, position))
        _Tokenizer(unit.lines[-1], self.name).heading(
            statement, scope, self.has_fields and not unit.function
        )
        for block in filter(statement._fields.__contains__, _BLOCKS):
            place = f"{position}/{type(statement).__name__}.{block}"
            for index, child in enumerate(getattr(statement, block)):
                if isinstance(child, ast.stmt):
                    self.block([child], unit, place, inner)
                else:
                    self.block(child.body, unit, f"{place}{index}", inner)

    def _new_unit(self, function: FunctionNode) -> Unit:
        # Overloads and property setters share a name.
        name = "()" if function.name == self.name else function.name
        while name in self.units:
            name += "'"
        self.units[name] = Unit(name, function)
        return self.units[name]


def _has_fields(node: ast.ClassDef) -> bool:
    """Whether annotations in this class body declare constructor arguments."""
    text = " ".join(ast.unparse(part) for part in (*node.decorator_list, *node.bases))
    return any(word in text for word in ("dataclass", "NamedTuple", "BaseModel", "Config", "attr"))


def _function_scope(function: FunctionNode) -> _Scope:
    scope: _Scope = {name: Local(name) for name in bound_names(function.body)}
    for node in statements_in(function.body):
        if isinstance(node, ImportNode):
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                scope[name] = Reference((name,), (node, alias))
    # Callers can pass parameters by name, so renaming one is an edit.
    return scope | {parameter.arg: parameter.arg for parameter in parameters(function.args)}


class _Tokenizer(msgspec.Struct):
    line: Line
    own_name: str

    def heading(self, statement: ast.stmt, scope: _Scope, is_field: bool) -> None:
        tokens = self.line.tokens
        match statement:
            case ast.AnnAssign(target=target, value=value):
                tokens += ["field"] if is_field else []
                self._fields(ast.Assign([target], value or ast.Name("", ast.Store())), scope)
            case ast.Import([alias]) | ast.ImportFrom(names=[alias]):
                tokens.append(Reference((alias.name,), (statement, alias)))
            case _:
                self._fields(statement, scope)

    def visit(self, node: ast.AST, scope: _Scope) -> None:
        if isinstance(node, _DOTTED) and (parts := dotted_parts(node)):
            self._name(node, parts, scope)
            return
        if type(node) is ast.Constant:
            self.line.tokens.append(hex(value) if type(value := node.value) is int else repr(value))
            self.line.leaves.append(node)
            if isinstance(value, str):
                self.line.attributes.add(value)
            return
        match node:
            case ast.Call(ast.Name("super"), [ast.Name(name), ast.Name("self" | "cls")]):
                if name == self.own_name:
                    node = copy.copy(node)
                    node.args = []
            case ast.Subscript(ast.Call(ast.Name("globals"), []), ast.Constant(str(name))):
                if "globals" not in scope:  # One global by its name, and not all of them.
                    self.line.tokens += ["globals", Reference((name,))]
                    self.line.leaves.append(node.slice)
                    return
            case ast.Attribute(attr=attribute):
                self.line.attributes.add(attribute)
            case ast.Lambda():
                scope = scope | {item.arg: Local(item.arg) for item in parameters(node.args)}
            case _ if isinstance(node, Comprehension):
                names = bound_names([ast.Expr(loop.target) for loop in node.generators])
                # The first iterable is evaluated outside, where its name may still be a global.
                self.visit(node.generators[0].iter, scope)
                scope = scope | {name: Local(name) for name in names}
        self._fields(node, scope)

    def _name(self, node: ast.Name | ast.Attribute, parts: tuple[str, ...], scope: _Scope) -> None:
        token = scope.get(parts[0])
        if token is None or isinstance(token, Reference):
            self.line.tokens.append(Reference(parts, token.imported if token else None))
        else:
            self.line.tokens.append(token)
            self.line.tokens += map(".".__add__, parts[1:])
        self.line.attributes.update(parts[1:])
        root: ast.expr = node
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and isinstance(root.ctx, ast.Load):
            self.line.leaves.append(root)

    def _fields(self, node: ast.AST, scope: _Scope) -> None:
        tokens = self.line.tokens
        tokens.append(f"{type(node).__name__}(")
        for name in _meaningful(node._fields):
            value: Any = getattr(node, name, None)
            # Its own name is how a definition is found, and no part of what it says.
            if type(value) is str and value == self.own_name and isinstance(node, ast.stmt):
                continue
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, ast.AST):
                    if not isinstance(item, ast.stmt):
                        self.visit(item, scope)
                elif isinstance(bound := scope.get(item), Local) and _binds(node):
                    tokens.append(bound)
                else:
                    tokens.append(repr(item))
            tokens.append(";")
        tokens.append(")")


@cache
def _meaningful(fields: tuple[str, ...]) -> list[str]:
    return [name for name in fields if name not in _MEANINGLESS]


def _binds(node: ast.AST) -> bool:
    """Whether the strings of this node are names that it binds."""
    return isinstance(node, ast.arg | ast.ExceptHandler | FunctionNode | ast.Nonlocal)
