"""Rewrites of a generated source file that keep its meaning."""

import ast
import re
from collections.abc import Callable

from tests.review.generated.mutations import local_names


def comments(source: str) -> str:
    return "".join(f"\n# Line {n}.\n{line}  # So.\n" for n, line in enumerate(source.splitlines()))


def layout(source: str) -> str:
    """Tabs, the other quotes, and a line break after each opening bracket."""
    return source.replace("    ", "\t").replace("'", '"').replace("(", "(\n  ")


def docstrings(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body.insert(0, ast.Expr(ast.Constant("What it does.")))
    return ast.unparse(tree)


def annotations(source: str) -> str:
    types = {"x": "torch.Tensor", "width": "int", "boost": "bool", "share": "float"}
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg) and node.arg in types:
            node.annotation = ast.parse(types[node.arg], mode="eval").body
        elif isinstance(node, ast.FunctionDef):
            node.returns = ast.Constant(None if node.name == "__init__" else "torch.Tensor")
    return re.sub(r"(?m)^( *(?:self\.)?\w+) = ", r"\1: object = ", ast.unparse(tree))


def import_aliases(source: str) -> str:
    imports = (
        "import torch as th\nfrom torch import nn as layers\n"
        "from torch.nn import functional, Linear as Dense\nfrom math import sqrt\n"
    )
    lines = [line for line in source.splitlines(True) if not re.match("import (torch|math)", line)]
    text = "".join(lines).replace("nn.Linear(", "Dense(").replace("math.sqrt", "sqrt")
    for old, new in {"torch": "th", "nn": "layers", "F": "functional"}.items():
        text = re.sub(rf"\b{old}\.", f"{new}.", text)
    return imports + text


def qualified_imports(source: str) -> str:
    head, line, rest = re.sub(r"from common .*", "import common", source).partition("import common")
    return head + line + re.sub(r"\b(SLOPE|WIDTH|blend|make_layer)\b", r"common.\1", rest)


def import_order(source: str) -> str:
    lines = source.splitlines(True)
    imports = [line for line in lines if line.startswith(("import ", "from "))]
    return "".join([*reversed(imports), *(line for line in lines if line not in imports)])


def renamed_locals(source: str) -> str:
    tree = ast.parse(source)
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        names = local_names(function) - {item.arg for item in function.args.args}
        for node in ast.walk(function):
            if isinstance(node, ast.Name) and node.id in names:
                node.id = f"the_{node.id}"
    return ast.unparse(tree)


def super_spelling(source: str) -> str:
    def respell(found: re.Match[str]) -> str:
        return found[0].replace("super()", f"super({found[1]}, self)")

    return re.sub(r"(?m)^class (\w+).*\n(?:[ \t].*\n)+", respell, source)


REWRITES: list[Callable[[str], str]] = [
    super_spelling,
    renamed_locals,
    annotations,
    docstrings,
    qualified_imports,
    import_order,
    import_aliases,
    comments,
    layout,
]
"""In an order in which each can follow those before it."""
