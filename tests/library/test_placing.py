"""A file that the library holds is that document, however it is reached."""

import shutil

import pytest

from pincite import RemotePincite
from pincite.api.app import create_app
from pincite.errors import ForbiddenError, InvalidRequestError
from tests.api.serving import served, variant
from tests.library.test_protocol import either  # noqa: F401

# ruff: noqa: F811
SALARIES = "The pilot earns 5,200 euros."
HELD = ["hr/salaries.txt", "open.txt"]


@pytest.fixture
def docs(either, write):
    write("docs/hr/salaries.txt", SALARIES)
    either.add(folder := write("docs/open.txt", "The canteen opens at noon.").parent)
    either.set_access({"hr/": ["hr"]})
    return folder


def names(library):
    return [document.name for document in library.list()]


@pytest.mark.parametrize("way", ["hr/salaries.txt", "hr", "hr/../hr/salaries.txt", "../link/salaries.txt"])
def test_it_is_one_document_by_its_path_a_subfolder_or_a_link(either, docs, way):
    (docs.parent / "link").symlink_to(docs / "hr")

    assert [(each.name, each.version) for each in either.add(docs / way)] == [("hr/salaries.txt", 1)]
    assert either.ask("What does the pilot earn?", docs / way).citations[0].filename == "hr/salaries.txt"
    assert names(either) == HELD


def test_a_file_that_the_caller_may_not_write_is_named_and_stops_no_other(library, write):
    library.set_access({"hr/": ["hr"]})
    users = {"wes": {"token": "wes", "groups": ["writers"]}, "bob": {"token": "bob", "groups": ["readers"]}}
    folder, *_ = (write(f"up/{each}/a.txt", f"Of {each}.").parents[1] for each in ("admin", "hr", "pub"))

    with served(create_app(variant(library, users=users))) as url:
        library.workers.start()
        with RemotePincite(url, token="bob") as reader, pytest.raises(ForbiddenError):
            reader.add(folder)
        with RemotePincite(url, token="wes") as writer:
            failures = [each.failure for each in writer.add(folder)]

    assert failures == [None, "You may not write to hr/a.txt: ask an administrator.", None]
    assert names(library) == ["admin/a.txt", "pub/a.txt"]


def test_a_changed_file_replaces_its_document(either, docs):
    (docs / "hr/salaries.txt").write_text("The pilot earns 6,000 euros.")

    (document,) = either.add(docs / "hr/salaries.txt", replace=True)

    assert (document.name, document.version, names(either)) == ("hr/salaries.txt", 2, HELD)


def test_a_new_file_goes_into_the_folder_that_it_lies_in(either, docs, write):
    either.update_access({"legal/": ["lawyers"]})
    paths = [write(name, f"Of {name}.") for name in ("docs/hr/2031/plan.txt", "docs/legal/suit.txt")]

    assert [each.name for each in either.add(paths)] == ["hr/2031/plan.txt", "legal/suit.txt"]


def test_another_folder_of_the_same_name_is_not_the_librarys(library, write, caplog):
    library.add(write("docs/hr/salaries.txt", SALARIES).parent.parent)
    library.set_access({"hr/": ["hr"]})

    assert library.add(write("hr/menu.txt", "Tea costs 3 euros."))[0].name == "menu.txt"
    assert "the rule that would cover hr/menu.txt does not apply" in caplog.text


def test_uploads_that_come_back_without_their_rules_are_closed(library, write, tmp_path):
    library.add(write("docs/hr/salaries.txt", SALARIES).parent.parent)
    uploads = library.settings.home / "uploads"
    shutil.copytree(uploads, tmp_path / "new/uploads", ignore=shutil.ignore_patterns("*access*"))

    assert type(library)(home=tmp_path / "new").access() == {"*": []}


def test_the_folder_above_adds_no_second_copy(library, write):
    write("docs/hr/salaries.txt", SALARIES)
    library.add(docs := write("docs/open.txt", "The canteen opens at noon.").parent)
    write("docs/hr/new.txt", "News.")

    library.add([docs.parent, docs / "hr"])

    assert names(library) == ["hr/new.txt", *HELD]


def test_one_call_that_reaches_a_new_file_in_two_ways_adds_it_once(library, write):
    path = write("docs/hr/salaries.txt", SALARIES)
    assert [each.name for each in library.add([path, path.parent.parent])] == ["hr/salaries.txt"]


def test_a_second_copy_of_restricted_content_must_be_asked_for(either, docs, write):
    path = write("downloads/pay (1).txt", SALARIES)

    (document,) = either.add(path)
    assert (document.name, "--copy" in document.warnings[0], names(either)) == ("hr/salaries.txt", True, HELD)

    either.add(path, copy=True)
    assert either.add(path)[0].name == "pay (1).txt"
    (check,) = [each for each in either.diagnose() if each.name == "access"]
    assert "pay (1).txt is a copy of hr/salaries.txt" in check.detail


def test_a_file_that_leaves_a_restricted_folder_stays_restricted(library, write):
    write("docs/hr/other.txt", "Other.")
    path = write("docs/hr/salaries.txt", SALARIES)
    library.add(docs := path.parent.parent)
    library.set_access({"hr/": ["hr"]})
    shutil.move(path, docs)

    library.add(docs, prune=True)

    assert names(library) == ["hr/other.txt", "hr/salaries.txt"]


def test_a_file_that_is_held_outside_its_folders_rule_is_refused(library, write):
    library.add(path := write("docs/hr/salaries.txt", SALARIES))
    library.set_access({"hr/": ["hr"]})

    assert "remove salaries.txt, then add it again" in library.add(path.parent.parent)[0].failure


def edit_all(folder):
    for path in folder.rglob("*.txt"):
        path.write_text(path.read_text() + " So it is agreed.")


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_folder_that_nothing_vouches_for_fails_closed(either, docs, has_moved):
    docs = docs.rename(docs.with_name("moved")) if has_moved else docs
    edit_all(docs)
    (docs / "hr/bonus.txt").write_text("The bonus is 900 euros.")

    either.add(docs / "hr")

    assert names(either) == ["hr/bonus.txt", *HELD]


def test_a_folder_whose_accents_are_decomposed_keeps_its_rule(either, write):
    folder = write("docs/Cafe\u0301/menu.txt", "Tea costs 3 euros.").parent
    either.add(folder.parent)
    either.set_access({"Caf\u00e9/": ["cooks"]})

    assert either.add(write("docs/Cafe\u0301/new.txt", "Cake costs 4 euros."))[0].name == "Caf\u00e9/new.txt"


def test_a_changed_file_never_replaces_its_open_namesake(either, docs, write):
    either.add(write("other/salaries.txt", "Salaries are paid monthly."))
    edit_all(docs)

    assert [(each.name, each.version) for each in either.add(docs / "hr/salaries.txt")] == [
        ("hr/salaries.txt", 2)
    ]


def test_a_restricted_name_without_a_folder_is_known_below_one(either, write):
    path = write("first/merger.txt", "We buy Acme.")
    either.add(path)
    either.set_access({"merger.txt": ["board"]})
    shutil.rmtree(path.parent)

    (refused,) = either.add(write("second/docs/merger.txt", "We buy Acme in May.").parent.parent)

    assert "--replace" in refused.failure
    assert names(either) == ["merger.txt"]


def test_a_link_leaves_the_sidecars_of_its_file(either, docs, write):
    write("docs/open.txt.pincite.json", '{"metadata": {"year": 2031}}')
    either.add(docs)
    (docs / "zlatest.txt").symlink_to(docs / "open.txt")

    assert [each.metadata for each in either.add(docs / "zlatest.txt")] == [{"year": 2031}]
    assert [(each.name, each.metadata) for each in either.add(docs)] == [
        (HELD[0], {}),
        (HELD[1], {"year": 2031}),
    ]


def test_a_pruned_file_has_its_metadata_after_its_folder_has_moved(library, write):
    paths = [write(f"docs/{name}.txt", f"It is {name}.") for name in "abc"]
    library.add(folder := paths[0].parent, metadata={"owner": "ann"})
    paths[2].unlink()
    library.add(folder, prune=True)
    paths[2].write_text("It is c.")

    assert library.add(folder.rename(folder.with_name("moved")))[2].metadata == {"owner": "ann"}


def test_a_typed_value_does_not_return_when_its_sidecar_is_edited_back(either, write):
    path = write("a.txt", "It is a.")
    years = []
    for year in (2023, 2025, 2023):
        write("a.txt.pincite.json", f'{{"metadata": {{"year": {year}}}}}')
        years += [either.add(path)[0].metadata["year"]]
        if len(years) == 1:
            either.update("a.txt", metadata={"year": 2024})

    assert years == [2023, 2025, 2023]


def test_a_rule_below_a_miscased_folder_is_refused(either, docs):
    with pytest.raises(InvalidRequestError, match="HR/ does not cover hr/"):
        either.update_access({"HR/new/": ["hr"]})
