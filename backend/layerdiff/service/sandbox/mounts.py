"""The files that a sandbox has, as arguments of bubblewrap."""

import os
from collections.abc import Iterable
from pathlib import Path

import layerdiff
from layerdiff.service.sandbox.interpreter import Interpreter

SOURCES = Path("/sources")

_SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/local/lib64 /etc/ld.so.cache"


def mounts(python: Interpreter, sources: Path, hidden: Iterable[str], scratch: int) -> list[str]:
    """Only `/tmp` and `/dev/shm` can be written, each up to `scratch` bytes."""
    arguments = ["--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        arguments += ["--size", str(scratch), "--tmpfs", folder]
    shown = _shown(python)
    # A folder may be shown under several names, and must be covered under each.
    covered = {
        place / secret.relative_to(real)
        for secret in {Path(os.path.realpath(each)) for each in hidden if os.path.exists(each)}
        for place, real in shown.items()
        if secret.is_relative_to(real)
    }
    sealed = ["/", "/dev"]
    is_shown: dict[Path, bool] = {}
    for place in sorted({*shown, *covered}):
        is_inherited = next((is_shown[each] for each in place.parents if each in is_shown), False)
        is_shown[place] = place not in covered
        if is_shown[place] == is_inherited:
            continue
        if is_shown[place]:
            arguments += ["--ro-bind", str(shown[place]), str(place)]
        elif place.is_dir():
            arguments += ["--tmpfs", str(place)]
            sealed.append(str(place))
        else:
            arguments += ["--ro-bind", os.devnull, str(place)]
    # A virtual environment is found from where the link is, and libpython from where it ends.
    executable = Path(python.executable)
    if executable != executable.resolve():
        if not next((is_shown[each] for each in executable.parents if each in is_shown), False):
            arguments += ["--symlink", str(executable.resolve()), str(executable)]
    arguments += ["--ro-bind", str(sources), str(SOURCES)]
    return arguments + [part for folder in sealed for part in ("--remount-ro", folder)]


def _shown(python: Interpreter) -> dict[Path, Path]:
    """Each place in the sandbox, and the host's file or folder there, with links followed."""
    # Not a whole prefix: it may be `/usr`, or a home folder.
    names = ("lib", "lib64", "pyvenv.cfg")
    wanted: list[str | Path] = [
        *_SYSTEM.split(),
        *(Path(prefix, name) for prefix in python.prefixes for name in names),
        *python.packages,
        Path(python.executable).resolve(),
        layerdiff.__path__[0],
    ]
    return {
        place: path.resolve()
        for path in (Path(os.path.normpath(each)) for each in wanted)
        if path.exists()
        for place in (path, path.resolve())
    }
