"""A decision as a short list of choices, some of which open further lists."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from arena.views.move_groups import grouped, shared_words
from engine.drawing.board_text import Keys, board_lines
from engine.drawing.layout import lay_out
from engine.move import Move, spelling
from engine.view import View
from engine.words import count

A_SQUARE = re.compile(r"[a-z]\d+")
LONGEST = 9
LONGEST_UNSORTED = 12
LONGEST_BESIDE_THE_USUAL = 3


@dataclass(frozen=True)
class Choice:
    label: str
    remark: str
    moves: Sequence[Move]
    """With several, choosing it leads to a list of those."""
    then: Sequence[Move] = ()
    """The rest of a shortcut."""


def menu(
    view: View,
    names: Sequence[str],
    among: Sequence[Move] | None = None,
    is_brisk: bool = False,
    in_words: bool = False,
) -> list[Choice]:
    """Return the choices, in words or in the notation that can be typed.

    A brisk table offers each shortcut in place of its first move.
    """
    shortcuts = view.game.guide.shortcuts(view) if is_brisk else []
    choices = []
    for choice in folded_menu(view, names, among, in_words):
        instead = [
            Choice(each.label, each.remark, choice.moves, each.moves[1:])
            for each in shortcuts
            if list(choice.moves) == [each.moves[0]]
        ]
        choices += instead or [choice]
    return choices


def folded_menu(
    view: View, names: Sequence[str], among: Sequence[Move] | None, in_words: bool
) -> list[Choice]:
    guide = view.game.guide
    label_of = guide.button_label if in_words else guide.label
    moves = guide.offer(view) if among is None else among
    most = LONGEST_BESIDE_THE_USUAL if guide.usual(view) in moves else LONGEST
    by_kind = len({move.kind for move in moves}) > 1
    key: Callable[[Move], object] = (lambda m: m.kind) if by_kind else (lambda m: m.card)
    groups: dict[object, list[Move]] = {}
    for move in moves:
        groups.setdefault(key(move), []).append(move)

    # The largest groups are folded first, and no more of them than need be.
    length = len(moves)
    folded = []
    for group in sorted(groups.values(), key=len, reverse=True):
        if length > most and 1 < len(group) < len(moves):
            folded.append(group)
            length -= len(group) - 1

    choices = []
    for group in groups.values():
        labels = [label_of(view, move, names) for move in group]
        if group in folded:
            rest = count(len(group), "choice")
            choices.append(Choice(f"{shared_words(labels)} ...", f"{rest}.", group))
        else:
            choices += [
                Choice(label, guide.remark(view, move, names), [move])
                for label, move in zip(labels, group, strict=True)
            ]
    if len(choices) > LONGEST_UNSORTED and view.game.parts.terminal_board is None:
        return by_words(view, names, moves, in_words)
    return choices


def by_words(
    view: View, names: Sequence[str], moves: Sequence[Move], in_words: bool
) -> list[Choice]:
    """Return a choice for each group of moves whose labels begin alike."""
    guide = view.game.guide
    label_of = guide.button_label if in_words else guide.label
    choices = []
    for label, members in grouped([(label_of(view, move, names), move) for move in moves], LONGEST):
        group = [move for _, move in members]
        if len(group) == 1:
            choices.append(Choice(members[0][0], guide.remark(view, group[0], names), group))
        else:
            choices.append(Choice(f"{label} ...", f"{count(len(group), 'choice')}.", group))
    return choices


def keys_of(choices: Sequence[Choice], most: int = LONGEST) -> Keys:
    return {tuple(choice.moves): str(n) for n, choice in enumerate(choices[:most], 1)}


def position(view: View, names: Sequence[str], choices: Sequence[Choice]) -> list[str]:
    """Return the table as lines. A described board has the numbers of the choices on it."""
    if view.game.parts.terminal_board:
        return view.game.guide.position(view, names)
    keys = {} if are_numerals(choices) else keys_of(choices, len(choices))
    return board_lines(lay_out(view, names), names, keys)


def are_numerals(choices: Sequence[Choice]) -> bool:
    """Return whether a move is written as a number, so that numbering the list would mislead."""
    return any(each.label.isdecimal() for each in choices)


def typed_move(typed: str, moves: Sequence[Move]) -> Move | None:
    """Return the move that was typed: exactly, or else in any case, or else by its square."""
    wanted = spelling(typed)
    found = [move for move in moves if move.text == typed.strip()]
    found = found or [move for move in moves if spelling(move.text) == wanted]
    if not found and A_SQUARE.fullmatch(wanted):
        found = [move for move in moves if spelling(move.text).endswith(f" {wanted}")]
    return found[0] if len(found) == 1 else None
