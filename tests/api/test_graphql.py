"""Every query, through HTTP and the real pool."""

import pytest
from graphql import build_schema

from layerdiff.api.schema import schema
from layerdiff.api.throttle import Throttle
from layerdiff.portal import registry
from layerdiff.portal.pool import Pool
from layerdiff.portal.registry import add_folder
from layerdiff.snapshots.repository import Repository
from tests.conftest import NET, WIDER_NET, Checkout

LAST_COMMIT = 'project: "nets", base: "HEAD~1", head: "HEAD"'


def test_everything_in_the_schema_is_described():
    """Give the record's member a docstring, or an entry in api/descriptions.py."""
    described = {}
    for name, kind in build_schema(schema.as_str()).type_map.items():
        if not name.startswith("__"):
            described[name] = kind.description
            members = getattr(kind, "fields", None) or getattr(kind, "values", {})
            for member_name, member in members.items():
                described[f"{name}.{member_name}"] = member.description
                for argument_name, argument in getattr(member, "args", {}).items():
                    described[f"{name}.{member_name}({argument_name})"] = argument.description
    assert [name for name, description in described.items() if not description] == []


def test_project(client, nets):
    head = nets.git("rev-parse", "HEAD")
    assert client.answer("""{ projects {
        name hasWorkingTree hasUncommittedChanges defaultRevision refs { name kind commit }
        commits(first: 1) { id title } commit(rev: "WORKTREE") { id }
    } }""") == [
        {
            "name": "nets",
            "hasWorkingTree": True,
            "hasUncommittedChanges": False,
            "defaultRevision": "WORKTREE",
            "refs": [{"name": "main", "kind": "BRANCH", "commit": head}],
            "commits": [{"id": head, "title": "Widen the net"}],
            "commit": None,
        }
    ]


def add(portal, paths):
    with portal.store.begin() as session:
        return [add_folder(session, path).name for path in paths]


def test_projects_are_named_after_their_folders(client, portal, nets, tmp_path):
    (nets.path / "inner").mkdir()
    namesake = Checkout.create(tmp_path / "other/nets")
    paths = [nets.path / "inner", nets.path, nets.clone("nets.git", "--bare").path, namesake.path]
    add(portal, paths)
    assert [
        tuple(each.values()) for each in client.answer("{ projects { name defaultRevision } }")
    ] == [
        ("nets", "WORKTREE"),
        ("nets-2", "HEAD"),
        ("nets-3", "WORKTREE"),
    ]


def test_a_project_is_named_as_it_was_typed(portal, nets, tmp_path):
    (tmp_path / "alias").symlink_to(nets.clone("linked").path)
    (tmp_path / "linked/inner").mkdir()
    paths = [tmp_path / "alias/inner"]
    paths += [nets.clone(name, "--bare").path for name in ("first/repo", "second/.git")]
    paths.append(nets.clone("third/repo").path)
    assert add(portal, paths) == ["alias", "first", "second", "repo"]


def test_review(client, nets):
    assert client.answer(f"""{{ review({LAST_COMMIT}) {{
        base head headCommit {{ title }}
        models {{ target status changes {{ status path reasons fields {{ name before after }} }} }}
    }} }}""") == {
        "base": nets.git("rev-parse", "HEAD~1"),
        "head": nets.git("rev-parse", "HEAD"),
        "headCommit": {"title": "Widen the net"},
        "models": [
            {
                "target": "model.py:Net",
                "status": "CHANGED",
                "changes": [
                    {
                        "status": "MODIFIED",
                        "path": "fc",
                        "reasons": ["ARGUMENTS"],
                        "fields": [{"name": "out_features", "before": "8", "after": "16"}],
                    }
                ],
            }
        ],
    }


def test_review_defaults_to_the_working_tree(client, nets):
    nets.write({"model.py": NET})
    assert client.answer(
        '{ review(project: "nets") { head headCommit { id } models { status } } }'
    ) == {"head": "WORKTREE", "headCommit": None, "models": [{"status": "CHANGED"}]}


def test_graph_is_both_typed_and_one_value(client):
    graph = client.answer("""{ graph(project: "nets", model: "model.py:Net", rev: "HEAD~1") {
        nodes { path kind family arguments span { endLine } } edges { targetPort } diagram
    } }""")
    (layer,) = (node for node in graph["nodes"] if node["path"] == "fc")
    assert (layer["kind"], layer["family"], layer["span"]) == ("LAYER", "LINEAR", {"endLine": 7})
    assert layer["arguments"]["out_features"] == "8"
    assert len(graph["edges"]) == len(graph["diagram"]["links"]) == 2
    assert "layer" in [tile["after"]["kind"] for tile in graph["diagram"]["tiles"]]


def test_model_diff_is_both_typed_and_one_value(client):
    difference = client.answer(
        f'{{ modelDiff({LAST_COMMIT}, model: "model.py:Net") {{ model {{ status }} document }} }}'
    )
    assert difference["model"]["status"] == "CHANGED"
    assert difference["document"]["model"]["status"] == "changed"
    diagram = difference["document"]["diagram"]
    assert diagram["changeTiles"] == [
        [tile["id"] for tile in diagram["tiles"] if tile["status"] == "modified"]
    ]


def test_source(client, nets):
    def text(revision: str, path: str) -> str | None:
        query = f'{{ source(project: "nets", rev: "{revision}", path: "{path}") {{ text }} }}'
        return (client.answer(query) or {}).get("text")

    nets.write({"old.py": b"# coding: latin-1\r\n# \xe9\r\n", "../outside.py": "", ".env": ""})
    assert text("HEAD~1", "model.py") == NET
    assert text("WORKTREE", "model.py") == WIDER_NET
    assert text("WORKTREE", "old.py") == "# coding: latin-1\n# é\n"
    assert text("HEAD", "old.py") is None
    assert text("WORKTREE", "../outside.py") is None
    assert text("WORKTREE", ".env") is None


def test_the_same_files_are_computed_once(client, nets, monkeypatch):
    def names(revision: str) -> list[str]:
        query = f'{{ models(project: "nets", rev: "{revision}") {{ models {{ name }} }} }}'
        return [model["name"] for model in client.answer(query)["models"]]

    jobs, run = [], Pool.run
    monkeypatch.setattr(Pool, "run", lambda *call: jobs.append(call) or run(*call))
    assert names("HEAD") == names("main") == names("WORKTREE") == names("WORKTREE") == ["Net"]
    assert len(jobs) == 2
    nets.commit({"model.py": NET.replace("Net", "Next")})
    assert names("HEAD") == names("WORKTREE") == ["Next"]


def test_a_preview_answers_for_the_picture_too(client, monkeypatch):
    sides = 'project: "nets", base: "HEAD~1", head: "HEAD"'
    jobs, run = [], Pool.run
    monkeypatch.setattr(Pool, "run", lambda *call: jobs.append(call) or run(*call))
    previews = [f"{name}: review({sides}, preview: true) {{ provisional }}" for name in "ab"]
    both = client.query(f"{{ {' '.join(previews)} }}")["data"]
    assert both == {key: {"provisional": False} for key in "ab"}
    kept = client.answer(f'{{ modelDiff({sides}, model: "model.py:Net") {{ document }} }}')
    assert len(jobs) == 1
    fresh = client.answer(f'{{ modelDiff({sides}, model: "./model.py:Net") {{ document }} }}')
    assert (len(jobs), fresh) == (2, kept)


def test_factories_are_listed_with_their_class(client, nets):
    nets.commit({"zoo.py": "from model import Net\ndef tiny():\n    return Net()\n"})
    assert client.answer('{ factories(project: "nets") { target name builds span { line } } }') == [
        {"target": "zoo.py:tiny()", "name": "tiny", "builds": "model.py:Net", "span": {"line": 2}}
    ]


@pytest.mark.parametrize(
    ("field", "code", "cause"),
    [
        ('project(name: "absent") { name }', "UNKNOWN_PROJECT", "absent"),
        ('review(project: "nets", base: "absent") { base }', "UNKNOWN_REVISION", "absent"),
        ('graph(project: "nets", model: "model.py:No") { target }', "UNKNOWN_TARGET", "No"),
        ('graph(project: "nets", model: "blob.py:Net") { target }', "UNREADABLE_FILE", "binary"),
        (f'modelDiff({LAST_COMMIT}, model: "model.py:No") {{ document }}', "UNKNOWN_TARGET", "No"),
        (
            'source(project: "nets", rev: "WORKTREE", path: "blob.py") { text }',
            "UNREADABLE_FILE",
            "binary",
        ),
        ("projects { commits(first: -1) { id } }", "BAD_ARGUMENT", "first"),
        ('review(project: "nets", others: -1) { base }', "BAD_ARGUMENT", "others"),
        ("absent", "BAD_QUERY", "absent"),
        ("projects {", "BAD_QUERY", "Syntax"),
    ],
)
def test_refusals_have_a_code_and_no_traceback(client, nets, caplog, field, code, cause):
    nets.write({"blob.py": b"\0\1\2"})
    found_code, message = client.error(f"{{ {field} }}")
    assert found_code == code
    assert cause in message
    assert "Traceback" not in caplog.text


def test_a_repository_that_has_gone_is_a_refusal(client, nets, tmp_path):
    nets.path.rename(tmp_path / "moved")
    assert client.error("{ projects { refs { name } } }")[0] == "NOT_A_REPOSITORY"


def test_the_deadline_is_a_typed_error(client, nets, portal):
    nets.write({f"net{number}.py": NET * 200 + f"# {number}" for number in range(100)})
    portal.pool = Pool(deadline=0.001, workers=1)
    try:
        assert client.error('{ models(project: "nets") { format } }')[0] == "DEADLINE_EXCEEDED"
    finally:
        portal.pool.close()


def test_a_fault_is_logged_and_masked(client, monkeypatch, caplog):
    def fail(_: Repository) -> None:
        raise RuntimeError("a private detail")

    monkeypatch.setattr(Repository, "refs", fail)
    code, message = client.error("{ projects { refs { name } } }")
    assert code == "INTERNAL"
    assert "private" not in message
    assert "a private detail" in caplog.text


def test_a_fault_logs_no_secret_of_the_query(client, monkeypatch, caplog):
    monkeypatch.setattr(registry, "add_remote", lambda *_: 1 / 0)
    query = 'mutation { addProject(url: "https://a.invalid/b/c", token: "hunter2") { name } }'
    assert client.error(query)[0] == "INTERNAL"
    assert "ZeroDivisionError" in caplog.text
    assert "hunter2" not in caplog.text


def test_a_fault_before_any_field_is_masked_too(client, monkeypatch, caplog):
    monkeypatch.setattr(Throttle, "count", lambda *_: 1 / 0)
    assert client.error("{ projects { name } }")[0] == "INTERNAL"
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("query($text: Int!) { projects(first: $text) { name } }", "BAD_QUERY"),
        ("query($text: String!) { project(name: $text) { name } }", "BAD_ARGUMENT"),
        ("mutation($text: String!) { addLocalProject(folder: $text) { name } }", "BAD_ARGUMENT"),
    ],
)
def test_a_text_that_is_not_unicode_is_refused(client, query, code):
    assert client.error(query, text="/\ud800")[0] == code
