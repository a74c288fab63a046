"""What a question's abbreviations stand for, in the documents' own words."""

import re
from collections import Counter
from collections.abc import Iterable

_ABBREVIATION = re.compile(r"\b(?:[A-Z]{3,5}|[A-Z]{1,2}&[A-Z])\b")
_JOINT = r"(?:,? (?:of |and |the )?|-)"
_LEAST_OCCURRENCES = 2
"""Words with the right initials often occur once by chance."""


def spelled_out(question: str, texts: Iterable[str]) -> dict[str, list[str]]:
    """Returns a glossary, such as {"R&D": ["research and development"]}."""
    text, found = " ".join(texts), {}
    for short in () if question.isupper() else _ABBREVIATION.findall(question):
        sides = (_JOINT.join(rf"{letter}[a-z]{{2,}}" for letter in side) for side in short.split("&"))
        pattern = re.compile(rf"\b{',? (?:and|&) '.join(sides)}\b", re.IGNORECASE)
        for wording, count in Counter(map(str.lower, pattern.findall(text))).most_common(1):
            if count >= _LEAST_OCCURRENCES or f"({short})" in text:
                found[short] = [wording]
    return found
