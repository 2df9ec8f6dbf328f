from typing import Any

import pytest

FIELDS = """
    id model branch revision commit tip problem fetchProblem call parameters
    unreadCommits isHistoryCut latestChange { head }
    arrangement { version savedBy open unfold move }
    history {
        id kind revision base head summary parameters parametersBefore checkpoint call
        commit { title }
    }
"""


class Followed:
    """One live graph, as a script sees it."""

    def __init__(self, client, run_jobs, project: str, model: str, branch: str | None) -> None:
        self._client = client
        self._run_jobs = run_jobs
        self.names = {"project": project}
        self.names["id"] = client.answer(
            """mutation($project: String!, $model: String!, $branch: String) {
                followModel(project: $project, model: $model, branch: $branch) { id }
            }""",
            project=project,
            model=model,
            branch=branch,
        )["id"]

    def read(self, fields: str = FIELDS) -> Any:
        query = "query($project: String!, $id: String!) { liveGraph(project: $project, id: $id) {"
        return self._client.answer(query + fields + "} }", **self.names)

    def refreshed(self) -> Any:
        query = "mutation($project: String!) { refreshProject(project: $project) { id } }"
        self._client.answer(query, project=self.names["project"])
        self._run_jobs()
        return self.read()

    def nodes(self) -> dict[str, dict[str, Any]]:
        """By the id of the tile."""
        fields = "drawing { tileIds graph { nodes { id arguments span { line } } } }"
        drawing = self.read(fields)["drawing"]
        return {drawing["tileIds"][node["id"]]: node for node in drawing["graph"]["nodes"]}


@pytest.fixture
def follow(client, run_jobs):
    def follow(model: str = "model.py:Net", branch: str | None = None, project: str = "nets"):
        return Followed(client, run_jobs, project, model, branch)

    return follow
