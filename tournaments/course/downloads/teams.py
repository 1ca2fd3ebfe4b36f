"""Gives a team one hand-in, whichever of its members the files came under."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from engine.errors import quote
from tournaments.course.downloads.hand_in import HandIn
from tournaments.course.matching import FILLERS
from tournaments.files.csv_reader import words_of
from tournaments.schedule.entrants import key_of, team_key
from tournaments.store.contest.teams import Team

BESIDE_A_TITLE = {*FILLERS.split(), "team", "group"}
DIFFERENT_WORK = (
    "Members of {team} handed in different work. Submit the one that counts by itself, with "
    "`name`. If this assignment is not for teams, give a roster whose team column is empty."
)


class TeamFinder:
    """`listed` has the keys of a roster's students. Files' names fit only their teams."""

    def __init__(self, teams: Sequence[Team], listed: Collection[str]) -> None:
        self._teams = teams
        self._by_key = {key: team for team in teams for key in (*team.members, key_of(team.name))}
        self._by_letters: defaultdict[str, list[Team]] = defaultdict(list)
        for team in teams:
            if not team.members.isdisjoint(listed):
                self._by_letters[letters_of(team.title)].append(team)

    def of(self, name: str) -> Team | None:
        """Return a student's team, or the team whose entry has this name."""
        return self._by_key.get(key_of(name))

    def titled(self, text: str) -> Team | None:
        """A course's site leaves punctuation out of the names of files."""
        alike = self._by_letters.get(letters_of(text), [])
        if len(alike) > 1 or not letters_of(text):
            alike = [team for team in alike if team_key(team.title) == team_key(text)]
        return alike[0] if len(alike) == 1 else None

    def for_team_named(self, hand_in: HandIn, name: str) -> HandIn:
        """Give a hand-in to the team that has this title or entry, if there is just one."""
        fitting = [
            team
            for team in self._teams
            if team_key(team.title) == team_key(name) or key_of(team.name) == key_of(name)
        ]
        living = [team.name for team in fitting if team.members]
        if len(living) == 1:
            return replace(hand_in, name=living[0])
        if not fitting:
            return hand_in
        fault = "could mean more than one team" if living else "is a team that has no members"
        trouble = f"{quote(name)} {fault}. As `name`, give a student whose work it is."
        return replace(hand_in, name=None, trouble=trouble, may_belong_to=living)

    def named_in(self, file: str) -> Team | None:
        """Return the team whose title is a file's name, but for words such as "bot" around it."""
        words = words_of(file).split()
        own = [place for place, word in enumerate(words) if word not in BESIDE_A_TITLE]
        spans = [
            words[start:end]
            for start in range(own[0] + 1 if own else len(words))
            for end in range(own[-1] + 1 if own else start + 1, len(words) + 1)
        ]
        found = (self.titled(" ".join(span)) for span in sorted(spans, key=len, reverse=True))
        return self.titled(file) or next(filter(None, found), None)

    def one_for_each(self, hand_ins: Sequence[HandIn]) -> Iterator[HandIn]:
        """Yield the hand-ins, with those of a team's members made into one."""
        groups: dict[str | int, list[HandIn]] = {}
        for place, each in enumerate(hand_ins):
            team = self.of(each.name) if each.name else None
            groups.setdefault(team.name if team else place, []).append(each)
        for name, group in groups.items():
            if isinstance(name, str):
                yield merged(name, group)
            else:
                owners = dict.fromkeys(map(self._entry_of, group[0].may_belong_to))
                yield replace(group[0], may_belong_to=list(owners))

    def _entry_of(self, name: str) -> str:
        team = self.of(name)
        return team.name if team else name


def merged(team: str, hand_ins: Sequence[HandIn]) -> HandIn:
    """Copies are one piece of work, which is on time if any of them is."""
    work = [each for each in hand_ins if each.has_code] or hand_ins[:1]
    if len(work) > 1 and len({each.work for each in work}) > 1:
        items = [item for each in work for item in each.items]
        return HandIn(items, None, trouble=DIFFERENT_WORK.format(team=team), may_belong_to=[team])
    return replace(min(work, key=lambda each: bool(each.is_late)), name=team, author="")


def letters_of(text: str) -> str:
    return words_of(text).replace(" ", "")
