"""What Open and Restricted publishing did in one game."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engine.open_science.rules import Study
from engine.open_science.sets import covers
from engine.view import Event
from engine.words import count, listing


def publishing(events: Sequence[Event]) -> str:
    """Say what was published, in words that follow "published"."""
    published = [event for event in events if event.kind in ("publish", "proxy")]
    restricted = sum(e.kind == "publish" and e.text.endswith("Restricted") for e in published)
    flips = sum(event.kind == "flip" for event in events)
    later = f", and flipped {flips} to Open later" if flips else ""
    return f"{count(len(published) - restricted, 'Output')} Open and {restricted} Restricted{later}"


def turns_held_back(steps: Sequence[Study]) -> Counter[int]:
    """Count by seat the turns in which only Restricted work kept an Idea in hand from research."""
    shut_out: set[tuple[int, int]] = set()
    for study in steps[:-1]:
        access = study.access(study.player)
        for idea in study.player.hand.to_list():
            needs = study.box.requires[idea]
            if not covers(access, needs) and covers(access | study.restricted, needs):
                shut_out.add((study.player.seat, study.turn))
    return Counter(seat for seat, _ in sorted(shut_out))


def debrief(steps: Sequence[Study], names: Sequence[str]) -> list[str]:
    """From the position at each decision, and at the end."""
    end = steps[-1]
    box = steps[-1].box

    built: Counter[str] = Counter()
    for study, after in pairwise(steps):
        player = study.player
        for event in after.events(start=study.event_count):
            if event.kind == "research":
                needs = next(idea.requires for idea in box.ideas if idea.id == event.card)
                borrowed = needs & ~(player.unpublished.kinds | player.published())
                if borrowed:
                    built["open" if covers(study.open, borrowed) else "restricted"] += 1

    turns = turns_held_back(steps)
    waits = listing([f"{names[seat]} for {count(n, 'turn')}" for seat, n in turns.items()])
    return [
        f"The group published {publishing(end.events())}.",
        f"Players built on someone else's Open work {count(built['open'], 'time')}, and on "
        f"Restricted work {count(built['restricted'], 'time')}.",
        f"Restricted work that they could not read held back {waits}."
        if waits
        else "Nobody was held back by Restricted work that they could not read.",
    ]
