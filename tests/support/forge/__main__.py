"""`python -m tests.support.forge [github|gitlab] [PORT]` prints its address, then serves.

`POST /control/METHOD` calls a method of `Forge` with the JSON body as its keyword arguments.
"""

import signal
import sys
import tempfile
from pathlib import Path

from tests.support.forge import Forge

kind = sys.argv[1] if sys.argv[1:] else "github"
port = int(sys.argv[2]) if sys.argv[2:] else 0
signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
with tempfile.TemporaryDirectory(prefix="forge-") as data, Forge(Path(data), kind, port) as forge:
    print(forge.origin, flush=True)
    signal.pause()
