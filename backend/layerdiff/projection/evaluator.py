"""The machine with all parts of the language wired in."""

import ast

from layerdiff.projection import attributes, calls, expressions, statements, stores
from layerdiff.projection.control import Flow
from layerdiff.projection.machine import Machine
from layerdiff.projection.values import Arguments, Value


class Evaluator(Machine):
    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def run(self, body: list[ast.stmt]) -> Flow:
        return statements.run(self, body)

    def call(self, callee: Value, arguments: Arguments) -> Value:
        return calls.call(self, callee, arguments)

    def attribute(self, value: Value, name: str) -> Value:
        return attributes.get_attribute(self, value, name)

    def assign(self, target: ast.expr, value: Value) -> None:
        stores.assign(self, target, value)
