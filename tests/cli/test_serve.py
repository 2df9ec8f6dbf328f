"""`layerdiff serve` as a process."""

import os
import re
import signal
import socket
import subprocess
from pathlib import Path
from typing import Any

import httpx
import pytest

from layerdiff.operations.listening import listen


def models_of(project: str, address: str) -> Any:
    query = f'{{ models(project: "{project}") {{ models {{ target }} }} }}'
    response = httpx.post(f"{address}/graphql", json={"query": query}, timeout=60, trust_env=False)
    return response.json()["data"]["models"]["models"]


def test_without_a_repository_it_serves_the_sample(serve, tmp_path):
    _, address = serve("--data", tmp_path / "new/data")
    assert models_of("sample", address)
    assert (tmp_path / "new/data/sample/.git").is_dir()


def test_workers_import_nothing_from_the_current_folder(serve, nets):
    trap = "open('imported', 'w').close()"
    nets.write(dict.fromkeys(["multiprocessing.py", "pickle.py", "signal.py"], trap))
    _, address = serve(".", cwd=nets.path)
    assert models_of("nets", address) == [{"target": "model.py:Net"}]
    assert not (nets.path / "imported").exists()


@pytest.mark.parametrize(
    ("stop", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, 0), (signal.SIGKILL, -signal.SIGKILL)],
)
def test_workers_end_with_the_server(serve, nets, stop, status):
    server, address = serve(nets.path)
    assert models_of("nets", address)
    server.send_signal(stop)
    # Workers hold the same pipes, so these close only when the last of them has ended.
    _, errors = server.communicate(timeout=60)
    assert server.returncode == status
    assert "Traceback" not in errors


@pytest.mark.usefixtures("logging_restored")
def test_a_port_in_use_is_a_refusal(layerdiff, nets):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = layerdiff("serve", nets.path, "--port", str(taken.getsockname()[1]))
    assert outcome.status == 2
    (line,) = outcome.err.splitlines()
    assert "in use" in line


def test_the_documented_script_sets_a_team_up_and_a_command_lets_its_admin_back_in(
    serve, layerdiff, tmp_path
):
    server, address = serve("--team", "--no-worker", "--public-url", "http://localhost:1234")
    link = server.stdout.readline().split()[-1]
    assert link.startswith("http://localhost:1234/set-up#")
    page = (Path(__file__).parents[2] / "docs/access.md").read_text()
    (script,) = re.findall(r"```bash\n(.*?)```", page, re.DOTALL)
    variables = os.environ | {"PORTAL": address, "LINK": link, "no_proxy": "*"}
    output = subprocess.check_output(
        ["bash", "-ec", script], cwd=tmp_path, env=variables, text=True
    )
    assert output.endswith('{"data":{"session":{"isAdmin":true,"account":{"name":"Ada"}}}}')

    data = ("--data", tmp_path / "data")
    assert "the admins are ada@example.com" in layerdiff("reset-password", "a@b", *data).err
    secret = layerdiff("reset-password", "Ada@example.com", *data).out.strip().partition("#")[2]
    query = f'mutation {{ resetPassword(secret: "{secret}", password: "{"x" * 12}") {{ name }} }}'
    response = httpx.post(f"{address}/graphql", json={"query": query}, timeout=60, trust_env=False)
    assert response.json() == {"data": {"resetPassword": {"name": "Ada"}}}


def test_a_reset_link_creates_no_store(layerdiff, tmp_path):
    outcome = layerdiff("reset-password", "a@b", "--data", tmp_path / "typo")
    assert (outcome.status, "holds no store" in outcome.err) == (2, True)
    assert not (tmp_path / "typo").exists()


def test_answers_are_sent_without_waiting_for_an_acknowledgement():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
