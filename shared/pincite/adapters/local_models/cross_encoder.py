"""A small English model that reads a question beside a text, and says how well the text answers."""

import json
import math
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from safetensors.numpy import load_file
from threadpoolctl import ThreadpoolController
from tokenizers import Encoding, Tokenizer

from pincite.adapters.cores import available_cores
from pincite.adapters.local_models.bert import Bert
from pincite.adapters.local_models.hub import fetch
from pincite.errors import ConfigurationError, UnavailableError
from pincite.settings.search import CROSS_ENCODER

REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS = 256
_BATCH_TOKENS = 800
"""Fewer leave the processor waiting for the weights, and more would not keep every thread busy."""
_MOST_THREADS = 4
_TURN_SECONDS = 4
"""How long a question waits for those before it."""
_RETRY_SECONDS = 600


class CrossEncoder:
    """`source` is CROSS_ENCODER, or a folder with its three FILES. It is loaded on first use."""

    def __init__(self, source: str) -> None:
        self._source, self._turn = source, threading.Lock()
        self._loaded: tuple[Bert, Tokenizer] | None = None
        self._failure, self._retry_at = "", -math.inf
        self._blas = ThreadpoolController()

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        # One question at a time has every core, and a crowd is turned away, not queued.
        if not self._turn.acquire(timeout=_TURN_SECONDS):
            raise UnavailableError("The cross-encoder is busy with other questions.")
        try:
            self._loaded = bert, tokenizer = self._loaded or _load(self._paths())
            pairs = [tokenizer.encode(query, text) for text in texts]
            # Each batch has a core, so threads of BLAS's own would only fight over them.
            threads = min(available_cores(), _MOST_THREADS)
            with self._blas.limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
                logits = [each for batch in pool.map(bert.logits, _batches(pairs)) for each in batch]
        finally:
            self._turn.release()
        return [1 / (1 + math.exp(-logit)) for logit in logits]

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


def _load(paths: list[Path]) -> tuple[Bert, Tokenizer]:
    config, vocabulary, weights = paths
    if missing := [path for path in paths if not path.is_file()]:
        raise ConfigurationError(f"The cross-encoder's folder {config.parent} has no {missing[0].name}.")
    try:
        bert = Bert(json.loads(config.read_bytes()), load_file(weights))
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        bert.logits([tokenizer.encode("Does it run?", "It does.")])
    except Exception as error:  # both libraries raise plain Exception
        raise ConfigurationError(
            f"{config.parent} does not hold a BERT cross-encoder ({type(error).__name__}: {error})."
        ) from error
    return bert, tokenizer


def _batches(pairs: Sequence[Encoding]) -> Iterator[list[Encoding]]:
    batch: list[Encoding] = []
    for pair in pairs:
        if batch and sum(map(len, batch)) + len(pair) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(pair)
    if batch:
        yield batch
