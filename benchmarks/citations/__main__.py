"""How far citations can be trusted: `python -m benchmarks.citations --data DIR [PART...]`."""

import argparse
from pathlib import Path

from benchmarks.citations import (
    answers,
    cells,
    claims,
    extractive,
    quoting,
    replies,
    sentences,
    speed,
    wice,
    written,
)
from benchmarks.citations.bench import Bench

PARTS = {
    part.__name__.rpartition(".")[2]: part
    for part in (answers, written, claims, wice, sentences, cells, replies, quoting, extractive, speed)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(PARTS)}. Default: all.")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--homes", type=Path, default=Path(".cache/citations"))
    parser.add_argument("--seed", type=int, default=0, help="Chooses the sample of sentences and cells.")
    parser.add_argument("--misses", action="store_true", help="Print each miss to standard error.")
    parser.add_argument(
        "--judge", metavar="MODEL", help="Judges `answers` and `claims`. Default: words alone."
    )
    parser.add_argument(
        "--sample", type=int, help="How many of each set of `claims`, and of altered answers."
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part named {unknown.pop()}")
    bench = Bench(
        arguments.data, arguments.homes, arguments.seed, arguments.misses, arguments.judge, arguments.sample
    )
    print("| Measure | Result |\n|---|---|")
    for name in arguments.parts or PARTS:
        for measure, result in PARTS[name].measure(bench):
            print(f"| {measure} | {result} |", flush=True)
    if bench.judge_model:
        print(f"| Calls that the judge did not answer in full | {len(bench.unjudged)} |")


if __name__ == "__main__":
    main()
