"""The service that a portal or a worker starts for itself, and that ends with it."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import msgspec

import layerdiff
from layerdiff.capture.process import clean_environment, package_folders
from layerdiff.operations.settings import LOG_PREFIX
from layerdiff.service.client import Endpoint
from layerdiff.service.refusals import ServiceUnavailable
from layerdiff.service.settings import ServiceSettings

_START = (
    "import sys; sys.path += sys.argv[3:]; "
    "from layerdiff.service.child import main; main(*sys.argv[1:3])"
)


class _Child:
    def __init__(self, settings: ServiceSettings) -> None:
        # Only this user can enter the folder, and so reach the socket.
        self.folder = Path(tempfile.mkdtemp(prefix="layerdiff-"))
        self.file = self.folder / "socket"
        folders = [*package_folders(), str(Path(layerdiff.__file__).parents[1])]
        logs = {name: value for name, value in os.environ.items() if name.startswith(LOG_PREFIX)}
        try:
            # It is listening before the child is up, so the first request simply waits.
            with socket.socket(socket.AF_UNIX) as listener:
                listener.bind(str(self.file))
                listener.listen()
                arguments = msgspec.json.encode(settings).decode(), str(listener.fileno())
                self.process = subprocess.Popen(
                    [sys.executable, "-I", "-c", _START, *arguments, *folders],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    cwd=self.folder,
                    env=clean_environment() | logs | {"TMPDIR": str(self.folder)},
                    pass_fds=[listener.fileno()],
                    # Ctrl-C must reach the worker first, which hands its jobs back.
                    start_new_session=True,
                )
        except OSError:
            shutil.rmtree(self.folder)
            raise

    @property
    def is_up(self) -> bool:
        """Cleaners of temporary folders take sockets too."""
        return self.process.poll() is None and self.file.exists()

    def close(self) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        shutil.rmtree(self.folder, ignore_errors=True)


_children: dict[ServiceSettings, _Child] = {}
_lock = threading.Lock()


def own_service(settings: ServiceSettings) -> Endpoint:
    """Started when first asked for, and again if it has died. A server and its worker share it."""
    with _lock:
        if settings in _children and not _children[settings].is_up:
            _children.pop(settings).close()
        if settings not in _children:
            try:
                _children[settings] = _Child(settings)
            except OSError as error:
                cause = error.strerror or error
                raise ServiceUnavailable(f"the capture service cannot start: {cause}") from None
        return Endpoint(f"unix:{_children[settings].file}")


@atexit.register
def stop_own_services() -> None:
    with _lock:
        while _children:
            _children.popitem()[1].close()


def main(settings: str, descriptor: str) -> None:
    """In the child."""
    threading.Thread(target=_end_with_parent, args=[os.environ["TMPDIR"]], daemon=True).start()
    from layerdiff.operations.logs import start_logging
    from layerdiff.service.server import run

    start_logging()
    run(socket.socket(fileno=int(descriptor)), msgspec.json.decode(settings, type=ServiceSettings))


def _end_with_parent(folder: str) -> None:
    """A parent that is killed cannot stop it, but its end of the pipe closes."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)
