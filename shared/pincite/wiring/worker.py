"""One process of the local pool. It reads its settings from its input, and lives until that closes."""

import os
import signal
import sys
import threading

from pincite.adapters.embedded.worker import work_forever
from pincite.adapters.memory import collect_garbage_rarely
from pincite.models.access import ADMINISTRATOR
from pincite.settings import Settings
from pincite.wiring.local import local_services


def _main() -> None:
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    services = local_services(Settings.model_validate_json(sys.stdin.readline()), ADMINISTRATOR)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    work_forever(services)


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    # Every step survives being killed, so there is nothing to wait for.
    os._exit(0)


if __name__ == "__main__":
    _main()
