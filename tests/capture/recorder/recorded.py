"""Records small models, and reads their captures."""

import importlib.util
import sys
from collections import Counter, defaultdict

import msgspec
import torch

from layerdiff.capture import record
from layerdiff.capture.files import read_capture
from layerdiff.graph.nodes import Kind
from tests.export.small_models import source_of


def load(file):
    """Dataclasses and TorchScript look their module up, so it stays listed until the next one."""
    specification = importlib.util.spec_from_file_location("recorded_model", file)
    module = sys.modules["recorded_model"] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def built(folder, **case):
    (folder / "model.py").write_text(source_of(case), encoding="utf-8")
    return load(folder / "model.py").Net()


def arguments(text):
    return eval(f"(lambda *args, **kwargs: (args, kwargs))({text})", {"torch": torch})


def checked(model, folder, call="torch.randn(2, 4)"):
    """Whatever is recorded must be a file that the store accepts."""
    capture = record(model, *arguments(call), root=folder)
    assert read_capture(msgspec.json.encode(capture)) == capture
    return capture


def recorded(folder, call="torch.randn(2, 4)", **case):
    return checked(built(folder, **case).eval(), folder, call)


def one(capture, **fields):
    [found] = every(capture, **fields)
    return found


def every(capture, **fields):
    return [
        node
        for node in capture.nodes
        if all(getattr(node, name) == value for name, value in fields.items())
    ]


def flow_of(capture):
    """A line for each card with inputs. `,` parts its ports, and `&` the sources of one port."""
    names, seen = {}, Counter()
    for node in capture.nodes:
        if node.kind is not Kind.MODULE:
            seen[node.title] += 1
            names[node.id] = node.title + (f"#{seen[node.title]}" if seen[node.title] > 1 else "")
    ports = defaultdict(lambda: defaultdict(list))
    for edge in capture.edges:
        source = names[edge.source] + edge.source_port.removeprefix("out")
        ports[edge.target][edge.target_port].append(source)
    return [
        f"{name} <- {', '.join(map(' & '.join, ports[identity].values()))}"
        for identity, name in names.items()
        if identity in ports
    ]


def upstream(capture):
    """The titles of the cards that the output depends on."""
    reached = {node.id for node in capture.nodes if node.kind == "output"}
    while more := {edge.source for edge in capture.edges if edge.target in reached} - reached:
        reached |= more
    return {node.title for node in capture.nodes if node.id in reached}
