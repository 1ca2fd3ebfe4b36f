"""Sets tables for people on the site. Nothing that they send is read as a path or an option."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from arena.requests.base import Request
from arena.service.keys import Player
from arena.service.play.model.offer import LLM, SiteModel
from arena.service.play.seating import check_size, deal_record
from arena.service.tournaments.games import stored_game
from arena.service.visibility import load_playable_entries, public_labels
from arena.service.workspace import Workspace
from bots.catalog import BUILT_IN, NEWER_THAN_ENTRIES, can_play, plain_player
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.person import PERSON, is_agent, person
from bots.time_control import TimeControl
from engine.catalog import build_game, configure, game_class, load_game
from engine.deck import UploadedDeck
from engine.errors import ArenaError, Conflict, MachineError, UsageError, quote, unknown
from engine.game import Game
from engine.options import Value
from engine.talk import TALK
from tournaments.ratings.levels import GENTLEST, LEVELS, TITLES, level_specs
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.entrants import Account, key_of
from tournaments.schedule.seeds import secret_seed
from tournaments.schedule.terms import USUAL_CLOCK, casual_terms
from tournaments.store.site.tables import HeldSeat, NewTable

ME = "me"
OPEN = "open"
ENTRY = "entry:"  # before an alias in the pages' forms, which no level's name can then hide
MOST_SEATS = 12
FREE_BOTS = [name for name in BUILT_IN if name != LLM]  # a model's calls cost the host money
TIMED_MCTS = "mcts:most_ms=1500"
NEED_A_MODEL = ("ml", "champion")
PARTNER_NAMES = ("Red", "Blue", "Green", "Amber", "Violet", "Teal")


class SiteTableRequest(Request):
    game: str
    seats: list[str]
    """Each is "me", "open", a level, a built-in bot's bare name, "llm" or an accepted entry."""
    preset: str | None = None
    deck: UploadedDeck | None = None
    name: str = ""
    talk: bool = False
    """Whether players may say lines to each other. With the site's model, they always may."""
    is_guided: bool = False
    is_brisk: bool = False
    """Whether routine moves are made unasked for the seat "me"."""
    is_recorded: bool = True
    """Whether it may count for the ladder and the account of whoever has the seat "me"."""
    rules: Game | None = None
    """In place of those that `game`, `preset` and `deck` name."""


def add_site_table(
    workspace: Workspace, request: SiteTableRequest, key: str, viewer: Account | None = None
) -> str:
    """Deal and store a game, with a key's hash at the seat "me". Return the table's code."""
    table = deal_site_table(workspace, request, key, viewer)
    check_entries_start(workspace, table)
    return workspace.store.site_tables.add([table])[0]


def deal_site_table(
    workspace: Workspace,
    request: SiteTableRequest,
    key: str,
    viewer: Account | None,
    model: SiteModel | None = None,
) -> NewTable:
    """Return the table that is asked for. Nothing is stored, and no entry is started."""
    if len(request.seats) > MOST_SEATS:
        raise UsageError(f"A table has at most {MOST_SEATS} seats.")
    seats = [each.strip().casefold() for each in request.seats]
    if seats.count(ME) != 1:
        raise UsageError('Exactly one of the seats must be "me".')
    if model:
        seats = [LLM if is_label_of(model, word) else word for word in seats]
        if request.deck and LLM in seats:  # its cards would be in prompts that the host pays for
            raise UsageError(
                "The language model plays only with the usual deck. Leave your deck out, or "
                "choose another bot."
            )
    game = request.rules or rules_asked_for(request, has_model=LLM in seats)
    player = Player.at(key, viewer if request.is_recorded else None)
    bots = []
    held_seats = {}
    contest = None
    for seat, word in enumerate(seats):
        if word == ME:
            bots.append(person(request.name.strip() or default_name(seat)))
            held_seats[seat] = HeldSeat(key, request.is_brisk, account=player.account)
        elif word == OPEN:
            bots.append(open_seat(seat))
            held_seats[seat] = HeldSeat(is_brisk=False)
        elif word == LLM:
            bots.append(model_at(game, model))
        elif word in (*LEVELS, *FREE_BOTS) and not is_an_alias(workspace, request, word, viewer):
            bots.append(level_bot(word, game) if word in LEVELS else built_in(word, game))
        else:
            contest = workspace.store.terms.find()
            alias = word.removeprefix(ENTRY)
            bots.append(site_entry(workspace, alias, contest, viewer, model))
    sandbox = contest.conditions.sandbox if contest else None
    clock = contest.conditions.terms.clock if contest else USUAL_CLOCK
    table = new_table(game, bots, held_seats, sandbox, clock)
    rung = rung_at(game, bots) if request.is_recorded else None
    brought_bytes = workspace.store.pools.bytes_to_add(table.terms) if request.deck else None
    return replace(table, is_guided=request.is_guided, rung=rung, brought_bytes=brought_bytes)


def rules_asked_for(request: SiteTableRequest, has_model: bool) -> Game:
    rules = game_class(request.game)
    can_talk = has_talk_option(rules)
    if request.talk and not can_talk:
        raise UsageError(f"{usual_game(rules.name).title} has no table talk.")
    talk = {TALK.name: True} if can_talk and (request.talk or has_model) else {}
    return site_rules(request.game, request.preset, len(request.seats), request.deck, **talk)


def has_talk_option(rules: type[Game]) -> bool:
    return any(option.name == TALK.name for option in rules.known_options)


def is_label_of(model: SiteModel, word: str) -> bool:
    return word == model.label.casefold() and word not in (ME, OPEN, *LEVELS, *FREE_BOTS)


def model_at(game: Game, model: SiteModel | None) -> Blueprint:
    if model is None:
        raise UsageError("This site offers no language model. Choose another bot.")
    if not model.can_play(game):
        raise UsageError(f"{quote(model.label)} does not play {game.title}. Choose another bot.")
    return model.bot


def is_an_alias(
    workspace: Workspace, request: SiteTableRequest, word: str, viewer: Account | None
) -> bool:
    """Whether a program means an entry whose alias is older than the level or bot of that name."""
    if request.is_recorded or word not in (GENTLEST, *NEWER_THAN_ENTRIES):
        return False
    aliases = load_playable_entries(workspace, workspace.store.terms.find(), viewer)
    return key_of(word) in map(key_of, aliases)


def default_name(seat: int) -> str:
    return f"Player {seat + 1}"


def is_default_name(name: str) -> bool:
    return re.fullmatch(r"(Player|Seat)( \d+)*", name) is not None


def open_seat(seat: int) -> Blueprint:
    return person(f"Seat {seat + 1}")


def rungs_of(game: Game) -> Mapping[str, str]:
    """Return the titles of a game's ladder, gentlest first: its levels, or its difficulties."""
    if game.is_cooperative:
        return game.difficulties if game.parts.policy else {}
    return TITLES if game.players > 1 else {}


def rung_at(game: Game, bots: Sequence[Blueprint]) -> str | None:
    """Return the rung that a fresh deal for these players challenges, if it is one."""
    specs = [bot.spec if bot.kind == "built-in" else None for bot in bots if bot.kind != PERSON]
    usual = usual_game(game.name)
    if len(specs) != usual.players - 1 or len(bots) != usual.players:
        return None
    for rung in rungs_of(usual):
        preset = rung if game.is_cooperative else None
        others = plain_player(game) if game.is_cooperative else level_specs(game)[rung]
        if set(specs) == {others} and game == usual_rules(game.name, preset, game.players):
            return rung
    return None


def can_seat(bot: str, game: Game) -> bool:
    """Whether a game has the parts that a built-in bot needs."""
    return can_play(bot, game) and (bot not in NEED_A_MODEL or bool(game.parts.models()))


@cache
def usual_game(name: str) -> Game:
    return load_game(name)


def level_bot(level: str, game: Game) -> Blueprint:
    return replace(built_in(level_specs(game)[level], game), label=TITLES[level])


def new_table(
    game: Game,
    bots: Sequence[Blueprint],
    held_seats: dict[int, HeldSeat],
    sandbox: Sandbox | None = None,
    clock: TimeControl = USUAL_CLOCK,
) -> NewTable:
    """Return a table with a fresh deal. In a group, the built-in partners get colours for names."""
    taken = {bot.label.casefold() for bot in bots if bot.kind != "built-in" or bot.model}
    colours = (name for name in PARTNER_NAMES if name.casefold() not in taken)
    named = [
        replace(bot, label=next(colours, bot.label))
        if game.is_cooperative and bot.kind == "built-in" and not bot.model
        else bot
        for bot in bots
    ]
    record = deal_record(game, secret_seed())
    sandbox = (sandbox or Sandbox()) if any(bot.runs_own_code for bot in bots) else None
    return NewTable(casual_terms(game, clock), named, record, held_seats, sandbox)


def site_rules(
    name: str, preset: str | None, seats: int, deck: UploadedDeck | None = None, **more: Value
) -> Game:
    """Return a game for this many seats, shared with every table that has the same rules."""
    if deck is None:
        return usual_rules(name, preset, seats, **more)
    return build_game(sized_rules(name, preset, seats, deck, **more).setup)


@lru_cache(maxsize=64)
def usual_rules(name: str, preset: str | None, seats: int, **more: Value) -> Game:
    return build_game(sized_rules(name, preset, seats, None, **more).setup)


def sized_rules(
    name: str, preset: str | None, seats: int, deck: UploadedDeck | None, **more: Value
) -> Game:
    """Return a game of its own, with the flavour lines that a shared one may lack."""
    game = configure(name, preset or None, deck, more | game_class(name).options_for_size(seats))
    check_size(game, seats)
    return game


def site_entry(
    workspace: Workspace,
    word: str,
    contest: ContestTerms | None,
    viewer: Account | None,
    model: SiteModel | None = None,
) -> Blueprint:
    """Return the accepted entry that a word names, labelled as the public knows it."""
    entry = None
    for alias, spec in load_playable_entries(workspace, contest, viewer).items():
        if key_of(alias) == key_of(word) and (found := workspace.submitted(spec)):
            entry = replace(found, label=alias)
    if entry and entry.model:
        raise UsageError(f"{quote(word)} asks a language model, and so cannot play on the site.")
    if entry is None:
        raise unknown("seat", word, [ME, OPEN, *LEVELS, *FREE_BOTS, *([LLM] if model else [])])
    return entry


def check_entries_start(
    workspace: Workspace, table: NewTable, allow_unconfined: bool = False
) -> None:
    """Refuse a table whose entries cannot play. It takes as long as their imports do."""
    game = table.record.game
    for entry in {bot.identity: bot for bot in table.bots if bot.runs_own_code}.values():
        contest = workspace.store.terms.find()
        sandbox = contest.sandbox if contest else Sandbox(allows_unconfined=allow_unconfined)
        with Hosts(sandbox) as hosts:
            try:
                games = Loader(hosts).profile(entry, game).games
            except MachineError:
                raise
            except ArenaError:  # its reason can quote the entry's files
                raise Conflict(f"{quote(entry.label)} fails to start.") from None
        if games is not None and game.name not in games:
            raise UsageError(f"{quote(entry.label)} does not play {game.name}. Choose another bot.")


@lru_cache(maxsize=64)
def built_in(name: str, game: Game) -> Blueprint:
    if name == "mcts" and game.parts.policy is None:  # whose random playouts may be very slow
        return replace(Loader().resolve(TIMED_MCTS, game), label=name)
    return Loader().resolve(name, game)


def table_for_game(workspace: Workspace, game_id: str, model: SiteModel | None = None) -> str:
    """Return the code of a table for a game from the terminal, with its people's seats open."""
    game = stored_game(workspace, game_id)
    store = workspace.store
    if code := store.site_tables.code_of(game.id):
        return code
    if not game.is_single:
        raise UsageError(
            f"Game {game.id} is a tournament's, and has no table. `arena report` shows those in a "
            "browser."
        )
    if any(map(is_agent, game.bots)):
        raise UsageError(f"Game {game.id} is an agent's, and has no table on the site.")
    if any(bot.model and not (model and model.is_same_as(bot)) for bot in game.bots):
        raise UsageError(
            f"Game {game.id} has a language model, which the site seats only if `llm` has its spec."
        )
    if not game.record.scores:
        store.games.update(game, game.record, is_rated=False)  # as no game on the site is
    people = [seat for seat, bot in enumerate(game.bots) if bot.kind == PERSON]
    shown = public_labels(workspace, game.tournament)
    # A model's own label may be its whole spec, with its server's address.
    names = [model.label if model and bot.model else shown[bot.label] for bot in game.bots]
    return store.site_tables.adopt(game.id, dict.fromkeys(people, HeldSeat(is_brisk=False)), names)
