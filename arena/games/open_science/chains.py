"""The way to each Insight, as a chain of Ideas that shows how far each has come."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from arena.games.open_science.faces import faces_of
from arena.games.open_science.seats import TEMPLATE, seat_looks
from arena.html.tabletop.pieces import MOST_CACHED, Piece, joined, load_macros, with_raised
from arena.html.tabletop.scene import BoardOption, Offers, Scene
from engine.open_science.guide import StudyGuide
from engine.open_science.progress import lacking, worth_asking
from engine.open_science.view import Table
from engine.words import article

LONGEST = 4  # Ideas that a chain shows
NEAREST = 3  # chains in which a search may find its first suggestion
KINDS = {"method": "method", "data": "data set", "analysis": "analysis", "insight": "Insight"}
STATUSES = {
    "open": "Open",
    "restricted": "Restricted",
    "shut": "Restricted",
    "unpublished": "Unpublished",
    "held": "In your hand",
    "theirs": "In a hand",
    "missing": "Missing",
}
"""By how far an Idea has come, furthest first."""
RANKS = {state: rank for rank, state in enumerate(STATUSES)}
PUBLISHED = ("open", "restricted", "shut")
STOP_ASKING = BoardOption("Stop asking", "for this Idea", "", "ask")


class Standing(NamedTuple):
    """How far an Idea has come for the viewer, and in whose hands."""

    state: str = "missing"
    owner: int | None = None


MISSING = Standing()


@lru_cache(maxsize=32)
def ways_to_insights(guide: StudyGuide) -> list[list[tuple[str, str]]]:
    """Return each Insight after all that it rests on, as Ideas with a sign before each."""
    faces = guide.faces
    insights = [each.id for each in faces.values() if each.kind == "insight"]
    ways = []
    for insight in insights:
        way = lacking(insight, set(insights) - {insight}, faces)
        needed = {each for idea in way for each in faces[idea].requires}
        way[-1:-1] = [each for each in insights if each in needed]
        signs = [
            "\u2192" if before in faces[idea].requires else "+" for before, idea in pairwise(way)
        ]
        ways.append(list(zip(["", *signs], way, strict=True)))
    return ways


def standings(table: Table, seat: int | None) -> dict[str, Standing]:
    """Return the furthest copy of each Idea that has been seen."""
    access = table.me.access if seat is not None else None
    found: dict[str, Standing] = {}

    def note(idea: str, state: str, owner: int) -> None:
        if RANKS[state] < RANKS[found.get(idea, MISSING).state]:
            found[idea] = Standing(state, owner)

    for owner, player in enumerate(table.players):
        for output in player.outputs:
            is_shut = access is not None and output.id not in access
            is_restricted = output.token == "restricted"
            note(output.id, "shut" if is_restricted and is_shut else output.token, owner)
        for card in player.hand:
            note(card.id, "held" if owner == seat else "theirs", owner)
    return found


class Chains:
    def __init__(self, scene: Scene, guide: StudyGuide, offers: Offers) -> None:
        self.scene = scene
        self.guide = guide
        self.offers = offers
        self.looks = seat_looks(scene)
        self.standings = standings(scene.table, scene.seat)
        may_ask = scene.seat is not None and scene.mover is not None and not scene.is_puzzle
        askable = worth_asking(scene.table, guide.faces) if may_ask else []
        self.askable = {each.id for each in askable}
        self.takes = {move.card: move for move in offers.moves if move.kind == "take"}
        self.ways = sorted(ways_to_insights(guide), key=self.distance)
        nearest = [idea for way in self.ways[:NEAREST] for _, idea in self.shortened(way)]
        wanted = [idea for idea in nearest if idea in self.takes and self.state(idea) == "missing"]
        self.first = wanted[0] if wanted and not scene.is_puzzle else None

    def state(self, idea: str) -> str:
        return self.standings.get(idea, MISSING).state

    def distance(self, way: Sequence[tuple[str, str]]) -> tuple[bool, int]:
        is_won = self.state(way[-1][1]) in PUBLISHED
        steps = {"open": 0, "restricted": 0, "unpublished": 1, "held": 2, "missing": 5}
        return is_won, sum([steps.get(self.state(idea), 3) for _, idea in way])

    def shortened(self, way: Sequence[tuple[str, str]]) -> Sequence[tuple[str, str]]:
        """Leave out what is done, and then what must wait, until a way fits."""
        if len(way) <= LONGEST:
            return way
        to_do = [link for link in way[:-1] if self.state(link[1]) not in ("open", "restricted")]
        shown = (to_do or way[-LONGEST:-1])[: LONGEST - 1]
        return [("", shown[0][1]), *shown[1:], way[-1]]

    def draw(self) -> Markup:
        """Return every chain, nearest first."""
        printed = faces_of(self.guide)
        return joined(
            [
                chain(
                    printed[way[-1][1]].title,
                    self.need([idea for _, idea in way]),
                    tuple(
                        [
                            self.node(idea, sign, idea == way[-1][1])
                            for sign, idea in self.shortened(way)
                        ]
                    ),
                )
                for way in self.ways
            ]
        )

    def need(self, ideas: Sequence[str]) -> str:
        """Say what must happen next."""
        if self.state(ideas[-1]) in PUBLISHED:
            return "Published"
        for idea in ideas[-1:] if self.state(ideas[-1]) == "unpublished" else ideas:
            state, owner = self.standings.get(idea, MISSING)
            kind = KINDS[self.guide.faces[idea].kind]
            if state in ("open", "restricted"):
                continue
            if owner is None:
                return f"Needs {'the Insight' if idea == ideas[-1] else article(kind)}"
            is_mine = owner == self.scene.seat
            name = self.scene.names[owner]
            if state == "shut":
                return f"{name}\u2019s {kind} is closed to you"
            if state == "unpublished":
                return f"Needs {'you' if is_mine else name} to publish"
            return f"Needs your {kind}" if is_mine else f"Needs {name}\u2019s {kind}"
        return ""

    def node(self, idea: str, sign: str, is_last: bool) -> Markup:
        scene = self.scene
        standing = self.standings.get(idea, MISSING)
        options: tuple[BoardOption, ...] = ()
        if move := self.takes.get(idea):
            options = (BoardOption("Take it", "from the deck", str(move.id)),)
        elif scene.seat is not None and scene.requests.get(scene.seat) == idea:
            options = (STOP_ASKING,)
        elif idea in self.askable:
            options = (BoardOption("Ask the table", "Bots will favour it", idea, "ask"),)
        is_first = idea == self.first
        if is_first:
            self.first = None
        owner = standing.owner
        return node(
            Piece(idea, faces_of(self.guide)[idea], options, is_first=is_first),
            sign,
            standing,
            "" if owner is None else "you" if owner == scene.seat else scene.names[owner],
            ("", "") if owner is None else self.looks[owner],
            is_asked=idea in scene.requests.values(),
            is_insight=is_last,
        )


@lru_cache(maxsize=MOST_CACHED)
def chain(title: str, need: str, nodes: tuple[Markup, ...]) -> Markup:
    html: Markup = load_macros(TEMPLATE).chain(title, need, joined(nodes))
    return html


@lru_cache(maxsize=MOST_CACHED)
def node(
    piece: Piece,
    sign: str,
    standing: Standing,
    owner: str,
    owners_look: tuple[str, str],
    *,
    is_asked: bool,
    is_insight: bool,
) -> Markup:
    state = standing.state
    notes = {
        "open": f"Published Open by {owner}",
        "restricted": f"Published Restricted by {owner}",
        "shut": f"Published Restricted by {owner}, and closed to you",
        "unpublished": f"Researched by {owner}, and not published",
        "held": "In your hand",
        "theirs": f"In the hand of {owner}",
        "missing": "Not seen yet",
    }
    noted = piece._replace(note=notes[state], is_against=state in ("shut", "missing"))
    look = f"{state}{' asked' if is_asked else ''}{' insight' if is_insight else ''}"
    status = "Asked for" if is_asked else STATUSES[state]
    if is_insight:  # whose place is narrow
        status = {"held": "In hand", "unpublished": "Ready"}.get(state, status)
    face, colour = owners_look
    shown_face = face if state != "held" else ""
    front = load_macros(TEMPLATE).node(piece.face.title, look, status, shown_face, colour)
    return with_raised(noted, f"node {look}", front, "plus" if sign == "+" else "")
