"""Write the GraphQL SDL and the JSON Schemas: `python -m layerdiff.api.export FOLDER`."""

import json
import sys
from pathlib import Path

import msgspec

from layerdiff.api.schema import schema
from layerdiff.graph.captures import Capture
from layerdiff.graph.changes import Review
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.differences import CaptureComparison
from layerdiff.graph.nodes import Graph, ModelList

DOCUMENTS = {
    "graph": Graph,
    "review": Review,
    "models": ModelList,
    "model-diff": ModelDiff,
    "capture": Capture,
    "capture-comparison": CaptureComparison,
}


def exported() -> dict[str, str]:
    """Each file's name and text."""
    files = {"schema.graphql": schema.as_str() + "\n"}
    for name, record in DOCUMENTS.items():
        text = json.dumps(msgspec.json.schema(record), indent=2, ensure_ascii=False)
        files[f"{name}.schema.json"] = text + "\n"
    return files


if __name__ == "__main__":
    for name, text in exported().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8", newline="\n")
