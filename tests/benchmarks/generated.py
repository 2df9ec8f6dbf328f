"""Repositories of any size, each with a last commit that loses one residual connection."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

_RESIDUAL = "hidden = hidden + self.attention("
_LOST = "hidden = self.attention("
_HEADER = "import torch\nfrom torch import nn\nfrom torch.nn import functional as F\n"

_LAYERS = f"""{_HEADER}
class Norm(nn.Module):
    def __init__(self, width, epsilon=1e-6):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))
        self.epsilon = epsilon

    def forward(self, hidden):
        variance = hidden.pow(2).mean(-1, keepdim=True)
        return self.weight * hidden * torch.rsqrt(variance + self.epsilon)


class Pretrained(nn.Module):
    def initialize(self, module):
        if isinstance(module, (nn.Linear, nn.Embedding)):
            nn.init.normal_(module.weight, std=0.02)
"""

_CONFIGURATION = """from dataclasses import dataclass


@dataclass
class {name}Config:
    depth: int = {depth}
    width: int = 512
    heads: int = 8
    vocabulary: int = 32000
"""

_MODELING = f"""{_HEADER}
from ...layers import Norm, Pretrained
from .configuration import {{name}}Config


class {{name}}Attention(nn.Module):
    def __init__(self, config: {{name}}Config):
        super().__init__()
        self.heads = config.heads
        self.projection = nn.Linear(config.width, 3 * config.width)
        self.output = nn.Linear(config.width, config.width)

    def forward(self, hidden, mask=None):
        batch, length, width = hidden.shape
        parts = self.projection(hidden).view(batch, length, 3, self.heads, -1)
        query, key, value = parts.permute(2, 0, 3, 1, 4).unbind(0)
        mixed = F.scaled_dot_product_attention(query, key, value, attn_mask=mask)
        return self.output(mixed.transpose(1, 2).reshape(batch, length, width))


class {{name}}Block(nn.Module):
    def __init__(self, config: {{name}}Config):
        super().__init__()
        self.norm = Norm(config.width)
        self.attention = {{name}}Attention(config)
        self.up = nn.Linear(config.width, 4 * config.width)
        self.down = nn.Linear(4 * config.width, config.width)

    def forward(self, hidden, mask=None):
        {_RESIDUAL}self.norm(hidden), mask)
        return hidden + self.down(F.gelu(self.up(hidden)))


class {{name}}Model(Pretrained):
    def __init__(self, config: {{name}}Config):
        super().__init__()
        self.embedding = nn.Embedding(config.vocabulary, config.width)
        self.blocks = nn.ModuleList({{name}}Block(config) for _ in range(config.depth))
        self.norm = Norm(config.width)
        self.apply(self.initialize)

    def forward(self, tokens, mask=None):
        hidden = self.embedding(tokens)
        for block in self.blocks:
            hidden = block(hidden, mask)
        return self.norm(hidden)


class {{name}}ForGeneration(Pretrained):
    def __init__(self, config: {{name}}Config):
        super().__init__()
        self.model = {{name}}Model(config)
        self.head = nn.Linear(config.width, config.vocabulary, bias=False)

    def forward(self, tokens, mask=None):
        return self.head(self.model(tokens, mask))
"""

_CONVERTER = '''

def convert_{word}_part_{number}(state, prefix_{number}="", strict=True):
    """Renames the keys of part {number} of a {word} checkpoint, and joins what it keeps apart."""
    renamed = {{}}
    for key, value in state.items():
        if key.startswith(prefix_{number}) and value.ndim > {number} % 3:
            renamed[key.replace("layer_{number}", "blocks")] = torch.cat([value, value.T], dim=0)
        elif strict:
            raise KeyError(f"{{key}} has no place in part {number} of {word}")
    return renamed
'''
_CONVERTERS = 78
"""In each of two files. That makes a file 20 kB on average, as in transformers."""


def library(files: int, depth: int = 12) -> dict[str, str]:
    """Laid out like transformers: a package for each model, over shared layers."""
    names = [f"Net{number}" for number in range(files // 4)]
    stars = "".join(f"from .{name.lower()} import *\n" for name in names)
    sources = {
        "zoo/__init__.py": "from .models import *\n",
        "zoo/layers.py": _LAYERS,
        "zoo/models/__init__.py": stars,
    }
    for name in names:
        folder, word = f"zoo/models/{name.lower()}", name.lower()
        converters = [
            _CONVERTER.format(word=word, number=number) for number in range(2 * _CONVERTERS)
        ]
        sources |= {
            f"{folder}/__init__.py": "from .configuration import *\nfrom .modeling import *\n",
            f"{folder}/configuration.py": _CONFIGURATION.format(name=name, depth=depth),
            f"{folder}/modeling.py": _MODELING.format(name=name) + "".join(converters[::2]),
            f"{folder}/conversion.py": _HEADER + "".join(converters[1::2]),
        }
    return sources


def spelled_out(layers: int) -> dict[str, str]:
    """One class, with a line of its constructor and one of its `forward` for each layer."""
    declared = "".join(f"        self.layer_{n} = nn.Linear(8, 8)\n" for n in range(layers))
    called = [f"        hidden = hidden + F.relu(self.layer_{n}(hidden))\n" for n in range(layers)]
    called.insert(layers // 2, f"        {_RESIDUAL}hidden)\n")
    source = (
        f"{_HEADER}class Net(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
        f"        self.attention = nn.Linear(8, 8)\n{declared}"
        f"    def forward(self, hidden):\n{''.join(called)}        return hidden\n"
    )
    return {"modeling.py": source}


def with_lost_residual(sources: Mapping[str, str], repository: Path) -> Path:
    path = next(path for path, text in sources.items() if _RESIDUAL in text)
    commit(repository, sources)
    commit(repository, {path: sources[path].replace(_RESIDUAL, _LOST)})
    return repository


def commit(repository: Path, sources: Mapping[str, str]) -> None:
    """Packed, as in a clone."""
    for path, text in sources.items():
        (repository / path).parent.mkdir(parents=True, exist_ok=True)
        (repository / path).write_text(text, encoding="utf-8")
    git = ["git", "-C", str(repository)]
    for setting in ("user.name=Benchmark", "user.email=", "commit.gpgSign=false", "gc.auto=0"):
        git += ["-c", setting]
    for step in ("init -q", "add --all", "commit -q --message Edit", "repack -dq"):
        subprocess.run([*git, *step.split()], check=True)
