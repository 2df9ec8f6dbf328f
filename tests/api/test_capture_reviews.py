"""Reviews on stored captures, and the comparison of two, through GraphQL."""

import msgspec
import pytest

from tests.conftest import NET, WIDER_NET
from tests.support.captures import upload
from tests.support.recordings import record_files
from tests.support.sources import snapshot_of

SIDES = 'project: "nets", base: $base, head: $head, model: $model'
ASKED = '$base: String! = "HEAD~1", $head: String! = "HEAD", $model: String! = "model.py:Net"'
MATCHING = f"query ({ASKED}) {{ matchingCaptures({SIDES}) {{ side isOfModel capture {{ id }} }} }}"
OVERLAY = f"""query ({ASKED}, $capture: String!) {{
  captureOverlay({SIDES}, capture: $capture) {{ side placements {{ nodes obstacle }} diagram }}
}}"""
COMPARISON = """query ($before: String!, $after: String!) {
  compareCaptures(project: "nets", before: $before, after: $after) {
    before { parameters } after { parameters } differences { title aspects } document diagram
  }
}"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    texts = {"old": NET, "new": WIDER_NET, "edited": WIDER_NET.replace("16", "32")}
    folder = tmp_path_factory.mktemp("captured")
    return {
        name: msgspec.json.encode(record_files(snapshot_of({"model.py": text}), folder / name))
        for name, text in texts.items()
    }


@pytest.fixture
def ids(client, files):
    return {name: upload(client, content)["id"] for name, content in files.items()}


def matches(client, **variables):
    return [(each["capture"]["id"], each["side"]) for each in client.answer(MATCHING, **variables)]


def test_a_review_finds_the_captures_of_its_sides_and_writes_nothing(client, ids, stored):
    rows = stored()
    assert matches(client) == [(ids["new"], "AFTER"), (ids["old"], "BEFORE")]
    others = client.answer(MATCHING, model="model.py:Block")
    assert [each["isOfModel"] for each in others] == [False, False]
    assert matches(client, model="other.py:Net") == []

    placed = client.answer(OVERLAY, capture=ids["old"])
    marked = [tile for tile in placed["diagram"]["tiles"] if tile["status"]]
    assert placed["side"] == "BEFORE"
    assert [(tile["after"]["path"], tile["status"]) for tile in marked] == [("fc", "modified")]
    assert placed["placements"] == [{"nodes": [marked[0]["id"]], "obstacle": None}]

    stray = client.answer(OVERLAY, capture=ids["edited"])
    assert stray["placements"] == [{"nodes": [], "obstacle": "OTHER_SNAPSHOT"}]
    assert client.error(OVERLAY, capture="gone")[0] == "NOT_FOUND"
    assert stored() == rows


def test_the_working_tree_matches_until_it_is_edited_again(client, nets, ids):
    working = {"base": "HEAD", "head": "WORKTREE"}
    nets.write({"model.py": WIDER_NET.replace("16", "32")})
    assert matches(client, **working) == [(ids["edited"], "AFTER"), (ids["new"], "BEFORE")]
    assert client.answer(OVERLAY, capture=ids["edited"], **working)["side"] == "AFTER"
    nets.write({"model.py": WIDER_NET.replace("16", "33")})
    assert matches(client, **working) == [(ids["new"], "BEFORE")]
    assert client.answer(OVERLAY, capture=ids["edited"], **working)["side"] is None


def test_two_captures_are_compared(client, ids):
    compared = client.answer(COMPARISON, before=ids["old"], after=ids["new"])
    assert (compared["before"], compared["after"]) == ({"parameters": 40}, {"parameters": 80})
    assert compared["differences"][0] == {"title": "fc", "aspects": ["ARGUMENTS"]}
    assert len(compared["document"]["differences"]) == len(compared["diagram"]["changeTiles"]) == 3
    assert "diagram" not in compared["document"]
    assert client.error(COMPARISON, before=ids["old"], after="gone")[0] == "NOT_FOUND"
