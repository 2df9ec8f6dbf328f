"""Python's expressions."""

import ast
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from layerdiff.projection import (
    adapters,
    comparisons,
    definitions,
    laziness,
    names,
    operators,
    strings,
)
from layerdiff.projection.branches import either, for_each
from layerdiff.projection.control import Flow, Raised
from layerdiff.projection.machine import Machine
from layerdiff.projection.mappings import entries_of, key_for, put
from layerdiff.projection.protocols import as_text, unwrap
from layerdiff.projection.sequences import extend, iterate, running
from layerdiff.projection.sets import new_set
from layerdiff.projection.statements import branch, condition_of, loop_wording
from layerdiff.projection.subscripts import get_item
from layerdiff.projection.symbols import condition_for, describe, named
from layerdiff.projection.truth import all_of, negate, test, truth_of
from layerdiff.projection.values import (
    Arguments,
    Choice,
    Role,
    Scope,
    Spread,
    Symbol,
    Value,
    items_of,
)
from layerdiff.projection.variables import private_name
from layerdiff.source.syntax import Comprehension


def evaluate(machine: Machine, node: ast.expr) -> Value:
    machine.steps += 1
    if machine.steps > machine.next_check:
        machine.check_limits()
    handler = _HANDLERS.get(type(node))
    if handler is None:
        machine.effect(type(node).__name__)
        machine.doubt("this kind of expression is not followed")
        return named(ast.unparse(node))
    value = handler(machine, node)
    if machine.attempts and isinstance(value, Symbol) and not (value.is_data or value.weight):
        if not isinstance(machine.statement, ast.Raise):
            machine.doubt(f"{value.text} is not known, nor whether it raises inside this try")
    return value


def _constant(machine: Machine, node: ast.Constant) -> Value:
    machine.coverage.visited.add(node)
    return node.value


def _name(machine: Machine, node: ast.Name) -> Value:
    machine.coverage.visited.add(node)
    return names.load(machine, node.id)


def _attribute(machine: Machine, node: ast.Attribute, is_callee: bool = False) -> Value:
    value = evaluate(machine, node.value)
    machine.node, machine.callee = node, node if is_callee else None
    name = private_name(machine, node.attr) if node.attr[0] == "_" else node.attr
    return machine.attribute(value, name)


def _subscript(machine: Machine, node: ast.Subscript) -> Value:
    value, index = evaluate(machine, node.value), evaluate(machine, node.slice)
    machine.node = node
    return get_item(machine, value, index, {id(value): node.value, id(index): node.slice})


def _slice(machine: Machine, node: ast.Slice) -> Value:
    return slice(
        *(part and evaluate(machine, part) for part in (node.lower, node.upper, node.step))
    )


def _items(machine: Machine, nodes: list[ast.expr], sources: dict[int, ast.expr]) -> list[Value]:
    items: list[Value] = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            spread = iterate(machine, evaluate(machine, node.value))
            if len(spread) == 1:
                sources[id(spread[0])] = node
            items += spread
        else:
            items.append(evaluate(machine, node))
            sources[id(items[-1])] = node
    return items


def _tuple(machine: Machine, node: ast.Tuple) -> Value:
    return tuple(_items(machine, node.elts, {}))


def _list(machine: Machine, node: ast.List | ast.Set) -> Value:
    items = _items(machine, node.elts, {})
    return new_set(machine, items) if isinstance(node, ast.Set) else machine.new_list(items)


def _dict(machine: Machine, node: ast.Dict) -> Value:
    mapping = machine.new_dict()
    mapping.is_plain = True
    for key_node, value_node in zip(node.keys, node.values, strict=True):
        if key_node is None:
            for key, value in entries_of(machine, evaluate(machine, value_node)):
                put(machine, mapping, key, value)
        else:
            key = key_for(evaluate(machine, key_node))
            if isinstance(key, Symbol) and key in mapping.slots:
                machine.doubt(f"whether {key.text} is a key already is not known")
            mapping.slots[key] = evaluate(machine, value_node)
    return mapping


def _call(machine: Machine, node: ast.Call) -> Value:
    if isinstance(node.func, ast.Attribute):
        callee = _attribute(machine, node.func, is_callee=True)
    else:
        callee = evaluate(machine, node.func)
    if not machine.is_quiet and adapters.is_bookkeeping(callee):
        with machine.quietly():
            return _call_with_arguments(machine, node, callee)
    return _call_with_arguments(machine, node, callee)


def _call_with_arguments(machine: Machine, node: ast.Call, callee: Value) -> Value:
    arguments = Arguments()
    arguments.positional = _items(machine, node.args, arguments.sources)
    for keyword in node.keywords:
        value = evaluate(machine, keyword.value)
        arguments.sources[id(value)] = keyword.value
        for key, item in [(keyword.arg, value)] if keyword.arg else entries_of(machine, value):
            key = unwrap(key)
            name = key if isinstance(key, str | Spread) else Spread(describe((key, item)))
            if name in arguments.keywords and not isinstance(item, Choice):
                machine.refuse("TypeError", f"the argument {name} is given twice")
            arguments.keywords[name] = item
    machine.node = node
    return machine.call(callee, arguments)


def _binary(machine: Machine, node: ast.BinOp) -> Value:
    left, right = evaluate(machine, node.left), evaluate(machine, node.right)
    machine.node = node
    sources = {id(left): node.left, id(right): node.right}
    return operators.binary(machine, node.op, left, right, sources)


def _unary(machine: Machine, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return negate(test(machine, node.operand))
    operand = evaluate(machine, node.operand)
    machine.node = node
    return operators.unary(machine, node.op, operand)


def _compare(machine: Machine, node: ast.Compare) -> Value:
    if len(node.ops) > 1 and machine.is_building:
        return _chained(machine, node)
    operands = [evaluate(machine, item) for item in (node.left, *node.comparators)]
    sources = dict(zip(map(id, operands), (node.left, *node.comparators), strict=True))
    machine.node = node
    results = [
        comparisons.compare(machine, operator, left, right, sources)
        for operator, left, right in zip(node.ops, operands, operands[1:], strict=False)
    ]
    return (
        results[0] if len(results) == 1 else all_of([truth_of(machine, item) for item in results])
    )


def _chained(machine: Machine, node: ast.Compare) -> Value:
    """`a < b < c` does not look at `c` once the first comparison has failed."""
    left, truths = evaluate(machine, node.left), []
    for operator, operand in zip(node.ops, node.comparators, strict=True):
        right = evaluate(machine, operand)
        machine.node = node
        truths.append(truth_of(machine, comparisons.compare(machine, operator, left, right, {})))
        if truths[-1] is False:
            break
        left = right
    return all_of(truths)


def _boolean(machine: Machine, node: ast.BoolOp, index: int = 0) -> Value:
    value = evaluate(machine, node.values[index])
    if index == len(node.values) - 1:
        return value
    truth = truth_of(machine, value)
    stops = truth if isinstance(node.op, ast.Or) else negate(truth)
    if isinstance(stops, bool):
        return value if stops else _boolean(machine, node, index + 1)
    result = either(
        machine,
        condition_for(stops, None, machine.statement),
        lambda: machine.narrow(value),
        lambda: _boolean(machine, node, index + 1),
    )
    if index == 0 and isinstance(result, Choice) and result.name is None:
        result.wording = node
    return result


def _conditional(machine: Machine, node: ast.IfExp) -> Value:
    condition = condition_of(machine, node.test)
    if condition.role is Role.DECIDED:
        with machine.assuming(condition):
            return evaluate(machine, node.body if condition.holds else node.orelse)
    return either(
        machine,
        condition,
        lambda: evaluate(machine, node.body),
        lambda: evaluate(machine, node.orelse),
    )


def _walrus(machine: Machine, node: ast.NamedExpr) -> Value:
    # The value outlives the test that it may stand in, so its operations are drawn.
    with machine.quietly(False):
        value = evaluate(machine, node.value)
    scope = machine.scope
    while scope.is_comprehension and scope.parent:
        scope = scope.parent
    machine.store(scope, node.target.id, value)
    return value


def _comprehension(machine: Machine, node: Comprehension) -> Value:
    is_dict = isinstance(node, ast.DictComp)
    mapping, listed = machine.new_dict(), machine.new_list((), isinstance(node, ast.SetComp))

    def produce() -> Flow:
        if isinstance(node, ast.DictComp):
            key = key_for(evaluate(machine, node.key))
            if isinstance(key, Symbol) and mapping.slots:
                machine.doubt(f"whether {key.text} is a key already is not known")
            machine.store(mapping, key, evaluate(machine, node.value))
        else:
            extend(machine, listed, [evaluate(machine, node.elt)])
        return Flow.NEXT

    def filtered(tests: list[ast.expr], index: int) -> Flow:
        if not tests:
            return loop(index + 1)
        condition = condition_of(machine, tests[0])
        return branch(machine, condition, lambda: filtered(tests[1:], index), lambda: Flow.NEXT)

    def loop(index: int) -> Flow:
        if index == len(node.generators):
            return produce()
        generator = node.generators[index]

        def body(item: Value) -> Flow:
            machine.assign(generator.target, item)
            return filtered(generator.ifs, index)

        items = running(machine, evaluate(machine, generator.iter))
        return for_each(machine, items, body, wording=loop_wording(generator))

    activation, outer = machine.activation, machine.scope
    activation.scope = Scope(machine.heap.tick(), outer.definition, outer)
    activation.scope.function, activation.scope.is_comprehension = outer.function, True
    mapping.is_plain, is_lazy = True, isinstance(node, ast.GeneratorExp)
    try:
        with laziness.generating(machine, listed, node) if is_lazy else nullcontext():
            loop(0)
    except Raised:
        if isinstance(node, ast.GeneratorExp):
            machine.doubt("a generator raises, perhaps after the last item that is read")
        raise
    finally:
        activation.scope = outer
    if listed.is_set:
        return new_set(machine, items_of(listed))
    listed.reads_left = 1 if isinstance(node, ast.GeneratorExp) else None
    return mapping if is_dict else listed


def _formatted(machine: Machine, node: ast.FormattedValue) -> Value:
    with machine.quietly():
        value = as_text(machine, evaluate(machine, node.value))
        specification = evaluate(machine, node.format_spec) if node.format_spec else ""
    conversion = chr(node.conversion) if node.conversion > 0 else None
    return strings.format_value(value, conversion, specification)


def _joined(machine: Machine, node: ast.JoinedStr) -> Value:
    return strings.concatenate([evaluate(machine, part) for part in node.values])


def _yield(machine: Machine, node: ast.Yield | ast.YieldFrom) -> Value:
    value = evaluate(machine, node.value) if node.value else None
    if machine.activation.at_yield and isinstance(node, ast.Yield):
        machine.activation.at_yield(value)
    elif machine.activation.yields:
        items = iterate(machine, value) if isinstance(node, ast.YieldFrom) else [value]
        extend(machine, machine.activation.yields, items)
    return None


_HANDLERS: dict[type[ast.expr], Callable[[Machine, Any], Value]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.Tuple: _tuple,
    ast.List: _list,
    ast.Set: _list,
    ast.Dict: _dict,
    ast.Call: _call,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.Compare: _compare,
    ast.BoolOp: _boolean,
    ast.IfExp: _conditional,
    ast.NamedExpr: _walrus,
    ast.ListComp: _comprehension,
    ast.SetComp: _comprehension,
    ast.DictComp: _comprehension,
    ast.GeneratorExp: _comprehension,
    ast.FormattedValue: _formatted,
    ast.JoinedStr: _joined,
    ast.Lambda: definitions.make_function,
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
}
