"""Source that would hang Python or exhaust its memory gets an answer, and one that is honest."""

import re
import textwrap
from collections.abc import Iterator

import pytest
from pebble import ProcessPool

from layerdiff.graph.changes import ModelStatus
from layerdiff.graph.nodes import Graph
from tests.support.isolated import STALLED, graph_or_refusal, new_pool, review_or_refusal
from tests.support.sources import HEADER

NAMES_A_LIMIT = re.compile(r"limit|too (deep|large|long|many|complex)|recurs")

# Each sets `size`. The value is out of reach, so it may stay as source text or end at a limit.
HUGE_VALUES = {
    "power": "size = 10**10**10",
    "power by a call": "size = pow(10, pow(10, 10))",
    "shift": "size = 1 << 10**12",
    "repeated squaring": "size = 3\nfor _ in range(99):\n    size *= size",
    "factorial": "import math\nsize = math.factorial(10**9) + math.comb(10**9, 10**8)",
    "rounding": "size = round(5, -10**10)",
    "repeated list": "size = len([0] * 10**12)",
    "repeated string": "size = len('ab' * 10**12)",
    "list of a range": "size = len(list(range(10**12)))",
    "sum of a range": "size = sum(range(10**12)) + max(range(10**12))",
    "search of a range": "size = 0.5 in range(10**12)",
    "unpacked range": "size = len([*range(10**12)])",
    "product": "import itertools\nsize = len(list(itertools.product(range(99), repeat=99)))",
    "endless iterator": "import itertools\nsize = len(list(itertools.count()))",
    "bytes": "size = len(bytes(10**12))",
    "string doubling": "size = 'ab'\nfor _ in range(99):\n    size += size",
    "format doubling": "size = 'ab'\nfor _ in range(99):\n    size = f'{size}{size}'",
    "join doubling": "size = 'ab'\nfor _ in range(99):\n    size = size.join([size, size])",
    "replacement": "size = 'a' * 999\nfor _ in range(9):\n    size = size.replace('a', size)",
    "list doubling": "size = [0]\nfor _ in range(99):\n    size.extend(size)",
    "padding": "size = ''.ljust(10**12), '1'.zfill(10**12), '\\t'.expandtabs(10**9)",
    "format width": "size = f'{1:99999999999}', '%99999999999d' % 1, format(1, '.2000000000f')",
    "format method": "size = '{:{}}'.format(1, 10**11), '%*d' % (10**11, 1)",
    "regular expression": "import re\nsize = bool(re.match('(a+)+$', 'a' * 99 + '!'))",
    "nested tuples": "size = ()\nfor _ in range(99):\n    size = (size, size)",
    "nested tuples compared": (
        "a, b = (1,), (1,)\nfor _ in range(99):\n    a, b = (a, a), (b, b)\nsize = a == b"
    ),
    "nested tuples as a key": "a = ()\nfor _ in range(99):\n    a = (a, a)\nsize = len({a: 1})",
    "nested tuples as text": "a = ()\nfor _ in range(99):\n    a = (a, a)\nsize = str(a)",
    "nested lists copied": (
        "import copy\na = []\nfor _ in range(99):\n    a = [a, a]\nsize = copy.deepcopy(a)"
    ),
    "doubled symbol": "size = width\nfor _ in range(999):\n    size = size + size",
    "doubled choice": "size = 1\nfor bit in range(99):\n    size += 2**bit if width > bit else 0",
    "list that holds itself": "size = []\nsize.append(size)",
    "dictionary that holds itself": "size = {}\nsize['self'] = size\nsize = size == dict(size)",
    "deep list": "size = []\nfor _ in range(9999):\n    size = [[[size]]]",
    "huge tensor": "size = len(torch.arange(10**12).tolist())",
    "huge loop": "size = 0\nfor index in range(10**12):\n    size += index",
    "endless loop": "size = 0\nwhile True:\n    size += 1",
    "list that grows in its loop": "size = [0]\nfor item in size:\n    size.append(item)",
    "endless generator": "def ones():\n    while True:\n        yield 1\nsize = sum(ones())",
    "endless recursion": "def deeper(n):\n    return deeper(n + 1)\nsize = deeper(0)",
    "long sum": "size = " + " + ".join(["width"] * 50_000),
    "long sum that Python accepts": "size = " + " + ".join(["width"] * 900),
    "deep brackets": "size = " + "(" * 5_000 + "1" + ")" * 5_000,
    "deep negation": "size = " + "-" * 50_000 + "1",
    "long chain of attributes": "size = width" + ".next" * 20_000,
    "long chain of branches": "if width == 0:\n    size = 0\n"
    + "".join(f"elif width == {n}:\n    size = {n}\n" for n in range(1, 400)),
    "long literal": "size = " + "9" * 10_000,
    "long hexadecimal literal": "size = 0x" + "f" * 10_000,
}

# Only a configured target, which follows more of Python, gets as far as the danger in these.
HUGE_WEIGHTS = {
    name: HUGE_VALUES[name]
    for name in (
        "power by a call",
        "product",
        "regular expression",
        "huge tensor",
        "endless recursion",
        "nested tuples compared",
        "list that grows in its loop",
    )
} | {
    "counted repeats": "import re\nsize = len(re.findall('((a{999}){999}){999}', 'a'))",
    "nested JSON": "import json\nsize = json.loads('[' * 99_999)",
    "shared children": (
        "size, layer = 4, nn.ReLU()\nfor _ in range(60):\n    layer = nn.Sequential(layer, layer)\n"
        "self.body = layer"
    ),
    "child that holds its parent": "size = 4\nself.inner = nn.Sequential(self)",
    "nested tensor data": (
        "size = [0]\nfor _ in range(5):\n    size = [size] * 9_999\nsize = len(torch.tensor(size))"
    ),
}

# Each would draw more cards than there is room for.
HUGE_GRAPHS = {
    "call tree": (
        "def tree(x, depth):\n"
        "    return x.sin() if depth == 0 else tree(x, depth - 1) + tree(x, depth - 1)\n"
        "x = tree(x, 60)"
    ),
    "nested loops": (
        "for _ in range(999):\n    for _ in range(999):\n        for _ in range(999):\n"
        "            x = x.sin()"
    ),
    "model that holds itself": "x = Net(1)(x)",
    "model that calls itself": "x = self(x)",
    "doubled containers": (
        "layer = nn.ReLU()\nfor _ in range(60):\n    layer = nn.Sequential(layer, layer)\n"
        "x = layer(x)"
    ),
}

CYCLES = {
    "names": {"a.py": "from b import size", "b.py": "from a import size"},
    "stars": {"a.py": "from b import *", "b.py": "from a import *"},
    "values": {"a.py": "import b\nsize = b.size + 1", "b.py": "import a\nsize = a.size + 1"},
    "bases": {
        "a.py": "from b import B\nclass A(B): pass\nsize = A().size",
        "b.py": "from a import A\nclass B(A): pass",
    },
    "package": {"a/__init__.py": "from . import size\nfrom .size import size"},
}


@pytest.fixture(scope="module")
def pool() -> Iterator[ProcessPool]:
    with new_pool() as pool:
        yield pool


def net(constructor: str = "size = 4", forward: str = "pass") -> dict[str, str]:
    source = (
        "class Net(nn.Module):\n"
        "    def __init__(self, width):\n"
        "        super().__init__()\n"
        f"{textwrap.indent(constructor, ' ' * 8)}\n"
        "        self.fc = nn.Linear(4, size)\n"
        "    def forward(self, x):\n"
        f"{textwrap.indent(forward, ' ' * 8)}\n"
        "        return self.fc(x) * 2\n"
    )
    return {"model.py": HEADER + source}


def graph_of(pool: ProcessPool, files: dict[str, str]) -> Graph | str:
    return pool.schedule(graph_or_refusal, [files], timeout=STALLED).result()


def reasons_in(answer: Graph | str) -> str:
    return answer if isinstance(answer, str) else "\n".join(note.message for note in answer.notes)


def assert_that_an_edit_is_not_lost(pool: ProcessPool, files: dict[str, str]) -> None:
    edited = files | {"model.py": files["model.py"].replace("(x) * 2", "(x) * 3")}
    answer = pool.schedule(review_or_refusal, [files, edited], timeout=STALLED).result()
    if isinstance(answer, str):
        assert NAMES_A_LIMIT.search(answer)
    elif answer.models:
        assert answer.models[0].status in (ModelStatus.CHANGED, ModelStatus.INCOMPLETE)
    else:
        assert [note.file for note in answer.notes] == ["model.py"]


@pytest.mark.parametrize("name", HUGE_VALUES)
def test_a_huge_value_stays_a_symbol_or_names_its_limit(pool: ProcessPool, name: str) -> None:
    files = net(constructor=HUGE_VALUES[name])
    answer = graph_of(pool, files)
    if isinstance(answer, Graph) and answer.complete:
        [layer] = [node for node in answer.nodes if node.path == "fc"]
        assert len(layer.arguments["out_features"]) < 1_000_000
    else:
        assert NAMES_A_LIMIT.search(reasons_in(answer).lower()), reasons_in(answer)
    assert_that_an_edit_is_not_lost(pool, files)


@pytest.mark.parametrize("name", HUGE_WEIGHTS)
def test_a_configured_model_past_a_limit_makes_no_promise(pool: ProcessPool, name: str) -> None:
    files = net(constructor=HUGE_WEIGHTS[name])
    answer = pool.schedule(graph_or_refusal, [files, "model.py:Net(3)"], timeout=STALLED).result()
    assert isinstance(answer, Graph) and answer.weights, answer
    assert not answer.weights.complete and answer.weights.notes


@pytest.mark.parametrize("name", HUGE_GRAPHS)
def test_a_huge_graph_names_its_limit(pool: ProcessPool, name: str) -> None:
    reasons = reasons_in(graph_of(pool, net(forward=HUGE_GRAPHS[name])))
    assert NAMES_A_LIMIT.search(reasons), reasons


@pytest.mark.parametrize("name", CYCLES)
def test_an_import_cycle_leaves_the_rest_of_the_graph(pool: ProcessPool, name: str) -> None:
    files = net(constructor="from a import size") | CYCLES[name]
    answer = graph_of(pool, files)
    assert isinstance(answer, Graph), answer
    assert [node.path for node in answer.nodes if node.path] == ["fc"], answer.notes
    assert_that_an_edit_is_not_lost(pool, files)
