"""Shows a review in the user's browser."""

import threading
import webbrowser
from pathlib import Path
from urllib.parse import quote, urlencode

from layerdiff.api import server
from layerdiff.api.app import CANVAS, CANVAS_MISSING
from layerdiff.api.projects import open_projects
from layerdiff.cli.printing import complain


def open_review(folder: Path, base: str, head: str, target: str | None) -> None:
    """Serves the repository until the user stops it."""
    (project,) = open_projects([folder])
    with server.listen("127.0.0.1", 0) as listener:
        address = server.address_of(listener) + review_path(project.name, base, head, target)
        if not (CANVAS / "index.html").exists():
            complain(CANVAS_MISSING)
        print(f"Serving the review until Ctrl-C at {address}", flush=True)
        # Some browsers return only when they are closed. Their first request waits on the socket.
        threading.Thread(target=_launch, args=[address], daemon=True).start()
        server.run(listener, [project])


def review_path(project: str, base: str, head: str, target: str | None) -> str:
    query = f"?{urlencode({'model': target}, safe='/:')}" if target else ""
    return f"/p/{quote(project)}/review/{quote(f'{base}...{head}', safe='/:')}{query}"


def _launch(address: str) -> None:
    if not webbrowser.open(address):
        complain("no browser could be started: open the address yourself, or set BROWSER")
