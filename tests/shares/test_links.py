"""What a guest can see, and for how long."""

import shutil
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from layerdiff.store.columns import now
from layerdiff.store.tables.accounts import Role
from layerdiff.store.tables.shares import SharePartRow, ShareRow
from tests.conftest import NET, WIDER_NET

SIDES = 'project: "nets", base: "HEAD~1", head: "HEAD"'
LINK = "{ id url base head files title isActive }"
SHARE_REVIEW = f"mutation {{ shareReview({SIDES}) {LINK} }}"
SOURCE = """query($rev: String!, $path: String!) {
    source(project: "nets", rev: $rev, path: $path) { text }
}"""
PAGE = """query($base: String!, $head: String!) {
    review(project: "nets", base: $base, head: $head) {
        headCommit { title } models { target status weightsSummary { headline } }
    }
    modelDiff(project: "nets", base: $base, head: $head, model: "model.py:Net") { document }
    before: source(project: "nets", rev: $base, path: "model.py") { text }
    after: source(project: "nets", rev: $head, path: "model.py") { text }
}"""
BLOCK = "from torch import nn\nclass Block(nn.Sequential):\n    def __init__(self):\n"
BLOCK += "        super().__init__(nn.ReLU())\n"
NESTED = "from blocks import Block\n" + NET.replace("nn.Linear(4, 8)", "Block()")


@pytest.fixture
def editor(team):
    return team.add("editor", nets=Role.EDITOR)


@pytest.fixture
def link(team, editor):
    return team.browser(editor).answer(SHARE_REVIEW)


def test_a_guest_sees_what_the_editor_saw_after_the_repository_has_gone(team, editor, link, nets):
    sides = {"base": link["base"], "head": link["head"]}
    seen = team.browser(editor).query(PAGE, **sides)
    assert seen["data"]["review"]["models"][0]["status"] == "CHANGED"
    shutil.rmtree(nets.path)
    assert team.guest(link["url"]).query(PAGE, **sides) == seen
    assert team.guest(link["url"]).answer(f"{{ shared {LINK} }}") == link


def test_a_guest_reads_only_the_files_on_show(team, editor, nets):
    nets.commit({"model.py": NESTED, "blocks.py": BLOCK, "private.py": "KEY = 1\n"})
    nets.commit({"model.py": NESTED.replace("fc(x)", "fc(x) + x"), "new.yaml": "a: 1\n"})
    link = team.browser(editor).answer(SHARE_REVIEW)
    assert link["files"] == ["blocks.py", "model.py", "new.yaml"]
    guest = team.guest(link["url"])
    assert guest.answer(SOURCE, rev=link["head"], path="blocks.py") == {"text": BLOCK}
    assert guest.answer(SOURCE, rev=link["base"], path="new.yaml") is None
    # Whether a file exists is not told either.
    for path in ("private.py", "absent.py"):
        refusal = guest.error(SOURCE, rev=link["head"], path=path)
        assert refusal == ("FORBIDDEN", "this file is not in the link")


@pytest.mark.parametrize(
    "field",
    [
        'source(project: "nets", rev: "HEAD", path: "model.py") { text }',
        'source(project: "other", rev: "NEW", path: "model.py") { text }',
        'review(project: "nets", base: "EMPTY", head: "NEW") { base }',
        'review(project: "nets", base: "NEW", head: "OLD") { base }',
        'review(PINNED, overlays: [{path: "a.py", text: ""}]) { base }',
        'review(PINNED, models: ["model.py:Net()"]) { base }',
        'modelDiff(PINNED, model: "model.py:Net", call: "Net()") { document }',
        'modelDiff(PINNED, model: "other.py:Net") { document }',
        'graph(project: "nets", rev: "NEW", model: "model.py:Net") { target }',
    ],
)
def test_a_guest_can_vary_nothing(team, link, field):
    field = field.replace("PINNED", 'project: "nets", base: "OLD", head: "NEW"')
    field = field.replace("OLD", link["base"]).replace("NEW", link["head"])
    assert team.guest(link["url"]).error(f"{{ {field} }}")[0] == "FORBIDDEN"


def test_a_graph_of_uncommitted_files_is_pinned_too(team, editor, nets):
    nets.write({"model.py": NET.replace("4, 8", "4, 2")})
    subject = 'project: "nets", model: "model.py:Net()", rev: "WORKTREE"'
    link = team.browser(editor).answer(f"mutation {{ shareGraph({subject}) {LINK} }}")
    assert (link["base"], link["title"], link["files"]) == (None, "Net()", ["model.py"])
    nets.write({"model.py": NET})
    guest = team.guest(link["url"])
    graph = guest.answer(f"{{ graph({subject}) {{ weights {{ parameters }} }} }}")
    assert graph["weights"]["parameters"] == 10
    assert "4, 2" in guest.answer(SOURCE, rev=link["head"], path="model.py")["text"]


def test_the_call_on_show_is_part_of_the_link(team, editor):
    subject = 'model: "model.py:Net", call: "Net( )"'
    link = team.browser(editor).answer(f"mutation {{ shareReview({SIDES}, {subject}) {LINK} }}")
    sides = f'project: "nets", base: "{link["base"]}", head: "{link["head"]}"'
    query = f"{{ modelDiff({sides}, {subject}) {{ model {{ weights {{ origin }} }} }} }}"
    assert team.guest(link["url"]).answer(query)["model"]["weights"] == {"origin": "GIVEN"}


def stored_parts(portal):
    with portal.store.begin() as session:
        return session.scalar(select(func.count()).select_from(SharePartRow))


def test_revoking_ends_a_link_and_deletes_its_sources(team, editor, link, portal):
    assert stored_parts(portal) > 0
    revoke = f'mutation {{ revokeShareLink(project: "nets", id: "{link["id"]}") {{ isActive }} }}'
    assert team.browser(editor).answer(revoke) == {"isActive": False}
    assert team.client.answer('{ shareLinks(project: "nets", active: true) { id } }') == []
    refusal = team.guest(link["url"]).error("{ shared { id } }")
    assert refusal == ("UNAUTHENTICATED", "this link was revoked")
    assert stored_parts(portal) == 0


def test_a_link_is_revoked_only_through_its_own_project(team, link, nets):
    admin = team.browser(team.add("admin", is_admin=True))
    admin.answer(f'mutation {{ addLocalProject(folder: "{nets.clone("other").path}") {{ name }} }}')
    revoke = f'mutation {{ revokeShareLink(project: "other", id: "{link["id"]}") {{ id }} }}'
    assert admin.error(revoke)[0] == "NOT_FOUND"


@pytest.mark.parametrize(
    ("change", "opens"),
    [
        ("disablePerson(WHO) { name }", False),
        ("removePerson(WHO)", False),
        ('removeMember(project: "nets", WHO)', False),
        ('setMember(project: "nets", WHO, role: VIEWER) { role }', False),
        ('setMember(project: "nets", WHO, role: ADMIN) { role }', True),
    ],
)
def test_a_link_ends_with_its_authors_right_to_make_it(team, editor, link, change, opens):
    change = change.replace("WHO", f'email: "{editor.email}"')
    team.browser(team.add("admin", is_admin=True)).answer(f"mutation {{ {change} }}")
    assert ("errors" not in team.guest(link["url"]).query("{ shared { id } }")) == opens


def test_a_link_expires(team, link, portal):
    with portal.store.begin() as session:
        session.execute(update(ShareRow).values(expires_at=now() - timedelta(seconds=1)))
    code, message = team.guest(link["url"]).error("{ shared { id } }")
    assert code == "UNAUTHENTICATED"
    assert "expired" in message


def test_an_id_alone_or_an_altered_token_opens_nothing(team, link):
    for token in (link["id"], link["url"][:-4], f"{link['id']}.", "%00", ""):
        assert team.guest(token).error("{ shared { id } }")[0] == "UNAUTHENTICATED"


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("days: 0", "days"),
        ("days: 366", "days"),
        ('call: "Net()"', "model"),
        ('title: "\\u0000"', "NUL"),
    ],
)
def test_bad_terms_store_nothing(client, portal, terms, cause):
    code, message = client.error(f"mutation {{ shareReview({SIDES}, {terms}) {{ id }} }}")
    assert (code, stored_parts(portal)) == ("BAD_ARGUMENT", 0)
    assert cause in message


def test_a_link_opens_after_a_force_push_and_a_wiped_mirror(forge, add_remote, run_jobs, team):
    admin = team.script(team.add("admin", is_admin=True))
    add_remote("vision")
    forge.push("team/vision", {"model.py": WIDER_NET})
    run_jobs()
    link = admin.answer(SHARE_REVIEW.replace("nets", "vision"))
    page, sides = PAGE.replace("nets", "vision"), {"base": link["base"], "head": link["head"]}
    seen = admin.query(page, **sides)
    assert seen["data"]["after"] == {"text": WIDER_NET}

    forge.push("team/vision", {"model.py": NET + "# Rewritten\n"}, force=True)
    shutil.rmtree(team.portal.settings.data / "mirrors")
    forge.requests.clear()
    assert team.guest(link["url"]).query(page, **sides) == seen
    assert forge.requests == []
