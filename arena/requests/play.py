"""Requests to play, serve, replay and explain single games."""

from collections.abc import Callable, Mapping
from threading import Event
from typing import Annotated, Any, Literal

from arena.requests.base import (
    Bots,
    Converted,
    File,
    MaybeText,
    PlayedGame,
    Text,
    Texts,
    argument,
    keyword,
    option,
)
from arena.requests.options import (
    MODELS,
    RULES,
    CallsOption,
    ClusterOptions,
    ForceOption,
    GameOrName,
    OpeningsOption,
    ReplyOptions,
    RulesOptions,
    SeedOption,
    SiteOption,
    TermsOptions,
    UnconfinedOption,
)
from tournaments.defaults import MOST_OPENINGS

LAST = "last"
REVIEW_GUESSES = 60
Paper = Literal["a4", "letter"]


def in_lower_case(name: object) -> object:
    return name.casefold() if isinstance(name, str) else name


class SittingOptions(CallsOption, UnconfinedOption):
    """What one sitting at a table allows. None of it is stored."""


class TableRequest(SeedOption, TermsOptions, SittingOptions):
    players: Bots = keyword(default=(), kw_only=False)
    """Each a bot, a level or "human". Any seats left go to the last level, or a sensible bot."""
    as_: Texts = option(default=(), metavar="NAME", help="Your name; again for each further human.")
    first: str | None = option(
        default=None, metavar="WHO", help="Who begins: me, them, random or a name."
    )
    openings: int = option(
        default=0,
        least=0,
        most=MOST_OPENINGS,
        metavar="N",
        section=RULES,
        help="Begin with N random moves.",
    )


class ResumeTableRequest(SittingOptions):
    id: int = keyword(kw_only=False)


class ServeRequest(ClusterOptions, UnconfinedOption):
    on_ready: Callable[[Any], object] | None = keyword(default=None, kw_only=False)
    """Gets the site's addresses once it serves."""
    stop: Event | None = keyword(default=None, kw_only=False)
    host: str = option(
        default="127.0.0.1",
        metavar="ADDRESS",
        help="Where to listen. 0.0.0.0 lets your network in.",
    )
    port: int = option(default=8000, least=0, most=65535, help="With 0, any that is free.")
    table: MaybeText = option(
        default=None, metavar="ID", help="Move a game from the terminal to a table, such as `last`."
    )
    game: Texts = option(
        default=(), metavar="NAME", completes="games", help="Put a game first on the front page."
    )
    llm: MaybeText = option(
        default=None,
        metavar="SPEC",
        section=MODELS,
        help="Offer this language model as an opponent and a partner. It needs a limit.",
    )
    max_calls: int | None = option(
        default=None,
        least=0,
        metavar="N",
        section=MODELS,
        help="The most calls for the site's tables, counting those before any restart.",
    )
    max_cost: float | None = option(
        default=None, least=0, metavar="AMOUNT", section=MODELS, help="The same, as a cost."
    )
    limits: Mapping[str, float | str] | None = None
    """Changes to the site's limits."""


class MatchRequest(SeedOption, OpeningsOption, TermsOptions, ReplyOptions):
    bots: Bots = argument(
        default=(),
        kw_only=False,
        metavar="[BOT]...",
        completes="bots",
        help="One for each seat, or one for them all.",
    )
    on_position: Callable[[Any], object] | None = None
    """Gets where the match stands once the cards are dealt, and after each move or forfeit."""


class GameRequest(SiteOption):
    source: PlayedGame = argument(
        default=LAST,
        kw_only=False,
        metavar="ID",
        help="A stored game's id, last, or a file of exported games.",
    )
    within: Text = argument(
        default=LAST, kw_only=False, metavar="[ID]", help="Which game of a file."
    )


class ReviewRequest(GameRequest):
    on_progress: Callable[[Any], object] | None = None
    seat: MaybeText = option(
        default=None, metavar="WHO", help="A name or a seat. [default: the people, or the loser]"
    )
    guesses: int = option(
        default=REVIEW_GUESSES,
        least=10,
        most=100_000,
        metavar="N",
        help="At the hidden cards, a move.",
    )


class RulebookRequest(RulesOptions):
    game: GameOrName = keyword(default=None, kw_only=False)


class DeckRequest(RulesOptions, ForceOption):
    path: File = option(
        kw_only=False,
        command_name="export_deck",
        metavar="PATH",
        help="Write the deck to a file, to make your own from.",
    )


class PrintRequest(RulesOptions, ForceOption):
    path: File = option(
        kw_only=False,
        command_name="print",
        metavar="FILE.html",
        help="Write cards, tokens and rules to print.",
    )
    paper: Annotated[Converted[Paper, Paper], in_lower_case] = option(
        default="a4", help="For --print."
    )
    save_ink: bool = option(default=False, help="For --print: lines in place of colour.")
