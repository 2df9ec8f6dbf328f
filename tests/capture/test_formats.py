"""A capture file must keep opening whole. `formats/` has one of each format, never edited."""

import json
from pathlib import Path

import jsonschema
import msgspec
import pytest
import torch
from torch import nn

import layerdiff
from layerdiff.capture.files import CAPTURE_FORMAT, digest_of, load_capture

FORMATS = Path(__file__).with_name("formats")
SCHEMA = json.loads((Path(__file__).parents[2] / "schema/capture.schema.json").read_bytes())

DIGESTS = {1: "695807376b5c9d90db4c572a6542993a46ac3aa14cf7f49af5529320f06d1d0b"}
"""Stores hold these. With another, a project would keep the same capture twice."""


def only_keys_of(old, new):
    """Leaves out the fields that were added since."""
    if isinstance(old, dict):
        return {key: only_keys_of(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [only_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.parametrize("version", range(1, CAPTURE_FORMAT + 1))
def test_a_file_of_this_format_keeps_every_value_and_its_digest(version):
    file = FORMATS / f"{version}.json"
    written, capture = json.loads(file.read_bytes()), load_capture(file)
    assert only_keys_of(written, msgspec.to_builtins(capture)) == written
    assert digest_of(capture) == DIGESTS[version]


class Calling(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *arguments):
        return self.function(*arguments)


def fail(_):
    raise ValueError("a NUL \0 and a lone surrogate \udc80 " * 10_000)


X = torch.ones(2, 4)
CALLS = {
    "attention": lambda: (nn.TransformerEncoderLayer(4, 2, 8), X),
    "a layer as the root": lambda: (nn.LSTM(4, 4), X),
    "no operation": lambda: (nn.Identity(), X),
    "a mismatch": lambda: (nn.Sequential(nn.Linear(5, 4)), X),
    "missing arguments": lambda: (nn.Linear(4, 4),),
    "an error that is not text": lambda: (Calling(fail), X),
    "keys that are not text": lambda: (Calling(lambda x: {"\0": x, "\udc80": x}), X),
    "a ragged tensor": lambda: (Calling(torch.relu), torch.nested.nested_tensor([X, X[:1]])),
    "totals past 2**53": lambda: (Calling(torch.relu), torch.empty(2**26, 2**26, device="meta")),
}


@pytest.mark.filterwarnings("ignore:.*nested tensors")
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_what_the_recorder_saves_follows_the_schema_and_is_accepted(call, tmp_path):
    capture, file = layerdiff.capture(*call()), tmp_path / "saved.json"
    capture.save(file)
    jsonschema.Draft202012Validator(SCHEMA).validate(json.loads(file.read_bytes()))
    assert load_capture(file) == capture
