"""The organiser's page, and what its forms do."""

import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import File, Form, Request, Response, UploadFile
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from arena.documents.contest.settings import LinkDocument
from arena.requests.contest import TermsRequest
from arena.requests.entries import NewUserRequest
from arena.service.contest import accounts, admin, backups
from arena.service.contest.ladder import final
from arena.service.contest.settings import set_contest
from arena.service.contest.withdrawals import set_withdrawn
from arena.terminal.contest.settings import links_csv, skipped_sentence
from arena.web.contest.terms_form import TermsForm
from arena.web.core.addresses import reached_at
from arena.web.core.auth import Organiser, Visit
from arena.web.core.rendering import redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.pages import Text
from engine.errors import Conflict, UsageError
from tournaments.defaults import FINAL_DEALS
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
def organiser_page(site: Site, visit: Organiser, done: str = "") -> Response:
    return visit.page(
        "organise.html",
        entrants=admin.entrants_of(site.workspace, visit.contest),
        work=admin.work_of(site.workspace, visit.contest),
        terms=TermsForm.of(visit.contest.settings),
        zones=time_zones().values(),
        deals=FINAL_DEALS,
        done=DONE.get(done),
    )


@router.get("/queue")
def queue_fragment(site: Site, visit: Organiser) -> Response:
    return visit.page("queue.html", work=admin.work_of(site.workspace, visit.contest))


def change(site: SiteState, done: str, **options: Any) -> Response:
    set_contest(site.workspace, TermsRequest(**options))
    return redirect(f"/organise?done={done}")


@router.post("/terms")
def change_terms(
    site: Site,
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
    return change(site, "terms" if edits else "unchanged", **edits)


@router.post("/join-code")
def change_join_code(site: Site, visit: Organiser, code: Text = "") -> Response:
    return change(site, "code" if code.strip() else "no-code", join_code=code)


@router.post("/pause")
def pause(site: Site, visit: Organiser, paused: Tick) -> Response:
    return change(site, "paused" if paused else "resumed", paused=paused)


@router.post("/close")
def close_uploads(site: Site, visit: Organiser) -> Response:
    if visit.contest.settings.is_past_deadline:  # an older tab must not move the deadline later
        return redirect("/organise?done=closed")
    return change(site, "closed", deadline="now")


@router.post("/final")
def start_final(
    site: Site, visit: Organiser, deals: Annotated[int, Form()], after: Text = ""
) -> Response:
    """`after` names the finished final that its page knew of, if any."""
    settings = visit.contest.settings
    if settings.final and settings.final != after and not settings.is_final_due:
        raise Conflict("A final has been played since you opened that page. Open Organise again.")
    final.ask_for_final(site.workspace, deals)
    return redirect("/ladder")


@router.post("/final/cancel")
def cancel_final(site: Site, visit: Organiser) -> Response:
    final.cancel_final(site.workspace)
    return redirect("/organise?done=cancelled")


@router.post("/users")
def add_user(
    request: Request,
    site: Site,
    visit: Organiser,
    name: Text,
    author: Text = "",
    alias: Text = "",
) -> Response:
    wanted = NewUserRequest(name=name, author=author, alias=alias or None)
    address = reached_at(request, site.network_url)
    return links_page(site, visit, [accounts.add_user(site.workspace, wanted, address)])


@router.post("/roster")
def add_roster(
    request: Request, site: Site, visit: Organiser, roster: Annotated[UploadFile, File()]
) -> Response:
    address = reached_at(request, site.network_url)
    added = accounts.add_roster(site.workspace, roster.file.read(), address)
    return links_page(site, visit, added.users, added.skipped)


@router.post("/links")
def renew_links(request: Request, site: Site, visit: Organiser) -> Response:
    renewed = accounts.renew_links(site.workspace, reached_at(request, site.network_url))
    return links_page(site, visit, renewed.users)


@router.post("/entrants")
def change_entrant(
    request: Request,
    site: Site,
    visit: Organiser,
    name: Text,
    do: Annotated[Literal["alias", "reset", "disable", "enable", "withdraw", "restore"], Form()],
) -> Response:
    workspace = site.workspace
    if do in ("withdraw", "restore"):
        set_withdrawn(workspace, name, do == "withdraw")
    elif do == "alias":
        accounts.set_alias(workspace, name, None)
    elif accounts.key_of(name) == visit.account.key:
        raise UsageError("That would shut you out. Use the command line, or ask another organiser.")
    elif do == "reset":
        address = reached_at(request, site.network_url)
        return links_page(site, visit, [accounts.reset_user(workspace, name, address)])
    else:
        accounts.disable_user(workspace, name, do == "disable")
    return redirect(f"/organise?done={do}#entrants")


def links_page(
    site: SiteState, visit: Visit, invitations: Sequence[LinkDocument], skipped: Sequence[str] = ()
) -> Response:
    csv, remark = links_csv(invitations), skipped_sentence(skipped)
    page = visit.page("links.html", invitations=invitations, csv=csv, remark=remark)
    return site.secret_pages.keep(visit.session, page)


@router.post("/backup")
def download_backup(site: Site, visit: Organiser) -> Response:
    folder = tempfile.TemporaryDirectory(prefix="arena-backup-")
    out = Path(folder.name, f"contest-{datetime.now(UTC):%Y-%m-%d-%H%M}.db")
    backups.backup(site.workspace, out)
    return FileResponse(
        out,
        media_type="application/octet-stream",
        filename=out.name,
        background=BackgroundTask(folder.cleanup),
    )
