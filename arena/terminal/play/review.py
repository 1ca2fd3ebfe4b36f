"""A seat's game reviewed: its chances, and its costliest decisions."""

from rich.console import Group, RenderableType

from arena.documents.play.review import SeatReviewDocument
from arena.terminal.plot import Plot
from arena.terminal.style import heading, numbers, table, text
from engine.words import count

SHOWN = 5
REGAINED = "That is over 100, since what was thrown away came back and was thrown away again."


def reviewed(review: SeatReviewDocument) -> Group:
    decisions = len(review.chances) - 1
    title = heading(review.player, f"{count(decisions, 'decision')} reviewed")
    forfeit = [text(review.forfeit_sentence, "red")] if review.forfeit_sentence else []
    if not decisions:
        return Group(title, *forfeit)
    by_forfeit = f"{100 * review.forfeited:+z.0f} by the forfeit, " if review.forfeited else ""
    lines = {"chance to win": review.chances}
    if review.mistakes:
        lines["with the mistakes' cost put back"] = review.chances_by_luck_alone
    flags = {each.decision: "?" for each in review.mistakes}
    parts: list[RenderableType] = [
        Group(title, *forfeit),
        *("", Plot(lines, ".0%", "decisions", (0, 1), flags), ""),
        text(
            f"From {review.chances[0]:.0%} to {review.chances[-1]:.0%}: {100 * review.play:+z.0f} "
            f"points by mistakes (?), {by_forfeit}and {100 * review.luck:+z.0f} by luck and the "
            "others' play."
        ),
    ]
    if review.play < -1:
        parts.append(text(REGAINED, "dim"))
    parts.append("")
    if not review.mistakes:
        return Group(*parts, "No move was worse than another by more than the search's noise.")
    grid = table([numbers("Move"), "Played", "Better", numbers("Chance"), numbers("Score lost")])
    for each in review.mistakes[:SHOWN]:
        grid.add_row(
            str(each.move),
            text(each.played_label),
            text(each.better_label),
            f"{each.chance:.0%} to {each.chance - each.chance_lost:.0%}",
            f"{each.loss:.3f} +/- {each.margin:.3f}",
        )
    return Group(*parts, heading("Costliest decisions", "judged on what the seat knew"), grid)
