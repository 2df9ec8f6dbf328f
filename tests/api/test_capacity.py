"""The bounds on what a server queues and keeps."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from layerdiff.api.throttle import Limit, RateLimited, Throttle
from layerdiff.portal.memo import Memo
from layerdiff.portal.pool import Pool
from layerdiff.portal.refusals import ServerBusy
from tests.support.captures import document, encoded

GRAPH = 'query($model: String!) { graph(project: "nets", model: $model) { complete } }'


@pytest.fixture
def gate(tmp_path) -> Path:
    """Reading it holds a process of the pool, until a writer has opened and closed it."""
    os.mkfifo(tmp_path / "gate")
    return tmp_path / "gate"


def test_work_past_the_queue_is_refused_and_abandoned_work_gives_up_its_place(gate, tmp_path):
    async def ask(name, job, *arguments) -> asyncio.Task:
        task = asyncio.create_task(memo.recall(name, lambda: pool.run(job, *arguments)))
        await settle()
        return task

    async def settle() -> None:
        for _ in range(10):
            await asyncio.sleep(0)

    async def scene() -> None:
        running = await ask("running", gate.read_bytes)
        abandoned = await ask("abandoned", (tmp_path / "trace").touch)
        with pytest.raises(ServerBusy):
            await (await ask("refused", bytes, 1))
        joined = await ask("running", bytes, 2)
        running.cancel()
        abandoned.cancel()
        await settle()
        admitted = await ask("refused", bytes, 3)
        await asyncio.to_thread(gate.write_bytes, b"opened")
        assert (await joined, await admitted) == (b"opened", bytes(3))

    with closing(Pool(workers=1, deadline=120, queue_length=1)) as pool:
        memo = Memo(2**20, pool.keeps_waiting)
        asyncio.run(scene())
    assert not (tmp_path / "trace").exists()


def test_a_full_pool_says_when_to_try_again_and_still_gives_what_is_cached(client, portal, gate):
    cached = client.answer(GRAPH, model="model.py:Net")
    query = {"query": GRAPH, "variables": {"model": "model.py:Net()"}}
    with closing(Pool(workers=1, deadline=120)) as portal.pool, ThreadPoolExecutor() as threads:
        threads.submit(portal.pool.call, gate.read_bytes)
        with gate.open("wb"):
            refused = client.post("/graphql", json=query)
            upload = client.post("/captures/nets", content=encoded(document()))
            assert client.answer(GRAPH, model="model.py:Net") == cached
    for response in refused, upload:
        assert (response.status_code, response.headers["retry-after"]) == (503, "1")
    assert refused.json()["errors"][0]["extensions"] == {"code": "SERVER_BUSY", "retryAfter": 1}
    assert upload.json()["code"] == "SERVER_BUSY"


@pytest.mark.parametrize(
    ("keys", "size", "is_kept"),
    [
        (["first", "second"], 1000, True),
        (["first", *range(10)], 1000, False),
        (["first", *range(100)], 0, False),
        (["long" * 5000], 0, False),
        (["first"], 20_000, False),
    ],
    ids=["room", "pushed out", "by empty answers", "a long key", "larger than the cache"],
)
def test_cached_answers_keep_within_their_bytes(keys, size, is_kept):
    memo = Memo(10_000, lambda _: False)

    def recall(key, answer: bytes) -> bytes:
        return asyncio.run(memo.recall(key, lambda: asyncio.sleep(0, answer)))

    assert {recall(key, bytes(size)) for key in keys} == {bytes(size)}
    assert recall(keys[0], b"again") == (bytes(size) if is_kept else b"again")


def test_the_throttle_forgets_the_longest_silent_of_too_many_callers():
    throttle, limit = Throttle(most_counts=2), Limit("calls", 1)
    for who in "a", "b", "c", "a":
        throttle.count(limit, who)
    with pytest.raises(RateLimited):
        throttle.count(limit, "c")
