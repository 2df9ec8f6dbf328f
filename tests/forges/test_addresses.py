import pytest

from layerdiff.forges.addresses import BadAddress, ForgeKind, parse_pull_url, parse_repository_url
from layerdiff.forges.github import api_root


@pytest.mark.parametrize(
    ("kind", "typed", "path"),
    [
        ("github", " https://Host.example:443/a/b.git/ ", "a/b"),
        ("github", "host.example/a/b/tree/main/src?tab=readme#top", "a/b"),
        ("github", "https://host.example/a/tree/pull/3", "a/tree"),
        ("gitlab", "https://host.example/a/b/c/-/blob/main/a file.py", "a/b/c"),
        ("gitlab", "https://host.example/a/b/c/tree/main", "a/b/c"),
        ("gitlab", "https://host.example/a/b/c.git", "a/b/c"),
        ("git", "https://host.example/git/tree/b.git", "git/tree/b.git"),
        ("git", "https://host.example/b", "b"),
    ],
)
def test_a_repository_is_found_in_what_people_paste(kind, typed, path):
    assert parse_repository_url(typed, ForgeKind(kind)) == ("https://host.example", path)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("git@host.example:a/b.git", "SSH"),
        ("ssh://git@host.example/a/b", "SSH"),
        ("https://me:hunter2@host.example/a/b", "token"),
        ("file:///srv/a/b", "https://"),
        ("https://host.example/a", "name a repository"),
        ("https://host.example/a/%2e%2e", "name a repository"),
        ("https://host.example:99999/a/b", "port"),
        ("https://host.example/a/b/c/-/merge_requests/1", "allowed as GitHub"),
        ("https://host.example/a/b/c.git", "allowed as GitHub"),
    ],
)
def test_a_bad_address_is_explained_and_not_repeated(typed, cause):
    with pytest.raises(BadAddress, match=cause) as refusal:
        parse_repository_url(typed, ForgeKind.GITHUB)
    assert "host.example" not in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "url", "kind"),
    [
        ("https://www.github.com/a/b/pull/12/files#diff-1", "https://github.com/a/b", "github"),
        ("github.com/a/b/pull/12.diff", "https://github.com/a/b", "github"),
        ("http://x:81/a/b/c/-/merge_requests/12/diffs?w=1", "http://x:81/a/b/c", "gitlab"),
        ("https://x/a/b/merge_requests/12", "https://x/a/b", "gitlab"),
    ],
)
def test_a_pull_request_is_found_from_any_of_its_pages(typed, url, kind):
    remote, number = parse_pull_url(typed)
    assert (remote.url, remote.kind, number) == (url, kind, 12)


@pytest.mark.parametrize("path", ["a/b", "a/b/issues/1", "a/b/pull/0", "a/b/pull/12345678901"])
def test_other_pages_are_no_pull_request(path):
    with pytest.raises(BadAddress, match="name a pull request"):
        parse_pull_url(f"https://host.example/{path}")


def test_each_edition_of_github_has_its_api():
    assert api_root("https://github.com") == "https://api.github.com"
    assert api_root("https://team.ghe.com") == "https://api.team.ghe.com"
    assert api_root("https://git.example") == "https://git.example/api/v3"
