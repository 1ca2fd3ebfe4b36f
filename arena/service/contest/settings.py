"""Sets a contest's terms, and shows them."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from arena.documents.contest.settings import ContestDocument
from arena.documents.rules import terms_fields
from arena.requests.contest import TermsRequest
from arena.service.contest import packages
from arena.service.contest.house_bots import check_names_are_free, with_house_bots
from arena.service.contest.passwords import hash_join_code
from arena.service.usual_terms import limit_options
from arena.service.workspace import Workspace
from bots.catalog import BUILT_IN, plain_player
from bots.isolation.sandbox import Sandbox
from bots.llm.types import Server, is_address
from bots.loading.blueprint import Blueprint
from bots.loading.libraries import PYTHON
from bots.loading.loader import Loader
from bots.loading.spec import parse_spec
from bots.time_control import TimeControl
from engine.catalog import build_game, game_class
from engine.errors import Conflict, UsageError, quote
from engine.game import Game
from tournaments.defaults import CONTEST_MOVE_TIME, CONTEST_RESERVE
from tournaments.schedule.contest import (
    Conditions,
    ContestTerms,
    Settings,
    read_deadline,
)
from tournaments.schedule.openings import openings_for
from tournaments.schedule.seating import DUEL, PARTNER
from tournaments.schedule.terms import terms_for
from tournaments.schedule.time_zones import read_time_zone

LONGEST_TITLE = 100
# Students paste it into a shell, so it has nothing that any shell would act on, and no password.
INSTALL_ADDRESS = re.compile(r"(git\+)?https://[A-Za-z0-9.:-]+/[A-Za-z0-9._~/+@=?#-]{1,300}")
ALSO_IN_KIT = ("packages", "imports", "entry_size")
CLEARABLE = (
    "deadline",
    "time_zone",
    "url",
    "install_from",
    "join_code",
    "llm_url",
    "llm_key_env",
    "llm_model",
    "against",
    "bands",
)


def init_contest(workspace: Workspace, request: TermsRequest) -> ContestDocument:
    changes = changed_settings(request, Settings()) | packages.first_packages(request)
    settings = replace(Settings(), **changes)
    conditions = changed_conditions(request, None, settings)
    conditions, against = with_house_bots(request, conditions, settings, None)
    check_names_are_free(workspace, conditions.house_bots)
    workspace.store.terms.create(conditions, replace(settings, against=against))
    return show_contest(workspace)


def set_contest(workspace: Workspace, request: TermsRequest) -> ContestDocument:
    before = workspace.store.terms.read()
    changes = changed_settings(request, before.settings)
    changes |= packages.changed_packages(request, before.settings)
    after = replace(before.settings, **changes)
    conditions = changed_conditions(request, before.conditions, after)
    conditions, against = with_house_bots(request, conditions, after, before.conditions)
    if against != after.against:
        changes["against"] = against
    known = before.conditions.house_labels
    check_names_are_free(workspace, [b for b in conditions.house_bots if b.label not in known])
    # An entry's rating must not rest on games that it could no longer play.
    is_narrower = packages.takes_imports_away(before.settings, after)
    is_new = is_narrower or conditions.key != before.conditions.key
    if after.is_final_due and (is_new or not after.is_past_deadline):
        error = Conflict("A final is being played. Cancel it before you reopen or change the game.")
        raise error.with_command_advice("Use: arena contest final --cancel")
    workspace.store.terms.change(changes, conditions if is_new else None)
    if is_new:
        request.tell(
            "The ladder starts afresh under these terms, and an entry that breaks them forfeits. "
            "Hand the starter kit out again."
        )
    elif any(getattr(after, name) != getattr(before.settings, name) for name in ALSO_IN_KIT):
        request.tell("The ladder goes on. Hand the starter kit out again.")
    return show_contest(workspace)


def set_scheme(workspace: Workspace, edits: dict[str, Any]) -> None:
    """Change some of the marking scheme. Unlike in `set_contest`, None brings back a default."""
    before = workspace.store.terms.read().settings
    changes = edits | changed_settings(TermsRequest(**edits), before)
    workspace.store.terms.change(changes)


def show_contest(workspace: Workspace) -> ContestDocument:
    return contest_document(workspace.store.terms.read(), for_organiser=True)


def note_address(workspace: Workspace, url: str) -> bool:
    """Keep the site's address, for links. Return whether there is a contest to keep it in."""
    contest = workspace.store.terms.find()
    if contest and contest.settings.served_at != url:
        workspace.store.terms.change({"served_at": url})
    return contest is not None


def contest_document(contest: ContestTerms, for_organiser: bool = False) -> ContestDocument:
    settings = contest.settings
    sandbox = contest.conditions.sandbox
    terms = contest.conditions.terms
    names = ["title", "time_zone", "uploads_a_day", "private", "paused", "check_time"]
    names += ["llm_model", "llm_calls", "final", "entry_size"]
    if for_organiser:
        names += ["url", "install_from", "allow_unconfined", "llm_url", "llm_key_env"]
    fields = terms_fields(terms)
    fields.update(players=terms.players, openings=terms.openings)
    return ContestDocument(
        **fields,
        **{name: getattr(settings, name) for name in names},
        **limit_options(sandbox),
        deadline=settings.closes.isoformat() if settings.closes else None,
        python=PYTHON,
        packages=packages.package_documents(settings),
        any_package=settings.imports is None,
        house_bots=contest.conditions.house_labels,
        marking=contest.scheme.in_words(),
        has_join_code=settings.join_code_hash is not None,
        takes_language_models=settings.llm_url is not None,
    )


def changed_settings(request: TermsRequest, before: Settings) -> dict[str, Any]:
    given = {name: getattr(request, name, None) for name in ["join_code", *vars(before)]}
    changes = {name: value for name, value in given.items() if value is not None}
    for name in changes.keys() & set(CLEARABLE):
        text = changes[name].strip()
        changes[name] = None if text.casefold() in ("", "none") else text
    if changes.get("time_zone"):
        changes["time_zone"] = read_time_zone(changes["time_zone"])
    if changes.get("deadline"):
        zone = changes.get("time_zone", before.time_zone)
        changes["deadline"], changes["time_zone"] = read_deadline(changes["deadline"], zone)
    if "join_code" in changes:
        code = changes.pop("join_code")
        changes["join_code_hash"] = code and hash_join_code(code)
    if changes.get("url"):
        changes["url"] = changes["url"].rstrip("/")
    check_settings(replace(before, **changes))
    return changes


def check_settings(settings: Settings) -> None:
    title = settings.title
    url = settings.url
    if not (title.strip() and title.isprintable() and len(title) <= LONGEST_TITLE):
        raise UsageError(f"A contest's title must be 1 to {LONGEST_TITLE} printable characters.")
    if url and not (is_address(url) and not any(urlsplit(url)[2:]) and "@" not in url):
        raise UsageError("Write `url` as https://HOST or http://HOST:PORT, with nothing after it.")
    if settings.install_from and not INSTALL_ADDRESS.fullmatch(settings.install_from):
        raise UsageError(
            "Write `install_from` as https://HOST/FILE for a zip or a wheel, or as "
            "git+https://HOST/PATH for a repository, with no password, spaces, & or %."
        )
    if settings.against and not settings.against.isprintable():
        raise UsageError(f"`against` is a bot's name, or class. Not {quote(settings.against)}.")
    settings.scheme("", DUEL)  # which raises if it cannot be read
    try:
        Server("", settings.llm_url, settings.llm_key_env)
    except ValueError as error:
        sentence = str(error).replace("base_url", "`llm_url`").replace("key_env", "`llm_key_env`")
        raise UsageError(f"{sentence}.") from None


def changed_conditions(
    request: TermsRequest, before: Conditions | None, settings: Settings
) -> Conditions:
    """Return them with no house bots yet."""
    limits = limit_options(before.sandbox if before else Sandbox())
    megabytes = request.megabytes(limits["memory"])
    limits |= {name: value for name in limits if (value := getattr(request, name)) is not None}
    sandbox = Sandbox(
        megabytes,
        limits["start_time"],
        limits["allow_network"],
        not limits["no_builtins"],
        limits["own_models"],
    )
    usual_clock = TimeControl(CONTEST_MOVE_TIME, CONTEST_RESERVE)
    clock = request.clock_from(before.terms.clock if before else usual_clock)
    game = changed_rules(request, build_game(before.terms.setup) if before else None)
    kept = before if before and before.terms.setup.name == game.name else None
    seating = PARTNER.name if game.is_cooperative and game.players > 1 else None
    partners = tuple(built_in(spec, game) for spec in request.partner)
    if seating and not partners:
        partners = (kept and kept.terms.partners) or (built_in(plain_player(game), game),)
    terms = terms_for(game, clock, seating, partners, changed_openings(request, kept, game))
    return Conditions(terms, settings.with_libraries(sandbox), ())


def changed_openings(request: TermsRequest, before: Conditions | None, game: Game) -> int | None:
    """They stay as they were. Only if they were the usual ones do they follow other rules."""
    if request.openings is not None or before is None:
        return request.openings
    terms = before.terms
    if terms.setup != game.setup and terms.openings == openings_for(build_game(terms.setup), None):
        return None
    return terms.openings


def changed_rules(request: TermsRequest, before: Game | None) -> Game:
    """A preset replaces the options, `set` adds to them, and a deck stays until it is replaced."""
    if before is None or isinstance(request.game, Game):
        return request.rated_rules()
    if request.game and game_class(request.game) is not type(before):
        return request.rated_rules()
    if not request.changes_rules:
        return before
    if request.preset:
        game = request.rated_rules(before.name)
    else:
        game = request.rules(before.name, dict(before.setup.options))
    return game if request.deck else build_game(replace(game.setup, deck=before.setup.deck))


def built_in(spec: str, game: Game) -> Blueprint:
    """Return a bot that every entrant has at home too."""
    if parse_spec(spec).source.casefold() in BUILT_IN.keys() - {"llm"}:
        bot = Loader().resolve(spec, game)
        if not bot.attachments:
            return bot
    raise UsageError(f"A partner must be built in, with no files: not {quote(spec)}.")
