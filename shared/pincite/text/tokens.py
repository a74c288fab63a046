"""About how many tokens a text takes. Each model has its own tokenizer, and none is at hand."""

import re

_TOKEN = re.compile(r"[A-Za-z]{1,7}|\d{1,2}|[\u00c0-\u052f]{1,3}|[^ ]")


def estimated_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))
