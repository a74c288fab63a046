"""Detecting a server that silently cuts a prompt to fit its context.

We lack its tokenizer, so a low token count is only a hint. The proof is that a padded prompt counts no more.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pincite.answering.prompt_size import tokens_in, tokens_of
from pincite.ports.models import Message, Prompt

_PADDING_TOKENS = 32
PADDING = " x" * _PADDING_TOKENS
_COUNTING_TOKENS = 16
"""The lowest `max_tokens` that every service accepts."""
_TRUSTED_SHARE = 0.75
"""A count above this share of our estimate is trusted. When Ollama cuts a prompt, it keeps under half."""
_LEAST_SHARE = 0.55
"""If the padded prompt cannot be counted, a count below this share is taken for a cut."""
_SHARE_STEP = 0.05
"""One proof covers later prompts with the same instructions and the same share, rounded to this step."""
_ROUNDS_REMEMBERED = 1000


@dataclass(frozen=True)
class _Round:
    """A prompt that was read whole. The next prompt of its tool loop is judged by what it adds."""

    read: int = 0
    text: int = 0
    pictures: int = 0
    """`text` and `pictures` are our estimates of their tokens."""
    text_share: float = 1
    """The lowest ratio of counted to estimated tokens that this loop's text has shown."""


class CutDetector:
    """For one model. It remembers what has been proved, since each proof costs a call."""

    def __init__(self) -> None:
        self._proved_whole: set[tuple[str, int]] = set()
        self._cut_at: int | None = None
        self._picture_share = 1.0
        self._rounds: dict[int, _Round] = {}

    def is_cut(self, prompt: Prompt, read: int, count: Callable[[Prompt], int]) -> bool:
        """`read` is the server's token count for `prompt`, or 0 if unknown. `count` asks it for another's."""
        if not read or read == self._cut_at:
            return bool(read)
        last = self._rounds.get(_key(replace(prompt, messages=prompt.messages[:-2])), _Round())
        pictures = sum(tokens_of(each) for message in prompt.messages for each in message.pictures)
        this = _Round(read, tokens_in(prompt) - pictures, pictures, last.text_share)
        more_read, more_text, more_pictures = (
            read - last.read,
            this.text - last.text,
            pictures - last.pictures,
        )
        expected = more_text * last.text_share + more_pictures * self._picture_share
        if more_read < _TRUSTED_SHARE * expected:
            kind = prompt.system, round(read / (this.text + pictures) / _SHARE_STEP)
            if (last.read or kind not in self._proved_whole) and self._proves_cut(prompt, this, kind, count):
                return True
            if more_pictures:  # some models count a picture as a few hundred tokens, whatever its size
                left = max(more_read - more_text * last.text_share, 0)
                self._picture_share = min(self._picture_share, left / more_pictures)
            elif more_read > 0:
                this = replace(this, text_share=more_read / more_text)
        if prompt.tools:
            if len(self._rounds) >= _ROUNDS_REMEMBERED:
                self._rounds.clear()
            self._rounds[_key(prompt)] = this
        return False

    def _proves_cut(
        self, prompt: Prompt, this: _Round, kind: tuple[str, int], count: Callable[[Prompt], int]
    ) -> bool:
        padded = count(_padded(prompt))
        if not padded:
            return this.read < _LEAST_SHARE * this.text
        if abs(padded - this.read) < _PADDING_TOKENS / 2:
            self._cut_at = this.read
            return True
        self._proved_whole.add(kind)
        return False


def _key(prompt: Prompt) -> int:
    return hash(repr((prompt.system, list(prompt.tools), list(prompt.messages))))


def _padded(prompt: Prompt) -> Prompt:
    """Pads the oldest turn, which is the first that a server drops."""
    first, *rest = prompt.messages
    messages = [Message(first.role, *first.parts, PADDING), *rest]
    return replace(prompt, messages=messages, max_tokens=_COUNTING_TOKENS)
