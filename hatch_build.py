"""Builds the Canvas into the wheel.

It is built anew each time, from a copy of `frontend/`. So a wheel never holds the Canvas of an
earlier edit, and the checkout's `node_modules` and running server are left alone.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SWITCH = "LAYERDIFF_BUILD_CANVAS"
_OLDEST_NODE = 20, 19
_NOT_SOURCES = shutil.ignore_patterns("node_modules", "test-results")


# The number of type parameters differs between releases of hatchling.
class CanvasHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install serves the checkout's Canvas, which `./just build` keeps fresh.
        if version == "editable" or not _is_wanted():
            return
        npm = _find_npm()
        # Removed when the build's process ends, whether or not it succeeds.
        self._scratch = tempfile.TemporaryDirectory(prefix="layerdiff-canvas-")
        frontend, canvas = Path(self._scratch.name, "frontend"), Path(self._scratch.name, "canvas")
        shutil.copytree(Path(self.root, "frontend"), frontend, ignore=_NOT_SOURCES)
        # Vite is a development dependency, which NODE_ENV=production would leave out.
        _run(frontend, npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund")
        _run(frontend, npm, "run", "build", "--", "--outDir", str(canvas), "--logLevel", "warn")
        build_data["force_include"][str(canvas)] = "layerdiff/api/canvas"


def _is_wanted() -> bool:
    value = os.environ.get(SWITCH) or "true"
    if value.lower() not in ("true", "false"):
        raise SystemExit(f"layerdiff: {SWITCH} must be true or false, not {value!r}")
    return value.lower() == "true"


def _find_npm() -> str:
    node, npm = shutil.which("node"), shutil.which("npm")
    if node and npm:
        printed = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()
        if tuple(map(int, re.findall(r"\d+", printed))) >= _OLDEST_NODE:
            return npm
        found = f"this one is {printed or 'broken'}"
    else:
        found = f"{'npm' if node else 'node'} is not on the path"
    raise SystemExit(
        f"layerdiff: building the Canvas needs Node {'.'.join(map(str, _OLDEST_NODE))} or later "
        f"with npm, and {found}. Install Node, install a built wheel, or set {SWITCH}=false "
        "to get the command without the browser app."
    )


def _run(folder: Path, *command: str) -> None:
    # With any other NODE_ENV, Vite would bundle React's slow development build.
    if subprocess.run(command, cwd=folder, env=os.environ | {"NODE_ENV": "production"}).returncode:
        raise SystemExit(f"layerdiff: the Canvas was not built, as `npm {command[1]}` failed")
