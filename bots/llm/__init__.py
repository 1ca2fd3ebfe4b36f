"""A language model as a player. Importing it is light: `openai` is loaded at the first call."""

import inspect
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

from bots.attachment import Attachment
from bots.base import Bot, ModelBot, remembers
from bots.catalog import BUILT_IN, plain_player
from bots.llm import prompts
from bots.llm.answers import is_a_draft, json_in, written_tool_call
from bots.llm.connection import Connection
from bots.llm.memory import memory_from, memory_in, with_memory
from bots.llm.quoting import latest
from bots.llm.types import (
    FALLBACK,
    MORE_TOKENS,
    SAY,
    USUAL_TOKENS,
    Message,
    Reply,
    Request,
    Server,
    Service,
    is_an_effort,
)
from bots.loading.arguments import arguments_for
from bots.loading.blueprint import SERVER_OPTIONS, Blueprint
from bots.loading.loader import Loader
from engine import talk
from engine.errors import BotFault, IllegalMove, UsageError, quote
from engine.game import Game
from engine.move import Move
from engine.naming import read_move
from engine.options import SWITCH_WORDS
from engine.view import Event, View
from engine.words import count, encodable

FORFEIT = "forfeit"
USUAL_RETRIES = 2
LONGEST_ECHO = 2000  # of an unusable answer, when it is shown back to the model
LONGEST_THOUGHT = 400  # in a note. The stored call has all of the reasoning.
CUT_OFF = "it was cut off at the limit of tokens"


class AddedOptions:
    """`LlmBot.added_options`. A subclass's own option `memory` stays part of its identity.

    Setting the attribute on that subclass would change the hash of its class.
    """

    def __get__(self, bot: object, cls: type) -> tuple[str, ...]:
        is_ours = inspect.getattr_static(cls, "__init__") is LlmBot.__init__
        return ("reasoning_effort", "extra", "schema", "skip_routine") + ("memory",) * is_ours


class LlmBot(ModelBot):
    """Asks a model behind any OpenAI-compatible server. Prices are for a million tokens.

    A subclass may set `model` and `memory`, and override `instructions`, `question` and `parse`.
    """

    version = 2
    model = ""
    server: Server
    added_options = AddedOptions()
    # An instance's identity is a hash of its own attributes, so these are set only when in use.
    # They are private, since a subclass may have a `memory` of its own.
    _has_memory = False
    _note_to_self = ""
    _table_talk: tuple[talk.Message, ...] = ()

    def __init_subclass__(cls) -> None:
        """An installed bot's version is its own, so ours does not end its stored tournaments."""
        super().__init_subclass__()
        if next(each for each in cls.__mro__ if "version" in vars(each)) is LlmBot:
            cls.version = Bot.version

    def __init__(
        self,
        model: str = "",
        base_url: str | None = None,
        key_env: str | None = None,
        prompt: Attachment | None = None,
        temperature: float | None = None,
        max_tokens: int = USUAL_TOKENS,
        retries: int = USUAL_RETRIES,
        on_failure: str | None = None,
        advisor: Literal["mcts"] | None = None,
        price_in: float = 0.0,
        price_cached: float | None = None,
        price_out: float = 0.0,
        timeout: float = 120.0,
        reconnects: int = 5,
        reasoning_effort: str = "",
        extra: str = "",
        schema: Literal["legal", "fixed"] = "legal",
        skip_routine: bool = False,
        memory: bool | None = None,
    ) -> None:
        self.model = model = model or self.model
        if not model:
            raise ValueError("name a model, as in llm:model=NAME")
        if not (max_tokens > 0 and 0 <= retries <= 9):
            raise ValueError("max_tokens must be above 0, and retries from 0 to 9")
        if not is_an_effort(reasoning_effort):
            raise ValueError("reasoning_effort must be one word in small letters, such as low")
        prices = price_in, price_in if price_cached is None else price_cached, price_out
        self.server = Server(model, base_url, key_env, prices, timeout, reconnects, extra)
        self.strategy = "" if prompt is None else prompts.strategy_in(prompt)
        self.temperature = temperature
        self.max_tokens = max_tokens
        self.retries = retries
        self.on_failure = on_failure
        self.advisor = advisor
        self.reasoning_effort = reasoning_effort
        self.schema = schema
        self.skip_routine = skip_routine
        # Through a subclass's **options, a spec's word arrives as text.
        is_asked_for = SWITCH_WORDS.get(str(memory).casefold(), memory)
        if remembers(type(self)) if memory is None else is_asked_for:
            self._has_memory = True
        self._earlier: tuple[Event, ...] = ()
        self._served_by = ""
        self._fallback: Bot | None = None

    @cached_property
    def service(self) -> Service:
        """The referee hands one in. An isolated bot's goes through the host."""
        return Connection(self.server, self.rng.getrandbits(53))

    def server_options(self) -> dict[str, str]:
        server = self.server
        options: dict[str, object] = {
            "base_url": server.base_url,
            "key_env": server.key_env,
            "timeout": server.timeout,
            "reconnects": server.reconnects,
            "extra": server.extra or None,
            "on_failure": self.on_failure,
            "max_tokens": None if self.max_tokens == USUAL_TOKENS else self.max_tokens,
            "skip_routine": self.skip_routine or None,
            "memory": self._has_memory or None,
            "temperature": self.temperature,
            "retries": None if self.retries == USUAL_RETRIES else self.retries,
            "advisor": self.advisor,
            "reasoning_effort": self.reasoning_effort or None,
            "schema": None if self.schema == "legal" else self.schema,
        }
        if any(server.prices):
            options.update(
                zip(("price_in", "price_cached", "price_out"), server.prices, strict=True)
            )
        return {name: str(value) for name, value in options.items() if value is not None}

    def instructions(self, game: Game) -> str:
        """The system message. Keep it the same all game, so that providers can cache it."""
        return prompts.instructions(game, self.strategy, self._has_memory)

    def question(self, view: View) -> str:
        advice = prompts.advice(view, self.rng.getrandbits(64)) if self.advisor else ""
        return prompts.question(view, advice, self._earlier, self.skip_routine, self._words(view))

    def _words(self, view: View) -> str:
        heard = [*self._table_talk, *view.messages]
        return prompts.own_words(view.seat, heard, self._note_to_self)

    def _whole_question(self, view: View) -> str:
        """A subclass that writes its own question gets the talk and the note all the same."""
        question = self.question(view)
        words = self._words(view)
        return f"{words}\n\n{question}" if words and words not in question else question

    def parse(self, text: str, view: View) -> tuple[str, str]:
        """A move's notation and the reason. Raise `ValueError` for an answer of the wrong form."""
        answer = json_in(text)
        if isinstance(answer, dict) and isinstance(answer.get("move"), str):
            return answer["move"], str(answer.get("reason") or "")
        fault = 'not one JSON object with a "reason" and a "move"'
        if (tool := written_tool_call(text)) is not None:
            fault = f"a tool call{tool and f' (to {quote(tool)})'} written as text, and {fault}"
        raise ValueError(f"it was {fault}")

    def start(self, game: Game, seat: int) -> None:
        if self.on_failure not in (None, FORFEIT):
            self._fallback_for(game)

    def remember(self, view: View) -> None:
        """Keep a view's events and messages for later prompts, since the next will lack them."""
        self._keep_talk(view.messages)
        self._earlier += view.events
        if not self.skip_routine:
            self._earlier = self._earlier[-prompts.RECENT_EVENTS :]

    def restore_own_words(self, note: str, said: Sequence[talk.Message]) -> None:
        """Take back what the model wrote and said with a move of a saved game."""
        self._keep_talk(said)
        if self._has_memory:
            self._note_to_self = memory_from(note) or self._note_to_self

    def _keep_talk(self, messages: Sequence[talk.Message]) -> None:
        if messages:
            self._table_talk = latest([*self._table_talk, *messages])

    def act(self, view: View) -> Move:
        routine = view.game.guide.routine(view) if self.skip_routine else None
        if routine or len(view.moves) == 1:
            self.remember(view)
            return routine or view.moves[0]
        reply, outcome = self._last_reply(view)
        self.remember(view)  # only now, since a move that is paused is asked for again
        if self.skip_routine:
            self._earlier = ()
        if isinstance(outcome, Move):
            if prompts.more_fields(view.game, self._has_memory):
                self._read_more(reply, view)
            return outcome
        if reply.is_rehearsal:
            return view.moves[0]
        tries = f"in {1 + self.retries} tries: {outcome}"
        if outcome == CUT_OFF:
            tries += f" ({self.max_tokens:,}), so {MORE_TOKENS}"
        elif reply.doubt:
            tries += f". A likely cause: {reply.doubt}"
        if self.on_failure == FORFEIT or not (self.on_failure or self.service.has_people):
            raise BotFault(f"gave no usable answer {tries}")
        self.service.count("fallback_moves")
        self.note = f"{FALLBACK} {tries}."
        return self._fallback_for(view.game).act(view)

    def _last_reply(self, view: View) -> tuple[Reply, Move | str]:
        """Ask until an answer is good or no try is left. Return it with its move, or its fault."""
        messages: list[Message] = [
            {"role": "system", "content": self.instructions(view.game)},
            {"role": "user", "content": self._whole_question(view)},
        ]
        legal = [move.text for move in view.moves]
        settings = self.temperature, self.max_tokens, self.reasoning_effort, self.schema == "fixed"
        more = prompts.more_fields(view.game, self._has_memory)
        for _ in range(1 + self.retries):
            reply = self.service.complete(Request(messages, legal, *settings, more))
            outcome = self._read(reply, view)
            if isinstance(outcome, Move) or reply.is_rehearsal:
                return reply, outcome
            messages = [
                *messages,
                {"role": "assistant", "content": reply.text[:LONGEST_ECHO] or "(nothing)"},
                {"role": "user", "content": prompts.correction(outcome, legal, more)},
            ]
        if outcome == CUT_OFF:
            self.service.count("out_of_tokens")
        return reply, outcome

    def _read(self, reply: Reply, view: View) -> Move | str:
        """The move, or what is wrong with the answer."""
        try:
            if reply.is_cut_off and is_a_draft(reply.text):
                raise ValueError(CUT_OFF)
            text, reason = self.parse(reply.text, view)
        except ValueError as error:
            self.service.count("cut_off" if reply.is_cut_off else "unparsable")
            return CUT_OFF if reply.is_cut_off else str(error)
        try:
            move = read_move(view.game, view.moves, text)
        except IllegalMove:
            move = None
        if move is None or move not in view.moves:
            self.service.count("illegal")
            return f"{quote(text)} is not a legal move"
        self.note = " ".join(filter(None, [encodable(reason), *self._remarks_on(reply)]))
        return move

    def _read_more(self, reply: Reply, view: View) -> None:
        """Say the line of a good answer, and keep its note. It may have neither."""
        answer = json_in(reply.text)
        fields = answer if isinstance(answer, dict) else {}
        said = fields.get(SAY)
        if view.game.has_talk and isinstance(said, str) and (line := talk.one_line(said)):
            self.say(line)
            self._keep_talk([talk.Message(view.seat, line)])
        if self._has_memory:
            written = memory_in(fields)
            self._note_to_self = written or self._note_to_self
            self.note = with_memory(self.note or "", written)

    def _remarks_on(self, reply: Reply) -> Iterator[str]:
        """Yield the model's exact name whenever that changes, and the end of its reasoning."""
        served_by = ", ".join(filter(None, [reply.served_model, reply.fingerprint]))
        if served_by not in ("", self._served_by or self.model):
            self._served_by = served_by
            yield f"[{served_by}]"
        thought = " ".join(reply.reasoning.split())
        if len(thought) > LONGEST_THOUGHT:
            thought = f"...{thought[-LONGEST_THOUGHT:]}"
        length = f"for {count(reply.tokens_reasoning, 'token')}" if reply.tokens_reasoning else ""
        if thought or length:
            yield f"[{' '.join(filter(None, ['Reasoned', length]))}{thought and f': {thought}'}]"

    def _fallback_for(self, game: Game) -> Bot:
        if self._fallback is None:
            spec = self.on_failure or plain_player(game)
            if spec.partition(":")[0] not in BUILT_IN.keys() - {"llm"}:
                raise UsageError(
                    f"on_failure must be forfeit or a built-in bot, not {quote(spec)}."
                )
            self._fallback = Loader().resolve(spec, game).build()
            self._fallback.rng = self.rng
        return self._fallback


class ForgetfulLlmBot(LlmBot):
    """Version 1, for the tournaments that have it. Its prompts go back only to its last move."""

    version = 1

    def remember(self, view: View) -> None:
        if self.skip_routine and view.game.guide.routine(view):
            self._earlier += view.events


def server_of(bot: Blueprint) -> Server:
    """Return where a bot's model is asked. Only its spec can say, never an entry's own files."""
    options = {key: text for key, text in bot.options if key in SERVER_OPTIONS}
    arguments: dict[str, Any] = arguments_for(LlmBot, options, quote(bot.label))
    arguments["model"] = bot.model
    try:
        return LlmBot(**arguments).server
    except ValueError as error:
        raise UsageError(f"The bot refuses its options: {error}.") from None
