"""Asks the models' Python where its own files are. This runs nothing of a repository."""

import subprocess

import msgspec

from layerdiff.capture.process import clean_environment
from layerdiff.service.refusals import NoSandbox
from layerdiff.service.settings import variable

_SECONDS = 60
# A package's `.pth` file may print, so the answer gets a line of its own.
_QUESTION = """
import json, os, site, sys
print("\\n" + json.dumps({
    "executable": sys.executable,
    "prefixes": [sys.prefix, sys.base_prefix],
    "packages": [each for each in sys.path if os.path.isabs(each)],
    "user_base": site.getuserbase() if site.ENABLE_USER_SITE else None,
}))
"""


class Interpreter(msgspec.Struct, frozen=True):
    executable: str
    """Not the path that was asked, if that is a script which picks a Python."""
    prefixes: list[str]
    packages: list[str]
    user_base: str | None
    """Where `pip install --user` puts packages. The sandbox has another home."""


def locate(python: str) -> Interpreter:
    named = f"{python}, the Python of {variable('python')},"
    try:
        finished = subprocess.run(
            [python, "-c", _QUESTION],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd="/",
            env=clean_environment(),
            timeout=_SECONDS,
            check=True,
        )
        return msgspec.json.decode(finished.stdout.strip().rpartition(b"\n")[2], type=Interpreter)
    except OSError as error:
        raise NoSandbox(f"{named} cannot be run: {error.strerror}") from None
    except (subprocess.SubprocessError, msgspec.DecodeError):
        raise NoSandbox(f"{named} does not answer as Python 3 does") from None
