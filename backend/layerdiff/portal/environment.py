"""Every variable that a server reads, and what is amiss with them short of a refusal."""

import difflib
import os
import tempfile
from collections.abc import Iterator

from layerdiff.operations.settings import LOG_PREFIX, LogSettings
from layerdiff.portal.settings import PREFIX, Settings
from layerdiff.service.settings import SERVICE_PREFIX, ServiceSettings
from layerdiff.source.cache import cache_folder

GROUPS = {PREFIX: Settings, SERVICE_PREFIX: ServiceSettings, LOG_PREFIX: LogSettings}

VARIABLES = {"LAYERDIFF_CACHE_DIR"} | {
    prefix + field.upper()
    for prefix, group in GROUPS.items()
    for field in group.__struct_fields__
    if field != "service"
}

_OF_OTHERS = (
    "LAYERDIFF_TOKEN",
    "LAYERDIFF_BUILD_CANVAS",
    "LAYERDIFF_SOURCE",
    "LAYERDIFF_CHROMIUM",
    "LAYERDIFF_SEEDS",
)
"""Of `layerdiff push`, of installing and of the tests, which may share a shell with a server."""


def unknown_variables() -> Iterator[str]:
    """Only warnings, as Kubernetes makes variables from the name of each service."""
    known = [name.removeprefix(PREFIX) for name in VARIABLES]
    for name in sorted(os.environ.keys() - VARIABLES - set(_OF_OTHERS)):
        if name.upper().startswith(PREFIX) and not name.startswith("LAYERDIFF_TEST_"):
            close = difflib.get_close_matches(name.upper().removeprefix(PREFIX), known, 1, 0.7)
            advice = f"; did you mean {PREFIX}{close[0]}?" if close else ""
            yield f"{name} is not a setting, and is ignored{advice}"


def cache_problem() -> str | None:
    folder = cache_folder()
    try:
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return (
            f"cannot keep a cache in {folder}: {error.strerror}; reviews will be slower until "
            "LAYERDIFF_CACHE_DIR names a folder that can be written"
        )
    return None
