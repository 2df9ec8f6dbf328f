"""Exported code, judged by running it beside the original."""

import ast
import sys

import pytest
import torch

from layerdiff.errors import NotExportable
from layerdiff.export.python import export_python
from tests.export.small_models import (
    EXPORTED,
    REFUSED,
    TARGET,
    call,
    calls_of,
    run_source,
    snapshot_for,
    source_of,
    tensors_in,
)


def structure(value):
    if isinstance(value, torch.Tensor):
        return value.dtype, value.requires_grad
    if hasattr(value, "__dataclass_fields__"):
        return type(value).__name__, structure(vars(value))
    if isinstance(value, dict):
        return [(key, structure(item)) for key, item in value.items()]
    if isinstance(value, tuple | list):
        return type(value).__name__, getattr(value, "_fields", None), list(map(structure, value))
    return value


def ties(model):
    first = {}
    state = sorted(model.state_dict(keep_vars=True).items())
    return {key: first.setdefault(id(tensor), key) for key, tensor in state}


def imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield (getattr(node, "module", None) or node.names[0].name).partition(".")[0]


@pytest.mark.parametrize("case", EXPORTED)
def test_export_is_the_model(case):
    source = export_python(snapshot_for(case), case.get("target", TARGET))
    print(source)
    original, exported = run_source(source_of(case))(), run_source(source)()
    with torch.no_grad():
        for parameter in original.parameters():
            parameter.normal_()
    exported.load_state_dict(original.state_dict())
    assert ties(exported) == ties(original)
    for is_training in (False, True, False):
        for arguments in calls_of(case):
            wanted = call(original.train(is_training), arguments)
            found = call(exported.train(is_training), arguments)
            assert structure(found) == structure(wanted)
            torch.testing.assert_close(tensors_in(found), tensors_in(wanted), rtol=0, atol=0)
    torch.testing.assert_close(dict(exported.state_dict()), dict(original.state_dict()))
    assert set(imported(source)) <= {"torch", *sys.stdlib_module_names}
    assert max(map(len, source.splitlines())) <= 100
    for text in case.get("has", []):
        assert text in source
    for text in case.get("lacks", []):
        assert text not in source


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_reproduced_is_refused(case):
    with pytest.raises(NotExportable) as refusal:
        print(export_python(snapshot_for(case), case.get("target", TARGET)))
    lines = source_of(case).splitlines()
    line = next(number for number, text in enumerate(lines, 1) if case["at"] in text)
    assert str(refusal.value).startswith(f"model.py:{line}: ")
    assert case["refused"] in str(refusal.value)
    assert "\n" not in str(refusal.value)
