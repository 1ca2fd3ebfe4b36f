"""Takes entrants' files from the network. Nothing of them is unpacked or run here."""

import io
import re
from collections.abc import Callable
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from arena.documents.contest.settings import UploadListDocument
from arena.service.contest.entries.confinement import check_takes_entries
from arena.service.files import zipped
from arena.service.visibility import may_see_work_of
from arena.service.workspace import Workspace
from bots.loading import python_file
from engine.errors import Forbidden, NotFound, TooLarge, TooMany, UsageError, quote
from engine.words import count, encodable
from tournaments.contest.names import check_file_name
from tournaments.schedule.contest import Settings
from tournaments.schedule.entrants import Account, Upload
from tournaments.store.contest.uploads import A_DAY

PACKING_BYTES = 768 * 1024  # for the names in a zip, which are no part of an entry's size
FORM_BYTES = 4096
ADVICE_ON_SIZE = (
    "Leave out any virtual environment, or send only what the bot needs with: "
    "arena bot submit FOLDER --to URL"
)
LONGEST_FILE_NAME = 100
BARRED_BY_WINDOWS = set(':*?"<>|')
LINES_AROUND = 5
LONGEST_LINE = 200


class SourceLine(NamedTuple):
    number: int
    text: str
    is_named: bool


def check_may_upload(workspace: Workspace, account: Account, sent: datetime) -> None:
    """Raise if anything that they sent at this time is refused, so that it need not be read."""
    settings = workspace.store.terms.read().settings
    if settings.closes and sent >= settings.closes:
        raise Forbidden(
            f"The deadline passed on {settings.time_in_words(settings.closes)}. "
            "Your entry stays in."
        )
    if account.is_disabled:  # which only a team's can be, while someone is signed in
        raise Forbidden("Your team's entry is disabled. Ask the organiser.")
    check_takes_entries(workspace, settings.allow_unconfined)
    recent = workspace.store.uploads.in_last_day(account.key)
    most = settings.uploads_a_day
    if len(recent) >= most:
        raise TooMany(
            f"The limit is {count(most, 'upload')} in 24 hours. You can upload again after "
            f"{settings.time_in_words(recent[-most].created + A_DAY)}."
        )


def most_request_bytes(workspace: Workspace) -> int:
    """Return how large a request with an entry in it may be."""
    contest = workspace.store.terms.find()
    return (contest.settings if contest else Settings()).entry_bytes + PACKING_BYTES + FORM_BYTES


def checked_file_name(file: str, content: bytes, settings: Settings) -> str:
    """Return the name to keep a file under. Raise if it cannot be an entry."""
    file = file.replace("\\", "/").rpartition("/")[2].strip()
    stem, _, ending = file.rpartition(".")
    sizes = {
        "py": min(python_file.MOST_BYTES, settings.entry_bytes),
        "zip": settings.entry_bytes + PACKING_BYTES,
    }
    most = sizes.get(ending.casefold())
    if most is None or not stem.strip(". "):
        raise UsageError(f"Upload a .py file or a .zip, not {quote(file)}.")
    check_file_name(file)
    if len(file.encode()) > LONGEST_FILE_NAME or set(file) & BARRED_BY_WINDOWS:
        raise UsageError(f"Give the file a shorter or plainer name than {quote(file)}.")
    if len(content) > most:
        advice = f" {ADVICE_ON_SIZE}" if ending.casefold() == "zip" else ""
        raise TooLarge(f"{file} is larger than the limit of {most >> 20} MB.{advice}")
    if not content.strip():
        raise UsageError(f"{file} is empty.")
    return file


def add_upload(
    workspace: Workspace, account: Account, file: str, content: bytes, sent: datetime
) -> Upload:
    """Store a file, for the ladder's process to check."""
    file = checked_file_name(file, content, workspace.store.terms.read().settings)
    uploads = workspace.store.uploads
    number = uploads.add(
        account.key, file, content, sent, lambda: check_may_upload(workspace, account, sent)
    )
    return find_upload(workspace, account, number)


def prompt_entry(settings: Settings, model: str, prompt: str) -> bytes:
    """Return the zip that enters a pasted prompt."""
    import tomli_w

    model = model.strip() or settings.llm_model or ""
    if objection := settings.objection_to(model or "any"):
        raise UsageError(objection)
    if not (model and prompt.strip()):
        raise UsageError("Name the model, and write a prompt.")
    manifest = tomli_w.dumps({"model": encodable(model), "prompt": "prompt.md"})
    return zipped({"bot.toml": manifest.encode(), "prompt.md": encodable(prompt).encode()})


def find_upload(workspace: Workspace, viewer: Account, number: int) -> Upload:
    upload = workspace.store.uploads.find(number)
    if upload is None or not may_see_work_of(upload.name, viewer):
        raise NotFound(f"You have no upload with the id {number}.")
    return upload


def load_source(workspace: Workspace, viewer: Account, number: int) -> tuple[str, bytes]:
    """Return an upload's file name and bytes."""
    return find_upload(workspace, viewer, number).file, workspace.store.uploads.content(number)


def list_uploads(workspace: Workspace, account: Account) -> UploadListDocument:
    return UploadListDocument(submissions=workspace.store.uploads.of(account.key))


def waiting_ids(workspace: Workspace) -> set[int]:
    return {each.id for each in workspace.store.uploads.waiting()}


def place_in_queue(workspace: Workspace, upload: Upload) -> int:
    """Return how many other people's uploads came before this one, and are still unchecked."""
    earlier = {each.name for each in workspace.store.uploads.waiting() if each.id < upload.id}
    return len(earlier - {upload.name})


def lines_at_fault(workspace: Workspace, upload: Upload) -> list[SourceLine]:
    uploads = workspace.store.uploads
    return lines_named(upload.file, upload.reason or "", lambda: uploads.content(upload.id))


def lines_named(file: str, reason: str, read: Callable[[], bytes]) -> list[SourceLine]:
    """Return the lines around the one that a verdict names, if the entry is a single file."""
    places = re.findall(rf"\({re.escape(file)}, line (\d{{1,9}})\)", reason)
    if not (places and file.casefold().endswith(".py")):
        return []
    named = int(places[-1])
    source = io.BytesIO(read())
    lines = enumerate(io.TextIOWrapper(source, "utf-8-sig", "replace"), 1)
    return [
        SourceLine(number, line[:LONGEST_LINE].rstrip().expandtabs(4), number == named)
        for number, line in islice(lines, max(0, named - 1 - LINES_AROUND), named + LINES_AROUND)
    ]
