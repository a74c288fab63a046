"""What a form says with tick boxes, or with a bare yes or no."""

import re
from typing import NamedTuple

_BOX = re.compile(r"[☐☑☒]|(?<!\S)\[[ xX]\](?!\S)")
_YES, _NO = ("yes", "ja", "oui", "sí"), ("no", "nein", "non")


class Option(NamedTuple):
    text: str
    is_ticked: bool


def answer_in(cell: str) -> bool | None:
    """True or False for a cell that holds only a yes, a no, a tick or a cross. Otherwise None."""
    word = cell.strip("\ufe0f .").lower()
    return True if word in (*_YES, *"✓✔✅☑☒") else False if word in (*_NO, *"✗✘❌☐") else None


def options_in(text: str, question: str = "") -> list[Option]:
    """`question` is the sentence before, which a bare "Yes ☐ No ☒" answers."""
    boxes = [box not in ("☐", "[ ]") for box in _BOX.findall(text)]
    if not boxes:
        asked, mark, answer = text.rpartition("?")
        answer = answer.strip(" \t\n|.").lower()
        asked = asked + mark or question
        return [Option(asked, answer in _YES)] if asked.endswith("?") and answer in _YES + _NO else []
    first, *middle, last = (piece.strip(" \t\n|.:") for piece in _BOX.split(text))
    # The boxes stand before their labels if words follow the last one.
    labels = [*middle, last] if last else [first, *middle]
    if last:
        question = first or question
    elif (lead := first.rpartition(" "))[2].lower() in _YES + _NO:
        question, labels[0] = lead[0] or question, lead[2]
    options = list(map(Option, labels, boxes))
    if all(label.lower() in _YES + _NO for label in labels):
        return [Option(question, each.text.lower() in _YES) for each in options if each.is_ticked]
    return options
