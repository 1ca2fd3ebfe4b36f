"""The organiser's page, and what its forms do."""

import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from fastapi import File, Form, Request, Response, UploadFile
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from arena.dashboards.hosting import links_csv, skipped_sentence
from arena.documents.hosting import LinkDocument
from arena.service import accounts, backups, finals, organising
from arena.service.contest_terms import TermsRequest, set_contest
from arena.service.withdrawals import set_withdrawn
from arena.web.addresses import reached_at
from arena.web.hall import Hall, TheHall
from arena.web.pages import Text
from arena.web.rendering import see
from arena.web.repeats import page_router
from arena.web.terms_form import TermsForm
from arena.web.visits import Organiser, Visit
from engine.errors import Conflict, UsageError
from tournaments.schedule.contest import time_zones

router = page_router("/organise")

Tick = Annotated[bool, Form()]


# What the page says after each change, by the word in its address
DONE = {
    "terms": "The terms are saved.",
    "unchanged": "Nothing was edited, so nothing has changed.",
    "code": "The join code is set.",
    "no-code": "The join code no longer works.",
    "paused": "The games are paused.",
    "resumed": "The games go on.",
    "closed": "Uploads are closed.",
    "cancelled": "The final is cancelled.",
    "alias": "They have a new alias.",
    "disable": "The account is disabled.",
    "enable": "The account is enabled.",
    "withdraw": "The entry is withdrawn.",
    "restore": "The entry is restored.",
}


@router.get("")
def organiser_page(hall: TheHall, visit: Organiser, done: str = "") -> Response:
    return visit.page(
        "organise.html",
        entrants=organising.entrants_of(hall.workspace, visit.contest),
        work=organising.work_of(hall.workspace, visit.contest),
        terms=TermsForm.of(visit.contest.settings),
        zones=time_zones().values(),
        deals=finals.USUAL_DEALS,
        done=DONE.get(done),
    )


@router.get("/queue")
def queue_fragment(hall: TheHall, visit: Organiser) -> Response:
    return visit.page("queue.html", work=organising.work_of(hall.workspace, visit.contest))


def change(hall: Hall, done: str, **options: object) -> Response:
    set_contest(hall.workspace, TermsRequest.of(**options))
    return see(f"/organise?done={done}")


@router.post("/terms")
def change_terms(
    hall: TheHall,
    visit: Organiser,
    title: Text,
    uploads_a_day: Annotated[int, Form()],
    deadline: Text = "",
    time_zone: Text = "",
    private: Tick = False,
    shown: Annotated[str, Form(max_length=2000)] = "",
) -> Response:
    """`shown` is the form as its page had it."""
    sent = TermsForm(
        title=title,
        deadline=deadline,
        time_zone=time_zone,
        uploads_a_day=uploads_a_day,
        private=private,
    )
    stored = TermsForm.of(visit.contest.settings)
    edits = sent.edits(TermsForm.read(shown) if shown else stored, stored)
    return change(hall, "terms" if edits else "unchanged", **edits)


@router.post("/join-code")
def change_join_code(hall: TheHall, visit: Organiser, code: Text = "") -> Response:
    return change(hall, "code" if code.strip() else "no-code", join_code=code)


@router.post("/pause")
def pause(hall: TheHall, visit: Organiser, paused: Tick) -> Response:
    return change(hall, "paused" if paused else "resumed", paused=paused)


@router.post("/close")
def close_uploads(hall: TheHall, visit: Organiser) -> Response:
    if visit.contest.settings.is_past_deadline:  # an older tab must not move the deadline later
        return see("/organise?done=closed")
    return change(hall, "closed", deadline="now")


@router.post("/final")
def start_final(
    hall: TheHall, visit: Organiser, deals: Annotated[int, Form()], after: Text = ""
) -> Response:
    """`after` names the finished final that its page knew of, if any."""
    settings = visit.contest.settings
    if settings.final and settings.final != after and not settings.is_final_due:
        raise Conflict("A final has been played since you opened that page. Open Organise again.")
    finals.ask_for_final(hall.workspace, deals)
    return see("/ladder")


@router.post("/final/cancel")
def cancel_final(hall: TheHall, visit: Organiser) -> Response:
    finals.cancel_final(hall.workspace)
    return see("/organise?done=cancelled")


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
    return links_page(hall, visit, [accounts.add_user(hall.workspace, wanted, site)])


@router.post("/roster")
def add_roster(
    request: Request, hall: TheHall, visit: Organiser, roster: Annotated[UploadFile, File()]
) -> Response:
    site = reached_at(request, hall.network_url)
    added = accounts.add_roster(hall.workspace, roster.file.read(), site)
    return links_page(hall, visit, added.users, added.skipped)


@router.post("/links")
def renew_links(request: Request, hall: TheHall, visit: Organiser) -> Response:
    renewed = accounts.renew_links(hall.workspace, reached_at(request, hall.network_url))
    return links_page(hall, visit, renewed.users)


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
        set_withdrawn(workspace, name, do == "withdraw")
    elif do == "alias":
        accounts.set_alias(workspace, name, None)
    elif accounts.key_of(name) == visit.account.key:
        raise UsageError("That would shut you out. Use the command line, or ask another organiser.")
    elif do == "reset":
        site = reached_at(request, hall.network_url)
        return links_page(hall, visit, [accounts.reset_user(workspace, name, site)])
    else:
        accounts.disable_user(workspace, name, do == "disable")
    return see(f"/organise?done={do}#entrants")


def links_page(
    hall: Hall, visit: Visit, invitations: Sequence[LinkDocument], skipped: Sequence[str] = ()
) -> Response:
    csv, remark = links_csv(invitations), skipped_sentence(skipped)
    page = visit.page("links.html", invitations=invitations, csv=csv, remark=remark)
    return hall.secret_pages.keep(visit.session, page)


@router.post("/backup")
def download_backup(hall: TheHall, visit: Organiser) -> Response:
    folder = tempfile.TemporaryDirectory(prefix="arena-backup-")
    out = Path(folder.name, f"contest-{datetime.now(UTC):%Y-%m-%d-%H%M}.db")
    backups.backup(hall.workspace, out)
    return FileResponse(
        out,
        media_type="application/octet-stream",
        filename=out.name,
        background=BackgroundTask(folder.cleanup),
    )
