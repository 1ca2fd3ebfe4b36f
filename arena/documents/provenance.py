"""What someone needs to cite a result, or to repeat it."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from engine.options import show
from tournaments.document import Document
from tournaments.schedule.terms import Terms

UNRECORDED = "0.2.0 or earlier"


class SpecDocument(Document):
    """Which bot played under a label."""

    spec: str
    """As it could be typed again. For a class or an instance, it begins with the class's name."""
    kind: str
    """One of "built-in", "plugin", "file", "bundle", "prompt", "object" and "agent"."""
    version: str
    """A built-in bot's number, or else a hash of its code."""
    identity: str
    """Bots that share this are rated as one."""
    model: str | None
    options: dict[str, str | None]
    """Those of its spec; and for a built-in bot or a prompt, the defaults of all the others."""
    files: dict[str, str]
    """The first 16 digits of the SHA-256 hash of its code, and of each file that it names."""

    @property
    def hashes(self) -> str:
        return ", ".join(f"{name} {digest}" for name, digest in self.files.items())


class Provenance(Document):
    """Each of these is left out where it does not apply."""

    specs: dict[str, SpecDocument] = Field(default_factory=dict)
    """By label, for entrants and partners. A person has none, nor has an entry under an alias."""
    deck_hash: str | None = None
    """Only with a deck of one's own."""
    arena_version: str | None = None
    """The release of Academia Arena that made this document."""
    played_with: list[str] = Field(default_factory=list)
    """The releases that played its games. One that left no record is "0.2.0 or earlier"."""


def spec_cells(spec: SpecDocument | None) -> dict[str, str]:
    """Return a bot's cells in a sheet, which are empty if it has no spec to show."""
    return {
        "spec": spec.spec if spec else "",
        "spec_version": spec.version if spec else "",
        "model": (spec.model or "") if spec else "",
        "files": spec.hashes if spec else "",
    }


def shared_cells(terms: Terms, provenance: Provenance) -> dict[str, Any]:
    """Return the cells that every row of a sheet has."""
    setup = terms.setup
    origin = setup.deck.origin if setup.deck else None
    partners = [provenance.specs.get(bot.label) for bot in terms.partners]
    return {
        "game": setup.name,
        "rules_version": setup.version,
        "options": ",".join(f"{key}={show(value)}" for key, value in setup.options),
        "deck": " ".join(filter(None, [origin, provenance.deck_hash])),
        "partners": "; ".join(f"{each.spec} {each.hashes}".strip() for each in partners if each),
        "arena_version": provenance.arena_version or "",
        "played_with": ", ".join(provenance.played_with),
    }


def named_releases(releases: Sequence[str | None]) -> list[str]:
    return [UNRECORDED if each is None else each for each in releases]
