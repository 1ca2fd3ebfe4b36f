"""A result's footer: the specs, the version of the rules, and the release."""

from rich.console import Group

from arena.documents.provenance import Provenance
from arena.terminal.style import text
from arena.views.provenance import releases_sentence, spec_lines

MOST_SPECS = 6


def footer(found: Provenance, rules_version: int | None) -> Group:
    lines = list(spec_lines(found))
    if len(lines) > MOST_SPECS:
        lines = []
    rules = ""
    if rules_version is not None:
        deck = f", deck {found.deck_hash}" if found.deck_hash else ""
        rules = f" Rules version {rules_version}{deck}. --json has each option."
    lines.append(releases_sentence(found) + rules)
    return Group(*(text(line, "dim") for line in lines))
