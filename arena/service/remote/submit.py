"""Uploads an entry to a contest's site, and waits for its verdict."""

import time
from collections.abc import Callable
from pathlib import Path

from arena.documents.contest.entries import SubmissionDocument, VerdictDocument
from arena.requests.entries import SubmitRequest
from arena.service.files import zipped
from arena.service.remote.client import SiteClient
from bots.loading.bundle import MOST_BYTES, USUAL_BYTES, thaw
from bots.loading.loader import read_code
from engine.errors import ArenaError, UsageError, explaining_shortages
from tournaments.schedule.entrants import Upload

PATIENCE = 600  # seconds for a verdict
LEAST_WAIT = 1  # seconds between one question and the next


@explaining_shortages()
def submit_to_site(request: SubmitRequest) -> SubmissionDocument:
    if given := sorted(request.given - {"paths", "to", "seed", "on_verdict", "on_notice"}):
        raise UsageError(f"With `to`, the site knows you and its terms. Leave `{given[0]}` out.")
    verdict = send(request.paths, request.to or "", request.tell)
    if request.on_verdict:
        request.on_verdict(verdict)
    return SubmissionDocument(entries=[verdict])


def send(
    paths: list[Path] | dict[str, bytes], to: str, on_notice: Callable[[str], object]
) -> VerdictDocument:
    with SiteClient(to) as site:
        if len(paths) != 1:
            raise UsageError("With `to`, give one file, folder or zip.")
        site.sign_in()
        shown_as, file = file_to_send(paths, most_bytes_at(site))
        upload = site.read(Upload, "/submissions", "POST", files={"file": file})
        page = f"{site.address}/uploads/{upload.id}"
        until = time.monotonic() + PATIENCE
        on_notice(f"Uploaded, and being checked. The result will also be at {page}")
        while upload.status == "checking":
            asked = time.monotonic()
            if asked > until:
                raise ArenaError(f"The upload is stored, but is not checked yet. See {page}")
            upload = site.read(Upload, f"/submissions/{upload.id}", params={"wait": True})
            if upload.status == "checking":  # a site waits 20 s itself, unless it is stopping
                time.sleep(max(0.0, asked + LEAST_WAIT - time.monotonic()))
    fields = upload.model_dump(include={"name", "status", "version"})
    return VerdictDocument(
        **fields, path=shown_as, remark=upload.reason, output=upload.output or ""
    )


def most_bytes_at(site: SiteClient) -> int:
    """Return the contest's limit on an entry. A site that names none has the usual one."""
    size = site.fields("/contest").get("entry_size")
    return min(size << 20, MOST_BYTES) if isinstance(size, int) and size > 0 else USUAL_BYTES


def file_to_send(
    paths: list[Path] | dict[str, bytes], most_bytes: int
) -> tuple[str, tuple[str, bytes]]:
    """Return what to call the entry, and a file's name and bytes. A folder goes as a zip."""
    if isinstance(paths, dict):
        (file,) = paths.items()
        return file[0], file
    kind, code = read_code(paths[0], most_bytes)
    if kind == "file":
        return str(paths[0]), (paths[0].name, code)
    return str(paths[0]), ("bot.zip", zipped(thaw(code)))
