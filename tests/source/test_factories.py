"""Which functions are listed as building a model, and which class they name."""

import pytest

from layerdiff.source.codebase import Codebase
from layerdiff.source.factories import Factories, list_factories
from tests.support.sources import snapshot_of

NETS = """
from torch import nn
class Net(nn.Module): ...
class Block(nn.Module): ...
def build(cls, **options):
    return cls(**options)
"""
NET = "nets.py:Net"
FACTORIES = {
    "directly": ("def tiny():\n    return Net()", NET),
    "with defaults": (
        "def tiny(\n    widths: tuple[int, int] = (1, 2), *, deep=False, **rest\n):\n"
        "    model = Net(widths)\n    return model.eval()",
        NET,
    ),
    "through a builder": ("def tiny():\n    return build(Net, block=Block)", NET),
    "through a private helper": (
        "def _net(block=None):\n    return Net(block)\ndef tiny():\n    return _net(Block)",
        NET,
    ),
    "one of two classes": (
        "def tiny(whole=True):\n    return build(Net if whole else Block)",
        None,
    ),
    "a class of torch": ("def tiny():\n    return nn.Sequential(Block())", None),
}
OTHERS = {
    "a required argument": "def tiny(width: list[int]):\n    return Net(width)",
    "a required keyword": "def tiny(*, width):\n    return Net(width)",
    "no model": "def tiny():\n    return dict(model=Net)",
    "recursion": "def tiny():\n    return tiny()",
    "a method": "class Zoo:\n    def tiny():\n        return Net()",
    "a broken file": "def tiny():\n    return Net(",
}


def listed(source: str) -> list[tuple[str, str | None]]:
    snapshot = snapshot_of({"nets.py": NETS, "zoo.py": f"from nets import *\n{source}"})
    return [(factory.target, factory.builds) for factory in list_factories(snapshot)]


@pytest.mark.parametrize("padding", ["", "\n" + "#" * 5000], ids=["small", "cached"])
@pytest.mark.parametrize(("source", "builds"), FACTORIES.values(), ids=FACTORIES)
def test_a_factory_is_listed(source: str, builds: str | None, padding: str) -> None:
    assert listed(source + padding) == listed(source + padding) == [("zoo.py:tiny()", builds)]


@pytest.mark.parametrize("source", OTHERS.values(), ids=OTHERS)
def test_another_function_is_not(source: str) -> None:
    assert listed(source) == []


def test_a_review_takes_a_factory_to_build_the_first_of_its_classes() -> None:
    source = f"{NETS}def tiny(whole=True):\n    return build(Net if whole else Block)"
    codebase = Codebase(snapshot_of({"nets.py": source}))
    defined, factories = codebase.load("nets.py").definitions, Factories(codebase)
    assert list(factories.building(defined["Net"])) == [defined["tiny"]]
    assert list(factories.building(defined["Block"])) == []
