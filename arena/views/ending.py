"""How a finished game came out, in words: who won, the score, why, and the luck."""

from collections.abc import Sequence
from functools import cached_property

from arena.service.play.endings import Cast, Objective, Remark, Score, ending_kit, turns_of
from engine.outcome import Outcome, outcome_at
from engine.state import State
from engine.words import capital, listing
from tournaments.record import HIDDEN_REASON, RESIGNED, Forfeit, Record, score_line

GROUP_HEADLINES = {"won": "The group wins!", "drawn": "The game is over", "lost": "The group loses"}
# The most luck that each word covers, as a multiple of the game's `plain_luck`
EVEN = 0.4
A_LITTLE = 1.0
PLAINLY = 2.0


class Ending:
    """A finished game, as it is told to the player at the seat `you`, or to anyone."""

    def __init__(self, record: Record, names: Sequence[str], you: int | None = None) -> None:
        self.record = record
        self.game = record.game
        self.names = names
        self.you = you
        self.cast = Cast(names, you)
        self.kit = ending_kit(record.game)

    @cached_property
    def steps(self) -> list[State]:
        return self.record.steps()

    @cached_property
    def outcomes(self) -> list[Outcome]:
        record = self.record
        return [
            outcome_at(seat, record.scores, record.result, self.game.is_cooperative)
            for seat in range(self.game.players)
        ]

    @property
    def outcome(self) -> Outcome:
        """Yours, the group's, or else the winner's."""
        if self.you is not None or self.game.is_cooperative:
            return self.outcomes[self.you or 0]
        return "won" if "won" in self.outcomes else "drawn"

    @property
    def headline(self) -> str:
        if self.game.is_cooperative:
            return GROUP_HEADLINES[self.outcome]
        if "lost" not in self.outcomes and "won" not in self.outcomes:
            return "A draw"
        if "won" not in self.outcomes:
            leaders = [seat for seat, each in enumerate(self.outcomes) if each == "drawn"]
            leaders.sort(key=lambda seat: seat != self.you)
            names = [self.cast.opening(seat) for seat in leaders]
            return f"{listing(names)} share the win"
        winner = self.outcomes.index("won")
        return "You win!" if winner == self.you else f"{self.names[winner]} wins"

    @cached_property
    def score(self) -> Score | None:
        return self.kit.score(self.steps[-1])

    @property
    def score_words(self) -> str:
        score = self.score
        if score is None:
            return score_line(self.names, self.record.scores)
        if self.game.is_cooperative:
            spare = f", with {score.spare[0]} {score.spare[1]}" if score.spare else ""
            return f"{score.points[0]} of {score.goal} {score.unit}{spare}"
        pairs = zip(self.names, score.points, strict=True)
        return ", ".join(f"{name} has {points} {score.unit}" for name, points in pairs)

    @cached_property
    def reason(self) -> Remark:
        """Why it ended as it did."""
        end = self.steps[-1]
        forfeits = [self.forfeit_words(each) for each in self.record.forfeits]
        if not end.is_over:
            return Remark(" ".join(forfeits))
        found = self.kit.reason(end, self.cast)
        if found is None:
            told = [event.sentence(self.names) for event in end.events() if event.kind == "end"]
            found = Remark(" ".join(told))
        return found._replace(text=" ".join([*forfeits, found.text]).strip())

    def forfeit_words(self, forfeit: Forfeit) -> str:
        turn = turns_of(self.steps)[forfeit.after]
        who = self.cast.opening(forfeit.seat)
        when = f" on turn {turn}" if turn else ""
        if forfeit.reason == RESIGNED:
            return f"{who} resigned{when}."
        if forfeit.reason == HIDDEN_REASON:
            return f"{who} failed{when}, and so forfeits."
        return forfeit.sentence(self.names)

    @cached_property
    def objectives(self) -> list[Objective]:
        return self.kit.objectives(self.steps[-1])

    @property
    def objectives_words(self) -> str:
        """Who has a victory of their own. Yours is spelt out."""
        if not self.objectives:
            return ""
        if self.outcome != "won":
            return "Objectives count only when the group wins."
        words = []
        others = [each for each in self.objectives if each.seat != self.you]
        for own in self.objectives:
            if own.seat == self.you:
                words.append(f"You {'met' if own.is_met else 'missed'} yours: {own.aim}.")
        if met := [self.names[each.seat] for each in others if each.is_met]:
            words.append(f"{listing(met)} met {'theirs' if words else 'their objective'}.")
        elif others:
            words.append("Nobody else met theirs." if words else "Nobody met their objective.")
        return " ".join(words)

    @cached_property
    def debrief(self) -> list[str]:
        return self.game.guide.debrief(self.steps, self.names)

    def luck(self, lucks: Sequence[float], seat: int) -> Remark:
        """Put into words what chance added to a seat's score."""
        size = abs(lucks[seat]) / self.kit.plain_luck(self.game)
        way = 0 if size <= EVEN else 1 if lucks[seat] > 0 else -1
        degree = "a little " if size <= A_LITTLE else "" if size <= PLAINLY else "very "
        stress = f"{degree}{'lucky' if way > 0 else 'unlucky'}" if way else "about even"
        if not way:
            subject = "Luck was"
        elif self.game.is_cooperative:
            subject = "The group was"
        else:
            subject = "You were" if seat == self.you else f"{self.names[seat]} was"
        fortune = self.kit.fortune(self.steps, self.cast, seat)
        if fortune is None:
            return Remark(f"{subject} {stress}.", stress)
        if fortune.way * way < 0:
            return Remark(f"{subject} {stress} overall, though {fortune.clause}.", stress)
        return Remark(f"{subject} {stress}. {capital(fortune.clause)}.", stress)
