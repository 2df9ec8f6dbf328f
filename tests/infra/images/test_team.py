"""compose.yaml, used through its proxy. The tests share one stack."""

import json
import ssl
import subprocess
import time
from collections.abc import Iterator

import httpx
import pytest
from websockets.sync.client import connect

from tests.infra.commands import run
from tests.infra.images.stack import Stack
from tests.infra.images.visitor import Visitor
from tests.support import captures

ORIGIN = "https://localhost"
MEGABYTE = 2**20


@pytest.fixture(scope="module")
def stack(tmp_path_factory) -> Iterator[Stack]:
    stack = Stack(tmp_path_factory.mktemp("team"), "compose.yaml")
    stack.configure()
    try:
        stack.up()
        yield stack
    finally:
        print(stack.compose("logs"))
        stack.compose("down", "--volumes")


@pytest.fixture(scope="module")
def trust(stack) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=stack.certificate)


@pytest.fixture(scope="module")
def admin(stack, trust, forge_origin) -> Iterator[Visitor]:
    options = {"headers": {"Origin": ORIGIN}, "timeout": 120, "trust_env": False}
    with Visitor(base_url=ORIGIN, verify=trust, **options) as admin:
        admin.become_admin(stack.set_up_link("api"))
        admin.add_project(forge_origin)
        yield admin


@pytest.mark.parametrize("files", [["compose.yaml"], ["compose.yaml", "compose.sandbox.yaml"]])
def test_the_files_are_valid_once_the_secrets_are_set(files, tmp_path):
    stack = Stack(tmp_path, *files)
    (stack.folder / ".env").write_text((stack.folder / ".env.example").read_text())
    assert "LAYERDIFF_SECRET_KEY" in stack.compose("config", "--quiet", status=1)
    stack.configure()
    assert stack.compose("config", "--quiet") == ""


@pytest.mark.parametrize("service", ["proxy", "api", "worker", "database", "capture"])
def test_a_service_has_no_root_no_capabilities_and_no_root_to_write(stack, service):
    process = f"/proc/{stack.inspect(service, '{{.State.Pid}}')}"
    with open(f"{process}/status") as lines, open(f"{process}/mounts") as mounts:
        status = {name: values for name, *values in map(str.split, lines)}
        (root,) = (options for _, at, _, options, *_ in map(str.split, mounts) if at == "/")
    assert "0" not in status["Uid:"]
    assert int(status["CapBnd:"][0], 16) == 0
    assert status["NoNewPrivs:"] == ["1"]
    assert "ro" in root.split(",")


@pytest.mark.parametrize("service", ["api", "worker", "database", "capture"])
def test_a_service_is_healthy(stack, service):
    assert stack.inspect(service, "{{.State.Health.Status}}") == "healthy"


@pytest.mark.parametrize("service", ["api", "capture"])
def test_an_image_has_the_checkouts_code_even_with_reused_layers(stack, service):
    code = (
        "import layerdiff, pathlib, zlib\n"
        "files = pathlib.Path(layerdiff.__file__).parent.rglob('*.py')\n"
        "print(sum(zlib.crc32(each.read_bytes()) for each in files))"
    )
    assert stack.python(service, code) == run("python", "-c", code)


def test_the_portal_has_bytecode_and_no_torch(stack):
    code = (
        "import importlib.util, json, os, layerdiff.api.app as app\n"
        "print(importlib.util.find_spec('torch'))\n"
        "print(os.path.exists(json.__cached__), os.path.exists(app.__cached__))"
    )
    assert stack.python("api", code).split() == ["None", "True", "True"]


def test_the_portal_reviews_a_project_from_a_forge(admin):
    assert admin.verdicts() == {"model.py:Net": "FAILS"}


def test_the_proxy_serves_the_canvas_compressed(admin):
    script = admin.get("/p/nets").text.partition('src="')[2].partition('"')[0]
    assert admin.get(script).raise_for_status().headers["Content-Encoding"] == "gzip"


def test_plain_http_leads_to_https(stack):
    response = httpx.get("http://localhost/p/nets", trust_env=False)
    assert response.headers["Location"] == f"{ORIGIN}/p/nets"


def test_the_session_is_only_for_https(admin):
    assert [cookie.secure for cookie in admin.cookies.jar] == [True]


def test_a_subscription_passes_the_proxy(admin, trust):
    cookie = "; ".join(f"{name}={value}" for name, value in admin.cookies.items())
    with connect(
        "wss://localhost/graphql",
        ssl=trust,
        origin=ORIGIN,
        proxy=None,
        subprotocols=["graphql-transport-ws"],
        additional_headers={"Cookie": cookie},
    ) as socket:
        socket.send(json.dumps({"type": "connection_init"}))
        assert json.loads(socket.recv(30))["type"] == "connection_ack"
        query = {"query": 'subscription { jobs(project: "nets") { state } }'}
        socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": query}))
        assert {"state": "SUCCEEDED"} in json.loads(socket.recv(30))["payload"]["data"]["jobs"]


def test_the_largest_capture_passes_the_proxy(admin):
    file = captures.encoded(captures.document()).ljust(64 * MEGABYTE)
    assert admin.post("/captures/nets", content=file).status_code == 201


def test_metrics_are_served_only_inside(stack, admin):
    code = (
        "import httpx, os\n"
        "token = {'Authorization': 'Bearer ' + os.environ['LAYERDIFF_METRICS_TOKEN']}\n"
        "for address in ('api:8765', 'worker:8765', 'capture:8766'):\n"
        "    print(httpx.get(f'http://{address}/metrics', headers=token).status_code)"
    )
    assert stack.python("worker", code).split() == ["200"] * 3
    for path in ("/metrics", "/metrics/", "/%6detrics"):
        assert admin.get(path).status_code == 404


def test_visitors_have_their_own_rate_limits(admin, trust, forge_origin):
    # The proxy's port is published on each of the namespace's addresses.
    proxy = f"https://{httpx.URL(forge_origin).host}/graphql"

    def is_refused(address: str, count: int) -> bool:
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        with httpx.Client(transport=transport, timeout=60, trust_env=False) as client:
            # Each attempt claims another address and another account, and must still be counted.
            for number in range(count):
                account = f'email: "{number}@example.com", password: "no"'
                answer = client.post(
                    proxy,
                    json={"query": f"mutation {{ signIn({account}) {{ email }} }}"},
                    headers={"X-Forwarded-For": f"198.51.100.{number}"},
                    extensions={"sni_hostname": "localhost"},
                )
        return "RATE_LIMITED" in answer.text

    assert is_refused("192.0.2.2", 61)
    assert not is_refused("192.0.2.3", 1)


def test_the_capture_service_has_no_secrets(stack):
    variables = stack.inspect("capture", "{{json .Config.Env}}")
    assert not any(word in variables for word in ("SECRET", "PASSWORD", "DATABASE"))


def test_the_capture_service_reaches_neither_the_database_nor_a_forge(stack, forge_origin):
    template = "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}"
    forge = httpx.URL(forge_origin)
    for address in ((stack.inspect("database", template), 5432), (forge.host, forge.port)):
        code = f"import socket; socket.create_connection({address}, timeout=3)"
        stack.python("worker", code)
        assert "Error" in stack.python("capture", code, status=1)


def test_as_it_is_the_capture_service_infers_shapes_and_says_why_it_cannot_record(admin):
    graph = 'graph(project: "nets", model: "model.py:Net()", inputs: "2x4")'
    nodes = admin.ask(f"{{ {graph} {{ nodes {{ outputs {{ shape }} }} }} }}")["nodes"]
    assert {"outputs": [{"shape": [2, 16]}]} in nodes
    assert "bwrap" in admin.ask('{ captureServiceProblem(project: "nets") }')


def test_with_the_sandbox_it_records(stack, admin):
    stack.files.append("compose.sandbox.yaml")
    stack.up()
    job = admin.record()
    assert job["state"] == "SUCCEEDED", job["error"]
    assert admin.get(f"/captures/nets/{job['result']}").status_code == 200


def test_a_backup_brings_the_portal_back_on_new_volumes(stack, admin):
    """As docs/containers.md says to."""
    take = stack.command("exec", "-T", "api", "layerdiff", "backup", "-")
    backup = subprocess.check_output(take)
    stack.compose("down", "--volumes")
    stack.up("database")
    restore = stack.command("run", "--rm", "--no-deps", "-T", "api", "restore", "-")
    subprocess.run(restore, input=backup, check=True, timeout=60)
    stack.up()
    assert admin.verdicts() == {"model.py:Net": "FAILS"}


@pytest.mark.parametrize("service", ["api", "worker", "capture"])
def test_a_service_stops_when_asked(stack, service):
    started = time.monotonic()
    stack.compose("stop", service)
    assert time.monotonic() - started < 30
    assert stack.inspect(service, "{{.State.ExitCode}}") == "0"
    stack.up()
