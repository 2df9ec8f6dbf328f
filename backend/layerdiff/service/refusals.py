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
    def of(cls, settings: ServiceSettings, field: str, reserve: int = 1) -> "CaptureLimit":
        """`reserve` is above 1 on the devices whose weights take no memory."""
        excess = _EXCESSES[field].format(getattr(settings, field))
        remedy = (
            "; the meta device needs the least" if field == "memory_mb" and reserve == 1 else ""
        )
        return cls(f"the model {excess} ({variable(field)}){remedy}")

    @classmethod
    def of_reserve(cls, settings: ServiceSettings, reserve: int) -> "CaptureLimit":
        return cls(
            f"the model allocated more than {reserve * settings.memory_mb:,} MB, which is "
            f"{reserve} times its limit of {settings.memory_mb:,} MB ({variable('memory_mb')}); "
            "even on meta and fake each weight is allocated for a moment, so the largest must fit"
        )
