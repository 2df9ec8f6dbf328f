"""Shows a review in the user's browser."""

import tempfile
import threading
import webbrowser
from pathlib import Path
from urllib.parse import quote, urlencode

from layerdiff.api import server
from layerdiff.api.app import CANVAS, CANVAS_MISSING
from layerdiff.cli.printing import complain
from layerdiff.portal.registry import add_folder
from layerdiff.portal.settings import Settings


def open_review(folder: Path, base: str, head: str, target: str | None) -> None:
    """Serves the repository until the user stops it, from a store that is then thrown away."""
    with (
        server.listen("127.0.0.1", 0) as listener,
        tempfile.TemporaryDirectory(prefix="layerdiff-") as data,
        server.opened(Settings(data=Path(data))) as portal,
    ):
        with portal.store.begin() as session:
            project = add_folder(session, folder)
        address = server.address_of(listener) + review_path(project.name, base, head, target)
        if not (CANVAS / "index.html").exists():
            complain(CANVAS_MISSING)
        print(f"Serving the review until Ctrl-C at {address}", flush=True)
        # Some browsers return only when they are closed. Their first request waits on the socket.
        threading.Thread(target=_launch, args=[address], daemon=True).start()
        server.run(listener, portal)


def review_path(project: str, base: str, head: str, target: str | None) -> str:
    query = f"?{urlencode({'model': target}, safe='/:')}" if target else ""
    return f"/p/{quote(project)}/review/{quote(f'{base}...{head}', safe='/:')}{query}"


def _launch(address: str) -> None:
    if not webbrowser.open(address):
        complain("no browser could be started: open the address yourself, or set BROWSER")
