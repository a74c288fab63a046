from concurrent.futures import ThreadPoolExecutor

import pytest

from pincite.adapters.aws.s3_files import S3Files
from pincite.adapters.embedded.files import FolderFiles
from pincite.errors import NotFoundError


@pytest.fixture(params=["folder", pytest.param("s3", marks=pytest.mark.slow)])
def files(request, tmp_path):
    if request.param == "folder":
        return FolderFiles(tmp_path / "files")
    return S3Files(request.getfixturevalue("aws_stores"), "uploads_bucket", "uploads/")


def keys(files, prefix=""):
    return sorted(info.key for info in files.list(prefix))


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 5000], ids=["empty", "binary"])
def test_bytes_and_files_come_back_as_written(files, write, content):
    source = write("source", content)
    files.write("from/bytes", content)
    files.write("from/file", source)
    source.write_bytes(b"changed afterwards")

    assert files.read("from/bytes") == files.read("from/file") == content
    assert files.stat("from/file").size == len(content)


def test_a_name_is_kept_letter_for_letter(files):
    names = ["Menü + Preise 100% – 東京.pdf", "a%20b.pdf", "a b.pdf", "a+b.pdf", "x/<&>?#'.pdf", ".hidden"]
    for name in names:
        files.write(name, name.encode())

    assert keys(files) == sorted(names)
    assert [files.read(name).decode() for name in names] == names
    files.delete(names)
    assert keys(files) == []


@pytest.mark.parametrize("key", ["missing", "folder", "folder/file/below"])
def test_what_is_not_a_file_is_not_found(files, key):
    files.write("folder/file", b"x")

    assert files.stat(key) is None
    with pytest.raises(NotFoundError):
        files.read(key)
    with pytest.raises(NotFoundError), files.fetch(key):
        pass
    files.delete([key])
    assert keys(files) == ["folder/file"]


def test_the_token_is_the_same_everywhere_and_changes_with_the_content(files):
    files.write("a", b"one")
    with files.fetch("a") as (_, first):
        assert [first] == [files.stat("a")] == list(files.list(""))

    files.write("a", b"two")

    with files.fetch("a") as (path, second):
        assert path.read_bytes() == b"two"
        assert second == files.stat("a")
    assert second.token != first.token


def test_a_fetched_copy_outlives_a_later_write_and_a_delete(files):
    files.write("a", b"old")
    with files.fetch("a") as (path, _):
        files.write("a", b"new")
        with files.fetch("a") as (newer, _):
            files.delete(["a"])
            assert (path.read_bytes(), newer.read_bytes()) == (b"old", b"new")
    with pytest.raises(NotFoundError), files.fetch("a"):
        pass


def test_a_listing_holds_everything_below_its_folder_and_nothing_beside_it(files):
    for key in ("d/1/a", "d/1/deep/b", "d/10/a", "d/1.pdf"):
        files.write(key, b"x")

    assert keys(files, "d/1/") == ["d/1/a", "d/1/deep/b"]
    assert keys(files, "nowhere/") == []


def test_any_number_of_keys_are_deleted_at_once(files):
    for key in ("many/0", "many/1004", "kept"):
        files.write(key, b"")

    files.delete(f"many/{number}" for number in range(1005))
    files.delete([])

    assert keys(files) == ["kept"]


def test_a_reader_never_sees_a_mixture_of_two_writes(files):
    contents = [bytes([number]) * 100_000 for number in range(4)]
    files.write("a", contents[0])

    def write_and_read(content):
        files.write("a", content)
        with files.fetch("a") as (path, _):
            return {files.read("a"), path.read_bytes()}

    with ThreadPoolExecutor(4) as pool:
        assert set().union(*pool.map(write_and_read, contents * 4)) <= set(contents)


def test_a_swap_writes_only_over_what_was_expected(files):
    assert [files.swap("a", b"old", b"1"), files.swap("a", None, b"2"), files.swap("a", None, b"3")] == [
        False,
        True,
        False,
    ]
    assert [files.swap("a", b"1", b"4"), files.swap("a", b"2", b"5")] == [False, True]
    assert (files.read("a"), keys(files)) == (b"5", ["a"])


def test_of_swaps_at_once_none_is_lost(files):
    def append(n):
        while not files.swap("a", content := files.read("a"), content + bytes([n])):
            pass

    files.write("a", b"")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(append, range(24)))
    assert sorted(files.read("a")) == list(range(24))
