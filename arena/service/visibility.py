"""Who may see what. No screen or export has a rule of its own."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from arena.service.workspace import Workspace
from tournaments.contest.aliases import new_alias
from tournaments.record import HIDDEN_REASON, RESIGNED, Forfeit, Record
from tournaments.schedule.tournament import Tournament

if TYPE_CHECKING:
    from tournaments.ratings.standings import Standing
    from tournaments.schedule.contest import ContestTerms, Settings
    from tournaments.schedule.entrants import Account
    from tournaments.store.games import StoredGame


Row = TypeVar("Row", bound="Standing")


class Viewer(StrEnum):
    ORGANISER = "organiser"
    OWNER = "owner"
    """The author of one entrant, who is shown that entrant's games."""
    PLAYER = "player"
    """Someone who looks back on one game."""
    GUEST = "guest"
    """Someone with the code of a table on the site."""
    SPECTATOR = "spectator"
    """Someone who is given a report."""
    STRANGER = "stranger"
    """Anyone who reads the standings."""


@dataclass(frozen=True)
class Access:
    seed: bool
    """The tournament's seed, from which every deal follows, even those not yet played."""
    deals: bool
    """A game's deal, from which the order of its whole deck follows."""
    cards: bool
    """A game move by move, with the hands shown."""
    notes: bool
    """What bots remarked on their moves. A note can give a strategy away."""
    messages: bool
    """What was said at the table. It is open to all who sat there, and else as secret as notes."""
    others_logs: bool
    """What bots other than one's own printed, asked a model, or forfeited for."""


NOTHING = Access(
    seed=False, deals=False, cards=False, notes=False, messages=False, others_logs=False
)
EVERYTHING = Access(seed=True, deals=True, cards=True, notes=True, messages=True, others_logs=True)


def access_for(viewer: Viewer, tournament: Tournament, is_over: bool = True) -> Access:
    """Return what a viewer may see of a tournament, or of a game that is or is not over."""
    if not is_over:
        return NOTHING
    if viewer is Viewer.ORGANISER:
        return EVERYTHING
    if viewer is Viewer.GUEST:
        return replace(NOTHING, cards=True, messages=True)
    # Others may yet enter an open contest, and might get the very same deals.
    is_open = tournament.is_contest and not tournament.is_closed
    are_deals_spent = not (is_open and tournament.has_common_deals)
    if viewer is Viewer.SPECTATOR:
        return Access(
            seed=not is_open,
            deals=are_deals_spent,
            cards=are_deals_spent,
            notes=not is_open,
            messages=not is_open,
            others_logs=False,
        )
    is_player = viewer is Viewer.PLAYER
    return Access(
        seed=tournament.is_closed,
        deals=are_deals_spent and viewer is not Viewer.STRANGER,
        cards=is_player,
        notes=is_player,
        messages=viewer is not Viewer.STRANGER,
        others_logs=False,
    )


def under_aliases(access: Access) -> Access:
    """Return what is left when entries go by aliases: their words can name their authors."""
    return replace(access, notes=False, messages=False, others_logs=False)


def within(access: Access, record: Record) -> Record:
    """Return a game without the notes and the messages that someone may not read."""
    return replace(
        record,
        notes=record.notes if access.notes else {},
        messages=record.messages if access.messages else (),
    )


def without_reasons(row: Row) -> Row:
    """Return a row for those who may not know why its bot forfeited."""
    return row.changed(forfeit_reasons=[])


def for_guests(record: Record) -> Record:
    """Return a game without the reasons for its forfeits, which can quote an entry's code."""
    return replace(record, forfeits=forfeits_for((), record.forfeits))


def for_onlookers(record: Record, game: StoredGame) -> Record:
    """Return a game for someone who did not sit at its table, without what any entry said."""
    said = tuple(each for each in record.messages if not game.bots[each.seat].entry)
    return replace(record, messages=said)


# In a contest on the site


def may_see_contest(settings: Settings, viewer: Account | None) -> bool:
    """Whether someone may see its terms and its standings, and play against its entries."""
    return viewer is not None or not settings.private


def may_see_work_of(owner: str, viewer: Account) -> bool:
    """Whether someone may see an entrant's name, files, verdicts, output and notes."""
    return viewer.is_organiser or owner in viewer.entry_names


def may_watch(entries: Iterable[str], listed: Container[str], withdrawn: Container[str]) -> bool:
    """Whether onlookers may replay a leader's game between these entries, such as `ada@2`.

    `listed` are the owners whom the standings show. The game is shown `without_authors`.
    """
    return all(each.rpartition("@")[0] in listed and each not in withdrawn for each in entries)


def open_to_entrants(contest: ContestTerms, final: Tournament | None) -> list[int]:
    """Return the ids of the tournaments in which every stored game's deal is finished with.

    A ladder stores only whole deals. A final is such a tournament once it is closed.
    """
    return (
        [final.id, contest.ladder] if final and final.id and final.is_closed else [contest.ladder]
    )


def forfeits_for(seats: Container[int], forfeits: Iterable[Forfeit]) -> tuple[Forfeit, ...]:
    """Return forfeits with the reasons of only these seats."""
    return tuple(
        each
        if each.seat in seats or each.reason == RESIGNED
        else replace(each, reason=HIDDEN_REASON)
        for each in forfeits
    )


def record_for(seats: Container[int], record: Record) -> Record:
    """Return a game with the notes, the output and the reasons of only these seats."""
    state = record.game.deal(record.seed)
    notes = {}
    for number in range(len(record.moves)):
        if number in record.notes and state.to_move in seats:
            notes[number] = record.notes[number]
        record.make_move(state, number)
    outputs = {seat: text for seat, text in record.outputs.items() if seat in seats}
    marks = {seat: marks for seat, marks in record.output_marks.items() if seat in seats}
    forfeits = forfeits_for(seats, record.forfeits)
    return replace(record, notes=notes, outputs=outputs, output_marks=marks, forfeits=forfeits)


class OwnView(NamedTuple):
    record: Record
    bot_seeds: dict[int, int]


def as_seen_from(workspace: Workspace, game: StoredGame, seats: Collection[int]) -> OwnView:
    """Return a game with the notes, output, reasons and seeds of only the bots in these seats."""
    record = replace(game.record, outputs=workspace.store.games.outputs(game.id))
    return OwnView(record_for(seats, record), {seat: game.bot_seeds[seat] for seat in seats})


def seats_open_to(viewer: Account, versions: Container[int], game: StoredGame) -> list[int]:
    """Return the seats whose work someone may see. `versions` are those that count as theirs."""
    return [
        seat
        for seat, bot in enumerate(game.bots)
        if viewer.is_organiser or (bot.owner == viewer.name and bot.number in versions)
    ]


def without_authors(record: Record) -> Record:
    """Return a game for those who know its entries by alias. A bot's words can name its author."""
    return replace(for_guests(record), notes={}, messages=(), outputs={}, output_marks={})


# Public names


def load_public_names(workspace: Workspace, entries: Sequence[str | None]) -> dict[str, str]:
    """Return what the public calls each entry, such as `ada@2`. Pass None for any other entrant.

    It is its owner's alias, which is made here if they have none. A withdrawn version may be
    somebody else's work, and so goes by its place in `entries`.
    """
    store = workspace.store
    owners = {entry: entry.rpartition("@")[0] for entry in entries if entry}
    if not owners:
        return {}
    aliases = store.accounts.aliases(owners.values(), new_alias)
    withdrawn = store.contest.withdrawn_of(aliases)
    return {
        entry: f"Withdrawn entry {place}" if entry in withdrawn else aliases[owners[entry]]
        for place, entry in enumerate(entries, 1)
        if entry
    }


def public_labels(workspace: Workspace, tournament: Tournament) -> dict[str, str]:
    """Return what the public sees in place of each label. A second version is numbered."""
    names = load_public_names(workspace, [bot.entry for bot in tournament.bots])
    labels: dict[str, str] = {}
    for bot in tournament.bots:
        shown = names[bot.entry] if bot.entry else bot.label
        if bot.entry and shown in labels.values():
            shown += f"@{bot.number}"
        labels.setdefault(bot.label, shown)
    return labels


def load_playable_entries(
    workspace: Workspace, contest: ContestTerms | None, viewer: Account | None
) -> dict[str, str]:
    """Return the entries that someone may play at a table, by their public names."""
    if contest and not may_see_contest(contest.settings, viewer):
        return {}
    game = contest.conditions.terms.setup.name if contest else None
    is_organiser = viewer is not None and viewer.is_organiser
    entries = workspace.store.ladders.entries(game)
    names = load_public_names(
        workspace, [each.spec for each in entries if each.is_ranked or is_organiser]
    )
    return {name: entry for entry, name in names.items()}


def relabelled(tournament: Tournament, labels: Mapping[str, str]) -> Tournament:
    entrants, partners = (
        tuple(replace(bot, label=labels[bot.label]) for bot in bots)
        for bots in (tournament.entrants, tournament.terms.partners)
    )
    return replace(
        tournament, entrants=entrants, terms=replace(tournament.terms, partners=partners)
    )
