"""The child process: it answers one request at a time until its parent goes."""

import faulthandler
import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from pincite.adapters.memory import collect_garbage_rarely
from pincite.errors import DocumentError

_LONGEST_WAIT = 10**6
"""In seconds. A limit may be set to infinity, which the watchdog would refuse."""
_DEEPEST_CALLS = 30_000
"""Old web pages nest thousands of tags that they never close."""


class LockedError(Exception):
    pass


class UnreadableError(Exception):
    """The message finishes a sentence that begins "Reading it"."""


def serve() -> None:
    """A request of None closes the open file, and one without a task only loads its opener."""
    parent, memory = int(sys.argv[1]), int(sys.argv[2])
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # nothing that a library prints may reach the pipe
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    _cap_memory(memory)
    collect_garbage_rarely()
    sys.setrecursionlimit(_DEEPEST_CALLS)
    current = opened = None
    while True:
        try:
            request, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        # This watchdog is a C thread, so it works even while a library holds Python's lock.
        faulthandler.dump_traceback_later(min(seconds, _LONGEST_WAIT), exit=True)
        if current and (request is None or request[0] != opened):
            current.close()
            current = None
        reply = None
        if request:
            opened = request[0]
            current = current or resolve_name(opened[0])(*opened[1:])
            reply = _answer(current, *request[1:]) if request[1] else None
        pickled = pickle.dumps(reply)
        faulthandler.cancel_dump_traceback_later()
        replies.write(pickled)
        replies.flush()


def _answer(file: Any, task: str, arguments: tuple[object, ...]) -> tuple[str, object]:
    try:
        return "done", getattr(file, task)(*arguments)
    except LockedError:
        return "locked", None
    except UnreadableError as error:
        return "failed", str(error)
    except DocumentError as error:
        return "refused", str(error)
    except MemoryError:
        raise  # the parent starts a fresh child
    except Exception:
        return "failed", "failed because it is damaged"


def _die_with(parent: int) -> None:
    """A closed pipe ends an idle child; this ends one that is stuck inside a page."""
    if os.name == "posix":
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)


def _cap_memory(size: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # only Linux enforces it
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (size, size))
