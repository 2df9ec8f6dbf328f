"""Classes as a libcst module."""

from collections.abc import Iterator

import libcst as cst

from layerdiff.catalog import Passing
from layerdiff.export import program
from layerdiff.export.program import Action, Form, Routine, Step, Term
from layerdiff.export.writing.classes import Class
from layerdiff.export.writing.expressions import TIGHT_EQUAL, flat, spelling
from layerdiff.export.writing.naming import is_plain_name
from layerdiff.export.writing.wrapping import WIDTH, expression, line_break, width_of

_UPDATES: dict[str, type[cst.BaseAugOp]] = {
    "+": cst.AddAssign,
    "-": cst.SubtractAssign,
    "*": cst.MultiplyAssign,
    "/": cst.DivideAssign,
    "//": cst.FloorDivideAssign,
    "%": cst.ModuloAssign,
    "**": cst.PowerAssign,
    "@": cst.MatrixMultiplyAssign,
    "&": cst.BitAndAssign,
    "|": cst.BitOrAssign,
    "^": cst.BitXorAssign,
    "<<": cst.LeftShiftAssign,
    ">>": cst.RightShiftAssign,
}
_STANDARD_IMPORTS = {
    "math": "import math",
    "OrderedDict": "from collections import OrderedDict",
    "dataclass": "from dataclasses import dataclass",
    "NamedTuple": "from typing import NamedTuple",
}
_TORCH_IMPORTS = {
    "torch": "import torch",
    "F": "import torch.nn.functional as F",
    "nn": "from torch import nn",
}


Statement = cst.SimpleStatementLine | cst.BaseCompoundStatement


def module_source(classes: list[Class], description: list[str]) -> str:
    terms = [term for item in classes for term in item.terms]
    records = {term.name: term for term in terms if term.form is Form.RECORD}
    used = {spelling(term.name).partition(".")[0] for term in terms if term.form is Form.GLOBAL}
    used |= {"dataclass" if term.value else "NamedTuple" for term in records.values()}
    body: list[Statement] = [_docstring(description)]
    for imports in (_STANDARD_IMPORTS, _TORCH_IMPORTS):
        lines = [cst.parse_statement(line) for name, line in imports.items() if name in used]
        body += [_spaced(line, 0 if position else 1) for position, line in enumerate(lines)]
    body += [_spaced(_record(term), 2) for term in records.values()]
    body += [_spaced(_class(item), 2) for item in classes]
    return cst.Module(body).code


def _docstring(lines: list[str]) -> cst.SimpleStatementLine:
    text = "\n".join(
        repr(line + "'\"")[1:-4].replace("\\'", "'").replace('"', '\\"') for line in lines
    )
    return cst.SimpleStatementLine([cst.Expr(cst.SimpleString(f'"""{text}\n"""'))])


def _spaced(statement: Statement, blank_lines: int) -> Statement:
    return statement.with_changes(leading_lines=[cst.EmptyLine(indent=False)] * blank_lines)


def _record(term: Term) -> cst.ClassDef:
    fields = [
        cst.AnnAssign(cst.Name(part.name), cst.Annotation(cst.Name("object")))
        for part in term.parts
    ]
    body = cst.IndentedBlock([cst.SimpleStatementLine([field]) for field in fields])
    if term.value:
        decorators = [cst.Decorator(cst.Name("dataclass"))]
        return cst.ClassDef(cst.Name(term.name), body, decorators=decorators)
    return cst.ClassDef(cst.Name(term.name), body, [cst.Arg(cst.Name("NamedTuple"))])


def _class(item: Class) -> cst.ClassDef:
    base, *arguments = item.base.parts
    inherited = program.attribute(program.call(program.dotted("builtins.super")), "__init__")
    first = Step(Action.ASSIGN, program.call(inherited, *arguments))
    methods = [_method(item.constructor, [first, *item.constructor.body])]
    if item.methods and not (arguments or item.constructor.body):
        methods = []
    for method in item.methods:
        methods.append(_spaced(_method(method, method.body), 1 if methods else 0))
    return cst.ClassDef(cst.Name(item.name), cst.IndentedBlock(methods), [cst.Arg(flat(base))])


def _method(routine: Routine, body: list[Step]) -> Statement:
    listed: dict[Passing, list[cst.Param]] = {passing: [] for passing in Passing}
    listed[Passing.POSITIONAL].append(cst.Param(cst.Name("self")))
    for slot in routine.slots:
        parameter = cst.Param(cst.Name(slot.variable.name))
        if slot.default:
            parameter = parameter.with_changes(equal=TIGHT_EQUAL, default=flat(slot.default))
        listed[slot.passing].append(parameter)
    parameters = cst.Parameters(
        listed[Passing.POSITIONAL],
        next(iter(listed[Passing.VARIADIC]), cst.MaybeSentinel.DEFAULT),
        listed[Passing.KEYWORD],
    )
    method = cst.FunctionDef(cst.Name(routine.name), parameters, _block(body, 2))
    if width_of(parameters) + len(f"    def {routine.name}():") <= WIDTH:
        return method
    every = [*listed[Passing.POSITIONAL], *listed[Passing.VARIADIC], *listed[Passing.KEYWORD]]
    for parameter in every:
        comma = cst.Comma(whitespace_after=line_break(parameter is not every[-1]))
        parameters = _with_comma(parameters, parameter.name.value, comma)
    return method.with_changes(params=parameters, whitespace_before_params=line_break(1))


def _with_comma(parameters: cst.Parameters, name: str, comma: cst.Comma) -> cst.Parameters:
    found = (
        child
        for child in parameters.children
        if isinstance(child, cst.Param) and child.name.value == name
    )
    return parameters.with_deep_changes(next(found), comma=comma)


def _block(body: list[Step], level: int) -> cst.IndentedBlock:
    return cst.IndentedBlock(list(_statements(body, level)))


def _statements(body: list[Step], level: int) -> Iterator[Statement]:
    for step in body:
        if step.action is Action.IF:
            yield _branch(step, level)
        elif step.action is Action.WITH:
            yield cst.With([cst.WithItem(flat(step.value))], _block(step.body, level + 1))
        elif step.action is Action.FOR:
            assert step.target
            yield cst.For(_target(step.target), flat(step.value), _block(step.body, level + 1))
        else:
            yield cst.SimpleStatementLine([_simple(step, level)])


def _branch(step: Step, level: int) -> cst.If:
    otherwise: cst.If | cst.Else | None = None
    if len(step.otherwise) == 1 and step.otherwise[0].action is Action.IF:
        otherwise = _branch(step.otherwise[0], level)
    elif step.otherwise:
        otherwise = cst.Else(_block(step.otherwise, level + 1))
    test = expression(step.value, WIDTH - 4 * level - len("elif :"), level)
    return cst.If(test, _block(step.body, level + 1), otherwise)


def _target(term: Term) -> cst.BaseAssignTargetExpression:
    node = _bare(flat(term))
    assert isinstance(node, cst.BaseAssignTargetExpression)
    return node


def _bare(node: cst.BaseExpression) -> cst.BaseExpression:
    """A tuple on one line needs no parentheses as a target or a result."""
    if isinstance(node, cst.Tuple) and len(node.elements) > 1:
        if isinstance(node.lpar[0].whitespace_after, cst.SimpleWhitespace):
            return node.with_changes(lpar=[], rpar=[])
    return node


def _simple(step: Step, level: int) -> cst.BaseSmallStatement:
    def after(used: int, term: Term = step.value) -> cst.BaseExpression:
        return expression(term, WIDTH - 4 * level - used, level)

    target = step.target
    match step.action:
        case Action.RETURN:
            return cst.Return(_bare(after(len("return "))))
        case Action.ASSERT:
            return cst.Assert(after(len("assert ")))
        case Action.RAISE:
            error = program.dotted(f"builtins.{step.sign}")
            raised = program.call(error, step.value) if step.value.value else error
            return cst.Raise(after(len("raise "), raised))
    if target is None:
        return cst.Expr(after(0))
    if target.form is Form.ATTRIBUTE and not is_plain_name(target.name):
        setting = program.dotted("builtins.setattr"), target.parts[0], program.constant(target.name)
        return cst.Expr(after(0, program.call(*setting, step.value)))
    left = _target(target)
    if step.action is Action.UPDATE:
        return cst.AugAssign(left, _UPDATES[step.sign](), after(width_of(left) + 5))
    return cst.Assign([cst.AssignTarget(left)], after(width_of(left) + 3))
