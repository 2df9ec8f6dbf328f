"""The pull-request comment, read back with a Markdown parser."""

import html
import re

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from layerdiff.export.markdown import review_markdown
from layerdiff.export.markdown_text import code
from layerdiff.export.mermaid import MOST_CHANGED, MOST_NODES, Pictures, neighbourhood
from layerdiff.graph.changes import Change, Field, ModelReview, ModelStatus, Review, Status
from layerdiff.graph.diagram import Diagram, Link, Tile
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind, Node
from layerdiff.graph.records import Note, Span
from layerdiff.graph.weights import CallOrigin, Verdict, WeightsChange

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SPAN = Span("net.py", 7, 8, 7, 30)
AWKWARD = [
    "`zz`` ```",
    "zz | zz\n|-|-|",
    "<b>zz</b> <!-- zz </details>",
    "@zz #1 zz#2 GH-3 :zz: $zz$",
    '"zz"] --> zz["\'',
    "zz\n```\n# zz\r\n~~~",
    "[zz](zz) ![zz](zz) *zz* _zz_ ~~zz~~ &amp; \\",
    "zz direction LR %%{zz}%% www.zz.invalid",
    "$$zz$$ fa:fa-zz",
]


def change(name: str = "fc", value: str = "16", **fields) -> Change:
    common = {"status": Status.MODIFIED, "message": "Arguments changed", "before": SPAN}
    common |= {"after": SPAN, "fields": [Field("out_features", "8", value)], "nodes": []}
    return Change(
        reasons=[], kind=Kind.LAYER, path=name, type="nn.Linear", title=name, **common | fields
    )


def weights(verdict: Verdict = Verdict.FAILS, **fields) -> WeightsChange:
    common = {"call": "Net()", "origin": CallOrigin.DEFAULTS, "explanation": "A shape differs."}
    common |= {"complete": True, "parameters_before": 40, "parameters_after": 80}
    return WeightsChange(verdict=verdict, **common | fields)


def model(target: str = "net.py:Net", **fields) -> ModelReview:
    common = {"status": ModelStatus.CHANGED, "complete": True, "edited": True}
    return ModelReview(target=target, **common | {"changes": [change()]} | fields)


def comment(*models: ModelReview, notes=(), pictures=None) -> str:
    review = Review(base="a" * 40, head="WORKTREE", models=[*models], files=[], notes=[*notes])
    return review_markdown(review, pictures or {})


def chain(names: list[str], statuses: dict[int, Status]) -> Diagram:
    """Layers in a row, of which those at the given places changed."""

    def tile(id: str, parent: str | None, name: str, status: Status | None = None) -> Tile:
        described = {"title": name, "path": name, "type": "nn.Linear", "family": Family.LINEAR}
        node = Node(id=id, parent=parent, kind=Kind.LAYER, span=SPAN, **described)
        return Tile(id=id, parent=parent, before=node, after=node, status=status)

    ports = {"source_port": "out", "target_port": 0, "before": True, "after": True}
    layers = [tile(f"t{at}", "root", name, statuses.get(at)) for at, name in enumerate(names)]
    return Diagram(
        tiles=[tile("root", None, ""), *layers],
        links=[Link(source=f"t{at}", target=f"t{at + 1}", **ports) for at in range(len(names) - 1)],
        change_tiles=[[f"t{at}"] for at in statuses],
    )


def test_the_verdict_comes_first():
    reshaped = weights(keys_reshaped=["h.0.w", "h.1.w"])
    assert comment(model(weights=reshaped, changes=[change(reached=False)])).splitlines() == [
        "## Old checkpoints fail to load",
        "",
        "Layerdiff compared `aaaaaaaaaa` → `working tree` from source. 1 model: 1 changed.",
        "",
        "### `net.py:Net` changed",
        "",
        "**Old checkpoints fail to load.** A shape differs.",
        "",
        "- 40 → 80 parameters (+40)",
        "- Built as `Net()` (default arguments)",
        "- 2 keys reshaped",
        "  - `h.{0,1}.w`",
        "",
        "**Changes**",
        "",
        "- `~ fc` Linear · Arguments changed · `net.py:7` · *not reached by this call*",
        "  - `out_features`: `8` → `16`",
    ]


LOADS = model(weights=weights(Verdict.LOADS))


@pytest.mark.parametrize(
    ("others", "title"),
    [
        ([], "Old checkpoints load"),
        ([model("a.py:A", built_in=["net.py:Net"])], "Old checkpoints load"),
        ([model("a.py:A")], "Unknown whether old checkpoints load"),
        ([model("a.py:A", status=ModelStatus.AFFECTED)], "Unknown whether old checkpoints load"),
        ([model("a.py:A", weights=weights())], "Old checkpoints fail to load"),
        (
            [model("a.py:A", weights=weights(failure_after=Note("a.py", 3, "it raises")))],
            "This revision does not construct",
        ),
    ],
)
def test_the_title_is_the_gravest_outcome(others, title):
    assert comment(LOADS, *others).startswith(f"## {title}\n")


def test_a_call_that_was_not_built_has_no_counts():
    written = comment(model(weights=weights(Verdict.UNKNOWN, built=False, complete=False)))
    assert "Would be built as `Net()`" in written
    assert "parameter" not in written


def test_a_review_without_changes():
    assert comment(model(status=ModelStatus.UNCHANGED)).startswith("## No model changes\n")


@pytest.mark.parametrize("text", [*AWKWARD[:1], *AWKWARD[2:5], " a ", "`", " ", "a\\"])
def test_code_reads_back_as_it_was(text):
    (token,) = PARSER.parseInline(code(text))[0].children
    assert (token.type, token.content) == ("code_inline", text)


@pytest.mark.parametrize("text", AWKWARD)
def test_the_repositorys_text_stays_text(text):
    note = Note(text, 1, f"{text} and `{text}`")
    fields = [Field(text, text, "1"), Field(text, None, text * 9)]
    changes = [change(text, fields=fields, message=text, after=replace(SPAN, file=text))]
    changes.append(replace(changes[0], status=Status.UNRESOLVED, path=None, within=text, type=text))
    built = weights(
        call=text,
        explanation=text,
        keys_added=[text],
        keys_renamed=[[text, text + "x"]],
        assumptions=[text],
        notes=[note],
    )
    awkward = model(text, renamed_from=text, changes=changes, weights=built, notes=[note])
    broken = replace(awkward, weights=replace(built, failure_before=note, failure_after=note))
    picture = neighbourhood(chain([text, text], {0: Status.ADDED}))
    written = comment(awkward, broken, awkward, notes=[note], pictures={text: picture})

    blocks = PARSER.parse(written)
    inline = [token for block in blocks for token in block.children or ()]
    marks = {"strong_open", "strong_close", "em_open", "em_close"}
    assert {token.type for token in inline} <= {"text", "code_inline", *marks}
    # Outside code there are only words, which GitHub links to nothing.
    plain = " ".join(token.content for token in inline if token.type == "text")
    assert not re.search(r"[@#<>|$`~*_\\\[]|:zz|GH-|www", plain)
    assert [block.content for block in blocks if block.type == "html_block"] == [
        "<details><summary>Details</summary>\n",
        "</details>\n",
    ]
    assert {block.info for block in blocks if block.type == "fence"} == {"diff", "mermaid"}
    assert sum(block.type == "heading_open" for block in blocks) == 5


@pytest.mark.parametrize("text", AWKWARD)
def test_a_mermaid_label_stays_text(text):
    lines = neighbourhood(chain(["x", text[:44]], {0: Status.ADDED})).lines
    label = re.fullmatch(r'  n1\["((?:[A-Za-z0-9 .]|#\d+;)*)<br/>Linear"\]', lines[2])[1]
    assert not re.search(r"direction\s|www\.", label)
    decoded = html.unescape(label.replace("#", "&#"))
    assert not re.search(r"\\n|\$\$|fa:fa-", decoded)
    assert decoded.replace("\u200b", "") == text[:44].replace("\n", "\\n").replace("\r", "\\r")


def test_the_picture_shows_changes_in_words_with_their_neighbours():
    picture = neighbourhood(chain(list("abcde"), {2: Status.MODIFIED}), [change()])
    assert picture.lines[:6] == [
        "flowchart TD",
        '  n0["b<br/>Linear"]',
        '  n1["<b>Modified</b><br/>c<br/>Linear<br/>out#95;features#58; 8 #8594; 16"]',
        '  n2["d<br/>Linear"]',
        "  n0 --> n1",
        "  n1 --> n2",
    ]


def test_the_picture_is_bounded_and_says_so():
    names = [f"fc{index}" for index in range(300)]
    picture = neighbourhood(chain(names, dict.fromkeys(range(0, 300, 3), Status.ADDED)))
    assert sum('["' in line for line in picture.lines) == MOST_NODES
    assert picture.left_out == 100 - MOST_CHANGED
    assert f"{picture.left_out} more changed" in comment(model(), pictures={"net.py:Net": picture})


def test_an_edit_is_drawn_once():
    pictures = Pictures()
    for target in ("a.py:Block", "a.py:Net"):
        placed = model(target, changes=[change(nodes=[None])])
        pictures.offer(placed, lambda: chain(list("ab"), {0: Status.ADDED}))
    assert list(pictures.by_target) == ["a.py:Block"]


@pytest.mark.parametrize("letter", ["x", "`", "😀", "@ "])
@pytest.mark.parametrize("models", [1, 400])
def test_any_review_fits_in_a_comment(letter, models):
    long = letter * 1000
    notes = [Note(long, line, long) for line in range(100)]
    keys = [f"{long}{index}" for index in range(100)]
    lists = dict.fromkeys(["keys_added", "keys_removed", "keys_reshaped", "keys_tied"], keys)
    built = weights(call=long, explanation=long, notes=notes, assumptions=keys, **lists)
    changes = [change(f"{index}{long}", long) for index in range(200)]
    huge = model(long, changes=changes, weights=built, notes=notes)
    affected = [model(long, status=ModelStatus.AFFECTED)] * 100
    written = comment(*[huge] * models, *affected, notes=notes)
    assert len(written.encode()) <= 65_536
    assert written.startswith("## Old checkpoints fail to load")
    shown = written.count("Arguments changed") // written.count("**Changes**")
    assert f"Left out for length: {200 - shown} more changes" in written
    if models > 1:
        assert f"**Left out for length:** {models - written.count('**Changes**')} more" in written


def test_a_long_value_is_cut_before_its_difference_and_not_after():
    old, new = (str([*range(100), last, *range(100)]) for last in (500, 600))
    edit = change(fields=[Field("widths", old, new)])
    text = comment(model(changes=[edit]))
    assert "- …93, 94, 95, 96, 97, 98, 99, 500, 0," in text
    assert "+ …93, 94, 95, 96, 97, 98, 99, 600, 0," in text
