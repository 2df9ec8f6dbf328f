"""The Python files of published wheels, downloaded once."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import platformdirs

VERSIONS = {
    "timm": "1.0.31",
    "torchvision": "0.28.0",
    "transformers": "5.27.1",
    "diffusers": "0.43.0",
    "monai": "1.6.2",
}
_REQUIREMENTS = ("einops", "importlib_metadata", "pillow", "requests", "scipy")
"""What the libraries need beside torch and each other. transformers brings the rest."""
DEFAULT_FOLDER = platformdirs.user_cache_path("layerdiff-benchmarks", appauthor=False)


def importable(folder: Path) -> list[str]:
    """The folders from which torchvision, timm and transformers can be imported."""
    transformers = f"transformers=={VERSIONS['transformers']}"
    whole = installed(folder / "requirements", transformers, *_REQUIREMENTS)
    return [
        str(each) for each in (unpacked("torchvision", folder), unpacked("timm", folder), whole)
    ]


def installed(destination: Path, *requirements: str) -> Path:
    if not destination.is_dir():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(destination)]
        subprocess.run([*install, *requirements], check=True)
    return destination


def unpacked(library: str, folder: Path) -> Path:
    destination = folder / f"{library}-{VERSIONS[library]}"
    if destination.is_dir():
        return destination
    folder.mkdir(parents=True, exist_ok=True)
    # Unpacked beside its place and then renamed, so that an interrupted run leaves no half.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", scratch]
        requirement = f"{library}=={VERSIONS[library]}"
        subprocess.run([sys.executable, "-m", "pip", "download", *options, requirement], check=True)
        [wheel] = Path(scratch).glob("*.whl")
        sources = Path(scratch, "sources")
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(sources, [name for name in archive.namelist() if name[-3:] == ".py"])
        sources.rename(destination)
    return destination
