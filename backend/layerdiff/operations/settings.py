"""How a process logs. A variable is `LAYERDIFF_LOG_` and the field's name."""

from typing import Literal

import msgspec

from layerdiff.variables import read_variables

LOG_PREFIX = "LAYERDIFF_LOG_"


class LogSettings(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal["text", "json"] = "text"
    level: Literal["debug", "info", "warning", "error"] | None = None

    @property
    def threshold(self) -> str:
        """Text is for a terminal, which should stay quiet, and JSON for a collector."""
        return self.level or ("info" if self.format == "json" else "warning")


def read_log_settings() -> LogSettings:
    return LogSettings(**read_variables(LogSettings, LOG_PREFIX, {}))  # type: ignore[arg-type]
