"""A team's portal on PostgreSQL: under load, with a worker killed, and past its capacity."""

import asyncio
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import eq
from pathlib import Path
from typing import Any

from tests.benchmarks import wheels
from tests.benchmarks.load_clients import Client, Question, Tally
from tests.benchmarks.load_cluster import ROOT, Cluster, Process, metric, running
from tests.benchmarks.measuring import tell, verdict
from tests.benchmarks.table import print_table

_PATH = "team/vision"
_PROJECT = 'project: "vision"'
_FOLLOWED = "torchvision/models/resnet.py"
_COLD_COMMITS = 150
_PUSH_SECONDS = 5
_PATIENCE_SECONDS = 300
_CONSTRUCTOR = re.compile(
    r"^class \w+\(nn\.Module\):.*?^( {8})super\(\)\.__init__\(\)\n", re.M | re.S
)
_BUSY = "HTTP 503 SERVER_BUSY"

Checks = list[tuple[str, object, bool]]
"""What was looked at, what was found, and whether that passes."""


def load(
    *,
    clients: int = 50,
    seconds: int = 60,
    burst: int = 200,
    folder: Path = wheels.DEFAULT_FOLDER,
) -> int:
    """Load two servers and two workers on PostgreSQL, kill a worker, then overfill a queue.

    Parameters
    ----------
    clients
        How many ask without a pause, beside those that ask for cold reviews.
    seconds
        For how long.
    burst
        How many graphs that nobody has drawn are then asked of one server at once.
    folder
        Where torchvision is unpacked. If it is missing, it is downloaded.
    """
    database = os.environ.get("LAYERDIFF_TEST_POSTGRES")
    if database is None:
        again = [str(ROOT / "tests/support/with-postgres"), *sys.orig_argv]
        return subprocess.run(again, check=False).returncode
    sources = wheels.unpacked("torchvision", folder)
    files = {
        file.relative_to(sources).as_posix(): file.read_text(encoding="utf-8")
        for file in sorted(sources.rglob("*.py"))
    }
    with tempfile.TemporaryDirectory() as scratch, running(database, Path(scratch)) as cluster:
        checks = asyncio.run(_measure(cluster, files, clients, seconds, burst))
    print()
    print_table(
        [
            {"Check": what, "Found": found, "Passes": verdict(passes)}
            for what, found, passes in checks
        ]
    )
    return int(not all(passes for *_, passes in checks))


@dataclass(frozen=True)
class _Scene:
    cluster: Cluster
    files: dict[str, str]
    admins: list[Client]
    """One for each server."""
    commits: Iterator[str]
    """Each adds a layer to another model file, and has not been reviewed."""


async def _measure(
    cluster: Cluster, files: dict[str, str], clients: int, seconds: int, burst: int
) -> Checks:
    tell("Adding torchvision, and following a model")
    scene = await _set_up(cluster, files)
    questions = await _warm_questions(scene)
    tell(f"{clients} clients for {seconds} seconds")
    checks = await _steady(scene, questions, clients, seconds)
    tell(f"A burst of {burst}")
    checks += await _burst(scene, questions[0], burst)
    return checks + _stop(cluster)


async def _set_up(cluster: Cluster, files: dict[str, str]) -> _Scene:
    url = cluster.tell_forge("create", path=_PATH, files=files)
    models = [
        name
        for name in files
        if re.fullmatch(r"torchvision/models/[a-z]\w+\.py", name)
        if _CONSTRUCTOR.search(files[name])
    ]
    commits, edited = [], dict(files)
    for number, name in zip(range(_COLD_COMMITS), itertools.cycle(models)):
        edited[name] = _with_layer(edited[name], f"cold_{number}")
        change = {name: edited[name]}
        commits.append(cluster.tell_forge("push", path=_PATH, files=change, branch="cold"))
    (token,) = cluster.new_tokens(1, None)
    admins = [Client(server.address, token) for server in cluster.servers]
    ask = admins[0].answer
    await ask(
        f'mutation {{ allowForgeHost(url: "{cluster.forge.address}", kind: GIT) {{ kind }} }}'
    )
    await ask(f'mutation {{ addProject(url: "{url}") {{ name }} }}')
    await _until(ask, '{ project(name: "vision") { isReady } }', lambda found: found["isReady"])
    await ask(f'mutation {{ followModel({_PROJECT}, model: "{_FOLLOWED}:BasicBlock") {{ id }} }}')
    return _Scene(cluster, files, admins, iter(commits))


async def _warm_questions(scene: _Scene) -> list[Question]:
    """What open pages ask. Every later answer must equal the first, whichever server gives it."""
    commit = next(scene.commits)
    review = _review(commit, "review, cached")
    models = (await scene.admins[0].answer(review.query))["models"]
    target = next(each["target"] for each in models if each["status"] == "CHANGED")
    sides = f'{_PROJECT}, base: "{commit}~1", head: "{commit}"'
    at = f'{_PROJECT}, rev: "{commit}"'
    queries = {
        review.kind: review.query,
        "modelDiff, cached": f'{{ modelDiff({sides}, model: "{target}") {{ document }} }}',
        "graph of resnet50, cached": (
            f'{{ graph({at}, model: "{_FOLLOWED}:resnet50()") {{ diagram }} }}'
        ),
        "source": f'{{ source({at}, path: "{_FOLLOWED}") {{ text }} }}',
        "commits": f'{{ project(name: "vision") {{ commits(rev: "{commit}") {{ id title }} }} }}',
        "liveGraphs": f"{{ liveGraphs({_PROJECT}) {{ model branch }} }}",
    }
    questions = []
    for kind, query in queries.items():
        first, _ = await asyncio.gather(*(admin.answer(query) for admin in scene.admins))
        questions.append(Question(kind, query, partial(eq, first)))
    return questions


async def _steady(scene: _Scene, questions: list[Question], clients: int, seconds: int) -> Checks:
    cluster, tally = scene.cluster, Tally()
    pushed: list[str] = []
    servers = itertools.cycle(server.address for server in cluster.servers)
    browsers = list(map(Client, servers, cluster.new_tokens(clients, "vision")))
    end = time.monotonic() + seconds

    async def keep_asking(client: Client, asked: Iterator[Question]) -> None:
        while time.monotonic() < end and (question := next(asked, None)):
            await tally.ask(client, question)

    async def keep_pushing() -> None:
        text = scene.files[_FOLLOWED]
        refresh = Question("refreshProject", f"mutation {{ refreshProject({_PROJECT}) {{ id }} }}")
        while time.monotonic() < end:
            text = _with_layer(text, f"pushed_{len(pushed)}")
            push = partial(cluster.tell_forge, "push", path=_PATH, files={_FOLLOWED: text})
            pushed.append(await asyncio.to_thread(push))
            await tally.ask(scene.admins[len(pushed) % 2], refresh)
            await asyncio.sleep(_PUSH_SECONDS)

    cold = (_review(commit, "review, cold") for commit in scene.commits)
    killing = asyncio.create_task(_kill_a_busy_worker(scene, after=seconds / 6))
    await asyncio.gather(
        keep_pushing(),
        *(keep_asking(admin, cold) for admin in scene.admins),
        *(
            keep_asking(client, itertools.islice(itertools.cycle(questions), number, None))
            for number, client in enumerate(browsers)
        ),
    )
    print()
    print_table(tally.rows())
    total = sum(map(len, tally.seconds.values()))
    checks: Checks = [
        ("No request fails", f"{total:,} requests, {total / seconds:.0f} a second", tally.is_clean),
        *await killing,
    ]
    query = f"{{ liveGraphs({_PROJECT}) {{ commit revision }} }}"
    (live,) = await _until(
        scene.admins[0].answer, query, lambda found: found[0]["commit"] == pushed[-1]
    )
    found = f"{len(pushed)} pushes, revision {live['revision']}"
    return [*checks, ("Each push is one revision", found, live["revision"] == len(pushed) + 1)]


async def _kill_a_busy_worker(scene: _Scene, after: float) -> Checks:
    """It is caught as it starts a job, which must then be finished by the other."""
    await asyncio.sleep(after)
    workers, deadline = scene.cluster.workers, time.monotonic() + _PATIENCE_SECONDS

    def running_jobs() -> dict[str, Process]:
        return {job: worker for worker in workers for job in worker.running_jobs("refresh")}

    earlier = running_jobs()
    while not (fresh := running_jobs().keys() - earlier.keys()):
        if time.monotonic() > deadline:
            raise SystemExit("no worker took a job")
        await asyncio.sleep(0.02)
    job_id = fresh.pop()
    running_jobs()[job_id].handle.kill()
    killed = time.monotonic()
    job = await _until(
        scene.admins[0].answer,
        f'{{ job({_PROJECT}, id: "{job_id}") {{ state attempts }} }}',
        lambda found: found["state"] not in ("WAITING", "RUNNING"),
    )
    found = f"{job['state']} at attempt {job['attempts']}, {time.monotonic() - killed:.0f} s later"
    passes = job == {"state": "SUCCEEDED", "attempts": 2}
    return [("The killed worker's job is finished", found, passes)]


async def _burst(scene: _Scene, cached: Question, size: int) -> Checks:
    server, admin, tally = scene.cluster.servers[0], scene.admins[0], Tally()
    (token,) = scene.cluster.new_tokens(1, "vision")
    askers = [Client(server.address, token) for _ in range(size)]
    hints, queued = [], []
    graph = f"""query($model: String!) {{
        graph({_PROJECT}, rev: "main", model: $model) {{ complete }}
    }}"""

    def target(number: int) -> str:
        return f"{_FOLLOWED}:resnet50(num_classes={number + 1})"

    async def draw(number: int) -> int | None:
        """Its number, if it is refused."""
        started = time.perf_counter()
        reply = await askers[number].ask(graph, model=target(number))
        if reply.error == _BUSY and reply.retry_after:
            tally.add("graph, refused", started)
            hints.append(reply.retry_after)
            return number
        tally.add("graph, answered", started, reply.error)
        return None

    async def watch() -> None:
        while True:
            queued.append(metric((await admin.http.get("/metrics")).text, "layerdiff_pool_queued"))
            await tally.ask(admin, cached)
            await asyncio.sleep(0.2)

    watching = asyncio.create_task(watch())
    outcomes = await asyncio.gather(*map(draw, range(size)))
    watching.cancel()
    with suppress(asyncio.CancelledError):
        await watching
    print()
    print_table(tally.rows())
    refused = [number for number in outcomes if number is not None]
    if not refused:
        return [("The burst is past capacity", "nothing was refused", False)]
    again = (await admin.ask(graph, model=target(refused[0]))).error
    refusals = f"{len(refused)} × {_BUSY}, Retry-After {min(hints)} to {max(hints)} s"
    return [
        ("The burst is answered or refused", refusals, tally.is_clean),
        ("The queue keeps to 64", f"at most {max(queued):.0f}", max(queued) <= 64),
        ("A refused request is answered later", again or "yes", again is None),
    ]


def _stop(cluster: Cluster) -> Checks:
    processes = [each for each in cluster.servers + cluster.workers if each.handle.poll() is None]
    alive = [each.handle for each in processes]
    started = time.monotonic()
    for handle in alive:
        handle.terminate()
    statuses = [handle.wait() for handle in alive]
    seconds = time.monotonic() - started
    complaints = [
        f"{process.name}: {json.dumps(record)}"
        for process in processes
        for record in process.records()
        if record["level"] != "info"
    ]
    for complaint in complaints:
        tell(complaint)
    found = f"statuses {statuses} in {seconds:.1f} s"
    return [
        ("SIGTERM ends the other three", found, statuses == [0] * 3 and seconds < 30),
        ("They log no warning or error", len(complaints), not complaints),
    ]


def _with_layer(source: str, name: str) -> str:
    """In the file's first module."""
    return _CONSTRUCTOR.sub(rf"\g<0>\1self.{name} = nn.Linear(8, 8)\n", source, count=1)


def _review(commit: str, kind: str) -> Question:
    query = f"""{{ review({_PROJECT}, base: "{commit}~1", head: "{commit}") {{
        models {{ target status changes {{ status path message }} weights {{ verdict }} }}
    }} }}"""
    return Question(kind, query, lambda found: any(each["changes"] for each in found["models"]))


async def _until(
    ask: Callable[[str], Awaitable[Any]], query: str, is_reached: Callable[[Any], object]
) -> Any:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_reached(found := await ask(query)):
        if time.monotonic() > deadline:
            raise SystemExit(f"{query}\nstill gives {found}")
        await asyncio.sleep(0.5)
    return found
