"""OCR and layout through Textract's synchronous calls, one rendered page at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError
from botocore.exceptions import ConnectionError as NoConnectionError

from pincite.adapters.aws.calls import call, error_code
from pincite.adapters.aws.clients import make_client, session
from pincite.errors import ConfigurationError, DocumentError
from pincite.models.pages import RegionType
from pincite.ports.vision import MEND_AND_REPROCESS, DetectedRegion, Point, RecognizedLine
from pincite.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_textract import TextractClient
    from PIL.Image import Image

TextractBlock = dict[str, Any]
_MAX_BYTES = 5_000_000
_MAX_SIDE = 10_000
_UNREADABLE = ("BadDocumentException", "DocumentTooLargeException", "UnsupportedDocumentException")
_REGION_TYPES: dict[str, RegionType] = {
    "LAYOUT_FIGURE": "IMAGE",
    "LAYOUT_SECTION_HEADER": "TITLE",
    "LAYOUT_TABLE": "TABLE",
    "LAYOUT_TITLE": "TITLE",
}


class _Textract:
    name = "textract"

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _client(self) -> "TextractClient":
        client: TextractClient = make_client(
            "textract", region=self._settings.textract_region, read_timeout=30
        )
        return client

    def _blocks(self, image: "Image", send: Callable[[bytes], Any]) -> list[TextractBlock]:
        data = _encode(image)

        def attempt() -> list[TextractBlock]:
            try:
                return list(send(data)["Blocks"])
            except ClientError as error:
                if error_code(error) in _UNREADABLE:
                    raise DocumentError(f"Textract could not read the page ({error_code(error)}).") from error
                raise
            except NoConnectionError:
                self._require_region()
                raise

        try:
            return call("Textract", attempt, self._settings.aws_retry_seconds)
        except ConfigurationError as error:
            # This fails one page and not the document, whose other pages may need no Textract.
            raise DocumentError(f"{error} {MEND_AND_REPROCESS}") from error

    def _require_region(self) -> None:
        """Called only after a failed connection, since botocore's list of Regions may be out of date."""
        meta = self._client.meta
        if meta.region_name not in session().get_available_regions("textract", meta.partition):
            raise ConfigurationError(
                f"AWS has no Textract in {meta.region_name}: set `textract_region` to a Region that has."
            )


class TextractOcr(_Textract):
    def recognize(self, image: "Image") -> Sequence[RecognizedLine]:
        blocks = self._blocks(image, lambda data: self._client.detect_document_text(Document={"Bytes": data}))
        by_id = {block["Id"]: block for block in blocks}
        return [
            RecognizedLine(block["Text"], _corners(block), block["Confidence"] / 100, _words(block, by_id))
            for block in blocks
            if block["BlockType"] == "LINE"
        ]


class TextractLayout(_Textract):
    def detect(self, image: "Image") -> Sequence[DetectedRegion]:
        blocks = self._blocks(
            image,
            lambda data: self._client.analyze_document(Document={"Bytes": data}, FeatureTypes=["LAYOUT"]),
        )
        # A list's items come again as LAYOUT_TEXT blocks.
        return [
            DetectedRegion(_REGION_TYPES.get(kind, "TEXT"), *_edges(block), block["Confidence"] / 100)
            for block in blocks
            if (kind := block["BlockType"]).startswith("LAYOUT_") and kind != "LAYOUT_LIST"
        ]


def _encode(image: "Image") -> bytes:
    """Lossless if that fits, and otherwise the largest JPEG that does."""
    image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    image.thumbnail((_MAX_SIDE, _MAX_SIDE))
    image.save(encoded := BytesIO(), "PNG", compress_level=3)
    while encoded.tell() > _MAX_BYTES:
        image.save(encoded := BytesIO(), "JPEG", quality=85)
        image.thumbnail((image.width * 0.8, image.height * 0.8))
    return encoded.getvalue()


def _words(line: TextractBlock, by_id: dict[str, TextractBlock]) -> tuple[tuple[float, float], ...]:
    start, end = _ends(line)
    if start == end:
        return ()
    children = [
        id for group in line.get("Relationships", []) if group["Type"] == "CHILD" for id in group["Ids"]
    ]
    # Complex division by the line's vector gives each point's share of the line's length.
    shares = [[((point - start) / (end - start)).real for point in _ends(by_id[id])] for id in children]
    return tuple((first, last) for first, last in shares)


def _ends(block: TextractBlock) -> tuple[complex, complex]:
    """The middles of the edges where reading starts and ends."""
    top_left, top_right, bottom_right, bottom_left = (complex(*corner) for corner in _corners(block))
    return (top_left + bottom_left) / 2, (top_right + bottom_right) / 2


def _corners(block: TextractBlock) -> tuple[Point, Point, Point, Point]:
    """The polygon starts at the top left of the text as it is read, however the page is turned."""
    polygon = block["Geometry"].get("Polygon", [])
    if len(polygon) == 4:
        first, second, third, fourth = ((_on_page(point["X"]), _on_page(point["Y"])) for point in polygon)
        return first, second, third, fourth
    left, top, right, bottom = _edges(block)
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _edges(block: TextractBlock) -> tuple[float, float, float, float]:
    box = block["Geometry"]["BoundingBox"]
    left, top = box["Left"], box["Top"]
    return _on_page(left), _on_page(top), _on_page(left + box["Width"]), _on_page(top + box["Height"])


def _on_page(fraction: float) -> float:
    return min(1.0, max(0.0, fraction))
