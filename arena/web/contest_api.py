"""A contest's routes for programs, under /api/v1."""

from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from arena.documents.hosting import (
    ContestChangeDocument,
    ContestDocument,
    InvitationDocument,
    LadderDocument,
    NewFinalDocument,
    NewUserDocument,
    OwnGameDocument,
    OwnGamesDocument,
    UploadDocument,
    UploadListDocument,
)
from arena.documents.site import RefusalDocument
from arena.service import accounts, contest_terms, entries, finals, ladders, uploads
from arena.web.addresses import reached_at
from arena.web.hall import TheHall
from arena.web.uploading import checked_upload, download, take_upload
from arena.web.visits import Entrant, Onlooker, Organiser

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
def read_contest(visit: Onlooker) -> ContestDocument:
    """The contest's terms."""
    is_organiser = visit.viewer is not None and visit.viewer.is_organiser
    return contest_terms.contest_document(visit.contest, is_organiser)


@router.patch("/contest", **AS_GIVEN)
def change_contest(body: ContestChangeDocument, hall: TheHall, visit: Organiser) -> ContestDocument:
    """Change some of the terms. Rules, limits and servers are changed only at the command line."""
    request = contest_terms.TermsRequest.of(**body.to_dict())
    return contest_terms.set_contest(hall.workspace, request)


@router.post("/users")
def add_user(
    body: NewUserDocument, request: Request, hall: TheHall, visit: Organiser
) -> InvitationDocument:
    """Make an entrant's account."""
    wanted = accounts.UserRequest(**body.to_dict())
    return accounts.add_user(hall.workspace, wanted, reached_at(request, hall.network_url))


@router.post("/submissions", openapi_extra=TAKES_A_FILE)
async def upload(request: Request, hall: TheHall, visit: Entrant) -> UploadDocument:
    """Enter a .py file or a zip. Once this answers, the file is stored, and will be checked."""
    return await take_upload(request, hall, visit)


@router.get("/submissions")
def list_uploads(hall: TheHall, visit: Entrant) -> UploadListDocument:
    """Your uploads, latest first."""
    return uploads.list_uploads(hall.workspace, visit.account)


@router.get("/submissions/{id}")
async def read_upload(id: int, hall: TheHall, visit: Entrant, wait: bool = False) -> UploadDocument:
    """An upload's verdict, for its owner or an organiser. With `wait`, it waits 20 s for one."""
    return uploads.upload_document(await checked_upload(hall, visit, id, wait))


@router.get("/submissions/{id}/source", response_class=Response, responses=GIVES_A_FILE)
def read_source(id: int, hall: TheHall, visit: Entrant) -> Response:
    """The file as it was uploaded, for its owner or an organiser."""
    return download(*uploads.source_of(hall.workspace, visit.account, id))


@router.get("/ladder", **AS_GIVEN)
def read_ladder(hall: TheHall, visit: Onlooker) -> LadderDocument:
    """The standings, by alias. No token is needed, unless the contest is private."""
    return ladders.ladder_document(hall.workspace, visit.contest)


@router.get("/games")
def list_games(
    wanted: Annotated[entries.GameFilter, Depends()], hall: TheHall, visit: Entrant
) -> OwnGamesDocument:
    """Your latest 50 games. For more, give the last one's id as `before`."""
    hall.rates.count_for_account(visit.account.key)
    games = entries.games_of(hall.workspace, visit.contest, visit.account, wanted.version)
    return OwnGamesDocument(games=list(islice(filter(wanted.allows, games), entries.GAMES_A_PAGE)))


@router.get("/games/{id}", **AS_GIVEN)
def read_game(id: int, hall: TheHall, visit: Entrant) -> OwnGameDocument:
    """One of your games, with your own bot's notes and output."""
    return entries.own_game_document(entries.contest_game(hall.workspace, visit.account, id))


@router.post("/final", **AS_GIVEN)
def start_final(
    hall: TheHall, visit: Organiser, body: NewFinalDocument | None = None
) -> LadderDocument:
    """After the deadline, start a round robin of the last entries on fresh deals."""
    finals.ask_for_final(hall.workspace, body.deals if body else finals.USUAL_DEALS)
    return ladders.show_ladder(hall.workspace, final=True)


@router.get("/final", **AS_GIVEN)
def read_final(hall: TheHall, visit: Onlooker) -> LadderDocument:
    """The final's standings. Its `state` is `finished` once it is over."""
    return ladders.final_document(hall.workspace, visit.contest)


@router.delete("/final", **AS_GIVEN)
def cancel_final(hall: TheHall, visit: Organiser) -> LadderDocument:
    """Stop a final that has not ended, and get the ladder."""
    return finals.cancel_final(hall.workspace)
