"""WordLlama: a text's vector is the sum of its tokens' fixed vectors."""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from pincite.adapters.local_models.tensors import mapped_tensors
from pincite.adapters.local_models.vectors import normalized
from pincite.errors import ConfigurationError
from pincite.ports.memo import Memo, once
from pincite.ports.models import Vector
from pincite.text.vocabulary import FUNCTION_WORDS
from pincite.text.words import letter_runs

_MOST_CHARACTERS = 20_000


class WordLlamaEmbedder:
    """Reads the files in WordLlama's wheel itself, since importing that package takes seconds."""

    name = "wordllama"

    def __init__(self) -> None:
        self._tokens = Memo(self._content_tokens)

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        return [self._embed(text, _wide_weights()) for text in texts]

    def embed_query(self, text: str) -> Vector:
        return self._embed(text, _weights())

    def _embed(self, text: str, weights: NDArray[np.floating]) -> Vector:
        text = text[:_MOST_CHARACTERS]
        tokens = list(chain.from_iterable(map(self._tokens.__getitem__, text.split())))
        tokens = tokens or self._tokenize([text.encode(errors="ignore").decode()])
        return normalized(weights.take(tokens, axis=0).sum(axis=0, dtype=np.float32))

    def _content_tokens(self, word: str) -> list[int]:
        """Leaves out figures, punctuation and function words, which would outweigh a table's few words."""
        return self._tokenize([part for part in letter_runs(word) if part not in FUNCTION_WORDS])

    def _tokenize(self, parts: list[str]) -> list[int]:
        return [token.id for part in parts for token in _tokenizer().model.tokenize(f"▁{part}")]


# These take about 60 MB, so all the libraries of a process share them.
@once
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_file(str(_bundled("tokenizers/l2_supercat_tokenizer_config.json")))


@once
def _weights() -> NDArray[np.float16]:
    return mapped_tensors(_bundled("weights/l2_supercat_256.safetensors"))["embedding.weight"]


@once
def _wide_weights() -> NDArray[np.float32]:
    """32-bit floats are quicker to sum, but converting them does not pay for one question."""
    return _weights().astype(np.float32)


def _bundled(name: str) -> Path:
    spec = find_spec("wordllama")
    if not (spec and spec.origin and (path := Path(spec.origin).parent / name).is_file()):
        raise ConfigurationError(f"The wordllama package lacks {name}: reinstall Pincite.")
    return path
