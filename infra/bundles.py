"""The two zip files that every function runs: a layer of dependencies, and our code. No Docker."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

from pincite.errors import ConfigurationError

ROOT = Path(__file__).parent.parent
CACHE = ROOT / ".cache" / "bundles"
_LOCK = ROOT / "requirements.lock"
_PACKAGES = {"pincite": ROOT / "shared" / "pincite", "functions": ROOT / "functions"}
_UNUSED = ("grpc", "grpcio-*", "google", "protobuf-*", "opensearch", "opensearch_protobufs-*")
"""opensearch-py requires these packages for gRPC, but we use HTTP and never import them."""


@dataclass(frozen=True)
class Target:
    python: str = "3.13"
    platform: str | None = "aarch64-manylinux_2_28"
    """None is this machine, for running the bundles here."""


@dataclass(frozen=True)
class Bundles:
    dependencies: Path
    code: Path


def build_bundles(target: Target) -> Bundles:
    """Builds only what has changed since the last call."""
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]["lambda"]
    sources = {
        Path(package, path.relative_to(folder)): path.read_bytes()
        for package, folder in _PACKAGES.items()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    recipe = [Path(__file__).read_bytes(), str(target).encode()]
    dependencies = _cached_zip(
        "dependencies",
        [*recipe, str(requirements).encode(), _LOCK.read_bytes()],
        lambda folder: _install(requirements, target, folder / "python"),
        target,
    )
    code = _cached_zip(
        "code",
        [*recipe, *(bytes(name) + b"\0" + content for name, content in sources.items())],
        lambda folder: _write(sources, folder),
        target,
    )
    return Bundles(dependencies, code)


def _cached_zip(kind: str, inputs: Iterable[bytes], fill: Callable[[Path], None], target: Target) -> Path:
    digest = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in inputs)).hexdigest()
    path = CACHE / f"{kind}-{digest[:16]}.zip"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                folder = Path(scratch, "contents")
                fill(folder)
                _compile(target, folder)
                _zip(folder, Path(scratch, "bundle.zip")).replace(path)
    return path


def _install(requirements: list[str], target: Target, folder: Path) -> None:
    command = [
        find_uv_bin(),
        "pip",
        "install",
        "--quiet",
        "--python",
        sys.executable,
        "--target",
        str(folder),
    ]
    command += ["--python-version", target.python, "--only-binary", ":all:", "--constraints", _LOCK.name]
    if target.platform:
        command += ["--python-platform", target.platform]
    result = subprocess.run([*command, *requirements], cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        raise ConfigurationError(
            f"The functions' dependencies could not be installed: {result.stderr.strip()}"
        )
    for unused in [path for pattern in _UNUSED for path in folder.glob(pattern)]:
        shutil.rmtree(unused)
    (folder / "olefile" / "olefile2.py").unlink(missing_ok=True)  # for Python 2, and does not compile
    # Console scripts name this machine's Python, and RECORD files hold their hashes.
    shutil.rmtree(folder / "bin")
    for record in folder.glob("*.dist-info/RECORD"):
        record.unlink()


def _write(sources: dict[Path, bytes], folder: Path) -> None:
    for name, content in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.replace(b"\r\n", b"\n") if name.suffix == ".sh" else content)


def _compile(target: Target, folder: Path) -> None:
    """Lambda cannot cache bytecode, so without ours every cold start compiles what it imports."""
    # uv finds that version of Python, or fetches it. pyenv offers it only when asked.
    python = [find_uv_bin(), "run", "--no-project", "--isolated", "--python", target.python, "python", "-I"]
    # A zip file does not keep the times that ordinary bytecode is checked against.
    options = ["-q", "--invalidation-mode", "unchecked-hash", "-s", str(folder)]
    result = subprocess.run(
        [*python, "-W", "ignore", "-m", "compileall", *options, str(folder)],
        env=os.environ | {"PYENV_VERSION": target.python},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise ConfigurationError(
            f"The functions could not be compiled, which takes Python {target.python} on the path or a way "
            f"for uv to fetch it: {(result.stdout or result.stderr).strip()}"
        )


def _zip(folder: Path, path: Path) -> Path:
    """With fixed times and modes, so that the same contents deploy as "no change"."""
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(file for file in folder.rglob("*") if file.is_file()):
            entry = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            entry.create_system = 3
            entry.external_attr = (0o100755 if file.suffix == ".sh" else 0o100644) << 16
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED, compresslevel=1)
    return path
