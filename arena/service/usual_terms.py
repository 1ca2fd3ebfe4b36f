"""Fills in what a request leaves out, from the database's contest or from a starter kit."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from arena.requests.options import EntryTerms, OpeningsOption, RulesOptions, TermsOptions
from bots.isolation.sandbox import Sandbox
from bots.loading.spec import parse_spec
from engine.catalog import build_game, game_class
from engine.errors import ArenaError, quote
from engine.game import Game
from engine.paths import expand_home
from engine.text_files import decode, parse_toml, read_limited
from engine.words import listing
from tournaments.schedule.contest import ContestTerms, Settings

KIT_FILE = "arena-contest.toml"
MOST_KIT_BYTES = 64 * 1024


R = TypeVar("R", bound=TermsOptions)


class KitTerms(OpeningsOption, TermsOptions):
    """What a kit's file holds. One with no `openings` is of a contest that has none."""


def limit_options(sandbox: Sandbox) -> dict[str, Any]:
    """Return the options that ask for a sandbox."""
    return {
        "memory": sandbox.memory,
        "start_time": sandbox.start_time,
        "allow_network": sandbox.allows_network,
        "no_builtins": not sandbox.allows_built_ins,
        "own_models": sandbox.allows_own_models,
    }


def under_contest(request: R, contest: ContestTerms | None, tell: Callable[[str], object]) -> R:
    """Return a request with the contest's rules and limits, wherever it gives none of its own."""
    if contest is None:
        return request
    terms = contest.conditions.terms
    limits = limit_options(contest.conditions.sandbox) | vars(terms.clock)
    source = f"the contest {quote(contest.settings.title)}"
    request = fill_in(request, build_game(terms.setup), terms.openings, limits, source, tell)
    is_allowed = request.allow_unconfined or contest.settings.allow_unconfined
    return request.changed(allow_unconfined=is_allowed, entry_terms=entry_terms(contest.settings))


def entry_terms(settings: Settings) -> EntryTerms:
    return EntryTerms(settings.entry_size, settings.packages, settings.imports)


def under_kit(request: R, kit: Path, tell: Callable[[str], object]) -> R:
    try:
        fields = parse_toml(decode(read_limited(kit, MOST_KIT_BYTES)))
        if missing := {"game", "move_time", "memory", "set"} - fields.keys():
            raise ValueError(f"It has no {min(missing)}")
        if isinstance(fields.get("deck"), str):
            fields["deck"] = kit.parent / fields["deck"]
        entries = read_entry_terms(fields.pop("entries", {}))
        terms = KitTerms(**fields)
        game = terms.rated_rules()
        clock = terms.clock()
        sandbox = terms.sandbox()
        if sandbox is None:
            raise ValueError("It turns isolation off")
    except (ArenaError, ValueError, RecursionError) as error:
        problem = str(error).rstrip(".").replace("`", "")
        raise ArenaError(f"{kit} cannot be used. {problem}. Fetch the kit again.") from None
    limits = limit_options(sandbox) | vars(clock)
    return fill_in(request, game, terms.openings or 0, limits, str(kit), tell).changed(
        entry_terms=entries
    )


def read_entry_terms(table: object) -> EntryTerms:
    """A kit from before there was such a table has the usual size, and allows any library."""
    from pydantic import TypeAdapter, ValidationError

    try:
        terms = TypeAdapter(EntryTerms).validate_python(table)
    except ValidationError:
        raise ValueError("Its table [entries] is damaged") from None
    return terms._replace(entry_size=terms.entry_size or Settings.entry_size)


def kit_beside(bot: str) -> Path | None:
    """Return the starter kit's terms, if a bot's file or folder lies in or is a kit."""
    path = expand_home(parse_spec(bot).source)
    if not os.path.exists(path):  # noqa: PTH110  (never raises)
        return None
    return next(filter(os.path.isfile, (path / KIT_FILE, path.parent / KIT_FILE)), None)


def fill_in(
    request: R,
    game: Game,
    openings: int,
    limits: dict[str, Any],
    source: str,
    tell: Callable[[str], object],
) -> R:
    """Fill in a request: the rules whole or not at all, and the limits one by one."""
    given = request.given & limits.keys()
    own = {name for name in given if getattr(request, name) is not None}
    changes = {name: value for name, value in limits.items() if name not in own}
    if "memory" in changes:
        changes["memory"] = str(changes["memory"])
    if request.isolation == "none":
        changes = {name: changes[name] for name in changes.keys() & {"move_time", "reserve"}}
    if has_own_rules(request, game):
        own.add("rules")
        if request.game is None:
            changes["game"] = game.name
    else:
        changes["game"] = game
        if isinstance(request, OpeningsOption) and request.openings is None:
            changes["openings"] = openings
    if isinstance(request, OpeningsOption) and request.openings is not None:
        own.add("openings")
    but = f", except for the {listing(sorted(own)).replace('_', ' ')} that you gave" if own else ""
    tell(f"Using the terms of {source}{but}.")
    return request.changed(**changes)


def has_own_rules(request: RulesOptions, usual: Game) -> bool:
    if request.gives_rules:
        return True
    return request.game is not None and game_class(request.game_name) is not type(usual)
