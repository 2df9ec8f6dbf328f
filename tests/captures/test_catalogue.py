from tests.conftest import NET
from tests.support.captures import document, upload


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
