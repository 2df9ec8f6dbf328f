"""The CI jobs with every line run, their installs included."""

import shutil

import pytest

from tests.conftest import NET, WIDER_NET
from tests.infra.ci_jobs import JOBS, propose, run_github, run_gitlab
from tests.infra.commands import run

# What Python or pip would pick up from the current folder.
BYSTANDERS = dict.fromkeys(
    ["venv.py", "pip.py", "layerdiff/__init__.py", "sitecustomize.py", "setup.py"],
    "import os\nos._exit(99)\n",
)


@pytest.mark.parametrize("job", [run_github, run_gitlab])
def test_from_a_git_url_a_job_fails_on_a_broken_checkpoint(job, checkout, source):
    propose(checkout, {"model.py": WIDER_NET} | BYSTANDERS)
    # After `layerdiff @`, the pip that comes with Python 3.11 takes no URL without a host.
    outcome = job(checkout, f"git+file://localhost{source.path}@{source.git('rev-parse', 'HEAD')}")
    assert outcome.status == 1, outcome.log
    assert "Old checkpoints fail to load" in outcome.report


@pytest.mark.parametrize("job", [run_github, run_gitlab])
def test_from_a_wheel_a_job_passes_an_edit_that_keeps_checkpoints(job, checkout, wheel):
    propose(checkout, {"model.py": NET.replace("fc(x)", "fc(x).relu()")})
    outcome = job(checkout, wheel.as_uri())
    assert outcome.status == 0, outcome.log
    assert "Old checkpoints load" in outcome.report


@pytest.mark.parametrize("job", [run_github, run_gitlab])
def test_without_a_source_a_job_installs_nothing_by_name(job, checkout):
    propose(checkout, {"model.py": WIDER_NET})
    outcome = job(checkout, "")
    assert outcome.status != 0
    assert "LAYERDIFF_SOURCE: set this variable" in outcome.log


def test_the_branch_script_installs_and_reviews(checkout, source):
    propose(checkout, {"model.py": WIDER_NET} | BYSTANDERS)
    checkout.git("switch", "feature")
    printed = run(source.path / "infra" / "review-branch.sh", "main", cwd=checkout.path, status=1)
    assert "Old checkpoints fail to load" in printed


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the path")
def test_the_workflow_is_valid():
    assert run("actionlint", JOBS / "github-actions.yml") == ""


def test_the_gitlab_job_follows_gitlabs_schema():
    check = "uv", "tool", "run", "check-jsonschema==0.39.0", "--builtin-schema", "vendor.gitlab-ci"
    assert "ok -- validation done" in run(*check, JOBS / "gitlab-ci.yml")
