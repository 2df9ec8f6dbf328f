"""Runs the shell lines of infra/ci on a clone, with the variables that each service documents."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from string import Template

import yaml

from tests.conftest import NET, WIDER_NET, Checkout

JOBS = Path(__file__).parents[2] / "infra" / "ci"
_EXECUTABLE = Path(sys.executable).with_name("layerdiff")


@dataclass
class Outcome:
    status: int
    log: str
    report: str


def run_github(origin: Checkout, source: str | None = None) -> Outcome:
    """For a pull request from `feature` into `main`. Without a source, nothing is installed."""
    job = yaml.safe_load((JOBS / "github-actions.yml").read_text())["jobs"]["review"]
    _merge(origin)
    depth = job["steps"][0]["with"]["fetch-depth"]
    clone = origin.clone("workspace", "--branch=merge", f"--depth={depth}")
    scratch = origin.path.with_name("runner")
    scratch.mkdir()
    summary = scratch / "summary.md"

    def expand(text: str) -> str:
        text = text.replace("${{ runner.temp }}", str(scratch))
        return text.replace("${{ vars.LAYERDIFF_SOURCE }}", source or "")

    for step in (each for each in job["steps"] if "run" in each):
        assert "${{" not in step["run"], "an expression would be pasted into the shell"
        variables = {name: expand(value) for name, value in (job["env"] | step["env"]).items()}
        variables |= {"GITHUB_WORKSPACE": str(clone.path), "GITHUB_STEP_SUMMARY": str(summary)}
        folder = Path(expand(step["working-directory"]))
        outcome = _run([step["run"]], folder, variables, summary, source)
        if outcome.status:
            break
    return outcome


def run_gitlab(origin: Checkout, source: str | None = None, *, is_merged: bool = False) -> Outcome:
    """`is_merged` makes it a pipeline for merged results."""
    job = yaml.safe_load((JOBS / "gitlab-ci.yml").read_text())["layerdiff"]
    assert job["variables"]["GIT_DEPTH"] == "0"
    _merge(origin)
    clone = origin.clone("workspace", "--branch", "merge" if is_merged else "feature")
    variables = {
        "CI_PROJECT_DIR": str(clone.path),
        "CI_COMMIT_SHA": clone.git("rev-parse", "HEAD"),
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": origin.git("merge-base", "main", "feature"),
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": origin.git("rev-parse", "main") if is_merged else "",
        "LAYERDIFF_SOURCE": source or "",
        "TMPDIR": str(origin.path.parent),
    }
    variables |= {
        name: Template(value).substitute(variables) for name, value in job["variables"].items()
    }
    (report,) = job["artifacts"]["paths"]
    return _run(job["script"], clone.path, variables, clone.path / report, source)


def run_gitlab_merged(origin: Checkout, source: str | None = None) -> Outcome:
    return run_gitlab(origin, source, is_merged=True)


def _merge(origin: Checkout) -> None:
    origin.git("switch", "--create", "merge", "main")
    origin.git("merge", "--no-ff", "--no-edit", "feature")


def _run(
    lines: list[str], folder: Path, variables: dict[str, str], report: Path, source: str | None
) -> Outcome:
    if source is None:
        link = f"mkdir -p layerdiff/bin && ln -sf '{_EXECUTABLE}' layerdiff/bin"
        lines = [link if "venv" in line or "pip install" in line else line for line in lines]
    inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
    finished = subprocess.run(
        ["bash", "-e", "-c", "\n".join(lines)],
        cwd=folder,
        env=inherited | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    written = report.read_text() if report.exists() else ""
    return Outcome(finished.returncode, finished.stdout, written)


def propose(origin: Checkout, files: dict[str, str]) -> None:
    """Commits `files` to `feature`, while `main` moves on and breaks another model."""
    origin.commit({"model.py": NET, "other.py": NET})
    origin.git("switch", "--create", "feature")
    origin.commit(files)
    origin.commit({"notes.txt": "So that the edit is not the last commit."})
    origin.git("switch", "main")
    origin.commit({"other.py": WIDER_NET})
