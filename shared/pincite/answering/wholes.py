"""Questions whose English words show that they are about all of something. A judge needs no such list."""

import re

_LIST_OR_SUMMARY = re.compile(
    r"(?:^|[.?!:] )\W*(?:(?:please|(?:can|could|would) you) )*"
    r"(?:list(?! price)|enumerate|summari[sz]e|sum up|outline|recap|tl;?dr|summary|overview"
    r"|(?:give|show|name|write|provide|make|tell|find|I (?:need|want))(?: me| us)?(?: an?| the)?(?: \w+)?"
    r" (?:list|summary|overview|all|every)"
    r"|(?:what|which|who) (?:are|were) (?:all|the (?:main|key) (?:points|findings|takeaways))"
    r"|what is (?:this|the) \w+ about\W*$)(?!\w)",
    re.IGNORECASE,
)
RECKONING = re.compile(
    r"\b(?:total|sum|altogether|average|mean|median|(?:high|low|larg|small|bigg|cheap|heavi|light|long|short"
    r"|earli|lat)est|most|least|fewest|maximum|minimum|top \d+)\b",
    re.IGNORECASE,
)
COUNTING = re.compile(r"\b(?:how many|number of|count)\b", re.IGNORECASE)
FILTERING = re.compile(
    r"\b(?:which|what|who|how many)\b.*\b(?:under|over|below|above|(?:more|less|fewer|\w+er) than|at least"
    r"|at most|between) \W?\d",
    re.IGNORECASE,
)


def asks_for_a_list_or_summary(question: str) -> bool:
    return bool(_LIST_OR_SUMMARY.search(question))


def asks_over_rows(question: str) -> bool:
    """If its answer is in a table, it may take every row."""
    return any(each.search(question) for each in (RECKONING, COUNTING, FILTERING))
