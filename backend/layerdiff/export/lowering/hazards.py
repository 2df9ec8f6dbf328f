"""What a model does beside its cards, sorted into the harmless and the rest.

The evaluator labels each such effect. A label that is not listed here as harmless is a doubt.
"""

import ast
from collections.abc import Iterator

from layerdiff import catalog
from layerdiff.export import allowed
from layerdiff.export.lowering import identities
from layerdiff.export.lowering.events import Effect, Journal, callee_of, note_at
from layerdiff.export.lowering.members import Tree
from layerdiff.graph.records import Note
from layerdiff.projection import adapters, layers
from layerdiff.projection.adapters.adapter import words
from layerdiff.projection.adapters.summaries import is_summary
from layerdiff.projection.choices import parts
from layerdiff.projection.symbols import describe
from layerdiff.projection.tensors import is_array
from layerdiff.projection.trace import Card, Trace
from layerdiff.projection.values import (
    MISSING,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Module,
    Parameter,
    Partial,
    Symbol,
    Value,
)
from layerdiff.source.codebase import External
from layerdiff.source.syntax import dotted_parts

_ALWAYS_HARMLESS = words("assert raise with checkpoint forward del reverse match unpack") | {
    "may be unset"
}
_HARMLESS_IN_CONSTRUCTORS = words("""
    try copy script compile requires_grad_ cpu PreTrainedModel global undefined update
""")
_FOLLOWED = words("apply getattr pop insert slice zero_grad load_state_dict")
"""For a configured model, the evaluator does these exactly, or doubts its weights."""
_ATTRIBUTE_HOOKS = words("__getattr__ __getattribute__ __setattr__")
_HARMLESS_METHODS = words("""
    parameters named_parameters reset_parameters _reset_parameters flatten_parameters
    reset_running_stats save_hyperparameters _register_load_state_dict_pre_hook
    register_load_state_dict_pre_hook register_load_state_dict_post_hook
""")
"""Of modules. They set first values, or matter only to checkpoints of other revisions."""
_TAKEN_OVER = words("__call__ _call_impl train eval")
_ACTIVE_DECORATORS = words("""
    can_return_tuple check_model_inputs capture_outputs merge_with_config_defaults
    dynamic_rope_update
""")
"""A drawing sees through these, but they add to what a function does."""
_EXPLANATIONS = {
    "keeps": "forward changes the model's state here",
    "wrap": "a parametrization or wrapper changes how this module computes",
    "tests again": "this repeats a test of a tensor that may have changed in place",
    "try": "which errors this catches depends on the inputs",
}


def doubts_about(trace: Trace, journal: Journal, tree: Tree) -> Iterator[Note]:
    is_configured = trace.weights is not None
    for event in journal.building:
        if isinstance(event, Effect) and not _is_harmless_when_built(event):
            if not (is_configured and _is_followed(event)):
                yield _doubt(event)
    for events in journal.frames.values():
        for event in events:
            if isinstance(event, Effect) and not _is_harmless_when_run(event, journal):
                yield _doubt(event)
    for module in tree.members:
        classes = _classes(module)
        for cls in classes:
            hooks = _TAKEN_OVER if is_configured else _TAKEN_OVER | _ATTRIBUTE_HOOKS
            for name in sorted(hooks.intersection(cls.members)):
                if name != "__call__" or any("forward" in base.members for base in classes):
                    line = cls.members[name][-1].lineno
                    yield Note(cls.scope.file.path, line, f"{cls.name} overrides {name}")
        for name in ("forward", "training"):
            if history := module.assignments.get(name):
                yield note_at(history[-1][1], f"this module's {name} is replaced")
        yield from _altered_layer(module, journal, tree)
    yield from _decorated(trace.root)


def _altered_layer(module: Module, journal: Journal, tree: Tree) -> Iterator[Note]:
    if module in journal.refilled and module in tree.homes and tree.homes[module].is_inherited:
        yield note_at(journal.refilled[module], "this changes the entries inside a torch layer")
    for name, history in module.assignments.items() if layers.is_leaf(module) else ():
        if history and history[-1][0] is MISSING:
            yield note_at(history[-1][1], f"{name} is deleted from a torch layer")


def _is_followed(event: Effect) -> bool:
    is_global = event.label.startswith("global ")
    return event.label in _FOLLOWED or is_global or isinstance(callee_of(event), Module)


def _classes(module: Module) -> list[Class]:
    classes = (base for base in (module.cls.order if module.cls else []) if isinstance(base, Class))
    return [cls for cls in classes if not is_summary(cls.scope.file)]


def _decorated(root: Card) -> Iterator[Note]:
    for function in dict.fromkeys(card.site.function for card in root.walk() if card.is_call):
        if function and not isinstance(function.node, ast.Lambda):
            for decorator in function.node.decorator_list:
                callee = decorator.func if isinstance(decorator, ast.Call) else decorator
                if (name := (dotted_parts(callee) or ("",))[-1]) in _ACTIVE_DECORATORS:
                    message = f"what @{name} adds to {function.name} is not followed"
                    yield Note(function.scope.file.path, decorator.lineno, message)


def _doubt(event: Effect) -> Note:
    subject = describe(event.values[0]).text if event.values else ""
    if event.label == "call":
        return note_at(event.site, f"what {subject} does is not known")
    if "hook" in event.label:
        return note_at(event.site, f"{event.label} adds code that the graph does not show")
    told = f"this statement does something that the graph does not show ({event.label})"
    return note_at(event.site, _EXPLANATIONS.get(event.label, told))


def _is_harmless(event: Effect) -> bool:
    is_message = isinstance(event.site.statement, ast.Raise | ast.Assert) and event.label == "call"
    return (
        event.label in _ALWAYS_HARMLESS or is_message or adapters.is_bookkeeping(callee_of(event))
    )


def _is_harmless_when_run(event: Effect, journal: Journal) -> bool:
    match event.label, event.values:
        case "call", (Symbol() as result,):
            name = identities.outside_name(callee_of(event))
            is_pure = identities.is_understood(result) and name not in allowed.CONTEXTS
            if is_pure or identities.callee_name(result) in ("flatten_parameters", "getLogger"):
                return True
        case "changes in place", (target,):
            made = journal.computed.get(identities.identity(target))
            return isinstance(identities.resolved(target), Parameter) or bool(made and made.frame)
    return _is_harmless(event)


def _is_harmless_when_built(event: Effect) -> bool:
    """Writes to tensors are among the harmless, as the recipe of each tensor accounts for them."""
    if _is_harmless(event) or event.label in _HARMLESS_IN_CONSTRUCTORS | _HARMLESS_METHODS:
        return True
    match event.label, event.values:
        case "set attribute", (Class() | Function() | Partial(), *_):
            return True
        case "set attribute", (owner, name, _):
            return name == "requires_grad" or _is_tensor(owner)
        case "set item", (owner, _, _):
            return _is_tensor(owner) or event.site.function is None
        case "call", (Symbol() as result,):
            return _is_harmless_call(result, callee_of(event))
    return event.site.function is None


def _is_harmless_call(result: Symbol, callee: Value) -> bool:
    if identities.is_understood(result):
        return True
    if isinstance(callee, External) and callee.name.startswith("torch."):
        is_setting = identities.callee_name(result).startswith(("set_", "use_"))
        is_listed = catalog.operator(callee.name) is not None or callee.name == "torch.load"
        return callee.name.startswith("torch.nn.init.") or (is_listed and not is_setting)
    if isinstance(callee, Module):
        return False
    if identities.member_read(callee) and identities.callee_name(result) in _HARMLESS_METHODS:
        return True
    if isinstance(callee, Symbol) and any(isinstance(read, Module) for read in callee.reads):
        return False
    given = parts(tuple(identities.operands(result)))
    return not any(isinstance(part, List | Dict | Instance) for part in given)


def _is_tensor(value: Value) -> bool:
    if is_array(value):
        return True
    if isinstance(value, Symbol):
        read = identities.member_read(value)
        if read and isinstance(read[0], Module):
            return layers.is_leaf(read[0])
        operands = identities.operands(value)
        return identities.is_understood(value) if value.called else any(map(_is_tensor, operands))
    return isinstance(value, Parameter)


def inherited_obstacle(module: Module) -> str | None:
    """Why torch's own `forward` may run code of the repository."""
    for cls in _classes(module):
        for name, statements in cls.members.items():
            is_private = name.startswith("_") and not name.endswith("__") and "init" not in name
            is_method = isinstance(node := statements[-1], ast.FunctionDef)
            is_property = isinstance(node, ast.FunctionDef) and bool(node.decorator_list)
            if "state_dict" not in name and is_method and (is_private or is_property):
                if name != "forward":
                    return f"{cls.name}.{name} may take the place of a part of torch's layer"
    return None
