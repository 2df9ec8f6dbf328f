"""Names the files that ran, relative to the project, and takes their digests."""

import hashlib
import inspect
import logging
import os
import stat
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

_INSTALLED = ("site-packages", "dist-packages")


class Sources:
    def __init__(self, root: Path) -> None:
        self._root = os.path.join(os.path.realpath(root), "")
        self._names: dict[str, str] = {}
        self.also_read: set[str] = set()
        """Files other than modules that the model was built from."""

    def is_own(self, file: str) -> bool:
        return _within(file, self._root) is not None

    def name(self, file: str) -> str:
        """Never an absolute path, which would tell of the machine."""
        if file not in self._names:
            self._names[file] = _within(file, self._root) or _import_path(file)
        return self._names[file]

    def digests(self) -> tuple[dict[str, str], dict[str, str]]:
        """Of the project's loaded files, and of the other files that have been named."""
        # The script that asks for a capture is often not committed, and counts only if it is drawn.
        modules = {
            file: module
            for name, module in list(sys.modules.items())
            if type(file := _file_of(module)) is str
            and _within(file, self._root)
            and (file in self._names or (name != "__main__" and name != "__mp_main__"))
        }
        own: dict[str, str] = {}
        others: dict[str, str] = {}
        for file in {*modules, *self._names, *filter(self.is_own, self.also_read)}:
            if (file.endswith(".py") or file in self.also_read) and (version := _version(file)):
                is_stale = file in modules and _is_stale(modules[file], file, version)
                digest = "" if is_stale else _blob_id(file, version)
                (own if self.is_own(file) else others)[self.name(file)] = digest
        return dict(sorted(own.items())), dict(sorted(others.items()))


def project_root(model: object) -> Path:
    """The repository that defines the model. For an installed class, that of the current folder."""
    file = _file_of(sys.modules.get(type(model).__module__))
    is_installed = not file or any(part in _INSTALLED for part in Path(file).parts)
    folder = Path.cwd() if is_installed or not file else Path(file).resolve().parent
    while (folder / "__init__.py").exists() and not (folder / ".git").exists():
        folder = folder.parent
    return repository_root(folder)


def repository_root(folder: Path) -> Path:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def _file_of(module: object) -> str | None:
    """It asks the object nothing: a lazy module would load, and a proxy would pass for a module."""
    file: str | None = None
    if type(module) is ModuleType:
        file = module.__dict__.get("__file__")
    elif issubclass(type(module), ModuleType):
        file = object.__getattribute__(module, "__dict__").get("__file__")
    return file


@lru_cache(65_536)
def _within(file: str, root: str) -> str | None:
    if file.startswith("<"):
        return None
    folder, name = os.path.split(file)
    real = os.path.join(_real_folder(folder), name)
    parts = real.removeprefix(root).split(os.sep)
    is_dependency = any(part in _INSTALLED for part in parts) or (
        real.startswith(_PYTHON) and not root.startswith(_PYTHON)
    )
    return "/".join(parts) if real.startswith(root) and not is_dependency else None


_real_folder = lru_cache(8192)(os.path.realpath)
_PYTHON = os.path.join(os.path.realpath(os.path.dirname(os.__file__)), "")


def _import_path(file: str) -> str:
    path = Path(file)
    top = path.parent
    while (top / "__init__.py").exists() and top != top.parent:
        top = top.parent
    return path.relative_to(top).as_posix()


class _Version(NamedTuple):
    modified: float
    changed: float
    size: int


def _version(file: str) -> _Version | None:
    """None unless it is a plain file."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    is_plain = stat.S_ISREG(status.st_mode)
    return _Version(status.st_mtime, status.st_ctime, status.st_size) if is_plain else None


@lru_cache(16_384)
def _blob_id(file: str, _: _Version) -> str:
    content = Path(file).read_bytes()
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


_verdicts: dict[str, tuple[object, _Version, bool]] = {}


def _is_stale(module: ModuleType, file: str, version: _Version) -> bool:
    """Finding out may compile the file, so it is done once for each import and each edit."""
    imported = module.__spec__ or module  # A reload keeps the module, and makes a new spec.
    known = _verdicts.get(file)
    if not (known and known[0] is imported and known[1] == version):
        known = _verdicts[file] = imported, version, _was_edited(module, file, version.modified)
    return known[2]


def _was_edited(module: ModuleType, file: str, modified: float) -> bool:
    """Whether the file on disk is not what was imported, as happens in a notebook."""
    compiled = getattr(module.__spec__, "cached", None)
    compiled_at = os.path.getmtime(compiled) if compiled and os.path.exists(compiled) else modified
    if _STARTED < compiled_at < modified:
        return True
    if modified < _STARTED and modified <= compiled_at:
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            written = set(
                _nested(compile(Path(file).read_bytes(), file, "exec", dont_inherit=True))
            )
    except (SyntaxError, ValueError):
        return True
    return any(code not in written for code in _loaded(module) if code.co_filename == file)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _loaded(module: ModuleType) -> Iterator[CodeType]:
    for value in list(vars(module).values()):
        for member in vars(value).values() if isinstance(value, type) else (value,):
            if isinstance(member, FunctionType):
                if isinstance(function := inspect.unwrap(member), FunctionType):
                    yield function.__code__


def _start_time() -> float:
    """When `logging` was loaded, which torch does. No portable call gives that of the process."""
    record = logging.makeLogRecord({})
    return record.created - record.relativeCreated / 1000


_STARTED = _start_time()
