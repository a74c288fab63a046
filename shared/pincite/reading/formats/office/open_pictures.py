"""How an OpenDocument file shows its pictures. anydoc gives only their bytes."""

from collections import defaultdict, deque
from urllib.parse import unquote

import anydoc

from pincite.models.pictures import UNCROPPED, Crop
from pincite.reading.formats.blocks import Block, picture_block
from pincite.reading.formats.office.open_documents import DRAW, OdfFile, in_inches, inches
from pincite.reading.formats.office.packages import Element, attribute
from pincite.reading.formats.pictures import natural_size


def is_picture(frame: Element) -> bool:
    """A picture that follows a table or an object in its frame is only a preview, and does not count."""
    return bool(frame.tag == f"{DRAW}frame" and len(frame) and frame[0].tag == f"{DRAW}image")


def frame_picture(file: OdfFile, frame: Element, data: bytes) -> list[Block]:
    width, height = (inches(frame, side) for side in ("width", "height"))
    return picture_block(data, (width, height) if width and height else None, _crop(file, frame, data))


def picture_path(frame: Element) -> str:
    return unquote(attribute(frame[0], "href")).removeprefix("./")


def missing_pictures(file: OdfFile, root: Element) -> list[Block]:
    """Blocks for pictures that are linked and not embedded, which anydoc skips."""
    frames = filter(is_picture, root.iter(f"{DRAW}frame"))
    linked = (each for each in frames if picture_path(each) not in file.archive.NameToInfo)
    return [block for each in linked for block in frame_picture(file, each, b"")]


class OpenPictures:
    """The pictures under an element. Each is handed out once, in order."""

    def __init__(self, file: OdfFile, root: Element) -> None:
        self._file = file
        self._frames: dict[str, deque[Element]] = defaultdict(deque)
        for frame in filter(is_picture, root.iter(f"{DRAW}frame")):
            # A vector drawing is followed by a bitmap copy. anydoc takes the first, so the vector is removed.
            for vector in frame[:-1] if picture_path(frame).endswith((".svg", ".svm", ".pdf")) else ():
                if vector.getnext().tag == f"{DRAW}image":
                    frame.remove(vector)
            self._frames[picture_path(frame)].append(frame)

    def blocks(self, asset: anydoc.Asset) -> list[Block]:
        frames = self._frames[asset.origin_part]
        return frame_picture(self._file, frames.popleft(), asset.data) if frames else []


def _crop(file: OdfFile, frame: Element, data: bytes) -> Crop:
    """The style gives the crop as lengths on the picture at its natural size."""
    clip = file.look("graphic", attribute(frame, "style-name")).get("clip", "")
    cuts = [in_inches(each) for each in clip.removeprefix("rect(").strip(")").replace(",", " ").split()]
    if len(cuts) != len(UNCROPPED) or not any(cuts) or not (size := natural_size(data)):
        return UNCROPPED
    top, right, bottom, left = cuts
    return left / size[0], top / size[1], right / size[0], bottom / size[1]
