"""What travels to the service: a commit's files, and a program for shapes."""

import math

import pytest

from layerdiff.capture.encoding import decode_request, encode_request
from layerdiff.capture.messages import Request
from layerdiff.errors import BadArgument
from layerdiff.export.program import Form, Routine, Term, Unit, constant
from layerdiff.graph.records import Span
from layerdiff.service import unpacking
from layerdiff.service.unpacking import unpack
from layerdiff.snapshots import commits
from layerdiff.snapshots.commits import CommitFiles
from layerdiff.snapshots.refusals import LimitExceeded
from layerdiff.snapshots.repository import Repository


@pytest.fixture
def root(tmp_path):
    (tmp_path / "outer/root").mkdir(parents=True)
    return tmp_path / "outer/root"


def test_a_commit_arrives_byte_for_byte(checkout, root):
    files = {"模型/net.py": b"\xef\xbb\xbfx = 1\r\n", "vocabulary.txt": b"\xff\0", "-empty.py": b""}
    (checkout.path / "models").symlink_to("模型")
    checkout.commit(files)
    checkout.write({"vocabulary.txt": "edited", "untracked.py": ""})
    unpack(Repository(checkout.path).commit_files("HEAD"), root)
    assert {name: (root / name).read_bytes() for name in files} == files
    assert (root / "models/net.py").read_bytes() == files["模型/net.py"]
    assert not (root / "untracked.py").exists()


def test_data_gives_way_and_code_does_not(checkout, monkeypatch):
    checkout.commit({"a.py": "x" * 10, "a.json": "x" * 30, "a.png": "x" * 9, "b.txt": "x" * 2})
    repository = Repository(checkout.path)
    monkeypatch.setattr(commits, "MAX_OTHER_BYTES", 10)
    assert set(repository.commit_files("HEAD").files) == {"a.py", "a.json", "b.txt"}
    monkeypatch.setattr(commits, "MAX_COMMIT_BYTES", 20)
    assert set(repository.commit_files("HEAD").files) == {"a.py", "b.txt"}
    monkeypatch.setattr(commits, "MAX_COMMIT_BYTES", 9)
    with pytest.raises(LimitExceeded, match="Python files pass the limit"):
        repository.commit_files("HEAD")


@pytest.mark.parametrize(
    ("files", "links"),
    [
        (["../x"], {}),
        (["a/../../x"], {}),
        (["OUTER/x"], {}),
        ([""], {}),
        (["a\0"], {}),
        (["a", "a/x"], {}),
        (["a/" * 64 + "x"], {}),
        (["x" * 300], {}),
        (["up/x"], {"up": ".."}),
        (["x"], {"x": "../x"}),
        ([], {"up": "..", "up/x": "y"}),
        (["a/b/c/d/x", "e/f/g/h/x"], {"i/j/k/l/x": "y"}),
    ],
)
def test_nothing_is_unpacked_elsewhere(root, monkeypatch, files, links):
    monkeypatch.setattr(unpacking, "MAX_FILES", 10)
    contents = {name.replace("OUTER", str(root.parent)): b"" for name in files}
    with pytest.raises(BadArgument):
        unpack(CommitFiles(contents, links), root)
    assert list(root.parent.iterdir()) == [root]


def test_a_program_keeps_its_constants_and_what_it_shares():
    values = (
        None,
        True,
        1,
        1.0,
        -0.0,
        2**80,
        math.inf,
        math.nan,
        1j,
        "\ud800",
        b"\xff",
        ...,
        ((),),
    )
    routine = Routine("forward", names={"v1": "x"})
    unit = Unit("Net", Term(Form.INVOKE, value=routine), routine, [], False, {}, {"fc"})
    sent = Request(unit, routine, [constant(values)], "root", Span("model.py", 1, 0, 2, 0))
    received = decode_request(encode_request(sent))
    assert repr(received) == repr(sent)
    assert received.unit.base.value is received.entry


@pytest.mark.parametrize("content", [b'["x",["print",0]]', b'[["list",0]]', b"[1]", b"\x80\x04."])
def test_nothing_else_is_built(content):
    with pytest.raises((LookupError, ValueError)):
        decode_request(content)
