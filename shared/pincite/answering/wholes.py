"""Recognises English questions about all of a document or table, for when no judge has said."""

import re

from pincite.text.words import YEAR

_LIST_OR_SUMMARY = re.compile(
    r"(?:^|[.?!:,] )\W*(?:(?:please|(?:can|could|would) you) )*"
    r"(?:list(?! price)|enumerate|sum up|outline|recap|(?:summary|overview)(?!:)"
    r"|(?:give|show|name|write|provide|make|tell|find|can I (?:get|have)"
    r"|I(?: need| want|['’]d like| would like))"
    r"(?: me| us)?(?: an?| the)?(?: \w+){0,2} (?:list|summary|overview|all|every)"
    r"|(?:what|which|who) (?:are|were) all|what is (?:this|it|(?:this|the) \w+) about\W*$)(?!\w)"
    r"|\b(?:summari[sz]e|tl;?dr|takeaways|(?:main|key) (?:points|findings))\b",
    re.IGNORECASE,
)
EVERY = re.compile(r"\b(?:all|every|each)(?: of)?(?: \w+)? (?:document|file|report)s?\b", re.IGNORECASE)
RECKONING = re.compile(
    r"\b(?:total|sum|altogether|in all|average|mean|median|(?:high|low|larg|small|bigg|cheap|heavi"
    r"|light|long|short|earli|lat)est|most|least|fewest|maximum|minimum|top|first|last)\b",
    re.IGNORECASE,
)
COUNTING = re.compile(r"\b(?:how many|number of|count)\b", re.IGNORECASE)
FILTERING = re.compile(
    r"\b(?:which \w+s|what \w+s|who|how many)\b.*\b(?:under|over|below|above|(?:more|less|\w+er) than"
    rf"|at least|at most) \W?(?!{YEAR}\b)\d",
    re.IGNORECASE,
)


def asks_for_a_list_or_summary(question: str) -> bool:
    return bool(_LIST_OR_SUMMARY.search(question))


def asks_over_rows(question: str) -> bool:
    """Whether answering from a table may need every row."""
    return any(each.search(question) for each in (RECKONING, COUNTING, FILTERING))
