"""Reads a game's messages from a file, which anyone may have edited."""

from typing import Any

from engine.errors import UsageError
from engine.talk import Message, one_line

MOST_A_MOVE = 2  # from one seat: a line and a request


def read_messages(given: Any, players: int, moves: int) -> tuple[Message, ...]:
    """Return them in order, each as one short line, for a game of so many players and moves."""
    if given is None:
        return ()
    if not isinstance(given, list):
        raise UsageError('Its "messages" must be a list.')
    if len(given) > MOST_A_MOVE * players * (moves + 1):
        raise UsageError(f"It has {len(given):,} messages, more than such a game can have.")
    found = [message_from(each, number, players, moves) for number, each in enumerate(given, 1)]
    return tuple(sorted((each for each in found if each.text), key=lambda each: each.after))


def message_from(fields: Any, number: int, players: int, moves: int) -> Message:
    if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
        raise UsageError(f'Its message {number} must have a "seat", a "text" and an "after".')
    for key, most in ("seat", players - 1), ("after", moves):
        if type(fields.get(key)) is not int or not 0 <= fields[key] <= most:
            raise UsageError(f'In its message {number}, "{key}" must be from 0 to {most}.')
    wants = fields.get("wants")
    if not isinstance(wants, str | None):
        raise UsageError(f'In its message {number}, "wants" must be the id of a card.')
    text = one_line(fields["text"])
    return Message(fields["seat"], text, fields["after"], wants and one_line(wants))
