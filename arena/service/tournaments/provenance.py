"""Gathers the specs, the deck and the releases behind a result, less what must stay private."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any

from arena.documents.provenance import Provenance, SpecDocument, named_releases
from bots.catalog import BUILT_IN, built_in_class
from bots.llm.extra import SECRET_NAME, SECRET_VALUE
from bots.loading.blueprint import Blueprint, usual_arguments
from bots.person import PERSON, is_agent
from engine.game import Setup
from engine.options import show
from tournaments.document import our_version
from tournaments.files.game_files import deck_fields

if TYPE_CHECKING:
    from arena.service.workspace import Workspace
    from tournaments.schedule.tournament import Tournament

PRIVATE_OPTIONS = ("base_url", "key_env", "extra")
MASK = "***"
MANIFESTS = ("model", "prompt", "memory")  # the options that a bot.toml gives


def provenance_of(
    workspace: Workspace,
    tournament: Tournament,
    has_aliases: bool = False,
    is_shared: bool = False,
    own: str | None = None,
) -> Provenance:
    """With aliases, entries are left out, but for the one labelled `own`.

    A contest's results always count as shared.
    """
    bots = [bot for bot in tournament.bots if not (has_aliases and bot.entry) or bot.label == own]
    releases = workspace.store.tournaments.played_with(tournament)
    is_shared = is_shared or tournament.is_contest
    return provenance(workspace, tournament.terms.setup, bots, releases, is_shared)


def provenance(
    workspace: Workspace,
    setup: Setup,
    bots: Iterable[Blueprint],
    releases: Sequence[str | None] | None = None,
    is_shared: bool = False,
) -> Provenance:
    """With no `releases`, this one has played. Shared results have no folder, server or key."""
    specs: dict[str, SpecDocument] = {}
    for bot in bots:
        if bot.label not in specs and (bot.kind != PERSON or is_agent(bot)):
            specs[bot.label] = spec_of(with_attachments(workspace, bot), is_shared)
    deck_hash = deck_fields(setup).get("deck_hash")
    return Provenance(
        specs=specs,
        arena_version=our_version(),
        played_with=[our_version()] if releases is None else named_releases(releases),
        **({"deck_hash": deck_hash} if deck_hash else {}),
    )


def fields_of(found: Provenance) -> dict[str, Any]:
    """Return it as keywords for a document that has its fields."""
    return {name: getattr(found, name) for name in found.model_fields_set}


def with_attachments(workspace: Workspace, bot: Blueprint) -> Blueprint:
    may_name_files = bot.options and bot.kind in ("built-in", "plugin", "prompt")
    if bot.has_files or not may_name_files:
        return bot
    return workspace.store.tournaments.bot_with_files(bot)


def spec_of(bot: Blueprint, is_shared: bool) -> SpecDocument:
    bot = replace(bot, options=tuple((key, masked(key, text)) for key, text in bot.options))
    usual = usual_options(bot)
    if is_shared or bot.entry:
        bot = without_places(bot)
        usual = {key: text for key, text in usual.items() if key not in PRIVATE_OPTIONS}
    given = dict(bot.options)
    files = {bot.entry or bot.source: bot.version} if has_own_files(bot) else {}
    for key, file in bot.attachments:
        files[given.get(key, key)] = hashlib.sha256(file.data).hexdigest()[:16]
    return SpecDocument(
        spec=bot.spec,
        kind="agent" if bot.kind == PERSON else bot.kind,
        version=bot.version,
        identity=bot.identity,
        model=bot.model,
        options=usual | given,
        files=files,
    )


def without_places(bot: Blueprint) -> Blueprint:
    """Return a bot with no folder, address or key variable in its spec."""
    options = {}
    for key, text in bot.options:
        if key in dict(bot.attachments):
            options[key] = file_name(text)
        elif not (bot.model and key in PRIVATE_OPTIONS):
            options[key] = MASK if "://" in text or PureWindowsPath(text).root else text
    source = file_name(bot.source) if has_own_files(bot) else bot.source
    return replace(bot, source=source, options=tuple(options.items()))


def has_own_files(bot: Blueprint) -> bool:
    return bot.runs_own_code or bot.kind == "prompt"


def usual_options(bot: Blueprint) -> dict[str, str | None]:
    """Return the defaults of a bot whose class is ours. Any other would have to be run."""
    defaults: Mapping[str, Any] = {}
    if bot.kind == "prompt":
        defaults = usual_arguments(built_in_class("llm"))
        defaults = {key: value for key, value in defaults.items() if key not in MANIFESTS}
    elif bot.kind == "built-in" and bot.source in BUILT_IN:
        defaults = usual_arguments(built_in_class(bot.source, bot.version))
    return {key: None if value is None else show(value) for key, value in defaults.items()}


def masked(key: str, text: str) -> str:
    """Someone's own bot may take a key as an option."""
    is_a_secret = SECRET_NAME.search(key) or (key != "model" and SECRET_VALUE.match(text))
    return MASK if is_a_secret else text


def file_name(path: str) -> str:
    return PureWindowsPath(path).name or path  # which knows both separators
