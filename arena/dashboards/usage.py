"""What language models were asked, what it cost, and how often they failed."""

from collections.abc import Sequence

from rich.console import Group, RenderableType

from arena.dashboards.style import heading, names, numbers, table, text
from arena.documents.standings import StandingDocument
from engine.words import count, duration


def usage(rows: Sequence[StandingDocument]) -> Group:
    spending = table(
        [names("Bot"), *map(numbers, ("Calls", "Tokens in", "Cached", "Out", "A call", "Cost"))]
    )
    failings = table(
        [names("Bot"), *map(numbers, ("Cut off", "Unparsable", "Illegal", "Fallbacks"))]
    )
    for row in rows:
        if used := row.llm:
            counts = used.calls, used.tokens_in, used.tokens_cached, used.tokens_out
            latency = duration(used.seconds / used.calls if used.calls else None)
            spending.add_row(
                text(row.bot), *(f"{n:,}" for n in counts), latency, f"{used.cost:.4f}"
            )
            faults = used.cut_off, used.unparsable, used.illegal, used.fallback_moves
            failings.add_row(text(row.bot), *(f"{n:,}" for n in faults))
    title = heading("Language models", "in finished games; cost is at the prices in each spec")
    reused = sum(row.llm.reused for row in rows if row.llm)
    parts: list[RenderableType] = [title, spending]
    if reused:
        note = f"Of these, {count(reused, 'call')} had a stored reply, and cost nothing more."
        parts.append(text(note, "dim"))
    return Group(*parts, "", failings)
