"""A small English model that reads a question beside a text, and says how well the text answers."""

import json
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tokenizers import Tokenizer

from pincite.adapters.cores import available_cores
from pincite.adapters.local_models.hub import fetch
from pincite.adapters.local_models.tensors import mapped_tensors
from pincite.errors import ConfigurationError, UnavailableError
from pincite.settings.search import CROSS_ENCODER

REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS = 256
_MOST_THREADS = 4
_TURN_SECONDS = 4
"""How long a question waits for those before it."""
_RETRY_SECONDS = 600


class CrossEncoder:
    """`source` is CROSS_ENCODER, or a folder with its three FILES. It is loaded on first use."""

    def __init__(self, source: str) -> None:
        self._source, self._turn = source, threading.Lock()
        self._logit: Callable[[str, str], float] | None = None
        self._failure, self._retry_at = "", -math.inf

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        # One question at a time gets the cores. Under heavy load, the others go without the model.
        if not self._turn.acquire(timeout=_TURN_SECONDS):
            raise UnavailableError("The cross-encoder is busy with other questions.")
        try:
            self._logit = logit = self._logit or self._load()
            with ThreadPoolExecutor(min(available_cores(), _MOST_THREADS)) as pool:
                logits = list(pool.map(lambda text: logit(query, text), texts))
        finally:
            self._turn.release()
        return [1 / (1 + math.exp(-each)) for each in logits]

    def _load(self) -> Callable[[str, str], float]:
        """Returns the function that scores a question and a text."""
        try:
            from pincite.adapters.local_models.bert import Bert
        except ImportError as error:  # a platform for which onnxruntime has no wheel
            raise UnavailableError(f"The cross-encoder needs onnxruntime ({error}).") from error
        config, vocabulary, weights = paths = self._paths()
        if missing := [path for path in paths if not path.is_file()]:
            raise ConfigurationError(f"The cross-encoder's folder {config.parent} has no {missing[0].name}.")
        try:
            bert = Bert(json.loads(config.read_bytes()), mapped_tensors(weights))
            tokenizer = Tokenizer.from_file(str(vocabulary))
            tokenizer.no_padding()
            tokenizer.enable_truncation(_MOST_TOKENS)
            bert.logit(tokenizer.encode("Does it run?", "It does."))
        except Exception as error:  # the libraries raise plain Exception
            raise ConfigurationError(
                f"{config.parent} does not hold a BERT cross-encoder ({type(error).__name__}: {error})."
            ) from error
        return lambda query, text: bert.logit(tokenizer.encode(query, text))

    def _paths(self) -> list[Path]:
        if self._source != CROSS_ENCODER:
            return [Path(self._source).expanduser() / name for name in FILES]
        if time.monotonic() >= self._retry_at:
            try:
                return [fetch(CROSS_ENCODER, name, REVISION) for name in FILES]
            except UnavailableError as error:
                self._failure, self._retry_at = str(error), time.monotonic() + _RETRY_SECONDS
        raise UnavailableError(
            f"{self._failure} Set PINCITE_CROSS_ENCODER to a folder that has it, or to off."
        )
