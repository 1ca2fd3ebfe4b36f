"""A class's marks, and the entries that look alike."""

from rich.console import Group, RenderableType

from arena.documents.course import GradeDocument, GradesDocument, SimilarDocument
from arena.terminal.style import heading, names, numbers, table, text
from arena.views.course import CAUTION, LIKENESSES, with_author
from arena.views.words import figure
from engine.words import count


def grades(found: GradesDocument) -> Group:
    figures = map(numbers, ("Lead", "+/-", "Points", "Could be"))
    has_teams = any(each.team for each in found.marks)
    grid = table([names("Name"), "Author", *(["Team"] if has_teams else []), "Status", *figures])
    for each in found.marks:
        status = f"{each.status}, late" if each.late else each.status
        grid.add_row(
            *map(text, (each.name, each.author if each.author != each.name else "")),
            *([text(each.team or "")] if has_teams else []),
            text(status),
            figure(each.lead, "+.0f"),
            figure(each.margin, ".0f"),
            figure(each.points, "g"),
            " to ".join(f"{points:g}" for points in each.could_be or ()),
        )
    parts: list[RenderableType] = [
        heading(found.tournament, f"marks out of {found.points:g}"),
        grid,
    ]
    parts += ["", *map(text, found.scheme)]
    if near := sum(bool(each.could_be) for each in found.marks):
        also = ", and so does --adjust-luck" if found.could_adjust_luck else ""
        parts.append(
            text(
                f"Within the noise of a boundary: {count(near, 'mark')}, with the range under "
                f'"Could be". More deals narrow that{also}.'
            )
        )
    if blank := [each for each in found.marks if each.points is None and each.remark]:
        parts += [
            "",
            text("Left for you to decide", "bold"),
            *(text(why_blank(each)) for each in blank),
        ]
    if found.out:
        parts += ["", text(f"Wrote {found.out}, with the marks under {found.column}.")]
    return Group(*parts)


def why_blank(mark: GradeDocument) -> str:
    return f"{with_author(mark.name, mark.author)}: {mark.remark}"


def likenesses(similar: SimilarDocument) -> Group:
    parts: list[RenderableType] = [text(f"Entries compared: {similar.compared:,}.")]
    for kind, title in LIKENESSES.items():
        if found := [each for each in similar.found if each.kind == kind]:
            parts += ["", text(title, "bold")]
        for each in found:
            who = "; ".join(map(with_author, each.entries, each.authors))
            parts.append(
                text(f"- {each.share:.0%}: {who}" if kind == "overlapping" else f"- {who}")
            )
    if similar.not_read:
        parts += [
            "",
            text(f"Too large or not text, in part or whole: {', '.join(similar.not_read)}."),
        ]
    parts += ["", text(CAUTION if similar.found else "None look alike.")]
    if similar.out:
        parts.append(text(f"Wrote {similar.out}."))
    elif similar.found:
        parts.append(text("To see them side by side, add --out similar.html"))
    return Group(*parts)
