"""Runs `cases/*.toml`: one source, and the graph that it must give.

- `nodes` and `no_nodes`: some that it has, or must not. In a pattern, `inputs` counts edges.
- `cards`: all of its layers, operations and opaque cards.
- `feeds` and `never_feeds`: pairs of paths or patterns, joined by edges at any distance or not.
- `most_edges`, `complete`, `notes`, and `copies`: how many each folded tile stands for.
"""

from pathlib import Path

import pytest

from layerdiff.review import draw
from tests.support.sources import TARGET
from tests.support.tables import Json, as_json, cases_in, expect, expect_exactly, fits, sides_of
from tests.support.well_formed import checked_graph

EXPECTATIONS = {"nodes", "no_nodes", "cards", "feeds", "never_feeds", "copies"}
OTHER_KEYS = {"source", "files", "model", "most_edges", "complete", "notes"}


@pytest.mark.parametrize("case", cases_in(Path(__file__).parent / "cases"))
def test_case(case: Json) -> None:
    assert case.keys() <= EXPECTATIONS | OTHER_KEYS
    assert case.keys() & EXPECTATIONS
    graph = checked_graph(sides_of(case)[1], case.get("model", TARGET))
    nodes = [
        as_json(node) | {"inputs": sum(edge.target == node.id for edge in graph.edges)}
        for node in graph.nodes
    ]

    def named(pattern: str | Json) -> set[str]:
        pattern = {"path": pattern} if isinstance(pattern, str) else pattern
        expect(nodes, [pattern], [])
        return {node["id"] for node in nodes if fits(node, pattern)}

    def fed_by(pattern: str | Json) -> set[str]:
        sources, reached = named(pattern), set()
        while sources := {edge.target for edge in graph.edges if edge.source in sources} - reached:
            reached |= sources
        return reached

    expect(nodes, case.get("nodes", []), case.get("no_nodes", []))
    if "cards" in case:
        cards = [node for node in nodes if node["kind"] in ("layer", "operation", "opaque")]
        expect_exactly(cards, case["cards"])
    for source, target in case.get("feeds", []):
        assert fed_by(source) & named(target), f"{source} does not feed {target}"
    for source, target in case.get("never_feeds", []):
        assert not fed_by(source) & named(target), f"{source} feeds {target}"
    if "most_edges" in case:
        assert len(graph.edges) <= case["most_edges"]
    if "complete" in case:
        assert graph.complete == case["complete"], graph.notes
    expect(as_json(graph.notes), case.get("notes", []), [])
    if "copies" in case:
        assert [tile.copies for tile in draw(graph).tiles if tile.copies > 1] == case["copies"]
