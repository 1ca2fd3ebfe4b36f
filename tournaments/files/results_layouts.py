"""Which column of a file of results is which, and what its cells mean."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import product

from engine.errors import UsageError, quote, unknown
from tournaments.files.csv_reader import words_of

Layout = Mapping[str, str]
"""The heading of each role's column, as `words_of` spells it."""

FORMS = (
    ("first", "second", "first_score", "second_score"),
    ("first", "second", "winner"),
    ("first", "second", "result"),
    ("winner", "loser"),
)
ROLES = (*dict.fromkeys(role for form in FORMS for role in form), "draw", "deal")
OWN = {role: role for role in ("first", "second", "result")}

# A side's heading is one of these marks, alone or beside one of the words, as in "Home Team".
SIDES = (("first", "second"), ("white", "black"), ("home", "away"), ("a", "b"), ("1", "2"))
PLAYER_WORDS = ("", "player", "team", "model", "bot", "side", "name", "p")
SCORE_WORDS = ("score", "goals", "points")

RESULTS = {
    **dict.fromkeys(("1-0", "win"), 1.0),
    **dict.fromkeys(("1/2-1/2", "½-½", "0.5-0.5", "1/2", "½", "draw"), 0.5),
    **dict.fromkeys(("0-1", "loss"), 0.0),
}
TIES = ("tie", "tied", "draw", "drawn", "d", "tie bothbad", "both bad")
DRAW_HEADINGS = ("draw", "drawn", "is draw", "tie", "tied", "is tie")
HOME_RESULTS = {"h": 1.0, "d": 0.5, "a": 0.0}
IS_DRAWN = {
    **dict.fromkeys(("1", "true", "yes", "y", "x", *TIES), True),
    **dict.fromkeys(("", "0", "false", "no", "n"), False),
}


def chosen_layout(columns: Sequence[str]) -> Layout:
    """Read a layout that is written as ROLE=HEADING, with commas between."""
    layout: dict[str, str] = {}
    for each in (each for text in columns for each in text.split(",")):
        role, _, heading = each.partition("=")
        role = words_of(role).replace(" ", "_")
        if not words_of(heading):
            raise UsageError(
                f"Write `columns` as ROLE=HEADING, such as winner=Victor,loser=Beaten, not "
                f"{quote(each)}. The roles are {', '.join(ROLES)}."
            )
        if role not in ROLES:
            raise unknown("role in `columns`", role, ROLES)
        if role in layout or words_of(heading) in layout.values():
            raise UsageError(f"`columns` gives {quote(each)} a role or a heading twice.")
        layout[role] = words_of(heading)
    roles = layout.keys() - {"deal", *(["draw"] if "loser" in layout else [])}
    if roles not in map(set, FORMS):
        forms = "; or ".join(", ".join(form) for form in FORMS)
        raise UsageError(f"`columns` needs these roles, and maybe deal: {forms}.")
    return layout


def known_layout(headings: Collection[str]) -> Layout | None:
    """Return the layout that these headings have, if it is one of the common ones."""
    spelt = {heading.replace(" ", ""): heading for heading in headings}

    def sides(marks: tuple[str, str], words: Sequence[str]) -> list[str] | None:
        for word, form in product(words, ("{0}{1}", "{1}{0}", "player{0}{1}", "team{0}{1}")):
            both = [form.format(mark, word) for mark in marks]
            if set(both) <= spelt.keys():
                return [spelt[each] for each in both]
        return None

    extras = {"deal": "deal"} if "deal" in headings else {}
    if set(OWN) <= set(headings):
        return OWN | extras
    for marks in SIDES:
        if players := sides(marks, PLAYER_WORDS):
            # A stated outcome comes first, since the higher score does not always win.
            if outcome := [each for each in ("winner", "result") if each in headings][:1]:
                roles = "first", "second", *outcome
                return dict(zip(roles, players + outcome, strict=True)) | extras
            if scores := sides(marks, SCORE_WORDS):
                return dict(zip(FORMS[0], players + scores, strict=True)) | extras
    if winners := sides(("winner", "loser"), PLAYER_WORDS):
        draws = [each for each in (*DRAW_HEADINGS, "result") if each in headings]
        return dict(zip(("winner", "loser", "draw"), winners + draws, strict=False)) | extras
    return None


def names_first_player(layout: Layout) -> bool:
    """Whether one side may have an advantage. Two models' answers are judged side by side."""
    return "first" in layout and not layout["first"].startswith("model")


def game_in(cells: Mapping[str, str], layout: Layout) -> tuple[str, str, float]:
    """Return the players and the first one's score, from cells by role, or raise `ValueError`."""
    if "loser" in layout:
        is_drawn = "draw" in layout and drawn_in(cells["draw"], layout["draw"])
        return name_in(cells["winner"]), name_in(cells["loser"]), 0.5 if is_drawn else 1.0
    first = name_in(cells["first"])
    second = name_in(cells["second"])
    if "result" in layout:
        if layout["first"].startswith("home") and cells["result"].casefold() in HOME_RESULTS:
            return first, second, HOME_RESULTS[cells["result"].casefold()]
        return first, second, result_in(cells["result"])
    if "winner" in layout:
        return first, second, winner_in(cells["winner"], first, second, layout)
    own = number_in(cells["first_score"])
    theirs = number_in(cells["second_score"])
    return first, second, 0.5 if own == theirs else float(own > theirs)


def name_in(cell: str) -> str:
    if not cell:
        raise ValueError("a player's name is empty")
    return re.sub(r"^'(?= ?[=+\-@'])", "", cell)  # our export guards against formulas so


def tidied(cell: str) -> str:
    text = re.sub("[\u2010-\u2015\u2212:]", "-", "".join(cell.casefold().split())).replace(",", ".")
    return text.removeprefix("'")


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"-?([0-9]+\.?|[0-9]*\.[0-9]+)(e[+-]?[0-9]{1,3})?", text))


def number_in(cell: str) -> float:
    if re.fullmatch(r"-?[1-9][0-9]{0,2},[0-9]{3}", cell):
        raise ValueError(f"the comma in the score {quote(cell)} may mark thousands or decimals")
    if not is_number(tidied(cell)):
        raise ValueError(f"the score {quote(cell)} is not a number")
    return float(tidied(cell))


def result_in(cell: str) -> float:
    text = tidied(cell)
    if is_number(text) and float(text) in (0, 0.5, 1):
        return float(text)
    if text in RESULTS:
        return RESULTS[text]
    raise ValueError(
        f"the result {quote(cell)} is not 1, 0.5, 0, 1-0, 1/2-1/2, 0-1, win, draw or loss"
    )


def drawn_in(cell: str, heading: str) -> bool:
    if heading == "result":  # which, beside a winner, may also say by how much
        own, _, theirs = tidied(cell).partition("-")
        return words_of(cell) in TIES or own in ("0.5", "1/2", "½") or own == theirs != ""
    if words_of(cell) not in IS_DRAWN:
        raise ValueError(f"{quote(cell)} does not say whether it was a draw; write yes or no")
    return IS_DRAWN[words_of(cell)]


def winner_in(cell: str, first: str, second: str, layout: Layout) -> float:
    """The winner is given by name, or by its column's heading or that heading's mark."""
    words = words_of(cell)
    scores = set()
    for role, name, score in ("first", first, 1.0), ("second", second, 0.0):
        heading = layout[role]
        if cell and (name_in(cell) == name or words == heading):
            scores.add(score)
    if words in TIES:
        scores.add(0.5)
    if not scores:
        own, theirs = (
            set(re.findall(r"\d+|[^\d ]+", layout[role])) for role in ("first", "second")
        )
        scores = {
            score for marks, score in ((own - theirs, 1.0), (theirs - own, 0.0)) if words in marks
        }
    if len(scores) != 1:
        fault = "could mean two results" if scores else "is neither player, and is not tie or draw"
        raise ValueError(f"the winner {quote(cell)} {fault}")
    return scores.pop()
