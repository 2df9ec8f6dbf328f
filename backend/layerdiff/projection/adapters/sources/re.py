"""`re`, on the spans that the evaluator finds."""

from typing import Any

from evaluator import matches, unknown

I = IGNORECASE = 2  # noqa: E741
M = MULTILINE = 8
S = DOTALL = 16
X = VERBOSE = 64


class Match:
    def __init__(self, string: str, names: dict[str, int], spans: Any) -> None:
        self.string, self.names, self.spans = string, names, spans

    def span(self, group: Any = 0) -> Any:
        return self.spans[self.names.get(group, group)]

    def start(self, group: Any = 0) -> Any:
        return self.span(group)[0]

    def end(self, group: Any = 0) -> Any:
        return self.span(group)[1]

    def __getitem__(self, group: Any) -> Any:
        start, end = self.span(group)
        return None if start < 0 else self.string[start:end]

    def group(self, *groups: Any) -> Any:
        return tuple(self[group] for group in groups) if len(groups) > 1 else self[(*groups, 0)[0]]

    def groups(self, default: Any = None) -> Any:
        found = [self[group] for group in range(1, len(self.spans))]
        return tuple(default if text is None else text for text in found)

    def groupdict(self, default: Any = None) -> Any:
        return {name: self.groups(default)[group - 1] for name, group in self.names.items()}

    def expand(self, template: str) -> Any:
        if "\\" not in template:
            return template
        return sub(r"\\(?:([1-9])(?!\d)|g<(\w+)>|.)", self._reference, template)

    def _reference(self, found: "Match") -> Any:
        group = found[1] or found[2]
        if group is None:
            return unknown("an escape in a replacement is not followed")
        return self[int(group) if group.isdigit() else group] or ""


class Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    def _find(self, method: str, string: str) -> list[Match]:
        names, found = matches(method, self.pattern, string, self.flags)
        return [Match(string, names, spans) for spans in found]

    def match(self, string: str) -> Match | None:
        return (*self._find("match", string), None)[0]

    def fullmatch(self, string: str) -> Match | None:
        return (*self._find("fullmatch", string), None)[0]

    def search(self, string: str) -> Match | None:
        return (*self._find("search", string), None)[0]

    def finditer(self, string: str) -> Any:
        return iter(self._find("all", string))

    def findall(self, string: str) -> list[Any]:
        rows = [found.groups("") or (found[0],) for found in self._find("all", string)]
        return [row if len(row) > 1 else row[0] for row in rows]

    def split(self, string: str, maxsplit: int = 0) -> list[Any]:
        pieces, position = [], 0
        for found in self._find("all", string)[: maxsplit or None]:
            pieces += [string[position : found.start()], *found.groups()]
            position = found.end()
        return [*pieces, string[position:]]

    def sub(self, repl: Any, string: str, count: int = 0) -> str:
        text, position = "", 0
        for found in self._find("all", string)[: count or None]:
            text += string[position : found.start()]
            text += found.expand(repl) if isinstance(repl, str) else repl(found)
            position = found.end()
        return text + string[position:]


def compile(pattern: Any, flags: int = 0) -> Pattern:
    return pattern if isinstance(pattern, Pattern) else Pattern(pattern, flags)


def match(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def search(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def finditer(pattern: Any, string: str, flags: int = 0) -> Any:
    return compile(pattern, flags).finditer(string)


def findall(pattern: Any, string: str, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).findall(string)


def split(pattern: Any, string: str, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> str:
    return compile(pattern, flags).sub(repl, string, count)
