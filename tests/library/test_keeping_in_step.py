"""A library that follows folders: what is pruned, passed over, refused, and left by a killed `add`."""

import shutil
import tracemalloc
import unicodedata

import pytest

from pincite import Pincite
from pincite.errors import DocumentError, InvalidRequestError


def names(documents):
    return [document.name for document in documents]


def test_prune_removes_only_what_has_left_that_folder(library, write):
    folder = write("acme/kept.txt", "Kept.").parent
    leaving = [write("acme/deep/gone.txt", "Gone."), write("acme-2/other.txt", "Other.")]
    library.add([folder, leaving[1].parent])
    library.upload("uploaded.txt", b"Uploaded.")
    for path in leaving:
        path.unlink()
    assert names(library.add(folder)) == ["kept.txt"]

    outcomes = library.add(folder, prune=True, confirm_prune=["deep/gone.txt"].__eq__)

    assert [(d.name, d.status) for d in outcomes] == [("kept.txt", "ready"), ("deep/gone.txt", "removed")]
    assert names(library.list()) == ["kept.txt", "other.txt", "uploaded.txt"]
    with pytest.raises(InvalidRequestError, match="needs a folder"):
        library.add(folder / "kept.txt", prune=True)


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_a_folder_that_is_empty_or_gone_prunes_nothing(library, write, caplog, mount_point_stays):
    library.add(folder := write("drive/a.txt", "Ants.").parent)
    shutil.rmtree(folder)
    if mount_point_stays:
        folder.mkdir()
    assert library.add(folder, prune=True)[0].failure
    assert names(library.list()) == ["a.txt"]
    assert ("Nothing was pruned" in caplog.text) == mount_point_stays


@pytest.mark.parametrize(
    ("deleted", "pruned"),
    [
        (["a", "hr/1"], ["a", "hr/1"]),
        (["a", "hr/1", "hr/2"], ["a"]),
        (["hr/deep/3"], []),
        (["a", "b", "c", "hr/1"], []),
    ],
    ids=["a few", "most of a subfolder", "all of a subfolder", "most of the folder"],
)
def test_prune_leaves_a_folder_that_has_lost_most_of_its_files(library, write, deleted, pruned):
    paths = {
        name: write(f"{name}.txt", f"Of {name}.") for name in ("a", "b", "c", "hr/1", "hr/2", "hr/deep/3")
    }
    library.add(folder := paths["a"].parent)
    for name in deleted:
        paths[name].unlink()

    outcomes = library.add(folder, prune=True)

    assert [each.name for each in outcomes if each.status == "removed"] == [f"{name}.txt" for name in pruned]


def test_a_pruned_document_comes_back_with_its_metadata_and_a_removed_one_without(library, write):
    write("b.txt", "Bees.")
    path = write("a.txt", "Ants.")
    library.add(path.parent, metadata={"year": 2023})
    path.unlink()
    library.add(path.parent, prune=True)
    library.remove("b.txt")
    library.sweep(now=True)
    assert library.list() == []

    assert [each.metadata for each in library.add(write("a.txt", "Ants.").parent)] == [{"year": 2023}, {}]


def test_files_that_are_passed_over_are_counted_and_named(library, write, caplog):
    for name in ("a.txt.products.csv", "tool.exe", "deep/song.mp3", ".hidden.txt"):
        write(name, "name,pages\n")
    library.add(write("a.txt", "Ants.").parent)
    hidden, other = caplog.messages
    assert (hidden[:13], hidden.rpartition(": ")[2]) == ("Passed over 1", ".hidden.txt")
    assert (other[:13], other.rpartition(": ")[2]) == ("Passed over 2", "deep/song.mp3, tool.exe")


def test_after_a_killed_add_the_rest_show_as_processing_and_remove_only_removes(library, write, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(library.workers, "finish", killed)
        library.add([write(f"{n}.txt", f"Note {n}.") for n in range(3)])

    library.remove("1.txt")

    assert [(d.name, d.status) for d in library.list()] == [("0.txt", "processing"), ("2.txt", "processing")]
    library.sweep()
    assert names(library.list(status="ready")) == ["0.txt", "2.txt"]


def test_a_question_is_asked_of_a_folder_of_more_files_than_a_request_may_name(tmp_path, write):
    write("b.txt", "Bees hum.")
    write("c.txt", "Cats purr.")
    with Pincite(tmp_path / "home", workers=1, max_scope_documents=2) as library:
        assert library.ask("What is the fee?", write("a.txt", "The fee is 30.").parent).status == "answered"


def test_a_text_that_is_too_long_is_refused_early_and_not_kept(tmp_path, write):
    path = write("huge.txt", b"One line of a log.\n" * 4_000_000)
    with Pincite(tmp_path / "home", workers=1, max_document_characters=1_000_000) as library:
        library.add(write("small.txt", "Ants."))
        tracemalloc.start()
        (refused,) = library.add(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        with pytest.raises(DocumentError, match="more text than the limit"):
            library.upload("huge.txt", path)

        assert "more text than the limit of 1,000,000" in refused.failure
        assert peak < path.stat().st_size / 2
        assert names(library.list()) == ["small.txt"]
        assert library.services.uploads.stat("huge.txt") is None


@pytest.mark.parametrize("first", ["NFC", "NFD"])
def test_a_name_is_one_document_however_its_accents_are_encoded(library, write, first):
    spelt = {form: unicodedata.normalize(form, "menü/café.txt") for form in ("NFC", "NFD")}
    library.services.uploads.write(spelt.pop(first), b"Tea costs 2.")
    library.sweep()
    (other,) = spelt.values()

    library.upload(other, b"Tea costs 3.")
    library.workers.drain()

    assert [document.version for document in library.list()] == [2]
    assert (
        library.search("tea", documents=[other, other.partition("/")[0] + "/"])[0].content == "Tea costs 3."
    )
    library.services.uploads.write(other, b"Tea costs 4.")
    library.sweep()
    assert "encoded in two ways" in library.list(status="failed")[0].failure
