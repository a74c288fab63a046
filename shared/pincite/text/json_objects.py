"""The JSON that a model was asked for, wherever it stands among lists, fences and remarks."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)
_OPENING = re.compile(r'\{\s*"')


def objects_in(reply: str, shape: type[M]) -> Iterator[M]:
    decoder = json.JSONDecoder()
    for opening in _OPENING.finditer(reply):
        with suppress(ValueError, RecursionError):
            yield shape.model_validate(decoder.raw_decode(reply, opening.start())[0])
