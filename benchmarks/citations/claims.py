"""Claims that people labelled, each given to `check` with its own source as a Markdown file."""

import hashlib
import random
from statistics import fmean

from benchmarks.citations.bench import Bench, Results, share
from benchmarks.citations.sentences import details, is_supported

SETS = ("findver", "summedits", "faithbench")


def measure(bench: Bench) -> Results:
    false_passes: list[bool] = []
    reds: dict[str, list[bool]] = {"supported": [], "unsupported": []}
    for name in SETS:
        records = bench.records(f"claims/{name}.jsonl")
        folder = bench.homes / f"{name}-sources"
        folder.mkdir(parents=True, exist_ok=True)
        for record in records:
            (folder / file_name(record["source"])).write_text(record["source"], encoding="utf-8")
        passes: dict[str, list[bool]] = {"supported": [], "unsupported": []}
        random.Random(bench.seed).shuffle(records)
        with bench.library(name, folder) as library:
            for record in records[: bench.sample]:
                answer = library.check(
                    record["claim"], documents=file_name(record["source"]), model=bench.judge_model
                )
                passes[record["label"]].append(passed := is_supported(bench.judged(answer)))
                reds[record["label"]].append(is_red := any(c.support == "unsupported" for c in answer.claims))
                bench.note(
                    not (is_red if record["label"] == "supported" else passed),
                    record["id"],
                    record["label"],
                    *details(answer),
                )
        true, false = passes["supported"], passes["unsupported"]
        false_passes += false
        accuracy = (fmean(true) + 1 - fmean(false)) / 2
        yield (
            f"{name}: balanced accuracy",
            f"{accuracy:.2f} (true pass {share(true)}, false pass {share(false)})",
        )
    yield "False claims that pass, over the three sets", share(false_passes)
    yield "True claims that are red; false ones", f"{share(reds['supported'])}; {share(reds['unsupported'])}"


def file_name(source: str) -> str:
    """Letters only, so that no name or year is found in it by chance."""
    return "".join(chr(97 + byte % 26) for byte in hashlib.sha256(source.encode()).digest()[:12]) + ".md"
