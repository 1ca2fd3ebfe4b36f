"""A decision as a short list of choices, some of which open further lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.move import Move
from engine.view import View
from engine.words import count

LONGEST = 9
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
    return choices


def shared_words(labels: Sequence[str]) -> str:
    shared = []
    for words in zip(*(label.split() for label in labels), strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0])
    return " ".join(shared)
