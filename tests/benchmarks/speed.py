"""How soon an answer comes: from a cold start, in a server, and as repositories grow."""

import itertools
import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from tests.benchmarks import generated, wheels
from tests.benchmarks.measuring import (
    LAYERDIFF,
    Cost,
    Row,
    beside_torch,
    cost_of,
    tell,
    torch_row,
    verdict,
)
from tests.benchmarks.scaling import scaling_rows
from tests.benchmarks.serving import repeated_review
from tests.benchmarks.table import print_table

Part = Literal["cold", "server", "indexed", "scaling"]

_GRAPH_LIMIT = 0.5
_GRAPHS = [
    ("torchvision", "torchvision/models/resnet.py:resnet50()"),
    ("timm", "timm/models/resnet.py:resnet50()"),
    ("timm", "timm/models/vision_transformer.py:vit_base_patch16_224()"),
    ("transformers", "transformers/models/llama/modeling_llama.py:LlamaModel"),
    ("transformers", "transformers/models/llama/modeling_llama.py:LlamaModel(LlamaConfig())"),
]
_INDEXED_LIMIT = 0.5
_INDEXED_MEGABYTES = 500
_LIBRARY_FILES = 3000
_NEO = "transformers/models/gpt_neo/modeling_gpt_neo.py"


class _Edit(NamedTuple):
    path: str
    old: str
    new: str
    """With a place for a number."""


class _Commit(NamedTuple):
    title: str
    repository: str
    base: str
    head: str
    limit: float


_COMMITS = [
    _Commit("nanoGPT makes biases optional", "karpathy/nanoGPT", "f29a9ff5bf", "2892858ce7", 0.4),
    _Commit(
        "timm renames MambaOut's head",
        "huggingface/pytorch-image-models",
        "c2da12c7e1",
        "4542cf03f9",
        1.5,
    ),
]


def speed(
    *,
    only: list[Part] | None = None,
    clones: Path | None = None,
    rounds: int = 5,
    folder: Path = wheels.DEFAULT_FOLDER,
) -> int:
    """Time graphs and reviews, each beside its baseline. Fails if a figure is past its limit.

    Parameters
    ----------
    only
        Measure just this part. May be repeated.
    clones
        The folder that holds clones of nanoGPT and pytorch-image-models, CLONES by default.
        Without it, their reviews are skipped.
    rounds
        How many runs each median is taken from.
    folder
        Where the libraries are unpacked. Those that are missing are downloaded.
    """
    commits = dict(_found(clones or Path(os.environ.get("CLONES", "."))))
    passes = True
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        parts = {
            "cold": ("With an empty cache", _cold(commits, folder, rounds)),
            "server": ("In a running server", _server(commits, scratch)),
            "indexed": ("One edit in an indexed repository", _indexed(folder, scratch, rounds)),
            "scaling": ("Ten times the size", scaling_rows(scratch, rounds)),
        }
        for title, measured in map(parts.__getitem__, only or get_args(Part)):
            rows = list(measured)
            print(f"\n{title}\n")
            print_table(rows)
            passes &= all(row["Passes"] != verdict(False) for row in rows)
    return int(not passes)


def _found(clones: Path) -> Iterator[tuple[_Commit, Path]]:
    for commit in _COMMITS:
        owner, name = commit.repository.split("/")
        places = (name, commit.repository, f"{owner}+{name}/repo", f"{owner}+{name}")
        if clone := next((clones / place for place in places if (clones / place).is_dir()), None):
            yield commit, clone
        else:
            print(f"Skipped: {commit.title}, as --clones holds no clone of {commit.repository}")


def _cold(commits: dict[_Commit, Path], folder: Path, rounds: int) -> Iterator[Row]:
    for library, target in _GRAPHS:
        name = target.partition(":")[2]
        tell(name)
        command = [LAYERDIFF, "graph", wheels.unpacked(library, folder), "--model", target]
        costs = beside_torch(partial(cost_of, command, expected="Linear"), rounds)
        yield torch_row(f"`graph` of {library}'s `{name}`", *costs, _GRAPH_LIMIT)
    for commit, clone in commits.items():
        tell(commit.title)
        command = [LAYERDIFF, "review", clone, "--base", commit.base, "--head", commit.head]
        costs = beside_torch(partial(cost_of, command, expected="changed"), rounds)
        yield torch_row(f"`review`: {commit.title}", *costs, commit.limit)


def _server(commits: dict[_Commit, Path], scratch: Path) -> Iterator[Row]:
    for commit, clone in commits.items():
        yield repeated_review(commit.title, clone, commit.base, commit.head)
    small = generated.with_lost_residual(generated.library(100), scratch / "small")
    yield repeated_review("A lost residual among 100 generated files", small, "HEAD~1", "HEAD")


def _indexed(folder: Path, scratch: Path, rounds: int) -> Iterator[Row]:
    sources, path = generated.library(_LIBRARY_FILES), "zoo/models/net7/modeling.py"
    edit = _Edit(path, "hidden + self.attention(", "hidden * {} + self.attention(")
    own, torch = _fresh_edits(sources, edit, scratch / "generated", rounds)
    row = torch_row(_sized("Generated", sources), own, torch, _INDEXED_LIMIT)
    yield row if own.megabytes <= _INDEXED_MEGABYTES else row | {"Passes": verdict(False)}

    root = wheels.unpacked("transformers", folder)
    sources = {
        file.relative_to(root).as_posix(): file.read_text(encoding="utf-8")
        for file in root.rglob("*.py")
    }
    edit = _Edit(_NEO, "attn_output + residual", "attn_output + residual * {}")
    costs = _fresh_edits(sources, edit, scratch / "transformers", rounds)
    yield torch_row(_sized("transformers", sources), *costs, None)


def _sized(title: str, sources: dict[str, str]) -> str:
    return f"{title}: {len(sources):,} files, {sum(map(len, sources.values())) / 1e6:.0f} MB"


def _fresh_edits(
    sources: dict[str, str], edit: _Edit, repository: Path, rounds: int
) -> tuple[Cost, Cost]:
    """Each round commits another edit and reviews it. The uncounted first one fills the cache."""
    tell(f"Editing {edit.path}")
    generated.commit(repository, sources)
    cache, numbers = repository.with_suffix(".cache"), itertools.count(2)

    def measure() -> Cost:
        text = sources[edit.path].replace(edit.old, edit.new.format(next(numbers)))
        generated.commit(repository, {edit.path: text})
        command = [LAYERDIFF, "review", repository, "--base", "HEAD~1", "--head", "HEAD"]
        return cost_of(command, cache, expected="changed")

    return beside_torch(measure, rounds)
