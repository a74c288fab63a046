"""Replies that a capable model wrote: cited as `ask` would cite them, and given to `check`."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from benchmarks.citations.bench import Bench, Results, share
from benchmarks.citations.sentences import with_new_figure
from pincite import Answer, Pincite
from pincite.answering.writing.answerer import cited_reply
from pincite.models.answers import Claim
from pincite.models.chunks import Source
from pincite.toolbox.loading import load_passages

AMOUNT = re.compile(r"(?<![\w.,\[-])(?!(?:19|20)\d\d\b)\d+(?:[.,]\d+)*(?![\w\]])")
_MARKERS = re.compile(r" ?\[\d+\]")


def measure(bench: Bench) -> Results:
    records = [each for each in bench.records("answers/answers.jsonl") if "NO_ANSWER" not in each["reply"]]
    libraries = {name: bench.library(name) for name in {each["set"] for each in records}}
    for way, verify in (("replayed", _replayed), ("through `check`", _checked)):
        chance = random.Random(bench.seed)
        red, flagged, alterations = [], [], []
        for record in records:
            run = verify(bench, libraries[record["set"]], record)
            answer = bench.judged(run(record["reply"]))
            red.append(any(claim.support == "unsupported" for claim in answer.claims))
            flagged += [
                not bench.note(c.support == "supported", way, *_details(c, answer)) for c in answer.claims
            ]
            # Chosen from the word check's claims, so that the choice does not depend on a judge.
            plain = verify(replace(bench, judge_model=None), libraries[record["set"]], record)(
                record["reply"]
            )
            alterations += [(run, *each) for each in _alterations(record["reply"], plain, chance)]
        altered = []
        for run, reply, figure in chance.sample(alterations, min(bench.sample or 10**6, len(alterations))):
            holders = [
                claim for claim in bench.judged(run(reply)).claims if figure in AMOUNT.findall(claim.text)
            ]
            passes = all(claim.support == "supported" for claim in holders)
            altered.append(not bench.note(not passes, "altered", *map(repr, holders)))
        yield f"Answers, {way}: red", share(red)
        yield f"Answers, {way}: flagged claims", share(flagged)
        yield f"Answers, {way}: still `supported` with one figure altered", share(altered)


def _replayed(bench: Bench, library: Pincite, record: dict[str, Any]) -> Callable[[str], Answer]:
    passages = load_passages(
        library.services.files, [_source(library, record, each) for each in record["passages"]]
    )
    judge = bench.judge(library)
    return lambda reply: (
        cited_reply(
            reply, passages, "replay", "cited", library.settings, question=record["question"], judge=judge
        ).answer
    )


def _checked(bench: Bench, library: Pincite, record: dict[str, Any]) -> Callable[[str], Answer]:
    return lambda reply: library.check(reply, documents=record["document"], model=bench.judge_model)


def _source(library: Pincite, record: dict[str, Any], passage: dict[str, Any]) -> Source:
    """Today's chunk that comes closest to the passage that the model was shown."""
    stored = library.open(record["document"])
    chunks = [c for c in stored.files.passages(0, stored.chunk_count) if passage["page_number"] in c.pages]
    shown = set(passage["content"].split())
    chunk = min(chunks, key=lambda each: len(shown ^ set(each.content.split())))
    return Source(**vars(chunk), reference=f"{chunk.filename} (page {chunk.page_number})", relevance=0.5)


def _alterations(reply: str, answer: Answer, chance: random.Random) -> Iterator[tuple[str, str]]:
    """For each claim with a figure other than a year: the reply with a digit changed, and that figure."""
    figures = iter(AMOUNT.finditer(reply))
    for claim in answer.claims:
        texts = AMOUNT.findall(_MARKERS.sub("", claim.text))
        found = [each for text in texts if (each := next((f for f in figures if f[0] == text), None))]
        if found:
            old = chance.choice(found)
            altered = with_new_figure(reply, old, reply, chance)
            yield altered, altered[old.start() : len(altered) - (len(reply) - old.end())]


def _details(claim: Claim, answer: Answer) -> list[object]:
    quotes = [answer.citations[number - 1] for number in claim.citations]
    verdict = claim.support, claim.support_score, claim.missing, claim.note
    return [claim.text, verdict, *((each.quote[:250], each.context[-150:]) for each in quotes)]
