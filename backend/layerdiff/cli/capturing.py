"""The command that records a forward call. Unlike the others, it runs the model's code."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from layerdiff.cli.printing import complain, print_json
from layerdiff.cli.sides import local_folder
from layerdiff.errors import Refusal
from layerdiff.snapshots.folder import require_folder


def capture(
    folder: str = ".",
    /,
    *,
    model: Annotated[str, Parameter(metavar="TARGET")],
    inputs: Annotated[str, Parameter(metavar="ARGUMENTS")],
    device: str = "cpu",
    train: bool = False,
    python: Annotated[str | None, Parameter(metavar="PATH")] = None,
    format: Literal["text", "json"] = "text",
    output: Annotated[Path | None, Parameter(metavar="FILE")] = None,
) -> None:
    """Run one forward call, and record what ran. This executes the model's code.

    Parameters
    ----------
    folder
        The folder of the model's project.
    model
        A call that builds the model, such as 'model.py:GPT(Config())'.
    inputs
        The arguments of forward, in the namespace of the model's file, such as
        'torch.randn(1, 3, 224, 224), mask=None'. 1x3x224x224 and 1x128:long are tensors of zeros.
    device
        Any device of torch's. With meta or fake, weights and activations take no memory.
    train
        Call the model in training mode.
    python
        The Python that has torch and the model's dependencies. By default, this one.
    format
        Text for people, or JSON, which is the capture file.
    output
        Also save the capture file here.
    """
    from layerdiff.capture.launch import Order, record_here
    from layerdiff.capture.recorder.sources import repository_root

    here = require_folder(local_folder(folder))
    root = repository_root(here)
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise Refusal(f"cannot write {output}: it is a folder, or its folder does not exist")
    order = Order(_from_root(model, here, root), inputs, device, train)
    result = record_here(python or sys.executable, root, here, order)
    if output:
        try:
            result.save(output)
        except OSError as error:
            raise Refusal(f"cannot write {output}: {error.strerror}") from None
    if format == "json":
        print_json(result)
        if not result.complete:
            complain("the call did not return, so the capture is partial; its notes say why")
    else:
        from layerdiff.cli.graph_text import graph_lines
        from layerdiff.cli.text import show
        from layerdiff.review import draw

        show(graph_lines(result, draw(result)))


def _from_root(target: str, folder: Path, root: Path) -> str:
    """Files are named from the repository's root, as reviews name them."""
    stem, separator, call = target.partition(".py:")
    file = folder / f"{stem}.py"
    if separator and file.is_relative_to(root) and (file.is_file() or folder == root):
        return f"{file.relative_to(root).as_posix()}:{call}"
    return target
