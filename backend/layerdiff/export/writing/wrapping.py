"""Breaks the expressions that would not fit in a line."""

from collections.abc import Sequence
from typing import TypeVar

import libcst as cst

from layerdiff.export import program
from layerdiff.export.program import Form, Term
from layerdiff.export.writing.expressions import (
    ATOM,
    DISPLAYS,
    argument,
    comprehension,
    display,
    flat,
    items_of,
    spelled_out,
    value_of,
)

WIDTH = 100
_EMPTY = cst.Module([])

Item = TypeVar("Item", cst.Arg, cst.BaseElement, cst.DictElement)


def width_of(node: cst.CSTNode) -> int:
    return len(_EMPTY.code_for_node(node))


def line_break(depth: int) -> cst.ParenthesizedWhitespace:
    """A new line, `depth` levels further in than the statement."""
    return cst.ParenthesizedWhitespace(indent=True, last_line=cst.SimpleWhitespace("    " * depth))


def expression(term: Term, room: int, level: int, depth: int = 0) -> cst.BaseExpression:
    """`room` is what is left of the first line, of a statement that is `level` blocks deep."""
    node = flat(term)
    if width_of(node) <= room:
        return node
    inner = WIDTH - 4 * (level + depth + 1)
    term = spelled_out(term)
    is_long_chain = isinstance(node, cst.Call) and width_of(node.func) > max(room, inner // 2)
    if term.form in DISPLAYS and items_of(term) and (_is_chain(term) or not is_long_chain):
        return _opened(term, room, level, depth)
    if term.form is Form.STARRED or (term.form in (Form.CONSTANT, Form.GLOBAL, Form.VARIABLE)):
        return node
    if term.form is Form.REPEAT:
        item = expression(term.parts[0], inner, level, depth + 1)
        listed = comprehension(term, item)
        return cst.ListComp(
            item,
            listed.for_in.with_changes(whitespace_before=line_break(depth + 1)),
            cst.LeftSquareBracket(line_break(depth + 1)),
            cst.RightSquareBracket(line_break(depth)),
        )
    if width_of(node) > inner:
        node = _split(node, line_break(depth + 1))
    return node.with_changes(
        lpar=[cst.LeftParen(line_break(depth + 1))], rpar=[cst.RightParen(line_break(depth))]
    )


def _split(node: cst.BaseExpression, space: cst.ParenthesizedWhitespace) -> cst.BaseExpression:
    """With a new line before each of its outermost operators or methods."""
    match node:
        case cst.BinaryOperation(left=left) | cst.BooleanOperation(left=left):
            is_run = isinstance(left, type(node)) and type(left.operator) is type(node.operator)
            operator = node.operator.with_changes(whitespace_before=space)
            first = _split(left, space) if is_run and not left.lpar else left
            return node.with_changes(left=first, operator=operator)
        case cst.IfExp():
            otherwise = node.orelse
            return node.with_changes(
                orelse=_split(otherwise, space) if isinstance(otherwise, cst.IfExp) else otherwise,
                whitespace_before_if=space,
                whitespace_before_else=space,
            )
        case cst.Call(func=cst.Attribute(value=owner) as method) if (
            isinstance(owner, cst.Call) or owner.lpar
        ):
            dot = cst.Dot(whitespace_before=space)
            first = owner if owner.lpar else _split(owner, space)
            return node.with_changes(func=method.with_changes(value=first, dot=dot))
    return node


def _opened(term: Term, room: int, level: int, depth: int) -> cst.BaseExpression:
    """With its items on the next line if they fit there, else each on its own."""
    inner = WIDTH - 4 * (level + depth + 1)
    items = items_of(term)
    if term.form is Form.CALL and len(items) == 1 and _hugs(items[0]):
        callee = flat(term.parts[0], ATOM)
        return cst.Call(callee, [cst.Arg(expression(items[0], 0, level, depth))])
    labels = [width_of(argument(item, cst.Name("_"))) - 1 for item in items]
    if term.form is Form.DICT:
        labels = [width_of(flat(key)) + 2 for key in term.parts[::2]]
    values = [value_of(item) for item in items]
    is_one_line = term.form is Form.CALL and inner + 2 >= sum(
        width_of(flat(value)) + label + 2 for value, label in zip(values, labels, strict=True)
    )
    nodes = [
        flat(value) if is_one_line else expression(value, inner - label - 1, level, depth + 1)
        for value, label in zip(values, labels, strict=True)
    ]
    node = display(term, nodes)
    opening, closing = line_break(depth + 1), line_break(depth)

    def broken(elements: Sequence[Item]) -> list[Item]:
        space = cst.SimpleWhitespace(" ") if is_one_line else opening
        between: cst.Comma = cst.Comma(whitespace_after=space)
        *first, last = elements
        ending = last.with_changes(comma=cst.Comma(whitespace_after=closing))
        if is_one_line:
            ending = last.with_changes(whitespace_after_arg=closing)
        return [*(element.with_changes(comma=between) for element in first), ending]

    match node:
        case cst.Call():
            callee = (
                expression(term.parts[0], room - 1, level, depth) if _is_chain(term) else node.func
            )
            return cst.Call(callee, broken(node.args), whitespace_before_args=opening)
        case cst.List():
            return cst.List(broken(node.elements), cst.LeftSquareBracket(opening))
        case cst.Dict():
            elements = [item for item in node.elements if isinstance(item, cst.DictElement)]
            return cst.Dict(broken(elements), cst.LeftCurlyBrace(opening))
    assert isinstance(node, cst.Tuple)
    return cst.Tuple(broken(node.elements), [cst.LeftParen(opening)])


def _is_chain(term: Term) -> bool:
    return term.form is Form.CALL and term.parts[0].form is Form.CALL


def _hugs(item: Term) -> bool:
    is_ordered = item.form is Form.CALL and item.parts[0].name == program.ORDERED
    return is_ordered or item.form in (Form.LIST, Form.DICT, Form.REPEAT)
