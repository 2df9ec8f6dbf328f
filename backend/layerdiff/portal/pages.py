"""The addresses of the Canvas's pages."""

from urllib.parse import quote, urlencode


def review_path(
    project: str, base: str, head: str, target: str | None = None, pull: int | None = None
) -> str:
    given = {name: value for name, value in {"model": target, "pull": pull}.items() if value}
    query = f"?{urlencode(given, safe='/:')}" if given else ""
    return f"/p/{quote(project)}/review/{quote(f'{base}...{head}', safe='/:')}{query}"


def capture_path(project: str, capture: str) -> str:
    return f"/p/{quote(project)}/capture/{capture}"
