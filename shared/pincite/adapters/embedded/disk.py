"""Turning the system's disk errors into messages for a user."""

import errno
import os
import shutil
import sqlite3
from pathlib import Path

from pincite.errors import BusyError, UnavailableError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def nearest_folder(path: Path) -> Path:
    """The path if it is a folder, or else its nearest existing parent."""
    return next(each for each in (path, *path.parents) if os.access(each, os.F_OK) and each.is_dir())


def disk_error(path: Path, error: OSError | sqlite3.OperationalError) -> UnavailableError:
    """Finds the real cause, since SQLite only says "disk I/O error" or "unable to open database file"."""
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return BusyError(f"Another process is keeping {path} locked: try again.")
    folder = nearest_folder(path)
    present = (each for each in (folder, path) if os.access(each, os.F_OK))
    if closed := next((each for each in present if not os.access(each, os.W_OK)), None):
        return UnavailableError(
            f"{closed} is read-only, and even a search writes there: "
            "make it writable, or set PINCITE_HOME to a copy that is."
        )
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or getattr(error, "errno", None) in _NO_ROOM:
        return UnavailableError(
            f"The disk of {folder} takes no more ({shutil.disk_usage(folder).free // 10**6:,} MB free): "
            "free some space or raise the quota, then try again."
        )
    return UnavailableError(f"{path} could not be used: {getattr(error, 'strerror', None) or error}.")
