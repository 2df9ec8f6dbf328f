"""Fetches the pull request that `layerdiff review` is given, into a mirror in the cache folder."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from layerdiff.cli.printing import ProgressLine
from layerdiff.errors import Refusal
from layerdiff.forges.addresses import Remote, parse_pull_url
from layerdiff.forges.clients import client_for
from layerdiff.forges.mirror import Mirror
from layerdiff.forges.pinning import Pin, pin
from layerdiff.forges.refusals import ForgeDenied, ForgeNotFound, ForgeRateLimited
from layerdiff.forges.rest import Memory
from layerdiff.forges.tokens import advice, token_for
from layerdiff.source.cache import cache_folder


@dataclass(frozen=True)
class FetchedPull:
    remote: Remote
    number: int
    root: Path
    pin: Pin


def fetch_pull(url: str) -> FetchedPull:
    remote, number = parse_pull_url(url)
    remote = replace(remote, token=token_for(remote))
    key = hashlib.sha256(remote.url.lower().encode()).hexdigest()[:32]
    mirror = Mirror(Path(cache_folder()).absolute() / "mirrors" / f"{key}.git")
    try:
        with ProgressLine() as line:
            pull = client_for(remote, Memory()).pull(number)
            return FetchedPull(
                remote, number, mirror.root, pin(mirror, remote, pull, line.fetching)
            )
    except (ForgeDenied, ForgeNotFound, ForgeRateLimited) as refusal:
        if remote.token:
            raise
        raise Refusal(f"{refusal} (to give a token, {advice(remote)})") from refusal
