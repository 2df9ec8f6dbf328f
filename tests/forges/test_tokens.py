import os

import pytest

from layerdiff.errors import Refusal
from layerdiff.forges.addresses import parse_pull_url
from layerdiff.forges.tokens import token_for

GITHUB = "https://github.com/a/b/pull/1"
ENTERPRISE = "https://git.example/a/b/pull/1"
GITLAB = "https://gitlab.com/a/b/-/merge_requests/1"
OWN_GITLAB = "https://git.example/a/b/-/merge_requests/1"


@pytest.mark.parametrize(
    ("url", "hosts", "variable"),
    [
        (GITHUB, {}, "GITHUB_TOKEN"),
        (GITHUB, {"GH_HOST": "git.example"}, "GITHUB_TOKEN"),
        (GITHUB, {"GITHUB_SERVER_URL": "https://git.example"}, None),
        (GITHUB.replace("https", "http"), {}, None),
        (ENTERPRISE, {}, None),
        (ENTERPRISE, {"GH_HOST": "other.example"}, None),
        (ENTERPRISE, {"GH_HOST": "git.example"}, "GH_ENTERPRISE_TOKEN"),
        (GITLAB, {}, "GITLAB_TOKEN"),
        (GITLAB, {"GITLAB_HOST": "git.example"}, None),
        (OWN_GITLAB, {}, None),
        (OWN_GITLAB, {"CI_SERVER_URL": "https://git.example"}, "GITLAB_TOKEN"),
    ],
)
def test_a_token_goes_only_to_its_own_host(monkeypatch, url, hosts, variable):
    tokens = {name: name for name in ("GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN")}
    monkeypatch.setattr(os, "environ", tokens | hosts)
    assert token_for(parse_pull_url(url)[0]) == variable


def test_a_malformed_token_is_not_repeated(monkeypatch):
    monkeypatch.setattr(os, "environ", {"GH_TOKEN": "hunter\n2"})
    with pytest.raises(Refusal, match=r"^GH_TOKEN is not a token: [^2]*$"):
        token_for(parse_pull_url(GITHUB)[0])
