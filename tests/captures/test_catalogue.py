from functools import partial

from msgspec.structs import replace
from sqlalchemy import delete, text

from layerdiff.api import filters
from layerdiff.captures.catalogue import save_capture
from layerdiff.captures.entries import prepare_entry
from layerdiff.portal.callers import OWNER
from layerdiff.portal.registry import add_folder
from layerdiff.snapshots.memory import blob_id
from layerdiff.store.tables.accounts import Role, UserRow
from tests.conftest import NET
from tests.support.accounts import race
from tests.support.captures import document, encoded, upload


def test_an_upload_is_listed_drawn_downloaded_and_deleted(client, nets):
    blob = nets.git("rev-parse", "HEAD~1:model.py")
    answer = upload(client, document(sources={"model.py": blob}))
    identity = answer["id"]
    assert answer["url"] == f"http://127.0.0.1:8765/p/nets/capture/{identity}"
    assert client.answer(
        """{ captures(project: "nets") {
            id model target inputs devices failed parameters flops nodeCount commit canDelete } }"""
    ) == [
        {
            "id": identity,
            "model": "model.py:Net",
            "target": "model.py:Net()",
            "inputs": "2x4",
            "devices": ["cpu"],
            "failed": False,
            "parameters": 40,
            "flops": 128,
            "nodeCount": 4,
            "commit": None,
            "canDelete": True,
        }
    ]
    which = f'project: "nets", id: "{identity}"'
    graph = client.answer(
        f"""{{ capture({which}) {{ graph {{
            diagram captureFormat run {{ torch }}
            nodes(kind: [LAYER]) {{ id outputs {{ shape }} execution {{ status }} }}
            edges(touching: ["x"]) {{ target }} }} }} }}"""
    )["graph"]
    assert [tile["id"] for tile in graph.pop("diagram")["tiles"]] == ["root", "x", "fc", "result"]
    assert graph == {
        "captureFormat": 1,
        "run": {"torch": "2.9.0"},
        "nodes": [{"id": "fc", "outputs": [{"shape": [2, 8]}], "execution": {"status": "RAN"}}],
        "edges": [{"target": "fc"}],
    }
    assert client.answer(f'{{ captureSource({which}, path: "model.py") {{ text }} }}') == {
        "text": NET
    }

    download = client.get(f"/captures/nets/{identity}")
    assert upload(client, download.content) == answer | {"alreadyStored": True}

    assert client.answer(f"mutation {{ deleteCapture({which}) }}")
    assert client.answer('{ captures(project: "nets") { id } }') == []
    assert client.get(f"/captures/nets/{identity}").status_code == 404


def listed(client, arguments: str = "", project: str = "nets") -> list[str]:
    rows = client.answer(f'{{ captures(project: "{project}", {arguments}) {{ target }} }}')
    return [row["target"] for row in rows]


def deletion(answer: dict, project: str = "nets") -> str:
    return f'mutation {{ deleteCapture(project: "{project}", id: "{answer["id"]}") }}'


def test_lists_are_filtered_and_paged_newest_first(client):
    first = upload(client, document("a.py:A()"))
    second = upload(client, document("a.py:A(100_000)", training=True, inputs="8x4"))
    upload(client, document("b.py:B('100%')", failedNode="fc", devices=["cpu", "meta"]))
    b, wide, a = listed(client)
    assert (a, wide, b) == ("a.py:A()", "a.py:A(100_000)", "b.py:B('100%')")
    for arguments, expected in {
        "first: 2": [b, wide],
        f'after: "{second["id"]}"': [a],
        'model: "a.py:A"': [wide, a],
        'model: "a.py:A()"': [a],
        'search: "8X4"': [wide],
        'search: "100%"': [b],
        'search: "Meta"': [b],
        'search: "train"': [wide],
        'search: "["': [],
        f'search: "{first["id"][:7]}"': [a],
        "failed: true": [b],
        "failed: false, training: false": [a],
        f'digest: "{first["digest"]}"': [a],
        'commit: "abc"': [],
        'since: "2000-01-01T00:00:00"': [b, wide, a],
        'since: "2999-01-01T00:00:00+02:00"': [],
    }.items():
        assert listed(client, arguments) == expected, arguments
    for arguments in ("first: 1001", 'after: "lost"', 'search: "\\u0000"'):
        query = f'{{ captures(project: "nets", {arguments}) {{ id }} }}'
        assert client.error(query)[0] == "BAD_ARGUMENT"


def test_typed_lists_are_paged_and_a_long_one_must_be(client, monkeypatch):
    upload(client, document())
    query = '{{ captures(project: "nets") {{ graph {{ {} }} }} }}'.format
    monkeypatch.setattr(filters, "MAX_UNPAGED", 1)
    pages = 'nodes(first: 1, after: "x") { id } edges(first: 1, skip: 1) { source }'
    assert client.answer(query(pages)) == [
        {"graph": {"nodes": [{"id": "fc"}], "edges": [{"source": "fc"}]}}
    ]
    assert "page it with `first`" in client.error(query("nodes { id }"))[1]
    assert "page it with `first`" in client.error(query("edges { source }"))[1]
    assert client.error(query("edges(skip: -1) { source }"))[0] == "BAD_ARGUMENT"


def test_source_is_what_ran_or_nothing(client, nets):
    nets.write({"moved.py": "unsaved = 1\n"})
    sources = {
        "draft.py": nets.git("hash-object", "moved.py"),
        "model.py": "0" * 39 + "1",
        "edited.py": "",
        "commit.py": nets.git("rev-parse", "HEAD"),
        "other.txt": nets.git("rev-parse", "HEAD:model.py"),
    }
    which = f'project: "nets", id: "{upload(client, document(sources=sources))["id"]}"'
    found = {
        path: client.answer(f'{{ captureSource({which}, path: "{path}") {{ text }} }}')
        for path in (*sources, "moved.py")
    }
    assert found.pop("draft.py") == {"text": "unsaved = 1\n"}
    assert not any(found.values())


def test_source_that_ran_with_the_line_endings_of_windows_is_found(client, nets):
    nets.git("switch", "--create", "draft")
    nets.commit({"pkg/draft.py": NET, "folder.py/inner.py": ""})
    nets.commit({"pkg/draft.py": "later = 1\n"})
    nets.git("switch", "main")
    blob = blob_id(NET.replace("\n", "\r\n").encode())
    texts = {
        "pkg/draft.py": {"text": NET},
        "folder.py": None,
        "model.py/a.py": None,
        "a//.py": None,
    }
    identity = upload(client, document(sources=dict.fromkeys(texts, blob)))["id"]
    for path, expected in texts.items():
        query = f'{{ captureSource(project: "nets", id: "{identity}", path: "{path}") {{ text }} }}'
        assert client.answer(query) == expected


def test_racing_uploads_store_one_capture(portal, stored):
    entry, saved = prepare_entry(encoded(document())), []

    def save():
        with portal.store.begin() as session:
            saved.append(save_capture(session, portal.settings, "nets", entry, OWNER))

    assert race(*[save] * 4) == ["won"] * 4
    assert sorted(each.is_new for each in saved) == [False, False, False, True]
    assert len({each.row.id for each in saved}) == len(stored()["capture_files"]) == 1


def test_a_project_holds_no_more_than_its_limit_even_in_a_race(portal, client):
    portal.settings = replace(portal.settings, project_captures_mb=1)
    heavy = [document(f"model.py:Net({index})") for index in range(3)]
    for capture in heavy:
        capture["nodes"][1]["guards"] = ["x" * 60_000] * 10

    def save(entry):
        with portal.store.begin() as session:
            save_capture(session, portal.settings, "nets", entry, OWNER)

    runners = [partial(save, prepare_entry(encoded(capture))) for capture in heavy]
    assert race(*runners) == ["PROJECT_FULL", "PROJECT_FULL", "won"]
    statuses = [client.post("/captures/nets", json=capture).status_code for capture in heavy]
    assert sorted(statuses) == [200, 409, 409]
    with portal.store.begin() as session:
        assert session.scalar(text("SELECT length(content) FROM capture_files")) < 10_000


def test_whoever_stored_it_or_an_admin_deletes_it(team):
    ada, bob = (team.add(name, nets=Role.EDITOR) for name in ("ada", "bob"))
    admin = team.add("admin", nets=Role.ADMIN)
    own = upload(team.script(ada), document())
    left = upload(team.browser(ada), document("model.py:Other()"))
    assert upload(team.browser(bob), document())["alreadyStored"]
    rights = '{ captures(project: "nets") { author canDelete } }'
    assert team.client.answer(rights) == [{"author": "ada", "canDelete": False}] * 2
    assert team.client.error(deletion(own))[0] == "FORBIDDEN"
    assert team.browser(ada).answer(deletion(own))
    assert team.client.error(deletion(own))[0] == "NOT_FOUND"

    with team.portal.store.begin() as session:
        session.execute(delete(UserRow).filter_by(id=ada.id))
    assert team.browser(admin).answer(rights) == [{"author": "ada", "canDelete": True}]
    assert team.client.answer(deletion(left))


def test_a_capture_belongs_to_one_project_and_goes_with_it(client, portal, nets, stored):
    with portal.store.begin() as session:
        add_folder(session, nets.clone("other").path)
    answer = upload(client, document())
    which = f'project: "other", id: "{answer["id"]}"'
    for query in (
        f"{{ capture({which}) {{ id }} }}",
        f'{{ captureSource({which}, path: "model.py") {{ text }} }}',
        deletion(answer, "other"),
    ):
        assert client.error(query)[0] == "NOT_FOUND"
    assert client.get(f"/captures/other/{answer['id']}").status_code == 404

    assert not upload(client, document(), "other")["alreadyStored"]
    client.answer('mutation { removeProject(project: "nets") }')
    assert len(stored()["captures"]) == len(stored()["capture_files"]) == 1
    assert listed(client, project="other") == ["model.py:Net()"]
