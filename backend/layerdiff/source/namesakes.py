"""Names that a file shares with an edited definition by chance, as every model file has `_cfg`.

To find that out by resolving them, each file that they come from would be parsed.
"""

import ast
from collections.abc import Collection

from layerdiff.source.codebase import Codebase, Namespace
from layerdiff.source.files import SourceFile
from layerdiff.source.scanning import attributes_in, import_lists, may_take
from layerdiff.source.syntax import ImportNode, walk


def namesakes(
    base: Codebase, head: Codebase, file: SourceFile, names: set[str], affected: Collection[str]
) -> set[str]:
    """Those of the names that stand for nothing affected so far, in a file that was not edited."""
    text = "\n".join(file.lines)
    if file.star_imports or not text.isascii():
        return set()
    read = {word.decode() for word in attributes_in(text.encode())}
    found = {name for name in names - read if f"{file.path}:{name}" not in affected}
    for statement in walk(file.tree):
        for alias in statement.names if isinstance(statement, ImportNode) else ():
            bound = found & {*alias.name.split("."), alias.asname or ""}
            if bound and not _is_defined_apart(base, head, file, statement, alias.name):
                found -= bound
    return found


def _is_defined_apart(
    base: Codebase, head: Codebase, file: SourceFile, statement: ast.AST, name: str
) -> bool:
    """Whether it comes from a file that the search has not come to, and that does not import it."""
    if not isinstance(statement, ast.ImportFrom):
        return False
    origins = [(side, side.imported_module(file, statement)) for side in (base, head)]
    old, path = (side.path_of(it) if isinstance(it, Namespace) else None for side, it in origins)
    if not path or path != old or path.endswith("__init__.py") or head.is_loaded(path):
        return False
    content = head.content(path)
    return import_lists(content) is not None and not may_take(content, [name])
