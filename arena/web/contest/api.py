"""A contest's routes for programs, under /api/v1."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from arena.documents.contest.remote import CaptionsDocument, EntryDocument, SiteGameDocument
from arena.documents.contest.settings import (
    ContestChangeDocument,
    ContestDocument,
    InvitationDocument,
    LadderDocument,
    NewFinalDocument,
    NewUserDocument,
    OwnGamesDocument,
    UploadListDocument,
)
from arena.documents.play.site import RefusalDocument
from arena.requests.contest import TermsRequest
from arena.requests.entries import NewUserRequest
from arena.requests.options import GoalOptions
from arena.service.contest import accounts, settings
from arena.service.contest.entries import own_games
from arena.service.contest.entries import upload as uploads
from arena.service.contest.entries.own_record import show_own_entry
from arena.service.contest.ladder import final, standings
from arena.web.contest.handbook import starter_kit
from arena.web.contest.ladder_polls import answer_with
from arena.web.contest.shared_ladder import Ladder
from arena.web.contest.uploads import checked_upload, take_upload
from arena.web.core.addresses import reached_at
from arena.web.core.auth import Organiser, SignedIn, Spectator
from arena.web.core.rendering import download
from arena.web.core.state import Site
from engine.errors import NotFound
from tournaments.schedule.entrants import Upload

router = APIRouter(prefix="/api/v1", responses={"4XX": {"model": RefusalDocument}})
AS_GIVEN: dict[str, Any] = {"response_model_exclude_unset": True}
BYTES = {"type": "string", "format": "binary"}
FORM = {"type": "object", "properties": {"file": BYTES}, "required": ["file"]}
TAKES_A_FILE = {
    "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": FORM}}}
}
GIVES_A_FILE: dict[int | str, Any] = {
    200: {"content": {"application/octet-stream": {"schema": BYTES}}}
}


@router.get("/contest", **AS_GIVEN)
def read_contest(caller: Spectator) -> ContestDocument:
    """The contest's terms."""
    is_organiser = caller.viewer is not None and caller.viewer.is_organiser
    return settings.contest_document(caller.contest, is_organiser)


@router.patch("/contest", **AS_GIVEN)
def change_contest(body: ContestChangeDocument, site: Site, caller: Organiser) -> ContestDocument:
    """Change some of the terms. Rules, limits and servers are changed only at the command line."""
    request = TermsRequest(**body.to_dict())
    return settings.set_contest(site.workspace, request)


@router.post("/users")
def add_user(
    body: NewUserDocument, request: Request, site: Site, caller: Organiser
) -> InvitationDocument:
    """Make an entrant's account."""
    wanted = NewUserRequest(**body.to_dict())
    return accounts.add_user(site.workspace, wanted, reached_at(request, site.network_url))


@router.post("/submissions", openapi_extra=TAKES_A_FILE)
async def upload(request: Request, site: Site, caller: SignedIn) -> Upload:
    """Enter a .py file or a zip. Once this answers, the file is stored, and will be checked."""
    return await take_upload(request, site, caller)


@router.get("/submissions")
def list_uploads(site: Site, caller: SignedIn) -> UploadListDocument:
    """Your uploads, latest first."""
    return uploads.list_uploads(site.workspace, caller.entrant)


@router.get("/submissions/{id}")
async def read_upload(id: int, site: Site, caller: SignedIn, wait: bool = False) -> Upload:
    """An upload's verdict, for its owner or an organiser. With `wait`, it waits 20 s for one."""
    return await checked_upload(site, caller, id, wait)


@router.get("/submissions/{id}/source", response_class=Response, responses=GIVES_A_FILE)
def read_source(id: int, site: Site, caller: SignedIn) -> Response:
    """The file as it was uploaded, for its owner or an organiser."""
    return download(*uploads.load_source(site.workspace, caller.entrant, id))


@router.get("/ladder", response_model=LadderDocument)
async def read_ladder(request: Request, caller: Spectator, ladder: Ladder) -> Response:
    """The standings, by alias. No token is needed, unless the contest is private.

    To poll, send the last answer's `ETag` as `If-None-Match`. You get 304 until they change.
    """
    return answer_with((await ladder.current()).ladder, request.headers)


@router.get("/captions")
async def read_captions(caller: Spectator, ladder: Ladder) -> CaptionsDocument:
    """What the tables of the ladder and the final are shown with."""
    return (await ladder.current()).captions


@router.get("/kit", response_class=Response, responses=GIVES_A_FILE)
async def read_kit(request: Request, site: Site, caller: Spectator) -> Response:
    """The starter kit, as a zip. No token is needed, unless the contest is private."""
    return await starter_kit(request, site, caller)


@router.get("/entry", **AS_GIVEN)
async def read_entry(
    site: Site, caller: SignedIn, name: str | None = None, version: int | None = None
) -> EntryDocument:
    """Your versions, their ratings and your latest games. An organiser may `name` anyone."""
    site.rates.count_for_account(caller.account.key)
    wanted = site.workspace, caller.contest, caller.entrant, name, version
    return await site.replays.run(show_own_entry, *wanted)


@router.get("/games")
def list_games(
    wanted: Annotated[own_games.GameFilter, Depends()], site: Site, caller: SignedIn
) -> OwnGamesDocument:
    """Your latest 50 games. For more, give the last one's id as `before`.

    `version` gives those of that version, and of any other that shares its rating.
    """
    site.rates.count_for_account(caller.account.key)
    games = own_games.EntrantGames(site.workspace, caller.contest, caller.entrant, wanted)
    return OwnGamesDocument(games=games.page())


@router.get("/games/{id}", **AS_GIVEN)
async def read_game(id: int, site: Site, caller: SignedIn) -> SiteGameDocument:
    """One of your games, with your own bot's notes and output, and the limits that it had."""
    site.rates.count_for_account(caller.account.key)
    return await site.replays.run(own_games.show_own_game, site.workspace, caller.entrant, id)


@router.post("/final", **AS_GIVEN)
def start_final(
    site: Site, caller: Organiser, body: NewFinalDocument | None = None
) -> LadderDocument:
    """After the deadline, start to rate the last entries on fresh deals."""
    final.ask_for_final(site.workspace, GoalOptions(**body.model_dump() if body else {}))
    return standings.show_ladder(site.workspace, final=True)


@router.get("/final", response_model=LadderDocument)
async def read_final(request: Request, caller: Spectator, ladder: Ladder) -> Response:
    """The final's standings. Its `state` is `finished` once it is over. Poll it as the ladder."""
    shown = (await ladder.current()).final
    if shown is None:
        raise NotFound("The final has not been started.")
    return answer_with(shown, request.headers)


@router.delete("/final", **AS_GIVEN)
def cancel_final(site: Site, caller: Organiser) -> LadderDocument:
    """Stop a final that has not ended, and get the ladder."""
    return final.cancel_final(site.workspace)
