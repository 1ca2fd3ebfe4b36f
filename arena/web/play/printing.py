"""Print and play: any deck as pages to print. Nothing is stored."""

from typing import Annotated

from fastapi import File, Form, Request, Response, UploadFile
from fastapi.responses import HTMLResponse

from arena.html.tabletop.printing import print_and_play, print_kit
from arena.requests.play import Paper
from arena.service.play.site_seating import sized_rules, uploaded_rules
from arena.web.core.guards import address_of
from arena.web.core.rendering import page
from arena.web.core.repeats import page_router
from arena.web.core.state import Site
from arena.web.play.game_offers import offers
from arena.web.play.pages import Text

router = page_router()


@router.get("/print")
def print_form() -> Response:
    printable = [each for each in offers() if each.game.parts.print_kit]
    also_needs = {each.game.title: print_kit(each.game).ALSO_NEEDS for each in printable}
    return page("printing.html", offers=printable, also_needs=also_needs)


@router.post("/print")
def printed(
    request: Request,
    site: Site,
    game: Text,
    size: Annotated[int, Form(ge=1, le=12)] = 2,
    preset: Text = "",
    paper: Annotated[Paper, Form()] = "a4",
    save_ink: Annotated[bool, Form()] = False,
    deck: Annotated[UploadFile | None, File()] = None,
) -> Response:
    site.rates.count("decks to print", address_of(request))
    if deck and deck.filename:
        rules = uploaded_rules(game, preset, size, (deck.filename, deck.file.read()), {})
    else:
        rules = sized_rules(game, preset, size, None, {})
    return HTMLResponse(print_and_play(rules, paper, save_ink, styles="/static/tabletop"))
