"""Which bots, rules and release a result came from, in a few words."""

from collections.abc import Iterator

from arena.documents.provenance import Provenance, SpecDocument
from engine.words import listing


def releases_sentence(found: Provenance) -> str:
    """Name the release that played the games, and also this one if it is another."""
    if not found.played_with:
        return f"Rated by Academia Arena {found.arena_version}."
    played = f"Played with Academia Arena {listing(found.played_with)}"
    is_same = found.played_with == [found.arena_version]
    return f"{played}." if is_same else f"{played}, and shown by {found.arena_version}."


def details(spec: SpecDocument) -> str:
    """Return what a spec leaves unsaid: the model, the version and the hashes of its files."""
    parts = []
    if spec.model and spec.options.get("model") != spec.model:
        parts.append(f"model {spec.model}")
    if spec.version not in spec.files.values():
        parts.append(f"version {spec.version}")
    return ", ".join(filter(None, [*parts, spec.hashes]))


def spec_lines(found: Provenance) -> Iterator[str]:
    """Yield a line for each bot whose label does not tell it all."""
    for label, spec in found.specs.items():
        if spec.kind == "agent":
            yield f"{label} is an agent, which played by MCP"
        elif label != spec.spec or spec.kind != "built-in" or spec.files:
            more = details(spec).removeprefix(f"{spec.spec} ")
            told = spec.spec if label == spec.spec else f"{label} is {spec.spec}"
            yield f"{told} ({more})" if more else told
