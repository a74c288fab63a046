"""Detects HTML nested so deeply that parsing would take minutes: each new block scans all the open ones."""

import re
from itertools import accumulate

_DEEPEST = 10_000
_BLOCK = re.compile(
    r"<(/?)(?:article|aside|blockquote|center|details|div|dl|fieldset|figure|footer|header|main|menu|nav|ol"
    r"|section|ul)(?=[\s/>])",
    re.IGNORECASE,
)
"""The block tags that can nest in themselves, and that no later tag closes implicitly."""


def is_nested_too_deeply(html: str) -> bool:
    steps = (-1 if closes else 1 for closes in _BLOCK.findall(html))
    return max(accumulate(steps, lambda depth, step: max(depth + step, 0)), default=0) > _DEEPEST
