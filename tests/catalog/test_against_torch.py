"""The catalog and real torch, held together."""

import ast
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
import torch
from torch.nn.attention.flex_attention import flex_attention

from layerdiff import catalog
from layerdiff.catalog import Passing, families, titles
from layerdiff.catalog.lookup import CATALOG_FILE
from layerdiff.catalog.stems import stem
from layerdiff.graph.families import Family

BACKEND = Path(__file__).parents[2] / "backend"
STORED = msgspec.json.decode(CATALOG_FILE.read_bytes())


def test_the_file_is_what_the_generator_writes(tmp_path: Path) -> None:
    # A fresh process, because what `torch` holds depends on what has been imported.
    fresh = tmp_path / "torch.json"
    subprocess.run([sys.executable, "-m", "tools.generate_catalog", fresh], cwd=BACKEND, check=True)
    assert fresh.read_text().splitlines() == CATALOG_FILE.read_text().splitlines()
    assert torch.__version__.partition("+")[0] == catalog.torch_version()


def test_every_public_layer_has_a_family() -> None:
    layers = {
        name: catalog.layer(f"torch.nn.{name}")
        for name, value in vars(torch.nn).items()
        if isinstance(value, type) and issubclass(value, torch.nn.Module)
    }
    neutral = {
        name for name, layer in layers.items() if not layer or layer.family is Family.UNCLASSIFIED
    }
    assert neutral == {"Identity"}


def test_every_operator_is_well_formed() -> None:
    for name in STORED["operators"]:
        operator = catalog.operator(name)
        assert operator and operator.title[0].isupper(), name
        for signature in operator.signatures:
            assert "out" not in [parameter.name for parameter in signature], name
            if name.startswith("torch.Tensor."):
                assert signature[0].name == "input", name


def test_the_tables_name_only_what_exists() -> None:
    operators = set(map(stem, STORED["operators"]))
    # Some exist only as a variant, as `slice` does in `slice_copy`.
    forms = operators | {families.VARIANT.sub("", name) for name in operators}
    # The catalog does not cover its module, but a capture records it.
    forms.add(flex_attention.__name__)
    assert set(" ".join(families.OPERATORS.values()).split()) - forms == set()
    assert set(titles.TITLES) - operators == set()
    layers = set(map(stem, STORED["layers"]))
    assert set(" ".join(families.LAYERS.values()).split()) - layers == set()


@pytest.mark.parametrize("name", ["RNN", "GRU", "LSTM"])
def test_recurrent_signatures_are_those_that_torch_accepts(name: str) -> None:
    layer = catalog.layer(f"torch.nn.{name}")
    assert layer
    defaults = {
        each.name: ast.literal_eval(each.default) for each in layer.signature if each.default
    }
    build = getattr(torch.nn, name)
    positional = [each.name for each in layer.signature[2:] if each.kind is Passing.POSITIONAL]
    assert repr(build(4, 8, *map(defaults.get, positional))) == repr(build(4, 8, **defaults))
    assert repr(build(4, 8, **defaults)) == repr(build(4, 8))
