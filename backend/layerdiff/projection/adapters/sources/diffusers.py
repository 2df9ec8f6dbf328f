"""diffusers' model base, and its way of keeping a constructor's arguments."""

import functools
import inspect
from typing import Any

from torch.summary import Placed


class FrozenDict(dict[str, Any]):
    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class ConfigMixin:
    def register_to_config(self, **values: Any) -> None:
        self._internal_dict: Any = FrozenDict(getattr(self, "_internal_dict", {}), **values)

    @property
    def config(self) -> Any:
        return self._internal_dict


class ModelMixin(Placed):
    def __getattr__(self, name: str) -> Any:
        if name != "_internal_dict" and name in getattr(self, "_internal_dict", ()):
            return self._internal_dict[name]
        raise AttributeError(name)


def register_to_config(constructor: Any) -> Any:
    @functools.wraps(constructor)
    def remember(self: Any, *arguments: Any, **options: Any) -> None:
        declared = list(inspect.signature(constructor).parameters.values())[1:]
        values = {item.name: item.default for item in declared if item.name != "kwargs"}
        values.update(zip(list(values), arguments, strict=False))
        values.update({name: item for name, item in options.items() if name in values})
        ignored = getattr(self, "ignore_for_config", ())
        self.register_to_config(**{key: item for key, item in values.items() if key not in ignored})
        public = {name: item for name, item in options.items() if not name.startswith("_")}
        constructor(self, *arguments, **public)

    return remember
