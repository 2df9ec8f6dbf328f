"""The Canvas's layout, panning and first paint, which a browser measures."""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.benchmarks import wheels
from tests.benchmarks.measuring import verdict
from tests.benchmarks.table import print_table

FRONTEND = Path(__file__).parents[2] / "frontend"


def canvas(
    *,
    only: str = "",
    layers: int = 96,
    dagre_seconds: int = 180,
    folder: Path = wheels.DEFAULT_FOLDER,
) -> int:
    """Lay out and pan a fully unfolded Llama, beside flat dagre and React Flow with every card.

    Parameters
    ----------
    only
        One of "first paint", "layout" and "panning".
    layers
        The depth of the Llama. It must come to 5,000 cards to pass.
    dagre_seconds
        When to stop a pass of dagre. Its ratio is then a lower bound.
    folder
        Where transformers is unpacked. If it is missing, it is downloaded.
    """
    sources = wheels.unpacked("transformers", folder)
    with tempfile.TemporaryDirectory() as scratch:
        repository, rows = Path(scratch, "transformers"), Path(scratch, "rows.jsonl")
        _commit_to_bare(sources, repository)
        rows.touch()
        settings = {
            "BENCH_REPOSITORY": str(repository),
            "BENCH_ROWS": str(rows),
            "BENCH_LAYERS": str(layers),
            "BENCH_DAGRE_SECONDS": str(dagre_seconds),
        }
        command = ["npm", "run", "--silent", "bench", "--", f"--grep={only or '.'}"]
        run = subprocess.run(
            command, cwd=FRONTEND, env=os.environ | settings, stdout=sys.stderr, check=False
        )
        records = [json.loads(line) for line in rows.read_text(encoding="utf-8").splitlines()]
    tables: dict[str, list[dict[str, object]]] = defaultdict(list)
    for record in records:
        tables[record["table"]].append({name: _cell(it) for name, it in record["row"].items()})
    for title, table in tables.items():
        print(f"\n{title}\n")
        print_table(table)
    return int(run.returncode != 0 or not all(record["row"]["passes"] for record in records))


def _cell(value: object) -> object:
    return verdict(value) if isinstance(value, bool) else value


def _commit_to_bare(sources: Path, repository: Path) -> None:
    """The server reads repositories. A bare one leaves the sources as they are."""
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = ["git", f"--git-dir={repository}", f"--work-tree={sources.resolve()}"]
    for setting in ("user.name=Benchmark", "user.email=", "commit.gpgSign=false", "gc.auto=0"):
        git += ["-c", setting]
    subprocess.run([*git, "add", "--all"], check=True)
    subprocess.run([*git, "commit", "--quiet", "--message", "Add the sources"], check=True)
