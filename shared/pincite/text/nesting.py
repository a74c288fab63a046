"""HTML that would take minutes to parse: the parser looks through all open blocks at each new one."""

import re
from itertools import accumulate

_DEEPEST = 10_000
_BLOCK = re.compile(
    r"<(/?)(?:article|aside|blockquote|center|details|div|dl|fieldset|figure|footer|header|main|menu|nav|ol"
    r"|section|ul)(?=[\s/>])",
    re.IGNORECASE,
)
"""Those that nest in themselves, and that no later tag ends unasked."""


def is_nested_too_deeply(html: str) -> bool:
    steps = (-1 if closes else 1 for closes in _BLOCK.findall(html))
    return max(accumulate(steps, lambda depth, step: max(depth + step, 0)), default=0) > _DEEPEST
