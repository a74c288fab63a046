import argparse
import logging
from pathlib import Path

from benchmarks import search
from benchmarks.search.accuracy import report_cited_pages, report_opensearch, report_recall
from benchmarks.search.bench import Bench
from benchmarks.search.planned import report_languages, report_planned
from benchmarks.search.speed import report_speed

REPORTS = {
    "recall": report_recall,
    "cited-pages": report_cited_pages,
    "opensearch": report_opensearch,
    "speed": report_speed,
}
WITH_A_MODEL = {"planned": report_planned, "languages": report_languages}


def main() -> None:
    parser = argparse.ArgumentParser(description=search.__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--scratch", type=Path, default=Path(".cache/search"))
    parser.add_argument("--only", choices=REPORTS | WITH_A_MODEL, action="append")
    parser.add_argument("--model", help=f"A language model, for: {', '.join(WITH_A_MODEL)}.")
    parser.add_argument("--minilm", action="store_true", help="Also MiniLM: 40 minutes until it is cached.")
    parser.add_argument("--reuse", action="store_true", help="Keep the libraries of the last run.")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    embedders = ["wordllama", *["minilm"] * arguments.minilm]
    bench = Bench(arguments.data, arguments.scratch, embedders, arguments.reuse, arguments.model)
    for name in arguments.only or (WITH_A_MODEL if arguments.model else REPORTS):
        (REPORTS | WITH_A_MODEL)[name](bench)


if __name__ == "__main__":
    main()
