"""How records read as text."""

import pytest
from msgspec.structs import replace

from layerdiff.cli.graph_text import graph_lines
from layerdiff.cli.review_text import review_lines
from layerdiff.cli.text import show
from layerdiff.graph.changes import Change, Field, ModelReview, ModelStatus, Review, Status
from layerdiff.graph.diagram import Diagram, Tile
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Graph, Kind, Node
from layerdiff.graph.records import Note, Span

SPAN = Span("block.py", 7, 8, 7, 30)
WIDENED = Change(
    status=Status.MODIFIED,
    reasons=[],
    kind=Kind.LAYER,
    path="fc",
    type="torch.nn.modules.linear.Linear",
    title="fc",
    message="Arguments changed",
    fields=[Field("out_features", "8", "16"), Field("bias", None, "False")],
    before=SPAN,
    after=SPAN,
    nodes=[],
)


def model(target: str, *changes: Change, **fields) -> ModelReview:
    fields = {"status": ModelStatus.CHANGED, "complete": True, **fields}
    return ModelReview(target=target, changes=list(changes), **fields)


@pytest.fixture
def text(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def render(*models: ModelReview) -> str:
        review = Review(base="a" * 40, head="WORKTREE", models=list(models), files=[], notes=[])
        show(review_lines(review))
        return capsys.readouterr().out

    return render


def test_a_change_is_shown_once_unless_its_values_differ(text):
    limit = {"complete": False, "notes": [Note("block.py", 9, "unknown decorator")]}
    assert text(
        model("block.py:Block", WIDENED, edited=True, **limit),
        model("net.py:Net", replace(WIDENED, path="block.fc"), **limit),
        model("net.py:Big", replace(WIDENED, fields=[Field("out_features", "80", "160")])),
        model("net.py:Same", status=ModelStatus.UNCHANGED),
        model("net.py:New", status=ModelStatus.RENAMED, renamed_from="net.py:Old"),
    ).splitlines() == [
        "aaaaaaaaaa → working tree",
        "",
        "block.py:Block  changed",
        "  ~ fc  Linear  Arguments changed  block.py:7",
        "      out_features: 8 → 16",
        "      bias: (none) → False",
        "  Comparison incomplete",
        "    block.py:9  unknown decorator",
        "",
        "net.py:Net  changed",
        "  1 change shown under block.py:Block",
        "  Comparison incomplete  1 note shown above",
        "",
        "net.py:Big  changed",
        "  ~ fc  Linear  Arguments changed  block.py:7",
        "      out_features: 80 → 160",
        "",
        "net.py:New  renamed from net.py:Old",
        "",
        "No call was found for block.py:Block and 2 other models. To compare weights, give one "
        "with --model 'block.py:Block(...)' or in [tool.layerdiff] targets.",
        "5 models: 3 changed, 1 unchanged, 1 renamed",
    ]


def test_an_unresolved_edit_shows_both_sources(text):
    source = Field("source", "y = x\nx = f(x)", "y = x\nif a:\n    x = g(x)")
    printed = text(model("a.py:A", replace(WIDENED, status=Status.UNRESOLVED, fields=[source])))
    assert "        y = x\n      - x = f(x)\n      + if a:\n      +     x = g(x)\n" in printed


def test_an_added_formula_is_one_row_and_has_no_old_values(text):
    added = replace(WIDENED, status=Status.ADDED, message="Added", before=None, fields=[])
    operation = replace(added, kind=Kind.OPERATION, path=None)
    printed = text(
        model(
            "a.py:A",
            replace(operation, title="Tanh"),
            replace(operation, title="Add"),
            replace(added, fields=[Field("declaration", None, "nn.Linear(4, 8)")]),
        )
    )
    assert printed.splitlines()[3:6] == [
        "  + Tanh, Add  Added  block.py:7",
        "  + fc  Linear  Added  block.py:7",
        "      declaration: nn.Linear(4, 8)",
    ]


def test_an_operation_says_which_module_it_is_in(text):
    norm = replace(WIDENED, kind=Kind.OPERATION, path=None, title="Layer norm", fields=[])
    changes = [replace(norm, within=within) for within in ("block.ln", "ln_f", None)]
    assert text(model("a.py:A", *changes)).splitlines()[3:6] == [
        "  ~ Layer norm  in block.ln  Arguments changed  block.py:7",
        "  ~ Layer norm  in ln_f  Arguments changed  block.py:7",
        "  ~ Layer norm  Arguments changed  block.py:7",
    ]


def test_models_that_were_not_compared_are_never_called_unchanged(text):
    printed = text(*(model(f"a.py:A{each}", status=ModelStatus.AFFECTED) for each in range(12)))
    assert "a.py:A9\n  and 2 more" in printed
    assert "No model changes" not in printed


def test_source_cannot_style_or_drive_the_terminal(text):
    field = Field("name", "x[red]y[/red] :smile:", "'\x1b[2J\x9b\r\u202e'")
    printed = text(model("a\n.py:[bold]A", replace(WIDENED, fields=[field])))
    assert r"a\n.py:[bold]A" in printed
    assert r"x[red]y[/red] :smile: → '\x1b[2J\x9b\r\u202e'" in printed


def test_a_terminal_gets_colour(text, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[31m8\x1b[0m → \x1b[32m16\x1b[0m" in text(model("a.py:A", WIDENED))


def test_a_graph_is_a_tree_with_repeats_and_conditions():
    def tile(title: str, parent: str | None, kind: Kind, copies: int = 1, **fields) -> Tile:
        common = {"id": title, "parent": parent}
        described = {"title": title, "path": None, "kind": kind, "family": Family.COMPOSITE}
        node = Node(**common, **described, span=SPAN, **fields)
        return Tile(**common, before=node, after=node, copies=copies)

    tiles = [
        tile("Net", None, Kind.MODULE, type="net.Net"),
        tile("block", "Net", Kind.MODULE, copies=12, type="net.Block", assumed=True),
        tile("drop", "block", Kind.LAYER, type="nn.Dropout", summary="p=0.1", guards=["noisy"]),
        tile("mix", "Net", Kind.OPAQUE, type="net.mix", calls="float → normalize"),
    ]
    notes = [Note("block.py", 7, "unknown decorator")]
    graph = Graph(target="net.py:Net", complete=False, nodes=[], edges=[], notes=notes)
    assert [row.plain for row in graph_lines(graph, Diagram(tiles=tiles, links=[]))] == [
        "net.py:Net  block.py:7",
        "├─ block  Block  default class  × 12  block.py:7",
        "│  └─ drop  Dropout(p=0.1)  [noisy]  block.py:7",
        "└─ mix  opaque float → normalize  block.py:7",
        "",
        "Incomplete",
        "  block.py:7  unknown decorator",
    ]


STACK = """from torch import nn
class Block(nn.Module):
    def forward(self, x):
        return x.relu()
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(*[nn.Linear(4, 4) for _ in range(8)])
        self.blocks = nn.Sequential(*[Block() for _ in range(3)])
    def forward(self, x):
        return self.blocks(self.layers(x))
"""


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("(4, 4)", "(4, 4, bias=False)", "~ layers.{0..7} "),
        ("range(8)", "range(5)", "- layers.{5..7} "),
        ("x.relu()", "x.relu() * 2", " in blocks.{0..2} "),
    ],
)
def test_a_change_names_every_copy_that_it_covers(layerdiff, checkout, old, new, said):
    checkout.commit({"model.py": STACK})
    checkout.write({"model.py": STACK.replace(old, new)})
    assert said in layerdiff("review", checkout.path, "--model", "model.py:Net()").out
