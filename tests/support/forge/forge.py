"""What a test does to a forge. Arguments and results are JSON, for tests in other processes."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pygit2

from tests.support.forge.hosted import Comment, Files, Hosted, Pull, timestamp
from tests.support.forge.server import Server

TOKEN = "forge-token-that-may-write"
READ_TOKEN = "forge-token-that-only-reads"


class Forge(Server):
    def __init__(self, folder: Path, kind: str = "github", port: int = 0) -> None:
        super().__init__(folder, kind, port)
        self.accounts = {TOKEN: "layerdiff-bot", READ_TOKEN: "reader"}
        self.writers = {TOKEN}

    def create(
        self, path: str, files: Files | None = None, private: bool = False, branch: str = "main"
    ) -> str:
        """Its URL. With no files it is empty. A private one needs a token."""
        folder = self.folder / f"{path}.git"
        git = pygit2.init_repository(folder, bare=True, initial_head=branch)
        git.config["uploadpack.allowAnySHA1InWant"] = True
        self.repositories[path] = Hosted(path, folder, private)
        if files:
            self.push(path, files, message="Start")
        return f"{self.origin}/{path}"

    def adopt(self, path: str, source: str) -> str:
        """Serves a copy of a bare repository."""
        shutil.copytree(source, self.folder / f"{path}.git")
        return self.create(path)

    def push(
        self,
        path: str,
        files: Files,
        branch: str | None = None,
        message: str = "Edit",
        force: bool = False,
    ) -> str:
        """The new commit. A new branch starts at the default one. `force` replaces the tip."""
        hosted = self.repositories[path]
        branch = branch or hosted.default_branch
        parent = hosted.tip(branch) or hosted.tip(hosted.default_branch)
        if force:
            parent = next(map(str, hosted.git[parent].parent_ids), None)
        commit = hosted.commit(parent, files, message)
        hosted.point(f"refs/heads/{branch}", commit)
        return commit

    def delete_branch(self, path: str, branch: str) -> None:
        self.repositories[path].git.references.delete(f"refs/heads/{branch}")

    def set_default_branch(self, path: str, branch: str) -> None:
        self.repositories[path].git.set_head(f"refs/heads/{branch}")

    def open_pull(
        self,
        path: str,
        files: Files,
        title: str = "Change the model",
        branch: str | None = None,
        base: str | None = None,
        fork: bool = False,
        draft: bool = False,
        author: str = "ada",
    ) -> dict[str, Any]:
        """Its `number`, `url`, `base` (the merge base) and `head`."""
        hosted = self.repositories[path]
        number = max(hosted.pulls, default=0) + 1
        branch, base = branch or f"change-{number}", base or hosted.default_branch
        pull = Pull(number, title, author, branch, base, draft=draft, fork=fork)
        hosted.pulls[number] = pull
        return self._move(hosted, pull, hosted.commit(hosted.tip(base), files, title))

    def update_pull(
        self, path: str, number: int, files: Files, force: bool = False
    ) -> dict[str, Any]:
        """Adds a commit. `force` replaces its commits with one on the tip of the base branch."""
        hosted, pull = self._pull(path, number)
        parent = hosted.tip(pull.base_branch) if force else pull.head
        return self._move(hosted, pull, hosted.commit(parent, files, "Update"))

    def edit_pull(self, path: str, number: int, **fields: object) -> None:
        """Sets fields of `Pull`, such as `title`, `draft`, `is_fork_deleted` or `updated_at`."""
        vars(self._pull(path, number)[1]).update({"updated_at": timestamp(), **fields})

    def close_pull(self, path: str, number: int) -> None:
        self.edit_pull(path, number, state="closed")

    def merge_pull(self, path: str, number: int, how: str = "merge") -> str:
        """By `merge`, `squash` or `rebase`. Its branch is deleted. Gives the base's new tip."""
        hosted, pull = self._pull(path, number)
        tip = start = hosted.tip(pull.base_branch)
        commits = [pull.head]
        if how == "rebase":
            walk = hosted.git.walk(pull.head, pygit2.enums.SortMode.TOPOLOGICAL)
            walk.hide(tip)
            commits = [str(commit.id) for commit in walk][::-1]
        for commit in commits:
            parents = [tip, commit] if how == "merge" else [tip]
            tip = hosted.merge(start, commit, parents, f"{pull.title} ({how})")
        hosted.point(f"refs/heads/{pull.base_branch}", tip)
        if not pull.fork:
            self.delete_branch(path, pull.branch)
        self.edit_pull(path, number, state="merged", merge_commit=tip)
        return tip

    def drop_pull_ref(self, path: str, number: int) -> None:
        """As GitLab does two weeks after closing. The commit can still be fetched by its id."""
        self.repositories[path].git.references.delete(self.api.PULL_REF.format(number))

    def forget_commit(self, path: str, commit: str) -> None:
        """As garbage collection does, once nothing points at it."""
        (self.repositories[path].folder / "objects" / commit[:2] / commit[2:]).unlink()

    def comment(self, path: str, number: int, author: str, body: str) -> None:
        self._pull(path, number)[1].comments.append(Comment(next(self.ids), author, body))

    def comments(self, path: str, number: int) -> list[dict[str, Any]]:
        return list(map(asdict, self._pull(path, number)[1].comments))

    def statuses(self, path: str, commit: str) -> list[dict[str, str]]:
        """Oldest first."""
        return self.repositories[path].statuses.get(commit, [])

    def delivery(self, path: str, secret: str, number: int | None = None) -> dict[str, Any]:
        """The `headers` and `body` of the webhook for a pull request or, with none, for a push."""
        return self.api.delivery(path, secret, number)

    def set_offline(self, offline: bool = True) -> None:
        """Every connection is then dropped without a reply."""
        self.is_offline = offline

    def set_rate_limit(self, seconds: int | None) -> None:
        """Every API call is then told to wait so long. None lifts it."""
        self.retry_after = seconds

    def _pull(self, path: str, number: int) -> tuple[Hosted, Pull]:
        return self.repositories[path], self.repositories[path].pulls[number]

    def _move(self, hosted: Hosted, pull: Pull, head: str) -> dict[str, Any]:
        hosted.point(self.api.PULL_REF.format(pull.number), head)
        if not pull.fork:
            hosted.point(f"refs/heads/{pull.branch}", head)
        tip = hosted.tip(pull.base_branch)
        base = str(hosted.git.merge_base(tip, head))
        self.edit_pull(hosted.path, pull.number, head=head, base_tip=tip, merge_base=base)
        url = self.api.pull_url(hosted, pull)
        return {"number": pull.number, "url": url, "base": base, "head": head}
