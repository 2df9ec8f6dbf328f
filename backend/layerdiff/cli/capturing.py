"""The commands that record a forward call, which runs the model's code, and that push it."""

import os
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

import layerdiff
from layerdiff.cli.printing import complain, print_json
from layerdiff.cli.sides import local_folder
from layerdiff.errors import PushFailed, Refusal
from layerdiff.export.phrases import inert
from layerdiff.snapshots.folder import require_folder

if TYPE_CHECKING:
    from layerdiff.captures.pushing import Destination, Pushed
    from layerdiff.graph.captures import Capture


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
    push: Annotated[str | None, Parameter(metavar="URL")] = None,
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
    push
        Also store it in the project whose page is at this address. A token for it is read from
        LAYERDIFF_TOKEN.
    """
    from layerdiff.capture.launch import Order, record_here
    from layerdiff.capture.recorder.sources import repository_root

    here = require_folder(local_folder(folder))
    root = repository_root(here)
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise Refusal(f"cannot write {output}: it is a folder, or its folder does not exist")
    order = Order(_from_root(model, here, root), inputs, device, train)
    destination = None
    if push is not None:
        from layerdiff.captures.pushing import Destination

        destination = Destination.parse(push)
        destination.check()
    result = record_here(python or sys.executable, root, here, order)
    if output:
        try:
            result.save(output)
        except OSError as error:
            raise Refusal(f"cannot write {output}: {error.strerror}") from None
    try:
        pushed = destination and _push_or_keep(destination, result, output)
    finally:
        _print(result, format)
    if pushed:
        print(_receipt(pushed), file=sys.stderr if format == "json" else sys.stdout)


def push(file: Path, url: str, /, *, format: Literal["text", "json"] = "text") -> None:
    """Store a capture file in a project of a portal.

    Parameters
    ----------
    file
        What `layerdiff capture --output` or `Capture.save` wrote.
    url
        The project's page, such as https://layerdiff.example.com/p/nets. A token for it is read
        from LAYERDIFF_TOKEN.
    format
        Text for people, or JSON.
    """
    pushed = layerdiff.push(file, url)
    if format == "json":
        print_json(pushed)
    else:
        print(_receipt(pushed))


def _push_or_keep(destination: "Destination", result: "Capture", saved: Path | None) -> "Pushed":
    """A recording may have taken long, or a machine that is hard to get."""
    try:
        return destination.push(result)
    except BaseException as error:
        if saved is None:
            handle, name = tempfile.mkstemp(prefix="layerdiff-", suffix=".capture.json")
            os.close(handle)
            result.save(saved := Path(name))
        advice = f"the capture is kept in {saved}, for `layerdiff push`"
        if isinstance(error, Refusal):
            raise PushFailed(f"{error}; {advice}") from error
        complain(advice)
        raise


def _receipt(pushed: "Pushed") -> str:
    return f"{'Already stored' if pushed.already_stored else 'Stored'} at {inert(pushed.url)}"


def _print(result: "Capture", format: str) -> None:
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
