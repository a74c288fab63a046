"""OCR with RapidOCR, whose models ship in its wheel. Every command imports this, so NumPy is loaded late."""

import math
import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from pincite.adapters.cores import available_cores
from pincite.errors import ConfigurationError
from pincite.ports.vision import RecognizedLine

if TYPE_CHECKING:
    from PIL.Image import Image

_TRIAL_LINES = 3
_LINE_RATIO = 2.5
"""A box that is this many times longer than thick shows which way its text runs."""
_UPRIGHT_CONFIDENCE = 0.95
_LEAST_SIDE = 64
"""RapidOCR's default would enlarge a one-line strip to a page's height, which is very slow."""
_lock = threading.Lock()


class RapidOcr:
    name = "rapidocr"

    def recognize(self, image: "Image") -> Sequence[RecognizedLine]:
        with _lock:
            engine = _engine()
            boxes, crops = _detect(engine, image)
            lines = [
                line
                for turn, found in _by_direction(boxes, crops).items()
                for line in _read(engine, found, turn)
            ]
        width, height = image.size
        return [_in_fractions(line, width, height) for line in lines if line.text]


@cache
def _engine() -> Any:
    try:
        from rapidocr import RapidOCR
    except ImportError as error:
        raise ConfigurationError(
            f"RapidOCR does not load ({error}): try installing opencv-python-headless."
        ) from error
    # Several workers may each have an engine, and onnxruntime's idle threads spin.
    threads = min(4, max(1, available_cores() // 2))
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.return_word_box": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            "Det.limit_side_len": _LEAST_SIDE,
            "Rec.rec_batch_num": 1,
        }
    )


def _detect(engine: Any, image: "Image") -> tuple[list[Any], list[Any]]:
    """Returns each line's corners on the image, and its crop."""
    from rapidocr.main import RapidOCRError
    from rapidocr.utils.process_img import map_boxes_to_original

    scaled, steps = engine.preprocess_img(engine.load_img(image.convert("RGB")))
    try:
        crops, found = engine.detect_and_crop(scaled, steps)
    except RapidOCRError:  # it raises this when it finds no text
        return [], []
    return list(map_boxes_to_original(found.boxes, steps, image.height, image.width)), crops


def _by_direction(boxes: list[Any], crops: list[Any]) -> dict[int, list[tuple[Any, Any]]]:
    """Groups lines that run across (0) and down (1). A nearly square box joins the larger group."""
    import numpy as np

    shapes = [math.dist(box[0], box[3]) / max(math.dist(box[0], box[1]), 1) for box in boxes]
    usual = int(
        sum(shape > _LINE_RATIO for shape in shapes) > sum(shape < 1 / _LINE_RATIO for shape in shapes)
    )
    groups: dict[int, list[tuple[Any, Any]]] = {}
    for box, crop, shape in zip(boxes, crops, shapes, strict=True):
        turn = usual if 1 / _LINE_RATIO < shape < _LINE_RATIO else int(shape > 1)
        # RapidOCR has already turned the crop of a tall box.
        already_turned = int(crop.shape[1] > crop.shape[0] and shape > 1.2)
        groups.setdefault(turn, []).append((box, np.rot90(crop, turn - already_turned)))
    return groups


def _read(engine: Any, found: list[tuple[Any, Any]], turn: int) -> list[RecognizedLine]:
    import numpy as np

    boxes, crops = [box for box, _ in found], [crop for _, crop in found]
    if _is_upside_down(engine, crops):
        crops, turn = [np.rot90(crop, 2) for crop in crops], turn + 2
    read = engine.recognize_txt(crops)
    lines = []
    for box, text, score, letters in zip(boxes, read.txts, read.scores, read.word_results, strict=True):
        first, second, third, fourth = ((float(x), float(y)) for x, y in np.roll(box, -turn, axis=0))
        corners = (first, second, third, fourth)
        lines.append(RecognizedLine(text.strip(), corners, float(score), _word_places(text, letters)))
    return lines


def _is_upside_down(engine: Any, crops: list[Any]) -> bool:
    """Reads a few lines both ways up. RapidOCR's own guess, line by line, is often wrong."""
    import numpy as np

    trial = sorted(crops, key=lambda crop: crop.shape[1] / crop.shape[0])[len(crops) // 2 :][:_TRIAL_LINES]
    upright = np.mean(engine.recognize_txt(trial).scores)
    return bool(
        upright < _UPRIGHT_CONFIDENCE
        and np.mean(engine.recognize_txt([np.rot90(crop, 2) for crop in trial]).scores) > upright
    )


def _word_places(text: str, letters: Any) -> tuple[tuple[float, float], ...]:
    """Returns each word's start and end as fractions of the line, from where its letters were seen."""
    steps = [step for word in letters.word_cols for step in word] if letters else []
    words = text.split()
    if len(words) < 2 or len(steps) != sum(map(len, words)):
        return ()
    half_letter = 0.5 / len(text)
    places, at = [], 0
    for word in words:
        first, last = ((steps[index] + 0.5) / letters.line_txt_len for index in (at, at + len(word) - 1))
        places.append((max(first - half_letter, 0), min(last + half_letter, 1)))
        at += len(word)
    return tuple(places)


def _in_fractions(line: RecognizedLine, width: int, height: int) -> RecognizedLine:
    first, second, third, fourth = ((x / width, y / height) for x, y in line.corners)
    return RecognizedLine(line.text, (first, second, third, fourth), line.confidence, line.words)
