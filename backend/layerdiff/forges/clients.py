"""Chooses the client for a repository's forge."""

from layerdiff.forges.addresses import ForgeKind, Remote
from layerdiff.forges.client import Client
from layerdiff.forges.github import GitHub
from layerdiff.forges.gitlab import GitLab
from layerdiff.forges.refusals import NoPullRequests
from layerdiff.forges.rest import Memory


def client_for(remote: Remote, memory: Memory) -> Client:
    if remote.kind is ForgeKind.GIT:
        raise NoPullRequests(
            f"{remote.origin} is allowed as a plain git host, which has no pull requests; "
            "an admin can allow it as GitHub or GitLab"
        )
    return (GitHub if remote.kind is ForgeKind.GITHUB else GitLab)(remote, memory)
