"""The `pincite` command."""

import gc

from pincite.adapters.memory import collect_garbage_rarely


def main() -> None:
    collect_garbage_rarely()  # before the imports, which make most of the objects
    from pincite.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # otherwise Python scans every object several times as it exits
