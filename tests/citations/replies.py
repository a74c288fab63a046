"""Model-written replies in many styles and languages, with the passages that they answer from."""

from pathlib import Path
from typing import NamedTuple

from pincite.answering.writing.answerer import cited_reply
from pincite.settings.chat import ChatSettings
from tests.support.papers import Paper

_GUIDE = {
    2: "An adult ticket costs 12 euros. Children under 6 travel free.",
    4: "The first ferry leaves the North Pier at 06:40. The crossing takes 50 minutes. "
    "The last return is at 21:15.",
    7: "Bicycles cost 4 euros. Dogs ride free but must be kept on a lead.",
    9: "Sailings are cancelled when the wind exceeds 45 knots, as the harbour study [3] recommends. "
    "In the timetable feed, slots[2] holds the evening sailing.",
    11: "Tickets can be changed online. Refunds are given up to 24 hours before departure.",
    12: "The café on deck B is open from 07:00 to 19:00. It takes cards only.",
    15: ("The fleet", "Vessel\tLength (m)\tPassengers\nAurora\t62\t310\nSkua\t48\t180"),
}
_HARBOUR = {
    2: "Parking costs 8 euros a day. The car park has 140 spaces.",
    6: "The ticket office opens at 06:00. Lockers cost 2 euros.",
}


class Sample(NamedTuple):
    language: str
    pages: set[str]
    text: str


def passages():
    guide = Paper(*(_GUIDE.get(page, "Notes.") for page in range(1, 16)))
    harbour = Paper(*(_HARBOUR.get(page, "Notes.") for page in range(1, 7)), name="harbour.pdf")
    shown = [guide.passage(*pages) for pages in ((4,), (7,), (2,), (11, 12), (15,), (9,))]
    return [*shown, harbour.passage(2), harbour.passage(6)]


def samples():
    found = []
    for block in Path(__file__).with_name("replies.txt").read_text(encoding="utf-8").split("\n=== ")[1:]:
        label, _, text = block.partition("\n")
        language, *pages = label.split()
        found.append(Sample(language, set(pages) - {"-"}, text.strip()))
    return found


def pages_shown_for(text):
    answer = cited_reply(text, passages(), "model", "cited", ChatSettings()).answer
    prefixes = {"guide.pdf": "", "harbour.pdf": "h"}
    return {f"{prefixes[each.filename]}{page}" for each in answer.cited_pages for page in each.pages}
