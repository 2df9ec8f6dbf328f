"""Which classes are models."""

import pytest

from layerdiff.source.discovery import list_models
from tests.support.sources import snapshot_of

MODELS = {
    "by full name": "import torch\nclass Net(torch.nn.Module): ...",
    "by an aliased package": "import torch.nn as layers\nclass Net(layers.Module): ...",
    "by an assigned alias": "from torch import nn\nBase = nn.Module\nclass Net(Base): ...",
    "by a star import": "from torch.nn import *\nclass Net(Module): ...",
    "a container": "from torch.nn import ModuleDict\nclass Net(ModuleDict): ...",
    "a layer": "from torch import nn\nclass Net(nn.Conv2d): ...",
    "after a mixin": "import abc, torch\nclass Net(abc.ABC, torch.nn.Module): ...",
    "over several lines": "import torch\nclass \\\n  Net(\n  torch.nn.Module,\n): ...",
    "under a condition": "import torch\nif torch.cuda:\n    class Net(torch.nn.Module): ...",
    "with a fallback": (
        "try:\n    from torch.nn import Module\nexcept ImportError:\n    Module = object\n"
        "class Net(Module): ..."
    ),
    "of Lightning": "from lightning.pytorch import LightningModule as L\nclass Net(L): ...",
    "of transformers": "import transformers\nclass Net(transformers.PreTrainedModel): ...",
    "of diffusers": "from diffusers.models import ModelMixin\nclass Net(ModelMixin): ...",
    "with an unseen base and a forward": (
        "from elsewhere import Base\nclass Net(Base):\n    def forward(self, x): ..."
    ),
}
OTHERS = {
    "a plain class with a forward": "class Net:\n    def forward(self, x): ...",
    "a plain class that is patched": "class Net:\n    def forward(self, x): ...\nNet.run = make()",
    "a base that only has the name": "class Module: ...\nclass Net(Module): ...",
    "a module of another framework": "import flax.linen as nn\nclass Net(nn.Module): ...",
    "a data set": "import torch\nclass Net(torch.utils.data.Dataset): ...",
    "an autograd function": (
        "import torch\nclass Net(torch.autograd.Function):\n"
        "    @staticmethod\n    def forward(context, x): ..."
    ),
    "a class in a string": "import torch\n'class Net(torch.nn.Module): ...'",
    "a class that is its own base": "class Net(Net): ...",
}


def targets(files: dict[str, str]) -> list[str]:
    return [model.target for model in list_models(snapshot_of(files)).models]


@pytest.mark.parametrize("source", MODELS.values(), ids=MODELS)
def test_a_model_is_found(source: str) -> None:
    assert targets({"model.py": source}) == ["model.py:Net"]


@pytest.mark.parametrize("source", OTHERS.values(), ids=OTHERS)
def test_a_look_alike_is_not(source: str) -> None:
    assert targets({"model.py": source}) == []


def test_a_re_exported_model_is_listed_where_it_is_defined() -> None:
    files = {
        "src/nets/__init__.py": "from .base import *",
        "src/nets/base.py": "from torch import nn\nclass Base(nn.Module): ...",
        "train.py": "import nets\nfrom nets import Base\nclass Net(nets.Base): ...",
    }
    assert targets(files) == ["src/nets/base.py:Base", "train.py:Net"]


def test_an_unreadable_file_is_a_note() -> None:
    files = {"binary.py": b"\0\1", "broken.py": "\nclass A(B:", "model.py": MODELS["a layer"]}
    listing = list_models(snapshot_of(files))
    assert [model.name for model in listing.models] == ["Net"]
    assert [(note.file, note.line) for note in listing.notes] == [
        ("binary.py", 1),
        ("broken.py", 2),
    ]
