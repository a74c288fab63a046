"""Sentences of real pages, as they stand and with one figure changed to one that is not on the page."""

import random
import re
from collections.abc import Iterator

from benchmarks.citations.bench import PDF_SETS, Bench, Results, share
from pincite.models.answers import Answer
from pincite.models.pages import Page
from pincite.text.sentences import sentence_spans

_PER_DOCUMENT = 6
_FIGURE = re.compile(r"(?<![\w.,\[])\d+(?:[.,]\d+)*(?![\w\]])")


def measure(bench: Bench) -> Results:
    chance = random.Random(bench.seed)
    kept, changed = [], []
    for name in PDF_SETS:
        with bench.library(name) as library:
            for document in library.list():
                pages = library.pages(document.id)
                some = chance.sample(pages, min(len(pages), 30))
                found = [(page, sentence) for page in some for sentence in _sentences(page)]
                for _, sentence in chance.sample(found, min(len(found), _PER_DOCUMENT)):
                    answer = library.check(sentence, documents=document.id)
                    cited = {number for each in answer.cited_pages for number in each.pages}
                    holds = any(sentence in page.text for page in pages if page.page_number in cited)
                    kept.append(
                        bench.note(is_supported(answer) and holds, "kept", sentence, *details(answer))
                    )
                found = [(page, sentence) for page, sentence in found if _FIGURE.search(sentence)]
                for page, sentence in chance.sample(found, min(len(found), _PER_DOCUMENT)):
                    false = with_new_figure(
                        sentence, chance.choice([*_FIGURE.finditer(sentence)]), page.text, chance
                    )
                    if not any(false in each.text for each in pages):
                        answer = library.check(false, documents=document.id)
                        changed.append(
                            not bench.note(not is_supported(answer), "changed", sentence, *details(answer))
                        )
    yield "Real sentences that check as `supported` and cite a page that holds them", share(kept)
    yield "The same with one figure changed that still check as `supported`", share(changed)


def is_supported(answer: Answer) -> bool:
    return bool(answer.claims) and all(claim.support == "supported" for claim in answer.claims)


def details(answer: Answer) -> list[object]:
    claims = [
        (claim.text, claim.support, claim.support_score, claim.missing, claim.note) for claim in answer.claims
    ]
    return [*claims, *((each.page_number, each.quote, each.context) for each in answer.citations)]


def _sentences(page: Page) -> Iterator[str]:
    for region in page.regions:
        if region.type == "TEXT":
            text = page.text[
                region.start_position - page.start_position : region.end_position - page.start_position
            ]
            for start, end in sentence_spans(text):
                sentence = text[start:end]
                if 8 <= len(sentence.split()) <= 80 and sentence[0].isupper() and sentence.endswith("."):
                    yield sentence


def with_new_figure(sentence: str, figure: re.Match[str], page_text: str, chance: random.Random) -> str:
    """One digit changed, where that gives a figure which the page lacks; otherwise a digit added."""
    old, on_page = figure[0], set(re.findall(r"\d+(?:[.,]\d+)*", page_text))
    near = [
        old[:at] + digit + old[at + 1 :]
        for at in range(len(old))
        if old[at].isdigit()
        for digit in "123456789"
    ]
    new = chance.choice([each for each in near if each not in on_page] or [f"{old}73"])
    return sentence[: figure.start()] + new + sentence[figure.end() :]
