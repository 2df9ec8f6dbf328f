"""What the service makes of a recorder's answer that holds no recording."""

import msgspec
import pytest

from layerdiff.capture.launch import Order
from layerdiff.capture.recording import Outcome
from layerdiff.errors import Refusal
from layerdiff.service.recording import read_capture_file
from layerdiff.service.refusals import CaptureLimit
from layerdiff.service.sandbox.running import Finished
from layerdiff.service.settings import ServiceSettings

SETTINGS = ServiceSettings(memory_mb=1500)
NO_MEMORY = "RuntimeError: DefaultCPUAllocator: can't allocate memory"


def refusal_of(problem, fault, device="cpu"):
    answer = bytearray(msgspec.json.encode(Outcome(problem=problem, fault=fault)))
    with pytest.raises(Refusal) as refusal:
        read_capture_file(SETTINGS, Order("model.py:Net", "2x4", device), Finished(answer))
    return refusal.value


@pytest.mark.parametrize(
    ("problem", "fault", "code"),
    [
        ("no such name", "target", "UNKNOWN_TARGET"),
        ("no such dtype", "inputs", "BAD_INPUTS"),
        ("it raised", "model", "CAPTURE_FAILED"),
        (NO_MEMORY, "inputs", "CAPTURE_LIMIT"),
    ],
)
def test_the_code_tells_the_fault(problem, fault, code):
    assert refusal_of(problem, fault).code == code


@pytest.mark.parametrize(
    ("device", "message"),
    [
        ("cpu", "limit of 1,500 MB (LAYERDIFF_CAPTURE_MEMORY_MB); the meta device needs the least"),
        ("meta", "more than 6,000 MB, which is 4 times its limit of 1,500 MB"),
        ("fake", "more than 6,000 MB, which is 4 times its limit of 1,500 MB"),
    ],
)
def test_a_refused_allocation_names_the_limit_of_its_device(device, message):
    assert message in str(refusal_of(NO_MEMORY, "model", device))


def test_the_meta_device_is_not_advised_to_a_model_that_is_on_it():
    assert "meta" not in str(CaptureLimit.of(SETTINGS, "memory_mb", reserve=4))
