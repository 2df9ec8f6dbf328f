"""Exports and inferred shapes of torchvision's models, beside the real ones."""

import importlib
import importlib.util
import subprocess
import sys
import types
from collections import defaultdict
from pathlib import Path
from typing import Any

from layerdiff.capture.shapes import infer_shapes
from layerdiff.errors import Refusal
from layerdiff.export.python import export_python
from layerdiff.graph.nodes import Kind
from layerdiff.snapshots.folder import read_folder
from layerdiff.snapshots.snapshot import Snapshot
from tests.benchmarks import wheels
from tests.benchmarks.table import print_table

MODELS = ("resnet18", "densenet121", "mobilenet_v3_small", "vit_b_16")
SHAPE = (2, 3, 224, 224)


def exports(*names: str, folder: Path = wheels.DEFAULT_FOLDER) -> int:
    """Run exports of torchvision's classifiers beside the originals, and check inferred shapes.

    Unlike the other benchmarks, this one imports the library.

    Parameters
    ----------
    names
        The models, if not resnet18, densenet121, mobilenet_v3_small and vit_b_16.
    folder
        Where torchvision is unpacked. If it is missing, it is downloaded.
    """
    sources = wheels.unpacked("torchvision", folder)
    models, snapshot = _models(sources, folder), read_folder(sources)
    rows = []
    for name in names or MODELS:
        build = models.get_model_builder(name)
        target = f"{build.__module__.replace('.', '/')}.py:{name}()"
        original = build()
        right, modules = _shapes(snapshot, target, original)
        export = _export(snapshot, target, original)
        rows.append({"model": name, "export": export, "shapes": f"{right} of {modules} modules"})
        rows[-1]["passes"] = "yes" if right == modules and export.startswith("equal") else "no"
    print_table(rows)
    return int(any(row["passes"] == "no" for row in rows))


def _models(sources: Path, folder: Path) -> Any:
    """`torchvision.models` without the package's start-up, which needs its compiled operators."""
    pillow = folder / "pillow"
    if not (pillow.is_dir() or importlib.util.find_spec("PIL")):
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(pillow)]
        subprocess.run([*install, "pillow"], check=True)
    sys.path.append(str(pillow))
    sys.dont_write_bytecode = True
    package = sys.modules["torchvision"] = types.ModuleType("torchvision")
    package.__path__ = [str(sources / "torchvision")]
    return importlib.import_module("torchvision.models")


def _export(snapshot: Snapshot, target: str, original: Any) -> str:
    import torch

    try:
        source = export_python(snapshot, target)
    except Refusal as refusal:
        return f"refused: {refusal}"
    names: dict[str, Any] = {"__name__": __name__}
    exec(source, names)
    exported = [value for value in names.values() if isinstance(value, type)][-1]()
    images = torch.randn(SHAPE)
    with torch.no_grad():
        # Some heads start at zero, and would give equal outputs whatever comes before them.
        for parameter in original.parameters():
            parameter.add_(torch.randn_like(parameter) / 100)
        exported.load_state_dict(original.state_dict())
        for is_training in (False, True):
            results = []
            for model in (original, exported):
                torch.manual_seed(0)
                results.append(model.train(is_training)(images))
            try:
                torch.testing.assert_close(*results, rtol=0, atol=0)
            except AssertionError:
                return "differs"
    return f"equal outputs, {len(source.splitlines())} lines"


def _shapes(snapshot: Snapshot, target: str, original: Any) -> tuple[int, int]:
    """For how many of the modules that run, each call's shapes are those that a hook sees."""
    import torch

    real: dict[str, list[list[list[int]]]] = defaultdict(list)
    paths = {module: path for path, module in original.named_modules()}

    def note(module: Any, _: object, result: object) -> None:
        items = result if isinstance(result, tuple | list) else [result]
        real[paths[module]].append([list(i.shape) for i in items if isinstance(i, torch.Tensor)])

    hooks = [module.register_forward_hook(note) for module in paths]
    with torch.no_grad():
        original.eval()(torch.randn(SHAPE))
    for hook in hooks:
        hook.remove()
    inferred: dict[str | None, list[list[list[int]]]] = defaultdict(list)
    for node in infer_shapes(snapshot, target, "x".join(map(str, SHAPE))).nodes:
        if node.outputs and node.kind in (Kind.LAYER, Kind.MODULE):
            inferred[node.path].append([port.shape for port in node.outputs])
    return sum(inferred[path] == calls for path, calls in real.items()), len(real)
