"""Runs the benchmarks of docs/benchmarks.md one after another, each in a process of its own."""

import argparse
import subprocess
import sys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="The folder of data sets; see docs/benchmarks.md.")
    folder = parser.parse_args().data
    if not folder:
        parser.error("name the folder of data sets: make bench DATA=folder")
    data = ["--data", folder]
    failed = []
    for name, *arguments in (
        ["search", *data],
        ["citations", *data],
        ["tables", *data],
        ["comparing", *data],
        ["reading", *data],
        ["ingest", *data],
        ["latency", *data],
        ["products", *data],
        ["products", "--scale"],
    ):
        print(f"\n# {name}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")


main()
