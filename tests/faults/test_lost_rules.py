"""After any loss, repair or restore, a document is open only to those who could see it before."""

import shutil
import tarfile

import pytest

from pincite import Pincite
from tests.compatibility.stored_data import FIXTURES
from tests.faults.test_store_damage import copy_database


@pytest.fixture
def docs(opened, write):
    write("docs/hr/salaries.txt", "The pilot earns 5,200 euros.")
    with opened() as library:
        library.add(folder := write("docs/open.txt", "The canteen opens at noon.").parent)
    return folder


def seen(library, *groups):
    return [document.name for document in library.seen_by(["readers", *groups]).list()]


def lose_catalog(home):
    for path in home.glob("catalog.sqlite*"):
        path.unlink()


@pytest.mark.parametrize("mend", ["sweep", "repair"])
@pytest.mark.parametrize("loss", ["catalog", "catalog's last changes", "uploads", "file of rules"])
def test_a_rule_outlasts_the_loss_of_either_store(opened, home, docs, loss, mend):
    copy_database(home / "catalog.sqlite", earlier := home.parent / "earlier.sqlite")
    with opened() as library:
        library.update_access({"hr/": ["hr"]})
    if loss == "uploads":
        shutil.rmtree(home / "uploads")
    elif loss == "file of rules":
        next((home / "uploads").glob("*access*")).write_text('{"rules": {')
    else:
        lose_catalog(home)
        if loss != "catalog":
            copy_database(earlier, home / "catalog.sqlite")

    with opened() as library:
        assert "hr/salaries.txt" not in seen(library)
        getattr(library, mend)()
        assert (seen(library), seen(library, "hr")) == (["open.txt"], ["hr/salaries.txt", "open.txt"])


def test_a_library_without_rules_is_open_after_its_catalog_is_lost(opened, home, docs):
    lose_catalog(home)
    with opened() as library:
        library.sweep()
        assert seen(library) == ["hr/salaries.txt", "open.txt"]


def test_a_file_that_is_added_before_a_lost_catalog_is_rebuilt_keeps_its_name(opened, home, docs):
    lose_catalog(home)
    with opened() as library:
        assert library.add(docs / "hr")[0].name == "hr/salaries.txt"


@pytest.mark.parametrize("mend", ["sweep", "repair", "reprocess"])
def test_rules_that_only_a_lost_catalog_held_close_everything_until_an_administrator_acts(opened, home, mend):
    with tarfile.open(FIXTURES / "2-home.tar.gz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(home.parent)
    lose_catalog(home)

    with opened() as library:
        getattr(library, mend)()
        library.sweep()
        assert (len(library.list()) > 5, seen(library)) == (True, [])
        assert "rules were lost" in next(each for each in library.diagnose() if not each.ok).detail
        assert "rules were lost" in library.update_access({"hr/": ["hr"]}).rules[0].warning
        assert seen(library, "hr") == ["hr/pay.xlsx"]

        library.update_access({"*": None})
        assert ("ferry.pdf" in seen(library), "hr/pay.xlsx" in seen(library)) == (True, False)
        assert all(each.ok for each in library.diagnose())


def test_a_restore_keeps_closed_what_either_the_home_or_the_backup_closed(opened, docs, tmp_path):
    with opened() as library:
        library.set_access({"open.txt": ["cooks"], "hr/salaries.txt": ["readers", "hr"]})
        library.backup(tmp_path / "backup.zip")

    with Pincite(tmp_path / "new", workers=1, ocr="off") as new:
        new.set_access({"hr/": ["hr"]})
        new.restore(tmp_path / "backup.zip")
        assert (seen(new), seen(new, "hr"), seen(new, "cooks")) == ([], ["hr/salaries.txt"], ["open.txt"])


def test_uploads_that_are_copied_to_another_library_bring_their_rules(opened, home, docs, tmp_path):
    with opened() as library:
        library.set_access({"hr/": ["hr"]})

    with Pincite(tmp_path / "other", workers=1, ocr="off") as other:
        for place in ("a/", "b/", "open.txt"):
            other.update_access({place: ["cooks"]})
        shutil.copytree(home / "uploads", tmp_path / "other" / "uploads", dirs_exist_ok=True)
        other.sweep()
        assert (seen(other), seen(other, "hr", "cooks")) == ([], ["hr/salaries.txt", "open.txt"])
