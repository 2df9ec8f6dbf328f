"""Someone who uses a portal over the network."""

from typing import Any

import httpx

from tests.infra.images.stack import eventually

ADMIN = 'email: "ada@example.com", password: "choose a long one"'


class Visitor(httpx.Client):
    def ask(self, query: str) -> Any:
        """The value of the query's last field."""
        answer = self.post("/graphql", json={"query": query}).json()
        assert "errors" not in answer, answer
        return list(answer["data"].values())[-1]

    def become_admin(self, link: str) -> None:
        secret = link.partition("#")[2]
        self.ask(f'mutation {{ setUp(secret: "{secret}", name: "Ada", {ADMIN}) {{ email }} }}')
        self.cookies.clear()
        self.ask(f"mutation {{ signIn({ADMIN}) {{ email }} }}")

    def add_project(self, origin: str) -> None:
        self.ask(f'mutation {{ allowForgeHost(url: "{origin}", kind: GIT) {{ origin }} }}')
        self.ask(f'mutation {{ addProject(url: "{origin}/team/nets") {{ name }} }}')
        eventually(lambda: self.ask('{ project(name: "nets") { isReady } }')["isReady"])

    def verdicts(self) -> dict[str, str]:
        """Of the project's last commit."""
        review = 'review(project: "nets", base: "HEAD~1", head: "HEAD")'
        models = self.ask(f"{{ {review} {{ models {{ target weights {{ verdict }} }} }} }}")
        return {each["target"]: each["weights"]["verdict"] for each in models["models"]}

    def record(self) -> dict[str, Any]:
        """The job, once it has ended."""
        self.ask('mutation { enableCaptures(project: "nets") { runsCaptures } }')
        order = 'recordCapture(project: "nets", model: "model.py:Net()", inputs: "2x4")'
        job = self.ask(f"mutation {{ {order} {{ id }} }}")["id"]
        query = f'{{ job(project: "nets", id: "{job}") {{ finishedAt state error result }} }}'
        eventually(lambda: self.ask(query)["finishedAt"])
        return self.ask(query)
