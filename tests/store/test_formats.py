"""A store of each format must keep opening whole. `formats/` has one of each, never edited."""

import asyncio
import shutil
from datetime import UTC, datetime

import msgspec
import pytest
from alembic.runtime.migration import MigrationContext
from msgspec.structs import replace
from sqlalchemy import delete, select, update

from layerdiff.accounts.passwords import hash_password
from layerdiff.api.app import create_app
from layerdiff.portal.portal import Portal
from layerdiff.portal.registry import find_project
from layerdiff.store.tables.accounts import UserRow
from layerdiff.store.tables.projects import ForgeHostRow, ProjectRow
from layerdiff.store.tables.shares import ShareRow
from tests.conftest import WIDER_NET
from tests.support.captures import document, upload
from tests.support.forge import TOKEN
from tests.support.portal import ADDRESS, Client
from tests.support.stores import FORMATS, KEY, SAMPLES, fill, tables_of

MEMBER = """{
    projects { name url role hasToken }
    members(project: "vision") { role }
    shareLinks(project: "vision") { title files isActive }
    liveGraphs(project: "vision") {
        model revision parameters arrangement { version open }
        history { kind summary parameters changes { path } }
        drawing { graph { nodes { path arguments } } sources { path text } }
    }
    captures(project: "vision") {
        id digest model inputs devices flops author createdAt canDelete
        graph { run { torch } nodes { id outputs { shape } execution { status } } edges { target } }
    }
}"""
SIGN_IN = (
    'mutation { signIn(email: "editor@example.invalid", password: "a sample\'s own") { name } }'
)
GUEST = """{
    review(PINNED) { models { target status changes { message } weights { verdict } } }
    modelDiff(PINNED, model: "model.py:Net") { model { changes { fields { before after } } } }
    source(project: "vision", rev: "HEAD", path: "model.py") { text }
}"""


@pytest.fixture
def settings(settings):
    return replace(settings, secret_key=KEY)


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: file.stem)
def test_a_store_of_this_format_gives_the_answers_that_it_gave(file, settings, pool):
    settings.data.mkdir()
    sample = fill(settings.store_address, file)

    portal = Portal(replace(settings, team=True), pool)
    with Client(create_app(portal), ADDRESS) as client:
        for authorization, query, answer in sample["answers"]:
            client.headers["authorization"] = authorization
            assert client.query(query) == answer
    with portal.store.begin() as session:
        assert portal.keys.unseal(find_project(session, "vision").sealed_token) == sample["token"]
    portal.store.close()


def test_the_current_format_has_a_sample(portal, request, tmp_path):
    with portal.store.engine.connect() as connection:
        name = f"{MigrationContext.configure(connection).get_current_revision()}.json"
    if not (FORMATS / name).exists():
        needs = map(request.getfixturevalue, ("client", "forge", "add_remote", "run_jobs", "team"))
        sample = msgspec.json.encode(make_sample(portal, *needs))
        (tmp_path / name).write_bytes(msgspec.json.format(sample, indent=2) + b"\n")
    assert (FORMATS / name).exists(), f"copy {tmp_path / name} into {FORMATS}"


def make_sample(portal, client, forge, add_remote, run_jobs, team):
    def change(field):
        return client.answer(f"mutation {{ {field} }}")

    editor = team.add("editor", is_admin=True)
    member = team.script(editor).headers["authorization"]
    change('removeProject(project: "nets")')
    add_remote("vision")
    change(f'setProjectToken(project: "vision", token: "{TOKEN}") {{ name }}')
    change('createWebhook(project: "vision") { url }')
    run_jobs()
    live = change('followModel(project: "vision", model: "model.py:Net") { id }')["id"]
    change(
        f'saveArrangement(project: "vision", id: "{live}", expectedVersion: 0, open: "fc") {{ id }}'
    )
    forge.push("team/vision", {"model.py": WIDER_NET})
    change('refreshProject(project: "vision") { id }')
    run_jobs()
    upload(client, document(), "vision")
    link = change('shareReview(project: "vision", base: "HEAD~1", head: "HEAD") { url base head }')

    # No mirror, no host to contact, and no day on which the link expires.
    shutil.rmtree(portal.settings.data / "mirrors")
    with portal.store.begin() as session:
        session.execute(delete(ForgeHostRow))
        session.execute(update(ProjectRow).values(origin="https://git.example.invalid"))
        session.execute(update(ProjectRow).values(runs_captures=True))
        session.execute(update(ShareRow).values(expires_at=datetime(2999, 1, 1, tzinfo=UTC)))
        hashed = asyncio.run(hash_password("a sample's own"))
        session.execute(update(UserRow).values(password_hash=hashed))
    with portal.store.engine.connect() as connection:
        rows = {
            table.name: [row._asdict() for row in connection.execute(select(table))]
            for table in tables_of(connection)
        }

    pinned = f'project: "vision", base: "{link["base"]}", head: "{link["head"]}"'
    shared = GUEST.replace("HEAD", link["head"]).replace("PINNED", pinned)
    guest = team.guest(link["url"]).headers["authorization"]
    answers = []
    for authorization, query in (member, MEMBER), (guest, shared), ("", SIGN_IN):
        client.headers["authorization"] = authorization
        answers.append((authorization, query, client.query(query)))
        assert "errors" not in answers[-1][2]
    return {"token": TOKEN, "answers": answers, "rows": rows}
