"""An exam's results: beside the built-in bots', by kind of decision, and at their worst."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding

from arena.documents.lab.exam import ComparisonDocument, ExamDocument, ExamResultDocument
from arena.terminal.style import heading, names, numbers, table, text
from arena.terminal.tables import Bar
from arena.terminal.tournaments.provenance import footer
from arena.terminal.tournaments.usage import usage
from bots.measure import Measure
from engine.display import Span
from engine.words import count

WORST = 5
FEWEST_OF_A_KIND = 3


def exam_dashboard(exam: ExamDocument) -> Group:
    title = heading("Exam", f"{exam.title}, {count(exam.positions, 'position')}")
    if not exam.positions:
        return Group(title)
    parts: list[RenderableType] = [title, totals(exam)]
    unit = "points of winning chance" if exam.measure is Measure.CHANCE else "hundredths of score"
    parts.append(text(f"Lost: {unit} at a decision, with a 95% interval.", "dim"))
    if exam.comparison:
        parts += ["", text(verdict(exam.comparison, *(each.bot for each in exam.results)))]
    if exam.results:
        parts += ["", heading("Lost by kind", "of the best move"), by_kind(exam)]
    for result in exam.results:
        parts += worst_answers(result, exam.measure)
    if used := {each.bot: each.llm for each in exam.results if each.llm}:
        parts += ["", usage(used, "in this exam")]
    return Group(*parts, "", footer(exam, exam.rules_version))


def points(share: float, margin: float | None = None) -> str:
    """Show a share of the measure in points, with its margin if it has one."""
    return f"{100 * share:.1f}" + ("" if margin is None else f" +/- {100 * margin:.1f}")


def totals(exam: ExamDocument) -> RenderableType:
    examined = [each.bot for each in exam.results]
    rows = [*exam.results, *(each for each in exam.built_ins if each.bot not in examined)]
    most = max(each.loss + (each.margin or 0) for each in rows)
    grid = table([names("Bot"), *map(numbers, ("Lost", "Best move", "Failed")), ""], expand=True)
    grid.columns[-1].ratio = 1
    for each in sorted(rows, key=lambda row: row.loss):
        margin = each.margin or 0
        bar = Bar(Span((max(0, each.loss - margin), each.loss, each.loss + margin), 0, most))
        name = text(each.bot, "bold" if each.bot in examined else "dim")
        lost = points(each.loss, each.margin)
        grid.add_row(name, lost, f"{each.best_share:.0%}", str(each.failures or ""), bar)
    return grid


def verdict(found: ComparisonDocument, first: str, second: str) -> str:
    tally = (
        f"It chose better {count(found.better, 'time')}, and worse {count(found.worse, 'time')}."
    )
    gap = f"{points(abs(found.lead), found.margin)} points {'less' if found.lead >= 0 else 'more'}"
    is_clear = found.margin is not None and abs(found.lead) > found.margin
    doubt = "" if is_clear else ", which may be noise"
    return f"On the same positions, {first} lost {gap} than {second}{doubt}. {tally}"


def by_kind(exam: ExamDocument) -> RenderableType:
    examined = [each.bot for each in exam.results]
    beside = [each for each in exam.built_ins if each.bot not in examined][-2:]
    grid = table(["Kind", numbers("Positions"), *(names(each.bot) for each in exam.results)])
    for each in beside:
        grid.add_column(text(each.bot, "dim"))
    for column in grid.columns[2:]:
        column.justify = "right"
    for kind, found in exam.results[0].kinds.items():
        is_enough = found.positions >= FEWEST_OF_A_KIND
        own = [each.kinds[kind] for each in exam.results]
        cells = [points(each.loss, each.margin if is_enough else None) for each in own]
        others = [text(points(each.kinds[kind].loss), "dim") for each in beside]
        grid.add_row(text(kind), str(found.positions), *cells, *others)
    return grid


def worst_answers(result: ExamResultDocument, measure: Measure) -> Iterator[RenderableType]:
    worst = sorted((each for each in result.answers if each.loss), key=lambda each: -each.loss)
    if worst:
        yield from ("", heading("Worst answers", f"of {result.bot}"))
    for each in worst[:WORST]:
        chances = f"from {measure.figure(each.chance)} to {measure.figure(each.chance - each.loss)}"
        did = f"{each.move} took the {measure} {chances}" if each.move else "no move"
        yield text(f"Position {each.position}: {did}. Best was {each.best}.")
        if each.note:
            yield Padding(text(each.note, "dim"), (0, 2), expand=False)
