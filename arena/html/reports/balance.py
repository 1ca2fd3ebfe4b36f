"""A balance experiment as a web page."""

from arena.html.reports import render
from arena.html.tabletop.art import drawings
from arena.html.tabletop.printing import printed_cards
from arena.html.tabletop.viewer import inlined
from arena.views.balance import cards, outline, panels
from tournaments.analysis.balance.edits import edits
from tournaments.analysis.balance.findings import findings
from tournaments.analysis.balance.results import Results


def page(results: Results) -> str:
    title, detail, notes = outline(results)
    # A page has room for each version's cards, which the terminal leaves out of a comparison.
    extras = {
        version.label: cards(surveys[0])
        for version, surveys in results.surveys.items()
        if len(results.versions) > 1 and surveys[0].cards
    }
    printed = {each.label: printed_cards(each.game) for each in results.versions}
    changed = edits(results.versions)
    art = [
        version[edit.card].face.art
        for edit in changed
        for version in printed.values()
        if edit.card in version
    ]
    return render(
        "balance.html",
        title=title,
        detail=detail,
        notes=notes,
        findings=findings(results),
        panels=list(panels(results)),
        extras=extras,
        edits=changed,
        first=results.versions[0],
        printed=printed,
        held_drawings=drawings(art, results.versions[0].game),
        inlined=inlined,
    )
