"""Lightning's module base."""

from typing import Any

from evaluator import constructor_variables, unknown
from torch.summary import Placed


class AttributeDict(dict[str, Any]):
    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


class LightningModule(Placed):
    def __init__(self) -> None:
        super().__init__()
        self.hparams = AttributeDict()

    def save_hyperparameters(self, *chosen: Any, ignore: Any = (), logger: bool = True) -> None:
        given: dict[str, Any] = {}
        for variables in constructor_variables(self):
            given.update(variables)
        ignored = [ignore] if isinstance(ignore, str) else ignore or ()
        if not all(isinstance(name, str) for name in chosen):
            whole = chosen[0] if len(chosen) == 1 else unknown("these hyperparameters are mixed")
            given, chosen = (whole if isinstance(whole, dict) else vars(whole)), ()
        self.hparams.update({name: given[name] for name in chosen or given if name not in ignored})

    def log(self, *arguments: Any, **options: Any) -> None:
        pass

    log_dict = log
