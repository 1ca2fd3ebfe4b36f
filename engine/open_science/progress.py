"""What each Insight still lacks, judged from the tables alone."""

from collections.abc import Collection, Mapping, Sequence

from engine.open_science.view import Card, Player, Table

IDEA_KINDS = ("method", "data", "analysis", "insight")


def on_tables(table: Table) -> set[str]:
    """The Ideas that someone has researched."""
    return {output.id for player in table.players for output in player.outputs}


def holders(players: Sequence[Player], idea: Card) -> dict[str, list[int]]:
    """The seats that have an Idea, by its token: "open", "restricted", "unpublished" or "hand"."""
    found: dict[str, list[int]] = {}
    for seat, player in enumerate(players):
        tokens: list[str] = [each.token for each in player.outputs if each.id == idea.id]
        if any(each.id == idea.id for each in player.hand):
            tokens.append("hand")
        for token in dict.fromkeys(tokens):
            found.setdefault(token, []).append(seat)
    return found


def lacking(idea: str, done: Collection[str], faces: Mapping[str, Card]) -> list[str]:
    """What must still be researched for an Idea, itself included, each after what it needs."""
    found: dict[str, None] = {}

    def visit(each: str) -> None:
        if each not in done and each not in found:
            for needed in faces[each].requires:
                visit(needed)
            found[each] = None

    visit(idea)
    return list(found)


def still_needed(table: Table, faces: Mapping[str, Card]) -> dict[str, list[str]]:
    """What each Insight lacks, nearest first, for those that nobody has researched."""
    done = on_tables(table)
    insights = [card.id for card in faces.values() if card.kind == "insight"]
    lacks = {each: lacking(each, done, faces) for each in insights if each not in done}
    return dict(sorted(lacks.items(), key=lambda pair: len(pair[1])))


def worth_asking(table: Table, faces: Mapping[str, Card]) -> list[Card]:
    """The Ideas that the seat has neither Access to nor in hand."""
    has = {*table.me.access, *(card.id for card in table.me.hand)}
    return [card for card in faces.values() if card.kind in IDEA_KINDS and card.id not in has]
