"""GitLab's REST API."""

import json
import zlib
from typing import Any

from tests.support.forge.hosted import Comment, Hosted, Pull
from tests.support.forge.messages import Refused, Reply, Request, json_reply
from tests.support.forge.rest import Rest


class GitLab(Rest):
    PULL_REF = "refs/merge-requests/{}/head"
    LONGEST_COMMENT = 1_000_000

    def routes(self) -> list[tuple[str, str, Any]]:
        project = r"/api/v4/projects/([^/]+)"
        return [
            ("GET", "/api/v4/user", self.get_user),
            ("GET", rf"{project}/merge_requests", self._list),
            ("GET", rf"{project}/merge_requests/(\d+)", self._get),
            ("GET", rf"{project}/merge_requests/(\d+)/notes", self.list_comments),
            ("POST", rf"{project}/merge_requests/(\d+)/notes", self.add_comment),
            ("PUT", rf"{project}/merge_requests/\d+/notes/(\d+)", self.change_comment),
            ("DELETE", rf"{project}/merge_requests/\d+/notes/(\d+)", self.change_comment),
            ("POST", rf"{project}/statuses/(\w+)", self._add_status),
        ]

    def pull_url(self, hosted: Hosted, pull: Pull) -> str:
        return f"{self.forge.origin}/{hosted.path}/-/merge_requests/{pull.number}"

    def user(self, login: str) -> dict[str, Any]:
        return {"id": zlib.crc32(login.encode()), "username": login}

    def described(self, comment: Comment) -> dict[str, Any]:
        author = self.user(comment.author)
        return {"id": comment.id, "body": comment.body, "author": author, "system": False}

    def rate_limited(self, seconds: int) -> Reply:
        return Reply(429, b"Retry later", {"Retry-After": str(seconds)})

    def delivery(self, path: str, secret: str, number: int | None) -> dict[str, Any]:
        event = {"object_kind": "merge_request", "object_attributes": {"iid": number}}
        push = {"object_kind": "push", "ref": "refs/heads/main"}
        body = json.dumps({**(event if number else push), "project": {"path_with_namespace": path}})
        headers = {
            "Content-Type": "application/json",
            "X-Gitlab-Event": "Merge Request Hook" if number else "Push Hook",
            "X-Gitlab-Token": secret,
        }
        return {"headers": headers, "body": body}

    def _list(self, request: Request, path: str) -> Reply:
        hosted, state = self.hosted(request, path), request.query.get("state", "all")
        pulls = self.newest_first(hosted, request.query.get("order_by") == "updated_at")
        every = [self._summary(hosted, pull) for pull in pulls]
        return self.paged(request, [each for each in every if state in ("all", each["state"])])

    def _get(self, request: Request, path: str, number: str) -> Reply:
        hosted, pull = self.hosted(request, path), self.pull(request, path, number)
        refs = {"base_sha": pull.merge_base, "start_sha": pull.base_tip, "head_sha": pull.head}
        summary = self._summary(hosted, pull)
        return json_reply(summary | {"diff_refs": refs if pull.is_prepared else None})

    def _summary(self, hosted: Hosted, pull: Pull) -> dict[str, Any]:
        return {
            "id": 5000 + pull.number,
            "iid": pull.number,
            "web_url": self.pull_url(hosted, pull),
            "title": pull.title,
            "author": self.user(pull.author),
            "state": "opened" if pull.state == "open" else pull.state,
            "draft": pull.draft,
            "updated_at": pull.updated_at,
            "source_branch": pull.branch,
            "target_branch": pull.base_branch,
            "source_project_id": None if pull.is_fork_deleted else 2 if pull.fork else 1,
            "target_project_id": 1,
            "sha": pull.head,
            "merge_commit_sha": pull.merge_commit,
        }

    def _add_status(self, request: Request, path: str, commit: str) -> Reply:
        status = request.json()
        states = ("pending", "running", "success", "failed", "canceled", "skipped")
        if status["state"] not in states or len(status.get("target_url", "")) > 255:
            raise Refused(400, "Bad request")
        hosted = self.hosted(request, path)
        forked = [pull.head for pull in hosted.pulls.values() if pull.fork]
        if "ref" not in status and commit in forked:
            raise Refused(404, "404 References for commit Not Found")
        hosted.statuses.setdefault(commit, []).append(status)
        return json_reply(status, 201)
