"""The weights that are read from source, beside those that real torch builds."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Literal

from layerdiff.graph.weights import Weights
from layerdiff.projection.root import trace_target
from layerdiff.projection.targets import Target
from layerdiff.snapshots.folder import read_folder
from layerdiff.source.codebase import Codebase
from layerdiff.source.runtime import room_to_work
from tests.benchmarks import real_models, wheels
from tests.benchmarks.table import print_table
from tests.benchmarks.workers import Failure, run_all

Library = Literal["torchvision", "timm", "transformers", "diffusers", "monai"]

_LISTED = {"monai": "monai/networks/nets", "diffusers": "diffusers/models"}
_EVERY = {"timm": 5, "transformers": 3}
_DEADLINE = 300
_OUTCOMES = ("exact", "incomplete", "wrong", "crashes", "not judged")

_snapshot = cache(read_folder)


def weights(*names: Library, folder: Path = wheels.DEFAULT_FOLDER, verbose: bool = False) -> int:
    """Compare every key, shape and count of published models with what real torch builds.

    To learn the truth, this benchmark imports the libraries.

    Parameters
    ----------
    names
        The libraries, if not all five.
    folder
        Where each is unpacked, as NAME-VERSION. One that is missing is downloaded.
    verbose
        Say why each incomplete model is.
    """
    importable = wheels.importable(folder)
    rows, has_failed = [], False
    for name in names or wheels.VERSIONS:
        sources = wheels.unpacked(name, folder)
        targets = list(_targets(name, sources))[:: _EVERY.get(name, 1)]
        # Only transformers needs to be installed whole: it reads its own metadata and file list.
        folders = importable if name == "transformers" else [str(sources), *importable]
        real = dict(run_all(partial(real_models.build, folders=folders), targets, _DEADLINE))
        counts = Counter(dict.fromkeys(_OUTCOMES, 0))
        for target, read in run_all(partial(_read, sources), targets, _DEADLINE):
            outcome, remark = _judge(read, real[target])
            counts[outcome] += 1
            if outcome in ("wrong", "crashes") or (verbose and remark):
                print(f"{outcome}: {target}: {remark}")
        has_failed |= bool(counts["wrong"] or counts["crashes"])
        rows.append({"library": sources.name, "models": len(targets), **counts})
    print_table(rows)
    return int(has_failed)


def _targets(library: str, sources: Path) -> Iterator[str]:
    if library in _LISTED:
        listed = tomllib.loads(Path(__file__).with_name("models.toml").read_text(encoding="utf-8"))
        yield from (f"{_LISTED[library]}/{target}" for target in listed[library])
        return
    for file in sorted((sources / library / "models").rglob("*.py")):
        path, text = file.relative_to(sources).as_posix(), file.read_text(encoding="utf-8")
        if library == "transformers":
            # The last model in each file that has a config named after it, with or without a head.
            models = re.findall(r"^class ((\w+?)(?:Model|For\w+))\(\w*PreTrainedModel", text, re.M)
            calls = [f"{cls}({stem}Config())" for cls, stem in models if f" {stem}Config" in text]
            yield from (f"{path}:{call}" for call in calls[-1:] if "/modeling_" in path)
            continue
        for factory in re.finditer(r"^@register_model.*?^def (\w+)\((.*?):\n", text, re.M | re.S):
            # That default would download weights.
            options = "weights_backbone=None" if "weights_backbone" in factory[2] else ""
            yield f"{path}:{factory[1]}({options})"


def _read(sources: Path, target: str) -> Weights | None:
    with room_to_work():
        codebase = Codebase(_snapshot(sources))
        return trace_target(codebase, Target.parse(target), forward=False).weights


def _judge(
    read: Weights | Failure | None, real: real_models.RealModel | Failure | str
) -> tuple[str, str]:
    if not isinstance(read, Weights):
        return "crashes", read.message if read else "no weights"
    if isinstance(real, Failure):
        return "not judged", real.message
    if not (read.complete or read.failure):
        return "incomplete", f"{read.notes[0].file}:{read.notes[0].line} {read.notes[0].message}"
    if isinstance(real, str):
        return ("exact", "") if read.failure else ("wrong", f"it really raises {real}")
    if read.failure:
        return "wrong", f"it builds, though {read.failure.message}"
    differing = [
        key for key in read.state | real.state if read.state.get(key) != real.state.get(key)
    ]
    if differing or read.parameters != real.parameters:
        return "wrong", f"{read.parameters} of {real.parameters} parameters, keys {differing[:3]}"
    return "exact", ""
