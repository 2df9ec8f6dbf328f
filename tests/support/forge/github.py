"""GitHub's REST API, where GitHub Enterprise has it."""

import hmac
import json
import time
import zlib
from typing import Any

from tests.support.forge.hosted import Comment, Hosted, Pull
from tests.support.forge.messages import Refused, Reply, Request, json_reply
from tests.support.forge.rest import Rest


class GitHub(Rest):
    PULL_REF = "refs/pull/{}/head"
    LONGEST_COMMENT = 65_536

    def routes(self) -> list[tuple[str, str, Any]]:
        repository = r"/api/v3/repos/([^/]+/[^/]+)"
        return [
            ("GET", "/api/v3/user", self.get_user),
            ("GET", rf"{repository}/pulls", self._list),
            ("GET", rf"{repository}/pulls/(\d+)", self._get),
            ("GET", rf"{repository}/issues/(\d+)/comments", self.list_comments),
            ("POST", rf"{repository}/issues/(\d+)/comments", self.add_comment),
            ("PATCH", rf"{repository}/issues/comments/(\d+)", self.change_comment),
            ("DELETE", rf"{repository}/issues/comments/(\d+)", self.change_comment),
            ("POST", rf"{repository}/statuses/(\w+)", self._add_status),
        ]

    def pull_url(self, hosted: Hosted, pull: Pull) -> str:
        return f"{self.forge.origin}/{hosted.path}/pull/{pull.number}"

    def user(self, login: str) -> dict[str, Any]:
        return {"id": zlib.crc32(login.encode()), "login": login, "type": "User"}

    def described(self, comment: Comment) -> dict[str, Any]:
        return {"id": comment.id, "body": comment.body, "user": self.user(comment.author)}

    def rate_limited(self, seconds: int) -> Reply:
        reply = json_reply({"message": "API rate limit exceeded"}, 403)
        reset = str(int(time.time()) + seconds)
        reply.headers |= {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
        return reply

    def delivery(self, path: str, secret: str, number: int | None) -> dict[str, Any]:
        event = {"action": "synchronize", "number": number, "pull_request": {"number": number}}
        push = {"ref": "refs/heads/main"}
        body = json.dumps({**(event if number else push), "repository": {"full_name": path}})
        signature = hmac.digest(secret.encode(), body.encode(), "sha256").hex()
        headers = {
            "Content-Type": "application/json",
            "X-GitHub-Event": "pull_request" if number else "push",
            "X-Hub-Signature-256": f"sha256={signature}",
        }
        return {"headers": headers, "body": body}

    def _list(self, request: Request, path: str) -> Reply:
        hosted, state = self.hosted(request, path), request.query.get("state", "open")
        pulls = self.newest_first(hosted, request.query.get("sort") == "updated")
        every = [self._summary(hosted, pull) for pull in pulls]
        return self.paged(request, [each for each in every if state in ("all", each["state"])])

    def _get(self, request: Request, path: str, number: str) -> Reply:
        pull = self.pull(request, path, number)
        summary = self._summary(self.hosted(request, path), pull)
        return json_reply(summary | {"merged": pull.state == "merged"})

    def _summary(self, hosted: Hosted, pull: Pull) -> dict[str, Any]:
        own = {"id": 1, "full_name": hosted.path}
        fork = {"id": 2, "full_name": f"{pull.author}/{hosted.path.rpartition('/')[2]}"}
        source = None if pull.is_fork_deleted else fork if pull.fork else own
        return {
            "number": pull.number,
            "html_url": self.pull_url(hosted, pull),
            "title": pull.title,
            "user": self.user(pull.author),
            "state": "open" if pull.state == "open" else "closed",
            "draft": pull.draft,
            "updated_at": pull.updated_at,
            "merged_at": pull.updated_at if pull.state == "merged" else None,
            "merge_commit_sha": pull.merge_commit,
            "base": {"ref": pull.base_branch, "sha": pull.base_tip, "repo": own},
            "head": {"ref": pull.branch, "sha": pull.head, "repo": source},
        }

    def _add_status(self, request: Request, path: str, commit: str) -> Reply:
        status = request.json()
        states = ("error", "failure", "pending", "success")
        if status["state"] not in states or len(status.get("description", "")) > 140:
            raise Refused(422, "Validation Failed")
        self.hosted(request, path).statuses.setdefault(commit, []).append(status)
        return json_reply(status, 201)
