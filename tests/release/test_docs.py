"""The docs against the code. `python -m tests.release.test_docs` rewrites the tables of settings."""

import json
import re
from pathlib import Path

import pytest
import typer.main

from pincite.cli.app import app
from pincite.settings import Settings
from pincite.settings.limits import Limits

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_GENERATED = re.compile(r"(?<=<!-- settings: )(\w+) -->\n(?:\|.*\n)*")


def settings_table(section):
    (model,) = [base for base in Settings.__mro__ if base.__name__ == section]
    rows = ["| Setting | Default | |", "|---|---|---|"]
    for name, field in model.model_fields.items():
        value = field.default
        default = (
            f"{value:,}" if model is Limits else value if isinstance(value, str | Path) else json.dumps(value)
        )
        shown = "" if value in (None, "", [], {}, ()) else f"`{default}`"
        rows.append(f"| `PINCITE_{name.upper()}` | {shown} | {field.description.replace('|', '&#124;')} |")
    return "".join(f"{row}\n" for row in rows)


def with_current_tables(text):
    return _GENERATED.sub(lambda found: f"{found[1]} -->\n{settings_table(found[1])}", text)


def test_every_setting_is_documented_as_the_code_has_it():
    texts = [page.read_text() for page in PAGES]
    assert texts == list(map(with_current_tables, texts)), "run: python -m tests.release.test_docs"
    assert [
        name for name in Settings.model_fields if f"| `PINCITE_{name.upper()}` |" not in "".join(texts)
    ] == []


def test_every_command_and_option_is_in_the_reference():
    reference = (ROOT / "docs" / "cli.md").read_text()
    commands = typer.main.get_command(app).commands
    commands |= {f"products {name}": command for name, command in commands.pop("products").commands.items()}
    options = {
        p.opts[0] for command in commands.values() for p in command.params if p.opts[0].startswith("-")
    }
    assert [name for name in [*(f"`{name}" for name in commands), *options] if name not in reference] == []


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT))
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), flags=re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path))
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), flags=re.DOTALL
    ):
        exec(example, names)
    assert names["answer"].cited_pages[0].pages == [4]


if __name__ == "__main__":
    for each in PAGES:
        each.write_text(with_current_tables(each.read_text()))
