"""However a file is encoded, it gives the same graph, and its spans select the same text."""

import codecs
import re

import msgspec
import pytest

from layerdiff.graph.changes import ModelStatus
from layerdiff.graph.nodes import Graph
from layerdiff.graph.records import Span
from layerdiff.source.discovery import list_models
from tests.support.sources import snapshot_of
from tests.support.well_formed import checked_diff, checked_graph

TARGET = "modèle.py:Réseau"
SOURCE = '''\
from torch import nn
class Réseau(nn.Module):
    """Un réseau
    très simple."""
    def __init__(self):
        super().__init__()
        self.légende = "à côté"; self.tête = nn.Linear(4, 8)
    def forward(self, entrée):
        été = self.tête(entrée); return été.softmax(
            dim=1)
'''
FORMS = {
    "plain": ("utf-8", SOURCE),
    "byte order mark": ("utf-8-sig", SOURCE),
    "CRLF": ("utf-8", SOURCE.replace("\n", "\r\n")),
    "CR": ("utf-8", SOURCE.replace("\n", "\r")),
    "tabs": ("utf-8", SOURCE.replace("    ", "\t")),
    "Latin-1": ("latin-1", f"# -*- coding: latin-1 -*-\n{SOURCE}"),
    "Latin-1 and CRLF": ("latin-1", f"# coding: latin-1\n{SOURCE}".replace("\n", "\r\n")),
    "no last line break": ("utf-8", SOURCE.rstrip()),
    # Python does not end a line at these, though `str.splitlines` does.
    "other separators": ("utf-8", f"# a\u2028b\x85c\n\f\n{SOURCE}"),
    "newer syntax": ("utf-8", SOURCE.replace("Réseau(", "Réseau[É](").replace("d(s", "d[É](s")),
}

each_form = pytest.mark.parametrize(("encoding", "text"), FORMS.values(), ids=FORMS)


def files(text: str, encoding: str = "utf-8") -> dict[str, bytes]:
    return {"modèle.py": codecs.encode(text, encoding)}


def selected(text: str, span: Span) -> str:
    """What a span selects, without white space."""
    lines = re.split(r"\r\n|\r|\n", text)[span.line - 1 : span.end_line]
    lines[-1] = lines[-1][: span.end_column]
    return "".join("".join(lines)[span.column :].split())


def without_spans(graph: Graph) -> Graph:
    nodes = [msgspec.structs.replace(node, span=None, call_span=None) for node in graph.nodes]
    return msgspec.structs.replace(graph, nodes=nodes)


@each_form
def test_the_graph_is_the_same(encoding: str, text: str) -> None:
    graph = checked_graph(snapshot_of(files(text, encoding)), TARGET)
    assert without_spans(graph) == without_spans(checked_graph(snapshot_of(files(SOURCE)), TARGET))


@each_form
def test_spans_select_the_right_characters(encoding: str, text: str) -> None:
    snapshot = snapshot_of(files(text, encoding))
    _, given, layer, softmax, _ = checked_graph(snapshot, TARGET).nodes
    assert selected(text, given.span) == "entrée"
    assert selected(text, layer.span).removeprefix("self.tête=") == "nn.Linear(4,8)"
    assert selected(text, layer.call_span) == "self.tête(entrée)"
    assert selected(text, softmax.span) == "été.softmax(dim=1)"
    [model] = list_models(snapshot).models
    assert (model.target, selected(text, model.span)[:11]) == (TARGET, "classRéseau")


@each_form
def test_an_edit_is_found_across_encodings(encoding: str, text: str) -> None:
    edited = text.replace("dim=1", "dim=2")
    base, head = snapshot_of(files(SOURCE)), snapshot_of(files(edited, encoding))
    [change] = checked_diff(base, head, TARGET).model.changes
    assert selected(SOURCE, change.before) == "été.softmax(dim=1)"
    assert selected(edited, change.after) == "été.softmax(dim=2)"


@each_form
def test_another_encoding_alone_is_no_change(encoding: str, text: str) -> None:
    base, head = snapshot_of(files(SOURCE)), snapshot_of(files(text, encoding))
    assert checked_diff(base, head, TARGET).model.status is ModelStatus.UNCHANGED
