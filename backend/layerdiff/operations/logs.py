"""Writes the standard library's log records to stderr, as text or as one JSON object a line.

Code logs with `logging`, and gives fields as `extra`.
"""

import json
import logging
import re
import sys
import threading

from structlog.processors import JSONRenderer, TimeStamper, format_exc_info
from structlog.stdlib import ExtraAdder, ProcessorFormatter, add_log_level, add_logger_name
from structlog.typing import EventDict

from layerdiff.export.phrases import inert
from layerdiff.operations.context import current_labels
from layerdiff.operations.settings import LogSettings, read_log_settings

_BARE_VALUE = re.compile(r"[\w./:{},-]+", re.ASCII)

_log = logging.getLogger(__name__)


def start_logging() -> None:
    settings = read_log_settings()
    _handler.setFormatter(formatter_for(settings))
    level = logging.getLevelNamesMapping()[settings.threshold.upper()]
    logging.getLogger("layerdiff").setLevel(level)
    # Below a warning, libraries log addresses with their queries, and headers with their secrets.
    logging.root.setLevel(max(level, logging.WARNING))
    logging.root.addHandler(_handler)
    # DBOS writes in a format of its own, unless it finds a handler.
    logging.getLogger("dbos").handlers = [logging.NullHandler()]
    logging.captureWarnings(True)
    threading.excepthook = _log_thread_fault


def formatter_for(settings: LogSettings) -> logging.Formatter:
    return ProcessorFormatter(
        foreign_pre_chain=[
            TimeStamper("iso", key="time"),
            add_log_level,
            add_logger_name,
            _add_labels,
            ExtraAdder(),
            format_exc_info,
        ],
        processors=[
            ProcessorFormatter.remove_processors_meta,
            JSONRenderer() if settings.format == "json" else _as_text,
        ],
    )


def _add_labels(_logger: object, _method: str, event: EventDict) -> EventDict:
    return {**event, **current_labels()}


def _as_text(_logger: object, _method: str, event: EventDict) -> str:
    """Only a record starts at the margin, whatever line breaks its texts hold."""
    del event["logger"]
    head = f"{event.pop('time')[:19]}Z {event.pop('level'):<7} {event.pop('event')}"
    traceback = str(event.pop("exception", "")).splitlines()
    fields = (f"{name}={_quoted(str(value))}" for name, value in event.items())
    return "\n    ".join(map(inert, ["  ".join([head, *fields]), *traceback]))


def _quoted(text: str) -> str:
    return text if _BARE_VALUE.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def _log_thread_fault(fault: threading.ExceptHookArgs) -> None:
    if fault.exc_type is not SystemExit:
        _log.error("a thread failed", exc_info=fault.exc_value)


class _Stderr(logging.Handler):
    """Writes to whatever `sys.stderr` is at the time, each record at once."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(self.format(record) + "\n")
            sys.stderr.flush()
        except Exception:
            self.handleError(record)


_handler = _Stderr()
