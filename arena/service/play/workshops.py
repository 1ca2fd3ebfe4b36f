"""Workshops: a room of people who join by one code, and play Open Science in groups."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

from arena.requests.base import Request, keyword
from arena.service.keys import tidy_code
from arena.service.play.site_seating import built_in, new_table, site_rules
from arena.service.workspace import Workspace
from bots.person import person
from engine.errors import Conflict, Forbidden, NotFound, UsageError, quote
from engine.game import Game
from tournaments.store.site_tables import HeldSeat, NewTable
from tournaments.store.workshops import Member
from tournaments.store.workshops import StoredWorkshop as StoredWorkshop

GAME = "open-science"
MOST_MEMBERS = 200
MOST_LISTED = 4
PUBLISHING_RULES = {
    "shared": "Most can read Restricted work",
    "owner_only": "Only its owner can read Restricted work",
}


class WorkshopPlan(Request):
    size: int = keyword(default=3, least=2, most=5)
    """Seats at each table. Bots take those that are left."""
    preset: str = "standard"
    is_split: bool = False
    """Whether half of the groups play under each set of publishing rules."""

    def rules(self, group: int) -> Game:
        """Return the rules for the group with this number, from 0."""
        if not self.is_split:
            return site_rules(GAME, self.preset, self.size)
        restricted = list(PUBLISHING_RULES)[group % 2]
        return site_rules(GAME, self.preset, self.size, restricted=restricted)


def add_workshop(workspace: Workspace, plan: WorkshopPlan, key: str) -> str:
    """Store a workshop that is led by the holder of a key's hash. Return its code."""
    plan.rules(0)
    return workspace.store.workshops.add(key, plan.to_dict())


def find_workshop(workspace: Workspace, code: str) -> StoredWorkshop:
    found = workspace.store.workshops.find(tidy_code(code))
    if found is None:
        raise NotFound(f"There is no workshop with the code {quote(code)}.")
    return found


def workshops_of(workspace: Workspace, key: str) -> list[str]:
    return workspace.store.workshops.led_by(key, MOST_LISTED)


def join_workshop(workspace: Workspace, code: str, key: str, name: str) -> None:
    workshop, label = find_workshop(workspace, code), person(name).label
    if any(each.key == key for each in workshop.members):
        return
    if len(workshop.members) >= MOST_MEMBERS:
        raise Conflict(f"This workshop is full: it has room for {MOST_MEMBERS} people.")
    if any(each.name.casefold() == label.casefold() for each in workshop.members):
        raise Conflict(f"Someone here is called {quote(label)}. Add an initial.")
    workspace.store.workshops.join(workshop.code, key, label)


def led_workshop(workspace: Workspace, code: str, key: str) -> StoredWorkshop:
    workshop = find_workshop(workspace, code)
    if workshop.key != key:
        raise Forbidden("Only the browser that made this workshop can lead it.")
    return workshop


def remove_member(workspace: Workspace, code: str, key: str, name: str) -> None:
    """Have the facilitator take someone off the list of those who wait for a seat."""
    workshop = led_workshop(workspace, code, key)
    for member in workshop.members:
        if member.name == name and member.table is None:
            workspace.store.workshops.remove(workshop.code, member.key)


def seat_groups(workspace: Workspace, code: str, key: str) -> None:
    """Have the facilitator seat all who wait, at new tables with people spread evenly."""
    workshop = led_workshop(workspace, code, key)
    plan = WorkshopPlan(**workshop.plan)
    waiting = [each for each in workshop.members if each.table is None]
    if not waiting and workshop.tables:  # as when another tab has just seated them
        return
    if not waiting:
        raise UsageError("Nobody is waiting for a seat.")
    groups = math.ceil(len(waiting) / plan.size)
    if plan.is_split and not workshop.tables:
        groups = min(max(groups, 2), len(waiting))
    random.shuffle(waiting)
    tables = [
        group_table(plan.rules(len(workshop.tables) + group), waiting[group::groups])
        for group in range(groups)
    ]
    workspace.store.site_tables.add([replace(each, workshop=workshop.code) for each in tables])


def group_table(game: Game, members: Sequence[Member]) -> NewTable:
    people = [person(each.name) for each in members]
    partners = [built_in("heuristic", game)] * (game.players - len(people))
    sitters = {seat: HeldSeat(each.key) for seat, each in enumerate(members)}
    return replace(new_table(game, [*people, *partners], sitters), is_guided=True)
