"""Chooses a contest's house bots. The organiser's own are copied into it, and tried as entries."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from arena.requests.contest import TermsRequest
from arena.service.workspace import Workspace
from bots.catalog import BUILT_IN, can_play, default_line_up
from bots.isolation.hosts import Hosts
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader, check_ready
from bots.loading.spec import parse_spec
from engine.catalog import build_game
from engine.errors import ArenaError, MachineError, UsageError, quote
from engine.game import Game
from engine.paths import expand_home
from tournaments.contest.check import Checker, load
from tournaments.contest.trial import DEALS
from tournaments.schedule.contest import Conditions, Settings
from tournaments.schedule.entrants import key_of
from tournaments.schedule.marking import CLASS, bot_named, usual_baseline
from tournaments.schedule.seeds import secret_seed
from tournaments.schedule.tournament import check_entrants


class HouseBots:
    """Use it in a `with`, since an organiser's file runs in a process of its own."""

    def __init__(self, conditions: Conditions, settings: Settings) -> None:
        """`conditions` are the new ones, with the house bots that the contest had at this game."""
        self._terms = conditions.terms
        self._game = build_game(conditions.terms.setup)
        self._kept = conditions.house_bots
        self._check_time = settings.check_time
        self._hosts = Hosts(conditions.sandbox)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._hosts.close()

    def choose(self, specs: Sequence[str]) -> list[Blueprint]:
        """Return the anchor, then those that were asked for, or were there, or are usual."""
        game = self._game
        if self._kept and not specs:
            return [bot for bot in self._kept if fits(bot, game)]
        usual = default_line_up(game) + (["casual"] if can_play("casual", game) else [])
        named = [self.find(spec) for spec in specs or usual]
        anchor = Loader().resolve(usual_baseline(game), game)
        if not can_play("heuristic", game) and specs:
            anchor = next((bot for bot in named if bot.source != "random"), anchor)
        return [anchor, *(bot for bot in named if bot.identity != anchor.identity)]

    def with_baseline(self, bots: list[Blueprint], against: str) -> tuple[list[Blueprint], str]:
        """Return them with the bot to mark against, and its label. A file replaces its old copy."""
        if not is_a_file(against) and (bot := bot_named(against, bots)):
            return bots, bot.label
        baseline = self.find(against)
        if bot := next((bot for bot in bots if bot.identity == baseline.identity), None):
            return bots, bot.label
        earlier = [bot for bot in bots if bot.runs_own_code and bot.label == baseline.label]
        edited = [baseline if bot in earlier else bot for bot in bots]
        return edited if earlier else [*bots, baseline], baseline.label

    def find(self, spec: str) -> Blueprint:
        """A house bot's name means the copy that the contest has."""
        if not is_a_file(spec) and (kept := bot_named(spec, self._kept)) and kept.runs_own_code:
            return kept
        loader = Loader(self._hosts)
        draft = loader.find(parse_spec(spec))
        if draft.runs_own_code:
            bot, _ = load(loader, draft, self._game)
        elif draft.kind == "prompt" or draft.source == "llm":
            raise asks_a_model(draft)
        else:
            bot = loader.resolve(spec, self._game)
        if bot.model:
            raise asks_a_model(bot)
        if "@" in bot.label or bot.label.casefold() == CLASS:
            raise UsageError(
                f"A house bot cannot be called {quote(bot.label)}. Label it: NAME={bot.spec}."
            )
        return bot

    def check(self, bots: Sequence[Blueprint]) -> None:
        """Raise unless each keeps the terms. One that forfeited would flatter every entry."""
        if len(bots) > 1:
            check_entrants(bots)
        for bot in bots:
            if bot.runs_own_code and (fault := self._fault_of(bot)):
                raise UsageError(
                    f"The house bot {quote(bot.label)} cannot play under these terms, which bind "
                    f"it as they do an entry. {fault}"
                )

    def _fault_of(self, bot: Blueprint) -> str | None:
        terms = self._terms
        try:
            _, profile = load(Loader(self._hosts), bot, self._game)
            checker = Checker(self._hosts, bot, profile, self._game, terms.clock, terms.openings)
            report = checker.check(["random"], DEALS, secret_seed(), self._check_time)
        except MachineError:
            raise
        except ArenaError as error:
            return str(error)
        return f"In a trial game it {report.reason_with_place}." if report.failure else None


def with_house_bots(
    request: TermsRequest, conditions: Conditions, settings: Settings, before: Conditions | None
) -> tuple[Conditions, str | None]:
    """Return the conditions with their house bots, and the name of the level to mark against."""
    earlier = before.house_bots if before else ()
    is_same_game = before and before.terms.setup.name == conditions.terms.setup.name
    against = settings.against
    is_own = any(bot.runs_own_code and bot.label == against for bot in earlier)
    if is_own and not (is_same_game or request.against):
        against = None
    kept = earlier if is_same_game else ()
    with HouseBots(replace(conditions, house_bots=kept), settings) as house:
        bots = house.choose(request.house_bot)
        if against and (is_own or (request.against and names_a_path(against, bots))):
            bots, against = house.with_baseline(bots, against)
        chosen = replace(conditions, house_bots=tuple(bots))
        if before is None or chosen.key != before.key or chosen.sandbox != before.sandbox:
            house.check(bots)
    if request.against and against and not can_play_the_final(against, bots):
        request.tell(f"{quote(against)} is no house bot, and so will not play the final.")
    if before and chosen.key == before.key:  # the ladder goes on, and so they keep their labels
        labels = dict(zip(chosen.house_labels, before.house_labels, strict=True))
        return replace(chosen, house_bots=earlier), labels.get(against or "", against)
    return chosen, against


def can_play_the_final(against: str, bots: Sequence[Blueprint]) -> bool:
    is_built_in = against.partition(":")[0].casefold() in (CLASS, *BUILT_IN)
    return is_built_in or bot_named(against, bots) is not None


def names_a_path(against: str, bots: Sequence[Blueprint]) -> bool:
    """A folder's bare name counts, unless it is a bot's name too."""
    spec = parse_spec(against)
    return spec.is_path or (os.path.isdir(spec.source) and not can_play_the_final(against, bots))  # noqa: PTH112


def check_names_are_free(workspace: Workspace, bots: Sequence[Blueprint]) -> None:
    """Raise if the standings would show a house bot and an entry under one name."""
    aliases = {key_of(each.alias) for each in workspace.store.accounts.all()}
    for bot in bots:
        if key_of(bot.label) in aliases:
            raise UsageError(
                f"{quote(bot.label)} is somebody's public name. Label the house bot: "
                f"NAME={bot.spec}."
            )


def is_a_file(spec: str) -> bool:
    """Whether a spec names a file or a folder that is there, and could name nothing else."""
    parsed = parse_spec(spec)
    return parsed.is_path and os.path.exists(expand_home(parsed.source))  # noqa: PTH110


def asks_a_model(bot: Blueprint) -> UsageError:
    return UsageError(
        f"{quote(bot.label)} asks a language model. A house bot plays without limit, so it cannot."
    )


def fits(bot: Blueprint, game: Game) -> bool:
    """Under other rules, `ml` may have no model."""
    try:
        check_ready(bot, game)
    except UsageError:
        return False
    return True
