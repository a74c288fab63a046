"""The Files port on a folder."""

import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

from filelock import FileLock

from pincite.adapters.embedded.disk import disk_error
from pincite.errors import NotFoundError
from pincite.ports.stores import FileInfo, content_of

# Any key must become a path inside the folder, on any file system. So capitals are escaped too (some
# ignore case), a folder ends in "@" (keys "a" and "a/b" can both exist), and a long name runs on
# through folders that end in "+".
_UNSAFE = re.compile(rb"[^a-z0-9_.-]|^\.|\.$|(?<=\.)\.")
_LONGEST_NAME = 200
TEMPORARY = ".tmp"
_IDENTITY = ".identity"
_SWAP_LOCK = ".swap.lock"


class FolderFiles:
    def __init__(self, root: Path) -> None:
        self._root = root

    def write(self, key: str, content: bytes | Path) -> None:
        target = self.path(key)
        with self._temporary() as temporary:
            if isinstance(content, bytes):
                temporary.write_bytes(content)
                _stamp(temporary)
            elif content.parent.name == TEMPORARY:
                # It was fetched from a store like this one, which never changes a file in place, so a link is
                # safe.
                link_or_copy(content, temporary)
            else:
                shutil.copyfile(content, temporary)
                _stamp(temporary)
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            while True:
                # Another process may prune the folder between these two calls.
                with suppress(FileNotFoundError):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    temporary.replace(target)
                    return
                temporary.stat()

    def swap(self, key: str, expected: bytes | None, content: bytes) -> bool:
        with self._naming_faults(self._root), FileLock(self._root / _SWAP_LOCK):
            if is_expected := content_of(self, key) == expected:
                self.write(key, content)
            return is_expected

    def read(self, key: str) -> bytes:
        try:
            return self.path(key).read_bytes()
        except FileNotFoundError:
            raise NotFoundError(f"{key} is not stored.") from None

    @contextmanager
    def fetch(self, key: str) -> Iterator[tuple[Path, FileInfo]]:
        with self._temporary() as temporary:
            try:
                link_or_copy(self.path(key), temporary)
            except FileNotFoundError:
                raise NotFoundError(f"{key} is not stored.") from None
            yield temporary, _info(key, temporary)

    def stat(self, key: str) -> FileInfo | None:
        try:
            return _info(key, self.path(key))
        except FileNotFoundError:
            return None

    def list(self, prefix: str) -> Iterator[FileInfo]:
        for folder, subfolders, names in os.walk(self.path(f"{prefix}x").parent):
            subfolders[:] = [name for name in subfolders if name.endswith(("@", "+"))]
            for path in (Path(folder, name) for name in names if not name.startswith(".")):
                escaped = path.relative_to(self._root).as_posix().replace("+/", "").replace("@/", "/")
                with suppress(FileNotFoundError):
                    yield _info(unquote(escaped, errors="surrogatepass"), path)

    def delete(self, keys: Iterable[str]) -> None:
        for path in map(self.path, keys):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                for folder in path.relative_to(self._root).parents[:-1]:
                    (self._root / folder).rmdir()

    def identity(self) -> str:
        # The identity is a file's name and not its content, so that nobody can see it half written.
        folder = self._root / _IDENTITY
        if not any(folder.glob("*")):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / uuid4().hex).touch()
        return min(path.name for path in folder.glob("*"))

    def clear_abandoned(self) -> None:
        """Removes the temporary files of processes that were killed."""
        for path in (self._root / TEMPORARY).glob("*"):
            pid = path.name.partition("-")[0]
            if pid.isdecimal() and not _is_running(int(pid)):
                path.unlink(missing_ok=True)

    def path(self, key: str) -> Path:
        escaped = [
            _UNSAFE.sub(lambda found: b"%%%02X" % found[0][0], part.encode(errors="surrogatepass")).decode()
            for part in key.split("/")
        ]
        cut = ["+/".join(_slices(part)) for part in escaped]
        return self._root / "@/".join(cut)

    @contextmanager
    def _temporary(self) -> Iterator[Path]:
        path = self._root / TEMPORARY / f"{os.getpid()}-{uuid4().hex}"
        try:
            with self._naming_faults(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                yield path
        finally:
            with suppress(OSError):
                path.unlink()

    @contextmanager
    def _naming_faults(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.filename and not error.filename2 and not Path(error.filename).is_relative_to(self._root):
                raise  # the fault is with the caller's own file
            raise disk_error(path, error) from error


def _slices(name: str) -> list[str]:
    """Cuts a name into pieces that any file system takes. None starts with a dot, which would hide it."""
    return re.findall(rf".{{1,{_LONGEST_NAME}}}\.?", name) or [""]


def link_or_copy(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except FileNotFoundError:
        if not (source.exists() and target.parent.exists()):
            raise
        link_or_copy(source, target)  # Linux refuses to link a file that is replaced during the call
    except OSError:
        shutil.copy2(source, target)


def _stamp(path: Path) -> None:
    """Sets an exact time, since the kernel's is too coarse to tell two quick writes of one size apart."""
    now = time.time_ns()
    os.utime(path, ns=(now, now))


def _info(key: str, path: Path) -> FileInfo:
    status = path.stat()
    return FileInfo(key, status.st_size, f"{status.st_size}-{status.st_mtime_ns}")


def _is_running(pid: int) -> bool:
    if os.name != "posix":
        return True
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
