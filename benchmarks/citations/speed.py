"""CPU time to cite a five-sentence answer, beside pypdf's for one page, and to check a long text."""

import random
from statistics import fmean
from time import process_time

from pypdf import PdfReader

from benchmarks.citations.bench import Bench, Results
from pincite import Pincite
from pincite.answering.writing.answerer import cited_reply
from pincite.text.sentences import sentence_spans
from pincite.toolbox.loading import load_passages

_QUESTIONS = 30
_LONG_TEXT = 20_000


def measure(bench: Bench) -> Results:
    citing, extracting = [], []
    with bench.library("financebench") as library:
        for question in bench.records("financebench/questions.jsonl")[:_QUESTIONS]:
            sources = library.search(question["question"], documents=question["document"])
            reply = " ".join(
                f"{_reworded(source.content)} [{at}]." for at, source in enumerate(sources[:5], 1)
            )
            started = process_time()
            cited_reply(reply, load_passages(library.services.files, sources), "", "cited", library.settings)
            citing.append(process_time() - started)

            pages = PdfReader(bench.data / "financebench/pdfs" / question["document"]).pages
            page = pages[sources[0].pages[0] - 1]
            started = process_time()
            page.extract_text()
            extracting.append(process_time() - started)
    ours, theirs = fmean(citing) * 1000, fmean(extracting) * 1000
    yield (
        "Citing five sentences (loading the pages too), against pypdf on one page",
        f"{ours:.0f} ms, {theirs:.0f} ms",
    )
    replies = [each["reply"] for each in bench.records("answers/answers.jsonl")]
    with bench.library("financebench") as library:
        texts = {
            "prose": _prose(library, random.Random(bench.seed)),
            "written answers": [each for each in replies if "NO_ANSWER" not in each],
        }
        library.search("warm")
        for name, pieces in texts.items():
            started = process_time()
            library.check("\n\n".join(pieces)[:_LONG_TEXT])
            seconds = process_time() - started
            yield (
                f"`check` of {_LONG_TEXT:,} characters of {name}, against all the filings",
                f"{seconds:.1f} s",
            )


def _prose(library: Pincite, chance: random.Random) -> list[str]:
    """Reworded sentences from all over the longest filing."""
    pages = library.pages(max(library.list(), key=lambda each: each.chunk_count).id)
    lines = [line for page in pages for line in page.text.split("\n") if "\t" not in line and len(line) > 200]
    return [f"{_reworded(line)}." for line in chance.sample(lines, len(lines))]


def _reworded(passage: str) -> str:
    """Its longest sentence or row less every fifth word, so that it is not found word for word."""
    pieces = [line[start:end] for line in passage.split("\n") for start, end in sentence_spans(line)]
    words = max(pieces, key=len).split()[:40]
    return " ".join(word for at, word in enumerate(words, 1) if at % 5).rstrip(".")
