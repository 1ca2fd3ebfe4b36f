"""Where each Insight stands, in sentences for the terminal."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from arena.terminal.boards.pieces import card_text
from arena.terminal.style import text
from engine.open_science.game import OpenScience
from engine.open_science.progress import IDEA_KINDS, holders, lacking, on_tables, still_needed
from engine.open_science.view import Card, Player, Table
from engine.words import count, listing

KIND_COLOURS = {"method": "bright_blue", "data": "cyan", "analysis": "magenta", "insight": "yellow"}
SHORTEST = 12  # that an Idea's name is cut to
PLACES = {
    "open": ("Open, by {}", "green"),
    "restricted": ("Restricted, by {}", "red"),
    "unpublished": ("unpublished, with {}", "yellow"),
    "hand": ("held by {}", "none"),
}


def named(idea: Card) -> Text:
    return card_text(idea.id, idea.name, KIND_COLOURS[idea.kind])


class Insights:
    """The Insights as one seat sees them, the nearest to being published first."""

    def __init__(
        self, game: OpenScience, table: Table, players: Sequence[Player], names: Sequence[str]
    ) -> None:
        self.table = table
        self.players = players
        self.names = ["you" if seat == table.seat else name for seat, name in enumerate(names)]
        self.ideas = {card.id: card for card in game.cards if card.kind in IDEA_KINDS}
        self.researched = on_tables(table)
        insights = [card for card in self.ideas.values() if card.kind == "insight"]
        self.published = [card for card in insights if self.is_published(card)]
        drafts = [c for c in insights if c.id in self.researched and not self.is_published(c)]
        self.lacks = still_needed(table, self.ideas)
        self.to_come = [*drafts, *(self.ideas[each] for each in self.lacks)]

    def is_published(self, idea: Card) -> bool:
        return bool(holders(self.players, idea).keys() & {"open", "restricted"})

    def who(self, seats: Sequence[int]) -> str:
        return listing([self.names[seat] for seat in seats])

    # A line for each

    def in_brief(self, rows: int, width: int) -> Iterator[Text]:
        """Yield at most so many lines. The last names the Insights that had no room."""
        is_crowded = len(self.to_come) + bool(self.published) > rows
        shown = self.to_come[: rows - 1] if is_crowded else self.to_come
        yield from (self.next_steps(insight, width) for insight in shown)
        last = []
        if rest := len(self.to_come) - len(shown):
            last.append(Text(f"{count(rest, 'more Insight')} to work on.", "dim"))
        if self.published:
            titles = Text(", ").join(card_text(c.id, c.name, "green") for c in self.published)
            last.append(Text.assemble(("Published: ", "bold"), titles))
        if last:
            yield Text(" ").join(last)

    def next_steps(self, insight: Card, width: int) -> Text:
        """Say what an Insight waits for, naming as much of that as fits."""
        held_by = holders(self.players, insight)
        line = Text.assemble(card_text(insight.id, insight.name, "bold yellow"))
        if "unpublished" in held_by:
            return line + text(f" is researched: {self.who(held_by['unpublished'])} can publish it")
        obstacles = self.obstacles(insight)
        needs = [named(idea) + self.remark_on(idea) for idea in obstacles]
        if not needs and "hand" in held_by:
            return line + text(f" is ready to research, and held by {self.who(held_by['hand'])}")
        if not needs:
            return line + " is ready to research, but you do not hold it"
        if self.table.seat in held_by.get("hand", ()):
            line.append(" (in hand)")
        for told in range(len(needs), 0, -1):
            more = f" and {len(needs) - told} more" if told < len(needs) else ""
            whole = Text.assemble(line, " needs ", Text(", ").join(needs[:told]), more)
            if whole.cell_len <= width:
                return whole
        first = named(obstacles[0])
        first.truncate(max(SHORTEST, first.cell_len + width - whole.cell_len), overflow="ellipsis")
        return Text.assemble(line, " needs ", first, self.remark_on(obstacles[0]), more)

    def obstacles(self, insight: Card) -> list[Card]:
        """Return what is unresearched, unpublished or shut to the seat. Its own work is first."""
        lacks = self.lacks[insight.id]
        wanted = dict.fromkeys(need for each in lacks for need in self.ideas[each].requires)
        found = [
            self.ideas[each]
            for each in wanted
            if each not in self.table.me.access or not self.is_published(self.ideas[each])
        ]
        mine = {each.id for each in self.table.me.outputs} | {c.id for c in self.table.me.hand}
        return sorted(found, key=lambda idea: idea.id not in mine)

    def remark_on(self, idea: Card) -> Text:
        held_by = holders(self.players, idea)
        if "restricted" in held_by and idea.id not in self.table.me.access:
            return text(" (Restricted)", "red")
        if "unpublished" in held_by:
            return text(f" ({self.who(held_by['unpublished'])} to publish)", "yellow")
        if self.table.seat in held_by.get("hand", ()):
            return text(" (in hand)")
        if "hand" in held_by:
            return text(f" (held by {self.who(held_by['hand'])})")
        return Text()

    # Every Idea

    def in_full(self) -> Iterator[Text]:
        """Yield each Insight with all that it rests on, and then the Ideas that lead to none."""
        unused = dict(self.ideas)
        for insight in (*self.to_come, *self.published):
            chain = [self.ideas[each] for each in lacking(insight.id, (), self.ideas)]
            for idea in chain:
                unused.pop(idea.id, None)
            title = card_text(insight.id, insight.name, "bold yellow")
            opening = Text.assemble(title, self.whereabouts(insight))
            yield Text.assemble(opening, " rests on ", self.each(chain[:-1]) or "nothing", ".")
        if unused:
            yield Text.assemble("No Insight needs ", self.each(list(unused.values())), ".")

    def each(self, ideas: Sequence[Card]) -> Text:
        return Text(", ").join(Text.assemble(named(idea), self.whereabouts(idea)) for idea in ideas)

    def whereabouts(self, idea: Card) -> Text:
        held_by = holders(self.players, idea)
        places = [
            text(words.format(self.who(held_by[token])), style)
            for token, (words, style) in PLACES.items()
            if token in held_by
        ]
        if self.is_published(idea) and idea.id not in self.table.me.access:
            places.append(text("you have no Access", "red"))
        return Text.assemble(" (", Text("; ").join(places) or ("not seen", "dim"), ")")
