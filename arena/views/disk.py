"""What a database holds, and what pruning takes, in words."""

from arena.documents.contest.disk import PruneDocument
from engine.words import count, listing, size_in_words

KINDS = {
    "games": "Games",
    "notes": "Notes and talk",
    "output": "Printed output",
    "uploads": "Uploads and trial runs",
    "bots": "Bots' files",
    "tables": "Tables, with their decks",
    "calls": "Calls to language models",
    "other": "Indexes, ratings and the rest",
}


def pruning_in_words(pruning: PruneDocument) -> str:
    parts = []
    if pruning.games:
        games = count(pruning.games, "game")
        parts.append(
            f"old versions' notes and output in {games} ({size_in_words(pruning.notes_size)})"
        )
    if pruning.tables:
        tables = count(pruning.tables, "abandoned table")
        parts.append(f"{tables} ({size_in_words(pruning.tables_size)})")
    if not parts:
        return "There is nothing to prune." if pruning.dry_run else "There was nothing to prune."
    return f"{'Pruning would delete' if pruning.dry_run else 'Deleted'} {listing(parts)}."
