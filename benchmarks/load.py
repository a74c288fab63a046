"""Many clients chat with `pincite serve` on loopback while it ingests: errors, latency and memory."""

import argparse
import asyncio
import json
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path

import httpx
import psutil

from benchmarks.processes import serving

SEED_DOCUMENTS = 3
TURNS_PER_CONVERSATION = 4


@dataclass
class Tally:
    statuses: Counter[int] = field(default_factory=Counter)
    """An `error` event counts as its status, and a broken connection as 599."""
    seconds: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    pages_ingested: int = 0


async def ingest(client: httpx.AsyncClient, name: str, path: Path) -> int:
    """Returns the number of pages, once they can be searched."""
    target = (await client.post("v1/documents", json={"name": name})).raise_for_status().json()
    (await client.post(target["url"], files={"file": path.read_bytes()})).raise_for_status()
    while True:
        await asyncio.sleep(0.5)
        reply = await client.get(f"v1/documents/{target['document_id']}")
        if reply.status_code != 404 and reply.raise_for_status().json()["status"] != "processing":
            return int(reply.json()["total_pages"] or 0)


async def keep_ingesting(client: httpx.AsyncClient, paths: Sequence[Path], tally: Tally) -> None:
    for number, path in enumerate(cycle(paths)):
        tally.pages_ingested += await ingest(client, f"{number}/{path.name}", path)


async def keep_chatting(
    client: httpx.AsyncClient, number: int, questions: Sequence[str], until: float, tally: Tally
) -> None:
    chooser, conversation_id = random.Random(number), None
    headers = {"Accept": "text/event-stream"} if number % 2 else {}
    for turn in count(1):
        if (started := time.monotonic()) > until:
            return
        request = {"question": chooser.choice(questions), "conversation_id": conversation_id}
        try:
            reply = await client.post("v1/chat", json=request, headers=headers)
            result = json.loads(reply.text.rpartition("\ndata: ")[2])
        except httpx.TransportError:
            result = {"code": "broken", "status": 599}
        tally.statuses[result["status"] if "code" in result else 200] += 1
        tally.seconds.append(time.monotonic() - started)
        conversation_id = result.get("conversation_id") if turn % TURNS_PER_CONVERSATION else None


async def watch_memory(server: psutil.Process, tally: Tally) -> None:
    while True:
        tally.megabytes.append(server.memory_info().rss / 1e6)
        await asyncio.sleep(0.5)


async def measure(url: str, server: psutil.Process, folder: Path, clients: int, seconds: float) -> Tally:
    paths = sorted((folder / "pdfs").glob("*.pdf"), key=lambda path: path.stat().st_size)
    questions = [
        json.loads(line)["question"] for line in (folder / "questions.jsonl").read_text().splitlines()
    ]
    seed, rest = paths[len(paths) // 2 :][:SEED_DOCUMENTS], paths[: len(paths) // 2]
    tally = Tally()
    async with httpx.AsyncClient(
        base_url=url, timeout=300, limits=httpx.Limits(keepalive_expiry=2)
    ) as client:
        await asyncio.gather(*(ingest(client, path.name, path) for path in seed))
        beside = asyncio.gather(keep_ingesting(client, rest, tally), watch_memory(server, tally))
        until = time.monotonic() + seconds
        await asyncio.gather(*(keep_chatting(client, n, questions, until, tally) for n in range(clients)))
        if beside.done():
            beside.result()
        beside.cancel()
        await asyncio.gather(beside, return_exceptions=True)
    return tally


def report(tally: Tally) -> None:
    quarter = len(tally.megabytes) // 4
    peaks = [max(tally.megabytes[n * quarter : (n + 1) * quarter]) for n in range(4)]
    percentiles = statistics.quantiles(tally.seconds, n=20)
    rows = {
        "Answers": tally.statuses[200],
        "Errors, by status": {s: n for s, n in tally.statuses.items() if s != 200} or "none",
        "Seconds an answer: median, 95th percentile": f"{percentiles[9]:.1f}, {percentiles[18]:.1f}",
        "Pages ingested meanwhile": tally.pages_ingested,
        "Server's peak MB in each quarter of the run": ", ".join(f"{peak:.0f}" for peak in peaks),
    }
    print(
        "| Measure | Result |\n|---|---|",
        *(f"| {name} | {value} |" for name, value in rows.items()),
        sep="\n",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PINCITE_")}
        with serving(inherited | {"PINCITE_HOME": home, "PINCITE_OCR": "off"}) as (server, url):
            folder = arguments.data / "financebench"
            report(asyncio.run(measure(url, server, folder, arguments.clients, arguments.seconds)))


if __name__ == "__main__":
    main()
