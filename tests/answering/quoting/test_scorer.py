"""Quoting with the real cross-encoder, and without it."""

import json
import math
import os
import subprocess
import sys

import pytest

from pincite import Pincite
from pincite.adapters.local_models.cross_encoder import FILES, CrossEncoder
from pincite.errors import ConfigurationError
from tests.support.pdfs import text_pdf

PHONE = (
    "# Unlock the screen\n\nSwipe up to get rid of the lock screen.\n\n"
    "# Uninstall an app\n\nTouch and hold the app, then touch Uninstall to remove it from the phone.\n\n"
    "# Battery\n\nA full charge takes 2 hours."
)


def test_it_scores_as_the_published_model_does(cross_encoder):
    """The pair and the logits of the model's card."""
    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]

    chances = CrossEncoder(str(cross_encoder)).rerank("How many people live in Berlin?", texts)

    # The weights are rounded to integers, which moves a logit a little.
    assert [math.log(each / (1 - each)) for each in chances] == pytest.approx([8.607, -4.320], abs=0.3)


def test_a_damaged_model_is_named(cross_encoder, tmp_path):
    for name in FILES:
        (tmp_path / name).write_bytes((cross_encoder / name).read_bytes()[:1_000_000])

    with pytest.raises(ConfigurationError, match="does not hold a BERT cross-encoder"):
        CrossEncoder(str(tmp_path)).rerank("Who?", ["Nobody."])


def test_without_onnxruntime_it_says_so_and_answers_by_words(tmp_path, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "pincite.adapters.local_models.bert", raising=False)
    with Pincite(tmp_path / "home", workers=1, ocr="off", cross_encoder=str(tmp_path)) as library:
        library.add(write("phone.md", PHONE))

        answer = library.ask("How long does a charge take?")

    assert answer.citations[0].quote == "A full charge takes 2 hours."
    assert ["needs onnxruntime" in each for each in answer.warnings] == [True]


def test_it_finds_an_answer_in_other_words_and_is_not_sure_of_a_mention(cross_encoder, tmp_path, write):
    report = text_pdf("In 2024 the company employed 9,200 workers.", "The company sold 40 ships in 2024.")
    with Pincite(tmp_path / "home", workers=1, ocr="off", cross_encoder=str(cross_encoder)) as library:
        library.add(write("report.pdf", report))

        staff = library.ask("How many staff did the company have in 2024?")
        pay = library.ask("What does the company pay its workers?")

    assert staff.citations[0].page_number == 1
    assert pay.confidence == "low"


def test_text_in_another_language_is_not_given_to_it(tmp_path, write):
    with Pincite(tmp_path / "home", workers=1, ocr="off", cross_encoder=str(tmp_path / "none")) as library:
        library.add(write("de.txt", "Die Fähre ist alt und sie fährt um 06:40 von der Insel ab."))
        library.add(write("en.md", PHONE))

        assert library.ask("Wann fährt die Fähre ab?", documents="de.txt").citations
        with pytest.raises(ConfigurationError, match=r"none has no config\.json"):
            library.ask("How long does a charge take?", documents="en.md")


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "warnings"), [(None, 1), ("off", 0)])
def test_with_no_hub_it_says_so_once_and_answers_by_words(tmp_path, write, setting, warnings):
    environment = {name: value for name, value in os.environ.items() if name != "PINCITE_CROSS_ENCODER"}
    environment |= {
        "HF_ENDPOINT": "http://127.0.0.1:9",
        "HF_HOME": str(tmp_path / "hub"),
        "PINCITE_OCR": "off",
    }
    environment |= {"PINCITE_HOME": str(tmp_path / "home")} | (
        {"PINCITE_CROSS_ENCODER": setting} if setting else {}
    )
    command = [sys.executable, "-m", "pincite", "ask", "--json", "How long does a charge take?"]

    run = subprocess.run(
        [*command, write("phone.md", PHONE)], env=environment, capture_output=True, check=True
    )

    answer = json.loads(run.stdout)
    assert answer["citations"][0]["quote"] == "A full charge takes 2 hours."
    assert ["could not be downloaded" in each for each in answer["warnings"]] == [True] * warnings
