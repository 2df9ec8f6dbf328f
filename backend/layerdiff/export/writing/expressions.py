"""Terms as libcst expressions, each on one line."""

import math

import libcst as cst

from layerdiff import catalog
from layerdiff.export import program
from layerdiff.export.program import Form, Term
from layerdiff.export.writing.naming import is_plain_name

TIGHT_EQUAL = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))
_CONDITIONAL, _OR, _AND, _NOT, _COMPARISON = range(5)
_UNARY, _POWER, ATOM = 11, 12, 13
_BINARY: dict[str, tuple[int, type[cst.BaseBinaryOp]]] = {
    "|": (5, cst.BitOr),
    "^": (6, cst.BitXor),
    "&": (7, cst.BitAnd),
    "<<": (8, cst.LeftShift),
    ">>": (8, cst.RightShift),
    "+": (9, cst.Add),
    "-": (9, cst.Subtract),
    "*": (10, cst.Multiply),
    "/": (10, cst.Divide),
    "//": (10, cst.FloorDivide),
    "%": (10, cst.Modulo),
    "@": (10, cst.MatrixMultiply),
    "**": (_POWER, cst.Power),
}
_COMPARISONS: dict[str, type[cst.BaseCompOp]] = {
    "<": cst.LessThan,
    "<=": cst.LessThanEqual,
    ">": cst.GreaterThan,
    ">=": cst.GreaterThanEqual,
    "==": cst.Equal,
    "!=": cst.NotEqual,
    "is": cst.Is,
    "is not": cst.IsNot,
    "in": cst.In,
    "not in": cst.NotIn,
}
_SIGNS: dict[str, type[cst.BaseUnaryOp]] = {"-": cst.Minus, "+": cst.Plus, "~": cst.BitInvert}
DISPLAYS = (Form.CALL, Form.RECORD, Form.TUPLE, Form.LIST, Form.DICT)


def spelling(name: str) -> str:
    """A dotted name as people write it."""
    last = name.rpartition(".")[2]
    if name.startswith("torch.nn.") and catalog.canonical(f"torch.nn.{last}") == name:
        return f"nn.{last}"
    if name.startswith("torch.nn.functional."):
        return f"F.{last}"
    return last if name.startswith(("builtins.", "collections.")) else name


def items_of(term: Term) -> list[Term]:
    if term.form is Form.DICT:
        return list(term.parts[1::2])
    parts = term.parts[1:] if term.form is Form.CALL else term.parts
    return [part for part in parts if not _is_default(part)]


def _is_default(item: Term) -> bool:
    return item.form is Form.KEYWORD and len(item.parts) == 2 and item.parts[0] == item.parts[1]


def value_of(item: Term) -> Term:
    if item.form is Form.KEYWORD and not is_plain_name(item.name):
        return Term(Form.DICT, parts=(program.constant(item.name), item.parts[0]))
    return item.parts[0] if item.form in (Form.KEYWORD, Form.STARRED) else item


def argument(item: Term, value: cst.BaseExpression) -> cst.Arg:
    if item.form is not Form.KEYWORD:
        return cst.Arg(value, star="*" if item.form is Form.STARRED else "")
    if is_plain_name(item.name):
        return cst.Arg(value, cst.Name(item.name), TIGHT_EQUAL)
    return cst.Arg(value, star="**")


def display(term: Term, nodes: list[cst.BaseExpression]) -> cst.BaseExpression:
    pairs = list(zip(items_of(term), nodes, strict=True))
    if term.form is Form.DICT:
        return cst.Dict(list(map(cst.DictElement, map(flat, term.parts[::2]), nodes)))
    if term.form in (Form.CALL, Form.RECORD):
        callee = flat(term.parts[0], ATOM) if term.form is Form.CALL else cst.Name(term.name)
        return cst.Call(callee, [argument(*pair) for pair in pairs])
    elements = [
        cst.StarredElement(node if node.lpar else _grouped(node, value_of(item), ATOM))
        if item.form is Form.STARRED
        else cst.Element(node)
        for item, node in pairs
    ]
    return cst.Tuple(elements) if term.form is Form.TUPLE else cst.List(elements)


def comprehension(term: Term, item: cst.BaseExpression) -> cst.ListComp:
    rounds = cst.Call(cst.Name("range"), [cst.Arg(flat(term.parts[1]))])
    return cst.ListComp(item, cst.CompFor(cst.Name("_"), rounds))


def spelled_out(term: Term) -> Term:
    """Terms that have no syntax of their own, as those that do."""
    value = term.value
    if term.form is Form.CONSTANT and isinstance(value, tuple):
        return Term(Form.TUPLE, parts=tuple(map(program.constant, value)))
    if term.form is Form.CONSTANT and isinstance(value, float) and not math.isfinite(value):
        return _builtin("float", program.constant(repr(value)))
    if term.form is Form.CONSTANT and isinstance(value, complex):
        return _builtin("complex", program.constant(value.real), program.constant(value.imag))
    if term.form is Form.SLICE:
        return _builtin("slice", *term.parts)
    if term.form is Form.ATTRIBUTE and not is_plain_name(term.name):
        return _builtin("getattr", term.parts[0], program.constant(term.name))
    if term.form is Form.INHERITED:
        return program.attribute(_builtin("super"), "forward")
    return term


def _builtin(name: str, *arguments: Term) -> Term:
    return program.call(program.dotted(f"builtins.{name}"), *arguments)


def _precedence(term: Term) -> int:
    if term.form is Form.CONSTANT:
        return _UNARY if term.name.startswith("-") and term.name != "-inf" else ATOM
    if term.form is not Form.OPERATOR:
        return _CONDITIONAL if term.form is Form.CONDITIONAL else ATOM
    if term.name in ("or", "and", "not"):
        return {"or": _OR, "and": _AND, "not": _NOT}[term.name]
    if len(term.parts) == 1:
        return _UNARY
    return _BINARY[term.name][0] if term.name in _BINARY else _COMPARISON


def _grouped(node: cst.BaseExpression, term: Term, least: int) -> cst.BaseExpression:
    is_loose = _precedence(term) < least
    return node.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()]) if is_loose else node


def flat(term: Term, least: int = 0) -> cst.BaseExpression:
    """On one line, in parentheses if it binds more loosely than `least`."""
    return _grouped(_flat(spelled_out(term)), term, least)


def _flat(term: Term) -> cst.BaseExpression:
    parts = term.parts
    match term.form:
        case Form.CONSTANT:
            return _literal(term.value)
        case Form.VARIABLE:
            return cst.Name(term.name)
        case Form.GLOBAL:
            first, *rest = spelling(term.name).split(".")
            node: cst.BaseExpression = cst.Name(first)
            for name in rest:
                node = cst.Attribute(node, cst.Name(name))
            return node
        case Form.ATTRIBUTE:
            is_number = parts[0].form is Form.CONSTANT
            return cst.Attribute(flat(parts[0], ATOM + is_number), cst.Name(term.name))
        case Form.INDEX:
            return cst.Subscript(flat(parts[0], ATOM), _subscripts(parts[1]))
        case Form.OPERATOR:
            return _operation(term)
        case Form.CONDITIONAL:
            return cst.IfExp(flat(parts[0], _OR), flat(parts[1], _OR), flat(parts[2]))
        case Form.REPEAT:
            return comprehension(term, flat(parts[0]))
    assert term.form in DISPLAYS, term.form
    return display(term, [flat(value_of(item)) for item in items_of(term)])


def _literal(value: object) -> cst.BaseExpression:
    text = "..." if value is ... else repr(value)
    if isinstance(value, str):
        is_simple = '"' not in value and "'" not in value
        return cst.SimpleString(f'"{text[1:-1]}"' if is_simple else text)
    if isinstance(value, int | float) and not isinstance(value, bool):
        digits = text.lstrip("-").replace("e-0", "e-")
        number = cst.Integer(digits) if isinstance(value, int) else cst.Float(digits)
        return cst.UnaryOperation(cst.Minus(), number) if text[0] == "-" else number
    return cst.parse_expression(text)


def _subscripts(key: Term) -> list[cst.SubscriptElement]:
    listed = spelled_out(key) if key.form is Form.CONSTANT else key
    is_plain = all(part.form is not Form.STARRED for part in listed.parts)
    is_several = listed.form is Form.TUPLE and len(listed.parts) > 1 and is_plain

    def element(part: Term) -> cst.BaseSlice:
        if part.form is not Form.SLICE:
            return cst.Index(flat(part))
        bounds = [None if item.name == "None" else flat(item, _OR) for item in part.parts]
        is_compound = any(isinstance(bound, cst.BinaryOperation) for bound in bounds)
        spaces = [cst.SimpleWhitespace(" " * bool(is_compound and bound)) for bound in bounds]
        return cst.Slice(bounds[0], bounds[1], bounds[2], cst.Colon(spaces[0], spaces[1]))

    return [cst.SubscriptElement(element(part)) for part in (listed.parts if is_several else [key])]


def _operation(term: Term) -> cst.BaseExpression:
    sign, own, (first, *rest) = term.name, _precedence(term), term.parts
    if sign in ("and", "or"):
        node = flat(first, own)
        for part in rest:
            operator = cst.And() if sign == "and" else cst.Or()
            node = cst.BooleanOperation(node, operator, flat(part, own + 1))
        return node
    if not rest:
        return cst.UnaryOperation(cst.Not() if sign == "not" else _SIGNS[sign](), flat(first, own))
    if sign in _COMPARISONS:
        target = cst.ComparisonTarget(_COMPARISONS[sign](), flat(rest[0], own + 1))
        return cst.Comparison(flat(first, own + 1), [target])
    left, right = (ATOM, _UNARY) if sign == "**" else (own, own + 1)
    return cst.BinaryOperation(flat(first, left), _BINARY[sign][1](), flat(rest[0], right))
