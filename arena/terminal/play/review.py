"""A seat's game reviewed: one sentence, its chances by turn, and its turning points."""

from rich.console import Group, RenderableType
from rich.padding import Padding

from arena.documents.play.review import MistakeDocument, SeatReviewDocument
from arena.terminal.plot import Plot
from arena.terminal.style import heading, text
from bots.measure import Measure
from engine.words import capital, count

SHOWN = 5


def reviewed(review: SeatReviewDocument) -> Group:
    decisions = len(review.chances) - 1
    title = heading(review.player, f"{count(decisions, 'decision')} reviewed")
    forfeit = [text(review.forfeit_sentence, "red")] if review.forfeit_sentence else []
    if not decisions:
        return Group(title, *forfeit)
    points = review.turning_points(SHOWN)
    parts: list[RenderableType] = [title, *forfeit, text(review.summary), "", curve(review), ""]
    if not points:
        return Group(*parts, "No move was clearly worse than another.")
    parts.append(heading("Turning points", "judged on what the seat knew"))
    return Group(*parts, *map(turning_point, points))


def curve(review: SeatReviewDocument) -> Plot:
    """Plot the chance as each turn began, and at the end."""
    turns = review.turns
    measure = review.measure
    label = "chance to win" if measure is Measure.CHANCE else str(measure)
    flagged = [each.decision for each in review.turning_points(SHOWN)]
    if not any(turns):
        flags = dict.fromkeys(flagged, "?")
        return Plot({label: review.chances}, measure.spec, "decisions", (0, 1), flags)
    chances = [
        next(chance for chance, at in zip(review.chances, turns, strict=True) if at >= turn)
        for turn in range(turns[0], turns[-1] + 1)
    ]
    return Plot(
        {label: [*chances, review.chances[-1]]},
        measure.spec,
        f"turns {max(turns[0], 1)} to {turns[-1]}",
        (0, 1),
        {turns[place] - turns[0]: "?" for place in flagged},
    )


def turning_point(mistake: MistakeDocument) -> Group:
    move = f" (move {mistake.move})" if mistake.turn else ""
    cost = "a lower score, at much the same chance"
    if mistake.figures:
        cost = "the {} fell from {} to {}".format(mistake.measure, *mistake.figures)
    lines = [
        text(f"Played:     {mistake.played_label}"),
        text(f"Better was: {mistake.better_label}"),
        *([text(mistake.reason, "dim")] if mistake.reason else []),
    ]
    return Group(
        text(f"{capital(mistake.when)}{move}: {cost}", "bold"),
        Padding(Group(*lines), (0, 0, 0, 2), expand=False),
    )
