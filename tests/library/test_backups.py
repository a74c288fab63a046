import json
import subprocess
import sys
import threading
import zipfile

import pytest

from pincite import Pincite
from pincite.errors import ConflictError, DocumentError, NewerFormatError
from pincite.models.conversations import Vote
from tests.api.serving import FERRY_PDF
from tests.faults.homes import QUESTION, findings, tall

MANIFEST = "pincite-backup.json"


@pytest.fixture
def backup(library, write, tmp_path):
    library.add([write("ferry.pdf", FERRY_PDF), write("Größe.txt", tall(10))])
    library.backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def empty(tmp_path):
    with Pincite(tmp_path / "new" / "home", workers=1, ocr="off") as library:
        yield library


def test_everything_comes_back_and_nothing_is_read_again(library, write, backup, empty):
    library.products.set("ferry.pdf", [{"name": "Pets", "pages": "2"}])
    library.add(write("Größe.txt", tall(20)))
    answer = library.ask(QUESTION, user="ann")
    library.feedback.give(
        "ann", Vote(conversation_id=answer.conversation_id, answer_id=answer.id, rating="up")
    )
    library.backup(backup)
    empty.ask(QUESTION)

    assert empty.restore(backup).documents == 2

    for read in (
        lambda each: each.list(),
        lambda each: each.products.show("Pets"),
        lambda each: each.conversations.get("ann", answer.conversation_id),
        lambda each: each.feedback.report(),
        lambda each: each.pages("Größe.txt", 1),
        lambda each: each.ask(QUESTION).citations,
    ):
        assert read(empty) == read(library)
    assert findings(empty) == {}
    assert backup.stat().st_mode & 0o077 == 0


def test_work_that_was_queued_is_finished_by_the_restore(library, backup, empty):
    library.upload("late.txt", b"The harbour is 12 metres deep.")
    library.backup(backup)
    empty.restore(backup)
    assert empty.show("late.txt").status == "ready"


def test_a_backup_of_a_busy_home_is_consistent(library, write, backup, tmp_path):
    done = threading.Event()

    def churn():
        with Pincite(library.settings.home, workers=1, ocr="off", retention_days=0) as writer:
            metres = 10
            while not done.is_set():
                writer.add(write("Größe.txt", tall(metres := metres + 1)))
                writer.sweep(now=True)

    (thread := threading.Thread(target=churn)).start()
    try:
        backups = [library.backup(tmp_path / f"{number}.zip").path for number in range(6)]
    finally:
        done.set()
        thread.join()

    for path in backups:
        with Pincite(f"{path}-home", workers=1, ocr="off") as restored:
            restored.restore(path)
            assert findings(restored) == {}
            assert (
                restored.ask(QUESTION).citations[0].quote
                == restored.services.uploads.read("Größe.txt").decode()
            )


def test_neither_a_library_nor_another_file_is_overwritten(library, write, backup, empty):
    before = backup.read_bytes()
    with pytest.raises(ConflictError, match="already holds a library"):
        library.restore(backup)
    with pytest.raises(ConflictError, match="no library to back up"):
        empty.backup(backup)
    with pytest.raises(ConflictError, match="is not a backup"):
        library.backup(write("thesis.txt", "Years of work."))
    assert backup.read_bytes() == before

    empty.ask(QUESTION, user="ann")
    with pytest.raises(ConflictError, match="already holds a library"):
        empty.restore(backup)


def flipped(content):
    return content[:300] + bytes([content[300] ^ 1]) + content[301:]


@pytest.mark.parametrize("spoil", [lambda b: b[: len(b) // 2], flipped, lambda _: FERRY_PDF, lambda _: b""])
def test_a_damaged_archive_is_refused_before_anything_is_written(backup, empty, spoil):
    backup.write_bytes(spoil(backup.read_bytes()))
    with pytest.raises(DocumentError, match="damaged, cut short or not a backup"):
        empty.restore(backup)
    assert list(empty.settings.home.iterdir()) == []


@pytest.mark.parametrize(
    ("manifest", "error"),
    [
        (None, DocumentError),
        ({"format": 99}, NewerFormatError),
        ({"times": {"catalog.sqlite": 1, "files/../../outside": 1}}, DocumentError),
        ({"twins": {"/outside": "catalog.sqlite"}}, DocumentError),
        ({"times": {"catalog.sqlite": 1, "files/absent": 1}}, DocumentError),
        ({"times": {"catalog.sqlite": 10**40}}, DocumentError),
    ],
)
def test_a_foreign_archive_is_refused_before_anything_is_written(tmp_path, empty, manifest, error):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("catalog.sqlite", "x")
        archive.writestr("files/../../outside", "x")
        if manifest:
            plain = {"format": 1, "times": {"catalog.sqlite": 1}, "twins": {}}
            archive.writestr(MANIFEST, json.dumps(plain | manifest))
    with pytest.raises(error):
        empty.restore(tmp_path / "other.zip")
    assert {path.name for path in tmp_path.rglob("*")} == {"other.zip", "new", "home"}


def test_what_a_killed_backup_left_is_cleared_by_the_next(library, backup, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    killed = "import os, pincite; os.fsync = lambda _: os._exit(9); pincite.Pincite(*{!r}).backup({!r})"
    code = killed.format([str(library.settings.home)], str(drive / "monday.zip"))
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 9
    assert len(list(drive.iterdir())) == 1

    library.backup(drive / "tuesday.zip")

    assert [path.name for path in drive.iterdir()] == ["tuesday.zip"]
