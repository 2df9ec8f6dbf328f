"""Shows a review in the user's browser."""

import tempfile
import threading
import webbrowser
from pathlib import Path

from layerdiff.api import server
from layerdiff.api.app import CANVAS, CANVAS_MISSING
from layerdiff.cli.printing import complain
from layerdiff.cli.pulls import FetchedPull
from layerdiff.operations.listening import address_of, listen
from layerdiff.portal import hosts
from layerdiff.portal.callers import Caller
from layerdiff.portal.mirrors import Mirrors, tips_of
from layerdiff.portal.pages import review_path
from layerdiff.portal.portal import Portal
from layerdiff.portal.registry import add_folder, add_remote
from layerdiff.portal.settings import Settings
from layerdiff.store.columns import now
from layerdiff.store.tables.accounts import Role
from layerdiff.store.tables.projects import ProjectRow


def open_review(subject: Path | FetchedPull, base: str, head: str, target: str | None) -> None:
    """Serves the repository until the user stops it, from a store that is then thrown away."""
    with (
        listen("127.0.0.1", 0) as listener,
        tempfile.TemporaryDirectory(prefix="layerdiff-") as data,
        server.opened(Settings(data=Path(data))) as portal,
    ):
        project = _add_project(portal, subject)
        # A share link or a live graph would be lost with the store.
        portal.local_user = Caller(roles={project.name: Role.VIEWER}, is_read_only=True)
        pull = None if isinstance(subject, Path) else subject.number
        address = address_of(listener) + review_path(project.name, base, head, target, pull)
        if not (CANVAS / "index.html").exists():
            complain(CANVAS_MISSING)
        print(f"Serving the review until Ctrl-C at {address}", flush=True)
        # Some browsers return only when they are closed. Their first request waits on the socket.
        threading.Thread(target=_launch, args=[address], daemon=True).start()
        server.run(listener, portal)


def _add_project(portal: Portal, subject: Path | FetchedPull) -> ProjectRow:
    with portal.store.begin() as session:
        if isinstance(subject, Path):
            return add_folder(session, subject)
        # As a remote project, its page can tell when the pull request is updated.
        remote, root = subject.remote, subject.root
        hosts.allow(session, remote.origin, remote.kind)
        project = add_remote(session, remote.url)
        project.sealed_token = hosts.seal_token(portal.keys, remote.token)
        project.fetched_at, project.tips = now(), tips_of(root)
        # A project's mirror is named after its id, so this one's is the one in the cache.
        project.id = root.stem
        portal.mirrors = Mirrors(root.parent, portal.store, portal.keys)
        return project


def _launch(address: str) -> None:
    if not webbrowser.open(address):
        complain("no browser could be started: open the address yourself, or set BROWSER")
