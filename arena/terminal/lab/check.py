"""The report of `arena bot check`."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table

from arena.documents.lab.check import CheckDocument
from arena.terminal.style import heading, lines, numbers, table, text
from arena.terminal.tournaments.teamwork import plus_or_minus
from engine.catalog import variant
from engine.guide import outline
from engine.view import View
from engine.words import count, duration
from tournaments.contest.check import Report

NEAR = 0.5  # of a limit


def checkup(check: CheckDocument) -> Group:
    report = check.report
    grid = Table.grid(padding=(0, 2))
    for topic, is_fine, words in findings(report):
        verdict = {
            True: text("ok", "green"),
            False: text("FAILED", "red"),
            None: text("mind", "yellow"),
        }
        grid.add_row(topic, verdict[is_fine], text(words))
    title = heading(report.bot.label, f"{report.game.name} ({variant(report.game.setup)})")
    parts: list[RenderableType] = [title, "", grid]
    if case := report.failure:
        view = case.position().view(case.seat)
        after = f"seat {case.seat}, after {count(len(case.moves), 'move')}"
        parts += ["", heading("The position", after), position(view)]
    elif report.scores:
        parts += ["", scores(report), text("These are rough. A tournament can tell more.", "dim")]
        seats = report.game.players
        if seats > 2 and not report.game.is_cooperative:
            even = (
                f"Each rival had all {seats - 1} other seats, so an even share is {1 / seats:.3f}."
            )
            parts.append(text(even, "dim"))
    if report.output:
        parts += ["", heading("What it printed", "in its last such game"), lines(report.output)]
    return Group(*parts)


def findings(report: Report) -> Iterator[tuple[str, bool | None, str]]:
    """Yield a topic, whether it is fine (None for a caution), and the detail."""

    def against(used: float, limit: float, words: str) -> tuple[bool | None, str]:
        return True if used < NEAR * limit else None, f"{words}: {used / limit:.0%} of the limit"

    sandbox = report.sandbox
    if sandbox and report.start_seconds:
        start = report.start_seconds
        yield "Loads", *against(start, sandbox.start_time, f"{duration(start)} to start")
    else:
        yield "Loads", True, ""
    for topic, remark in report.remarks.items():
        yield topic, None, remark
    if report.bot.model:
        yield "Model", None, f"{report.bot.model} was not called: a stand-in took the first move"
    if report.failure:
        yield "Plays", False, f"It {report.reason_with_place}."
        return
    yield "Legal moves", True, f"{count(report.moves, 'move')} in {count(report.games, 'game')}"
    if sandbox and report.slowest_move is not None and report.memory is not None:
        memory = report.memory / 2**20
        yield from timekeeping(report, report.slowest_move)
        yield "Memory", *against(memory, sandbox.memory, f"{memory:.0f} MB at the most")
    if report.is_repeatable:
        yield "Repeatable", True, "the same seed gave the same game"
    elif report.watches_clock:
        yield "Repeatable", True, "not tried, since it plays by the clock"
    elif report.keeps_memory:
        yield "Repeatable", None, "no: it keeps memory between games. Keep its state on self"
    elif report.is_repeatable is False:
        yield "Repeatable", None, "no: use self.rng for chance, and keep nothing between games"
    if report.is_cut_short:
        yield "Check", None, "its time ran out. For the rest, raise --check-time"


def timekeeping(report: Report, slowest: float) -> Iterator[tuple[str, bool | None, str]]:
    clock = report.clock
    share = slowest / clock.move_time
    is_fine = share < NEAR or report.keeps_half_clock or None
    yield "Time", is_fine, f"{duration(slowest)} at the slowest: {share:.0%} of a move's time"
    if report.reserve_used:
        used = f"{duration(report.reserve_used)} of its {clock.reserve:g} s, at the most"
        yield "Reserve", is_fine, used
    if report.watches_clock:
        yield "Clock", True, "it watches its clock: given half the time, it kept to that"
    elif report.keeps_half_clock:
        yield "Clock", True, "it would still be in time on a machine half as fast"
    elif report.keeps_half_clock is False:
        yield "Clock", None, "given half the time, it forfeits. Stop as view.time_left runs low"


def scores(report: Report) -> Table:
    if report.game.is_cooperative:
        grid = table(["In the same seat as", numbers("Your score"), numbers("Its score")])
    else:
        grid = table(["Against", numbers("Your score")])
    for rival, pair in report.scores.items():
        # From a few deals, a margin can be nothing, or wider than the whole range.
        margins = [
            m.margin if 0 < (m.margin or 0) < report.game.score_range / 2 else None for m in pair
        ]
        cells = [
            plus_or_minus(mean.value, margin) for mean, margin in zip(pair, margins, strict=True)
        ]
        grid.add_row(rival, *cells[: len(grid.columns) - 1])
    return grid


def position(view: View) -> Padding:
    story = [str(event) for event in view.events[-6:]]
    moves = f"Legal moves: {', '.join(map(str, view.moves)) or 'none'}"
    return Padding(Group(*map(text, [*story, *outline(view.table, "table"), moves])), (0, 0, 0, 2))
