import os
from collections.abc import Iterator
from http.server import ThreadingHTTPServer

import pytest

from tests.conftest import NET, WIDER_NET
from tests.infra.commands import run
from tests.support.forge import Forge

# Reserved for documentation. To a container it is a host beyond its own networks.
_FORGE_ADDRESS = "192.0.2.1"


@pytest.fixture(scope="session", autouse=True)
def engine() -> None:
    """Anywhere else, these tests would change the host's network and its real containers."""
    if "ENGINE_FOLDER" not in os.environ:
        pytest.fail("run these with ./just test-images")


@pytest.fixture(scope="session")
def forge_origin(engine, tmp_path_factory) -> Iterator[str]:
    """It hosts `team/nets`, whose last commit widens `model.py:Net`."""
    run("ip", "address", "add", f"{_FORGE_ADDRESS}/24", "dev", "lo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "tests.support.forge.server.ThreadingHTTPServer",
            lambda _, handler: ThreadingHTTPServer((_FORGE_ADDRESS, 0), handler),
        )
        forge = Forge(tmp_path_factory.mktemp("forge"))
    forge.origin = forge.origin.replace("127.0.0.1", _FORGE_ADDRESS)
    with forge:
        forge.create("team/nets", {"model.py": NET})
        forge.push("team/nets", {"model.py": WIDER_NET})
        yield forge.origin
