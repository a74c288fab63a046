"""A file that the library holds is that document, however it is reached."""

import shutil

import pytest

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


def test_a_changed_file_replaces_its_document(either, docs):
    (docs / "hr/salaries.txt").write_text("The pilot earns 6,000 euros.")

    (document,) = either.add(docs / "hr/salaries.txt", replace=True)

    assert (document.name, document.version, names(either)) == ("hr/salaries.txt", 2, HELD)


def test_a_new_file_goes_into_the_folder_that_it_lies_in(either, docs, write):
    either.update_access({"legal/": ["lawyers"]})
    paths = [
        write(name, f"Of {name}.") for name in ("docs/hr/2031/plan.txt", "docs/legal/suit.txt", "hr/menu.txt")
    ]

    assert [each.name for each in either.add(paths)] == ["hr/2031/plan.txt", "legal/suit.txt", "menu.txt"]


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
    assert "pay (1).txt has the content of hr/salaries.txt" in check.detail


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
