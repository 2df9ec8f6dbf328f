"""The names that a module's `__getattr__` answers for. Their users never name that function."""

from collections.abc import Collection, Iterator

from layerdiff.source.codebase import MODULE_HOOK, Codebase, External
from layerdiff.source.files import SourceFile
from layerdiff.source.scanning import module_word
from layerdiff.source.vocabulary import Vocabulary


def hooked_names(
    codebase: Codebase, vocabulary: Vocabulary, homes: set[str], importers: Collection[str]
) -> set[str]:
    """Those that files take through the hooks of `homes`, which `importers` may have borrowed."""
    files = codebase.files(sorted({*homes, *importers}))
    owners = [file for file in files if MODULE_HOOK in file.definitions]
    modules = {module_word(path) for path in (*homes, *(file.path for file in owners))}
    listed = {
        name for file in owners for name in file.exports or () if name not in file.definitions
    }
    return listed | {
        name
        for file in codebase.files(sorted(vocabulary.holders(modules)))
        for name, definition in file.definitions.items()
        if definition.is_import and not homes.isdisjoint(_answering(codebase, file, name))
    }


def _answering(codebase: Codebase, file: SourceFile, name: str) -> Iterator[str]:
    """The files of the hooks that an imported name comes from."""
    for meaning in codebase.lookup(file, name):
        if isinstance(meaning, External) and (hook := codebase.hook_behind(meaning)):
            yield hook.file.path
