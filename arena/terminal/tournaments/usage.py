"""What language models were asked, what it cost, and how often they failed."""

from collections.abc import Mapping

from rich.console import Group, RenderableType

from arena.terminal.style import heading, names, numbers, table, text
from bots.llm.types import MORE_TOKENS
from engine.words import count, duration
from tournaments.ratings.standings import Usage


def usage(
    by_bot: Mapping[str, Usage], scope: str = "every call, in finished games or not"
) -> Group:
    spending = table(
        [names("Bot"), *map(numbers, ("Calls", "Tokens in", "Cached", "Out", "A call", "Cost"))]
    )
    failings = table(
        [names("Bot"), *map(numbers, ("Cut off", "Unparsable", "Illegal", "Fallbacks"))]
    )
    advice = []
    for bot, used in by_bot.items():
        counts = used.calls, used.tokens_in, used.tokens_cached, used.tokens_out
        latency = duration(used.seconds / used.calls if used.calls else None)
        spending.add_row(text(bot), *(f"{n:,}" for n in counts), latency, f"{used.cost:.4f}")
        faults = used.cut_off, used.unparsable, used.illegal, used.fallback_moves
        failings.add_row(text(bot), *(f"{n:,}" for n in faults))
        if used.out_of_tokens:
            trouble = f"{bot} ran out of tokens at {count(used.out_of_tokens, 'move')}"
            advice.append(text(f"{trouble}, which is not bad play: {MORE_TOKENS}.", "yellow"))
    title = heading("Language models", f"{scope}; cost is at each run's own prices")
    parts: list[RenderableType] = [title, spending]
    for key, noun, sentence in [
        ("tokens_reasoning", "token", "Of the output, {} went on reasoning."),
        ("lost_calls", "more call", "The cost includes {} that gave no reply, but may be billed."),
        ("reused", "call", "Of these, {} had a stored reply, and cost nothing more."),
    ]:
        if total := sum(getattr(used, key) for used in by_bot.values()):
            parts.append(text(sentence.format(count(total, noun)), "dim"))
    return Group(*parts, "", failings, *advice)
