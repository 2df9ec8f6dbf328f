"""Uncommitted work: the local modes, overlays, and answers about an earlier state of the disk."""

import pytest

from layerdiff.portal.overlays import MAX_OVERLAY_BYTES, MAX_OVERLAYS
from layerdiff.portal.readings import Readings
from tests.conftest import NET, WIDER_NET

WIDTHS = "changes { fields { before after } }"
REVIEW = f"""query ($base: String! = "HEAD", $head: String! = "WORKTREE", $overlays: [Overlay!]) {{
    review(project: "nets", base: $base, head: $head, overlays: $overlays) {{
        baseDigest headDigest files {{ path }} models {{ target status {WIDTHS} }}
    }}
}}"""
MODEL_DIFF = f"""query ($head: String! = "WORKTREE", $overlays: [Overlay!]) {{
    modelDiff(project: "nets", base: "HEAD", head: $head, model: "model.py:Net",
        overlays: $overlays) {{ model {{ {WIDTHS} }} }}
}}"""
GRAPH = """query ($overlays: [Overlay!]) {
    graph(project: "nets", model: "model.py:Net", overlays: $overlays) { nodes { path arguments } }
}"""
SOURCE = """query ($rev: String! = "WORKTREE", $path: String! = "model.py", $overlays: [Overlay!]) {
    source(project: "nets", rev: $rev, path: $path, overlays: $overlays) { text }
}"""
DIGEST = 'query ($rev: String!) { project(name: "nets") { digest(rev: $rev) } }'


def net(width: int) -> str:
    return NET.replace("4, 8", f"4, {width}")


def over(text: str, path: str = "model.py") -> list[dict[str, str]]:
    return [{"path": path, "text": text}]


def widths(model) -> tuple[str, str]:
    (change,) = model["changes"]
    (field,) = change["fields"]
    return field["before"], field["after"]


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        ("HEAD", "WORKTREE", ("32", "128")),
        ("HEAD", "INDEX", ("32", "64")),
        ("INDEX", "WORKTREE", ("64", "128")),
        ("MERGE_BASE:main", "HEAD", ("16", "32")),
        ("main", "HEAD", ("99", "32")),
    ],
)
def test_local_modes(client, nets, base, head, expected):
    nets.commit({"model.py": net(99)})
    nets.git("switch", "--create", "feature", "HEAD~1")
    nets.commit({"model.py": net(32)})
    nets.write({"model.py": net(64)})
    nets.git("add", "model.py")
    nets.write({"model.py": net(128)})
    (model,) = client.answer(REVIEW, base=base, head=head)["models"]
    assert widths(model) == expected


@pytest.mark.parametrize("head", ["WORKTREE", "INDEX", "HEAD"])
def test_an_overlay_lies_over_the_head_alone_and_for_one_request(client, nets, head):
    assert client.answer(REVIEW, head=head)["models"] == []
    for width in (5, 6):
        asked = {"head": head, "overlays": over(net(width))}
        assert widths(client.answer(REVIEW, **asked)["models"][0]) == ("16", str(width))
        assert widths(client.answer(MODEL_DIFF, **asked)["model"]) == ("16", str(width))
    assert client.answer(REVIEW, head=head)["models"] == []
    assert client.answer(SOURCE, rev=head)["text"] == WIDER_NET
    assert nets.git("status", "--porcelain") == ""


def test_an_overlay_may_be_a_new_file_that_another_imports(client):
    overlays = over("from sizes.wide import WIDTH\n" + NET.replace("4, 8", "4, WIDTH"))
    overlays += over("WIDTH = 77", "sizes/wide.py")
    nodes = client.answer(GRAPH, overlays=overlays)["nodes"]
    assert [node["arguments"]["out_features"] for node in nodes if node["path"] == "fc"] == ["77"]
    assert client.answer(SOURCE, path="sizes/wide.py", overlays=overlays) == {"text": "WIDTH = 77"}


def test_an_overlay_shows_through_a_link_to_its_file(client, nets):
    (nets.path / "alias.py").symlink_to("model.py")
    assert client.answer(SOURCE, path="alias.py", overlays=over("new")) == {"text": "new"}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\ufeffa = 'é'", "a = 'é'"),
        ("# coding: latin-1\r\na = 'é'", "# coding: latin-1\na = 'é'"),
        ("\ufeff#!python\n# coding=cp1251\na = 'ж'", "#!python\n# coding=cp1251\na = 'ж'"),
        ("# coding: latin-1\na = '层'", "# coding: utf-8\na = '层'"),
        ("# coding: utf-16\na = 'é'", "# coding: utf-8\na = 'é'"),
        ("# coding: unheard-of\na = 'é'", "# coding: utf-8\na = 'é'"),
        ("a = 'é'\n# coding: ascii", "a = 'é'\n# coding: ascii"),
    ],
)
def test_no_declared_encoding_garbles_an_overlay(client, text, shown):
    assert client.answer(SOURCE, overlays=over(text)) == {"text": shown}


def test_an_unedited_buffer_is_the_file_on_disk(client, nets):
    text = "# coding: latin-1\n# é\n"
    nets.commit({"old.py": text.encode("latin-1")})
    assert client.answer(REVIEW, overlays=over(text, "old.py"))["files"] == []


@pytest.mark.parametrize(
    "path",
    ["", "/a.py", "../a.py", "a/./b.py", "a//b.py", "a\\b.py", ".git/a.py", "a\0.py", "a.txt"],
)
def test_a_bad_overlay_path_is_refused(client, path):
    assert client.error(REVIEW, overlays=over("", path))[0] == "BAD_OVERLAY"


def test_other_bad_overlays_are_refused(client):
    many = [{"path": f"a{number}.py", "text": ""} for number in range(MAX_OVERLAYS + 1)]
    for overlays, code, cause in [
        (over("") * 2, "BAD_OVERLAY", "two overlays"),
        (over("", "a" * 2000 + ".py"), "BAD_OVERLAY", "1,024 characters"),
        (over("\ud800"), "BAD_OVERLAY", "not valid Unicode"),
        (over("é" * (MAX_OVERLAY_BYTES // 2 + 1)), "LIMIT_EXCEEDED", "4 MB"),
        (many, "LIMIT_EXCEEDED", "1,000 files"),
    ]:
        found, message = client.error(REVIEW, overlays=overlays)
        assert found == code
        assert cause in message


@pytest.mark.parametrize("head", ["WORKTREE", "INDEX"])
def test_a_digest_names_the_reviewed_files_after_they_change(client, nets, portal, head):
    def save(width: int) -> None:
        nets.write({"model.py": net(width)})
        if head == "INDEX":
            nets.git("add", "model.py")

    save(5)
    digest = client.answer(REVIEW, head=head)["headDigest"]
    reviewed = f"{head}@{digest}"
    assert client.answer(DIGEST, rev=head) == {"digest": digest}

    save(666)
    assert client.answer(DIGEST, rev=head) != {"digest": digest}
    assert widths(client.answer(MODEL_DIFF, head=reviewed)["model"]) == ("16", "5")
    assert client.answer(SOURCE, rev=reviewed) == {"text": net(5)}

    portal.readings = Readings(2**20)
    assert client.error(SOURCE, rev=reviewed)[0] == "STALE_SNAPSHOT"
    save(5)
    assert client.answer(SOURCE, rev=reviewed) == {"text": net(5)}


def test_a_digest_covers_sources_and_overlays_and_nothing_else(client, nets):
    nets.write({"README.md": "Not source"})
    clean = client.answer(REVIEW)
    assert clean["baseDigest"] == clean["headDigest"]
    digest = client.answer(REVIEW, overlays=over("unsaved"))["headDigest"]
    assert digest != clean["headDigest"]
    assert client.answer(SOURCE, rev=f"WORKTREE@{digest}") == {"text": "unsaved"}
