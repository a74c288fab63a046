import sqlite3
from array import array

import pytest

from pincite.adapters.embedded import index as module
from pincite.adapters.embedded.index import LocalIndex
from pincite.errors import ConfigurationError, NewerFormatError
from pincite.ports.index import Filter
from tests.support.passages import passages_of

EAST = array("f", [1, 0])


@pytest.fixture
def index(tmp_path):
    index = LocalIndex(tmp_path, "model")
    index.add(passages_of(["The mascot is an ibis."]), [EAST])
    return index


def test_deleted_text_is_left_nowhere_on_disk(index, tmp_path):
    def on_disk():
        return any(b"mascot" in path.read_bytes() for path in tmp_path.iterdir())

    assert on_disk()
    index.delete("doc", 1, 1)
    assert not on_disk()


def test_a_document_may_lie_in_several_blocks(index, monkeypatch):
    monkeypatch.setattr(module, "_BLOCK_CHUNKS", 2)
    passages = passages_of(["ferry"] * 5 + ["ferry ferry"], "long")
    for start in (4, 0, 2):
        index.add(passages[start : start + 2], [EAST] * 2)

    assert index.matching({"ferri": 1}, Filter(), 1)[0].passage == passages[5]
    assert index.term_counts(["ferri"], Filter(), [("long", 1)]).versions == {("long", 1): (6, {"ferri": 6})}


def test_an_index_of_a_newer_release_is_refused(index, tmp_path):
    sqlite3.connect(next(tmp_path.glob("*.sqlite"))).execute("PRAGMA user_version = 99").connection.close()

    with pytest.raises(NewerFormatError):
        LocalIndex(tmp_path, "model").count("doc", 1)


def test_a_damaged_file_is_named(index, tmp_path):
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy" / next(tmp_path.glob("*.sqlite")).name).write_bytes(b"not a database" * 100)

    with pytest.raises(ConfigurationError, match=r"\.sqlite is damaged"):
        LocalIndex(tmp_path / "copy", "model").count("doc", 1)
