"""Every public name, as one line each. `python -m tests.compatibility.surface` records new ones."""

import inspect
from pathlib import Path
from tempfile import TemporaryDirectory

import typer.main
from pydantic import BaseModel

import pincite
from pincite import errors
from pincite.answering.conversations import Conversations
from pincite.answering.feedback import FeedbackBook
from pincite.api.app import create_app
from pincite.cli.app import app
from pincite.library.products import Products
from pincite.library.stored_version import StoredVersion
from pincite.settings import Settings

SNAPSHOT = Path(__file__).with_name("surface.txt")


def recorded():
    return set(SNAPSHOT.read_text().splitlines())


def current():
    return {*python_names(), *command_line("pincite", typer.main.get_command(app)), *http_api()}


def python_names():
    exported = {name: getattr(pincite, name) for name in pincite.__all__}
    reached = {kind.__name__: kind for kind in (Conversations, FeedbackBook, Products, StoredVersion)}
    for name, value in (exported | reached).items():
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
    all_of_them = inspect.signature(function).parameters.values()
    # A new argument without a default breaks callers as surely as a lost one.
    needed = [p.name for p in all_of_them if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    yield f"python {name}() needs {', '.join(needed) or 'nothing'}"
    for at, parameter in enumerate(all_of_them):
        place = f" at {at}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
        yield f"python {name}() takes {parameter.name}{place}"


def command_line(path, command):
    yield f"command {path}"
    for parameter in command.params:
        yield from (f"command {path} {spelling}" for spelling in parameter.opts)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_line(f"{path} {name}", subcommand)


def http_api():
    with TemporaryDirectory() as home, pincite.Pincite(home) as library:
        description = create_app(library).openapi()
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
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(recorded() | current())))
