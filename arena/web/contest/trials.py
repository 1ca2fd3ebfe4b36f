"""Trial runs of a bot, which spend no upload."""

from dataclasses import replace
from datetime import datetime

from fastapi import Request, Response
from starlette.datastructures import FormData

from arena.html.tabletop.viewer import viewer_data
from arena.service.contest.entries import trial_runs
from arena.web.contest.drafts import blank_draft
from arena.web.contest.uploads import entry_in, take_page_form
from arena.web.core.auth import Caller, SignedIn
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState

router = page_router()


@router.post("/trials")
async def start_trial(request: Request, site: Site, caller: SignedIn) -> Response:
    def store(form: FormData, sent: datetime) -> str:
        against = form.get("against")
        number = trial_runs.add_trial_run(
            site.workspace,
            caller.entrant,
            *entry_in(form, caller),
            against if isinstance(against, str) else "",
        )
        return f"/trials/{number}"

    return await take_page_form(request, site, caller, store)


@router.get("/trials/{number}")
def trial_page(number: int, site: Site, caller: SignedIn) -> Response:
    trial = load(site, caller, number)
    against = trial_runs.LAST_VERSION if trial.against_version else trial.run.rival
    draft = replace(blank_draft(site, caller), against=against)
    draft = draft.with_source(trial_runs.load_trial_source(site.workspace, trial.run))
    return caller.page("trial.html", trial=trial, seating=trial.terms.seating, draft=draft)


@router.get("/trials/{number}/result")
def result_fragment(number: int, site: Site, caller: SignedIn) -> Response:
    trial = load(site, caller, number)
    return caller.page("trial_result.html", trial=trial, seating=trial.terms.seating)


@router.get("/trials/{number}/games/{place}")
async def trial_game_page(number: int, place: int, site: Site, caller: SignedIn) -> Response:
    site.rates.count_for_account(caller.account.key)

    def draw() -> Response:
        game = trial_runs.open_trial_game(load(site, caller, number), place)
        replay = viewer_data({"": game})
        return caller.page("own_game.html", number=place, game=game, replay=replay, trial=number)

    return await site.replays.run(draw)


def load(site: SiteState, caller: Caller, number: int) -> trial_runs.TrialRunPage:
    return trial_runs.load_trial_run(site.workspace, caller.contest, caller.entrant, number)
