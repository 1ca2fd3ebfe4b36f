"""The marks, the marking scheme and the filled gradebook, for the organiser."""

import asyncio
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from urllib.parse import urlencode
from weakref import WeakKeyDictionary

from fastapi import Depends, File, Form, Query, Response, UploadFile

from arena.service.contest.settings import set_scheme
from arena.service.course import final_marks
from arena.service.course.final_marks import FinalToMark, Marked
from arena.views.marks import in_forms_words, marks_csv
from arena.web.contest.terms_form import SchemeForm, SentSchemeForm
from arena.web.core.auth import Caller, Organiser
from arena.web.core.rendering import download, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from engine.errors import Conflict, UsageError
from tournaments.course.results import EntrantResult
from tournaments.schedule.marking import CLASS, usual_bands

router = page_router("/organise/marks")

Results = list[EntrantResult]
LATEST: WeakKeyDictionary[SiteState, tuple[str, asyncio.Future[Results]]] = WeakKeyDictionary()
"""For each site, the results that it last asked a worker for, with their key."""
DONE = {
    "scheme": "The scheme is saved, and students can read it.",
    "unchanged": "Nothing was edited, so nothing has changed.",
}


@dataclass
class Exceptions:
    """As on the command line, they are not stored. They are in the address."""

    on_time: Annotated[list[str] | None, Query()] = None
    carried_over: Literal["blank", "marked", "missing"] = "blank"
    ignore_unplaced: bool = False

    @property
    def options(self) -> dict[str, Any]:
        return vars(self) | {"on_time": self.on_time or []}

    @property
    def query(self) -> str:
        return "" if self == Exceptions() else f"?{urlencode(self.options, doseq=True)}"


Excepting = Annotated[Exceptions, Depends()]


@router.get("")
async def marks_page(
    site: Site, caller: Organiser, exceptions: Excepting, done: str = ""
) -> Response:
    values = await marks_shown(site, caller, exceptions)
    values |= scheme_shown(caller, SchemeForm.of(caller.contest.settings))
    return await site.reports.run(caller.page, "marks.html", done=DONE.get(done), **values)


@router.get("/rows")
async def marks_fragment(site: Site, caller: Organiser, exceptions: Excepting) -> Response:
    """What the page asks for while it waits. Until a worker has done, that costs nothing."""
    if site in LATEST and not LATEST[site][1].done():
        return Response(status_code=204)
    values = await marks_shown(site, caller, exceptions)
    return await site.reports.run(caller.page, "marks_rows.html", **values)


@router.get("/marks.csv")
async def marks_file(site: Site, caller: Organiser, exceptions: Excepting) -> Response:
    final, results = await finished_results(site, caller)
    marked = await mark(site, final, results, exceptions)
    return download(f"marks-{final.name}.csv", marks_csv(marked.grades).encode("utf-8-sig"))


@router.post("/scheme")
def change_scheme(
    sent: Annotated[SentSchemeForm, Form()], site: Site, caller: Organiser
) -> Response:
    edits = sent.edits(stored=SchemeForm.of(caller.contest.settings))
    try:
        set_scheme(site.workspace, edits)
    except UsageError as error:
        values = scheme_shown(caller, sent)
        return caller.page("scheme_refused.html", 400, fault=in_forms_words(str(error)), **values)
    return redirect(f"/organise/marks?done={'scheme' if edits else 'unchanged'}")


@router.post("/gradebook")
async def fill_gradebook(
    site: Site,
    caller: Organiser,
    exceptions: Excepting,
    gradebook: Annotated[UploadFile, File()],
    column: Annotated[str, Form(max_length=500)] = "",
    points: Annotated[float | None, Form()] = None,
    replace_marks: Annotated[bool, Form()] = False,
) -> Response:
    typed = {"column": column.strip() or None, "points": points, "replace_marks": replace_marks}

    def fill(final: FinalToMark, results: Results) -> Response:
        sent = gradebook.filename or "", gradebook.file.read()
        options: dict[str, Any] = typed | exceptions.options
        filled = final_marks.fill_gradebook(site.workspace, final, results, *sent, **options)
        key = site.secret_pages.keep_file(caller.session, filled.name, filled.content)
        page = caller.page("gradebook_filled.html", marked=filled, key=key, say=in_forms_words)
        return site.secret_pages.keep(caller.session, page)

    try:
        return await site.reports.run(fill, *await finished_results(site, caller))
    except (UsageError, Conflict) as error:
        status = 409 if isinstance(error, Conflict) else 400
        values = {"fault": in_forms_words(str(error)), "typed": typed, "exceptions": exceptions}
        return caller.page("gradebook_refused.html", status, **values)


@router.get("/gradebook/{key}")
async def filled_gradebook(site: Site, caller: Organiser, key: str) -> Response:
    return site.secret_pages.find_file(caller.session, key)


def scheme_shown(caller: Caller, form: SchemeForm) -> dict[str, Any]:
    conditions = caller.contest.conditions
    anchor = conditions.house_bots[0].label
    is_duel = conditions.terms.seating.is_head_to_head
    return {
        "form": form,
        "shown": form.shown if isinstance(form, SentSchemeForm) else form.model_dump_json(),
        "levels": dict.fromkeys([*conditions.house_labels, CLASS, form.against or anchor]),
        "usual_bands": {each: usual_bands(each, is_duel) for each in (anchor, CLASS)},
    }


async def marks_shown(site: SiteState, caller: Caller, exceptions: Exceptions) -> dict[str, Any]:
    """A refusal is shown in place of the marks, since the scheme's form may be what mends it."""
    final = await find_final(site, caller)
    marked = None
    fault = None
    try:
        results = results_if_ready(site, final) if final else None
        if final and results is not None:
            marked = await mark(site, final, results, exceptions)
    except (UsageError, Conflict) as error:
        fault = in_forms_words(str(error))
    return {
        "final": final,
        "marked": marked,
        "fault": fault,
        "exceptions": exceptions,
        "say": in_forms_words,
    }


async def find_final(site: SiteState, caller: Caller) -> FinalToMark | None:
    return await site.reports.run(final_marks.find_final_to_mark, site.workspace, caller.contest)


async def mark(
    site: SiteState, final: FinalToMark, results: Results, exceptions: Exceptions
) -> Marked:
    arguments = site.workspace, final, results
    return await site.reports.run(final_marks.mark_final, *arguments, **exceptions.options)


def results_if_ready(site: SiteState, final: FinalToMark) -> Results | None:
    """If they are not, see that a worker is going through the games."""
    if site not in LATEST or LATEST[site][0] != final.key:
        work = site.reviews.start(final_marks.load_final_results, site.workspace.place, final)
        LATEST[site] = final.key, work
    _, work = LATEST[site]
    if not work.done():
        return None
    if work.exception():
        del LATEST[site]  # so that the next request tries again
    return work.result()


async def finished_results(site: SiteState, caller: Caller) -> tuple[FinalToMark, Results]:
    final = await find_final(site, caller)
    if final is None:
        raise Conflict("There are no marks until a final has been played to its end.")
    results = results_if_ready(site, final)
    if results is None:
        raise Conflict("The marks are being worked out afresh. Try again in a moment.")
    return final, results
