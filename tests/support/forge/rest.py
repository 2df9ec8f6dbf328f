"""What the two REST APIs have in common, under different names."""

from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from tests.support.forge.hosted import Comment, Hosted, Pull, timestamp
from tests.support.forge.messages import Refused, Reply, Request, json_reply, paged

if TYPE_CHECKING:
    from tests.support.forge.server import Server


class Rest:
    LONGEST_COMMENT: int

    def __init__(self, forge: "Server") -> None:
        self.forge = forge

    def user(self, login: str) -> dict[str, Any]:
        raise NotImplementedError

    def described(self, comment: Comment) -> dict[str, Any]:
        raise NotImplementedError

    def hosted(self, request: Request, path: str) -> Hosted:
        return self.forge.visible(request, unquote(path))

    def pull(self, request: Request, path: str, number: str) -> Pull:
        if pull := self.hosted(request, path).pulls.get(int(number)):
            return pull
        raise Refused(404, "Not Found")

    def newest_first(self, hosted: Hosted, by_update: bool) -> list[Pull]:
        pulls = list(hosted.pulls.values())
        return (sorted(pulls, key=lambda pull: pull.updated_at) if by_update else pulls)[::-1]

    def paged(self, request: Request, items: list[Any]) -> Reply:
        return paged(request, items, self.forge.origin, self.forge.page_size)

    def get_user(self, request: Request) -> Reply:
        return json_reply(self.user(self.forge.login(request)))

    def list_comments(self, request: Request, path: str, number: str) -> Reply:
        comments = self.pull(request, path, number).comments
        return self.paged(request, list(map(self.described, comments)))

    def add_comment(self, request: Request, path: str, number: str) -> Reply:
        pull = self.pull(request, path, number)
        comment = Comment(next(self.forge.ids), self.forge.login(request), self._text(request))
        pull.comments.append(comment)
        pull.updated_at = timestamp()
        return json_reply(self.described(comment), 201)

    def change_comment(self, request: Request, path: str, identifier: str) -> Reply:
        for pull in self.hosted(request, path).pulls.values():
            for comment in pull.comments:
                if comment.id != int(identifier):
                    continue
                if request.method == "DELETE":
                    pull.comments.remove(comment)
                    return Reply(204)
                comment.body = self._text(request)
                return json_reply(self.described(comment))
        raise Refused(404, "Not Found")

    def _text(self, request: Request) -> str:
        body = request.json()["body"]
        if len(body) > self.LONGEST_COMMENT:
            raise Refused(422, "Body is too long")
        return body
