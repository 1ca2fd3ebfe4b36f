"""A balance experiment as tables, which the terminal and the web page both draw."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from engine.catalog import departures, variant, variant_words
from engine.display import Cell, Column, Panel, Span, Words
from engine.words import count, listing
from tournaments.analysis.balance.results import Figure, Results, details, headlines, titles
from tournaments.analysis.balance.survey import Survey
from tournaments.ratings.ratios import Estimate, Ratio
from tournaments.schedule.openings import openings_for

LEAST_SCALE = 0.2  # of a bar: in points for a share, and otherwise of the value
SCALES = "percentages are drawn from 0 to 100, and other figures each on its own scale"
MOST_ROWS = 24  # of details that differ between versions


BLANK = Words("")


def panel(title: str, note: str, headings: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Panel:
    """The first column has words, and the rest figures. One with no heading holds the spans."""
    first, *rest = headings
    columns = [Column(first), *(Column(each, "figures" if each else "spans") for each in rest)]
    return Panel(title, rows, columns, note)


def outline(results: Results) -> tuple[str, str, list[str]]:
    """A title, what was played, and any warnings."""
    experiment = results.experiment
    game = results.versions[-1].game
    rules = " against ".join(variant(each.game.setup) for each in reversed(results.versions))
    if experiment.swept:
        words = variant_words(game.setup)
        shared = [word for word in words if not word.startswith(f"{experiment.swept}=")]
        rules = f"a sweep of {experiment.swept} in {', '.join(shared)}"
    bots = listing([bot.label for bot in experiment.bots])
    played = f"{count(results.games, 'game')} by {bots}, seed {experiment.seed}"
    notes = departures(game.setup) if len(results.versions) == 1 else []
    if sizes := [str(each.players) for each, can in experiment.table_sizes.items() if not can]:
        notes.append(
            f"{experiment.bots[0].label} cannot play at a table of {listing(sizes, 'or')}."
        )
    if openings := openings_for(game, experiment.openings):
        notes.append(f"Each game begins with {count(openings, 'random move')}.")
    if experiment.adjusts_luck:
        survey = results.surveys[results.versions[-1]][0]
        plain = shown(survey.plain_wins.estimate(), True).text
        notes.append(f"Luck is taken out. {titles(game)['wins']}, with it left in: {plain}.")
    if results.deals < experiment.deals:
        notes.append(f"Stopped after {results.deals:,} of {count(experiment.deals, 'deal')}.")
    return f"Balance of {game.title}", f"{rules}; {played}", notes


def shown(found: Estimate | None, is_percentage: bool, places: int = 1, sign: str = "") -> Words:
    if found is None:
        return Words("-", "quiet")
    scale, places = (100, places) if is_percentage else (1, 2)
    margin = found.margin and max(scale * found.margin, 10**-places)  # never rounded to nothing
    unit = "%" if is_percentage and not sign else ""
    words = f"{scale * found.value:{sign}z.{places}f}{unit}"
    tone: Literal["", "clear"] = "clear" if sign and found.is_clear else ""
    return Words(f"{words} ±{margin:z.{places}f}", tone)


def spans(ratios: Sequence[Ratio], is_whole: bool) -> list[Cell]:
    """On one scale: with `is_whole`, that of shares, from none to all."""
    if not ratios:
        return []
    found = [ratio.estimate() for ratio in ratios]
    ends = [end for each in found if each for end in (each.low, each.high)] or [0.0]
    low = min(ends)
    high = max(ends)
    if is_whole:
        scale = (min(low, 0.0), max(high, 1.0))
    else:
        # A slight difference must not be stretched until it looks like a great one.
        least = LEAST_SCALE if ratios[0].is_share else LEAST_SCALE * abs(high)
        slack = max(0.0, least - high + low)
        scale = (low - slack / 2, high + slack / 2)
    return [Span((e.low, e.value, e.high), *scale) if e else BLANK for e in found]


def panels(results: Results) -> Iterator[Panel]:
    if len(results.versions) > 1:
        found = [comparison(results), changed_details(results)]
    else:
        survey = results.surveys[results.versions[0]][0]
        found = [overall(results), *breakdowns(survey), tables(results.tables, survey)]
        found += [roles(survey), cards(survey)]
        if len(results.experiment.bots) > 1:
            found[1:] = [
                replace(each, title=f"{each.title}, with {survey.bot}") for each in found[1:]
            ]
    return (each for each in found if each.rows)


def overall(results: Results) -> Panel:
    (version,) = results.versions
    rows = [
        [Words(each.title), shown(each.ratio.estimate(), each.is_percentage)]
        for each in results.overall(version)
    ]
    low, high = results.surveys[version][0].usual_length
    unit = version.game.playtest.length_unit
    games = f"four games in five by {results.experiment.bots[0].label}"
    note = f"with 95% intervals; {games} last {low} to {high} {unit}"
    return panel("Overall", note, ["Figure", "Mean"], rows)


def breakdowns(survey: Survey) -> Iterator[Panel]:
    for key, parts in survey.breakdowns.items():
        bars = spans(list(parts.values()), is_whole=True)
        rows = [
            [Words(part), shown(ratio.estimate(), True), bar]
            for (part, ratio), bar in zip(parts.items(), bars, strict=True)
        ]
        yield panel(survey.game.playtest.breakdowns[key].title, "", ["Part", "Share", ""], rows)


def tables(surveys: Sequence[Survey], main: Survey) -> Panel:
    rows = [
        [
            Words(str(survey.game.players)),
            Words(f"{survey.deals:,}"),
            *(shown(each.ratio.estimate(), each.is_percentage) for each in headlines(survey)),
        ]
        for survey in surveys
    ]
    return panel(
        "By number of players", "", ["Players", "Games", *titles(main.game).values()], rows
    )


def roles(survey: Survey) -> Panel:
    named = titles(survey.game)
    bars = spans([role.personal_victories for role in survey.roles], is_whole=True)
    rows = [
        [
            Words(role.name),
            shown(role.wins.estimate(), True),
            shown(role.margin.estimate(), False),
            shown(role.personal_victories.estimate(), True, 0),
            bar,
        ]
        for role, bar in zip(survey.roles, bars, strict=True)
    ]
    note = "by the Role at the start; Personal Victories by the last, in won games"
    return panel("By Role", note, ["Role", named["wins"], named["margin"], "Personal", ""], rows)


def cards(survey: Survey) -> Panel:
    rows = []
    for card in survey.cards:
        on_wins, on_margin = survey.effects(card)
        uses = (
            shown(each.estimate(), True, 0) for each in (card.drawn, card.playable, card.played)
        )
        effects = shown(on_wins, True, sign="+"), shown(on_margin, False, sign="+")
        rows.append([Words(card.name), *uses, *effects])
    side = "groups" if survey.game.is_cooperative else "players"
    note = (
        f"drawn by a share of {side}; playable and played by a share of those. The last two are "
        "what drawing one adds to the chance of winning, in points, and to the "
        f"{survey.game.playtest.margin_unit}; their intervals allow for testing all at once"
    )
    return panel("Cards", note, ["Card", "Drawn", "Playable", "Played", "Winning", "Margin"], rows)


def compared(results: Results, columns: Sequence[Sequence[Figure | None]]) -> list[list[Cell]]:
    """Each figure, given for every version, as a small plot."""
    changes = {(c.version, c.after.key, c.after.subject): c.by for c in results.changes}
    rows: list[list[Cell]] = []
    for figures in columns:
        pairs = [pair for pair in zip(results.versions, figures, strict=True) if pair[1]]
        known = [figure for _, figure in pairs if figure]
        rows.append([Words(known[0].title, "title"), BLANK, BLANK, BLANK])
        bars = spans([figure.ratio for figure in known], is_whole=known[0].is_percentage)
        for (version, _), figure, bar in zip(pairs, known, bars, strict=True):
            change = changes.get((version, figure.key, figure.subject))
            rows.append(
                [
                    Words(f"  {version.label}"),
                    shown(figure.ratio.estimate(), figure.is_percentage),
                    bar,
                    shown(change, figure.is_percentage, sign="+") if change else BLANK,
                ]
            )
    return rows


def comparison(results: Results) -> Panel:
    columns = list(zip(*map(results.overall, results.versions), strict=False))
    note = f"{SCALES}; changes are on the same deals, and allow for testing many"
    return panel("Overall", note, ["Version", "Mean", "", "Change"], compared(results, columns))


def changed_details(results: Results) -> Panel:
    keys = [(change.after.key, change.after.subject) for change in results.largest_details]
    figures = [
        {(each.key, each.subject): each for each in details(surveys[0])}
        for surveys in results.surveys.values()
    ]
    most = MOST_ROWS // len(figures)
    columns = [[version.get(key) for version in figures] for key in keys[:most]]
    note = f"with {results.experiment.bots[0].label}; {SCALES}"
    if len(keys) > most:
        note += f"; the largest {most} of {len(keys)}, and --json has all"
    return panel(
        "What else changed", note, ["Version", "Mean", "", "Change"], compared(results, columns)
    )
