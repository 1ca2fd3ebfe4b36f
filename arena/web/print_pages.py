"""Print and play: any deck as pages to print. Nothing is stored."""

from typing import Annotated

from fastapi import File, Form, Request, Response, UploadFile
from fastapi.responses import HTMLResponse

from arena.service.rules import Paper
from arena.service.site_seating import sized_rules, uploaded_rules
from arena.tabletop.printing import KITS, print_and_play
from arena.web.guards import address_of
from arena.web.hall import TheHall
from arena.web.pages import Text, offers
from arena.web.rendering import page
from arena.web.repeats import page_router

router = page_router()


@router.get("/print")
def print_form() -> Response:
    return page("printing.html", offers=[each for each in offers() if each.game.name in KITS])


@router.post("/print")
def printed(
    request: Request,
    hall: TheHall,
    game: Text,
    size: Annotated[int, Form(ge=1, le=12)] = 2,
    preset: Text = "",
    paper: Annotated[Paper, Form()] = "a4",
    save_ink: Annotated[bool, Form()] = False,
    deck: Annotated[UploadFile | None, File()] = None,
) -> Response:
    hall.rates.count("decks to print", address_of(request))
    if deck and deck.filename:
        rules = uploaded_rules(game, preset, size, (deck.filename, deck.file.read()), {})
    else:
        rules = sized_rules(game, preset, size, None, {})
    return HTMLResponse(print_and_play(rules, paper, save_ink, styles="/static/tabletop"))
