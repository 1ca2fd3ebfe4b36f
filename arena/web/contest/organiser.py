"""The organiser's page, and what its forms do."""

import asyncio
from collections.abc import Hashable
from functools import lru_cache
from time import monotonic
from typing import Annotated, Any

from fastapi import Form, Response

from arena.requests.contest import TermsRequest
from arena.requests.options import GoalOptions
from arena.service.contest import admin, packages
from arena.service.contest.ladder import final
from arena.service.contest.ladder.work import load_work
from arena.service.contest.settings import contest_document, set_contest
from arena.service.workspace import Workspace
from arena.views.contest import libraries_in_words
from arena.web.contest.shared_ladder import Ladder
from arena.web.contest.terms_form import SentTermsForm, TermsForm
from arena.web.core.auth import Organiser
from arena.web.core.rendering import Text, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from bots.loading.bundle import MOST_BYTES
from engine.errors import Conflict
from tournaments.defaults import FINAL_MARGIN
from tournaments.schedule.time_zones import time_zones

router = page_router("/organise")

Tick = Annotated[bool, Form()]
MOST_PEOPLE_AT_ONCE = 50  # a longer list comes after the page


# What the page says after each change, by the word in its address
DONE = {
    "terms": "The terms are saved.",
    "unchanged": "Nothing was edited, so nothing has changed.",
    "package": "Entries may import it. Ask students to fetch the kit again.",
    "no-package": "It is off the list. Ask students to fetch the kit again.",
    "code": "The join code is set.",
    "no-code": "The join code no longer works.",
    "paused": "The games are paused.",
    "resumed": "The games go on.",
    "closed": "Uploads are closed.",
    "cancelled": "The final is cancelled.",
    "alias": "They have a new alias.",
    "disable": "The account is disabled.",
    "enable": "The account is enabled.",
    "team": "Their team is changed.",
    "retire": "The entry is retired.",
    "restore": "The entry is restored.",
}


@router.get("")
async def organiser_page(site: Site, caller: Organiser, ladder: Ladder, done: str = "") -> Response:
    drawing = await ladder.current()  # first: it names new entries

    def draw() -> Response:
        is_short = len(site.workspace.store.accounts.all()) <= MOST_PEOPLE_AT_ONCE
        return caller.page(
            "organise.html",
            work=load_work(site.workspace, caller.contest, drawing.document),
            entrants=admin.load_entrants(site.workspace, caller.contest) if is_short else None,
            terms=TermsForm.of(caller.contest.settings),
            most_megabytes=MOST_BYTES >> 20,
            libraries=libraries_in_words(contest_document(caller.contest)),
            droppable=packages.droppable(caller.contest.settings),
            zones=time_zones().values(),
            margin=FINAL_MARGIN,
            done=DONE.get(done),
        )

    return await asyncio.to_thread(draw)


@router.get("/people")
async def people_fragment(site: Site, caller: Organiser, ladder: Ladder) -> Response:
    drawing = await ladder.current()

    def draw() -> Response:
        return caller.page(
            "all_people.html",
            work=load_work(site.workspace, caller.contest, drawing.document),
            entrants=admin.load_entrants(site.workspace, caller.contest),
        )

    return await site.reports.run(draw)


@router.get("/forecast")
async def forecast_fragment(site: Site, caller: Organiser, ladder: Ladder) -> Response:
    """What the usual final would cost. It is kept for a minute, unless the entries change."""
    rows = (await ladder.current()).document.standings
    entries = frozenset((row.bot, row.version, bool(row.games)) for row in rows)
    basis = repr(caller.contest.settings), caller.contest.ladder, entries, monotonic() // 60
    forecast = await site.reports.run(kept_forecast, site.workspace, basis)
    return caller.page("forecast.html", forecast=forecast, margin=FINAL_MARGIN)


@lru_cache(maxsize=1)
def kept_forecast(workspace: Workspace, basis: Hashable) -> str | None:
    return final.forecast_final(workspace, workspace.store.terms.read())


def change(site: SiteState, done: str, **options: Any) -> Response:
    set_contest(site.workspace, TermsRequest(**options))
    return redirect(f"/organise?done={done}")


@router.post("/terms")
def change_terms(sent: Annotated[SentTermsForm, Form()], site: Site, caller: Organiser) -> Response:
    edits = sent.edits(stored=TermsForm.of(caller.contest.settings))
    return change(site, "terms" if edits else "unchanged", **edits)


@router.post("/packages")
def add_package(site: Site, caller: Organiser, package: Text = "") -> Response:
    return change(site, "package", package=package.strip())


@router.post("/packages/drop")
def drop_package(site: Site, caller: Organiser, package: Text = "") -> Response:
    return change(site, "no-package", drop_package=package)


@router.post("/join-code")
def change_join_code(site: Site, caller: Organiser, code: Text = "") -> Response:
    return change(site, "code" if code.strip() else "no-code", join_code=code)


@router.post("/pause")
def pause(site: Site, caller: Organiser, paused: Tick) -> Response:
    return change(site, "paused" if paused else "resumed", paused=paused)


@router.post("/close")
def close_uploads(site: Site, caller: Organiser) -> Response:
    if caller.contest.settings.is_past_deadline:  # an older tab must not move the deadline later
        return redirect("/organise?done=closed")
    return change(site, "closed", deadline="now")


@router.post("/final")
def start_final(
    site: Site,
    caller: Organiser,
    deals: Annotated[int | None, Form()] = None,
    margin: Annotated[float | None, Form()] = None,
    within: Text = "",
    after: Text = "",
) -> Response:
    """`after` names the finished final that its page knew of, if any."""
    settings = caller.contest.settings
    if settings.final and settings.final != after and not settings.is_final_due:
        raise Conflict("A final has been played since you opened that page. Open Organise again.")
    # The form always has a margin in it, which a number of deals replaces.
    margin = margin if deals is None else None
    options = GoalOptions(deals=deals, margin=margin, within=within.strip() or None)
    final.ask_for_final(site.workspace, options)
    return redirect("/ladder")


@router.post("/final/cancel")
def cancel_final(site: Site, caller: Organiser) -> Response:
    final.cancel_final(site.workspace)
    return redirect("/organise?done=cancelled")
