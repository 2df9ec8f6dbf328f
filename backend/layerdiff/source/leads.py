"""Which files lead from a registry to a class, judged from their text.

An edit to one factory changes the registry that it enters, and with that every function that
reads the registry or calls one that does: in a model zoo, nearly every file. A review cares only
for the classes among all that, and for the calls that it was asked to build. So the text is
followed first, and only the files on a way to one of those are parsed. Doubt keeps a file.
"""

from collections import Counter, defaultdict
from collections.abc import Collection

from layerdiff.source.codebase import Codebase
from layerdiff.source.passages import Passage, passages_of
from layerdiff.source.scanning import module_word
from layerdiff.source.vocabulary import Vocabulary


class Leads:
    def __init__(self, codebase: Codebase, vocabulary: Vocabulary, wanted: Collection[str]) -> None:
        """`wanted` are the names that matter although they are no classes."""
        self._codebase, self._vocabulary = codebase, vocabulary
        self._wanted = _encoded(wanted)
        self._offered: set[bytes] = set()
        """The changed names that other files may take."""
        self._own: defaultdict[str, set[bytes]] = defaultdict(set)
        """By file, its changed globals."""
        self._passages: dict[str, list[Passage]] = {}
        self._reached: dict[Passage, str] = {}
        self._files: set[str] = set()

    def files(
        self, names: Collection[str], homes: Collection[str], registrars: Collection[str]
    ) -> set[str]:
        """Those by which these names, or any given before, may reach a class or a wanted name.

        `homes` are the files that may define the names, and `registrars` the decorators whose
        registries are among them.
        """
        fresh, paths, reached = _encoded(names), set(homes), len(self._reached)
        for path in homes:
            self._own[path] |= fresh
        while (fresh := fresh - self._offered) or paths:
            self._offered |= fresh
            paths.update(self._vocabulary.holders([name.decode() for name in fresh]))
            fresh, paths = set().union(*map(self._follow, paths)), set()
        if len(self._reached) > reached:
            self._walk_back(_encoded(registrars))
        return self._files

    def _follow(self, path: str) -> set[bytes]:
        """Marks what the changed names reach in one file, and returns the names that it offers."""
        if path not in self._passages:
            self._passages[path] = passages_of(self._codebase.content(path))
        passages, own = self._passages[path], self._own[path]
        while found := [
            passage
            for passage in passages
            if passage not in self._reached
            if passage.is_open
            or not (own.isdisjoint(passage.words) and self._offered.isdisjoint(passage.taken))
        ]:
            self._reached.update(dict.fromkeys(found, path))
            own.update(*(passage.binds or () for passage in found))
        return set().union(*(self._offer(item) for item in passages if item in self._reached))

    def _offer(self, passage: Passage) -> set[bytes]:
        whole = module_word(self._reached[passage]).encode()
        return {*passage.binds, whole} if passage.binds else set()

    def _walk_back(self, registrars: set[bytes]) -> None:
        binders = Counter(
            name
            for passages in self._passages.values()
            for passage in passages
            for name in passage.binds or ()
        )
        # Any other may enter the function in a registry that was not followed.
        settled = {name for name in registrars & self._offered if binders[name] == 1}
        taken, left = set(self._wanted), dict(self._reached)
        offers = {passage: self._offer(passage) for passage in left}
        used: defaultdict[str, set[bytes]] = defaultdict(set)
        while ends := [
            passage
            for passage, path in left.items()
            if passage.binds is None
            or not passage.registrars <= settled
            or not (used[path].isdisjoint(passage.binds) and taken.isdisjoint(offers[passage]))
        ]:
            for passage in ends:
                path = left.pop(passage)
                self._files.add(path)
                for seen in self._passages[path] if passage.is_open else [passage]:
                    used[path] |= seen.words
                    taken |= seen.taken


def _encoded(names: Collection[str]) -> set[bytes]:
    return {name.encode() for name in names}
