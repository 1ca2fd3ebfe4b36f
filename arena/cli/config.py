"""`--config FILE`: a command's options from TOML, as defaults that flags override."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import ArenaError, quote, suggest

MOST_BYTES = 1024 * 1024
SETTINGS = "config settings"  # in the context; they add to the flags' own


def read_config(context: typer.Context, path: Path | None) -> None:
    if path is None:
        return
    by_key = {
        flag.lstrip("-").replace("-", "_"): parameter
        for parameter in context.command.params
        for flag in parameter.opts
        if flag not in ("--config", "--json")
    }
    defaults: dict[str, Any] = {}
    for written, value in fields_in(path).items():
        key = written.strip().casefold().replace("-", "_")
        if key not in by_key:
            raise ArenaError(
                f"{path.name} has an unknown key {quote(written)}. {suggest(key, by_key)}"
            )
        parameter = by_key[key]
        if key == "set" and isinstance(value, dict):
            value = [f"{option}={setting}" for option, setting in value.items()]
        is_list = parameter.multiple or parameter.nargs == -1
        items = value if is_list and isinstance(value, list) else [value]
        if any(isinstance(item, list | dict) or item == "" for item in items):
            raise ArenaError(f"In {path.name}, {written} must be text, a number, true or false.")
        items = [beside(path, key, str(item)) for item in items]
        try:
            parameter.process_value(context, items if is_list else items[0])
        except typer.BadParameter as error:
            raise ArenaError(f"In {path.name}, {written} is wrong: {error.message}") from None
        if key == "set":
            context.meta[SETTINGS] = items
        elif key == "db":  # a default would lose to ARENA_DB
            parameter.envvar = None
            defaults["db"] = items[0]
        else:
            defaults[str(parameter.name)] = items if is_list else items[0]
    context.default_map = defaults


def is_overridden(context: typer.Context, name: str, by: str) -> bool:
    """Whether the file gave one option, to go with another that a flag has since replaced."""
    sources = (context.get_parameter_source(each) for each in (name, by))
    return [source and source.name for source in sources] == ["DEFAULT_MAP", "COMMANDLINE"]


def fields_in(path: Path) -> dict[str, Any]:
    from engine.text_files import decode, parse_toml, read_limited

    raw = read_limited(path, MOST_BYTES)
    try:
        fields = parse_toml(decode(raw))
    except (ValueError, RecursionError) as error:
        raise ArenaError(f"{path.name} is not valid TOML in UTF-8: {error}.") from None
    if not fields:
        raise ArenaError(f"{path.name} has no settings.")
    return fields


def beside(config: Path, key: str, value: str) -> str:
    """Return a value of the file, with any paths in it taken from the file's own folder."""
    from bots.catalog import BUILT_IN
    from bots.loading.spec import is_path, parse_spec, split_version
    from engine.paths import expand_home

    if key == "deck" or (key == "db" and "://" not in value):
        return str(config.parent / expand_home(value))
    if key not in ("bots", "partner"):
        return value
    spec = parse_spec(value)

    folder = config.parent.absolute()

    def moved(text: str, is_there: Callable[[Path], bool]) -> str:
        return str(folder / text) if is_there(folder / text) else text

    files = {name: moved(text, os.path.isfile) for name, text in spec.options.items()}
    options = ",".join(f"{name}={text}" for name, text in (spec.options | files).items())
    source = spec.source
    if source.casefold() not in BUILT_IN:
        path, version = split_version(source)
        source = moved(path, os.path.exists if is_path(path) else os.path.isdir)
        source += f"@{version}" if version else ""
    if source == spec.source and files.items() <= spec.options.items():
        return value
    unlabelled = f"{source}:{options}" if options else source
    if files.items() <= spec.options.items() and parse_spec(unlabelled).label == spec.label:
        return unlabelled
    # A label cannot hold these, though the one made from a spec may.
    label = spec.label.replace(":", " ").replace("=", " ")
    return f"{label}={unlabelled}"


Config = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        is_eager=True,
        callback=read_config,
        help="Read the tournament from TOML. Flags override it.",
    ),
]
