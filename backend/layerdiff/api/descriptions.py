"""What the schema says of records and members whose names need no docstring in Python.

The empty key describes the type itself.
"""

import ast
import inspect
import itertools
from functools import cache

from layerdiff.graph.families import Family

_FORMAT = "The version of the JSON document with the same fields."
_TARGET = "What is drawn, such as `model.py:GPT`."
_FILE = "The path of the file, relative to the project."
_TYPE = "The identity that it is classified from, such as `torch.add` or `model.Block`."

DESCRIPTIONS: dict[str, dict[str, str]] = {
    "Span": {
        "file": _FILE,
        "line": "The first line.",
        "column": "Where it starts on the first line.",
        "end_line": "The last line.",
        "end_column": "Where it ends on the last line.",
    },
    "Note": {"file": _FILE, "line": "The line, from 1.", "message": "The reason, for people."},
    "Model": {
        "": "A class that is declared as a torch module.",
        "target": _TARGET,
        "name": "The name of the class.",
        "span": "Its definition.",
    },
    "ModelList": {
        "": "The models of one revision.",
        "format": _FORMAT,
        "models": "Every model that was found.",
        "notes": "What could not be read.",
    },
    "Graph": {
        "format": _FORMAT,
        "target": _TARGET,
        "complete": "False if something could not be proven. The notes say what.",
        "edges": "The data flow.",
        "notes": "The limits of this graph's coverage.",
    },
    "Capture": {"run": "How the call was made."},
    "Node": {
        "": "A card, or a frame around other nodes.",
        "id": "Unique within the graph.",
        "kind": "What sort of thing it stands for.",
        "type": _TYPE,
        "family": "What it does.",
        "modifier": "The variant of a torch layer, if it is one.",
        "span": "A layer's declaration, or an operation's expression.",
    },
    "Edge": {
        "source": "The id of the node that produces the tensor.",
        "target": "The id of the node that uses it.",
        "target_port": "An index into the `inputs` of the target.",
    },
    "Kind": {
        "": "What sort of thing a node or change stands for.",
        "INPUT": "An argument of the model's `forward`.",
        "OUTPUT": "What the model returns.",
        "OPERATION": "A function or operator applied to tensors.",
        "PARAMETER": "A learned tensor that a module holds itself.",
        "BUFFER": "A registered tensor that is not learned.",
    },
    "Family": {
        "": "What a block does: one of 15 families, or a neutral role.",
        **{family.name: f"The {family} family." for family in Family},
        "INPUT": "Neutral: an input of the model.",
        "OUTPUT": "Neutral: an output of the model.",
        "CONTAINER": "Neutral: a torch container, such as `Sequential`.",
        "COMPOSITE": "Neutral: a module built from other blocks.",
        "UNCLASSIFIED": "Neutral: nothing is known of what it does.",
    },
    "Modifier": {
        "": "A variant of a torch layer.",
        "LAZY": "Takes its sizes from its first input.",
        "QUANTIZED": "Computes on quantized tensors.",
        "QAT": "Simulates quantization during training.",
    },
    "Review": {
        "format": _FORMAT,
        "base": "The old side: a full commit id, or a word such as `INDEX`.",
        "head": "The new side: a full commit id, or a word such as `WORKTREE`.",
        "models": "The models that an edit reaches, edited classes first.",
        "files": "The Python and configuration files that differ.",
    },
    "ChangedFile": {
        "path": _FILE,
        "before": "The old blob id.",
        "after": "The new blob id.",
    },
    "ModelReview": {
        "": "What happened to one model.",
        "target": _TARGET,
        "status": "The verdict on the whole model.",
        "renamed_from": "The old target of a renamed model.",
        "complete": "False if a change may have been missed. The notes say where.",
        "changes": "One for each declaration or operation that differs.",
        "weights_summary": "Its `weights` in plain words, with repeated keys folded.",
    },
    "ModelStatus": {
        "": "The verdict on a whole model.",
        "CHANGED": "It has at least one change, unresolved ones included.",
        "UNCHANGED": "Nothing that it depends on differs in meaning.",
        "ADDED": "Only the new side has it.",
        "REMOVED": "Only the old side has it.",
        "RENAMED": "The same body under another target.",
        "INCOMPLETE": "No change is confirmed and none is ruled out.",
        "AFFECTED": "It depends on an edit and has not been compared.",
    },
    "Change": {
        "": "One edited declaration or operation, however many tiles it unrolls to.",
        "status": "How it changed.",
        "reasons": "What about it changed.",
        "kind": "What sort of thing changed.",
        "path": "Its registered path, or null for an operation.",
        "type": _TYPE,
        "title": "What its card says.",
        "before": "The edit on the old side.",
        "after": "The edit on the new side.",
        "matched_by_place": "Whether the sides were paired by position between matched nodes.",
    },
    "Status": {
        "": "How one thing changed.",
        "ADDED": "Only the new side has it.",
        "REMOVED": "Only the old side has it.",
        "MODIFIED": "Both sides have it, and it differs.",
        "INPUTS": "It is the same, but receives other tensors.",
        "UNRESOLVED": "It was edited, and its counterpart cannot be proven.",
    },
    "Reason": {
        "": "What about a thing changed.",
        "ARGUMENTS": "The value of an argument.",
        "TYPE": "Its class or function.",
        "EXPRESSION": "The expression that computes it.",
        "CONDITION": "When it runs or is built.",
        "HELPER": "The body of a helper that could not be expanded.",
        "DEFAULT": "A default in the model's signature.",
        "DECLARATION": "The statement that declares it.",
        "INPUTS": "The tensors that it receives.",
    },
    "Field": {
        "name": "The argument or property that differs.",
        "before": "The old value.",
        "after": "The new value.",
    },
    "NodePair": {
        "": "The nodes of one tile.",
        "before": "The node's id in the old graph.",
        "after": "The node's id in the new graph.",
    },
    "Weights": {
        "assumptions": "What the evaluation relied on, such as the version of torch.",
        "folded_state": "The `state` in order, with repeated indices folded.",
        "total": "The parameter count in words, which say so if it is only a lower bound.",
    },
    "ModuleWeights": {"path": "Its registered path.", "type": _TYPE},
    "WeightsChange": {
        "": "How the weights that one call builds differ between the sides.",
        "origin": "Where the call comes from.",
        "complete": "Whether the weights of both sides are known exactly.",
        "verdict": "What becomes of an old checkpoint.",
        "parameters_before": "The old count, or 0 if the side is absent.",
        "parameters_after": "The new count, or 0 if the side is absent.",
        "keys_added": "Keys that only the new side has.",
        "keys_removed": "Keys that only the old side has.",
        "keys_reshaped": "Keys whose tensor has another shape.",
        "keys_untied": "Keys that no longer share their tensor with some other key.",
        "assumptions": "What the evaluation relied on, such as the version of torch.",
    },
    "Verdict": {
        "LOADS": "It loads, each tensor into the same layer.",
        "FAILS": "It is refused.",
        "UNKNOWN": "The weights are incomplete, or a load hook may translate the changed keys.",
    },
    "CallOrigin": {
        "DEFAULTS": "Every argument of the constructor has a default.",
        "CONFIG": "The constructor takes a config class that builds with its defaults.",
        "FACTORY": "A function of the same file builds the model.",
    },
    "KeyShapes": {
        "key": "The `state_dict` key.",
        "before": "The old shape.",
        "after": "The new shape.",
    },
    "ModelDiff": {
        "": "One model on both sides of a review.",
        "model": "Its status, changes and notes.",
        "document": "The model and its diagram as one value.",
    },
}


def describe(owner: type, member: str = "") -> str | None:
    """The docstring of a class or of one of its members, else its entry in `DESCRIPTIONS`."""
    for ancestor in owner.__mro__:
        if not ancestor.__module__.startswith("layerdiff."):
            break
        listed = DESCRIPTIONS.get(ancestor.__name__, {})
        if text := _docstrings(ancestor).get(member) or listed.get(member):
            return text
        if not member:
            break
    return None


@cache
def _docstrings(owner: type) -> dict[str, str]:
    """Python keeps no docstrings of attributes, so they are read from the class's source."""
    definition = ast.parse(inspect.getsource(owner)).body[0]
    assert isinstance(definition, ast.ClassDef)
    found = {"": ast.get_docstring(definition) or ""}
    for pair in itertools.pairwise(definition.body):
        match pair:
            case (
                ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                ast.Expr(ast.Constant(str(text))),
            ):
                found[name] = inspect.cleandoc(text)
    return found
