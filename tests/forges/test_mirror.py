import shutil
from dataclasses import replace

import pygit2
import pytest

from layerdiff.forges import http, refusals
from layerdiff.forges.addresses import ForgeKind, Remote
from layerdiff.forges.mirror import Mirror
from layerdiff.snapshots.repository import EMPTY, Repository
from tests.support.forge import TOKEN
from tests.support.forge.messages import Reply

PATH = "team/nets"


@pytest.fixture
def remote(forge) -> Remote:
    forge.create(PATH, {"a.py": "1"}, private=True, branch="trunk")
    return Remote(forge.origin, PATH, ForgeKind(forge.kind), TOKEN)


@pytest.fixture
def mirror(tmp_path) -> Mirror:
    return Mirror(tmp_path / "mirrors" / "nets.git")


def refs(mirror: Mirror) -> dict[str, str]:
    return {ref.name: ref.commit for ref in Repository(mirror.root).refs()}


@pytest.mark.parametrize("forge_kind", ["github", "gitlab"])
def test_it_follows_branches_and_the_default_one(forge, remote, mirror):
    forge.push(PATH, {"a.py": "2"}, "fix")
    reports = []
    mirror.fetch(remote, lambda *report: reports.append(report))
    assert reports[-1] == (6, 6)
    assert Repository(mirror.root).default_branch() == "trunk"

    forge.delete_branch(PATH, "fix")
    nested = forge.push(PATH, {"a.py": "3"}, "fix/again")
    forced = forge.push(PATH, {"a.py": "4"}, force=True)
    forge.set_default_branch(PATH, "fix/again")
    mirror.fetch(remote)
    assert refs(mirror) == {"trunk": forced, "fix/again": nested}
    assert Repository(mirror.root).pin("HEAD") == nested
    assert not any(request.status == 301 for request in forge.requests)
    files = [file for file in mirror.root.parent.rglob("*") if file.is_file()]
    assert not any(TOKEN.encode() in file.read_bytes() for file in files)


@pytest.mark.parametrize(("forge_kind", "path"), [("github", f"{PATH}.git"), ("gitlab", PATH)])
def test_a_plain_host_gets_the_address_as_typed(forge, remote, mirror, path):
    mirror.fetch(replace(remote, kind=ForgeKind.GIT, path=path, token=f"me:{TOKEN}"))
    assert forge.requests[0].path == f"/{path}/info/refs"
    assert list(refs(mirror)) == ["trunk"]


def test_an_empty_repository_fills_later(forge, remote, mirror):
    forge.create("team/new", branch="first")
    mirror.fetch(empty := replace(remote, path="team/new"))
    assert Repository(mirror.root).pin("HEAD") == EMPTY
    commit = forge.push("team/new", {"a.py": "1"})
    mirror.fetch(empty)
    assert Repository(mirror.root).pin("HEAD") == commit


def test_an_interrupted_first_fetch_leaves_no_mirror(remote, mirror):
    def interrupt(done: int, total: int) -> None:
        assert not mirror.exists
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mirror.fetch(remote, interrupt)
    assert [each.name for each in mirror.root.parent.iterdir() if each.is_dir()] == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda root: (root / "HEAD").unlink(),
        lambda root: (root / "HEAD").write_text("garbage"),
        lambda root: (root / "config").write_text("[garbage"),
        lambda root: (root / "refs/heads/trunk").write_text(""),
        lambda root: shutil.rmtree(root / "objects/pack"),
        lambda root: [pack.unlink() or pack.touch() for pack in root.glob("objects/pack/*.pack")],
        lambda root: [(root / name).touch() for name in ("refs/heads/trunk.lock", "config.lock")],
    ],
)
def test_a_damaged_mirror_is_mended(forge, remote, mirror, damage):
    mirror.fetch(remote)
    damage(mirror.root)
    commit = forge.push(PATH, {"b.py": "2"})
    mirror.fetch(remote)
    assert Repository(mirror.root).snapshot("HEAD").read("a.py") == b"1"
    assert refs(mirror) == {"trunk": commit}


@pytest.mark.parametrize(
    ("change", "refusal", "cause"),
    [
        ({"token": "mistyped"}, refusals.ForgeDenied, "refused the token"),
        ({"token": None}, refusals.ForgeDenied, "needs a token"),
        ({"path": "team/absent"}, refusals.ForgeNotFound, "does not have the repository"),
    ],
)
def test_each_refusal_says_its_cause(forge, remote, mirror, change, refusal, cause):
    with pytest.raises(refusal, match=cause):
        mirror.fetch(replace(remote, **change))
    assert len(forge.requests) <= 2
    assert not mirror.exists


@pytest.mark.parametrize(
    ("reply", "refusal", "cause"),
    [
        (Reply(429, headers={"Retry-After": "90"}), refusals.ForgeRateLimited, "90 seconds"),
        (Reply(502), refusals.ForgeUnreachable, "status 502"),
        (Reply(200, b"<html>", {"Content-Type": "text/html"}), refusals.ForgeNotFound, "clone URL"),
    ],
)
def test_a_failed_fetch_keeps_what_there_was(forge, remote, mirror, reply, refusal, cause):
    mirror.fetch(remote)
    forge.intercept = lambda request: reply
    with pytest.raises(refusal, match=cause):
        mirror.fetch(remote)
    assert list(refs(mirror)) == ["trunk"]


def test_a_token_that_is_refused_midway_is_offered_once(forge, remote, mirror):
    challenge = Reply(401, headers={"WWW-Authenticate": 'Basic realm="forge"'})
    forge.intercept = lambda request: None if "git-protocol" in request.headers else challenge
    with pytest.raises(refusals.ForgeDenied):
        mirror.fetch(remote)
    assert [request.token for request in forge.requests[2:]] == [None, TOKEN]


def test_a_silent_forge_is_given_up(forge, remote, mirror, monkeypatch):
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.05)
    with forge.holding(), pytest.raises(refusals.ForgeUnreachable, match="timed out"):
        mirror.fetch(remote)


def test_a_redirect_to_another_origin_is_not_followed(forge, elsewhere, remote, mirror):
    forge.intercept = lambda request: Reply(
        302, b"", {"Location": elsewhere.origin + request.target}
    )
    with pytest.raises(refusals.ForgeUnreachable, match="redirects"):
        mirror.fetch(remote)
    assert elsewhere.requests == []


def test_the_users_git_config_leads_nowhere_else(forge, elsewhere, remote, mirror, tmp_path):
    (tmp_path / ".gitconfig").write_text(
        f'[url "{elsewhere.origin}/"]\ninsteadOf = {forge.origin}/\n'
        f"[http]\nproxy = {elsewhere.origin}\n"
    )
    paths, level = pygit2.settings.search_path, pygit2.enums.ConfigLevel.GLOBAL
    usual, paths[level] = paths[level], str(tmp_path)
    try:
        mirror.fetch(remote)
    finally:
        paths[level] = usual
    assert (list(refs(mirror)), elsewhere.requests) == (["trunk"], [])


def test_a_commit_comes_by_a_ref_from_a_server_that_gives_none_by_id(forge, remote, mirror):
    forge.repositories[PATH].git.config["uploadpack.allowAnySHA1InWant"] = False
    mirror.fetch(remote)
    inner = forge.push(PATH, {"a.py": "2"})
    forge.push(PATH, {"a.py": "3"})
    mirror.fetch_commit(remote, inner)
    head = forge.open_pull(PATH, {"a.py": "4"}, fork=True)["head"]
    mirror.fetch_commit(remote, head)
    assert mirror.has(inner) and mirror.has(head)
    with pytest.raises(refusals.MissingRef):
        mirror.fetch_commit(remote, "1" * 40)


def test_a_proxy_in_the_environment_does_not_break_plain_http(
    forge, elsewhere, remote, mirror, monkeypatch
):
    def relay(request):
        return forge.answer(replace(request, target=request.target.removeprefix(forge.origin)))

    elsewhere.intercept = relay
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", elsewhere.origin)
    mirror.fetch(remote)
    assert list(refs(mirror)) == ["trunk"]
