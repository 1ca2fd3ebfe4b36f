"""The tools. Their docstrings are all that a model is told of them.

The service is imported late, so that a client does not wait for it at the handshake.
"""

import threading
from typing import TYPE_CHECKING, Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from arena.mcp.results import Games, Position, Review, Rules
from arena.service.workspace import Workspace
from tournaments.defaults import DEFAULT_GAME

if TYPE_CHECKING:
    from arena.service.play.agents.room import AgentRoom

INSTRUCTIONS = """\
Play turn-based games against built-in bots, or beside them. MMOIST is a card duel between two \
labs, Open Science is a co-operative card game, and `list_games` has the rest.
Read `rules` once, call `new_game`, then call `move` with one of the returned `moves` until \
`is_over` is true. The bots answer within each call, so it is always your turn, and you need no \
`view` between moves. Steps with nothing to decide are taken for you. You see only what your seat \
would. Every game is stored and rated under your name, so finish or `resign` each one. \
Afterwards, `review` shows your costliest moves."""

Word = Annotated[str, Field(max_length=100)]
Id = Annotated[int, Field(description="The game's id, from `new_game`.")]
GameName = Annotated[
    Word, Field(description="Such as mmoist or open-science. `list_games` has all.")
]
Against = Annotated[
    Word | Annotated[list[Word], Field(max_length=20)] | None,
    Field(
        description="Who has the other seats: rivals, or partners in a co-operative game. A level "
        "(beginner, easy, normal, hard, expert) or a built-in bot (such as random, heuristic, "
        "mcts). One name fills every seat, and a list names each. By default, normal rivals or "
        "heuristic partners."
    ),
]
Name = Annotated[
    Word | None,
    Field(description="The name that you are rated under, such as your model's. Keep to one."),
]
Preset = Annotated[Word | None, Field(description="A variant of the rules, from `list_games`.")]
Players = Annotated[
    int | None, Field(ge=1, description="How many seats, with yours, where that can vary.")
]
Talk = Annotated[
    bool, Field(description="Whether you may `ask` and `say` with each move, in Open Science.")
]
MoveText = Annotated[
    str,
    Field(max_length=1000, coerce_numbers_to_str=True, description="One of the latest `moves`."),
]
Say = Annotated[
    Annotated[str, Field(max_length=1000)] | None,
    Field(
        description="With `talk`, a line of up to 200 characters. It is kept for the replay, but "
        "your partners are built-in bots, which heed only `ask`."
    ),
]
Ask = Annotated[
    Word | None,
    Field(
        description="With `talk`, the id or name of an Idea that you need. Partners work to get it "
        "to you until you have it, ask for another, or ask for `nothing`."
    ),
]
Number = Annotated[
    int | None,
    Field(description="The latest `number`. With it, a call that is sent twice moves only once."),
]


class Tools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._room: AgentRoom | None = None
        self._lock = threading.Lock()

    def open_room(self) -> "AgentRoom":
        """Load the service, in one thread at a time."""
        with self._lock:
            if self._room is None:
                import arena.mcp.words  # noqa: F401
                from arena.service.play.agents.room import AgentRoom

                self._room = AgentRoom(self._workspace)
            return self._room

    def list_games(self, context: Context, name: Name = None) -> Games:
        """List the games that you can play, with their opponents, and your unfinished games."""
        room = self.open_room()
        from arena.mcp import words
        from arena.service.play.agents.seating import agent_called, games_on_offer

        player = agent_called(name, client_name(context))
        return words.games(*games_on_offer(), player.label, room.unfinished(player))

    def rules(
        self, game: GameName = DEFAULT_GAME, preset: Preset = None, players: Players = None
    ) -> Rules:
        """Read a game's rules and cards. Do this once, before you first play it."""
        self.open_room()
        from arena.mcp import words
        from arena.service.play.agents.seating import agent_rules

        return words.rules(agent_rules(game, preset, players, talk=False))

    def new_game(
        self,
        context: Context,
        game: GameName = DEFAULT_GAME,
        against: Against = None,
        name: Name = None,
        preset: Preset = None,
        players: Players = None,
        talk: Talk = False,
    ) -> Position:
        """Begin a rated game, and get its `id`, your first position and your legal `moves`.

        The deal and your seat are drawn by lot.
        """
        room = self.open_room()
        from arena.mcp import words
        from arena.service.play.agents.seating import agent_called, agent_rules

        bots = [against] if isinstance(against, str) and against else list(against or ())
        if players is None and len(bots) > 1:
            players = len(bots) + 1
        player = agent_called(name, client_name(context))
        return words.beginning(room.begin(player, agent_rules(game, preset, players, talk), bots))

    def view(self, id: Id) -> Position:
        """See a game's position and your legal `moves` again. It changes nothing."""
        room = self.open_room()
        from arena.mcp import words

        return words.position(room.look(id))

    def move(
        self, id: Id, move: MoveText, say: Say = None, number: Number = None, ask: Ask = None
    ) -> Position:
        """Make one move. The others then play, and you get your next position, or the result.

        A turn may take several moves. An illegal move changes nothing, and lists the legal ones.
        """
        room = self.open_room()
        from arena.mcp import words

        return words.position(room.move(id, move, say or "", number, (ask or "").strip()))

    def resign(self, id: Id) -> Position:
        """Give a game up. It is rated as a loss."""
        room = self.open_room()
        from arena.mcp import words

        return words.position(room.resign(id))

    def review(self, id: Id) -> Review:
        """Once a game is over, read which of your moves cost most, and what was better."""
        room = self.open_room()
        from arena.mcp import words

        return words.review(*room.review(id))


def client_name(context: Context) -> str:
    introduced = context.session.client_params
    return introduced.client_info.name if introduced else ""
