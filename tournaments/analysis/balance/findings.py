"""What a designer should hear first. Nothing is said that its interval does not bear out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.playtest import Finding
from engine.words import count, listing
from tournaments.analysis.balance.experiment import Version
from tournaments.analysis.balance.results import Results, headlines, largest
from tournaments.analysis.balance.survey import CardUse, Survey
from tournaments.ratings.ratios import Estimate, Ratio

FEWEST_DRAWS = 30  # of a card, before it is called never playable
RARELY = 1 / 3
NEARLY_ALWAYS = 0.95
OFTEN_DRAWN = 0.1
UNEQUAL = 0.2  # between the shares of Personal Victories
NAMED = 4  # of a longer list


def amount(value: float, is_percentage: bool) -> str:
    return f"{value:z.1%}" if is_percentage else f"{value:z.2f}"


def spread(estimate: Estimate, is_percentage: bool = True, sign: str = "") -> str:
    """A difference between percentages, which takes a sign, is in points."""
    if not is_percentage:
        return f"{estimate.value:{sign}z.2f} +/- {estimate.margin:.2f}"
    value = 100 * estimate.value
    margin = 100 * estimate.margin
    return f"{value:+z.1f} +/- {margin:.1f} points" if sign else f"{value:z.1f}% +/- {margin:.1f}"


def closing_list(names: Sequence[str]) -> str:
    """A list that ends a sentence, as the last name may do itself."""
    return listing(names) if names[-1].endswith(("!", "?", ".")) else f"{listing(names)}."


def findings(results: Results) -> list[Finding]:
    versions = results.versions
    if len(versions) == 1:
        return findings_in(results, versions[0])
    found = [*differences(results), *other_cards(results)]
    # Each version's own, said once for all those that share it.
    sharers: dict[tuple[str, tuple[str, ...]], list[tuple[Version, Finding]]] = {}
    for version in versions:
        for each in card_faults(results.surveys[version]):
            sharers.setdefault((each.topic, each.cards), []).append((version, each))
    for (topic, cards), group in sharers.items():
        where = listing([version.label for version, _ in group])
        where = "every version" if len(group) == len(versions) else where
        found.append(Finding(topic, f"In {where}, {topic}: {closing_list(cards)}", cards))
    return found


def findings_in(results: Results, version: Version) -> list[Finding]:
    first, *others = surveys = results.surveys[version]
    own = [
        *unequal_objectives(first),
        *fairness(first),
        *player_counts(results.tables),
        *strong_and_weak(first),
        *unused_endings(first),
    ]
    if others:
        own = [replace(each, text=f"With {first.bot}: {each.text}") for each in own]
    return [*card_faults(surveys), *own, *skill(results, [version])]


def card_faults(surveys: Sequence[Survey]) -> Iterator[Finding]:
    """A card is at fault only if none of the bots finds a use for it."""
    never = []
    seldom = []
    unwanted = []
    tests = len(surveys[0].cards)

    def is_rare(ratio: Ratio) -> bool:
        estimate = ratio.estimate(tests)
        return estimate is not None and estimate.high < RARELY

    uses: Sequence[CardUse]
    for uses in zip(*(survey.cards for survey in surveys), strict=True):
        if uses[0].is_total or min(use.playable.deals for use in uses) < FEWEST_DRAWS:
            continue
        if not any(use.playable.value for use in uses):
            never.append(uses[0].name)
        elif all(is_rare(use.playable) for use in uses):
            seldom.append((uses[0].name, max(use.playable.value for use in uses)))
        elif all(is_rare(use.played) for use in uses):
            unwanted.append((uses[0].name, max(use.played.value for use in uses)))
    if never:
        games = count(sum(survey.deals for survey in surveys), "game")
        text = f"{count(len(never), 'card type')} never playable in {games}: {closing_list(never)}"
        yield Finding("never playable", text, tuple(never))
    bots = surveys[0].bot if len(surveys) == 1 else "the keenest of the bots"
    for topic, cards, meaning in (
        ("rarely playable", seldom, "how often a drawn one ever could be"),
        ("rarely worth playing", unwanted, f"how often {bots} played a drawn one"),
    ):
        if cards:
            shares = listing([f"{name} ({share:.0%})" for name, share in cards])
            text = f"{topic.capitalize()}: {shares}. That is {meaning}."
            yield Finding(topic, text, tuple(name for name, _ in cards))
    yield from surveys[0].game.playtest.proofread()


def unequal_objectives(survey: Survey) -> Iterator[Finding]:
    tests = len(survey.roles)
    shares = {
        r.name: found for r in survey.roles if (found := r.personal_victories.estimate(tests))
    }
    if shares:
        easiest = max(shares, key=lambda name: shares[name].low)
        hardest = min(shares, key=lambda name: shares[name].high)
        if shares[easiest].low - shares[hardest].high > UNEQUAL:
            yield Finding(
                "unequal objectives",
                f"The personal objectives are unequal: {survey.bot} meets the {easiest}'s "
                f"in {shares[easiest].value:.0%} of won games, and the {hardest}'s in "
                f"{shares[hardest].value:.0%}.",
                (easiest, hardest),
            )


def fairness(survey: Survey) -> Iterator[Finding]:
    wins = survey.wins.estimate()
    game = survey.game
    if wins is None:
        return
    if game.is_cooperative:
        if wins.low > NEARLY_ALWAYS:
            text = f"A group of {survey.bot} nearly always wins: {spread(wins)}."
            yield Finding("nearly always won", text)
        elif wins.high < RARELY:
            yield Finding("rarely won", f"A group of {survey.bot} rarely wins: {spread(wins)}.")
        return
    draws = survey.draws.estimate()
    is_often_drawn = draws is not None and draws.low > OFTEN_DRAWN
    if draws and is_often_drawn:
        yield Finding("often drawn", f"Many games have no winner: {spread(draws)}.")
    if game.players > 2:
        yield from seat_order(survey)
    if is_often_drawn or game.players != 2:
        return
    fair = 1 / game.players
    figure = f"the first player scores {spread(wins)}"
    if wins.low > fair:
        yield Finding("first-player advantage", f"Going first is an advantage: {figure}.")
    elif wins.high < fair:
        yield Finding("first-player handicap", f"Going first is a handicap: {figure}.")
    else:
        yield Finding("fair start", f"No advantage shows in going first: {figure}.")


def seat_order(survey: Survey) -> Iterator[Finding]:
    """Among three or more, any seat may be the favoured one."""
    fair = 1 / len(survey.seat_wins)
    shares = [share for each in survey.seat_wins if (share := each.estimate(len(survey.seat_wins)))]
    figures = f"in the order of play, the seats score {listing([spread(each) for each in shares])}"
    if all(each.low <= fair <= each.high for each in shares):
        yield Finding("fair start", f"No advantage shows in any seat: {figures}.")
    else:
        yield Finding("unequal seats", f"The seats are unequal: {figures}.")


def player_counts(tables: Sequence[Survey]) -> Iterator[Finding]:
    """By winning or, if that shows nothing, by the margin."""
    if tables and not tables[0].game.is_cooperative:
        return  # with more rivals, each one's share falls as a matter of course
    for key in ("wins", "margin"):
        figures = {t.game.players: f for t in tables for f in headlines(t) if f.key == key}
        known = {n: e for n, f in figures.items() if (e := f.ratio.estimate(2 * len(tables)))}
        if not known:
            return
        best = max(known, key=lambda n: known[n].low)
        worst = min(known, key=lambda n: known[n].high)
        if known[best].low > known[worst].high:
            ends = [f"{amount(known[n].value, key == 'wins')} with {n}" for n in (best, worst)]
            text = f"The number of players matters. {figures[best].title}: {listing(ends)}."
            yield Finding("player count", text)
            return


def skill(results: Results, versions: Sequence[Version]) -> Iterator[Finding]:
    is_group = versions[0].game.is_cooperative
    sign = "+" if is_group else ""
    by_bot = list(zip(*map(results.skill, versions), strict=False))
    for figures in by_bot:
        tests = len(by_bot) * len(versions)
        groups = dict[bool, list[str]]()
        for version, figure in zip(versions, figures, strict=True):
            if edge := figure.ratio.estimate(tests):
                even = 0 if is_group else 1 / version.game.players
                pays = not edge.low <= even <= edge.high
                words = spread(edge, True, sign)
                if len(versions) > 1:
                    words = f"{edge.value:{sign}.1%} in {version.label}"
                groups.setdefault(pays, []).append(words)
        for pays, edges in groups.items():
            topic = "skill pays" if pays else "no gain from skill shows"
            # Two groups may differ in their ways rather than their skill.
            lead = "How they play matters" if pays and is_group else topic.capitalize()
            yield Finding(topic, f"{lead}. {figures[0].title}: {listing(edges)}.")


def strong_and_weak(survey: Survey) -> Iterator[Finding]:
    """By winning, unless that is so sure that only the margin tells cards apart."""
    on_wins, on_margin = (
        {c.name: found for c in survey.cards if (found := survey.effects(c)[n]) and found.is_clear}
        for n in range(2)
    )
    effects = on_wins or on_margin
    unit = "points of winning chance" if on_wins else survey.game.playtest.margin_unit
    for topic, way in ("best to draw", 1), ("worst to draw", -1):
        names = [name for name in effects if way * effects[name].value > 0]
        names = sorted(names, key=lambda name: -abs(effects[name].value))[:NAMED]
        values = [f"{n} ({effects[n].value * (100 if on_wins else 1):+.1f})" for n in names]
        if names:
            text = f"{topic.capitalize()}, in {unit}: {listing(values)}."
            yield Finding(topic, text, tuple(names))


def unused_endings(survey: Survey) -> Iterator[Finding]:
    unused = [
        part for part, share in survey.breakdowns.get("endings", {}).items() if not share.value
    ]
    if unused:
        games = count(survey.deals, "game")
        yield Finding("unused ending", f"Endings not seen in {games}: {'; '.join(unused)}.")


def other_cards(results: Results) -> Iterator[Finding]:
    """Those that were added, removed or renamed, and so have nothing to be compared with."""
    ends = results.versions[-1], results.versions[0]
    for version, other in (ends, ends[::-1]):
        survey = results.surveys[version][0]
        known = {card.name for card in results.surveys[other][0].cards}
        own = [card for card in survey.cards if card.name not in known]
        words = []
        for card in own[: 2 * NAMED]:
            played = card.played.estimate()
            (effect, _) = survey.effects(card)
            facts = [f"played {played.value:.0%}"] if played else []
            facts += [f"winning {spread(effect, True, '+')}"] if effect else []
            words.append(f"{card.name} ({', '.join(facts)})" if facts else card.name)
        if len(own) > len(words):
            words.append(f"{len(own) - len(words)} more")
        if own:
            text = f"Only in {version.label}: {closing_list(words)}"
            yield Finding("only in one version", text, tuple(card.name for card in own))


def differences(results: Results) -> Iterator[Finding]:
    base = results.versions[0]
    overall = largest(change for change in results.changes if change.is_overall)
    details = results.largest_details
    labels = listing([version.label for version in results.versions])
    deals = count(results.deals, "deal")
    if not (overall or details):
        yield Finding("no difference", f"No difference shows between {labels} in {deals}.")
    elif not overall:
        text = f"Between {labels}, no overall figure clearly differs in {deals}, but details do."
        yield Finding("no overall difference", text)
    # The largest of each kind
    kinds = {change.after.key: change for change in reversed(details)}
    for change in [*overall, *(change for change in details if change in kinds.values())]:
        before = change.before
        after = change.after
        as_share = change.after.is_percentage
        yield Finding(
            "difference",
            f"{after.title} goes from {amount(before.ratio.value, as_share)} in {base.label} to "
            f"{amount(after.ratio.value, as_share)} in {change.version.label} "
            f"({spread(change.by, as_share, '+')}).",
        )
    yield from skill(results, results.versions)
