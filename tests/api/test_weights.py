"""Weights, calls, export and shapes, through HTTP and the real pool."""

import pytest

from tests.conftest import NET

SIZED = NET.replace("(self):", "(self, width=8):").replace("4, 8", "4, width")
NET_AT = 'project: "nets", model: $model'
LAST_COMMIT = 'project: "nets", base: "HEAD~1", head: "HEAD"'


def test_counts_past_32_bits(client, nets):
    nets.commit({"model.py": NET.replace("4, 8", "70_000, 100_000")})
    nets.commit({"model.py": NET.replace("4, 8", "3, 5_000_000_000")})
    graph = client.answer("""{ graph(project: "nets", model: "model.py:Net()") {
        nodes { parameters }
        weights { parameters state total modules { parameters } foldedState { key shape } }
    } }""")
    weights = graph["weights"]
    assert weights["parameters"] == graph["nodes"][0]["parameters"] == 20_000_000_000
    assert weights["modules"][0]["parameters"] == 20_000_000_000
    assert weights["total"] == "20,000,000,000 parameters"
    assert weights["state"] == {"fc.weight": [5_000_000_000, 3], "fc.bias": [5_000_000_000]}
    assert weights["foldedState"][1] == {"key": "fc.bias", "shape": "[5000000000]"}
    (model,) = client.answer(f"""{{ review({LAST_COMMIT}) {{ models {{
        weights {{ verdict parametersBefore shapes {{ after }} }}
        weightsSummary {{ outcome difference keys {{ change count }} }}
    }} }} }}""")["models"]
    assert model == {
        "weights": {
            "verdict": "FAILS",
            "parametersBefore": 7_000_100_000,
            "shapes": [{"after": [5_000_000_000]}, {"after": [5_000_000_000, 3]}],
        },
        "weightsSummary": {
            "outcome": "FAILS",
            "difference": "+12,999,900,000 parameters",
            "keys": [{"change": "RESHAPED", "count": 2}],
        },
    }


def test_a_model_as_written_has_no_weights(client):
    query = (
        '{ graph(project: "nets", model: "model.py:Net") { weights { total } shapes { inputs } } }'
    )
    assert client.answer(query) == {"weights": None, "shapes": None}


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (None, {"call": "Net()", "origin": "DEFAULTS", "verdict": "FAILS"}),
        ("Net(width=3)", {"call": "Net(width=3)", "origin": "GIVEN", "verdict": "LOADS"}),
    ],
)
def test_a_typed_call(client, nets, call, expected):
    nets.commit({"model.py": SIZED})
    nets.commit({"model.py": SIZED.replace("width=8", "width=9")})
    fields = "weights { call origin verdict }"
    difference = f"""query($call: String) {{
        modelDiff({LAST_COMMIT}, model: "model.py:Net", call: $call) {{ model {{ {fields} }} }}
    }}"""
    assert client.answer(difference, call=call)["model"]["weights"] == expected
    review = f"""query($calls: [ModelCall!]) {{
        review({LAST_COMMIT}, calls: $calls) {{ models {{ {fields} }} }}
    }}"""
    calls = call and [{"model": "model.py:Net", "call": call}]
    assert client.answer(review, calls=calls)["models"] == [{"weights": expected}]


def test_suggestions_export_and_markdown(client):
    suggested = f"query($model: String!) {{ suggestedCalls({NET_AT}) }}"
    assert client.answer(suggested, model="model.py:Net") == ["model.py:Net()"]
    exported = f"query($model: String!) {{ pythonExport({NET_AT}) }}"
    assert "self.fc = nn.Linear(" in client.answer(exported, model="model.py:Net()")
    comment = client.answer(f"{{ reviewMarkdown({LAST_COMMIT}) }}")
    assert comment.startswith("## Old checkpoints fail to load")
    assert "```mermaid" in comment


def test_inferred_shapes(client):
    query = """query($inputs: String) {
        graph(project: "nets", model: "model.py:Net()", inputs: $inputs) {
            shapes { origin mismatch { node } } nodes { id path outputs { shape } }
        }
    }"""
    fitting, unfitting = (client.answer(query, inputs=inputs) for inputs in ("2x4", "2x5"))
    (layer,) = (node for node in fitting["nodes"] if node["path"] == "fc")
    assert fitting["shapes"] == {"origin": "INFERRED", "mismatch": None}
    assert layer["outputs"] == [{"shape": [2, 16]}]
    assert unfitting["shapes"]["mismatch"] == {"node": layer["id"]}


TWICE = '[{model: "model.py:Net", call: "Net()"}, {model: "model.py:Net", call: "Net(1)"}]'


@pytest.mark.parametrize(
    ("field", "code"),
    [
        (
            f'modelDiff({LAST_COMMIT}, model: "model.py:Net", call: "Net(") {{ document }}',
            "UNKNOWN_TARGET",
        ),
        (f"review({LAST_COMMIT}, calls: {TWICE}) {{ base }}", "BAD_ARGUMENT"),
        ('suggestedCalls(project: "nets", model: "absent.py:Net")', "UNKNOWN_TARGET"),
        ('pythonExport(project: "nets", model: "model.py:Net")', "NOT_EXPORTABLE"),
        (
            'graph(project: "nets", model: "model.py:Net(2)", inputs: "1x(") { target }',
            "BAD_INPUTS",
        ),
    ],
)
def test_refusals(client, nets, field, code):
    nets.write({"model.py": SIZED.replace("width=8", "width")})
    assert client.error(f"{{ {field} }}")[0] == code
