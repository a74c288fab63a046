"""An embedder that needs no model, for tests of everything around embedding."""

import math
import zlib
from array import array
from dataclasses import replace
from functools import cache

from pincite.text.words import words


class HashingEmbedder:
    """Named like "hash@16", where 16 is its size."""

    def __init__(self, name):
        self.name, self.embedded = name, []
        self._size = int(name.partition("@")[2])

    def embed_passages(self, texts):
        assert all(text.strip() for text in texts)
        self.embedded += texts
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        counts = [0.01] * self._size
        for word in words(text):
            counts[zlib.crc32(word.encode()) % self._size] += 1
        length = math.hypot(*counts)
        return array("f", [count / length for count in counts])


def with_hashing_embedders(services, **settings):
    return replace(
        services,
        settings=services.settings.model_copy(update=settings),
        default_embedder="hash@16",
        embedder=cache(HashingEmbedder),
    )
