"""The recorder as a process: an order in its arguments, an `Outcome` as JSON on stdout."""

import dataclasses
import json
import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch

from layerdiff.capture.recorder import building, devices
from layerdiff.capture.recorder.forward import record_call
from layerdiff.capture.recorder.places import Places
from layerdiff.capture.recorder.sources import Sources
from layerdiff.capture.recorder.structures import with_message
from layerdiff.capture.recording import Fault, Outcome

_CONFIGURATION = (".json", ".yaml", ".yml")


def main(root: str, folder: str, path: str, call: str, inputs: str, device: str, mode: str) -> None:
    # The model may print, also from C.
    with open(os.dup(1), "w", encoding="utf-8") as answer:
        os.dup2(2, 1)
        sys.argv = [path]
        os.chdir(folder)
        outcome = _record(Path(root), Path(folder), path, call, inputs, device, mode == "train")
        json.dump(outcome, answer, default=_fields, separators=(",", ":"))
    sys.stdout.flush()
    os._exit(0)  # Threads that the model left running must not keep it waiting.


def _fields(record: Any) -> dict[str, object]:
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


def _record(
    root: Path, folder: Path, path: str, call: str, inputs: str, device: str, is_training: bool
) -> Outcome:
    sources = Sources(root)

    def notice(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], str | Path):
            if str(details[0]).endswith(_CONFIGURATION) and not details[2] & os.O_WRONLY:
                sources.also_read.add(os.path.abspath(details[0]))

    sys.addaudithook(notice)
    torch.manual_seed(0)  # So that a model whose path depends on its values takes the same one.
    return record_target(sources, root, folder, path, call, inputs, device, is_training)


def record_target(
    sources: Sources,
    root: Path,
    folder: Path,
    path: str,
    call: str,
    inputs: str,
    device: str,
    is_training: bool,
) -> Outcome:
    doing = f"importing {path}"
    fault: Fault = "model"
    try:
        module = building.import_file(root, folder, root / path)
        doing = f"building {call}"
        with devices.weights_on_meta() if device in devices.WEIGHTLESS else nullcontext():
            model = building.evaluate(call, module, "<target>")
        if not isinstance(model, torch.nn.Module):
            problem = f"{call} gives a {type(model).__name__}, not a torch module"
            return Outcome(problem=problem, fault="target")
        model.train(is_training)
        doing = f"moving the model to {device}"
        with devices.place_on(model, device):
            doing, fault = "making the inputs", "inputs"
            args, kwargs = building.evaluate_inputs(inputs, module)
            doing, fault = "recording", "model"
            recording = record_call(model, args, kwargs, sources, (path, 1, 0, 1, 0))
    except building.Misnamed as error:
        return Outcome(problem=str(error), fault="inputs" if fault == "inputs" else "target")
    except (Exception, SystemExit) as error:
        place = Places(sources).of_error(error)
        where = f" at {place[0]}:{place[1]}" if place and not place[0].startswith("<") else ""
        problem = with_message(f"{doing} raised {type(error).__name__}{where}", error)
        return Outcome(problem=problem, fault=fault)
    return Outcome(recording)
