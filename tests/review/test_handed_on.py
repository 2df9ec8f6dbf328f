"""Values that are changed, or found, under another name than the one that a model uses."""

import pytest

from layerdiff.review import review
from tests.support.sources import HEADER, OBJECT_REGISTRY, snapshot_of

SPACE = "from types import SimpleNamespace as Space\n"
REGISTRY = f"""{OBJECT_REGISTRY}
BACKBONES = MODELS
class catalogue:
    table = {{}}
    @classmethod
    def register(cls, entry):
        cls.table[entry.__name__] = entry
        return entry
"""
EXPORT = """
import sys
def export(cls):
    sys.modules[cls.__module__].__all__.append(cls.__name__)
    return cls
"""


def net(imports, made):
    return f"""{HEADER}{imports}
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.part = {made}
"""


def part(start="", width="WIDTH"):
    return f"""{HEADER}{start}
class Part(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, {width})
"""


def net_after(files, before="6", after="7"):
    sides = (
        snapshot_of({path: text.replace("WIDTH", width) for path, text in files.items()})
        for width in (before, after)
    )
    return next(model for model in review(*sides).models if model.target == "model.py:Net")


def parameters(model):
    return model.weights.parameters_before, model.weights.parameters_after


CONFIGS = [
    "_C = Space(model=Space(dim=4))\ncfg = _C\n_C.model.dim = WIDTH",
    "cfg = Space(model=Space(dim=4))\ninner = cfg.model\ninner.dim = WIDTH",
    "cfg = Space(model=Space(dim=4))\na = cfg\nb = a.model\nb.dim = WIDTH",
    "cfg = Space(model=Space(dim=4))\na = cfg\na.model.dim += WIDTH - 4",
    "_C = Space(all=Space(model=Space(dim=4)))\ncfg = _C.all\n_C.all.model.dim = WIDTH",
    "_C = Space(all=Space(model=Space(dim=WIDTH)))\ncfg = _C.all\n_C.all = None",
    "cfg = Space(model=Space(dim=4))\ndef add(c):\n    c.model.dim = WIDTH\nadd(cfg)",
    "cfg = Space(model=Space(dim=4))\ndef add(c):\n    m = c.model\n    m.dim = WIDTH\nadd(cfg)",
    "_C = Space(model=Space(dim=4))\ncfg = _C\ndef add(c):\n    c.model.dim = WIDTH\nadd(_C)",
]


@pytest.mark.parametrize("is_edit_apart", [False, True])
@pytest.mark.parametrize("config", CONFIGS)
def test_a_config_is_what_python_leaves_it(config, is_edit_apart):
    names = {"WIDTH": 7}
    exec(SPACE + config, names)
    assert names["cfg"].model.dim == 7
    files = {"model.py": net("from config import cfg", "nn.Linear(4, cfg.model.dim)")}
    if is_edit_apart:  # The config's file is then known by its skeleton alone.
        files["sizes.py"] = "DIM = WIDTH"
        config = "from sizes import DIM\n" + config.replace("WIDTH", "DIM")
    model = net_after(files | {"config.py": SPACE + config})
    assert (model.weights.verdict, parameters(model)) == ("fails", (30, 35))


def test_a_config_that_another_file_hands_to_a_function():
    files = {
        "config.py": SPACE + "cfg = Space(dim=4)",
        "options.py": "from config import cfg\ndef add(c):\n    c.dim = WIDTH\nadd(cfg)",
        "model.py": net("import options\nfrom config import cfg", "nn.Linear(4, cfg.dim)"),
    }
    assert net_after(files).weights.verdict in ("fails", "unknown")


def test_a_field_that_a_subclass_assigns_keeps_its_default_until_it_is_annotated():
    config = """
from dataclasses import dataclass
@dataclass
class Base:
    dim: int = 2
@dataclass
class Config(Base):
    dimWIDTH = 9
"""
    model = net(config, "nn.Linear(4, Config().dim)")
    assert parameters(net_after({"model.py": model}, "", ": int")) == (10, 45)


@pytest.mark.parametrize(
    ("entered", "read"),
    [("BACKBONES", "MODELS"), ("MODELS", "BACKBONES"), ("catalogue", "catalogue")],
)
def test_a_registry_under_two_names_or_in_a_class(entered, read):
    files = {
        "registry.py": REGISTRY,
        "parts.py": part(f"from registry import {entered}\n@{entered}.register"),
        "model.py": net(f"import parts\nfrom registry import {read}", f"{read}.table['Part']()"),
    }
    assert parameters(net_after(files)) == (30, 35)


@pytest.mark.parametrize(
    ("start", "listed"), [("", "WIDTH"), ("from zoo import *", "__all__ = ['WIDTH']")]
)
def test_checkpoints_are_not_said_to_load_once_an_entry_is_no_longer_imported(start, listed):
    files = {
        "registry.py": REGISTRY,
        "zoo/__init__.py": listed if start else "from . import WIDTH",
        "zoo/parts.py": part("from registry import MODELS\n@MODELS.register", 4),
        "zoo/other.py": "",
        "model.py": net(
            f"import zoo\n{start}\nfrom registry import MODELS", "MODELS.table['Part']()"
        ),
    }
    assert net_after(files, "parts", "other").weights.verdict == "unknown"


@pytest.mark.parametrize(
    ("files", "imports", "made"),
    [
        ({"parts.py": part()}, "from parts import Part", "eval('Part')()"),
        ({"parts.py": part()}, "from parts import *", "eval('Part')()"),
        (
            {"zoo/__init__.py": "__all__ = ['parts']", "zoo/parts.py": part()},
            "from zoo import *",
            "parts.Part()",
        ),
        (
            {"util.py": EXPORT, "parts.py": part("from util import export\n__all__ = []\n@export")},
            "from parts import *",
            "Part()",
        ),
    ],
)
def test_a_class_that_is_found_by_eval_or_a_growing_list(files, imports, made):
    assert parameters(net_after(files | {"model.py": net(imports, made)})) == (30, 35)


@pytest.mark.parametrize(
    "listing", ["from names import NAMES\n__all__ = NAMES", "from names import __all__"]
)
def test_an_export_list_from_another_file_leaves_the_model_open(listing):
    files = {
        "names.py": "NAMES = ['WIDTH']\n__all__ = ['WIDTH']",
        "narrow.py": part(width=4),
        "wide.py": part(listing, 8),
        "model.py": net("from narrow import *\nfrom wide import *", "Part()"),
    }
    assert net_after(files, "nn", "Part").weights.verdict == "unknown"
