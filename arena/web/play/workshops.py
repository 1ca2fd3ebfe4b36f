"""A workshop's pages: for its members' phones, and for the projector."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import Form, Request, Response

from arena.service.keys import tidy_code
from arena.service.play import workshops
from arena.service.play.site_table import SiteTable
from arena.service.play.workshops import PUBLISHING_RULES, StoredWorkshop, WorkshopPlan
from arena.web.core.addresses import Invitation
from arena.web.core.guards import Guest, address_of
from arena.web.core.rendering import page, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.pages import Text, offers
from engine.open_science.debrief import publishing
from engine.open_science.view import Table

router = page_router()


@dataclass(frozen=True)
class Group:
    """How one table stands, as a spectator sees it."""

    number: int
    code: str
    names: list[str]
    rules: str
    table: Table
    mover: str | None
    """None once the game is over."""
    site_table: SiteTable

    @classmethod
    def at(cls, number: int, site_table: SiteTable) -> "Group":
        table: Table = site_table.public_table()
        bots = site_table.bot_seats
        return cls(
            number=number,
            code=site_table.code,
            names=[
                f"{name} (a bot)" if seat in bots else name
                for seat, name in enumerate(site_table.names)
            ],
            rules=PUBLISHING_RULES[str(site_table.game.options["restricted"])],
            table=table,
            mover=None if site_table.is_over else site_table.names[site_table.to_move],
            site_table=site_table,
        )

    @property
    def published(self) -> str:
        """In the words of the group's own end screen."""
        return publishing(self.site_table.spectators_events())

    @property
    def is_won(self) -> bool:
        return self.mover is None and self.table.insights >= self.table.target


async def groups_of(site: SiteState, workshop: StoredWorkshop) -> list[Group]:
    return [
        Group.at(number, (await site.table(code)).table)
        for number, code in enumerate(workshop.tables, 1)
    ]


async def find(site: SiteState, code: str) -> StoredWorkshop:
    return await asyncio.to_thread(workshops.find_workshop, site.workspace, code)


@router.get("/workshop")
def plan_page() -> Response:
    offer = next(each for each in offers() if each.game.name == workshops.GAME)
    return page("workshop_plan.html", presets=offer.presets)


@router.post("/workshop")
def new_workshop(
    request: Request,
    site: Site,
    guest: Guest,
    size: Annotated[int, Form()] = 3,
    preset: Text = "standard",
    split: Annotated[bool, Form()] = False,
) -> Response:
    site.rates.count("new tables", address_of(request))
    plan = WorkshopPlan(size=size, preset=preset, is_split=split)
    return redirect(f"/w/{workshops.add_workshop(site.workspace, plan, guest)}/screen")


# A member's phone


@router.get("/w/{code}")
async def lobby_page(code: str, site: Site, guest: Guest) -> Response:
    workshop = await find(site, code)
    member = next((each for each in workshop.members if each.key == guest), None)
    if member and member.table:
        return redirect(f"/t/{member.table}")
    return page("workshop_lobby.html", workshop=workshop, member=member)


@router.get("/w/{code}/waiting")
async def waiting_fragment(code: str, site: Site, guest: Guest) -> Response:
    workshop = await find(site, code)
    member = next((each for each in workshop.members if each.key == guest), None)
    return page("workshop_waiting.html", workshop=workshop, member=member)


@router.post("/w/{code}/members")
async def join(code: str, site: Site, guest: Guest, name: Text = "") -> Response:
    async with site.seating:
        await asyncio.to_thread(workshops.join_workshop, site.workspace, code, guest, name)
    return redirect(f"/w/{tidy_code(code)}")


# The projector


@router.get("/w/{code}/screen")
async def screen_page(code: str, request: Request, site: Site) -> Response:
    workshop = await find(site, code)
    invitation = Invitation.to(workshop.code, request, site.network_url)
    return page("workshop_screen.html", workshop=workshop, invitation=invitation)


@router.get("/w/{code}/room")
async def room_fragment(code: str, site: Site, guest: Guest) -> Response:
    workshop = await find(site, code)
    return page(
        "workshop_room.html",
        workshop=workshop,
        is_leader=workshop.key == guest,
        waiting=[each.name for each in workshop.members if each.table is None],
        groups=await groups_of(site, workshop),
    )


@router.post("/w/{code}/groups")
async def seat_groups(code: str, request: Request, site: Site, guest: Guest) -> Response:
    site.rates.count("new tables", address_of(request))
    async with site.seating:
        await asyncio.to_thread(workshops.seat_groups, site.workspace, code, guest)
    return redirect(f"/w/{tidy_code(code)}/screen")


@router.post("/w/{code}/remove")
async def remove_member(code: str, site: Site, guest: Guest, name: Text) -> Response:
    async with site.seating:
        await asyncio.to_thread(workshops.remove_member, site.workspace, code, guest, name)
    return redirect(f"/w/{tidy_code(code)}/screen")


@router.get("/w/{code}/debrief")
async def debrief_page(code: str, site: Site) -> Response:
    workshop = await find(site, code)
    groups = await groups_of(site, workshop)
    by_rules = {
        rules: alike
        for rules in PUBLISHING_RULES.values()
        if (alike := [each for each in groups if each.rules == rules])
    }
    return page(
        "workshop_debrief.html",
        workshop=workshop,
        by_rules=by_rules,
        most_turns=max((each.table.turn for each in groups), default=0) or 1,
    )
