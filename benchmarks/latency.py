"""How long a user waits with the default settings: a whole `ask` or `list`, and an answer from a warm server.

Each FinanceBench question is asked once, of its own filing. For one core, start this with `taskset -c 0`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import httpx
import psutil

from benchmarks.processes import children_seconds, serving

_LIST_RUNS = 9
_WARM_UP = "How many employees are there?"
"""Loads the models, and fetches the cross-encoder if need be."""
Timing = tuple[float, float]
"""Wall seconds and CPU seconds."""


def command(*arguments: object) -> Timing:
    started, before = time.perf_counter(), children_seconds()
    subprocess.run([sys.executable, "-m", "pincite", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started, children_seconds() - before


def request(server: psutil.Process, client: httpx.Client, question: str, document: str) -> Timing:
    started, before = time.perf_counter(), sum(server.cpu_times()[:2])
    client.post("v1/chat", json={"question": question, "documents": [document]}).raise_for_status()
    return time.perf_counter() - started, sum(server.cpu_times()[:2]) - before


def report(name: str, timings: Sequence[Timing]) -> None:
    cells = (f"{statistics.median(each):.2f}; {max(each):.2f}" for each in zip(*timings, strict=True))
    print(f"| {name} | {len(timings)} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--home", type=Path, default=Path(".cache/latency"), help="Kept between runs.")
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth filing.")
    arguments = parser.parse_args()
    folder = arguments.data / "financebench"
    paths = {path.name: path for path in sorted((folder / "pdfs").glob("*.pdf"))[:: arguments.every]}
    records = map(json.loads, (folder / "questions.jsonl").read_text().splitlines())
    questions = [(each["question"], each["document"]) for each in records if each["document"] in paths]

    for name in [name for name in os.environ if name.startswith("PINCITE_")]:
        del os.environ[name]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    os.environ["PINCITE_HOME"] = str(arguments.home)
    if not arguments.home.exists():
        adding = [sys.executable, "-m", "pincite", "add", *paths.values()]
        subprocess.run(adding, env=os.environ | {"PINCITE_OCR": "off"}, check=True, capture_output=True)
    command("ask", _WARM_UP, "-d", questions[0][1])

    print("| | Runs | Seconds: median; worst | CPU seconds: median; worst |\n|---|---|---|---|")
    report("`pincite list`", [command("list") for _ in range(_LIST_RUNS)])
    report("`pincite ask`", [command("ask", question, "-d", document) for question, document in questions])
    with serving(os.environ) as (server, url), httpx.Client(base_url=url, timeout=60) as client:
        request(server, client, _WARM_UP, questions[0][1])
        report("A warm `serve`", [request(server, client, *each) for each in questions])


if __name__ == "__main__":
    main()
