import asyncio
import os
import re

import pytest

from layerdiff.portal.pool import Pool
from layerdiff.portal.refusals import DeadlineExceeded, WorkerCrashed


def test_a_runaway_job_is_stopped_and_its_worker_replaced():
    pool = Pool(workers=1, deadline=1)
    try:
        worker = asyncio.run(pool.run(os.getpid))
        with pytest.raises(DeadlineExceeded, match="1 seconds"):
            asyncio.run(pool.run(re.match, "(a+)+$", "a" * 100 + "!"))
        assert asyncio.run(pool.run(os.getpid)) not in (worker, os.getpid())
    finally:
        pool.close()


def test_a_crash_costs_one_job(pool):
    with pytest.raises(WorkerCrashed, match="exit code 9"):
        asyncio.run(pool.run(os._exit, 9))
    assert asyncio.run(pool.run(abs, -1)) == 1
