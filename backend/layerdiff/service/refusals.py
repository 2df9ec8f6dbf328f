"""Why the service gives no capture, beside what `layerdiff capture` could say too."""

from layerdiff.errors import Refusal
from layerdiff.service.settings import ServiceSettings, variable

_EXCESSES = {
    "seconds": "ran longer than its limit of {:,} seconds",
    "memory_mb": "needed more memory than its limit of {:,} MB",
    "processes": "started more than its limit of {:,} processes and threads",
    "output_mb": "printed and recorded more than its limit of {:,} MB",
    "scratch_mb": "wrote more temporary files than its limit of {:,} MB",
}


class NoSandbox(Refusal):
    code = "NO_SANDBOX"


class ServiceBusy(Refusal):
    code = "CAPTURE_SERVICE_BUSY"


class ServiceUnavailable(Refusal):
    """It cannot be reached, or what answered is no capture service."""

    code = "CAPTURE_SERVICE_UNAVAILABLE"


class CaptureLimit(Refusal):
    code = "CAPTURE_LIMIT"

    @classmethod
    def of(cls, settings: ServiceSettings, field: str) -> "CaptureLimit":
        excess = _EXCESSES[field].format(getattr(settings, field))
        remedy = "; the meta device needs the least" if field == "memory_mb" else ""
        return cls(f"the model {excess} ({variable(field)}){remedy}")
