"""The OCR engine and the layout model that the settings ask for. Each loads at its first page."""

from importlib.util import find_spec
from pathlib import Path

from pincite.errors import ConfigurationError
from pincite.ports.vision import LayoutDetector, Ocr
from pincite.settings import Settings
from pincite.wiring.providers import needs_aws


def local_ocr(settings: Settings) -> Ocr | None:
    if settings.ocr == "textract":
        with needs_aws("Textract"):
            from pincite.adapters.aws.textract import TextractOcr

        return TextractOcr(settings)
    if settings.ocr == "off" or (settings.ocr == "auto" and not _installed("rapidocr")):
        return None
    if not _installed("rapidocr"):
        raise ConfigurationError("RapidOCR needs the ocr extra: pip install '.[ocr]' in Pincite's folder.")
    from pincite.adapters.local_models.rapid_ocr import RapidOcr

    return RapidOcr()


def local_layout(settings: Settings) -> LayoutDetector | None:
    if settings.layout == "textract":
        with needs_aws("Textract"):
            from pincite.adapters.aws.textract import TextractLayout

        return TextractLayout(settings)
    if settings.layout == "geometry":
        return None
    path = None if settings.layout == "model" else Path(settings.layout).expanduser()
    if path and not path.is_file():
        raise ConfigurationError(
            f"PINCITE_LAYOUT is {settings.layout!r}, not geometry, model, textract or a model's file."
        )
    if not _installed("onnxruntime" if path else "rapid_layout"):
        raise ConfigurationError(
            "A layout model needs the layout extra: pip install '.[layout]' in Pincite's folder."
        )
    from pincite.adapters.local_models.layout import BundledLayoutModel, YoloLayoutModel

    return YoloLayoutModel(path) if path else BundledLayoutModel()


def _installed(package: str) -> bool:
    return bool(find_spec(package) and find_spec("onnxruntime"))
