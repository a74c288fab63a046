"""The names that the manual shows, one a line. `python -m tests.compatibility.surface` records new ones."""

import inspect
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import typer.main
from pydantic import BaseModel

import pincite
from pincite import errors
from pincite.api.app import create_app
from pincite.cli.app import app
from pincite.settings import Settings
from tests.release.test_docs import PAGES

SNAPSHOT = Path(__file__).with_name("surface.txt")


def recorded():
    return set(SNAPSHOT.read_text().splitlines())


def existing():
    with TemporaryDirectory() as home, pincite.Pincite(home, workers=1) as library:
        library.upload("a.txt", b"Ants.")
        library.workers.drain()
        reached = {
            f"Pincite.{name}": getattr(library, name) for name in ("conversations", "feedback", "products")
        }
        return {
            *python_names(reached | {"Pincite.open()": library.open("a.txt")}),
            *command_line("pincite", typer.main.get_command(app)),
            *http_api(create_app(library).openapi()),
        }


def shown():
    """Commands, settings and the API's description are whole in the manual. Of Python, it shows a part."""
    manual = "\n".join(
        page.read_text() for page in PAGES if page.name not in ("architecture.md", "contributing.md")
    )
    words = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`\n]*`", manual, flags=re.DOTALL))))

    def is_shown(line):
        path, _, rest = line.removeprefix("python ").partition(" ")
        taken = rest.split()[1:2] if rest.startswith("takes") else []
        return words.issuperset([*re.findall(r"\w+", path.replace(".__init__", "")), *taken])

    return {line for line in existing() if not line.startswith("python ") or is_shown(line)}


def python_names(reached):
    exported = {name: getattr(pincite, name) for name in pincite.__all__}
    for name, value in (exported | {name: type(each) for name, each in reached.items()}).items():
        yield f"python {name}"
        if inspect.isfunction(value):
            yield from parameters(name, value)
        elif issubclass(value, BaseModel):
            yield from (f"python {name}.{field}" for field in value.model_fields)
        else:
            for method, function in inspect.getmembers(value, inspect.isfunction):
                if not method.startswith("_") or (method == "__init__" and name in exported):
                    yield from parameters(f"{name}.{method}", function)
    for name, kind in inspect.getmembers(errors, inspect.isclass):
        yield f"error {name}({kind.__base__.__name__}) {kind.code}"
    yield from (f"setting {name}" for name in Settings.model_fields)


def parameters(name, function):
    all_of_them = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    # A new argument without a default breaks callers as surely as a lost one.
    needed = [p for p in all_of_them if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    yield f"python {name}() needs {len(needed)}"
    for at, parameter in enumerate(all_of_them, 1):
        place = f" at {at}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
        yield f"python {name}() takes {parameter.name}{place}"


def command_line(path, command):
    yield f"command {path}"
    for parameter in command.params:
        yield from (f"command {path} {spelling}" for spelling in parameter.opts)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_line(f"{path} {name}", subcommand)


def http_api(description):
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield from (f"{route} {each['in']} {each['name']}" for each in operation.get("parameters", ()))
    for name, schema in description["components"]["schemas"].items():
        for field, shape in schema.get("properties", {}).items():
            yield f"shape {name}.{field}"
            values = (value for option in shape.get("anyOf", [shape]) for value in option.get("enum", ()))
            yield from (f"shape {name}.{field} = {value}" for value in values)


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(recorded() | shown())))
