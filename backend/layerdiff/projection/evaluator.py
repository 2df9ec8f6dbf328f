"""The machine with all parts of the language wired in."""

from layerdiff.projection import attributes, calls, expressions, statements, stores
from layerdiff.projection.machine import Machine


class Evaluator(Machine):
    evaluate = expressions.evaluate
    run = statements.run
    call = calls.call
    attribute = attributes.get_attribute
    assign = stores.assign
