"""Torch's parameters and module plumbing, and the roles that adapters give to library names."""

from layerdiff import catalog
from layerdiff.arrays import Array
from layerdiff.catalog.signatures import parse_signature
from layerdiff.projection import (
    adapters,
    checkpointing,
    frames,
    layers,
    module_methods,
    parametrizations,
    registering,
    tensors,
)
from layerdiff.projection.binding import bind
from layerdiff.projection.choices import leaves
from layerdiff.projection.classes import MODULE
from layerdiff.projection.comparisons import equals
from layerdiff.projection.library.reflection import record
from layerdiff.projection.machine import Machine
from layerdiff.projection.sequences import iterate
from layerdiff.projection.symbols import call_of, condition_for, named
from layerdiff.projection.trace import Argument
from layerdiff.projection.truth import truth_of
from layerdiff.projection.values import (
    MISSING,
    Arguments,
    Choice,
    Module,
    Parameter,
    Value,
)

_PARAMETERS = {
    registering.PARAMETER: "data: any = None, requires_grad: scalar = True",
    registering.BUFFER: "data: any = None, *, persistent: scalar = True",
}
_CHECKPOINT_OPTIONS = (
    "use_reentrant",
    "preserve_rng_state",
    "context_fn",
    "determinism_check",
    "debug",
)


def call(machine: Machine, name: str, arguments: Arguments) -> Value:
    """The result of a call that has a role, else `MISSING`."""
    if name in _PARAMETERS:
        return _parameter(machine, name, arguments)
    if name.startswith("transformers.") and "Output" in name and not arguments.positional:
        output = record(machine, name, arguments)
        output.is_record = True
        output.slots = {key: value for key, value in output.slots.items() if value is not None}
        return output
    owner, _, method = name.rpartition(".")
    match method, arguments.positional:
        case "__init__", [Module() as module, *rest] if catalog.layer(owner):
            skipped = module.layer if layers.is_leaf(module) else None
            if machine.is_building and skipped and catalog.layer(owner) is not skipped:
                # The layer's own constructor is skipped, and so are the weights that it makes.
                if owner != MODULE:
                    machine.doubt(f"what the constructor of {owner} makes is not known")
                module.layer_site = machine.site()
                return None
            layers.initialize(machine, module, arguments.with_positional(*rest))
            return None
        case "train" | "eval", [Module() as module, *rest] if (
            catalog.layer(owner) and machine.is_building
        ):
            return module_methods.call_method(
                machine, module, method, arguments.with_positional(*rest)
            )
        case "skip_init", [cls, *rest] if (
            owner.startswith("torch.nn.utils") and machine.is_building
        ):
            machine.effect(method, cls)
            return machine.call(cls, arguments.with_positional(*rest))
        case "reset_parameters", [Module() as module] if (
            catalog.layer(owner) and machine.is_building
        ):
            return module_methods.call_method(machine, module, method, Arguments())
        case "from_pretrained", [data] if ".Embedding" in owner and machine.is_building:
            layer, array = catalog.layer(owner), tensors.array_of(data)
            if layer and array and array.rank == 2:
                given = Arguments(list(array.shape), {**arguments.keywords, "_weight": data})
                is_frozen = given.keywords.pop("freeze", True)
                if owner.endswith("Embedding"):
                    given.keywords["_freeze"] = is_frozen
                return layers.build(machine, layer, given)
        case "forward", [Module() as module, *rest] if catalog.layer(owner) and machine.frame:
            return frames.inherited_forward(machine, module, arguments.with_positional(*rest))
    match adapters.role(name), arguments.positional:
        case "first argument", [value, *_]:
            machine.effect(method, *arguments.values)
            if method == "compile" and isinstance(value, Module):
                machine.doubt("torch.compile puts a prefix before the keys of what it wraps")
            return value
        case "attention choice", [implementation, eager]:
            # The named kernels all compute what the model's own eager function spells out.
            is_eager = truth_of(machine, equals(implementation, "eager"))
            kernel = adapters.ATTENTION_KERNEL
            if isinstance(is_eager, bool):
                return eager if is_eager else kernel
            return Choice(condition_for(is_eager), eager, kernel)
        case "activation", [chosen]:
            return layers.build(machine, adapters.ACTIVATION, arguments.with_positional(chosen))
        case "second argument", [_, value]:
            return value
        case "wrapper", [value, *rest] if all(isinstance(leaf, Module) for leaf in leaves(value)):
            if machine.is_building:
                parametrizations.apply(machine, name, arguments)
            wrapper = call_of(named(method), arguments.with_positional(*rest))
            for wrapped in leaves(value):
                assert isinstance(wrapped, Module)
                wrapped.arguments = {**wrapped.arguments, f"with {method}": Argument(wrapper)}
            machine.effect("wrap", wrapper)
            return value
        case "checkpoint", [function, *rest]:
            keywords = dict(arguments.keywords)
            options = {key: keywords.pop(key) for key in _CHECKPOINT_OPTIONS if key in keywords}
            with machine.assuming(
                checkpointing.condition(machine, arguments, Arguments([], dict(options.items())))
            ):
                return machine.call(function, Arguments(rest, keywords, arguments.sources))
        case "checkpoint sequence", [functions, *options, value]:
            with machine.assuming(
                checkpointing.condition(machine, arguments, arguments.with_positional(*options))
            ):
                return frames.chain(machine, iterate(machine, functions), value)
    return MISSING


def _parameter(machine: Machine, name: str, arguments: Arguments) -> Parameter:
    binding = bind((parse_signature(_PARAMETERS[name]),), arguments)
    made = Parameter(name, binding.arguments, machine.site(), name == registering.BUFFER)
    if machine.is_building:
        made.data = binding.values.get("data")
        tensors.set_trainable(machine, made, binding.values.get("requires_grad", True))
        made.array = Array((0,)) if made.data is None else tensors.array_of(made.data)
        if made.is_buffer:
            made.registration = registering.buffer_role(
                machine, binding.values.get("persistent", True)
            )
        elif made.array and (made.array.dtype or "").startswith(("int", "uint", "bool")):
            if binding.values.get("requires_grad", True) is True:
                machine.refuse("RuntimeError", "only floating-point parameters can have gradients")
    return made
