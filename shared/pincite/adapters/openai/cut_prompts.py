"""Whether a server read all of a prompt. One that cuts it says nothing, and its tokenizer is not at hand.

A low count of tokens is only a hint. The proof is that a longer prompt counts no more.
"""

from collections.abc import Callable
from dataclasses import replace

from pincite.answering.prompt_size import tokens_in
from pincite.ports.models import Prompt

_PADDING_TOKENS = 32
PADDING = " x" * _PADDING_TOKENS
_COUNTING_TOKENS = 16
"""The shortest reply that every service lets one ask for."""
_TRUSTED_SHARE = 0.75
"""Of our estimate. Ollama keeps under half of a prompt, which falls below this with any usual tokenizer."""
_LEAST_SHARE = 0.55
"""Without the proof, a count below this share is taken for a cut."""
_SHARE_STEP = 0.05
"""A proof stands for later prompts with the same instructions, whose share is the same to this step."""


class CutDetector:
    """For one model. It remembers what has been proved, since each proof costs a call."""

    def __init__(self) -> None:
        self._proved_whole: set[tuple[str, int]] = set()
        self._cut_at: int | None = None

    def is_cut(self, prompt: Prompt, read: int, count: Callable[[Prompt], int]) -> bool:
        """`read` is the server's count for `prompt`, and `count` fetches another's. 0 means unknown."""
        if read == self._cut_at:
            return True
        sent = tokens_in(prompt)
        kind = prompt.system, round(read / sent / _SHARE_STEP)
        if not read or read >= _TRUSTED_SHARE * sent or kind in self._proved_whole:
            return False
        padded = count(_padded(prompt))
        if not padded:
            return read < _LEAST_SHARE * sent
        if abs(padded - read) < _PADDING_TOKENS / 2:
            self._cut_at = read
            return True
        self._proved_whole.add(kind)
        return False


def _padded(prompt: Prompt) -> Prompt:
    """In the oldest turn, which is the first that a server drops."""
    first, *rest = prompt.messages
    messages = [replace(first, text=first.text + PADDING), *rest]
    return replace(prompt, messages=messages, max_tokens=_COUNTING_TOKENS)
