"""Takes an entry from a request."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from fastapi import Request, Response
from starlette.datastructures import FormData, UploadFile
from starlette.requests import ClientDisconnect

from arena.service.contest.entries import upload as uploads
from arena.web.contest.drafts import blank_draft
from arena.web.core.auth import Caller
from arena.web.core.refusals import refuse
from arena.web.core.rendering import redirect
from arena.web.core.state import SiteState
from bots.loading import python_file
from engine.errors import ArenaError, UsageError
from engine.text_files import decode
from engine.words import encodable
from tournaments.schedule.entrants import Upload


async def take_upload(request: Request, site: SiteState, caller: Caller) -> Upload:
    """Take a program's upload. Whatever can be refused is refused before the body is read."""
    await site.handle_upload(
        uploads.check_may_upload, site.workspace, caller.entrant, time_sent(request)
    )
    async with upload_form(request, site, caller) as form:
        return await site.handle_upload(store_upload, site, caller, form, time_sent(request))


async def take_page_form(
    request: Request, site: SiteState, caller: Caller, store: Callable[[FormData, datetime], str]
) -> Response:
    """Take a page's entry, and go where `store` says. A refusal gives back what was typed.

    It is read first: it may only repeat the last that was allowed.
    """
    async with upload_form(request, site, caller) as form:
        sent = time_sent(request)

        async def take() -> Response:
            return redirect(await site.handle_upload(store, form, sent))

        try:
            return await site.repeats.answer_once(request, form, take)
        except ArenaError as error:
            draft = (await site.look_up(blank_draft, site, caller)).as_sent(form)
            if not (draft.code or draft.prompt):
                raise
            return caller.page(
                "not_sent.html",
                (await refuse(request, error)).status_code,
                reason=str(error),
                draft=draft,
                tries_first=request.scope["path"] == "/trials",
            )


def time_sent(request: Request) -> datetime:
    """The time that the site held a request back must make nobody late."""
    return datetime.now(UTC) - timedelta(seconds=request.scope["seconds held"])


@asynccontextmanager
async def upload_form(request: Request, site: SiteState, caller: Caller) -> AsyncIterator[FormData]:
    site.rates.count_for_account(caller.account.key)
    most = python_file.MOST_BYTES
    try:
        async with request.form(max_files=1, max_fields=5, max_part_size=most) as form:
            yield form
    except ClientDisconnect:
        raise UsageError("The upload broke off.") from None


def store_upload(site: SiteState, caller: Caller, form: FormData, sent: datetime) -> Upload:
    return uploads.add_upload(site.workspace, caller.entrant, *entry_in(form, caller), sent)


async def checked_upload(site: SiteState, caller: Caller, number: int, waits: bool) -> Upload:
    """Return an upload; if it `waits`, only after its verdict or a while."""
    asking = uploads.find_upload, site.workspace, caller.entrant, number
    upload = await site.look_up(*asking)
    if not (waits and upload.status == "checking"):
        return upload
    await site.verdicts.wait_for(number)
    return await site.look_up(*asking)


def entry_in(form: FormData, caller: Caller) -> tuple[str, bytes]:
    """Return the name and the bytes of a form's file, pasted bot or pasted prompt."""
    file, code, prompt, model = map(form.get, ("file", "code", "prompt", "model"))
    if isinstance(file, UploadFile) and file.filename:
        return file.filename, file.file.read()
    if isinstance(code, str) and code.strip():
        return "bot.py", decode(encodable(code).encode()).encode()
    if isinstance(prompt, str):
        model = model if isinstance(model, str) else ""
        return "prompt.zip", uploads.prompt_entry(caller.contest.settings, model, prompt)
    raise UsageError("Send a .py file or a .zip, in a multipart form's field `file`.")
