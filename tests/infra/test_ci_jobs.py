import pytest

from tests.conftest import WIDER_NET
from tests.infra.ci_jobs import propose, run_github, run_gitlab, run_gitlab_merged


@pytest.mark.parametrize("run", [run_github, run_gitlab, run_gitlab_merged])
def test_a_job_fails_on_the_branchs_own_change_and_reports_it(checkout, run):
    propose(checkout, {"model.py": WIDER_NET})
    outcome = run(checkout)
    assert outcome.status == 1, outcome.log
    assert "Old checkpoints fail to load" in outcome.report
    assert "model.py:Net" in outcome.report
    assert "other.py" not in outcome.report
