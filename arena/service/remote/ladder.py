"""A contest's standings, from its site."""

from arena.documents.contest.remote import CaptionsDocument
from arena.documents.contest.settings import LadderDocument
from arena.service.remote.client import SiteClient
from tournaments.schedule.seating import SEATINGS

MOST_BYTES = 64 << 20  # room for the crosstable of a thousand entries who have all met


def fetch_ladder(to: str, final: bool) -> LadderDocument:
    with SiteClient(to) as site:
        fields = site.fields("/final" if final else "/ladder", most_bytes=MOST_BYTES)
        captions = site.read(CaptionsDocument, "/captions")
        caption = captions.final if final and captions.final else captions.ladder
        standings = site.document(LadderDocument, fields | dict(caption) | {"has_people": False})
        with site.checking():
            if standings.seating not in SEATINGS:
                raise ValueError(standings.seating)
        return standings
