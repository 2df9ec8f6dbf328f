"""The paths at which a model registers its modules and tensors, and the weights that they make."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from torch import nn
from torch.nn.parameter import is_lazy
from torch.nn.utils.parametrize import type_before_parametrizations

from layerdiff.capture.recorder.places import Places
from layerdiff.capture.recorder.structures import shape_of, with_message
from layerdiff.capture.recording import Holdings, Place, Registered, Step


@dataclass(slots=True)
class Member:
    """A module, or a tensor that a module holds."""

    value: object
    """Held so that no other object takes its id."""
    kind: str
    paths: list[str] = field(default_factory=list)

    def path_from(self, frame: str | None) -> str:
        """Of several paths, the one through the module that uses it."""
        inside = (path for path in self.paths if not frame or path.startswith(f"{frame}."))
        return next(inside, self.paths[0])


class Registry:
    def __init__(self, model: nn.Module, places: Places) -> None:
        self._model = model
        self._places = places
        self.modules = dict(walk(model))
        self.members: dict[int, Member] = {}
        for path, module in self.modules.items():
            self._add(module, "module", path)
            prefix = f"{path}." if path else ""
            for kind, table in (
                ("parameter", module._parameters),
                ("buffer", module._buffers),
                ("constant", vars(module)),
            ):
                for name, value in table.items():
                    if isinstance(value, torch.Tensor):
                        self._add(value, kind, prefix + name)

    def _add(self, value: object, kind: str, path: str) -> None:
        self.members.setdefault(id(value), Member(value, kind)).paths.append(path)

    def locate(self, step: Step, member: Member, frame: Step) -> None:
        """Gives a step its member's paths, and the place that declares it if that is known."""
        step.path = member.path_from(frame.path)
        step.aliases = [path for path in member.paths if path != step.path]
        step.place = self._declaration(step.path) or step.place

    def _declaration(self, path: str) -> Place | None:
        """Its own, or that of the list that holds it."""
        while path:
            path, _, name = path.rpartition(".")
            owner = type(self.modules[path])
            place = self._places.of_declaration(owner, name)
            if place or not is_torch_own(owner):
                return place
        return None

    def holdings(self) -> Holdings:
        """As the model is now, so with the sizes that lazy layers found."""
        modules = dict(walk(self._model))
        sizes: dict[str, dict[int, int]] = {path: {} for path in modules}
        for path, module in reversed(modules.items()):
            for _, parameter in module._parameters.items():
                if parameter is not None and not is_lazy(parameter):
                    sizes[path][id(parameter)] = parameter.numel()
            if path:
                sizes[path.rpartition(".")[0]] |= sizes[path]
        registered = [
            Registered(path, type_name(module), sum(sizes[path].values()), self._list_place(path))
            for path, module in modules.items()
        ]
        holdings = Holdings(registered, {}, [], [])
        try:
            state = self._model.state_dict(keep_vars=True)
        except Exception as error:
            holdings.doubts.append(with_message(f"state_dict raised {type(error).__name__}", error))
            return holdings
        keys: dict[int, list[str]] = {}
        for key, value in state.items():
            if isinstance(value, torch.Tensor) and is_lazy(value):
                holdings.doubts.append(f"{key} is lazy, and this call gave it no size")
            elif isinstance(value, torch.Tensor):
                holdings.state[key] = shape_of(value)
                keys.setdefault(id(value), []).append(key)
        holdings.tied = [group for group in keys.values() if group[1:]]
        return holdings

    def _list_place(self, path: str) -> Place | None:
        is_list = isinstance(self.modules.get(path), nn.ModuleList)
        return self._declaration(path) if is_list else None


def walk(
    module: nn.Module, path: str = "", above: tuple[int, ...] = ()
) -> Iterator[tuple[str, nn.Module]]:
    """A module at each of its paths. Its own methods for this may be hidden by attributes."""
    yield path, module
    above = (*above, id(module))
    for name, child in module._modules.items():
        if child is not None and id(child) not in above:
            yield from walk(child, f"{path}.{name}" if path else name, above)


def class_of(module: nn.Module) -> type:
    is_parametrized = "parametrizations" in module._modules
    kind: type = type_before_parametrizations(module) if is_parametrized else type(module)
    return kind


def type_name(module: nn.Module) -> str:
    kind = class_of(module)
    return f"{kind.__module__}.{kind.__qualname__}"


def is_torch_own(kind: type) -> bool:
    return kind.__module__.startswith(("torch.nn.", "torch.ao."))


def is_layer(module: nn.Module) -> bool:
    """Whether it is a leaf of torch's, which is drawn as one card."""
    kind = class_of(module)
    if not is_torch_own(kind) or kind in (nn.Sequential, nn.Module):
        return False
    # These children only hold the layer's weights.
    holders = {"parametrizations", "_packed_params", "_all_weight_values"}
    return kind is nn.MultiheadAttention or module._modules.keys() <= holders
