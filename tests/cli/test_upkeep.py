import io
import shutil

import pytest


@pytest.fixture
def folder(pincite, write):
    write("old/b.txt", "Bees hum.")
    folder = write("a.txt", "The fee is 30.").parent
    pincite("add", folder)
    return folder


@pytest.mark.parametrize(
    ("typed", "options", "is_pruned"), [("", [], False), ("y\n", [], True), ("", ["--yes"], True)]
)
def test_prune_asks_before_it_takes_an_emptied_folder(
    pincite, folder, monkeypatch, typed, options, is_pruned
):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    (folder / "old" / "b.txt").unlink()
    result = pincite("add", folder, "--prune", *options)
    assert (result.code, "Removed old/b.txt." in result.out) == (0 if is_pruned else 1, is_pruned)
    assert len(pincite("list", "--json").json) == 2 - is_pruned


def test_access_shows_what_a_rule_covers_and_asks_on_a_terminal_before_a_group_loses(
    pincite, folder, monkeypatch
):
    first = pincite("access", "old/", "hr")
    assert (first.out, first.err) == (
        "old/  hr  (1 document)\n",
        "Everyone else loses access to 1 document.\n",
    )
    assert pincite("access", "OLD/", "hr").code == 2
    assert "new/: No document is there yet." in pincite("access", "new/", "hr").err

    terminal = io.StringIO("n\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    assert "The group hr loses access to 1 document. Go on?" in pincite("access", "old/", "board").err
    assert pincite("access", "new/", "--clear", "--json").json == {"old/": ["hr"]}
    assert pincite("access", "old/", "board", "--yes", "--json").json == {"old/": ["board"]}


@pytest.mark.parametrize(
    ("typed", "options", "left"), [("", [], 2), ("n\n", [], 2), ("y\n", [], 1), ("", ["-y"], 1)]
)
def test_removing_a_folder_asks_first(pincite, folder, monkeypatch, typed, options, left):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    result = pincite("remove", "old/", *options)
    assert ("  old/b.txt\nRemove 1 document?" in result.err) == (not options)
    assert (result.code, len(pincite("list", "--json").json)) == (left - 1, left)


def test_doctor_names_what_is_lost_and_what_repair_cannot_rebuild(pincite, folder, tmp_path):
    home = tmp_path / "cli-home"
    shutil.rmtree(home / "files")
    (home / "uploads" / "a.txt").unlink()
    assert pincite("doctor").out.count("old/b.txt") == 1

    result = pincite("doctor", "--repair", "--json")

    assert result.code == 1
    assert (result.json[0]["detail"], result.json[0]["documents"]) == (
        "Rebuilt: 1. Beyond repair: 1.",
        ["a.txt"],
    )
    assert "No whole copy of a.txt is left" in result.err
    pincite("add", folder)
    assert pincite("doctor", "--repair").code == 0


def test_a_backup_is_restored_into_another_home(pincite, folder, tmp_path, monkeypatch):
    assert pincite("backup", tmp_path / "b.zip").out.startswith("Backed up 2 documents to")
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path / "second"))
    assert pincite("restore", tmp_path / "b.zip", "--json").json["documents"] == 2
    assert "The fee is 30." in pincite("ask", "What is the fee?").out


MISTAKES = {
    "a file that is not there": (
        1,
        ["add absent.pdf", "ask Fee? absent.pdf", "add a.txt --parts absent", "add a.txt --products absent"],
        ["products set a.txt absent", "eval absent", "restore absent", "backup absent/b.zip"],
    ),
    "a document that is not there": (
        1,
        ["show z.txt", "remove z.txt", "remove z/", "reprocess z.txt", "pages z.txt", "ask Fee? -d z.txt"],
    ),
    "a value that is not one": (
        2,
        ["ask Fee? --model x", "reprocess --embedder x", "list --status x", "add a.txt --strategy x"],
        ["list --nonsense", "ask", "add a.txt --prune"],
    ),
    "a verb of the local home, through a URL": (
        2,
        [f"{verb} --url http://127.0.0.1:9" for verb in ("sweep", "backup b", "restore b", "add . --prune")],
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_like_mistakes_get_like_exit_codes_and_one_json_value(pincite, folder, monkeypatch, mistake):
    monkeypatch.chdir(folder)
    code, *groups = MISTAKES[mistake]
    for command in (command for group in groups for command in group):
        result = pincite(*command.split(), "--json")
        assert result.code == code, command
        failure = result.json[0]["error"] if command == "add absent.pdf" else result.json["error"]["detail"]
        assert failure in result.err


def test_sweep_and_an_interruption_give_one_json_value(pincite, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    assert pincite("sweep", "--json").json == {"ok": True}
    monkeypatch.setattr("pincite.library.local.Pincite.list", interrupt)
    result = pincite("list", "--json")
    assert (result.code, result.json["error"]["code"]) == (130, "interrupted")
