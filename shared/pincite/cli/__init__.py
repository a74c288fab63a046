"""The `pincite` command."""

import gc

from pincite.adapters.memory import collect_garbage_rarely


def main() -> None:
    collect_garbage_rarely(300_000)  # more objects than the imports and one question make
    from pincite.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # otherwise Python scans every object several times as it exits
