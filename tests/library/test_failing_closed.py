"""Access fails closed: a new verb, route or module cannot reach documents without the caller's rights."""

import inspect
import re
from pathlib import Path

import pytest
from pydantic_core import to_json

import pincite
from pincite import Pincite, PinciteError
from pincite.api.app import create_app
from pincite.errors import ForbiddenError
from pincite.models.access import Viewer
from pincite.models.documents import Document, document_id
from pincite.ports.services import Services

SECRET = "hr/quillon.md"
PAY = b"The salary of pilot Zorvath is 91,400 euros.\n\n| Who | Pay |\n|---|---|\n| Zorvath | 91,400 |\n"
TRACES = re.compile(rf"zorvath|91,?400|{document_id(SECRET)}", re.IGNORECASE)
REFUSAL = Document.refused(SECRET, f"You may not write to {SECRET}: ask an administrator.")
"""What `add` gives back. It has an id, but is made from nothing but the name that the caller gave."""
ARGUMENTS = {
    **dict.fromkeys(("document", "documents", "name", "old"), SECRET),
    **dict.fromkeys(("question", "questions", "query", "text"), "The salary of the pilot"),
    "sql": "SELECT * FROM hr_quillon_md",
    "table": "hr_quillon_md",
    "folder": "hr/",
    "number": 1,
    "content": b"Overwritten.",
    "metadata": {"year": 2023},
    "rules": {},
    "changes": {"hr/": None},
    "groups": ["admins"],
}
"""What each verb is given, by its parameters' names."""
VERBS = [name for name, _ in inspect.getmembers(Pincite, inspect.isfunction) if not name.startswith("_")]


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    folder = tmp_path_factory.mktemp("company")
    (folder / "files" / "hr").mkdir(parents=True)
    (folder / "files" / SECRET).write_bytes(PAY)
    (folder / "files" / "open.txt").write_text("The pilot parks behind the sawmill.")
    with Pincite(folder / "home", workers=1, ocr="off") as library:
        library.add(folder / "files")
        library.set_access({"hr/": ["hr"]})
        yield library


def outcome(library, verb, **own):
    """All that the verb gives or raises, as text."""
    method, given = getattr(library, verb), ARGUMENTS | own
    needed = [
        name for name, each in inspect.signature(method).parameters.items() if each.default is each.empty
    ]
    try:
        result = method(**{name: given[name] for name in needed})
        return to_json(list(result) if inspect.isgenerator(result) else result, fallback=repr).decode()
    except PinciteError as error:
        return str(error)


@pytest.mark.parametrize("verb", VERBS)
def test_no_verb_shows_or_changes_a_hidden_document(company, tmp_path, verb):
    (tmp_path / "hr").mkdir()
    (tmp_path / SECRET).write_text("Overwritten.")
    backup = tmp_path / "backup.zip"
    own = {"paths": tmp_path, "path": backup, "arguments": {"words": "pilot"}}
    own |= {"name": "find"} if verb == "use_tool" else {}

    shown = outcome(company.seen_by(["writers"]), verb, **own)

    assert not TRACES.search(shown.replace(REFUSAL.model_dump_json(), ""))

    assert company.services.uploads.read(SECRET) == PAY
    assert (company.show(SECRET).version, company.show(SECRET).metadata) == (1, {})
    assert (company.access(), backup.exists()) == ({"hr/": ["hr"]}, False)


@pytest.mark.parametrize("verb", ["ask", "search", "check", "query", "tabulate", "list", "pages"])
def test_the_same_calls_show_it_to_a_caller_with_the_right(company, verb):
    assert TRACES.search(outcome(company.seen_by(["hr"]), verb))


def test_a_restricted_library_cannot_widen_itself(company):
    with pytest.raises(ForbiddenError):
        company.seen_by(["writers"]).seen_by(["admins"])


def test_rights_have_no_default():
    rights = [
        inspect.signature(Services).parameters["viewer"],
        *inspect.signature(Viewer).parameters.values(),
    ]

    assert [each.name for each in rights if each.default is not each.empty] == []


def test_a_route_gets_a_library_only_by_naming_groups(company):
    state = create_app(company).state
    (served,) = (state[key] for key in state)

    assert [name for name, each in vars(served).items() if isinstance(each, Pincite | Services)] == []


def test_only_these_modules_can_pass_over_the_callers_rights():
    root, bypass = (
        Path(pincite.__file__).parent,
        re.compile(r"\b(ADMINISTRATOR|whole_catalog|read_all_summaries)\b"),
    )

    assert {
        each.relative_to(root).as_posix() for each in root.rglob("*.py") if bypass.search(each.read_text())
    } == {
        "library/backups.py",
        "library/local.py",
        "models/access.py",
        "ports/services.py",
        "records/summaries.py",
        "search/scope.py",
        "wiring/aws.py",
        "wiring/local.py",
        "wiring/worker.py",
    }
