"""The bot's one comment. The forge is the only record of it, so a repeated job adds no second."""

from contextlib import suppress

from layerdiff.forges.client import Client
from layerdiff.forges.pulls import Comment
from layerdiff.forges.refusals import ForgeNotFound

MARKER = "<!-- layerdiff review -->"
"""Comments on forges start with it, so it can never change."""

_MOST_BYTES = 65_536


def own_comments(client: Client, number: int) -> list[Comment]:
    """Anyone can write the marker, so the author counts too."""
    marked = [each for each in client.comments(number) if each.body.startswith(MARKER)]
    account = client.account_id() if marked else None
    return [each for each in marked if each.author_id == account]


def compose(markdown: str, link: str) -> str:
    return f"{MARKER}\n{markdown.strip()}\n\n[Open the review in Layerdiff]({link})"


def room_beside(link: str) -> int:
    return _MOST_BYTES - len(compose("", link).encode())


def keep_comment(client: Client, number: int, body: str, is_news: bool) -> bool:
    """Whether there is one afterwards. What is no news only replaces an earlier comment."""
    comments = own_comments(client, number)
    # A worker that was taken for dead may have written one at the same moment as its successor.
    for extra in comments[1:]:
        with suppress(ForgeNotFound):
            client.delete_comment(number, extra.id)
    if comments and comments[0].body != body:
        client.edit_comment(number, comments[0].id, body)
    elif not comments and is_news:
        client.add_comment(number, body)
    return bool(comments) or is_news
