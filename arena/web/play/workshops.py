"""A workshop's pages: for its members' phones, and for the projector."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

from fastapi import Form, Request, Response

from arena.service.keys import tidy_code
from arena.service.play import workshops
from arena.service.play.site_table import SiteTable
from arena.service.play.workshops import WorkshopPlan, find_workshop, workshop_game, workshop_kit
from arena.web.core.addresses import Invitation
from arena.web.core.guards import Guest, address_of
from arena.web.core.rendering import Text, page, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.game_offers import offers

router = page_router()


class WorkshopGroup:
    """How one table stands, as a spectator sees it."""

    def __init__(self, number: int, table: SiteTable) -> None:
        self.number = number
        self.site_table = table
        self.table = table.public_table()
        self.names = [
            f"{name} (a bot)" if seat in table.bot_seats else name
            for seat, name in enumerate(table.names)
        ]
        self.mover = None if table.is_over else table.names[table.to_move]
        self.is_won = table.is_over and table.outcomes()[0] == "won"
        self.turns = workshop_kit().turns(self.table)
        self.rules = next(
            rules
            for rules, options in workshop_kit().VARIANTS.items()
            if options.items() <= table.game.options.items()
        )


async def load_groups(site: SiteState, codes: Sequence[str]) -> list[WorkshopGroup]:
    return [
        WorkshopGroup(number, (await site.table(code)).table)
        for number, code in enumerate(codes, 1)
    ]


@router.get("/workshop")
def plan_page() -> Response:
    offer = next(each for each in offers() if each.game.name == workshop_game().name)
    return page("workshop_plan.html", offer=offer, kit=workshop_kit())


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
    workshop = await asyncio.to_thread(find_workshop, site.workspace, code)
    member = next((each for each in workshop.members if each.key == guest), None)
    if member and member.table:
        return redirect(f"/t/{member.table}")
    return page("workshop_lobby.html", workshop=workshop, member=member)


@router.get("/w/{code}/waiting")
async def waiting_fragment(code: str, site: Site, guest: Guest) -> Response:
    workshop = await asyncio.to_thread(find_workshop, site.workspace, code)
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
    workshop = await asyncio.to_thread(find_workshop, site.workspace, code)
    invitation = Invitation.to(workshop.code, request, site.network_url)
    return page("workshop_screen.html", workshop=workshop, invitation=invitation)


@router.get("/w/{code}/room")
async def room_fragment(code: str, site: Site, guest: Guest) -> Response:
    workshop = await asyncio.to_thread(find_workshop, site.workspace, code)
    return page(
        "workshop_room.html",
        kit=workshop_kit(),
        workshop=workshop,
        is_leader=workshop.key == guest,
        waiting=[each.name for each in workshop.members if each.table is None],
        groups=await load_groups(site, workshop.tables),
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
    workshop = await asyncio.to_thread(find_workshop, site.workspace, code)
    groups = await load_groups(site, workshop.tables)
    by_rules = {
        rules: alike
        for rules in workshop_kit().VARIANTS
        if (alike := [each for each in groups if each.rules == rules])
    }
    return page(
        "workshop_debrief.html",
        kit=workshop_kit(),
        workshop=workshop,
        by_rules=by_rules,
        most_turns=max((each.turns for each in groups), default=0) or 1,
    )
