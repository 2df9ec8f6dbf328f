from layerdiff.review import diff_model, draw
from tests.support.tables import sides_of
from tests.support.well_formed import checked_graph

SOURCE = """
class Stage(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(*[nn.Linear(4, 4) for _ in range(2)])
    def forward(self, x):
        return self.layers(x)

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.stages = nn.Sequential(*[Stage() for _ in range(3)])
    def forward(self, x):
        return self.stages(x)
"""


def drawn(target):
    source = "\n".join(f" {line}" for line in SOURCE.splitlines())
    graph = checked_graph(sides_of({"source": source})[1], target)
    return graph, draw(graph)


def test_the_unfolded_diagram_has_every_node_and_edge():
    graph, diagram = drawn("model.py:Net()")
    assert len(diagram.tiles) < len(graph.nodes)
    assert [tile.id for tile in diagram.unfolded.tiles] == [node.id for node in graph.nodes]
    assert len(diagram.unfolded.links) == len(graph.edges)


def test_copies_inside_a_copy_are_marked_too():
    graph, diagram = drawn("model.py:Net()")
    paths = {node.id: node.path for node in graph.nodes}
    copies = {
        paths[tile.id]: paths[tile.copy_of] for tile in diagram.unfolded.tiles if tile.copy_of
    }
    assert copies == {
        "stages.1": "stages.0",
        "stages.2": "stages.0",
        **{f"stages.{index}.layers.1": f"stages.{index}.layers.0" for index in range(3)},
    }


RESULT = """
 class Net(nn.Module):
     def forward(self, x):
         return {
+            "mean": x.mean(),
             "sum": x.sum(),
         }
"""


def test_a_key_added_to_the_result_leaves_the_links_of_the_others_alone():
    diagram = diff_model(*sides_of({"source": RESULT}), "model.py:Net").diagram
    nodes = {tile.id: tile.after for tile in diagram.tiles}
    assert {
        (nodes[link.source].title, link.status, link.old_target_port, link.target_port)
        for link in diagram.links
        if nodes[link.target].kind == "output"
    } == {("Mean", "added", None, 0), ("Sum", None, 0, 1)}


def test_a_side_that_cannot_be_read_is_not_drawn_as_the_other():
    diagram = diff_model(*sides_of({"source": RESULT + "+)"}), "model.py:Net").diagram
    assert {(bool(tile.before), tile.after, tile.status) for tile in diagram.tiles} == {
        (True, None, None)
    }
    assert {(link.after, link.status) for link in diagram.links} == {(False, None)}
