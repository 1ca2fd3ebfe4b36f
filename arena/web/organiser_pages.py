"""The organiser's page, and what its forms do."""

import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Request, Response, UploadFile
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from arena.dashboards.hosting import links_csv, skipped_sentence
from arena.documents.hosting import InvitationDocument
from arena.service import accounts, finals, organising
from arena.service.contest_terms import TermsRequest, set_contest
from arena.web.addresses import reached_at
from arena.web.hall import Hall, TheHall
from arena.web.pages import Text
from arena.web.rendering import see
from arena.web.visits import Organiser, Visit
from engine.errors import UsageError
from tournaments.schedule.contest import time_zones

router = APIRouter(prefix="/organise", include_in_schema=False)

Tick = Annotated[bool, Form()]


@router.get("")
def organiser_page(hall: TheHall, visit: Organiser) -> Response:
    entrants = organising.entrants_of(hall.workspace, visit.contest)
    work = organising.work_of(hall.workspace, visit.contest)
    zones, deals = time_zones().values(), finals.USUAL_DEALS
    return visit.page("organise.html", entrants=entrants, work=work, zones=zones, deals=deals)


@router.get("/queue")
def queue_fragment(hall: TheHall, visit: Organiser) -> Response:
    return visit.page("queue.html", work=organising.work_of(hall.workspace, visit.contest))


def change(hall: Hall, **options: object) -> Response:
    set_contest(hall.workspace, TermsRequest.of(**options))
    return see("/organise")


@router.post("/terms")
def change_terms(
    hall: TheHall,
    visit: Organiser,
    title: Text,
    uploads_a_day: Annotated[int, Form()],
    deadline: Text = "",
    time_zone: Text = "",
    private: Tick = False,
) -> Response:
    return change(
        hall,
        title=title,
        deadline=deadline,
        time_zone=time_zone,
        uploads_a_day=uploads_a_day,
        private=private,
    )


@router.post("/join-code")
def change_join_code(hall: TheHall, visit: Organiser, code: Text = "") -> Response:
    return change(hall, join_code=code)


@router.post("/pause")
def pause(hall: TheHall, visit: Organiser, paused: Tick) -> Response:
    return change(hall, paused=paused)


@router.post("/close")
def close_uploads(hall: TheHall, visit: Organiser) -> Response:
    return change(hall, deadline="now")


@router.post("/final")
def start_final(hall: TheHall, visit: Organiser, deals: Annotated[int, Form()]) -> Response:
    finals.ask_for_final(hall.workspace, deals)
    return see("/ladder")


@router.post("/final/cancel")
def cancel_final(hall: TheHall, visit: Organiser) -> Response:
    finals.cancel_final(hall.workspace)
    return see("/organise")


@router.post("/users")
def add_user(
    request: Request,
    hall: TheHall,
    visit: Organiser,
    name: Text,
    author: Text = "",
    alias: Text = "",
) -> Response:
    wanted = accounts.UserRequest(name=name, author=author, alias=alias or None)
    site = reached_at(request, hall.network_url)
    return links_page(visit, [accounts.add_user(hall.workspace, wanted, site)])


@router.post("/roster")
def add_roster(
    request: Request, hall: TheHall, visit: Organiser, roster: Annotated[UploadFile, File()]
) -> Response:
    site = reached_at(request, hall.network_url)
    added = accounts.add_roster(hall.workspace, roster.file.read(), site)
    return links_page(visit, added.users, added.skipped)


@router.post("/entrants")
def change_entrant(
    request: Request,
    hall: TheHall,
    visit: Organiser,
    name: Text,
    do: Annotated[Literal["alias", "reset", "disable", "enable", "withdraw", "restore"], Form()],
) -> Response:
    workspace = hall.workspace
    if do in ("withdraw", "restore"):
        organising.set_retired(workspace, name, do == "withdraw")
    elif do == "alias":
        accounts.set_alias(workspace, name, None)
    elif accounts.key_of(name) == visit.account.key:
        raise UsageError("That would shut you out. Use the command line, or ask another organiser.")
    elif do == "reset":
        site = reached_at(request, hall.network_url)
        return links_page(visit, [accounts.reset_user(workspace, name, site)])
    else:
        accounts.disable_user(workspace, name, do == "disable")
    return see("/organise#entrants")


def links_page(
    visit: Visit, invitations: list[InvitationDocument], skipped: Sequence[str] = ()
) -> Response:
    csv, remark = links_csv(invitations), skipped_sentence(skipped)
    return visit.secret_page("links.html", invitations=invitations, csv=csv, remark=remark)


@router.post("/backup")
def download_backup(hall: TheHall, visit: Organiser) -> Response:
    folder = tempfile.TemporaryDirectory(prefix="arena-backup-")
    out = Path(folder.name, f"contest-{datetime.now(UTC):%Y-%m-%d-%H%M}.db")
    organising.backup(hall.workspace, out)
    return FileResponse(
        out,
        headers={"Cache-Control": "no-store"},
        media_type="application/octet-stream",
        filename=out.name,
        background=BackgroundTask(folder.cleanup),
    )
