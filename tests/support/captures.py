"""Small capture files that need no torch, and the requests that carry them."""

import json

SPAN = {"file": "model.py", "line": 10, "column": 15, "endLine": 10, "endColumn": 25}


def node(identity: str, kind: str = "operation", parent: str | None = "root", **fields) -> dict:
    return {
        "id": identity,
        "parent": parent,
        "kind": kind,
        "path": None,
        "type": "torch.relu",
        "title": identity,
        "family": "activation",
        "span": dict(SPAN),
        "execution": {"status": "ran"},
    } | fields


def edge(source: str, target: str, port: int = 0) -> dict:
    return {"source": source, "target": target, "sourcePort": "out", "targetPort": port}


def document(target: str = "model.py:Net()", sources: dict | None = None, **run) -> dict:
    """`x` goes through `fc` to the result."""
    whole = {"status": "ran", "flops": 128, "definition": target.partition("(")[0]}
    given = [{"name": "out", "shape": [2, 8], "dtype": "torch.float32"}]
    return {
        "captureFormat": 1,
        "target": target,
        "complete": True,
        "nodes": [
            node("root", "module", None, path="", parameters=40, execution=whole),
            node("x", "input"),
            node("fc", "layer", path="fc", inputs=["input"], outputs=given),
            node("result", "output", inputs=["out"]),
        ],
        "edges": [edge("x", "fc"), edge("fc", "result")],
        "notes": [],
        "run": {
            "inputs": "2x4",
            "devices": ["cpu"],
            "training": False,
            "gradients": False,
            "torch": "2.9.0",
            "python": "3.11",
        }
        | run,
        "sources": sources or {},
    }


def encoded(capture: dict) -> bytes:
    return json.dumps(capture).encode()


def upload(client, capture: dict | bytes, project: str = "nets") -> dict:
    """The answer to a file that is accepted."""
    content = capture if isinstance(capture, bytes) else encoded(capture)
    response = client.post(f"/captures/{project}", content=content)
    assert response.status_code in (200, 201), response.text
    return response.json()
