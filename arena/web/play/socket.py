"""A table's WebSocket: frames go out, and what the player does comes in."""

import asyncio
import json
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field, ValidationError

from arena.html.tabletop.scene import options_for
from arena.service.play.hints import Hint, hints
from arena.service.play.site_table import SiteTable
from arena.web.core.claims import Claim
from arena.web.core.live_table import REFUSED, CloseSocket, LiveTable, Watcher
from arena.web.core.rendering import macros
from arena.web.core.state import Site, SiteState
from arena.web.play.claimant import Claimant
from engine.errors import ArenaError, Forbidden, IllegalMove, UsageError
from engine.game import Game
from engine.move import Move
from engine.talk import one_line

router = APIRouter()
COUNTED_TOGETHER = 10  # messages; the limiter starts a thread when it is used
LONGEST_VALUE = 4000  # characters; so that a line that is too long is refused as such
PONG = json.dumps({"pong": True})


class Message(BaseModel):
    do: Literal["ping", "move", "hint", "undo", "ask", "say", "stop", "hand over", "take back"]
    value: Annotated[str, Field(max_length=LONGEST_VALUE)] = ""
    number: int | None = None
    """The seat's decision that it was meant for; or with "say", how many lines it had said."""


@router.websocket("/t/{code}/socket")
async def table_socket(
    socket: WebSocket,
    code: str,
    site: Site,
    claim: Claimant,
    cursor: Annotated[int, Query(ge=0)] = 0,
) -> None:
    await socket.accept()
    site.room.connections += 1
    try:
        with suppress(WebSocketDisconnect):
            await attend(socket, code, site, claim, cursor)
    finally:
        site.room.connections -= 1


async def attend(socket: WebSocket, code: str, site: SiteState, claim: Claim, cursor: int) -> None:
    try:
        live = await site.table(code, claim)
        watcher = Watcher(claim, live.table.seat_for(claim.player), cursor)
        site.room.fit_socket(watcher)
        await live.watch(watcher)
    except ArenaError as error:
        await socket.send_json({"error": str(error)})
        await socket.close(REFUSED.code)
        return
    sender = asyncio.create_task(send_all(socket, watcher))
    who = f"{live.table.code}/{claim.player.browser}"
    uncounted = 0
    try:
        while (received := await socket.receive())["type"] == "websocket.receive":
            try:
                uncounted += 1
                if uncounted >= COUNTED_TOGETHER:
                    site.rates.count("messages", who, COUNTED_TOGETHER)
                    uncounted = 0
                message = read_message(received.get("text"))
                await live.attempt(partial(answer, message, site, live, watcher))
            except ArenaError as error:
                watcher.send(json.dumps({"error": str(error)}))
    finally:
        live.leave(watcher)
        sender.cancel()


async def send_all(socket: WebSocket, watcher: Watcher) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # the browser has gone
        while not isinstance(message := await watcher.outbox.get(), CloseSocket):
            await socket.send_text(message)
            del message  # or each idle connection would keep a whole board
        await socket.close(message.code)


def read_message(text: str | None) -> Message:
    try:
        return Message.model_validate_json(text or "")
    except ValidationError:
        raise UsageError("The table does not understand that message.") from None


async def answer(message: Message, site: SiteState, live: LiveTable, watcher: Watcher) -> None:
    table = live.table
    seat = watcher.seat
    value = message.value
    number = -1 if message.number is None else message.number
    if message.do == "ping":
        watcher.send(PONG)
    elif seat is None:
        raise Forbidden("You are watching this game, and have no seat in it.")
    elif message.do == "move":
        table.check_number(seat, number)  # now, and not when a thinking bot has moved
        moves = read_moves(table.game, value)
        await live.change(lambda now: now.play_numbered(seat, number, moves))
    elif message.do == "hint":
        await start_hint(site, live, watcher, seat, number)
    elif message.do == "undo":
        table.check_undo(seat, number)
        await note_help(site, live, "undo")
        await live.change(lambda now: now.undo_numbered(seat, number))
    elif message.do == "ask":
        await live.change(lambda now: now.ask_for(seat, value or None))
    elif message.do == "say":
        await live.change(lambda now: say_once(now, seat, number, value))
        watcher.send(json.dumps({"said": value}))
    elif message.do == "stop":
        await live.change(lambda now: now.set_pace(seat, is_brisk=True, stops=bool(value)))
    elif message.do == "hand over":
        await live.change(lambda _: live.hand_over(seat, read_number(value)))
    else:
        await live.change(lambda now: now.hand_back(seat))


def say_once(table: SiteTable, seat: int, number: int, text: str) -> None:
    """Say a line, unless the seat's line with this number is the same, and so it was sent twice."""
    own = [each.text for each in table.free_words() if each.seat == seat]
    if number not in range(len(own)) or own[number] != one_line(text):
        table.say(seat, text)


async def note_help(site: SiteState, live: LiveTable, help: str) -> None:
    """Store that a game no longer counts, before the help is given."""
    await asyncio.to_thread(site.workspace.store.challenges.note_help, live.table.code, help)


def read_number(word: str) -> int:
    if not word.isdecimal():
        raise UsageError("The table does not understand that message.")
    return int(word)


def read_moves(game: Game, ids: str) -> list[Move]:
    numbers = [read_number(word) for word in ids.split()]
    if not numbers or max(numbers) >= len(game.all_moves):
        raise IllegalMove(f"That is not a move in {game.title}.")
    return [game.all_moves[number] for number in numbers]


async def start_hint(
    site: SiteState, live: LiveTable, watcher: Watcher, seat: int, number: int
) -> None:
    """Have a hint sent when it is ready. Meanwhile the connection goes on answering."""
    table = live.table
    table.check_number(seat, number)
    site.rates.count("hints", f"{table.code}/{seat}")
    view = table.view(seat)
    moves = table.game.all_moves

    def send(search: asyncio.Future[list[Hint]]) -> None:
        if search.cancelled():
            return
        try:
            found = search.result()
        except ArenaError as error:
            watcher.send(json.dumps({"error": str(error)}))
            return
        shortcuts = table.game.guide.shortcuts(view)
        rows = [
            (options_for(view, moves[each.move], table.names, shortcuts)[0], each) for each in found
        ]
        watcher.send(json.dumps({"hint": macros("frame.html").hint(rows), "number": number}))

    search = site.hints.start(hints, table.game, view.pack(), table.names)
    await note_help(site, live, "hint")
    search.add_done_callback(send)
