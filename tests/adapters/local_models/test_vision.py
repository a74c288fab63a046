from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest
from PIL import Image

from pincite.errors import ConfigurationError
from pincite.settings.reading import ReadingSettings
from pincite.wiring.vision import local_layout, local_ocr
from tests.support.drawing import BOLD, PROSE, Drawing, regions

# On a 640-pixel square, for a page twice as tall as it is wide: a table, its double, a footer and a doubt.
CORNERS = [
    [32, 64, 288, 320, 0.9, 1],
    [34, 66, 288, 320, 0.6, 1],
    [0, 600, 320, 640, 0.9, 2],
    [0, 400, 99, 500, 0.1, 0],
]
CENTRES = [
    [
        (left + right) / 2,
        (top + bottom) / 2,
        right - left,
        bottom - top,
        *(score * (kind == at) for at in range(3)),
    ]
    for left, top, right, bottom, score, kind in CORNERS
]


def test_nothing_is_loaded_unless_it_is_asked_for():
    assert local_ocr(ReadingSettings(ocr="off")) is None
    assert local_layout(ReadingSettings()) is None


def test_a_layout_setting_that_names_no_model_is_refused(write):
    with pytest.raises(ConfigurationError, match="not geometry, model, textract or a model's file"):
        local_layout(ReadingSettings(layout="yolo"))
    with pytest.raises(ConfigurationError, match="is not an ONNX model"):
        local_layout(ReadingSettings(layout=str(write("a.onnx", "words")))).detect(Image.new("RGB", (9, 9)))


@pytest.mark.parametrize("output", [np.array(CORNERS), np.array(CENTRES).T], ids=["corners", "centres"])
def test_both_forms_of_yolo_output_become_regions_of_the_page(write, monkeypatch, output):
    session = SimpleNamespace(
        get_inputs=lambda: [SimpleNamespace(name="images", shape=[1, 3, 640, 640])],
        get_modelmeta=lambda: SimpleNamespace(
            custom_metadata_map={"names": "{0: 'Text', 1: 'Table', 2: 'Page-footer'}"}
        ),
        run=lambda _, feed: [output[None]] if feed["images"].shape == (1, 3, 640, 640) else None,
    )
    monkeypatch.setattr(onnxruntime, "InferenceSession", lambda *_, **__: session)

    (region,) = local_layout(ReadingSettings(layout=str(write("a.onnx", "")))).detect(
        Image.new("RGB", (500, 1000))
    )

    assert region.type == "TABLE"
    assert (region.left, region.top, region.right, region.bottom) == pytest.approx((0.1, 0.1, 0.9, 0.5))


@pytest.mark.slow
def test_the_bundled_model_finds_regions_and_loses_no_text(read):
    model, found = local_layout(ReadingSettings(layout="model")), []

    def detect(image):
        found.extend(model.detect(image))
        return found

    page = Drawing().text(60, 130, "Tides", 18, BOLD).paragraph(60, 160).paragraph(60, 220).paragraph(60, 280)
    stored = read(page, layout=SimpleNamespace(name="model", detect=detect)).pages[0]

    assert found
    assert regions(stored) == [("TITLE", "Tides"), *[("TEXT", PROSE)] * 3]
