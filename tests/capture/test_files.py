import gzip
import json

import msgspec
import pytest

from layerdiff.capture import files, structure
from layerdiff.capture.files import digest_of, load_capture, read_capture
from layerdiff.errors import BadCapture
from layerdiff.review import draw, folding
from tests.support.captures import document, edge, encoded, node

WHOLE = json.dumps(document("modèle.py:Net()"), ensure_ascii=False, indent=1)
ABSENT = object()


def edited(place: str, value: object) -> bytes:
    capture = holder = document()
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("/"))
    for step in steps:
        holder = holder[step]
    holder[last] = value
    if value is ABSENT:
        del holder[last]
    return encoded(capture)


def with_nodes(*nodes: dict) -> bytes:
    return edited("nodes", [*document()["nodes"], *nodes])


def nested(depth: int) -> bytes:
    names = ["root", *map(str, range(depth))]
    return with_nodes(*map(node, names[1:], ["module"] * depth, names))


REFUSED = [
    (b"", "the file is empty"),
    (b"\xef\xbb\xbf \r\n", "the file is empty"),
    (b"<html>Sign in</html>", "not a JSON object, as it starts with '<html>"),
    (b"[]", "not a JSON object"),
    (b'{"captureFormat": 1,\n oops}', "not valid JSON: object keys must be strings at line 2"),
    (WHOLE.encode() * 2, "not valid JSON: trailing characters"),
    (WHOLE.encode("latin-1"), "not UTF-8 text, at byte"),
    (WHOLE.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
    (gzip.compress(WHOLE.encode()), "compressed with gzip"),
    (b"PK\x03\x04weights", "a zip archive"),
    (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
    (b"------x\r\nContent-Disposition: form-data", "is a form"),
    (b'{"x":' + b"[" * 100_000, "nested too deeply"),
    (b"{}", "not a capture, as it has no `captureFormat`"),
    (edited("captureFormat", ABSENT), "a source graph, not a capture"),
    (b'{"base": "a", "models": []}', "a review, not a capture"),
    (b'{"captureFormat": 2, "all": "else"}', "`captureFormat` 2, .* up to 1; upgrade"),
    (edited("format", 2), "`format` 2, .* up to 1; upgrade"),
    (edited("captureFormat", 0), r"\$.captureFormat: invalid enum value 0"),
    (edited("run", ABSENT), "missing required field `run`"),
    (edited("nodes/2/family", "x" * 9000), r"nodes\[2\].family: invalid enum value 'x{,120}…$"),
    # The graph
    (edited("nodes", []), "the first node must be the root"),
    (edited("nodes/0/parent", "root"), "the first node must be the root"),
    (edited("nodes/2/id", "x"), r"nodes\[2\].id: an earlier node has the id 'x'"),
    (edited("nodes/2/id", ""), r"nodes\[2\].id: expected `str` of length >= 1"),
    (edited("nodes/2/execution", None), "every node of a capture needs one"),
    (edited("nodes/2/kind", "statement"), "only a change can be of the kind statement"),
    (edited("nodes/2/parent", None), "only the root may have no parent"),
    (edited("nodes/2/parent", "lost"), r"nodes\[2\].parent: no node has the id 'lost'"),
    (edited("nodes/2/parent", "x"), "'x' is a card, and only a frame holds nodes"),
    (with_nodes(node("a", "module", "a")), "'a' is inside itself"),
    (with_nodes(node("a", "module", "b"), node("b", "module", "a")), "'b' is inside itself"),
    (with_nodes(node("a", "module", "b"), node("b", "module")), "'b' must come before it"),
    (nested(structure.MAX_DEPTH + 1), "deeper than the limit of 250"),
    (edited("edges/1", edge("fc", "lost")), r"edges\[1\].target: no node has the id 'lost'"),
    (edited("edges/1", edge("root", "fc")), "'root' is a frame, and edges join cards"),
    (edited("edges/1", edge("x", "fc", 1)), "'fc' has no port 1"),
    (edited("run/failedNode", "lost"), "run.failedNode: no node has the id 'lost'"),
    # What a database, GraphQL or a browser cannot hold
    (edited("run/inputs", "a\0"), "run.inputs: a text holds a NUL character"),
    (edited("nodes/2/arguments", {"\0": ""}), "a key of .*arguments: a text holds a NUL"),
    (edited("target", "\ud800"), "a lone surrogate, .* at line 1, column 33"),
    (edited("target", "a\udc80b"), "a lone surrogate"),
    (edited("target", "x" * 65_537), "target: expected `str` of length <= 65536"),
    (edited("nodes/0/execution/flops", 2**63), "flops: expected `int` <= 9223372036854775807"),
    (edited("nodes/0/parameters", 10**30), "parameters: expected `int"),
    (edited("nodes/0/parameters", -1), "parameters: expected `int` >= 0"),
    (edited("nodes/0/span/line", 2**31), "span.line: expected `int` <= 2147483647"),
    (edited("sources", {"model.py": "HEAD"}), "expected a git blob id"),
    *(
        (edited(place, {path: ""} if place == "sources" else path), "path must be relative")
        for place in ("sources", "nodes/1/span/file")
        for path in ("../a.py", "a/../../b.py", "a\\..\\b.py", "/a.py", "C:\\a.py")
    ),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadCapture, match=cause):
        read_capture(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_ends_anywhere_is_cut_short(encoding):
    content = json.dumps(document("è 🙂"), ensure_ascii=False).encode(encoding)
    for end in range(3, len(content)):
        with pytest.raises(BadCapture, match="cut short"):
            read_capture(content[:end])


def test_a_file_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(structure, "MAX_CAPTURE_NODES", 4)
    with pytest.raises(BadCapture, match="has 5 nodes, and the limit is 4"):
        read_capture(with_nodes(node("more")))
    monkeypatch.setattr(files, "MAX_CAPTURE_BYTES", 2**20)
    with pytest.raises(BadCapture, match="larger than the limit of 1 MB"):
        read_capture(WHOLE.encode().ljust(2**20 + 1))


def test_a_refusal_names_the_file(tmp_path):
    with pytest.raises(BadCapture, match=r"cannot read .*absent\.json: No such file"):
        load_capture(tmp_path / "absent.json")
    (tmp_path / "empty.json").touch()
    with pytest.raises(BadCapture, match=r"empty\.json: the file is empty"):
        load_capture(tmp_path / "empty.json")


SPELLINGS = {
    "byte-order mark": WHOLE.encode("utf-8-sig"),
    "CRLF": WHOLE.replace("\n", "\r\n").encode(),
    "PowerShell": f"{WHOLE}\r\n".encode("utf-16"),
    "sorted and escaped": json.dumps(json.loads(WHOLE), sort_keys=True).encode(),
    "defaults written out": msgspec.json.encode(read_capture(WHOLE.encode())),
    "a key of a later release": encoded(json.loads(WHOLE) | {"later": 1}),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_spelling_changes_neither_a_capture_nor_its_digest(content):
    capture, plain = read_capture(content), read_capture(WHOLE.encode())
    assert (capture, digest_of(capture)) == (plain, digest_of(plain))
    assert capture.target == "modèle.py:Net()"


def test_a_digest_follows_every_value_but_not_the_order_of_keys():
    def digest(place, value):
        return digest_of(read_capture(edited(place, value)))

    assert digest("sources", {"a..py": "", "b": ""}) == digest("sources", {"b": "", "a..py": ""})
    edits = {
        "complete": True,
        "run/training": True,
        "nodes/2/outputs/0/shape": [8, 2],
        "nodes/2/execution/calls": 0,
        "sources": {"model.py": ""},
    }
    assert len({digest(*edit) for edit in edits.items()}) == len(edits)


def test_the_deepest_file_and_one_whose_edges_loop_can_be_drawn():
    assert len(draw(read_capture(nested(structure.MAX_DEPTH))).tiles) == 4 + structure.MAX_DEPTH
    assert len(draw(read_capture(edited("edges/0", edge("result", "fc")))).links) == 2


def test_folding_looks_at_no_tile_again_for_each_frame_around_it(monkeypatch):
    nodes, parent = [], "root"
    for depth in range(50):
        nodes += [node(f"{depth}.{i}", "module", parent, path=f"list.{i}") for i in range(2)]
        parent = f"{depth}.1"
    nodes += [node(f"card{index}", parent=parent) for index in range(200)]
    seen, inside = [], folding._Folder._inside

    def counted(folder, tile):
        seen.extend(found := inside(folder, tile))
        return found

    monkeypatch.setattr(folding._Folder, "_inside", counted)
    assert len(draw(read_capture(with_nodes(*nodes))).tiles) == 4 + len(nodes)
    assert len(seen) <= len(nodes)
