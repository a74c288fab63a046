"""The arrays of a safetensors file, mapped into memory.

The safetensors package would copy the whole file, though a question needs few rows of the largest arrays.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FLOATS = {"F16": "<f2", "F32": "<f4"}
_SIZE_BYTES = 8
"""The file starts with the size of its JSON header."""


def mapped_tensors(path: Path) -> dict[str, NDArray[Any]]:
    """Returns the arrays of floats, by name."""
    data = np.asarray(np.memmap(path, mode="r"))
    start = _SIZE_BYTES + int.from_bytes(data[:_SIZE_BYTES].tobytes(), "little")
    return {
        name: data[start:][slice(*entry["data_offsets"])]
        .view(_FLOATS[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in json.loads(data[_SIZE_BYTES:start].tobytes()).items()
        if entry.get("dtype") in _FLOATS
    }
